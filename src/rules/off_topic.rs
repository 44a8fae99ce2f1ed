//! `off-topic`: a sentence that does not serve its paragraph's point.

use super::Finding;
use super::learned::{Explanation, Learned};
use crate::config::Rule;
use crate::messages::Message;
use crate::scoring::Scored;

pub const LEARNED: Learned = Learned { rule: Rule::OffTopic, explain };

fn explain(Scored { essay, .. }: &Scored, index: usize) -> Option<Explanation> {
    let neighbours = essay.prose.nearby(index, 1).filter(|&other| other != index);
    Finding::new(Rule::OffTopic, Message::new("off-topic"))
        .related_to(index, neighbours)
        .or_ask(Message::new("off-topic-question"))
}
