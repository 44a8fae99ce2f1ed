//! `contradiction`: a sentence that denies an earlier one, with no signal.

use super::learned::{Explanation, Learned};
use super::{Finding, quotation};
use crate::config::Rule;
use crate::messages::Message;
use crate::scoring::Scored;

pub const LEARNED: Learned = Learned { rule: Rule::Contradiction, explain };

fn explain(scored: &Scored, index: usize) -> Option<Explanation> {
    // A writer may disagree with what they quote.
    let is_own_claim = |&earlier: &usize| earlier < index && !scored.essay.marks(earlier).quoted;
    let earlier = scored.partner(index, Rule::Contradiction).filter(is_own_claim)?;
    let opening = || quotation(&scored.essay, earlier);
    Finding::new(Rule::Contradiction, Message::new("contradiction").with("opening", opening()))
        .related_to(index, [earlier])
        .or_ask(Message::new("contradiction-question").with("opening", opening()))
}
