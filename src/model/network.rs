//! The default model, ready to run.

use std::ops::Range;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::Encoding;
use super::architecture::{self, EMBEDDING_WIDTH, ENCODED_WIDTH, INPUT_WIDTH, VERDICTS};
use super::graph::{Graph, Matrix, from_rows, row};
use crate::config::Rule;
use crate::features::{Placed, wording};
use crate::language::{Parsed, Relation};
use crate::scores::{Scores, logistic, logit};

/// The scores that the network gives, in the order in which a model file holds their scalings.
pub const SCORED: [Rule; 4] = [Rule::OffTopic, Rule::Misplaced, Rule::MissingLink, Rule::ParagraphBreak];

pub type Embedding<T> = [T; EMBEDDING_WIDTH];

/// Turns the network's log-odds into a calibrated probability.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Scaling {
    pub slope: f32,
    pub intercept: f32,
}

impl Scaling {
    pub fn probability(self, odds: f32) -> f32 {
        logistic(self.slope * odds + self.intercept)
    }
}

impl Default for Scaling {
    fn default() -> Self {
        Self { slope: 1.0, intercept: 0.0 }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Calibration {
    /// What one step of a stored embedding is worth.
    pub embedding_scale: f32,
    pub scalings: [Scaling; SCORED.len()],
}

#[derive(Clone)]
pub struct Network {
    /// Sorted wording keys, one for each embedding.
    pub keys: Vec<u32>,
    pub embeddings: Vec<Embedding<i8>>,
    pub layers: Vec<Matrix>,
    pub calibration: Calibration,
}

/// The embeddings that a sentence's content and its form select.
pub fn look_up(keys: &[u32], parsed: &Parsed) -> [Vec<u32>; 2] {
    let find = |key: u32| keys.binary_search(&key).ok().map(|index| index as u32);
    [wording::content(parsed).filter_map(find).collect(), wording::form(parsed).filter_map(find).collect()]
}

pub fn pooling_weight(count: usize) -> f32 {
    1.0 / (count as f32 + 2.0).sqrt()
}

/// Appends a sentence's row of encoder input.
pub fn pool<T: Copy + Into<f32>>(
    embeddings: &[Embedding<T>],
    scale: f32,
    selected: &[Vec<u32>; 2],
    parsed: &Parsed,
    out: &mut Vec<f32>,
) {
    /// Brings a unit vector's components to about the size of the embeddings'.
    const MEANING_GAIN: f32 = 5.0;
    for indices in selected {
        let mut sum: Embedding<f32> = [0.0; EMBEDDING_WIDTH];
        for &index in indices {
            sum.iter_mut()
                .zip(&embeddings[index as usize])
                .for_each(|(total, &value)| *total += value.into());
        }
        let weight = scale * pooling_weight(indices.len());
        out.extend(sum.map(|total| total * weight));
    }
    out.extend(parsed.meaning().map(|value| value * MEANING_GAIN));
}

pub fn softmax(logits: &mut [f32]) {
    let greatest = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|logit| *logit = (*logit - greatest).exp());
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|share| *share /= total);
}

impl Network {
    pub(super) fn validate(&self) -> Result<()> {
        ensure!(
            self.keys.len() == self.embeddings.len() && self.keys.is_sorted(),
            "its keys do not match its embeddings"
        );
        ensure!(
            self.layers.iter().flatten().all(|weight| weight.abs() < 1e3),
            "it has a weight that is out of range"
        );
        Ok(())
    }

    pub fn encode(&self, sentences: &[&Parsed]) -> Vec<Encoding> {
        let mut graph = Graph::new(&self.layers);
        let input = graph.input(from_rows(sentences.len(), INPUT_WIDTH, |index, out| {
            let selected = look_up(&self.keys, sentences[index]);
            pool(&self.embeddings, self.calibration.embedding_scale, &selected, sentences[index], out);
        }));
        let encoded = architecture::encode(&mut graph, input);
        (0..sentences.len()).map(|index| row(graph.value(encoded), index).into()).collect()
    }

    /// Hands each wanted sentence's verdict and joint logits to `read`.
    fn run<T>(
        &self,
        run: &[Placed<'_>],
        wanted: Range<usize>,
        read: impl Fn(usize, &[f32], &[f32]) -> T,
    ) -> Vec<T> {
        let mut graph = Graph::new(&self.layers);
        let encoded = graph.input(from_rows(run.len(), ENCODED_WIDTH, |index, out| {
            out.extend_from_slice(run[index].encoding)
        }));
        let outputs = architecture::judge(&mut graph, encoded, run, wanted.clone());
        let (verdict, joint) = (graph.value(outputs.verdict), graph.value(outputs.joint));
        wanted.enumerate().map(|(index, place)| read(place, row(verdict, index), row(joint, index))).collect()
    }

    pub fn score(&self, run: &[Placed<'_>], wanted: Range<usize>) -> Vec<Scores> {
        self.run(run, wanted, |place, verdict, joint| {
            if run[place].opens_section {
                return Scores::NONE;
            }
            let logits: [f32; VERDICTS] = std::array::from_fn(|index| verdict[index]);
            let mut shares = logits;
            softmax(&mut shares);
            let ([sound, .., gap], [_, off_topic, misplaced, _]) = (logits, shares);
            // A gap is scored given that the sentence itself belongs here.
            let odds = [logit(off_topic), logit(misplaced), gap - sound, joint[0]];
            let probabilities =
                self.calibration.scalings.iter().zip(odds).map(|(scaling, odds)| scaling.probability(odds));
            SCORED.into_iter().zip(probabilities).collect()
        })
    }

    /// How a sentence with no connective relates to the one before it, likeliest first.
    pub fn relations(&self, run: &[Placed<'_>], place: usize) -> [Relation; Relation::ALL.len()] {
        let encodings = self.encode(&Vec::from_iter(run.iter().map(|placed| placed.parsed)));
        let run: Vec<Placed<'_>> =
            run.iter().zip(&encodings).map(|(placed, encoding)| Placed { encoding, ..*placed }).collect();
        let rank = |_: usize, _: &[f32], joint: &[f32]| {
            let mut relations = Relation::ALL;
            relations.sort_by(|&a, &b| joint[1 + b as usize].total_cmp(&joint[1 + a as usize]));
            relations
        };
        self.run(&run, place..place + 1, rank)[0]
    }
}
