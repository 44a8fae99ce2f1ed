//! `repeated-connective`: しかし … しかし in neighbouring sentences of a paragraph.

use super::{Detector, Finding, opening};
use crate::config::{Rule, Settings};
use crate::language::Relation;
use crate::messages::Message;
use crate::scoring::Scored;

pub const DETECTOR: Detector = Detector { rule: Some(Rule::RepeatedConnective), margin: 1, detect };

fn detect(Scored { essay, .. }: &Scored, index: usize, _: &Settings) -> Option<Finding> {
    if essay.marks(index).opens_paragraph || essay.marks(index).opens_section || essay.marks(index - 1).quoted
    {
        return None;
    }
    let (earlier, own) = (opening::connective(essay, index - 1)?, opening::connective(essay, index)?);
    // A run of alternatives, or of "And" or "Then", is a figure of speech.
    let deliberate = own.relation == Relation::Comparison || matches!(own.phrase, "and" | "then");
    (own.phrase == earlier.phrase && !deliberate).then(|| {
        let phrase = own.span.of(essay.prose.text(index));
        let message = Message::new("repeated-connective").with("phrase", phrase);
        Finding::new(Rule::RepeatedConnective, message).at(own.span).related_to(index, [index - 1])
    })
}
