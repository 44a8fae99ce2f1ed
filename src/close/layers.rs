//! XLM-R's embeddings and layers. `models/scripts/close_reading/encoder.py` trains the same.

use anyhow::Result;
use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_tensor::prelude::*;
use rten_vecmath::{ExtendInit, Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use super::integers::{Embedding, Linear, Product, Weights};

pub const WIDTH: usize = 768;
const HEAD_WIDTH: usize = 64;
const HEADS: usize = WIDTH / HEAD_WIDTH;
/// A thread takes this many tokens at most through a layer's products, so that they stay in its cache.
const LARGEST_BLOCK: usize = 128;
/// Fewer would not pay for reading the weights.
const SMALLEST_BLOCK: usize = 32;
const NORM_EPSILON: f32 = 1e-5;

/// The product of two matrices, times `alpha`.
pub fn product(a: Matrix<'_>, b: Matrix<'_>, alpha: f32) -> Vec<f32> {
    let size = a.size(0) * b.size(1);
    let (mut values, options) = (Vec::with_capacity(size), GemmUninitOptions { alpha, ..Default::default() });
    let (a, b) = (GemmInputA::Unpacked(a), GemmInputB::Unpacked(b));
    let executor = GemmExecutor::<f32>::new();
    values.extend_init(|room| {
        executor.gemm_uninit(&mut room[..size], a, b, options.clone()).expect("the shapes agree")
    });
    values
}

struct Norm {
    scales: Vec<f32>,
    biases: Vec<f32>,
}

impl Norm {
    fn load(weights: &Weights, name: &str) -> Result<Self> {
        Ok(Self { scales: weights.floats(name, "weight")?, biases: weights.floats(name, "bias")? })
    }

    /// Normalises each token's state, once `add` has added to it.
    fn after(&self, states: &mut [f32], add: impl Fn(usize, &mut [f32])) {
        for (token, state) in states.chunks_mut(WIDTH).enumerate() {
            add(token, state);
            let mean = Sum::new(state).dispatch() / WIDTH as f32;
            let variance = SumSquareSub::new(state, mean).dispatch() / WIDTH as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + NORM_EPSILON).sqrt().recip(),
                element_scale: Some(&self.scales),
                bias: 0.0,
                element_bias: Some(&self.biases),
            };
            Normalize::new_mut(state, options).dispatch();
        }
    }
}

pub struct Embeddings {
    words: Embedding,
    positions: Embedding,
    norm: Norm,
}

impl Embeddings {
    pub fn load(weights: &Weights) -> Result<Self> {
        let (words, positions) = (Embedding::load(weights, "words")?, Embedding::load(weights, "positions")?);
        Ok(Self { words, positions, norm: Norm::load(weights, "norm")? })
    }

    pub fn states(&self, tokens: &[u32]) -> Vec<f32> {
        let mut states = vec![0.0; tokens.len() * WIDTH];
        self.norm.after(&mut states, |position, state| {
            self.words.add_to(tokens[position] as usize, state);
            self.positions.add_to(position, state);
        });
        states
    }
}

/// The tokens in a block, so that every thread gets as many blocks.
fn block_size(tokens: usize) -> usize {
    let blocks = tokens.div_ceil(LARGEST_BLOCK).next_multiple_of(rayon::current_num_threads());
    tokens.div_ceil(blocks).next_multiple_of(8).max(SMALLEST_BLOCK)
}

fn applied<'a>(linear: &'a Linear, states: &[f32]) -> Product<'a> {
    linear.apply(states.len() / WIDTH, |token, copy| copy.copy_from_slice(&states[token * WIDTH..][..WIDTH]))
}

pub struct Layer {
    attend: Linear,
    merge: Linear,
    first_norm: Norm,
    widen: Linear,
    narrow: Linear,
    second_norm: Norm,
}

impl Layer {
    pub fn load(weights: &Weights, number: usize) -> Result<Self> {
        let linear = |part: &str| Linear::load(weights, &format!("layers.{number}.{part}"));
        let norm = |part: &str| Norm::load(weights, &format!("layers.{number}.{part}"));
        Ok(Self {
            attend: linear("attend")?,
            merge: linear("merge")?,
            first_norm: norm("first_norm")?,
            widen: linear("widen")?,
            narrow: linear("narrow")?,
            second_norm: norm("second_norm")?,
        })
    }

    /// Moves the states on, and returns what `observe` makes of each head's attention. A head is
    /// finished before the next begins, so its attention never leaves the processor's cache.
    /// `room` has space for each token's queries, keys and values.
    pub fn apply<T: Send>(
        &self,
        states: &mut [f32],
        room: &mut [f32],
        observe: impl Fn(&[f32]) -> T + Sync,
    ) -> Vec<T> {
        let tokens = states.len() / WIDTH;
        let block = block_size(tokens);
        states.par_chunks(block * WIDTH).zip(room.par_chunks_mut(block * 3 * WIDTH)).for_each(
            |(states, room)| {
                let projected = applied(&self.attend, states);
                for (token, values) in room.chunks_mut(3 * WIDTH).enumerate() {
                    values.fill(0.0);
                    projected.add_to(token, values);
                }
            },
        );
        let projected = Matrix::from_data([tokens, 3 * WIDTH], &*room);
        let attend = |head: usize| {
            let starts = [0, 1, 2].map(|part| part * WIDTH + head * HEAD_WIDTH);
            let [queries, keys, values] =
                starts.map(|start| projected.slice((.., start..start + HEAD_WIDTH)));
            let mut attention = product(queries, keys.transposed(), (HEAD_WIDTH as f32).sqrt().recip());
            for shares in attention.chunks_mut(tokens) {
                Softmax::new_mut(shares).dispatch();
            }
            (product(Matrix::from_data([tokens, tokens], &attention[..]), values, 1.0), observe(&attention))
        };
        let (heads, observed): (Vec<Vec<f32>>, Vec<T>) = (0..HEADS).into_par_iter().map(attend).unzip();
        let blocks = states.par_chunks_mut(block * WIDTH).enumerate();
        blocks.for_each(|(number, states)| self.finish(states, &heads, number * block));
        observed
    }

    /// What follows attention, for a block that starts at the token `first`.
    fn finish(&self, states: &mut [f32], heads: &[Vec<f32>], first: usize) {
        let tokens = states.len() / WIDTH;
        let merged = self.merge.apply(tokens, |token, inputs| {
            for (part, head) in inputs.chunks_mut(HEAD_WIDTH).zip(heads) {
                part.copy_from_slice(&head[(first + token) * HEAD_WIDTH..][..HEAD_WIDTH]);
            }
        });
        self.first_norm.after(states, |token, state| merged.add_to(token, state));
        let widened = applied(&self.widen, states);
        let narrowed = self.narrow.apply(tokens, |token, inputs| {
            widened.add_to(token, inputs);
            Gelu {}.map_mut(inputs);
        });
        self.second_norm.after(states, |token, state| narrowed.add_to(token, state));
    }
}
