//! `paragraph-join`: a one-sentence paragraph, or the paragraph after one, that plainly continues.

use std::ops::Range;

use super::Finding;
use crate::config::{Rule, Settings};
use crate::essay::Essay;
use crate::fixes;
use crate::messages::Message;

/// The model must find a break here this unlikely.
const MOST_BREAK_PROBABILITY: f32 = 0.1;

pub fn message() -> Message {
    Message::new("paragraph-join")
}

pub fn advise(essay: &Essay, paragraph: Range<usize>, settings: &Settings) -> Option<Finding> {
    let index = paragraph.start;
    let probability =
        essay.scores[index].map(|scores| scores.paragraph_break).filter(|&p| p < MOST_BREAK_PROBABILITY)?;
    let previous = essay.prose.paragraph(index - 1);
    let has_scrap = previous.len().min(paragraph.len()) == 1;
    // No longer than the target, so that a join is never followed by advice to split again.
    let fits = || {
        essay.characters(previous.start..paragraph.end) as f32
            <= settings.paragraph_length.of(essay.language(index))
    };
    (has_scrap && fits() && fixes::can_join(essay, index)).then(|| Finding {
        confidence: Some(1.0 - probability),
        ..Finding::new(Rule::ParagraphJoin, message())
    })
}
