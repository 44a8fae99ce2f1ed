//! Work on many sentences, which can be shared between threads and cancelled.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use rayon::prelude::*;

/// Sentences in one piece of work: enough to fill the matrices, few enough to stay in cache.
pub const BATCH: usize = 160;

/// All that `work` makes of each batch of sentences, in order. Waking other threads costs more than a
/// keystroke's work, so only large jobs are shared out.
pub fn map_batches<T: Send>(
    batches: &[&[usize]],
    cancelled: &AtomicBool,
    work: impl Fn(&[usize]) -> Vec<T> + Sync,
) -> Result<impl Iterator<Item = T>> {
    let work = |batch: &&[usize]| (!cancelled.load(Ordering::Relaxed)).then(|| work(batch));
    let done: Option<Vec<Vec<T>>> = if batches.iter().map(|batch| batch.len()).sum::<usize>() > BATCH {
        batches.par_iter().map(work).collect()
    } else {
        batches.iter().map(work).collect()
    };
    Ok(done.context("the analysis was cancelled")?.into_iter().flatten())
}
