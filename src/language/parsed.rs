//! All that can be worked out about a sentence on its own.

use super::lexicon::{Lexicon, UNIT_LENGTH, VECTOR_WIDTH, WordVector};
use super::normalize::Normalized;
use super::{Bloom, Cues, Language, Token, TokenClass, Word, combine};
use crate::text::Span;

/// What a language's grammar finds in a normalised sentence.
#[derive(Default)]
pub struct Morphology {
    pub tokens: Vec<Token>,
    pub words: Vec<Word>,
    /// Keys of the pieces of content words, which related words share: kanji, or a stem's first letters.
    pub fragments: Vec<u32>,
    pub cues: Cues,
}

#[derive(Clone, Debug)]
pub struct Parsed {
    pub language: Language,
    pub tokens: Vec<Token>,
    /// The content words, in order.
    pub words: Vec<Word>,
    pub cues: Cues,
    pub characters: usize,
    /// The first that it names.
    pub year: Option<u16>,
    /// The weighted mean of its word vectors.
    pub vector: WordVector,
    pub fragments: Bloom,
    /// Pairs of neighbouring tokens.
    pub phrases: Bloom,
}

fn year(sentence: &str, number: Span) -> Option<u16> {
    let earliest = if sentence[number.end..].starts_with('年') { 500 } else { 1200 };
    number.of(sentence).parse().ok().filter(|year| (earliest..2100).contains(year))
}

fn mean_vector(language: Language, words: &[Word]) -> WordVector {
    let mut sum = [0.0; VECTOR_WIDTH];
    for word in words {
        let (weight, vector) = (word.weight(), Lexicon::of(language).vector(word.entry));
        for (total, &value) in sum.iter_mut().zip(vector.into_iter().flatten()) {
            *total += weight * f32::from(value);
        }
    }
    let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-6);
    sum.map(|value| (value / length * UNIT_LENGTH) as i8)
}

impl Parsed {
    pub(super) fn new(language: Language, sentence: &str) -> Self {
        let normal = Normalized::new(sentence, language);
        let Morphology { tokens, mut words, fragments, mut cues } = language.grammar().parse(&normal.text);
        let mut numbers = words.iter().filter(|word| word.class == TokenClass::Number);
        let year = numbers.find_map(|number| year(&normal.text, number.span()));
        words.iter_mut().for_each(|word| word.relocate(|span| normal.original(span)));
        words.shrink_to_fit();
        cues.relocate(|span| normal.original(span));
        Self {
            characters: normal.text.chars().count(),
            vector: mean_vector(language, &words),
            fragments: Bloom::of(fragments),
            phrases: Bloom::of(tokens.array_windows().map(|[first, second]| combine(first.key, second.key))),
            language,
            tokens,
            words,
            cues,
            year,
        }
    }

    /// `vector`, at a length of 1.
    pub fn meaning(&self) -> [f32; VECTOR_WIDTH] {
        self.vector.map(|value| f32::from(value) / UNIT_LENGTH)
    }

    pub fn nouns(&self) -> impl Iterator<Item = &Word> {
        self.words.iter().filter(|word| word.class.is_noun())
    }

    pub fn has_word(&self, key: u32) -> bool {
        self.words.iter().any(|word| word.key == key)
    }

    /// The sentence as if its opening connective had not been written.
    pub fn without_connective(&self) -> Option<Self> {
        let connective = self.cues.connective?;
        let mut bare = self.clone();
        bare.tokens.drain(..usize::from(connective.tokens));
        bare.characters -= usize::from(connective.characters);
        bare.cues.connective = None;
        Some(bare)
    }
}
