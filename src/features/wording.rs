//! The keys by which the network looks up what it has learned about a sentence's wording.

use crate::language::{Parsed, Token, combine};

const OPENING_TOKENS: usize = 4;
const CLOSING_TOKENS: usize = 5;
/// Sentences fall in one class of length for each step of one over this in its logarithm.
const LENGTH_STEPS: f32 = 3.0;

/// Mixed into a key, so that one word gives another key in each use. Models store the results.
mod kind {
    pub const CONTENT_WORD: u32 = 1;
    pub const FUNCTION_WORD: u32 = 2;
    pub const OPENING_PHRASE: u32 = 3;
    pub const CLOSING_PHRASE: u32 = 4;
    pub const LENGTH: u32 = 5;
    /// Each token further in from that end takes the next number.
    pub const FIRST_TOKEN: u32 = 10;
    pub const LAST_TOKEN: u32 = 20;
}

/// Keys for what a sentence is about.
pub fn content(parsed: &Parsed) -> impl Iterator<Item = u32> {
    parsed.words.iter().map(|word| combine(kind::CONTENT_WORD, word.key))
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
    let opening = (kind::FIRST_TOKEN..).zip(tokens.iter().take(OPENING_TOKENS)).flat_map(placed);
    let closing = (kind::LAST_TOKEN..).zip(tokens.iter().rev().take(CLOSING_TOKENS)).flat_map(placed);
    let functions = tokens
        .iter()
        .filter(|token| !token.class.is_content())
        .map(|token| combine(kind::FUNCTION_WORD, token.key));
    let phrase =
        move |kind: u32, tokens: &[Token]| tokens.iter().fold(kind, |key, token| combine(key, shape(token)));
    let phrases = [2, 3].into_iter().flat_map(move |length| {
        [
            phrase(kind::OPENING_PHRASE, &tokens[..length.min(tokens.len())]),
            phrase(kind::CLOSING_PHRASE, &tokens[tokens.len().saturating_sub(length + 1)..]),
        ]
    });
    let length = combine(kind::LENGTH, (LENGTH_STEPS * (parsed.characters as f32).ln()) as u32);
    opening.chain(closing).chain(functions).chain(phrases).chain([length])
}
