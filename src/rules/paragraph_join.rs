//! `paragraph-join`: a one-sentence paragraph, or the paragraph after one, that plainly continues.

use std::ops::Range;

use super::Finding;
use super::series::ITEM;
use crate::config::{Rule, Settings};
use crate::edits;
use crate::messages::Message;
use crate::scoring::Scored;

/// The model must find a break here this unlikely.
const MOST_BREAK_PROBABILITY: f32 = 0.1;

pub fn message() -> Message {
    Message::new("paragraph-join")
}

pub fn advise(scored: &Scored, paragraph: Range<usize>, settings: &Settings) -> Option<Finding> {
    let (essay, index) = (&scored.essay, paragraph.start);
    let probability =
        scored.scores(index).get(Rule::ParagraphBreak).filter(|&p| p < MOST_BREAK_PROBABILITY)?;
    let previous = essay.prose.paragraph(index - 1);
    let opens = essay.marks(previous.start).opens_section;
    let closes = paragraph.end == essay.len() || essay.marks(paragraph.end).opens_section;
    // A thesis or a conclusion may well stand alone beside a full paragraph.
    let has_scrap = match (previous.len() == 1, paragraph.len() == 1) {
        (true, true) => true,
        (true, false) => !opens,
        (false, true) => !closes,
        (false, false) => false,
    };
    let is_signpost = || ITEM.find(essay, index).is_some();
    // No longer than the target, so that a join is never followed by advice to split again.
    let fits = || {
        essay.characters(previous.start..paragraph.end) as f32
            <= settings.paragraph_length.of(essay.language(index))
    };
    (has_scrap && !is_signpost() && fits() && edits::join(essay, index).is_some()).then(|| Finding {
        confidence: Some(1.0 - probability),
        ..Finding::new(Rule::ParagraphJoin, message())
    })
}
