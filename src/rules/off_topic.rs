//! `off-topic`: a sentence that does not serve its paragraph's point.

use super::Finding;
use super::learned::{Explanation, Learned};
use crate::config::Rule;
use crate::essay::Essay;
use crate::messages::Message;
use crate::scoring::Scored;

pub const LEARNED: Learned = Learned { rule: Rule::OffTopic, explain };

/// It explains a term of the sentence before, so its other words are bound to be new.
fn is_gloss(essay: &Essay, index: usize) -> bool {
    let term = essay.language(index).grammar().defined_term(essay.prose.text(index));
    index > 0 && term.is_some_and(|term| essay.prose.text(index - 1).contains(term))
}

fn explain(Scored { essay, .. }: &Scored, index: usize) -> Option<Explanation> {
    if is_gloss(essay, index) {
        return None;
    }
    let neighbours = essay.prose.nearby(index, 1).filter(|&other| other != index);
    Finding::new(Rule::OffTopic, Message::new("off-topic"))
        .related_to(index, neighbours)
        .or_ask(Message::new("off-topic-question"))
}
