//! Edits that move sentences and paragraph breaks, in the document's own layout.

use crate::essay::Essay;
use crate::prose::Prose;
use crate::text::{Edit, Span};

/// Nothing but white space stands before the sentence, and it is inside no quotation or markup.
fn is_free_joint(essay: &Essay, index: usize) -> bool {
    let marks = essay.marks(index);
    !marks.opens_section && !marks.enclosed && essay.gap(index).of(&essay.source).trim().is_empty()
}

pub fn can_open_paragraph(essay: &Essay, index: usize) -> bool {
    // At the start of a line, "1. " or "# " would become markup.
    let stays_prose = || {
        let source = essay.span(index).of(&essay.source);
        source.starts_with(char::is_alphabetic) || !Prose::parse(source, essay.syntax).sentences.is_empty()
    };
    !essay.marks(index).opens_paragraph && is_free_joint(essay, index) && stays_prose()
}

pub fn can_join(essay: &Essay, index: usize) -> bool {
    let is_plain = |index: usize| essay.marks(index).is_plain();
    essay.marks(index).opens_paragraph
        && is_free_joint(essay, index)
        && is_plain(index)
        && is_plain(index - 1)
}

pub fn break_before(essay: &Essay, index: usize) -> Edit {
    Edit::new(essay.gap(index), essay.layout().paragraph_separator(essay.prose.text(index)))
}

pub fn join(essay: &Essay, index: usize) -> Edit {
    Edit::new(essay.gap(index), essay.layout().sentence_separator(essay.language(index)))
}

/// Whether the sentence ends inside a quotation or markup that the next one continues.
fn runs_on(essay: &Essay, index: usize) -> bool {
    index + 1 < essay.len() && essay.marks(index + 1).enclosed
}

/// Takes out the sentence with the gap on one side: the one that is not a paragraph break, if it can.
pub fn remove(essay: &Essay, index: usize) -> Option<Edit> {
    if essay.marks(index).enclosed || runs_on(essay, index) {
        return None;
    }
    let (span, opens) = (essay.span(index), essay.marks(index).opens_paragraph);
    let free_after = index + 1 < essay.len() && is_free_joint(essay, index + 1);
    let removed =
        if free_after && (opens || !is_free_joint(essay, index) && !essay.marks(index + 1).opens_paragraph) {
            Span::new(span.start, essay.span(index + 1).start)
        } else if is_free_joint(essay, index) && (!opens || essay.stands_alone(index)) {
            Span::new(essay.gap(index).start, span.end)
        } else {
            span
        };
    Some(Edit::new(removed, ""))
}

/// Where a sentence can go: after another, or before one that opens a paragraph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    After(usize),
    Before(usize),
}

pub fn relocate(essay: &Essay, index: usize, place: Place) -> Option<Vec<Edit>> {
    let (text, separator) =
        (essay.span(index).of(&essay.source), essay.layout().sentence_separator(essay.language(index)));
    let insertion = match place {
        Place::After(other) if runs_on(essay, other) || !essay.marks(other).finished => return None,
        Place::After(other) => Edit::new(Span::at(essay.span(other).end), format!("{separator}{text}")),
        Place::Before(other) => Edit::new(Span::at(essay.span(other).start), format!("{text}{separator}")),
    };
    Some(vec![remove(essay, index)?, insertion])
}
