//! What the client said about itself.

use ropey::Rope;
use tower_lsp_server::ls_types::{self as lsp, InitializeParams, PositionEncodingKind};

use crate::messages::Locale;
use crate::text::{Position, PositionEncoding, Span};

#[derive(Clone, Copy, Debug, Default)]
pub struct Preferences {
    pub encoding: PositionEncoding,
    pub locale: Option<Locale>,
    pub applies_edits: bool,
    pub versioned_edits: bool,
    pub takes_action_literals: bool,
    pub nests_symbols: bool,
    pub gives_configuration: bool,
    pub refreshes_lenses: bool,
    pub refreshes_hints: bool,
    pub shows_progress: bool,
    pub shows_status: bool,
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
        let document = client.capabilities.text_document.clone().unwrap_or_default();
        Self {
            encoding: known.next().map(|(_, encoding)| encoding).unwrap_or_default(),
            locale: client.locale.as_deref().map(Locale::of_tag),
            applies_edits: workspace.apply_edit == Some(true),
            takes_action_literals: document
                .code_action
                .is_some_and(|action| action.code_action_literal_support.is_some()),
            nests_symbols: document
                .document_symbol
                .and_then(|symbol| symbol.hierarchical_document_symbol_support)
                == Some(true),
            shows_status: client
                .capabilities
                .experimental
                .as_ref()
                .is_some_and(|own| own["tsunagariStatus"] == true),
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
