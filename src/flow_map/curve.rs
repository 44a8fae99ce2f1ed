//! The break score along the whole essay, with its paragraphs, proposals and findings.

use std::ops::Range;

use maud::{Markup, html};

use super::page::say;
use crate::config::Rule;
use crate::feedback::{Kind, Remark};
use crate::messages::Locale;
use crate::scoring::Scored;

/// Across, lengths are percentages. Down, they are pixels, so that marks keep their size on a phone.
const MARGIN: f32 = 4.0;
const TOP: f32 = 28.0;
const BASE: f32 = 88.0;
/// A longer essay is drawn in several strips, so that each sentence stays visible.
const SENTENCES_PER_STRIP: usize = 60;

/// `room` is the number of sentences that would fill the strip.
fn strip(
    scored: &Scored,
    sentences: Range<usize>,
    room: usize,
    remarks: &[&Remark],
    locale: Locale,
) -> Markup {
    let (essay, first) = (&scored.essay, sentences.start);
    let x = |index: usize| {
        format!("{:.1}", MARGIN + (index - first) as f32 * (100.0 - 2.0 * MARGIN) / (room - 1).max(1) as f32)
    };
    let y =
        |index: usize| BASE - (BASE - TOP) * scored.scores(index).get(Rule::ParagraphBreak).unwrap_or(0.0);
    let upright = |index: usize| format!("M{} {TOP}V{BASE}", x(index));
    let outline: String = sentences.clone().map(|index| format!("L{} {:.0}", x(index), y(index))).collect();
    let paragraphs: String =
        sentences.clone().filter(|&index| essay.marks(index).opens_paragraph).map(upright).collect();
    let breaks = remarks.iter().filter(|remark| remark.report.finding.rule == Rule::ParagraphBreak);
    let proposals: String = breaks.map(|remark| upright(remark.report.sentence)).collect();
    let has_tick =
        |index: &usize| *index == first || (index + 1).is_multiple_of(10) && index - first > room / 15;
    // Where a sentence has two remarks, the first is the graver.
    let marked = remarks.chunk_by(|a, b| a.report.sentence == b.report.sentence).map(|same| same[0]);
    html! {
        svg height="108" {
            svg viewBox="0 0 100 108" preserveAspectRatio="none" aria-hidden="true" {
                path.area d=(format!("M{} {BASE}{outline}V{BASE}Z", x(first))) {}
                path.existing d=(paragraphs) {}
                path.proposal d=(proposals) {}
            }
            @for index in sentences.clone().filter(has_tick) {
                text.tick x={ (x(index)) "%" } y="104" { (index + 1) }
            }
            @for Remark { kind, report, .. } in marked {
                @let across = format!("{}%", x(report.sentence));
                a href={ "#s" (report.sentence + 1) } aria-label=(say(&report.finding.message, locale)) {
                    circle cx=(across) cy="14" r="13" {}
                    @match kind {
                        Kind::Warning => { text.mark.alarm x=(across) y="21" { "▼" } }
                        Kind::Question => { text.mark.doubt x=(across) y="21" { "?" } }
                        Kind::Advice => { text.mark x=(across) y="21" { "¶" } }
                    }
                }
            }
        }
    }
}

pub fn draw(scored: &Scored, remarks: &[&Remark], locale: Locale) -> Markup {
    let essay = &scored.essay;
    let room = essay.len().div_ceil(essay.len().div_ceil(SENTENCES_PER_STRIP).max(1)).max(1);
    html! {
        div.curve {
            @for first in (0..essay.len()).step_by(room) {
                @let sentences = first..essay.len().min(first + room);
                (strip(scored, sentences.clone(), room, super::remarks_on(remarks, sentences), locale))
            }
        }
    }
}
