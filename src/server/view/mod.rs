//! An analysis together with what is needed to speak of it in the client's terms.

mod preferences;

pub use preferences::Preferences;

use std::ops::Range;
use std::sync::Arc;

use ropey::Rope;
use tower_lsp_server::ls_types::{
    self as lsp, DocumentChanges, OneOf, OptionalVersionedTextDocumentIdentifier, TextDocumentEdit, TextEdit,
    Uri, WorkspaceEdit,
};

use crate::analysis::Analysis;
use crate::messages::{Locale, Message};
use crate::rules::Finding;
use crate::text::{Edit, Position, Span};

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
    pub preferences: Preferences,
    text: Rope,
}

/// VS Code would draw `$(name)` as an icon.
pub fn without_icons(label: &str) -> String {
    label.replace("$(", "$ (")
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

    /// The same, or where there is no sentence, the nearest paragraph. A title goes with the text below it.
    pub fn nearest_passage(&self, range: lsp::Range) -> Range<usize> {
        let (essay, passage) = (&self.analysis.essay, self.passage(range));
        if !passage.is_empty() || essay.is_empty() {
            return passage;
        }
        let offset = self.span(range).start;
        let next = essay.prose.sentences.partition_point(|sentence| sentence.span.start < offset);
        let is_blank = self.text.line(self.text.byte_to_line(offset)).chars().all(char::is_whitespace);
        let goes_back = next == essay.len()
            || next > 0
                && is_blank
                && offset.abs_diff(essay.span(next - 1).end) <= essay.span(next).start - offset;
        essay.prose.paragraph(next - usize::from(goes_back))
    }

    /// From the first of some sentences to the last.
    pub fn range_of(&self, sentences: &Range<usize>) -> lsp::Range {
        let essay = &self.analysis.essay;
        self.range(Span::new(essay.span(sentences.start).start, essay.span(sentences.end - 1).end))
    }

    pub fn say(&self, message: &Message) -> String {
        message.render(self.locale)
    }

    /// For a lens or a menu.
    pub fn title(&self, message: &Message) -> String {
        without_icons(&self.say(message))
    }

    pub fn text_edits(&self, edits: &[Edit]) -> Vec<TextEdit> {
        edits.iter().map(|edit| TextEdit::new(self.range(edit.span), edit.text.clone())).collect()
    }

    pub fn workspace_edit(&self, edits: Vec<TextEdit>) -> WorkspaceEdit {
        if !self.preferences.versioned_edits {
            return WorkspaceEdit::new([(self.uri.clone(), edits)].into());
        }
        let text_document = OptionalVersionedTextDocumentIdentifier::new(self.uri.clone(), self.version);
        let changes = DocumentChanges::Edits(vec![TextDocumentEdit {
            text_document,
            edits: edits.into_iter().map(OneOf::Left).collect(),
        }]);
        WorkspaceEdit { document_changes: Some(changes), ..WorkspaceEdit::default() }
    }
}
