//! The keys by which the network looks up what it has learned about a sentence's wording.

use crate::language::{Parsed, Token, combine};

const OPENING_TOKENS: usize = 4;
const CLOSING_TOKENS: usize = 5;

/// Keys for what a sentence is about.
pub fn content(parsed: &Parsed) -> impl Iterator<Item = u32> {
    parsed.words.iter().map(|word| combine(1, word.key))
}

/// Keys for how it is built: its two ends, its function words and its length.
pub fn form(parsed: &Parsed) -> impl Iterator<Item = u32> {
    let tokens = &parsed.tokens;
    // Rare words are too many to learn in each position, so content words count by class as well.
    let shape = |token: &Token| if token.class.is_content() { token.class as u32 } else { token.key };
    let placed = move |(place, token): (u32, &Token)| {
        std::iter::once(combine(place, shape(token)))
            .chain(token.class.is_content().then(|| combine(place, token.key)))
    };
    let opening = (10..).zip(tokens.iter().take(OPENING_TOKENS)).flat_map(placed);
    let closing = (20..).zip(tokens.iter().rev().take(CLOSING_TOKENS)).flat_map(placed);
    let functions =
        tokens.iter().filter(|token| !token.class.is_content()).map(|token| combine(2, token.key));
    let phrase =
        move |kind: u32, tokens: &[Token]| tokens.iter().fold(kind, |key, token| combine(key, shape(token)));
    let phrases = [2, 3].into_iter().flat_map(move |length| {
        [
            phrase(3, &tokens[..length.min(tokens.len())]),
            phrase(4, &tokens[tokens.len().saturating_sub(length + 1)..]),
        ]
    });
    let length = combine(5, (3.0 * (parsed.characters as f32).ln()) as u32);
    opening.chain(closing).chain(functions).chain(phrases).chain([length])
}
