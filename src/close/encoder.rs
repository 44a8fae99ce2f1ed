//! From a window's tokens to what the head is told: each row's states, and how each pair of rows attend
//! to and resemble one another. A row is the heading or a sentence.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use multiversion::multiversion;
use rayon::prelude::*;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{Exp, Sum, SumSquare};

use super::integers::Weights;
use super::layers::{Embeddings, Layer, WIDTH, product};
use super::vocabulary::END;

const LAYERS: usize = 8;
/// Tokens are matched before this layer, and again after the last.
const FIRST_MATCHED_LAYER: usize = 3;
/// Attention is read off this layer and those above it.
const FIRST_FLOW_LAYER: usize = 4;
const MATCH_SHARPNESS: f32 = 20.0;

pub struct Encoded {
    /// For each row: its mean state, its first token's state, and the log of its length.
    pub rows: Vec<f32>,
    /// The features of each row with each row.
    pub pairs: Vec<f32>,
}

/// The mean of those lines of a table that belong to a row's tokens.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn mean(table: &[f32], width: usize, row: &Range<usize>) -> Vec<f32> {
    let (mut sums, share) = (vec![0.0; width], (row.len() as f32).recip());
    for line in table[row.start * width..row.end * width].chunks(width) {
        sums.iter_mut().zip(line).for_each(|(sum, value)| *sum += value * share);
    }
    sums
}

fn totals<'a>(line: &'a [f32], rows: &'a [Range<usize>]) -> impl Iterator<Item = f32> + 'a {
    rows.iter().map(|row| Sum::new(&line[row.clone()]).dispatch())
}

/// For each pair of rows, how much of the first one's attention goes to the second.
fn flows(attention: &[f32], tokens: usize, rows: &[Range<usize>]) -> Vec<f32> {
    let mut flows = Vec::with_capacity(rows.len() * rows.len());
    for row in rows {
        flows
            .extend(totals(&mean(attention, tokens, row), rows).map(|flow| ((flow + 1e-3).ln() + 3.5) / 1.5));
    }
    flows
}

/// For each pair of rows, how well the first one's tokens find their like in the second.
fn matches(states: &[f32], rows: &[Range<usize>]) -> Vec<f32> {
    let means: Vec<f32> = rows.iter().flat_map(|row| mean(states, WIDTH, row)).collect();
    let (centre, tokens) = (mean(&means, WIDTH, &(0..rows.len())), states.len() / WIDTH);
    let mut units = states.to_vec();
    for unit in units.chunks_mut(WIDTH) {
        unit.iter_mut().zip(&centre).for_each(|(value, centre)| *value -= centre);
        let scale = SumSquare::new(unit).dispatch().sqrt().max(1e-12).recip();
        unit.iter_mut().for_each(|value| *value *= scale);
    }
    let units = Matrix::from_data([tokens, WIDTH], &units[..]);
    let mut likeness = product(units, units.transposed(), MATCH_SHARPNESS);
    let best_matches = |line: &mut [f32]| {
        line.iter_mut().for_each(|value| *value -= MATCH_SHARPNESS);
        Exp {}.map_mut(line);
        Vec::from_iter(totals(line, rows).map(|total| (total + 1e-12).ln() * 5.0 / MATCH_SHARPNESS + 3.0))
    };
    let by_token: Vec<f32> = likeness.par_chunks_mut(tokens).flat_map_iter(best_matches).collect();
    rows.iter().flat_map(|row| mean(&by_token, rows.len(), row)).collect()
}

pub struct Encoder {
    embeddings: Embeddings,
    layers: Vec<Layer>,
}

impl Encoder {
    pub fn load(files: &[&'static [u8]]) -> Result<Self> {
        let weights = Weights::open(files)?;
        let layers = (0..LAYERS).into_par_iter().map(|number| Layer::load(&weights, number));
        Ok(Self { layers: layers.collect::<Result<_>>()?, embeddings: Embeddings::load(&weights)? })
    }

    /// `None` if it is cancelled.
    pub fn encode(&self, rows: &[&[u32]], cancelled: &AtomicBool) -> Option<Encoded> {
        let mut tokens = Vec::new();
        let append = |row: &&[u32]| {
            tokens.extend_from_slice(row);
            tokens.len() - row.len()..tokens.len()
        };
        let rows: Vec<Range<usize>> = rows.iter().map(append).collect();
        tokens.push(END);
        let (mut states, mut room) = (self.embeddings.states(&tokens), vec![0.0; tokens.len() * 3 * WIDTH]);
        let mut features = Vec::new();
        for (number, layer) in self.layers.iter().enumerate() {
            if cancelled.load(Ordering::Relaxed) {
                return None;
            }
            if number == FIRST_MATCHED_LAYER {
                features.push(matches(&states, &rows));
            }
            let observe = |attention: &[f32]| {
                (number >= FIRST_FLOW_LAYER).then(|| flows(attention, tokens.len(), &rows))
            };
            features.extend(layer.apply(&mut states, &mut room, observe).into_iter().flatten());
        }
        features.push(matches(&states, &rows));
        let describe = |row: &Range<usize>| {
            let opener = &states[row.start * WIDTH..][..WIDTH];
            [&mean(&states, WIDTH, row), opener, &[(row.len() as f32).ln()]].concat()
        };
        let of_pair = |pair: usize| features.iter().map(move |feature| feature[pair]);
        let pairs = (0..rows.len() * rows.len()).flat_map(of_pair).collect();
        Some(Encoded { rows: rows.iter().flat_map(describe).collect(), pairs })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// On any processor: kernels for whole numbers differ between them, and some can overflow.
    #[test]
    fn agrees_with_the_floats_that_were_trained() {
        let witness = Weights::open(&[include_bytes!("../../models/close/witness.safetensors")]).unwrap();
        let part = |part| witness.floats("witness", part).unwrap();
        let mut tokens = part("tokens").into_iter().map(|token| token as u32);
        let rows: Vec<Vec<u32>> =
            part("lengths").iter().map(|&length| tokens.by_ref().take(length as usize).collect()).collect();
        let rows: Vec<&[u32]> = rows.iter().map(Vec::as_slice).collect();
        let encoder = Encoder::load(&tsunagari_close::ENCODER).unwrap();
        let encoded = encoder.encode(&rows, &AtomicBool::new(false)).unwrap();
        for (found, wanted) in [(encoded.rows, part("rows")), (encoded.pairs, part("pairs"))] {
            assert_eq!(found.len(), wanted.len());
            let error: f32 = found.iter().zip(&wanted).map(|(a, b)| (a - b).abs()).sum();
            let share = error / wanted.iter().map(|value| value.abs()).sum::<f32>();
            assert!(share < 0.1, "off by {share}");
        }
        assert!(encoder.encode(&rows, &AtomicBool::new(true)).is_none());
    }
}
