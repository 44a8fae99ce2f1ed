//! Repairs for findings, best first. They are worked out only when someone asks.

mod connectives;
mod edits;
mod places;
mod proof;

pub use connectives::connectives;
pub use edits::{Place, can_join, can_open_paragraph};

use crate::config::Rule;
use crate::essay::Essay;
use crate::messages::Message;
use crate::prose::Format;
use crate::rules::{Finding, paragraph_break, paragraph_join};
use crate::text::Edit;
use edits::break_before;
use proof::Change;

#[derive(Clone, Debug)]
pub struct Fix {
    pub title: Message,
    pub edits: Vec<Edit>,
}

fn proven(essay: &Essay, title: Message, edits: Vec<Edit>, change: Change) -> Option<Fix> {
    // The text of a .docx is only an extract, so there is nothing to edit.
    (essay.syntax.format != Format::Docx && proof::holds(essay, &edits, change))
        .then_some(Fix { title, edits })
}

pub fn new_paragraph(essay: &Essay, index: usize) -> Option<Fix> {
    let edit = can_open_paragraph(essay, index).then(|| break_before(essay, index))?;
    proven(essay, paragraph_break::finding(essay, index).message, vec![edit], Change::paragraphs(1))
}

pub fn join(essay: &Essay, index: usize) -> Option<Fix> {
    let edit = can_join(essay, index).then(|| edits::join(essay, index))?;
    proven(essay, paragraph_join::message(), vec![edit], Change::paragraphs(-1))
}

pub fn remove(essay: &Essay, index: usize) -> Option<Fix> {
    let change = Change { removed: 1, ..Change::taking_out(essay, index) };
    proven(essay, Message::new("remove-sentence"), vec![edits::remove(essay, index)?], change)
}

pub fn relocate(essay: &Essay, index: usize, place: Place, title: Message) -> Option<Fix> {
    proven(essay, title, edits::relocate(essay, index, place)?, Change::taking_out(essay, index))
}

pub fn of(essay: &Essay, index: usize, finding: &Finding) -> Vec<Fix> {
    let paragraphing = || new_paragraph(essay, index).or_else(|| join(essay, index));
    match finding.rule {
        Rule::OffTopic | Rule::Misplaced => {
            // A sentence that seems foreign to the whole text is moved only to a convincing place.
            let least_fit = if finding.rule == Rule::OffTopic { 1.0 } else { -0.5 };
            let moves = places::moves(essay, index, least_fit).into_iter();
            // The verdict is a guess, so the one fix that loses words comes last.
            moves.chain(paragraphing()).chain(connectives(essay, index)).chain(remove(essay, index)).collect()
        }
        Rule::MissingLink => {
            new_paragraph(essay, index).into_iter().chain(connectives(essay, index)).collect()
        }
        Rule::RepeatedSentence => remove(essay, index).into_iter().collect(),
        Rule::RepeatedConnective => connectives::drop_connective(essay, index).into_iter().collect(),
        Rule::ParagraphBreak => new_paragraph(essay, index).into_iter().collect(),
        Rule::ParagraphJoin => join(essay, index).into_iter().collect(),
        // Only the writer knows what was meant.
        Rule::DanglingReference | Rule::BrokenSequence | Rule::TermDrift => Vec::new(),
    }
}

/// The edits for several breaks at once, less any that would disturb the text around it.
pub fn breaks(essay: &Essay, sentences: &[usize]) -> Vec<Edit> {
    let all: Vec<Edit> = sentences.iter().map(|&index| break_before(essay, index)).collect();
    if proof::holds(essay, &all, Change::paragraphs(all.len() as isize)) {
        return all;
    }
    sentences.iter().filter_map(|&index| new_paragraph(essay, index)).flat_map(|fix| fix.edits).collect()
}
