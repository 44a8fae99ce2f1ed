//! The close reading: a pretrained encoder, with heads that also see the quick scores.

mod built_in;
mod encoder;
mod integers;
mod layers;
mod manifest;
mod vocabulary;
pub mod windows;

pub use built_in::built_in;
pub use vocabulary::body;
pub use windows::MOST_LINES;

use std::sync::atomic::AtomicBool;

use crate::config::{Rule, Sensitivity};
use crate::language::{Connective, Language, Parsed, Relation, word_key};
use crate::prose::Marks;
use crate::scores::{Scores, logit};

/// The quick scores that the close reading is told, in the order of its inputs.
const TOLD: [Rule; 4] = [Rule::OffTopic, Rule::Misplaced, Rule::MissingLink, Rule::ParagraphBreak];
/// The rows of the head's table of phrases. Row 0 stands for no connective.
const PHRASE_KEYS: u32 = 1024;

/// One sentence of a window.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub text: &'a str,
    pub tokens: &'a [u32],
    pub connective: Option<Connective>,
    pub marks: Marks,
    pub closes_section: bool,
    pub quick: &'a Scores,
}

/// As much of one section as is read at once. Nothing outside it sways its scores.
#[derive(Clone, Debug)]
pub struct Window<'a> {
    pub language: Language,
    pub heading: Option<&'a str>,
    pub lines: Vec<Line<'a>>,
}

/// What the close reading says of a sentence.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    pub scores: Scores,
    /// For each relation, the probability that a connective here would state it. The one that the
    /// writer used, if any, is hidden from this guess.
    pub relations: [f32; Relation::ALL.len()],
    /// For a rule that involves a second sentence, the key of that sentence's text.
    pub partners: Vec<(Rule, u32)>,
}

/// A slow scorer, which reads a window at a time.
pub trait CloseReader: Send + Sync {
    fn tokens(&self, sentence: &str, parsed: &Parsed) -> Box<[u32]>;

    /// A verdict for each line, unless it is cancelled first.
    fn read(&self, window: &Window<'_>, cancelled: &AtomicBool) -> Option<Vec<Verdict>>;

    /// The least scores for a warning. A rule that has none speaks only in the review.
    fn thresholds(&self, language: Language, sensitivity: Sensitivity) -> Scores;
}

/// The quick scores as log-odds, with 0 for a sentence that has none.
pub fn told(quick: &Scores) -> [f32; TOLD.len()] {
    TOLD.map(|rule| quick.get(rule).map_or(0.0, logit))
}

/// A connective's rows in the head's tables of relations and of phrases.
pub fn connective_rows(connective: Option<Connective>) -> [i32; 2] {
    let rows = |found: Connective| [found.relation as u32, word_key(found.phrase) % (PHRASE_KEYS - 1)];
    connective.map_or([0; 2], |found| rows(found).map(|row| row as i32 + 1))
}

impl Window<'_> {
    /// What the head is told of a line besides its words.
    fn facts(&self, line: &Line<'_>) -> [f32; 5 + TOLD.len()] {
        let Marks { opens_section, opens_paragraph, after_block, .. } = line.marks;
        let is_japanese = self.language == Language::Japanese;
        let flags = [is_japanese, opens_section, line.closes_section, opens_paragraph, after_block];
        let told = told(line.quick);
        std::array::from_fn(|column| {
            flags.get(column).map_or_else(|| told[column - flags.len()], |&flag| flag.into())
        })
    }

    /// Equal for windows that would get equal verdicts.
    pub fn key(&self) -> u64 {
        use std::hash::{BuildHasher, Hash, Hasher};
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        self.heading.hash(&mut hasher);
        self.lines.iter().for_each(|line| (line.text, self.facts(line).map(f32::to_bits)).hash(&mut hasher));
        hasher.finish()
    }
}
