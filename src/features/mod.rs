//! What the models see. Training and serving run the same code, and so do the papers' models.

pub mod chains;
pub mod context;
pub mod grid;
pub mod segment;
pub mod similarity;
pub mod surface;
pub mod wording;

use crate::language::{Language, Lexicon, Parsed, VECTOR_WIDTH, combine};
use similarity::Bloom;

/// The length of a unit vector that is stored in whole numbers.
const UNIT_LENGTH: f32 = 255.0;

/// A sentence, with all that can be worked out about it in isolation.
#[derive(Clone, Debug)]
pub struct Reading {
    pub language: Language,
    pub parsed: Parsed,
    /// The weighted mean of its word vectors, as a vector of `UNIT_LENGTH`.
    meaning: [i8; VECTOR_WIDTH],
    /// Parts of its words, by which related words match.
    fragments: Bloom,
    /// Pairs of neighbouring tokens.
    phrases: Bloom,
}

impl Reading {
    pub fn new(language: Language, sentence: &str) -> Self {
        Self::of_parsed(language, language.parse(sentence))
    }

    fn of_parsed(language: Language, mut parsed: Parsed) -> Self {
        let fragments = Bloom::of(std::mem::take(&mut parsed.fragments));
        let phrases =
            Bloom::of(parsed.tokens.array_windows().map(|[first, second]| combine(first.key, second.key)));
        let mut sum = [0.0; VECTOR_WIDTH];
        for word in &parsed.words {
            let weight = word.weight();
            for (total, &value) in
                sum.iter_mut().zip(Lexicon::of(language).vector(word.entry).into_iter().flatten())
            {
                *total += weight * f32::from(value);
            }
        }
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-6);
        parsed.words.shrink_to_fit();
        Self {
            language,
            parsed,
            meaning: sum.map(|value| (value / length * UNIT_LENGTH) as i8),
            fragments,
            phrases,
        }
    }

    pub fn meaning(&self) -> [f32; VECTOR_WIDTH] {
        self.meaning.map(|value| f32::from(value) / UNIT_LENGTH)
    }

    pub fn without_connective(&self) -> Option<Self> {
        Some(Self { parsed: self.parsed.without_connective()?, ..*self })
    }
}

/// A sentence in its place. Features are computed over runs of these, which may be hypothetical.
#[derive(Clone, Copy, Debug)]
pub struct Slot<'a> {
    pub reading: &'a Reading,
    pub opens_section: bool,
    pub opens_paragraph: bool,
}

/// Groups of columns, side by side. Together they must fill the row.
#[inline(always)]
fn concatenated<const WIDTH: usize>(groups: &[&[f32]]) -> [f32; WIDTH] {
    let (mut row, mut filled) = ([0.0; WIDTH], 0);
    for group in groups {
        row[filled..][..group.len()].copy_from_slice(group);
        filled += group.len();
    }
    assert_eq!(filled, WIDTH);
    row
}

/// For each slot, the slots of its section.
pub fn sections(slots: &[Slot<'_>]) -> Vec<std::ops::Range<usize>> {
    let mut ranges = Vec::with_capacity(slots.len());
    for section in slots.chunk_by(|_, next| !next.opens_section) {
        let range = ranges.len()..ranges.len() + section.len();
        ranges.resize(range.end, range);
    }
    ranges
}
