//! Draws random cases in parallel, with a result that does not depend on the number of cores.

use std::ops::Range;

use rayon::prelude::*;

use super::progress::Progress;
use super::{Random, random};

/// Runs `case` on the generator of each of `streams`, and pools what it yields.
pub fn run<T: Send>(
    seed: u64,
    streams: Range<usize>,
    progress: &Progress,
    case: impl Fn(&mut Random) -> Vec<T> + Sync,
) -> Vec<T> {
    let one = |stream: usize| {
        let found = case(&mut random(seed, stream as u64));
        progress.advance(1);
        found
    };
    streams.into_par_iter().flat_map_iter(one).collect()
}
