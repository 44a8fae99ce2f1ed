//! Scores and words to findings. A rule is one file, and never runs a model.

mod broken_sequence;
mod contradiction;
mod dangling_reference;
pub mod learned;
pub mod misplaced;
pub mod missing_connective;
mod missing_link;
mod off_topic;
pub mod opening;
pub mod paragraph_break;
pub mod paragraph_join;
mod repeated_connective;
mod repeated_sentence;
mod series;
mod term_drift;
mod wrong_connective;

use std::sync::OnceLock;

use regex::Regex;

use crate::config::{Rule, Settings};
use crate::essay::Essay;
use crate::language::Language;
use crate::messages::Message;
use crate::scoring::Scored;
use crate::text::{Span, excerpt};
use learned::Learned;

/// What a rule says about one sentence. It holds no absolute position, so it outlives edits elsewhere.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: Rule,
    pub message: Message,
    /// An exact rule has none.
    pub confidence: Option<f32>,
    /// The part of the sentence's text to underline, if not all of it.
    pub phrase: Option<Span>,
    /// The sentences that the finding refers to, as offsets from its own.
    pub related: Vec<isize>,
}

impl Finding {
    fn new(rule: Rule, message: Message) -> Self {
        Self { rule, message, confidence: None, phrase: None, related: Vec::new() }
    }

    /// A detector sees no markup, and its finding is kept while only markup changes. So what depends
    /// on the source, such as the sign in a formula, is asked anew each time.
    pub fn holds_in_source(&self, essay: &Essay, index: usize) -> bool {
        let is_repeated = |&offset: &isize| {
            repeated_sentence::holds_in_source(
                essay,
                index,
                index.saturating_add_signed(offset),
                self.confidence.is_none(),
            )
        };
        self.rule != Rule::RepeatedSentence || self.related.iter().all(is_repeated)
    }

    fn at(self, phrase: Span) -> Self {
        Self { phrase: Some(phrase), ..self }
    }

    fn related_to(self, own: usize, others: impl IntoIterator<Item = usize>) -> Self {
        Self { related: others.into_iter().map(|other| other as isize - own as isize).collect(), ..self }
    }
}

pub struct Detector {
    /// `None` for the learned rules, which share one.
    pub rule: Option<Rule>,
    /// Its finding stands for as long as no sentence within this many is scored again.
    pub margin: usize,
    pub detect: fn(&Scored, usize, &Settings) -> Option<Finding>,
}

/// In order of precedence: a sentence gets one warning, and an exact one says more than a guess.
pub const DETECTORS: [Detector; 6] = [
    repeated_sentence::DETECTOR,
    dangling_reference::DETECTOR,
    broken_sequence::DETECTOR,
    learned::DETECTOR,
    repeated_connective::DETECTOR,
    term_drift::DETECTOR,
];

const LEARNED: [Learned; 8] = [
    off_topic::LEARNED,
    misplaced::LEARNED,
    missing_link::LEARNED,
    wrong_connective::LEARNED,
    missing_connective::LEARNED,
    contradiction::LEARNED,
    dangling_reference::LEARNED,
    repeated_sentence::LEARNED,
];

/// Enough of a sentence's start for the writer to know it by.
pub fn quotation(essay: &Essay, index: usize) -> String {
    excerpt(essay.prose.text(index), essay.language(index).pick(28, 40))
}

/// A regular expression for each language, compiled when that language first needs it.
struct Pattern {
    sources: [&'static str; 2],
    compiled: [OnceLock<Regex>; 2],
}

impl Pattern {
    const fn new(japanese: &'static str, english: &'static str) -> Self {
        Self { sources: [japanese, english], compiled: [const { OnceLock::new() }; 2] }
    }

    fn of(&self, language: Language) -> &Regex {
        self.compiled[language as usize]
            .get_or_init(|| Regex::new(self.sources[language as usize]).expect("the pattern is valid"))
    }

    fn find<'a>(&self, essay: &'a Essay, index: usize) -> Option<regex::Match<'a>> {
        self.of(essay.language(index)).find(essay.prose.text(index))
    }
}
