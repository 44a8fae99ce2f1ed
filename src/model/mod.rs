//! The quick scorers: the small network and the papers' models, and their file.

pub mod architecture;
mod choice;
mod file;
pub mod graph;
pub mod network;
pub mod paper;
pub mod trace;

pub use choice::Models;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::config::{Rule, Sensitivity};
use crate::features::Placed;
use crate::language::{Language, Parsed, Relation};
use crate::scores::{Score, Scores};
use network::Network;
use paper::Paper;

/// What a scorer works out about a sentence on its own, and is handed back in `Placed`.
pub type Encoding = Box<[f32]>;

/// Takes sentences in their places, and returns named probabilities.
pub trait Scorer: Send + Sync {
    /// How far away a sentence can be, within the section, and still sway a score.
    fn reach(&self) -> usize;

    fn encode(&self, sentences: &[&Parsed]) -> Vec<Encoding>;

    /// Scores the `wanted` sentences of a run from one section. Its first sentence has no scores.
    fn score(&self, run: &[Placed<'_>], wanted: Range<usize>) -> Vec<Scores>;

    /// How a sentence relates to the one before it, likeliest first, if this scorer can tell.
    fn relations(&self, run: &[Placed<'_>], index: usize) -> Vec<Relation>;

    /// The least scores for a warning.
    fn thresholds(&self, sensitivity: Sensitivity) -> Scores;
}

impl dyn Scorer + '_ {
    /// For sentences that are already split, each with whether it opens a paragraph.
    pub fn score_text(&self, language: Language, sentences: &[(&str, bool)]) -> (Vec<Parsed>, Vec<Scores>) {
        let parsed: Vec<Parsed> = sentences.iter().map(|(text, _)| language.parse(text)).collect();
        let encodings = self.encode(&Vec::from_iter(&parsed));
        let place = |index: usize| Placed {
            parsed: &parsed[index],
            encoding: &encodings[index],
            opens_section: index == 0,
            opens_paragraph: sentences[index].1,
        };
        let scores = self.score(&Vec::from_iter((0..parsed.len()).map(place)), 0..parsed.len());
        (parsed, scores)
    }
}

/// The least `Score::Alarm` that is reported at each sensitivity.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Thresholds {
    pub low: f32,
    pub normal: f32,
    pub high: f32,
}

#[derive(Clone)]
pub enum Method {
    Network {
        scorer: Network,
        /// A copy that was then trained on hidden connectives alone.
        connector: Network,
    },
    Paper(Paper),
}

#[derive(Clone)]
pub struct Model {
    pub language: Language,
    pub thresholds: Thresholds,
    pub method: Method,
}

/// A run is read as a section of its own, wherever it was cut from.
fn as_section<'a>(run: &[Placed<'a>]) -> Vec<Placed<'a>> {
    run.iter().enumerate().map(|(index, placed)| Placed { opens_section: index == 0, ..*placed }).collect()
}

impl Scorer for Model {
    fn reach(&self) -> usize {
        match self.method {
            Method::Network { .. } => architecture::REACH,
            Method::Paper(_) => u32::MAX as usize / 2,
        }
    }

    fn encode(&self, sentences: &[&Parsed]) -> Vec<Encoding> {
        match &self.method {
            Method::Network { scorer, .. } => scorer.encode(sentences),
            Method::Paper(_) => vec![Encoding::default(); sentences.len()],
        }
    }

    fn score(&self, run: &[Placed<'_>], wanted: Range<usize>) -> Vec<Scores> {
        match &self.method {
            Method::Network { scorer, .. } => scorer.score(&as_section(run), wanted),
            Method::Paper(paper) => {
                paper.score(&Vec::from_iter(run.iter().map(|placed| placed.parsed)))[wanted].to_vec()
            }
        }
    }

    fn relations(&self, run: &[Placed<'_>], index: usize) -> Vec<Relation> {
        match &self.method {
            Method::Network { connector, .. } => connector.relations(&as_section(run), index).to_vec(),
            Method::Paper(_) => Vec::new(),
        }
    }

    fn thresholds(&self, sensitivity: Sensitivity) -> Scores {
        let alarm = match sensitivity {
            Sensitivity::Low => self.thresholds.low,
            Sensitivity::Normal => self.thresholds.normal,
            Sensitivity::High => self.thresholds.high,
        };
        let any_name = [Rule::OffTopic, Rule::Misplaced, Rule::MissingLink].map(|rule| (rule, 0.0));
        Scores::from_iter(any_name).with(Score::Alarm, alarm)
    }
}
