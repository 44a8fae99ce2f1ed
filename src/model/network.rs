//! The default model, ready to run.

use std::ops::Range;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::architecture::{self, EMBEDDING_WIDTH, ENCODED_WIDTH, INPUT_WIDTH, VERDICTS};
use super::graph::{Graph, Matrix, from_rows, row};
use super::{Scores, logistic};
use crate::features::{Reading, Slot, wording};
use crate::language::Relation;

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
    /// For off-topic, misplaced, missing-link and paragraph-break.
    pub scalings: [Scaling; 4],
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
pub fn look_up(keys: &[u32], reading: &Reading) -> [Vec<u32>; 2] {
    let find = |key: u32| keys.binary_search(&key).ok().map(|index| index as u32);
    [
        wording::content(&reading.parsed).filter_map(find).collect(),
        wording::form(&reading.parsed).filter_map(find).collect(),
    ]
}

pub fn pooling_weight(count: usize) -> f32 {
    1.0 / (count as f32 + 2.0).sqrt()
}

/// Appends a sentence's row of encoder input.
pub fn pool<T: Copy + Into<f32>>(
    embeddings: &[Embedding<T>],
    scale: f32,
    selected: &[Vec<u32>; 2],
    reading: &Reading,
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
    out.extend(reading.meaning().map(|value| value * MEANING_GAIN));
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

    pub fn encode(&self, readings: &[&Reading]) -> Matrix {
        let mut graph = Graph::new(&self.layers);
        let input = graph.input(from_rows(readings.len(), INPUT_WIDTH, |index, out| {
            let selected = look_up(&self.keys, readings[index]);
            pool(&self.embeddings, self.calibration.embedding_scale, &selected, readings[index], out);
        }));
        let encoded = architecture::encode(&mut graph, input);
        graph.steps.swap_remove(encoded.0).1
    }

    fn run<T>(
        &self,
        slots: &[Slot<'_>],
        encodings: &[&[f32]],
        wanted: Range<usize>,
        read: impl Fn(usize, &[f32], &[f32]) -> T,
    ) -> Vec<T> {
        let mut graph = Graph::new(&self.layers);
        let encoded = graph.input(from_rows(slots.len(), ENCODED_WIDTH, |index, out| {
            out.extend_from_slice(encodings[index])
        }));
        let outputs = architecture::judge(&mut graph, encoded, slots, wanted.clone());
        let (verdict, joint) = (graph.value(outputs.verdict), graph.value(outputs.joint));
        wanted.enumerate().map(|(index, slot)| read(slot, row(verdict, index), row(joint, index))).collect()
    }

    pub fn score(
        &self,
        slots: &[Slot<'_>],
        encodings: &[&[f32]],
        wanted: Range<usize>,
    ) -> Vec<Option<Scores>> {
        self.run(slots, encodings, wanted, |slot, verdict, joint| {
            let mut shares: [f32; VERDICTS] = std::array::from_fn(|index| verdict[index]);
            softmax(&mut shares);
            let odds = [super::logit(shares[1]), super::logit(shares[2]), verdict[3] - verdict[0], joint[0]];
            let [off_topic, misplaced, missing_link, paragraph_break] =
                std::array::from_fn(|index| self.calibration.scalings[index].probability(odds[index]));
            let scores = Scores {
                missing_link,
                off_topic: Some(off_topic),
                misplaced: Some(misplaced),
                paragraph_break,
            };
            (!slots[slot].opens_section).then_some(scores)
        })
    }

    /// How a sentence with no connective relates to the one before it, likeliest first.
    pub fn relations(&self, slots: &[Slot<'_>], slot: usize) -> [Relation; Relation::ALL.len()] {
        let encoded = self.encode(&slots.iter().map(|slot| slot.reading).collect::<Vec<_>>());
        let encodings: Vec<&[f32]> = (0..slots.len()).map(|index| row(&encoded, index)).collect();
        let rank = |_: usize, _: &[f32], joint: &[f32]| {
            let mut relations = Relation::ALL;
            relations.sort_by(|&a, &b| joint[1 + b as usize].total_cmp(&joint[1 + a as usize]));
            relations
        };
        self.run(slots, &encodings, slot..slot + 1, rank)[0]
    }
}
