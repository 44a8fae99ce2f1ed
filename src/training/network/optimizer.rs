//! Muon for the wide layers, AdamW for the narrow ones, and Adagrad for the embeddings.

use ndarray::Zip;
use rayon::prelude::*;

use super::batch::Update;
use super::parameters::Parameters;
use crate::model::architecture::EMBEDDING_WIDTH;
use crate::model::graph::{Matrix, row};
use crate::model::network::{Embedding, pooling_weight};

const LAYER_RATE: f32 = 0.0012;
const EMBEDDING_RATE: f32 = 0.1;
const WEIGHT_DECAY: f32 = 0.2;
const NARROWEST_FOR_MUON: usize = 20;

struct Moments {
    mean: Matrix,
    variance: Matrix,
}

pub struct Optimizer {
    moments: Vec<Moments>,
    embedding_variances: Vec<f32>,
    steps: i32,
}

/// Newton-Schulz iteration, which brings every singular value near 1 (the Muon method).
fn orthogonalized(direction: &Matrix) -> Matrix {
    let tall = direction.nrows() > direction.ncols();
    let mut x = if tall { direction.t().to_owned() } else { direction.clone() };
    x /= x.iter().map(|value| value * value).sum::<f32>().sqrt() + 1e-12;
    for _ in 0..4 {
        let gram = x.dot(&x.t());
        let mut polynomial = gram.dot(&gram) * 2.0315 - gram * 4.775;
        polynomial.diag_mut().mapv_inplace(|value| value + 3.4445);
        x = polynomial.dot(&x);
    }
    if tall { x.reversed_axes() } else { x }
}

impl Moments {
    fn muon(&mut self, layer: &mut Matrix, gradient: &Matrix, rate: f32) {
        const MOMENTUM: f32 = 0.95;
        /// Makes a step about as large as Adam's.
        const GAIN: f32 = 0.3;
        self.mean.zip_mut_with(gradient, |mean, slope| *mean = MOMENTUM * *mean + slope);
        let size = (layer.nrows().max(layer.ncols()) as f32).sqrt();
        layer.scaled_add(-rate * GAIN * size, &orthogonalized(&(&self.mean * MOMENTUM + gradient)));
    }

    fn adam(&mut self, layer: &mut Matrix, gradient: &Matrix, rate: f32, steps: i32) {
        const MOMENTA: [f32; 2] = [0.9, 0.99];
        /// Keeps idle weights' moments out of the subnormal numbers, which are slow.
        const TINY: f32 = 1e-20;
        let corrections = MOMENTA.map(|momentum| 1.0 / (1.0 - momentum.powi(steps)));
        let update = |weight: &mut f32, mean: &mut f32, variance: &mut f32, &slope: &f32| {
            *mean += (1.0 - MOMENTA[0]) * (slope + TINY - *mean);
            *variance += (1.0 - MOMENTA[1]) * (slope * slope + TINY - *variance);
            *weight -= rate * *mean * corrections[0] / ((*variance * corrections[1]).sqrt() + 1e-5);
        };
        Zip::from(layer).and(&mut self.mean).and(&mut self.variance).and(gradient).for_each(update);
    }
}

impl Optimizer {
    pub fn new(parameters: &Parameters) -> Self {
        let zeros = |layer: &Matrix| Moments {
            mean: Matrix::zeros(layer.dim()),
            variance: Matrix::zeros(layer.dim()),
        };
        Self {
            moments: parameters.layers.iter().map(zeros).collect(),
            embedding_variances: vec![0.01; parameters.keys.len()],
            steps: 0,
        }
    }

    /// `schedule` runs from 0 to 1.
    pub fn apply(&mut self, parameters: &mut Parameters, updates: &[Update], schedule: f32) {
        self.steps += 1;
        let (rate, steps) = (schedule * LAYER_RATE, self.steps);
        let step = |(index, (layer, moments)): (usize, (&mut Matrix, &mut Moments))| {
            let gradient =
                updates.iter().fold(Matrix::zeros(layer.dim()), |sum, update| sum + &update.layers[index]);
            *layer *= 1.0 - rate * WEIGHT_DECAY;
            if layer.ncols() >= NARROWEST_FOR_MUON {
                moments.muon(layer, &gradient, rate)
            } else {
                moments.adam(layer, &gradient, rate, steps)
            }
        };
        parameters.layers.par_iter_mut().zip(&mut self.moments).enumerate().for_each(step);
        for update in updates {
            for (sentence, both) in update.selected.iter().enumerate() {
                for (indices, slopes) in both.iter().zip(row(&update.inputs, sentence).as_chunks().0) {
                    self.adagrad(&mut parameters.embeddings, indices, slopes, schedule * EMBEDDING_RATE);
                }
            }
        }
    }

    /// With one variance for each embedding.
    fn adagrad(
        &mut self,
        embeddings: &mut [Embedding<f32>],
        indices: &[u32],
        slopes: &Embedding<f32>,
        rate: f32,
    ) {
        let weight = pooling_weight(indices.len());
        let energy =
            slopes.iter().map(|slope| slope * slope).sum::<f32>() * weight * weight / EMBEDDING_WIDTH as f32;
        for &index in indices {
            let variance = &mut self.embedding_variances[index as usize];
            *variance += energy;
            let step = rate * weight / variance.sqrt();
            embeddings[index as usize]
                .iter_mut()
                .zip(slopes)
                .for_each(|(value, slope)| *value -= step * slope);
        }
    }
}
