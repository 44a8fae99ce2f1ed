//! `repeated-connective`: しかし … しかし in neighbouring sentences of a paragraph.

use super::{Detector, Finding, opening};
use crate::config::{Rule, Settings};
use crate::essay::Essay;
use crate::language::{Connective, Relation};
use crate::messages::Message;
use crate::scoring::Scored;

pub const DETECTOR: Detector = Detector { rule: Some(Rule::RepeatedConnective), margin: 2, detect };

/// A sentence's connective, if the sentence before it opens with the same one.
fn repeated(essay: &Essay, index: usize) -> Option<Connective> {
    if essay.marks(index).opens_paragraph || essay.marks(index).opens_section || essay.marks(index - 1).quoted
    {
        return None;
    }
    let (earlier, own) = (opening::connective(essay, index - 1)?, opening::connective(essay, index)?);
    (own.phrase == earlier.phrase).then_some(own)
}

fn detect(Scored { essay, .. }: &Scored, index: usize, _: &Settings) -> Option<Finding> {
    let own = repeated(essay, index)?;
    // Published writers often add two points in the same way, and seldom three.
    let is_short_list = own.relation == Relation::Addition && repeated(essay, index - 1).is_none();
    // A run of alternatives, or of "And" or "Then", is a figure of speech.
    let deliberate = own.relation == Relation::Comparison || matches!(own.phrase, "and" | "then");
    (!is_short_list && !deliberate).then(|| {
        let phrase = own.span.of(essay.prose.text(index));
        let message = Message::new("repeated-connective").with("phrase", phrase);
        Finding::new(Rule::RepeatedConnective, message).at(own.span).related_to(index, [index - 1])
    })
}
