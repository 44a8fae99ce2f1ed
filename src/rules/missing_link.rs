//! `missing-link`: a sentence that does not follow from the one before it.

use super::learned::{Explanation, Learned};
use super::{Finding, quotation};
use crate::config::Rule;
use crate::messages::Message;
use crate::scoring::Scored;

pub const LEARNED: Learned = Learned { rule: Rule::MissingLink, explain };

fn explain(Scored { essay, .. }: &Scored, index: usize) -> Option<Explanation> {
    let before = index.checked_sub(1)?;
    Finding::new(Rule::MissingLink, Message::new("missing-link").with("opening", quotation(essay, before)))
        .related_to(index, [before])
        .or_ask(Message::new("missing-link-question").with("opening", quotation(essay, before)))
}
