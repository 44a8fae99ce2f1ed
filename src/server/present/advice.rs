//! Paragraph advice, as lenses and as ¶ hints.

use serde::Deserialize;
use serde_json::json;
use tower_lsp_server::ls_types::{
    CodeLens, Command, InlayHint, InlayHintLabel, InlayHintLabelPart, InlayHintTooltip, Position, Range,
    TextEdit, Uri,
};

use crate::analysis::Report;
use crate::config::Rule;
use crate::messages::Message;
use crate::server::calls::{self, Call};
use crate::server::view::View;
use crate::text::{Span, excerpt};

const OPENING_COLUMNS: usize = 16;

/// Editors do not wrap a row of lenses, so the breaks on one line share a lens.
pub fn lenses(view: &View) -> Vec<CodeLens> {
    let essay = &view.analysis.essay;
    let line = |report: &Report| view.position(essay.span(report.sentence).start).line;
    let lens = |reports: &[&Report]| {
        let title = match reports {
            [only] => only.finding.message.clone(),
            _ => Message::new("paragraph-breaks")
                .with("opening", excerpt(essay.prose.text(reports[0].sentence), OPENING_COLUMNS))
                .with("count", reports.len()),
        };
        // Neovim indents a lens to its column.
        let start = Position::new(line(reports[0]), 0);
        CodeLens {
            range: Range::new(start, start),
            command: Some(calls::apply_advice(view, reports, &title)),
            data: None,
        }
    };
    if !view.analysis.project.settings.lenses {
        return Vec::new();
    }
    let advice = Vec::from_iter(view.analysis.advice());
    advice.chunk_by(|a, b| a.finding.rule == b.finding.rule && line(a) == line(b)).map(lens).collect()
}

pub fn hints(view: &View, range: Range) -> Vec<InlayHint> {
    let (essay, shown) = (&view.analysis.essay, view.span(range));
    let is_shown = |report: &&Report| {
        report.finding.rule == Rule::ParagraphBreak
            && shown.touches(Span::at(essay.span(report.sentence).start))
    };
    // VS Code writes a hint's command title into trusted Markdown, so it quotes none of the essay.
    let tooltip = Message::new("break-tooltip");
    let hint = |report: &Report| {
        let command = calls::apply_advice(view, &[report], &tooltip);
        InlayHint {
            position: view.position(essay.span(report.sentence).start),
            data: Some(json!(command)),
            label: InlayHintLabel::LabelParts(vec![InlayHintLabelPart {
                value: "¶".to_owned(),
                command: Some(command),
                ..InlayHintLabelPart::default()
            }]),
            tooltip: Some(InlayHintTooltip::String(view.say(&tooltip))),
            kind: None,
            text_edits: None,
            padding_left: None,
            padding_right: None,
        }
    };
    if !view.analysis.project.settings.hints {
        return Vec::new();
    }
    view.analysis.advice().filter(is_shown).map(hint).collect()
}

/// The call that a hint stands for, and its document.
pub fn call_of_hint(hint: &InlayHint) -> Option<(Uri, Call)> {
    let command = Command::deserialize(hint.data.as_ref()?).ok()?;
    Call::parse(&command.command, &command.arguments?).ok()
}

/// A hint's edits are made only when it is about to be used, and so fit the text as it is by then.
pub fn hint_edits(view: &View, call: &Call) -> Option<Vec<TextEdit>> {
    let Call::ApplyAdvice { rule, joints } = call else { return None };
    Some(view.text_edits(&calls::advised_edits(&view.analysis.essay, *rule, joints)?))
}
