//! Trains the default model.

mod backward;
mod batch;
pub(super) mod calibration;
pub mod evaluation;
mod optimizer;
mod parameters;

use std::ops::Range;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::corpus::Corpus;
use super::metrics::mean;
use super::planting::Pool;
use super::{HELD_OUT_EVERY, progress, random};
use crate::features::{context, similarity::PAIR_WIDTH};
use crate::model::architecture::{HEADS, Layer};
use crate::model::network::Network;
use crate::model::{Method, Model, Thresholds};
use batch::Task;
use optimizer::Optimizer;
use parameters::Parameters;

/// Fixed, so that the result does not depend on the number of cores.
const BATCHES_PER_STEP: usize = 2;
/// The last steps leave out the bulk text, which is further from what users write.
const FINISHING_SHARE: f32 = 0.05;
const WARM_UP_STEPS: f32 = 100.0;
/// Starting from a trained model, a high rate would undo what it knows.
const ADAPTATION_RATE: f32 = 0.1;
const CONNECTIVE_RATE: f32 = 0.3;

/// A group of inputs that an ablation can leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Inputs {
    /// Entity-grid transitions
    Grid,
    /// Surface cues and lexical chains
    Cues,
    /// Word-by-word matches between sentences
    Matches,
    /// How each noun is presented, beside its last and next mention
    Mentions,
    /// Mean word vectors of blocks of sentences
    Blocks,
    /// Learned comparisons between sentences
    Attention,
}

impl Inputs {
    fn rows(self) -> Vec<(Layer, Range<usize>)> {
        match self {
            Self::Grid => vec![(Layer::Mix, context::GRID)],
            Self::Cues => vec![(Layer::Mix, context::CUES)],
            Self::Matches => vec![(Layer::Mix, context::REPEATS), (Layer::Pair, 0..PAIR_WIDTH)],
            Self::Mentions => vec![(Layer::Mention, 0..context::MENTION_WIDTH)],
            Self::Blocks => vec![(Layer::Mix, context::TOPICS)],
            Self::Attention => vec![(Layer::Pair, PAIR_WIDTH..PAIR_WIDTH + HEADS)],
        }
    }
}

pub struct Recipe<'a> {
    pub corpus: &'a Corpus,
    /// Bulk text, used in all but the last steps.
    pub extra: Option<&'a Corpus>,
    /// A network to adapt.
    pub start: Option<&'a Model>,
    pub steps: usize,
    pub connective_steps: usize,
    pub dropout: f32,
    pub without: &'a [Inputs],
    pub seed: u64,
}

impl Recipe<'_> {
    /// Draws from the first pool, and in the last steps from the second.
    fn fit(&self, mut parameters: Parameters, task: Task, pools: [&Pool<'_>; 2], peak_rate: f32) -> Network {
        let (name, steps, dropout) = match task {
            Task::Everything => ("Training", self.steps, self.dropout),
            Task::Connectives => ("Training a copy on connectives", self.connective_steps, self.dropout),
        };
        let (mut optimizer, bar) =
            (Optimizer::new(&parameters), progress(&format!("{name} for {steps} steps"), steps));
        let mut losses = Vec::new();
        for step in 0..steps {
            let left = 1.0 - step as f32 / steps as f32;
            let pool = pools[usize::from(left < FINISHING_SHARE)];
            let stream = |batch: usize| (1 + step * BATCHES_PER_STEP + batch) as u64;
            let learn = |batch: usize| {
                batch::learn(&parameters, pool, task, dropout, random(self.seed, stream(batch)))
            };
            let updates: Vec<batch::Update> = (0..BATCHES_PER_STEP).into_par_iter().map(learn).collect();
            optimizer.apply(
                &mut parameters,
                &updates,
                peak_rate * left.min((step + 1) as f32 / WARM_UP_STEPS),
            );
            for (layer, rows) in self.without.iter().flat_map(|inputs| inputs.rows()) {
                parameters.layers[layer as usize].slice_mut(ndarray::s![rows, ..]).fill(0.0);
            }
            losses.extend(updates.iter().map(|update| update.loss).filter(|loss| loss.is_finite()));
            bar.inc(1);
            if (step + 1) % steps.div_ceil(10) == 0 {
                bar.suspend(|| eprintln!("  step {}: loss {:.4}", step + 1, mean(losses.drain(..))));
            }
        }
        parameters.to_network()
    }
}

pub fn train(recipe: &Recipe<'_>) -> Result<Model> {
    let Recipe { corpus, seed, .. } = *recipe;
    corpus.require(300, 4)?;
    let held_out = corpus.fold(HELD_OUT_EVERY);
    let is_held_out = |passage: &super::corpus::Passage| held_out.contains(&passage.group);
    let everything: Vec<&Corpus> = [Some(corpus), recipe.extra].into_iter().flatten().collect();
    let too_few = "too little data: some documents are needed to train on, and others to set thresholds";
    let bulk = Pool::new(&everything, 0.75, |passage| !is_held_out(passage)).context(too_few)?;
    let finish = Pool::new(&[corpus], 0.5, |passage| !is_held_out(passage)).context(too_few)?;
    let unseen = Pool::new(&[corpus], 0.25, is_held_out).context(too_few)?;

    let passages =
        everything.iter().flat_map(|corpus| corpus.passages()).filter(|passage| !is_held_out(passage));
    let (parameters, peak_rate) = match recipe.start.map(|model| &model.method) {
        Some(Method::Network { scorer, .. }) => (Parameters::of(scorer), ADAPTATION_RATE),
        _ => (Parameters::random(passages, &mut random(seed, 0)), 1.0),
    };
    let scorer = recipe.fit(parameters, Task::Everything, [&bulk, &finish], peak_rate);
    let connector = recipe.fit(Parameters::of(&scorer), Task::Connectives, [&bulk, &finish], CONNECTIVE_RATE);
    let mut model = calibration::calibrate(scorer, connector, corpus.language, &unseen, seed)?;
    // A few held-out documents can miss the sentences that cause false alarms, and set the bar too low.
    if let Some(Thresholds { low, normal, high }) = recipe.start.map(|start| start.thresholds) {
        let own = model.thresholds;
        model.thresholds =
            Thresholds { low: own.low.max(low), normal: own.normal.max(normal), high: own.high.max(high) };
    }
    eprintln!(
        "On the documents held out from training:\n{}",
        evaluation::planted_faults(&model, &unseen, seed)
    );
    Ok(model)
}
