//! An analysis together with what is needed to speak of it in the client's terms.

use std::ops::Range;
use std::sync::Arc;

use ropey::Rope;
use tower_lsp_server::ls_types::{
    self as lsp, DocumentChanges, InitializeParams, OneOf, OptionalVersionedTextDocumentIdentifier,
    PositionEncodingKind, TextDocumentEdit, TextEdit, Uri, WorkspaceEdit,
};

use crate::analysis::Analysis;
use crate::messages::{Locale, Message};
use crate::rules::Finding;
use crate::text::{Edit, Position, PositionEncoding, Span};

/// What the client said about itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Preferences {
    pub encoding: PositionEncoding,
    pub locale: Option<Locale>,
    pub versioned_edits: bool,
    pub gives_configuration: bool,
    pub refreshes_lenses: bool,
    pub refreshes_hints: bool,
    pub shows_progress: bool,
}

const ENCODINGS: [(PositionEncodingKind, PositionEncoding); 3] = [
    (PositionEncodingKind::UTF8, PositionEncoding::Utf8),
    (PositionEncodingKind::UTF16, PositionEncoding::Utf16),
    (PositionEncodingKind::UTF32, PositionEncoding::Utf32),
];

fn position(at: lsp::Position) -> Position {
    Position { line: at.line as usize, column: at.character as usize }
}

impl Preferences {
    pub fn of(client: &InitializeParams) -> Self {
        let offered = client
            .capabilities
            .general
            .iter()
            .flat_map(|general| general.position_encodings.iter().flatten());
        let mut known = offered.filter_map(|kind| ENCODINGS.into_iter().find(|(name, _)| name == kind));
        let workspace = client.capabilities.workspace.clone().unwrap_or_default();
        Self {
            encoding: known.next().map(|(_, encoding)| encoding).unwrap_or_default(),
            locale: client.locale.as_deref().map(Locale::of_tag),
            versioned_edits: workspace.workspace_edit.and_then(|edit| edit.document_changes) == Some(true),
            gives_configuration: workspace.configuration == Some(true),
            refreshes_lenses: workspace.code_lens.and_then(|lens| lens.refresh_support) == Some(true),
            refreshes_hints: workspace.inlay_hint.and_then(|hint| hint.refresh_support) == Some(true),
            shows_progress: client.capabilities.window.as_ref().and_then(|w| w.work_done_progress)
                == Some(true),
        }
    }

    pub fn encoding_kind(self) -> PositionEncodingKind {
        ENCODINGS[self.encoding as usize].0.clone()
    }

    pub fn splits_a_character(self, text: &Rope, range: lsp::Range) -> bool {
        [range.start, range.end].into_iter().any(|at| self.encoding.splits_a_character(text, position(at)))
    }

    /// A range given backwards is turned round.
    pub fn span(self, text: &Rope, range: lsp::Range) -> Span {
        let offset = |at: lsp::Position| self.encoding.offset(text, position(at));
        let (start, end) = (offset(range.start), offset(range.end));
        Span::new(start.min(end), start.max(end))
    }
}

/// The places to reread that the writer asked for, each with its sentence's text.
pub type Places = Arc<[(String, Arc<Finding>)]>;

pub struct View {
    pub uri: Uri,
    pub version: i32,
    pub analysis: Analysis,
    pub locale: Locale,
    /// The editor's text may differ from ours.
    pub in_doubt: bool,
    pub review: Places,
    text: Rope,
    preferences: Preferences,
}

impl View {
    pub fn new(uri: Uri, version: i32, text: Rope, analysis: Analysis, preferences: Preferences) -> Self {
        Self {
            uri,
            version,
            locale: analysis.locale(preferences.locale),
            in_doubt: false,
            review: Places::default(),
            analysis,
            text,
            preferences,
        }
    }

    pub fn with_analysis(&self, analysis: Analysis) -> Self {
        Self {
            analysis,
            uri: self.uri.clone(),
            text: self.text.clone(),
            review: self.review.clone(),
            ..*self
        }
    }

    pub fn position(&self, offset: usize) -> lsp::Position {
        let Position { line, column } = self.preferences.encoding.position(&self.text, offset);
        lsp::Position::new(line as u32, column as u32)
    }

    pub fn range(&self, span: Span) -> lsp::Range {
        lsp::Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn span(&self, range: lsp::Range) -> Span {
        self.preferences.span(&self.text, range)
    }

    pub fn offset(&self, position: lsp::Position) -> usize {
        self.span(lsp::Range::new(position, position)).start
    }

    /// The sentences in a selection, or the one under a cursor.
    pub fn selection(&self, range: lsp::Range) -> Range<usize> {
        let (span, prose) = (self.span(range), &self.analysis.essay.prose);
        match prose.at(span.start) {
            Some(index) if span.len() < 2 => index..index + 1,
            _ if span.len() < 2 => 0..0,
            _ => prose.touching(Span::new(span.start + 1, span.end - 1)),
        }
    }

    /// A selection of several sentences, or else the paragraph around the one.
    pub fn passage(&self, range: lsp::Range) -> Range<usize> {
        let selected = self.selection(range);
        if selected.len() == 1 { self.analysis.essay.prose.paragraph(selected.start) } else { selected }
    }

    pub fn say(&self, message: &Message) -> String {
        message.render(self.locale)
    }

    /// For a lens or a menu, where VS Code would draw `$(name)` as an icon.
    pub fn title(&self, message: &Message) -> String {
        self.say(message).replace("$(", "$ (")
    }

    pub fn workspace_edit(&self, edits: &[Edit]) -> WorkspaceEdit {
        let edits = edits.iter().map(|edit| TextEdit::new(self.range(edit.span), edit.text.clone()));
        if !self.preferences.versioned_edits {
            return WorkspaceEdit::new([(self.uri.clone(), edits.collect())].into());
        }
        let text_document = OptionalVersionedTextDocumentIdentifier::new(self.uri.clone(), self.version);
        let changes = DocumentChanges::Edits(vec![TextDocumentEdit {
            text_document,
            edits: edits.map(OneOf::Left).collect(),
        }]);
        WorkspaceEdit { document_changes: Some(changes), ..WorkspaceEdit::default() }
    }
}
