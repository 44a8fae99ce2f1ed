//! What to tell a writer who has no editor: each finding and place to reread, with its remedy in words.

use rayon::prelude::*;

use crate::analysis::{Analysis, Report};
use crate::config::Rule;
use crate::files::Comment;
use crate::fixes;
use crate::messages::{Locale, Message};
use crate::prose::Format;
use crate::rules::opening;
use crate::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Warning,
    Question,
    Advice,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Warning, Self::Question, Self::Advice];

    pub fn heading(self) -> Message {
        match self {
            Self::Warning => Message::new("remarks-warnings"),
            Self::Question => Message::new("remarks-questions"),
            Self::Advice => Message::new("remarks-advice"),
        }
    }
}

pub struct Remark {
    pub kind: Kind,
    pub report: Report,
    /// Best first. Paragraph advice is its own remedy.
    pub remedies: Vec<Message>,
}

/// What mends a fault of this kind, where no edit can be offered.
fn usual_remedy(rule: Rule) -> Option<Message> {
    let is_said_already = rule.is_advice() || matches!(rule, Rule::TermDrift | Rule::MissingConnective);
    (!is_said_already).then(|| Message::new("remedy").with("rule", rule.name()))
}

/// The connective of the relation that seems to hold, where that is not the stated one.
fn better_connective(analysis: &Analysis, index: usize) -> Option<Message> {
    let stated = analysis.essay.parsed(index).cues.connective?.relation;
    let likeliest = analysis.scored.relations(index).first()?.0;
    let phrase =
        opening::wording(&analysis.essay, index, likeliest).filter(|_| !likeliest.is_like(stated))?;
    Some(Message::new("remedy-connective").with("phrase", phrase))
}

/// A remedy that takes no trial.
fn in_words(analysis: &Analysis, Report { sentence, finding }: &Report) -> Vec<Message> {
    let named = (finding.rule == Rule::WrongConnective).then(|| better_connective(analysis, *sentence));
    Vec::from_iter(named.flatten().or_else(|| usual_remedy(finding.rule)))
}

/// The titles of a warning's fixes, each of which may take a close reading.
pub fn remedies(analysis: &Analysis, report: &Report) -> Vec<Message> {
    if analysis.essay.syntax.format == Format::Docx {
        return in_words(analysis, report);
    }
    let rule = report.finding.rule;
    let fixes = if rule.is_advice() { Vec::new() } else { fixes::of(analysis, report) };
    if fixes.is_empty() {
        return Vec::from_iter(usual_remedy(rule));
    }
    fixes.into_iter().map(|fix| fix.title).collect()
}

/// Warnings, then the places to reread that have no warning, then paragraph advice. No fix is tried.
pub fn at_a_glance(analysis: &Analysis) -> Vec<Remark> {
    let remark = |kind, report: &Report| Remark {
        kind,
        report: Report { sentence: report.sentence, finding: report.finding.clone() },
        remedies: in_words(analysis, report),
    };
    let (warnings, places) = (Vec::from_iter(analysis.warnings()), analysis.review());
    let is_new =
        |place: &&Report| warnings.binary_search_by_key(&place.sentence, |warning| warning.sentence).is_err();
    let questions = places.iter().filter(is_new).map(|place| remark(Kind::Question, place));
    let advice = analysis.advice().map(|report| remark(Kind::Advice, report));
    warnings.iter().map(|warning| remark(Kind::Warning, warning)).chain(questions).chain(advice).collect()
}

/// The same, with each warning's own fixes. A fix is proved by its warning going, so a question has none.
pub fn with_fixes(analysis: &Analysis) -> Vec<Remark> {
    let mut remarks = at_a_glance(analysis);
    let warnings = remarks.par_iter_mut().filter(|remark| remark.kind == Kind::Warning);
    warnings.for_each(|remark| remark.remedies = remedies(analysis, &remark.report));
    remarks
}

impl Remark {
    pub fn comment(&self, analysis: &Analysis, locale: Locale) -> Comment {
        let messages = std::iter::once(&self.report.finding.message).chain(&self.remedies);
        Comment {
            span: analysis.essay.span(self.report.sentence),
            paragraphs: messages.map(|message| printable(&message.render(locale))).collect(),
        }
    }
}

/// What was not checked, which must not pass for clean, and where it starts.
pub fn omissions(analysis: &Analysis) -> impl Iterator<Item = (usize, Message)> {
    analysis.notices().chain(analysis.passed_over())
}
