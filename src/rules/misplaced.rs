//! `misplaced`: a sentence that belongs somewhere else in the text.

use super::learned::{Explanation, Learned};
use super::{Finding, quotation};
use crate::config::Rule;
use crate::messages::Message;
use crate::scoring::Scored;

pub const LEARNED: Learned = Learned { rule: Rule::Misplaced, explain };

/// The sentence that it seems to have followed.
pub fn home(scored: &Scored, index: usize) -> Option<usize> {
    scored.partner(index, Rule::Misplaced).filter(|&home| home + 1 != index)
}

fn explain(scored: &Scored, index: usize) -> Option<Explanation> {
    let Some(home) = home(scored, index) else {
        let neighbours = scored.essay.prose.nearby(index, 1).filter(|&other| other != index);
        return Finding::new(Rule::Misplaced, Message::new("misplaced"))
            .related_to(index, neighbours)
            .or_ask(Message::new("misplaced-question"));
    };
    let opening = || quotation(&scored.essay, home);
    Finding::new(Rule::Misplaced, Message::new("misplaced-from").with("opening", opening()))
        .related_to(index, [home])
        .or_ask(Message::new("misplaced-from-question").with("opening", opening()))
}
