//! Loads, validates and runs a model file.

pub mod architecture;
mod choice;
mod file;
pub mod graph;
pub mod network;
pub mod paper;

pub use choice::Models;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::features::{Reading, Slot};
use crate::language::{Language, Relation};
use network::Network;
use paper::Paper;

/// Probabilities that each learned rule applies to a sentence, before any threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scores {
    /// Given that the sentence itself belongs here.
    pub missing_link: f32,
    /// The papers' methods have no notion of these two.
    pub off_topic: Option<f32>,
    pub misplaced: Option<f32>,
    /// For a break before the sentence.
    pub paragraph_break: f32,
}

impl Scores {
    /// That the sentence does not belong where it is, whether or not it belongs elsewhere.
    pub fn intrusion(&self) -> f32 {
        (self.off_topic.unwrap_or(0.0) + self.misplaced.unwrap_or(0.0)).min(1.0)
    }

    /// That it belongs, and a step is missing before it.
    pub fn gap(&self) -> f32 {
        (1.0 - self.intrusion()) * self.missing_link
    }

    /// That anything is wrong.
    pub fn fault(&self) -> f32 {
        self.intrusion() + self.gap()
    }

    /// One threshold on this shares the false alarms between rules by their precision.
    pub fn alarm(&self) -> f32 {
        self.intrusion().max(self.gap())
    }
}

pub fn logistic(odds: f32) -> f32 {
    1.0 / (1.0 + (-odds).exp())
}

pub fn logit(probability: f32) -> f32 {
    let bounded = probability.clamp(1e-7, 1.0 - 1e-7);
    (bounded / (1.0 - bounded)).ln()
}

/// The least `Scores::alarm` that is reported at each sensitivity.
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

/// A sentence as one model has read it.
#[derive(Debug)]
pub struct Encoded {
    pub reading: Reading,
    encoding: Box<[f32]>,
}

/// An encoded sentence in its place.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub sentence: &'a Encoded,
    pub opens_paragraph: bool,
}

fn unzip<'a>(run: &[Placed<'a>]) -> (Vec<Slot<'a>>, Vec<&'a [f32]>) {
    let split = |(index, placed): (usize, &Placed<'a>)| {
        let Placed { sentence, opens_paragraph } = *placed;
        (Slot { reading: &sentence.reading, opens_section: index == 0, opens_paragraph }, &*sentence.encoding)
    };
    run.iter().enumerate().map(split).unzip()
}

impl Model {
    /// How far away a sentence can be, within the section, and still sway a score.
    pub fn reach(&self) -> usize {
        match self.method {
            Method::Network { .. } => architecture::REACH,
            Method::Paper(_) => u32::MAX as usize / 2,
        }
    }

    pub fn encode(&self, readings: Vec<Reading>) -> Vec<Encoded> {
        let encodings = match &self.method {
            Method::Network { scorer, .. } => scorer.encode(&readings.iter().collect::<Vec<_>>()),
            Method::Paper(_) => graph::Matrix::zeros((readings.len(), 0)),
        };
        let pair = |(index, reading): (usize, Reading)| Encoded {
            reading,
            encoding: graph::row(&encodings, index).into(),
        };
        readings.into_iter().enumerate().map(pair).collect()
    }

    /// Scores the `wanted` sentences of a run from one section. Its first sentence has no scores.
    pub fn score(&self, run: &[Placed<'_>], wanted: Range<usize>) -> Vec<Option<Scores>> {
        let (slots, encodings) = unzip(run);
        match &self.method {
            Method::Network { scorer, .. } => scorer.score(&slots, &encodings, wanted),
            Method::Paper(paper) => {
                paper.score(&slots.iter().map(|slot| slot.reading).collect::<Vec<_>>())[wanted].to_vec()
            }
        }
    }

    /// How a sentence relates to the one before it, likeliest first, if this model can tell.
    pub fn relations(&self, run: &[Placed<'_>], index: usize) -> Vec<Relation> {
        match &self.method {
            Method::Network { connector, .. } => connector.relations(&unzip(run).0, index).to_vec(),
            Method::Paper(_) => Vec::new(),
        }
    }
}
