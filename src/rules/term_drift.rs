//! `term-drift`: one thing called by two synonyms within a passage.

use super::{Detector, Finding};
use crate::config::{Rule, Settings};
use crate::essay::Essay;
use crate::language::Word;
use crate::messages::Message;
use crate::scoring::Scored;
use crate::text::printable;

const REACH: usize = 6;
/// Everyday words have too many senses for a thesaurus to tell which is meant.
const LEAST_RARITY: f32 = 0.45;

pub const DETECTOR: Detector = Detector { rule: Some(Rule::TermDrift), margin: REACH, detect };

/// Nouns that have synonyms, and are not part of a compound.
fn terms(essay: &Essay, index: usize) -> impl Iterator<Item = &Word> {
    let words = &essay.parsed(index).words;
    let stands_alone = |place: usize| {
        words[place.saturating_sub(1)..words.len().min(place + 2)]
            .iter()
            .filter(|w| w.span().touches(words[place].span()))
            .count()
            == 1
    };
    let is_term = move |&(place, word): &(usize, &Word)| {
        word.class.is_noun()
            && word.entry.synonym_group > 0
            && word.weight() >= LEAST_RARITY
            && stands_alone(place)
    };
    words.iter().enumerate().filter(is_term).map(|(_, word)| word)
}

fn detect(Scored { essay, .. }: &Scored, index: usize, _: &Settings) -> Option<Finding> {
    let before = essay.prose.nearby(index, REACH).start..index;
    terms(essay, index).find_map(|own| {
        // A sentence that has both words is telling them apart, or defining one by the other.
        let drifts = |earlier: &&Word| {
            earlier.entry.synonym_group == own.entry.synonym_group
                && !essay.parsed(index).has_word(earlier.key)
        };
        let (other, earlier) =
            before.clone().rev().find_map(|other| Some((other, terms(essay, other).find(drifts)?)))?;
        if before.clone().any(|other| essay.parsed(other).has_word(own.key)) {
            return None;
        }
        let (new, old) = (
            printable(own.span().of(essay.prose.text(index))),
            printable(earlier.span().of(essay.prose.text(other))),
        );
        let message = Message::new("term-drift").with("old", old).with("new", new);
        Some(Finding::new(Rule::TermDrift, message).at(own.span()).related_to(index, [other]))
    })
}
