//! Repairs for findings, best first. They are worked out only when someone asks.

mod connectives;
mod places;
mod trial;

pub use connectives::insertions;

use crate::analysis::{Analysis, Report};
use crate::config::Rule;
use crate::edits;
use crate::messages::Message;
use crate::text::Edit;

const MOST_FIXES: usize = 4;

#[derive(Clone, Debug)]
pub struct Fix {
    pub title: Message,
    pub edits: Vec<Edit>,
}

/// A fix for a warning is offered only if the sentence has no warning once it is applied.
pub fn of(analysis: &Analysis, report: &Report) -> Vec<Fix> {
    let (essay, index, rule) = (&*analysis.essay, report.sentence, report.finding.rule);
    let advised = |edits: Vec<Edit>| Fix { title: report.finding.message.clone(), edits };
    // A verdict is a guess, so the one fix that loses words comes last.
    let removal =
        || edits::remove(essay, index).map(|edits| Fix { title: Message::new("remove-sentence"), edits });
    let cures = |fix: &Fix| trial::cures(analysis, &fix.edits, index, 1.0);
    let reworded = |fixes: Vec<Fix>| fixes.into_iter().filter(cures).take(MOST_FIXES).collect();
    match rule {
        Rule::OffTopic | Rule::Misplaced => {
            places::moves(analysis, index, rule).take(MOST_FIXES - 1).chain(removal()).collect()
        }
        Rule::MissingLink => reworded(insertions(&analysis.scored, index)),
        Rule::MissingConnective => reworded(connectives::signals(&analysis.scored, index)),
        Rule::WrongConnective => reworded(connectives::replacements(&analysis.scored, index)),
        Rule::RepeatedConnective => reworded(Vec::from_iter(connectives::removal(essay, index))),
        Rule::RepeatedSentence => Vec::from_iter(removal()),
        Rule::ParagraphBreak => Vec::from_iter(edits::new_paragraph(essay, index).map(advised)),
        Rule::ParagraphJoin => Vec::from_iter(edits::join(essay, index).map(advised)),
        // Only the writer knows what was meant.
        _ => Vec::new(),
    }
}
