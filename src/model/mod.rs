//! Loads, validates and runs a model file.

pub mod architecture;
mod file;
pub mod graph;
pub mod network;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::features::{Reading, Slot};
use crate::language::Language;
use network::Network;

/// Probabilities that each learned rule applies to a sentence, before any threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scores {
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

    /// One threshold on this shares the false alarms between rules by their precision.
    pub fn alarm(&self) -> f32 {
        self.intrusion().max(self.missing_link)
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
    Network(Network),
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
    pub opens_section: bool,
    pub opens_paragraph: bool,
}

fn unzip<'a>(run: &[Placed<'a>]) -> (Vec<Slot<'a>>, Vec<&'a [f32]>) {
    let split = |(index, placed): (usize, &Placed<'a>)| {
        let Placed { sentence, opens_section, opens_paragraph } = *placed;
        (
            Slot { reading: &sentence.reading, opens_section: opens_section || index == 0, opens_paragraph },
            &*sentence.encoding,
        )
    };
    run.iter().enumerate().map(split).unzip()
}

impl Model {
    pub fn encode(&self, readings: Vec<Reading>) -> Vec<Encoded> {
        let encodings = match &self.method {
            Method::Network(network) => network.encode(&readings.iter().collect::<Vec<_>>()),
        };
        let pair = |(index, reading): (usize, Reading)| Encoded {
            reading,
            encoding: graph::row(&encodings, index).into(),
        };
        readings.into_iter().enumerate().map(pair).collect()
    }

    /// Scores the `wanted` sentences of a run. One that opens a section has no scores.
    pub fn score(&self, run: &[Placed<'_>], wanted: Range<usize>) -> Vec<Option<Scores>> {
        let (slots, encodings) = unzip(run);
        match &self.method {
            Method::Network(network) => network.score(&slots, &encodings, wanted),
        }
    }

    /// How a sentence relates to the one before it, likeliest first, if this model can tell.
    pub fn relations(&self, run: &[Placed<'_>], index: usize) -> Vec<crate::language::Relation> {
        let (slots, encodings) = unzip(run);
        match &self.method {
            Method::Network(network) => network.relations(&slots, &encodings, index).to_vec(),
        }
    }
}
