//! The flow map: one self-contained page that shows how an essay hangs together.

mod curve;
mod lanes;

use std::fmt::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use quick_xml::escape::escape;
use sha2::{Digest, Sha256};

use crate::analysis::{Analysis, Report};
use crate::config::Rule;
use crate::language::Language;
use crate::text::printable;
use lanes::Lanes;

const STYLE: &str = include_str!("style.css");

/// A byte offset's line and column in the editor that shows the page.
pub type Locate<'a> = &'a dyn Fn(usize) -> (u32, u32);

fn text(content: &str) -> String {
    escape(printable(content)).into_owned()
}

struct Page<'a> {
    analysis: &'a Analysis,
    reports: Vec<&'a Report>,
    lanes: Lanes,
    locale: Language,
    locate: Option<Locate<'a>>,
}

impl Page<'_> {
    fn reports_on(&self, index: usize) -> &[&Report] {
        let from = |index: usize| self.reports.partition_point(|report| report.sentence < index);
        &self.reports[from(index)..from(index + 1)]
    }

    fn header(&self, out: &mut String, title: &str) -> fmt::Result {
        let essay = &self.analysis.essay;
        let advice = self.reports.iter().filter(|report| report.finding.rule.is_advice()).count();
        let (sentences, paragraphs, warnings) =
            (essay.len(), essay.prose.paragraphs().count(), self.reports.len() - advice);
        let summary = self.locale.pick(
            format!("{sentences} 文・{paragraphs} 段落・指摘 {warnings} 件・段落の提案 {advice} 件"),
            format!("Sentences: {sentences} · Paragraphs: {paragraphs} · Findings: {warnings} · Paragraph advice: {advice}"),
        );
        let [curve, existing, proposed, finding, rows] = self.locale.pick(
            ["段落の切れやすさ", "いまの段落", "提案する段落", "指摘", "左の線は話題です。丸はその話題が出る文、点線は話題が途切れている間を示します。文と文の間の帯は、長いほどつながりが強いことを示します。"],
            ["Readiness to break", "Existing paragraph", "Proposed break", "Finding", "Each lane on the left is a topic: a disc where it is mentioned, dotted while it pauses. The bar between two sentences is longer the more firmly they join."],
        );
        write!(out, "<header><h1>{}</h1><p>{summary}</p>", text(title))?;
        curve::write(out, self.analysis, &self.reports, curve)?;
        write!(
            out,
            r#"<ul class="legend"><li class="key-curve">{curve}</li><li class="key-existing">{existing}</li><li class="key-proposed">{proposed}</li><li class="key-finding">{finding}</li></ul><p>{rows}</p></header>"#
        )
    }

    /// The joint before a sentence. It is as strong as a fault there and a break there are unlikely.
    fn joint(&self, out: &mut String, index: usize) -> fmt::Result {
        let Some(scores) = self.analysis.essay.scores[index] else { return Ok(()) };
        let strength = (1.0 - scores.fault()) * (1.0 - scores.paragraph_break);
        let label = self.locale.pick("つながり", "Join");
        write!(
            out,
            r#"<i class="joint s{}" role="img" title="{label} {:.0}%"></i>"#,
            (strength * 5.0).min(4.0) as u8,
            strength * 100.0
        )
    }

    fn row(&self, out: &mut String, index: usize) -> fmt::Result {
        let (essay, reports) = (&self.analysis.essay, self.reports_on(index));
        let has = |wanted: fn(Rule) -> bool| reports.iter().any(|report| wanted(report.finding.rule));
        let classes = [
            ("section", essay.marks(index).opens_section),
            ("paragraph", essay.marks(index).opens_paragraph),
            ("proposed", has(|rule| rule == Rule::ParagraphBreak)),
            ("flagged", has(|rule| !rule.is_advice())),
        ];
        let classes: Vec<&str> =
            classes.into_iter().filter_map(|(class, applies)| applies.then_some(class)).collect();
        write!(out, r#"<li id="s{}" class="{}""#, index + 1, classes.join(" "))?;
        if let Some((line, column)) = self.locate.map(|locate| locate(essay.span(index).start)) {
            write!(out, r#" data-line="{line}" data-column="{column}""#)?;
        }
        out.push('>');
        self.lanes.write_cells(out, index)?;
        write!(out, r#"<span class="number">{}</span><div>"#, index + 1)?;
        self.joint(out, index)?;
        write!(out, r#"<p lang="{}">"#, essay.language(index).pick("ja", "en"))?;
        self.lanes.write_sentence(out, index, essay.prose.text(index))?;
        out.push_str("</p>");
        for finding in reports.iter().map(|report| &report.finding) {
            let class = if finding.rule.is_advice() { "advice" } else { "finding" };
            write!(
                out,
                r#"<p class="{class}">{} <code>{}</code></p>"#,
                text(finding.message.get(self.locale)),
                finding.rule.name()
            )?;
        }
        out.write_str("</div></li>\n")
    }

    fn write(&self, out: &mut String, title: &str) -> fmt::Result {
        let policy = format!(
            "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-{}'",
            BASE64_STANDARD.encode(Sha256::digest(STYLE))
        );
        writeln!(
            out,
            r#"<!DOCTYPE html><html lang="{}"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{policy}"><meta name="viewport" content="width=device-width, initial-scale=1"><title>{}</title><style>{STYLE}</style></head><body>"#,
            self.locale.pick("ja", "en"),
            text(title)
        )?;
        self.header(out, title)?;
        out.push_str("<ol>\n");
        (0..self.analysis.essay.len()).try_for_each(|index| self.row(out, index))?;
        out.write_str("</ol></body></html>\n")
    }
}

pub fn render(analysis: &Analysis, title: &str, locale: Language, locate: Option<Locate<'_>>) -> String {
    let page =
        Page { analysis, reports: analysis.reports(), lanes: Lanes::of(&analysis.essay), locale, locate };
    let mut html = String::new();
    page.write(&mut html, title).expect("writing to a string cannot fail");
    html
}
