//! Diagnostics, hovers and highlights, with paragraph advice and the outline beside them.

mod advice;
mod outline;

pub use advice::{call_of_hint, hint_edits, hints, lenses};
pub use outline::symbols;

use std::sync::Arc;

use foldhash::HashMap;
use tower_lsp_server::ls_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DocumentHighlight, Hover, HoverContents,
    Location, MarkupContent, MarkupKind, NumberOrString, Position, Range,
};

use super::view::View;
use crate::analysis::Report;
use crate::config::{Level, Rule};
use crate::features::chains;
use crate::language::Language;
use crate::messages::Message;
use crate::text::{Span, excerpt, printable};

const SOURCE: &str = "tsunagari";
/// Editors show no more than about this many for a file, and slow down on them.
const MOST_DIAGNOSTICS: usize = 1000;
const HIGHLIGHT_REACH: usize = 100;
const RELATED_COLUMNS: usize = 40;

fn notice(range: Range, message: String) -> Diagnostic {
    Diagnostic {
        severity: Some(DiagnosticSeverity::INFORMATION),
        source: Some(SOURCE.to_owned()),
        ..Diagnostic::new_simple(range, message)
    }
}

pub fn refusal(error: &anyhow::Error) -> Diagnostic {
    notice(Range::default(), format!("This document was not checked: {error:#}."))
}

pub fn failed_close_reading() -> Diagnostic {
    let message = "The close reading failed, so some findings may be missing. Please report this.";
    notice(Range::default(), message.to_owned())
}

pub fn diagnostic(view: &View, report: &Report) -> Diagnostic {
    let (analysis, rule) = (&view.analysis, report.finding.rule);
    let related = |sentence: usize| DiagnosticRelatedInformation {
        location: Location::new(view.uri.clone(), view.range(analysis.essay.span(sentence))),
        message: excerpt(analysis.essay.prose.text(sentence), RELATED_COLUMNS),
    };
    Diagnostic {
        severity: Some(match analysis.level(rule) {
            Level::Error => DiagnosticSeverity::ERROR,
            Level::Warning => DiagnosticSeverity::WARNING,
            Level::Information => DiagnosticSeverity::INFORMATION,
            Level::Hint | Level::Off => DiagnosticSeverity::HINT,
        }),
        code: Some(NumberOrString::String(rule.name().to_owned())),
        related_information: Some(analysis.related(report).map(related).collect()),
        ..notice(view.range(analysis.span(report)), view.say(&report.finding.message))
    }
}

/// Each is shown until its sentence is edited, unless a warning says the same.
fn places_to_reread(view: &View) -> Vec<Diagnostic> {
    if view.review.is_empty() {
        return Vec::new();
    }
    let (analysis, mut places) =
        (&view.analysis, HashMap::from_iter(view.review.iter().map(|(text, f)| (&**text, f))));
    for warning in analysis.all_warnings() {
        places.remove(analysis.essay.prose.text(warning.sentence));
    }
    let place = |sentence: usize| {
        let finding = places.remove(analysis.essay.prose.text(sentence))?;
        let span = analysis.span(&Report { sentence, finding: Arc::clone(finding) });
        let code = Some(NumberOrString::String("review".to_owned()));
        Some(Diagnostic { code, ..notice(view.range(span), view.say(&finding.message)) })
    };
    (0..analysis.essay.len()).filter_map(place).collect()
}

/// Paragraph advice is underlined only if the writer has raised it above a hint.
pub fn diagnostics(view: &View) -> Vec<Diagnostic> {
    let say_at =
        |(offset, message): (usize, Message)| notice(view.range(Span::at(offset)), view.say(&message));
    if view.in_doubt {
        return vec![say_at((0, Message::new("text-in-doubt")))];
    }
    let analysis = &view.analysis;
    let is_raised = |rule: Rule| !matches!(analysis.level(rule), Level::Off | Level::Hint);
    let advice =
        (is_raised(Rule::ParagraphBreak) || is_raised(Rule::ParagraphJoin)).then(|| analysis.advice());
    let mut reports = analysis
        .warnings()
        .chain(advice.into_iter().flatten().filter(|report| is_raised(report.finding.rule)));
    let mut diagnostics: Vec<Diagnostic> =
        reports.by_ref().take(MOST_DIAGNOSTICS).map(|report| diagnostic(view, report)).collect();
    if let Some(next) = reports.next() {
        diagnostics
            .push(notice(view.range(analysis.span(next)), view.say(&Message::new("too-many-findings"))));
    }
    diagnostics.extend(places_to_reread(view));
    diagnostics.extend(analysis.notices().take(MOST_DIAGNOSTICS).map(say_at));
    diagnostics
}

/// Plain text, so that nothing in the essay can become a link or an image.
pub fn hover(view: &View, position: Position) -> Option<Hover> {
    let essay = &view.analysis.essay;
    let sentence = essay.prose.at(view.offset(position))?;
    let report = view.analysis.warnings().find(|report| report.sentence == sentence)?;
    let percent =
        report.finding.confidence.map(|confidence| format!("{:.0}", (100.0 * confidence).min(99.0)));
    let confidence = percent.map(|percent| Message::new("hover").with("percent", percent));
    let quote =
        |other: usize| Message::new("hover-related").with("sentence", printable(essay.prose.text(other)));
    // The writer can see the neighbours.
    let distant = view.analysis.related(report).filter(|other| other.abs_diff(sentence) > 1);
    let lines = confidence.into_iter().chain(distant.map(quote));
    let value = lines.map(|line| view.say(&line)).collect::<Vec<_>>().join("\n");
    (!value.is_empty()).then(|| Hover {
        contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::PlainText, value }),
        range: Some(view.range(essay.span(sentence))),
    })
}

/// The lexical chain of the noun under the cursor.
pub fn highlights(view: &View, position: Position) -> Option<Vec<DocumentHighlight>> {
    let (essay, offset) = (&view.analysis.essay, view.offset(position));
    let sentence = essay.prose.at(offset)?;
    let near = essay.prose.nearby(sentence, HIGHLIGHT_REACH);
    let span = |member: &chains::Member| {
        let index = near.start + member.sentence;
        essay.prose.locate(index, essay.parsed(index).words[member.word].span())
    };
    let is_under_cursor =
        |member: &chains::Member| near.start + member.sentence == sentence && span(member).contains(offset);
    let chain = chains::of_nouns(near.clone().map(|index| essay.parsed(index)))
        .into_iter()
        .find(|chain| chain.members.iter().any(is_under_cursor));
    let highlight = |member| DocumentHighlight { range: view.range(span(member)), kind: None };
    // With no answer, VS Code highlights the word, which to it is a whole run of Japanese.
    let instead = (essay.language(sentence) == Language::Japanese).then(Vec::new);
    chain.as_ref().map(|chain| chain.members.iter().map(highlight).collect()).or(instead)
}
