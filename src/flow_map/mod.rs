//! The flow map: one self-contained page that shows how an essay hangs together.

mod curve;
mod lanes;

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use crate::analysis::{Analysis, Report};
use crate::config::Rule;
use crate::messages::{Locale, Message};
use crate::text::printable;
use lanes::Lanes;

const STYLE: &str = include_str!("style.css");
/// The style sheet's hash follows.
const POLICY: &str = "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-";

/// A byte offset's line and column in the editor that shows the page.
pub type Locate<'a> = &'a dyn Fn(usize) -> (u32, u32);

fn reports_on<'a>(reports: &'a [&'a Report], sentences: Range<usize>) -> &'a [&'a Report] {
    let from = |index: usize| reports.partition_point(|report| report.sentence < index);
    &reports[from(sentences.start)..from(sentences.end)]
}

struct Page<'a> {
    analysis: &'a Analysis,
    reports: Vec<&'a Report>,
    lanes: Lanes,
    locale: Locale,
    locate: Option<Locate<'a>>,
}

impl Page<'_> {
    fn say(&self, message: &Message) -> String {
        printable(&message.render(self.locale))
    }

    fn header(&self, title: &str) -> Markup {
        let essay = &self.analysis.essay;
        let advice = self.reports.iter().filter(|report| report.finding.rule.is_advice()).count();
        let summary = Message::new("map-summary")
            .with("sentences", essay.len())
            .with("paragraphs", essay.prose.paragraphs().count())
            .with("warnings", self.reports.len() - advice)
            .with("advice", advice);
        let curve_label = self.say(&Message::new("map-curve"));
        html! {
            header {
                h1 { (title) }
                p { (self.say(&summary)) }
                (curve::draw(&self.analysis.scored, &self.reports, &curve_label))
                ul.legend {
                    li.key-curve { (curve_label) }
                    li.key-existing { (self.say(&Message::new("map-existing"))) }
                    li.key-proposed { (self.say(&Message::new("map-proposed"))) }
                    li.key-finding { (self.say(&Message::new("map-finding"))) }
                }
                p { (self.say(&Message::new("map-guide"))) }
            }
        }
    }

    /// The joint before a sentence. It is as strong as a fault there and a break there are unlikely.
    fn joint(&self, index: usize) -> Markup {
        let scores = self.analysis.scored.scores(index);
        let Some(readiness) = scores.get(Rule::ParagraphBreak) else { return Markup::default() };
        let strength = (1.0 - scores.fault()) * (1.0 - readiness);
        let label = Message::new("map-joint").with("percent", format!("{:.0}", strength * 100.0));
        let grade = (strength * 5.0).min(4.0) as u8;
        html! { i class={ "joint s" (grade) } role="img" title=(self.say(&label)) {} }
    }

    fn row(&self, index: usize) -> Markup {
        let (essay, reports) = (&self.analysis.essay, reports_on(&self.reports, index..index + 1));
        let has = |wanted: fn(Rule) -> bool| reports.iter().any(|report| wanted(report.finding.rule));
        let classes = [
            ("section", essay.marks(index).opens_section),
            ("paragraph", essay.marks(index).opens_paragraph),
            ("proposed", has(|rule| rule == Rule::ParagraphBreak)),
            ("flagged", has(|rule| !rule.is_advice())),
        ];
        let classes: Vec<&str> =
            classes.into_iter().filter_map(|(class, applies)| applies.then_some(class)).collect();
        let (line, column) = self.locate.map(|locate| locate(essay.span(index).start)).unzip();
        html! {
            li id={ "s" (index + 1) } class=(classes.join(" ")) data-line=[line] data-column=[column] {
                (self.lanes.cells(index))
                span.number { (index + 1) }
                div {
                    (self.joint(index))
                    p lang=(essay.language(index).pick("ja", "en")) {
                        (self.lanes.sentence(index, essay.prose.text(index)))
                    }
                    @for finding in reports.iter().map(|report| &report.finding) {
                        p class=(if finding.rule.is_advice() { "advice" } else { "finding" }) {
                            (self.say(&finding.message)) " " code { (finding.rule.name()) }
                        }
                    }
                }
            }
        }
    }

    fn whole(&self, title: &str) -> Markup {
        let hash = BASE64_STANDARD.encode(Sha256::digest(STYLE));
        html! {
            (DOCTYPE)
            html lang=(self.locale.tag()) {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content={ (POLICY) (hash) "'" };
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    "\n" (self.header(title))
                    ol { "\n" @for index in 0..self.analysis.essay.len() { (self.row(index)) "\n" } }
                }
            }
            "\n"
        }
    }
}

pub fn render(analysis: &Analysis, title: &str, locale: Locale, locate: Option<Locate<'_>>) -> String {
    let page =
        Page { analysis, reports: analysis.reports(), lanes: Lanes::of(&analysis.essay), locale, locate };
    page.whole(&printable(title)).into_string()
}

/// Whether a file that starts so is a flow map, of this release or an earlier one.
pub fn is_page(start: &str) -> bool {
    start.starts_with(DOCTYPE.0)
        && start.lines().next().is_some_and(|head| head.contains(POLICY))
        && start.contains(".key-curve::before")
}
