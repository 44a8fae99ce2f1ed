//! An essay's self-contained page: what to do, an outline, and a map of how it hangs together.

mod curve;
pub mod index;
mod lanes;
mod outline;
mod page;
mod topics;

pub use page::{is_index, is_page};

use std::ops::Range;

use maud::{Markup, html};

use crate::analysis::Analysis;
use crate::config::Rule;
use crate::essay::Essay;
use crate::feedback::{self, Kind, Remark};
use crate::messages::{Locale, Message};
use crate::text::printable;
use lanes::Lanes;

/// A byte offset's line and column in the editor that shows the page.
pub type Locate<'a> = &'a dyn Fn(usize) -> (u32, u32);

fn remarks_on<'a>(remarks: &'a [&'a Remark], sentences: Range<usize>) -> &'a [&'a Remark] {
    let from = |index: usize| remarks.partition_point(|remark| remark.report.sentence < index);
    &remarks[from(sentences.start)..from(sentences.end)]
}

fn link_to(essay: &Essay, index: usize, text: String) -> Markup {
    html! { a href={ "#s" (index + 1) } lang=(essay.language(index).pick("ja", "en")) { (text) } }
}

struct Page<'a> {
    analysis: &'a Analysis,
    /// In the order of their sentences.
    remarks: Vec<&'a Remark>,
    lanes: Lanes<'a>,
    locale: Locale,
    locate: Option<Locate<'a>>,
}

impl Page<'_> {
    fn say(&self, message: &Message) -> String {
        page::say(message, self.locale)
    }

    fn summary(&self) -> Markup {
        let essay = &self.analysis.essay;
        let summary = Message::new("map-summary")
            .with("length", outline::length(essay, 0..essay.len()))
            .with("sentences", essay.len())
            .with("paragraphs", essay.prose.paragraphs().count());
        html! {
            p.about { (self.say(&summary)) }
            @for (_, omission) in feedback::omissions(self.analysis) { p.about { (self.say(&omission)) } }
        }
    }

    fn task(&self, Remark { report, remedies, .. }: &Remark) -> Markup {
        let (essay, index) = (&self.analysis.essay, report.sentence);
        html! {
            li value=(index + 1) {
                (link_to(essay, index, printable(essay.prose.text(index))))
                p.said { (self.say(&report.finding.message)) }
                @for remedy in remedies { p.remedy { (self.say(remedy)) } }
            }
            "\n"
        }
    }

    fn tasks(&self, remarks: &[Remark]) -> Markup {
        html! {
            h2 { (self.say(&Message::new("remarks"))) }
            @if remarks.is_empty() { p { (self.say(&Message::new("review-empty"))) } }
            @for same in remarks.chunk_by(|a, b| a.kind == b.kind) {
                @let kind = same[0].kind;
                h3 { (self.say(&kind.heading())) }
                ol.tasks.sure[kind == Kind::Warning].unsure[kind == Kind::Question] {
                    @for remark in same { (self.task(remark)) }
                }
            }
        }
    }

    fn map(&self) -> Markup {
        html! {
            h2 { (self.say(&Message::new("map"))) }
            (curve::draw(&self.analysis.scored, &self.remarks, self.locale))
            ul.legend {
                li.key-curve { (self.say(&Message::new("map-curve"))) }
                li.key-existing { (self.say(&Message::new("map-existing"))) }
                li.key-proposed { (self.say(&Kind::Advice.heading())) }
                li.key-finding { (self.say(&Kind::Warning.heading())) }
                li.key-question { (self.say(&Kind::Question.heading())) }
            }
            p.about { (self.say(&Message::new("map-guide"))) }
            (self.lanes.key())
            ol.map { "\n" @for index in 0..self.analysis.essay.len() { (self.row(index)) "\n" } }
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
        let (essay, remarks) = (&self.analysis.essay, remarks_on(&self.remarks, index..index + 1));
        let classes = [
            ("section", essay.marks(index).opens_section),
            ("paragraph", essay.marks(index).opens_paragraph),
            ("proposed", remarks.iter().any(|remark| remark.report.finding.rule == Rule::ParagraphBreak)),
            ("flagged", remarks.iter().any(|remark| remark.kind == Kind::Warning)),
        ];
        let classes: Vec<&str> =
            classes.into_iter().filter_map(|(class, applies)| applies.then_some(class)).collect();
        let (line, column) = self.locate.map(|locate| locate(essay.span(index).start)).unzip();
        html! {
            li id={ "s" (index + 1) } class=(classes.join(" ")) tabindex="-1" data-line=[line] data-column=[column] {
                (self.lanes.cells(index))
                span.number { (index + 1) }
                div {
                    (self.joint(index))
                    p lang=(essay.language(index).pick("ja", "en")) {
                        (self.lanes.sentence(index, essay.prose.text(index)))
                    }
                    @for Remark { kind, report, .. } in remarks {
                        p.finding[*kind == Kind::Warning].question[*kind == Kind::Question].advice[*kind == Kind::Advice] {
                            (self.say(&report.finding.message)) " " code { (report.finding.rule.name()) }
                        }
                    }
                }
            }
        }
    }
}

pub fn render(
    analysis: &Analysis,
    remarks: &[Remark],
    title: &str,
    locale: Locale,
    locate: Option<Locate<'_>>,
) -> String {
    let (essay, topics) = (&analysis.essay, topics::of(&analysis.essay));
    let mut in_order = Vec::from_iter(remarks);
    in_order.sort_by_key(|remark| remark.report.sentence);
    let view = Page { analysis, remarks: in_order, lanes: Lanes::of(essay.len(), &topics), locale, locate };
    let body =
        html! { (view.summary()) (view.tasks(remarks)) (outline::draw(essay, &topics, locale)) (view.map()) };
    page::whole(title, locale, None, body)
}
