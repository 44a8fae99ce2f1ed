//! The network's weights while they are being learned.

use foldhash::HashMap;
use rand::prelude::*;

use crate::features::wording;
use crate::model::architecture::{EMBEDDING_WIDTH, LAYERS, Layer};
use crate::model::graph::Matrix;
use crate::model::network::{Calibration, Embedding, Network};
use crate::training::Random;
use crate::training::corpus::Passage;

const FEWEST_DOCUMENTS: u32 = 100;
const MOST_EMBEDDINGS: usize = 50_000;

pub struct Parameters {
    pub keys: Vec<u32>,
    pub embeddings: Vec<Embedding<f32>>,
    pub layers: Vec<Matrix>,
}

/// The keys found in the most documents. A rarer one would only let the network memorise its text.
fn vocabulary<'a>(passages: impl Iterator<Item = &'a Passage>) -> Vec<u32> {
    let mut seen: HashMap<u32, (u32, usize)> = HashMap::default();
    for passage in passages {
        for parsed in &passage.parsed {
            for key in wording::content(parsed).chain(wording::form(parsed)) {
                let (documents, last) = seen.entry(key).or_insert((0, usize::MAX));
                *documents += u32::from(std::mem::replace(last, passage.document) != passage.document);
            }
        }
    }
    let mut common: Vec<(u32, u32)> = seen
        .into_iter()
        .map(|(key, (documents, _))| (documents, key))
        .filter(|&(documents, _)| documents >= FEWEST_DOCUMENTS)
        .collect();
    common.sort_unstable_by(|a, b| b.cmp(a));
    let mut keys: Vec<u32> = common.into_iter().take(MOST_EMBEDDINGS).map(|(_, key)| key).collect();
    keys.sort_unstable();
    keys
}

impl Parameters {
    pub fn random<'a>(passages: impl Iterator<Item = &'a Passage>, rng: &mut Random) -> Self {
        let keys = vocabulary(passages);
        let embeddings =
            keys.iter().map(|_| std::array::from_fn(|_| rng.random_range(-0.05..0.05))).collect();
        let quiet = [
            Layer::Attention,
            Layer::FirstProjection,
            Layer::SecondProjection,
            Layer::Joint,
            Layer::Spacing,
            Layer::Verdict,
        ]
        .map(|layer| layer as usize);
        let layer = |(index, &(_, inputs, outputs)): (usize, &(&str, usize, usize))| {
            let bound = (3.0 / inputs as f32).sqrt() * if quiet.contains(&index) { 0.3 } else { 1.0 };
            Matrix::from_shape_fn((inputs + 1, outputs), |(input, _)| {
                if input < inputs { rng.random_range(-bound..bound) } else { 0.0 }
            })
        };
        Self { keys, embeddings, layers: LAYERS.iter().enumerate().map(layer).collect() }
    }

    pub fn of(network: &Network) -> Self {
        let scale = network.calibration.embedding_scale;
        let embeddings =
            network.embeddings.iter().map(|stored| stored.map(|value| f32::from(value) * scale)).collect();
        Self { keys: network.keys.clone(), embeddings, layers: network.layers.clone() }
    }

    pub fn to_network(&self) -> Network {
        let largest =
            self.embeddings.as_flattened().iter().fold(1e-6, |largest, value| value.abs().max(largest));
        let embedding_scale = largest / f32::from(i8::MAX);
        let store = |embedding: &Embedding<f32>| -> [i8; EMBEDDING_WIDTH] {
            embedding.map(|value| (value / embedding_scale).round() as i8)
        };
        Network {
            keys: self.keys.clone(),
            embeddings: self.embeddings.iter().map(store).collect(),
            layers: self.layers.clone(),
            calibration: Calibration { embedding_scale, ..Calibration::default() },
        }
    }
}
