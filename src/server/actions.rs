//! Code actions. They carry everything that a lens offers, for editors that have no lenses.

use std::ops::Range;

use tower_lsp_server::ls_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CodeActionTriggerKind, Command,
};

use super::calls::{self, Call};
use super::view::View;
use super::{present, repair};
use crate::analysis::Report;
use crate::edits;
use crate::fixes::{self, Fix};
use crate::messages::Message;
use crate::rules::paragraph_break;

/// A selection may hold any number of findings, and trying each fix takes time.
const MOST_WARNINGS: usize = 1;
const MOST_ADVICE: usize = 8;
const OFFERED_COUNTS: Range<usize> = 2..6;
const MOST_SENTENCES_FOR_COUNTS: usize = 200;

/// A client that takes only commands gets one that asks it for the edit.
fn edit_action(view: &View, fix: &Fix, kind: CodeActionKind) -> Option<CodeAction> {
    if repair::would_write_a_stand_in(&fix.edits) {
        return None;
    }
    let edits = view.text_edits(&fix.edits);
    if !view.preferences.takes_action_literals {
        let command = Call::ApplyFix { version: view.version, edits }.into_command(view, &fix.title);
        return view.preferences.applies_edits.then(|| command_action(command, kind));
    }
    let edit = Some(view.workspace_edit(edits));
    Some(CodeAction { title: view.title(&fix.title), kind: Some(kind), edit, ..CodeAction::default() })
}

fn command_action(command: Command, kind: CodeActionKind) -> CodeAction {
    CodeAction {
        title: command.title.clone(),
        kind: Some(kind),
        command: Some(command),
        ..CodeAction::default()
    }
}

fn quick_fixes(
    view: &View,
    report: &Report,
    selected: &Range<usize>,
    offers_dismissal: bool,
) -> Vec<CodeAction> {
    let dismissed = view.analysis.is_dismissed(report);
    let toggle = command_action(calls::dismiss(view, report, !dismissed), CodeActionKind::QUICKFIX);
    if dismissed {
        return vec![toggle];
    }
    let diagnostics = (!report.finding.rule.is_advice()).then(|| vec![present::diagnostic(view, report)]);
    let fixes = fixes::of(&view.analysis, report);
    // Editors apply a preferred fix on one key, unseen. That is safe where only white space changes, at the cursor.
    let is_preferred = Some(report.finding.rule.is_advice() && selected.contains(&report.sentence));
    let edits = fixes.iter().filter_map(|fix| edit_action(view, fix, CodeActionKind::QUICKFIX));
    let actions =
        edits.map(|action| CodeAction { is_preferred, ..action }).chain(offers_dismissal.then_some(toggle));
    actions.map(|action| CodeAction { diagnostics: diagnostics.clone(), ..action }).collect()
}

fn divisions(view: &View, sentences: Range<usize>) -> Vec<Fix> {
    let (essay, settings) = (&view.analysis.essay, &view.analysis.project.settings);
    let counts = OFFERED_COUNTS
        .filter(|count| sentences.len() <= MOST_SENTENCES_FOR_COUNTS && 2 * count <= sentences.len());
    let divide = |count: Option<usize>| {
        let breaks = paragraph_break::propose(&view.analysis.scored, sentences.clone(), count, settings)
            .ok()
            .filter(|breaks| !breaks.is_empty())?;
        let title = match count {
            Some(count) => Message::new("divide-by-count").with("count", count),
            None => Message::new("divide-by-length"),
        };
        Some(Fix { title, edits: edits::new_paragraphs(essay, &breaks) }).filter(|fix| !fix.edits.is_empty())
    };
    std::iter::once(None).chain(counts.map(Some)).filter_map(divide).collect()
}

pub fn wants(params: &CodeActionParams, kind: &CodeActionKind) -> bool {
    let covers = |wanted: &CodeActionKind| kind.as_str().starts_with(wanted.as_str());
    params.context.only.as_ref().is_none_or(|only| only.iter().any(covers))
}

pub fn at(view: &View, params: &CodeActionParams) -> Vec<CodeActionOrCommand> {
    let analysis = &view.analysis;
    let selected = view.selection(params.range);
    let Some(first) = selected.clone().next() else { return Vec::new() };
    let passage = view.passage(params.range);
    // Editors ask at every move of the cursor, to decide whether to show a light bulb.
    let asked = params.context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC);
    let warnings: Vec<&Report> = analysis
        .all_warnings()
        .into_iter()
        .filter(|report| selected.contains(&report.sentence))
        .take(MOST_WARNINGS)
        .collect();
    let mut actions: Vec<CodeAction> = Vec::new();
    if wants(params, &CodeActionKind::QUICKFIX) {
        let in_reach = if asked { &passage } else { &selected };
        let mut advice: Vec<&Report> =
            analysis.all_advice().iter().filter(|report| in_reach.contains(&report.sentence)).collect();
        advice.sort_by_key(|report| report.sentence.abs_diff(first));
        actions.extend(warnings.iter().flat_map(|report| quick_fixes(view, report, &selected, true)));
        // Only the nearest advice can be dismissed, which keeps the menu short.
        for (rank, report) in advice.iter().take(MOST_ADVICE).enumerate() {
            actions.extend(quick_fixes(view, report, &selected, rank == 0));
        }
    }
    if asked && wants(params, &CodeActionKind::REFACTOR_REWRITE) {
        let connectives =
            if selected.len() == 1 { fixes::insertions(&analysis.scored, first) } else { Vec::new() };
        actions.extend(
            divisions(view, passage)
                .iter()
                .chain(&connectives)
                .filter_map(|fix| edit_action(view, fix, CodeActionKind::REFACTOR_REWRITE)),
        );
        actions.push(command_action(calls::toggle_review(view), CodeActionKind::REFACTOR_REWRITE));
    }
    let mut titles = foldhash::HashSet::default();
    let in_the_clients_form = |action: CodeAction| match view.preferences.takes_action_literals {
        true => Some(CodeActionOrCommand::CodeAction(action)),
        false => action.command.map(CodeActionOrCommand::Command),
    };
    actions
        .into_iter()
        .filter(|action| titles.insert(action.title.clone()))
        .filter_map(in_the_clients_form)
        .collect()
}
