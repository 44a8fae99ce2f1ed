//! Corpora, planted faults, fitting and evaluation. The only user of smartcore.

pub mod corpus;
mod documents;
pub mod gold;
mod linear;
pub mod marked;
mod metrics;
pub mod network;
pub mod paper;
mod planting;
mod progress;
pub mod published;
pub mod table;
pub mod treebank;
mod trials;
mod window;

use rand::SeedableRng;

type Random = rand_pcg::Pcg64Mcg;

/// An independent generator for each purpose, so that results do not depend on the order of work.
fn random(seed: u64, stream: u64) -> Random {
    Random::seed_from_u64(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ stream)
}
