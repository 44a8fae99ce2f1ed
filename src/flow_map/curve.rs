//! The break score along the whole essay, with its paragraphs, proposals and findings.

use std::ops::Range;

use maud::{Markup, html};

use crate::analysis::Report;
use crate::config::Rule;
use crate::scoring::Scored;

const WIDTH: f32 = 800.0;
const MARGIN: f32 = 18.0;
const TOP: f32 = 16.0;
const BASE: f32 = 76.0;
/// A longer essay is drawn in several strips, so that each sentence stays visible.
const SENTENCES_PER_STRIP: usize = 120;

/// `room` is the number of sentences that would fill the strip.
fn strip(scored: &Scored, sentences: Range<usize>, room: usize, reports: &[&Report], label: &str) -> Markup {
    let (essay, first) = (&scored.essay, sentences.start);
    let x = |index: usize| {
        format!("{:.0}", MARGIN + (index - first) as f32 * (WIDTH - 2.0 * MARGIN) / (room - 1).max(1) as f32)
    };
    let y =
        |index: usize| BASE - (BASE - TOP) * scored.scores(index).get(Rule::ParagraphBreak).unwrap_or(0.0);
    let upright = |index: usize| format!("M{} {TOP}V{BASE}", x(index));
    let outline: String = sentences.clone().map(|index| format!("L{} {:.0}", x(index), y(index))).collect();
    let paragraphs: String =
        sentences.clone().filter(|&index| essay.marks(index).opens_paragraph).map(upright).collect();
    let has_tick =
        |index: &usize| *index == first || (index + 1).is_multiple_of(10) && index - first > room / 30;
    html! {
        svg viewBox={ "0 0 " (WIDTH.to_string()) " 96" } role="img" aria-label=(label) {
            path.area d=(format!("M{} {BASE}{outline}V{BASE}Z", x(first))) {}
            path.existing d=(paragraphs) {}
            @for index in sentences.clone().filter(has_tick) {
                text.tick x=(x(index)) y="92" { (index + 1) }
            }
            @for report in reports.iter().filter(|report| report.finding.rule != Rule::ParagraphJoin) {
                a href={ "#s" (report.sentence + 1) } {
                    @if report.finding.rule == Rule::ParagraphBreak {
                        path.proposal d=(upright(report.sentence)) {}
                        text.mark x=(x(report.sentence)) y="12" { "¶" }
                    } @else {
                        text.mark.alarm x=(x(report.sentence)) y="12" { "▼" }
                    }
                }
            }
        }
    }
}

pub fn draw(scored: &Scored, reports: &[&Report], label: &str) -> Markup {
    let essay = &scored.essay;
    let room = essay.len().div_ceil(essay.len().div_ceil(SENTENCES_PER_STRIP).max(1)).max(1);
    html! {
        div.curve {
            @for first in (0..essay.len()).step_by(room) {
                @let sentences = first..essay.len().min(first + room);
                (strip(scored, sentences.clone(), room, super::reports_on(reports, sentences), label))
            }
        }
    }
}
