//! Tokens and content words, and the keys by which they are known.

use super::Entry;
use crate::text::Span;

/// FNV-1a. Lexicons and models store these keys, so it must never change.
pub const fn word_key(word: &str) -> u32 {
    let (bytes, mut key, mut index) = (word.as_bytes(), 0x811C_9DC5_u32, 0);
    while index < bytes.len() {
        key = (key ^ bytes[index].to_ascii_lowercase() as u32).wrapping_mul(0x0100_0193);
        index += 1;
    }
    key
}

/// The key of a pair of keys. Models store these too.
pub const fn combine(first: u32, second: u32) -> u32 {
    (first.wrapping_mul(0x9E37_79B1).rotate_left(15) ^ second).wrapping_mul(0x85EB_CA6B)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenClass {
    Noun,
    Name,
    Pronoun,
    Verb,
    Adjective,
    Adverb,
    Number,
    Function,
    Punctuation,
}

impl TokenClass {
    pub fn is_noun(self) -> bool {
        matches!(self, Self::Noun | Self::Name)
    }

    /// Whether it can stand in a noun phrase.
    pub fn is_nominal(self) -> bool {
        self.is_noun() || matches!(self, Self::Adjective | Self::Number)
    }

    pub fn is_content(self) -> bool {
        self.is_noun() || matches!(self, Self::Pronoun | Self::Verb | Self::Adjective | Self::Number)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub key: u32,
    pub class: TokenClass,
}

/// A mention's place in its sentence, least salient first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    #[default]
    Absent,
    Other,
    Object,
    Subject,
    /// Marked with は.
    Topic,
}

/// Whether a noun is presented as already known to the reader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Unmarked,
    /// As after "the", or before も.
    Definite,
    /// As after この, その or "this".
    Pointed,
    /// As after "a", or before という.
    Introduced,
}

#[derive(Clone, Copy, Debug)]
pub struct Word {
    /// The key of its lemma or stem.
    pub key: u32,
    pub class: TokenClass,
    pub role: Role,
    pub status: Status,
    /// The key of the word that modifies it, or 0.
    pub modifier: u32,
    pub entry: Entry,
    // Narrow, because a training corpus holds tens of millions of words.
    start: u32,
    end: u32,
}

impl Word {
    pub fn new(key: u32, class: TokenClass, span: Span, entry: Entry) -> Self {
        let (start, end) = (span.start as u32, span.end as u32);
        Self { key, class, role: Role::Other, status: Status::Unmarked, modifier: 0, entry, start, end }
    }

    /// Where it stands in its sentence.
    pub fn span(&self) -> Span {
        Span::new(self.start as usize, self.end as usize)
    }

    pub(super) fn relocate(&mut self, original: impl Fn(Span) -> Span) {
        let span = original(self.span());
        (self.start, self.end) = (span.start as u32, span.end as u32);
    }

    /// How much sharing this word says about two sentences, from 0 to 1.
    pub fn weight(&self) -> f32 {
        match self.class {
            TokenClass::Pronoun => 0.15,
            TokenClass::Number => 0.5 * self.entry.rarity(),
            _ => self.entry.rarity(),
        }
    }
}
