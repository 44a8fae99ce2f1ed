//! A class's front page. Files are in the order of their names, and nothing ranks or grades them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use maud::{Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use super::outline;
use super::page::{self, INDEX_CLASS, say};
use crate::analysis::Analysis;
use crate::config::Rule;
use crate::feedback::{Kind, Remark};
use crate::messages::{Locale, Message};
use crate::text::printable;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

/// What the index says of one essay. Paths start from the index's folder.
pub struct Entry {
    pub name: PathBuf,
    pub page: Option<PathBuf>,
    pub has_copy: bool,
    /// What was not checked, or not written.
    pub notes: Vec<String>,
    length: Message,
    paragraphs: usize,
    warnings: BTreeMap<Rule, usize>,
    questions: usize,
    advice: usize,
}

impl Entry {
    pub fn new(name: &Path, analysis: &Analysis, remarks: &[Remark]) -> Self {
        let of = |kind: Kind| remarks.iter().filter(move |remark| remark.kind == kind);
        let mut warnings = BTreeMap::new();
        of(Kind::Warning).for_each(|remark| *warnings.entry(remark.report.finding.rule).or_default() += 1);
        Self {
            name: name.to_owned(),
            page: None,
            has_copy: false,
            notes: Vec::new(),
            length: outline::length(&analysis.essay, 0..analysis.essay.len()),
            paragraphs: analysis.essay.prose.paragraphs().count(),
            warnings,
            questions: of(Kind::Question).count(),
            advice: of(Kind::Advice).count(),
        }
    }

    fn row(&self, headings: &[String], locale: Locale) -> Markup {
        let kind = |rule: &Rule| say(&Message::new("rule-name").with("rule", rule.name()), locale);
        let cells = [
            html! { (say(&self.length, locale)) },
            html! { (self.paragraphs) },
            html! {
                @for (rule, count) in &self.warnings { span.kind { (kind(rule)) " " (count) } " " }
                @if self.warnings.is_empty() { "0" }
            },
            html! { (self.questions) },
            html! { (self.advice) },
        ];
        html! {
            tr {
                th scope="row" {
                    a href=[self.page.as_deref().map(address)] { (shown(&self.name)) }
                    @if self.has_copy {
                        " " a.copy href=(address(&self.name)) { (say(&Message::new("index-copy"), locale)) }
                    }
                    @for note in &self.notes { p.about { (printable(note)) } }
                }
                @for (cell, heading) in cells.iter().zip(headings) { td data-label=(heading) { (cell) } }
            }
            "\n"
        }
    }
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

fn address(path: &Path) -> String {
    let steps = path.iter().map(|step| percent_encode(step.as_encoded_bytes(), ESCAPED).to_string());
    Vec::from_iter(steps).join("/")
}

/// `unread` holds each file that could not be read, and why.
pub fn render(title: &str, entries: &[Entry], unread: &[(PathBuf, String)], locale: Locale) -> String {
    let sizes = [Message::new("index-length"), Message::new("index-paragraphs")];
    let headings: Vec<String> =
        sizes.into_iter().chain(Kind::ALL.map(Kind::heading)).map(|heading| say(&heading, locale)).collect();
    let summary = Message::new("index-summary").with("read", entries.len()).with("unread", unread.len());
    let body = html! {
        p.about { (say(&summary, locale)) }
        @if !unread.is_empty() {
            h2 { (say(&Message::new("index-unread"), locale)) }
            ul.unread { @for (name, reason) in unread { li { b { (shown(name)) } ": " (printable(reason)) } "\n" } }
        }
        h2 { (say(&Message::new("index-essays"), locale)) }
        table {
            thead { tr {
                th scope="col" { (say(&Message::new("index-file"), locale)) }
                @for heading in &headings { th scope="col" { (heading) } }
            } }
            tbody { "\n" @for entry in entries { (entry.row(&headings, locale)) } }
        }
    };
    page::whole(title, locale, Some(INDEX_CLASS), body)
}
