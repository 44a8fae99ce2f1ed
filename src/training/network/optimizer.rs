//! AdamW for the layers, and Adagrad, a row at a time, for the embeddings.

use ndarray::{Zip, s};
use rayon::prelude::*;

use super::batch::Update;
use super::knob;
use super::parameters::Parameters;
use crate::model::architecture::EMBEDDING_WIDTH;
use crate::model::graph::{Matrix, row};
use crate::model::network::pooling_weight;

const MOMENTUM: f32 = 0.9;
const VARIANCE_MOMENTUM: f32 = 0.99;

pub struct Optimizer {
    moments: Vec<(Matrix, Matrix)>,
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

impl Optimizer {
    pub fn new(parameters: &Parameters) -> Self {
        let moments = parameters
            .layers
            .iter()
            .map(|layer| (Matrix::zeros(layer.dim()), Matrix::zeros(layer.dim())))
            .collect();
        Self { moments, embedding_variances: vec![knob("EINIT", 0.01); parameters.keys.len()], steps: 0 }
    }

    /// `rate` runs from 0 to 1.
    pub fn apply(&mut self, parameters: &mut Parameters, updates: &[Update], rate: f32) {
        self.steps += 1;
        let step = rate * knob("LR", 0.003);
        let decay = 1.0 - step * knob("WD", 0.05);
        let muon = knob("MUON", 0.0);
        let corrections =
            [MOMENTUM, VARIANCE_MOMENTUM].map(|momentum| 1.0 / (1.0 - momentum.powi(self.steps)));
        parameters.layers.par_iter_mut().zip(&mut self.moments).enumerate().for_each(
            |(index, (layer, (mean, variance)))| {
                let gradient = updates[1..]
                    .iter()
                    .fold(updates[0].layers[index].clone(), |sum, update| sum + &update.layers[index]);
                if muon > 0.0 && layer.ncols() > 20 {
                    mean.zip_mut_with(&gradient, |mean, slope| *mean = 0.95 * *mean + slope);
                    let direction = orthogonalized(&(&*mean * 0.95 + &gradient));
                    *layer *= decay;
                    let size = (layer.nrows().max(layer.ncols()) as f32).sqrt();
                    layer.slice_mut(s![.., ..]).scaled_add(-step * muon * size, &direction);
                    return;
                }
                Zip::from(layer).and(mean).and(variance).and(&gradient).for_each(
                    |weight, mean, variance, &slope| {
                        // The small constants keep idle weights out of the subnormal numbers, which are slow.
                        *mean += (1.0 - MOMENTUM) * (slope + 1e-20 - *mean);
                        *variance += (1.0 - VARIANCE_MOMENTUM) * (slope * slope + 1e-20 - *variance);
                        *weight = *weight * decay
                            - step * *mean * corrections[0] / ((*variance * corrections[1]).sqrt() + 1e-5);
                    },
                );
            },
        );
        let embedding_rate = rate * knob("ELR", 0.3);
        for update in updates {
            for (sentence, both) in update.selected.iter().enumerate() {
                for (indices, slopes) in
                    both.iter().zip(row(&update.inputs, sentence).as_chunks::<EMBEDDING_WIDTH>().0)
                {
                    let weight = pooling_weight(indices.len());
                    let energy = slopes.iter().map(|slope| slope * slope).sum::<f32>() * weight * weight
                        / EMBEDDING_WIDTH as f32;
                    for &index in indices {
                        let variance = &mut self.embedding_variances[index as usize];
                        *variance += energy;
                        let step = embedding_rate * weight / variance.sqrt();
                        parameters.embeddings[index as usize]
                            .iter_mut()
                            .zip(slopes)
                            .for_each(|(value, slope)| *value -= step * slope);
                    }
                }
            }
        }
    }
}
