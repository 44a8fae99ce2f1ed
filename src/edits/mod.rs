//! Changes to a document's sentences and paragraphs. Each is tried on the markup before it is given out.

mod proof;
mod spans;

pub use proof::Excerpt;
pub use spans::{Place, can_move, can_open_paragraph};

use crate::essay::Essay;
use crate::prose::Format;
use crate::text::Edit;
use proof::Change;

fn proven(essay: &Essay, edits: Vec<Edit>, change: Change) -> Option<Vec<Edit>> {
    // The text of a .docx is only an extract, so there is nothing to edit.
    (essay.syntax.format != Format::Docx && proof::holds(essay, &edits, change)).then_some(edits)
}

pub fn new_paragraph(essay: &Essay, index: usize) -> Option<Vec<Edit>> {
    let edit = can_open_paragraph(essay, index).then(|| spans::break_before(essay, index))?;
    proven(essay, vec![edit], Change::paragraphs(1))
}

/// Several breaks at once, less any that would disturb the text around it.
pub fn new_paragraphs(essay: &Essay, sentences: &[usize]) -> Vec<Edit> {
    let all = sentences.iter().map(|&index| spans::break_before(essay, index)).collect();
    proven(essay, all, Change::paragraphs(sentences.len() as isize)).unwrap_or_else(|| {
        sentences.iter().filter_map(|&index| new_paragraph(essay, index)).flatten().collect()
    })
}

pub fn join(essay: &Essay, index: usize) -> Option<Vec<Edit>> {
    let edit = spans::can_join(essay, index).then(|| spans::join(essay, index))?;
    proven(essay, vec![edit], Change::paragraphs(-1))
}

pub fn remove(essay: &Essay, index: usize) -> Option<Vec<Edit>> {
    proven(
        essay,
        vec![spans::remove(essay, index)?],
        Change { removed: 1, ..Change::taking_out(essay, index) },
    )
}

pub fn relocate(essay: &Essay, index: usize, place: Place) -> Option<Vec<Edit>> {
    proven(essay, spans::relocate(essay, index, place)?, Change::taking_out(essay, index))
}

/// For an edit that should change the words of one sentence, and nothing else.
pub fn reword(essay: &Essay, edit: Edit) -> Option<Vec<Edit>> {
    proven(essay, vec![edit], Change::REWORDED)
}
