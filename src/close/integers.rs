//! The encoder's weights, which are whole numbers, and the products that they take part in.
//! `models/scripts/close_reading/quantising.py` writes them.

use anyhow::{Context, Result, ensure};
use multiversion::multiversion;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::{ExtendInit, MinMax};
use safetensors::SafeTensors;

/// Added to a small number, it leaves the nearest whole number in the lowest bits.
const ROUNDER: f32 = (1 << 23) as f32;

thread_local! {
    /// Making one asks the processor what it can do, which is slow in a virtual machine.
    static EXECUTOR: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}

pub struct Weights(Vec<SafeTensors<'static>>);

impl Weights {
    pub fn open(files: &[&'static [u8]]) -> Result<Self> {
        Ok(Self(files.iter().map(|file| SafeTensors::deserialize(file)).collect::<Result<_, _>>()?))
    }

    fn bytes(&self, name: &str, part: &str) -> Result<&'static [u8]> {
        let found = self.0.iter().find_map(|file| file.tensor(&format!("{name}.{part}")).ok());
        Ok(found.with_context(|| format!("{name}.{part} is missing"))?.data())
    }

    pub fn floats(&self, name: &str, part: &str) -> Result<Vec<f32>> {
        Ok(bytemuck::pod_collect_to_vec(self.bytes(name, part)?))
    }

    /// A row of whole numbers for each of `scales`, with a column for each of `centres`.
    fn table(&self, name: &str) -> Result<Table> {
        let (scales, centres) = (self.floats(name, "scale")?, self.floats(name, "centre")?);
        let integers: &[i8] = bytemuck::cast_slice(self.bytes(name, "weight")?);
        ensure!(integers.len() == scales.len() * centres.len(), "{name} has the wrong size");
        Ok(Table { integers, scales, centres })
    }
}

struct Table {
    integers: &'static [i8],
    scales: Vec<f32>,
    centres: Vec<f32>,
}

pub struct Embedding(Table);

impl Embedding {
    pub fn load(weights: &Weights, name: &str) -> Result<Self> {
        weights.table(name).map(Self)
    }

    pub fn add_to(&self, row: usize, sums: &mut [f32]) {
        let Table { integers, scales, centres } = &self.0;
        for ((sum, &integer), centre) in sums.iter_mut().zip(&integers[row * centres.len()..]).zip(centres) {
            *sum += f32::from(integer) * scales[row] + centre;
        }
    }
}

/// A linear layer. Its inputs are centred and evened out, and then rounded to bytes a token at a time.
pub struct Linear {
    centres: Vec<f32>,
    evening: Vec<f32>,
    /// The weights, in the order that this processor's kernel reads them.
    packed: PackedBMatrix<i8>,
    scales: Vec<f32>,
    /// Each output's weights, summed.
    totals: Vec<f32>,
    biases: Vec<f32>,
}

/// A token's bytes stand for `least + step * byte`.
#[derive(Clone, Copy)]
struct Grid {
    least: f32,
    step: f32,
}

/// A layer's outputs, which stay whole numbers until a token's are asked for.
pub struct Product<'a> {
    layer: &'a Linear,
    integers: Vec<i32>,
    grids: Vec<Grid>,
}

#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
fn round(layer: &Linear, inputs: &mut [f32], bytes: &mut [u8]) -> Grid {
    for ((input, centre), evening) in inputs.iter_mut().zip(&layer.centres).zip(&layer.evening) {
        *input = (*input - centre) * evening;
    }
    let (least, most) = MinMax::new(inputs).dispatch();
    let step = (most - least).max(f32::EPSILON) / f32::from(u8::MAX);
    for (byte, input) in bytes.iter_mut().zip(inputs) {
        *byte = ((*input - least) * step.recip() + ROUNDER).to_bits() as u8;
    }
    Grid { least, step }
}

#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
fn add_outputs(layer: &Linear, integers: &[i32], grid: Grid, sums: &mut [f32]) {
    let constants = layer.scales.iter().zip(&layer.totals).zip(&layer.biases);
    for ((sum, &integer), ((scale, total), bias)) in sums.iter_mut().zip(integers).zip(constants) {
        *sum += integer as f32 * grid.step * scale + grid.least * total + bias;
    }
}

/// Lets the system take back the binary's pages that hold these weights, so that they are not held twice.
#[cfg(target_os = "linux")]
fn release(weights: &'static [i8]) {
    let page = rustix::param::page_size();
    let whole = &weights[weights.as_ptr().align_offset(page).min(weights.len())..];
    let (start, length) = (whole.as_ptr().cast_mut().cast(), whole.len() / page * page);
    // SAFETY: the pages are a read-only part of the program's file, and a later read would fetch them again.
    let _ = unsafe { rustix::mm::madvise(start, length, rustix::mm::Advice::LinuxDontNeed) };
}

impl Linear {
    pub fn load(weights: &Weights, name: &str) -> Result<Self> {
        let part = |part: &str| weights.floats(name, part);
        let (evening, totals, biases) = (part("evening")?, part("total")?, part("bias")?);
        let Table { integers, scales, centres } = weights.table(name)?;
        let matrix = Matrix::from_data([scales.len(), centres.len()], integers);
        let packed = EXECUTOR.with(|executor| executor.prepack_b(matrix.transposed()));
        #[cfg(target_os = "linux")]
        release(integers);
        Ok(Self { centres, evening, packed, scales, totals, biases })
    }

    /// `add_inputs` is given each token's number, and zeros to add its inputs to.
    pub fn apply(&self, tokens: usize, add_inputs: impl Fn(usize, &mut [f32])) -> Product<'_> {
        let (width, size) = (self.evening.len(), tokens * self.biases.len());
        let (mut bytes, mut inputs) = (vec![0; tokens * width], vec![0.0; width]);
        let round_token = |(token, bytes): (usize, &mut [u8])| {
            inputs.fill(0.0);
            add_inputs(token, &mut inputs);
            round(self, &mut inputs, bytes)
        };
        let grids = bytes.chunks_mut(width).enumerate().map(round_token).collect();
        let mut integers = Vec::with_capacity(size);
        // Otherwise they are packed again for each block of outputs.
        let bytes =
            EXECUTOR.with(|executor| executor.prepack_a(Matrix::from_data([tokens, width], &bytes[..])));
        integers.extend_init(|room| {
            let (a, b) = (GemmInputA::Packed(&bytes), GemmInputB::Packed(&self.packed));
            EXECUTOR
                .with(|executor| executor.gemm_uninit(&mut room[..size], a, b, GemmUninitOptions::default()))
                .expect("the shapes agree")
        });
        Product { layer: self, integers, grids }
    }
}

impl Product<'_> {
    pub fn add_to(&self, token: usize, sums: &mut [f32]) {
        add_outputs(self.layer, &self.integers[token * self.layer.biases.len()..], self.grids[token], sums);
    }
}
