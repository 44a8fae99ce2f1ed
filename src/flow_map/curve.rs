//! The break score along the whole essay, with its paragraphs, proposals and findings.

use std::fmt::{self, Write};

use crate::analysis::{Analysis, Report};
use crate::config::Rule;

const WIDTH: f32 = 800.0;
const MARGIN: f32 = 18.0;
const TOP: f32 = 16.0;
const BASE: f32 = 76.0;
/// A longer essay is drawn in several strips, so that each sentence stays visible.
const SENTENCES_PER_STRIP: usize = 120;

pub fn write(out: &mut String, analysis: &Analysis, reports: &[&Report], label: &str) -> fmt::Result {
    let essay = &analysis.essay;
    let per_strip = essay.len().div_ceil(essay.len().div_ceil(SENTENCES_PER_STRIP).max(1)).max(1);
    let mut reports = reports.iter().peekable();
    out.push_str(r#"<div class="curve">"#);
    for first in (0..essay.len()).step_by(per_strip) {
        let strip = first..essay.len().min(first + per_strip);
        let x = |index: usize| {
            MARGIN + (index - first) as f32 * (WIDTH - 2.0 * MARGIN) / (per_strip - 1).max(1) as f32
        };
        write!(
            out,
            r#"<svg viewBox="0 0 {WIDTH} 96" role="img" aria-label="{label}"><path class="area" d="M{:.0} {BASE}"#,
            x(first)
        )?;
        for index in strip.clone() {
            write!(
                out,
                "L{:.0} {:.0}",
                x(index),
                BASE - (BASE - TOP) * essay.scores[index].map_or(0.0, |scores| scores.paragraph_break)
            )?;
        }
        write!(out, r#"V{BASE}Z"/><path class="existing" d=""#)?;
        strip
            .clone()
            .filter(|&index| essay.marks(index).opens_paragraph)
            .try_for_each(|index| write!(out, "M{:.0} {TOP}V{BASE}", x(index)))?;
        out.push_str(r#""/>"#);
        for index in strip
            .clone()
            .filter(|index| *index == first || (index + 1) % 10 == 0 && index - first > per_strip / 30)
        {
            write!(out, r#"<text class="tick" x="{:.0}" y="92">{}</text>"#, x(index), index + 1)?;
        }
        while let Some(report) = reports.next_if(|report| strip.contains(&report.sentence)) {
            let (at, number) = (x(report.sentence), report.sentence + 1);
            match report.finding.rule {
                Rule::ParagraphJoin => {}
                Rule::ParagraphBreak => write!(
                    out,
                    r##"<a href="#s{number}"><path class="proposal" d="M{at:.0} {TOP}V{BASE}"/><text class="mark" x="{at:.0}" y="12">¶</text></a>"##
                )?,
                _ => write!(
                    out,
                    r##"<a href="#s{number}"><text class="mark alarm" x="{at:.0}" y="12">▼</text></a>"##
                )?,
            }
        }
        out.push_str("</svg>");
    }
    out.write_str("</div>")
}
