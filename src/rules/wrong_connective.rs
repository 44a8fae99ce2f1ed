//! `wrong-connective`: しかし with no contrast, "therefore" with no cause.

use super::learned::{Explanation, Learned};
use super::{Finding, opening};
use crate::config::Rule;
use crate::messages::Message;
use crate::scoring::Scored;

pub const LEARNED: Learned = Learned { rule: Rule::WrongConnective, explain };

/// A relation less likely than this is not named as the one that holds.
const LEAST_SHARE: f32 = 0.4;

fn explain(scored: &Scored, index: usize) -> Option<Explanation> {
    // A それでは with no comma is often a plain part of its sentence.
    opening::detachable(&scored.essay, index)?;
    let stated = opening::connective(&scored.essay, index)?;
    let (likeliest, share) = *scored.relations(index).first()?;
    if !stated.relation.clashes_with(likeliest) {
        return None;
    }
    let describe = |message: Message| {
        message
            .with("phrase", stated.span.of(scored.essay.prose.text(index)))
            .with("stated", Message::new("relation").with("kind", stated.relation.name()))
    };
    let warning = if share < LEAST_SHARE {
        Message::new("wrong-connective")
    } else {
        Message::new("other-relation").with("found", Message::new("relation").with("kind", likeliest.name()))
    };
    Finding::new(Rule::WrongConnective, describe(warning))
        .at(stated.span)
        .related_to(index, [index - 1])
        .or_ask(describe(Message::new("wrong-connective-question")))
}
