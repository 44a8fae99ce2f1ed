//! Trains the default model.

mod backward;
mod batch;
pub(super) mod calibration;
mod contest;
pub mod evaluation;
mod optimizer;
mod parameters;

use std::ops::Range;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::corpus::Corpus;
use super::metrics::mean;
use super::planting::Pool;
use super::progress::Progress;
use super::random;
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
/// The rate rises over this share of the steps, but for no longer than the optimizer needs to settle.
const WARM_UP_SHARE: f32 = 0.1;
const MOST_WARM_UP_STEPS: f32 = 100.0;
/// Starting from a trained network, the full rate would undo what it knows.
const ADAPTATION_RATE: f32 = 0.3;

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

/// The share of the peak rate at a step: it warms up, and then falls to nothing.
fn schedule(step: usize, steps: usize) -> f32 {
    let warm_up = (WARM_UP_SHARE * steps as f32).min(MOST_WARM_UP_STEPS);
    (1.0 - step as f32 / steps as f32).min((step + 1) as f32 / warm_up)
}

impl Recipe<'_> {
    /// Draws from the first pool, and in the last steps from the second.
    fn fit(&self, mut parameters: Parameters, task: Task, pools: [&Pool<'_>; 2], peak_rate: f32) -> Network {
        let (name, steps) = match task {
            Task::Everything => ("Training", self.steps),
            Task::Connectives => ("Training on connectives", self.connective_steps),
        };
        let mut optimizer = Optimizer::new(&parameters);
        let progress = Progress::start(&format!("{name} for {steps} steps"), steps);
        let mut losses = Vec::new();
        for step in 0..steps {
            let left = 1.0 - step as f32 / steps as f32;
            let pool = pools[usize::from(left < FINISHING_SHARE)];
            let stream = |batch: usize| (1 + step * BATCHES_PER_STEP + batch) as u64;
            let learn = |batch: usize| {
                batch::learn(&parameters, pool, task, self.dropout, random(self.seed, stream(batch)))
            };
            let updates: Vec<batch::Update> = (0..BATCHES_PER_STEP).into_par_iter().map(learn).collect();
            optimizer.apply(&mut parameters, &updates, peak_rate * schedule(step, steps));
            for (layer, rows) in self.without.iter().flat_map(|inputs| inputs.rows()) {
                parameters.layers[layer as usize].slice_mut(ndarray::s![rows, ..]).fill(0.0);
            }
            losses.extend(updates.iter().map(|update| update.loss).filter(|loss| loss.is_finite()));
            progress.advance(1);
            if (step + 1) % steps.div_ceil(10) == 0 {
                progress.say(&format!("step {}: loss {:.4}", step + 1, mean(losses.drain(..))));
            }
        }
        parameters.to_network()
    }

    /// With no thresholds yet.
    fn model(&self, scorer: &Network, connector: &Network) -> Model {
        let method = Method::Network { scorer: scorer.clone(), connector: connector.clone() };
        Model { language: self.corpus.language, thresholds: Thresholds::default(), method }
    }

    fn calibrated(&self, mut scorer: Network, unseen: &Pool<'_>) -> Result<Network> {
        scorer.calibration.scalings =
            calibration::scalings(&self.model(&scorer, &scorer), unseen, self.seed)?;
        Ok(scorer)
    }

    fn learn_afresh(&self, pools: [&Pool<'_>; 2], unseen: &Pool<'_>) -> Result<Model> {
        let parameters = Parameters::random(pools[0].passages(), &mut random(self.seed, 0));
        let scorer = self.fit(parameters, Task::Everything, pools, 1.0);
        let connector = self.fit(Parameters::of(&scorer), Task::Connectives, pools, ADAPTATION_RATE);
        Ok(self.model(&self.calibrated(scorer, unseen)?, &connector))
    }

    /// Trains each network of `start` further, and keeps the result where held-out prose shows a gain.
    fn adapt(&self, start: &Model, pools: [&Pool<'_>; 2], unseen: &Pool<'_>) -> Result<Model> {
        let Method::Network { scorer, connector } = &start.method else {
            bail!("only a network can be adapted");
        };
        // An ablation is expected to lose, and the networks of `start` would undo it.
        let is_ablation = !self.without.is_empty();

        let adapted = self.fit(Parameters::of(scorer), Task::Everything, pools, ADAPTATION_RATE);
        // On the same scale as its rival, so that only what it learned can tell them apart.
        let mut rival = adapted.clone();
        rival.calibration.scalings = scorer.calibration.scalings;
        let scorer = if is_ablation
            || contest::finds_more_faults(start, &self.model(&rival, connector), unseen, self.seed)
        {
            &self.calibrated(adapted, unseen)?
        } else {
            scorer
        };

        let adapted = self
            .model(scorer, &self.fit(Parameters::of(connector), Task::Connectives, pools, ADAPTATION_RATE));
        let improved = is_ablation || contest::names_more_connectives(start, &adapted, unseen);
        Ok(if improved { adapted } else { self.model(scorer, connector) })
    }
}

pub fn train(recipe: &Recipe<'_>) -> Result<Model> {
    let Recipe { corpus, seed, .. } = *recipe;
    let is_held_out = &corpus.hold_out()?;
    let everything: Vec<&Corpus> = [Some(corpus), recipe.extra].into_iter().flatten().collect();
    let too_few = "too little data: some documents are needed to train on, and others to set thresholds";
    let bulk = Pool::new(&everything, 0.75, |passage| !is_held_out(passage)).context(too_few)?;
    let finish = Pool::new(&[corpus], 0.5, |passage| !is_held_out(passage)).context(too_few)?;
    let unseen = Pool::new(&[corpus], 0.25, is_held_out).context(too_few)?;

    let mut model = match recipe.start {
        Some(start) => recipe.adapt(start, [&bulk, &finish], &unseen)?,
        None => recipe.learn_afresh([&bulk, &finish], &unseen)?,
    };
    model.thresholds = calibration::thresholds(&model, &unseen, seed);
    // A few held-out documents can miss the sentences that cause false alarms, and set the bar too low.
    if let Some(Thresholds { low, normal, high }) = recipe.start.map(|start| start.thresholds) {
        let own = model.thresholds;
        model.thresholds =
            Thresholds { low: own.low.max(low), normal: own.normal.max(normal), high: own.high.max(high) };
    }
    // The table takes a dozen measures, and should not cost more than the training did.
    let draws = evaluation::Draws { windows: calibration::window_count(&unseen) / 4, seed };
    let table = evaluation::planted_faults(&model, &unseen, draws);
    eprintln!("On the documents held out from training:\n{table}");
    Ok(model)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_any_length_comes_near_the_peak_rate_early() {
        for steps in [1, 3, 49, 1000, 50_000] {
            let peak = (0..=steps / 10).map(|step| schedule(step, steps)).fold(0.0, f32::max);
            assert!((0.89..=1.0).contains(&peak), "{steps} steps peak at {peak}");
        }
    }
}
