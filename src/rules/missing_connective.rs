//! `missing-connective`: a turn with no signal.

use super::learned::{Explanation, Learned};
use super::{Finding, Pattern, opening};
use crate::config::Rule;
use crate::language::Relation;
use crate::messages::Message;
use crate::scoring::Scored;

pub const LEARNED: Learned = Learned { rule: Rule::MissingConnective, explain };

/// A second connective is named if it is at least this likely, beside the first.
const RUNNER_UP_SHARE: f32 = 0.4;

/// A signal need not open its sentence.
static SIGNAL: Pattern = Pattern::new(
    r"[、，](?:しかし|一方|たとえば|例えば|むしろ)",
    r"(?i-u)\b(?:however|though|nevertheless|therefore|instead|for (?:example|instance)|on the other hand)\b",
);

/// One or two, best first. Going straight on needs no signal.
pub fn fitting(scored: &Scored, index: usize) -> Vec<&'static str> {
    let turns = scored.relations(index).into_iter().filter(|(relation, _)| *relation != Relation::Addition);
    let worded = turns
        .filter_map(|(relation, share)| Some((opening::wording(&scored.essay, index, relation)?, share)));
    let worded: Vec<(&str, f32)> = worded.take(2).collect();
    worded
        .iter()
        .filter(|(_, share)| *share >= RUNNER_UP_SHARE * worded[0].1)
        .map(|(phrase, _)| *phrase)
        .collect()
}

fn explain(scored: &Scored, index: usize) -> Option<Explanation> {
    if scored.essay.parsed(index).cues.connective.is_some() || SIGNAL.find(&scored.essay, index).is_some() {
        return None;
    }
    let phrases = match fitting(scored, index)[..] {
        [first] => Message::new("one-phrase").with("first", first),
        [first, second] => Message::new("either-phrase").with("first", first).with("second", second),
        _ => return None,
    };
    Finding::new(Rule::MissingConnective, Message::new("missing-connective").with("phrases", phrases.clone()))
        .related_to(index, [index - 1])
        .or_ask(Message::new("missing-connective-question").with("phrases", phrases))
}
