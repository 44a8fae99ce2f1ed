//! Yokono and Okumura's classifier: its examples, its fitting and its measures.

use anyhow::Result;
use rand::prelude::*;

use crate::features::segment::{self, FeatureSet};
use crate::model::paper::{Coherence, judge_in_order};
use crate::training::Random;
use crate::training::corpus::{Corpus, Passage};
use crate::training::linear::Learner;
use crate::training::metrics::{Outcomes, mean};
use crate::training::planting::{Label, Pool, Window};

/// Two faults in twelve joints, so flagging everything scores F = 0.286.
const TEXT_SENTENCES: usize = 13;
const GAPS: usize = 2;
const MOST_SKIPPED: usize = 2;
/// As many as the paper tested on.
const TEST_TEXTS: usize = 400;

#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "With --method paper")]
pub struct Setup {
    /// The feature set
    #[arg(long, value_enum, default_value_t = FeatureSet::ExtEg)]
    pub features: FeatureSet,
    /// Sentences of context
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(2..=4))]
    pub context: u8,
    /// The classifier
    #[arg(long, value_enum, default_value_t = Learner::Svm)]
    pub learner: Learner,
    /// Training examples, half of them incoherent
    #[arg(long, default_value_t = 40_000, value_parser = clap::value_parser!(u32).range(10..=200_000))]
    pub examples: u32,
}

/// The passages long enough to lose sentences and still make a text.
pub fn pool(corpus: &Corpus, wanted: impl Fn(&Passage) -> bool) -> Option<Pool<'_>> {
    Pool::new(&[corpus], 0.5, |passage| {
        passage.len() >= TEXT_SENTENCES + GAPS * MOST_SKIPPED && wanted(passage)
    })
}

/// skip.1x2 or skip.2x2: one of `skips` sentences are left out, at each of two places.
fn text<'a>(pool: &Pool<'a>, skips: &[usize], rng: &mut Random) -> Window<'a> {
    let skipped = *skips.choose(rng).expect("there is a size of gap");
    let mut window = pool.window(TEXT_SENTENCES + GAPS * skipped, rng);
    while window.lines.len() > TEXT_SENTENCES {
        window.skip(skipped, rng);
    }
    window
}

pub fn texts<'a>(pool: &Pool<'a>, skips: &[usize], rng: &mut Random) -> Vec<Window<'a>> {
    (0..TEST_TEXTS).map(|_| text(pool, skips, rng)).collect()
}

/// On balanced examples, each with the context that correct verdicts would have left it.
pub fn fit(pool: &Pool<'_>, setup: Setup, skips: &[usize], rng: &mut Random) -> Result<Coherence> {
    let (features, context) = (setup.features, setup.context.into());
    let mut examples: Vec<(Vec<f32>, bool)> = Vec::new();
    while examples.len() < setup.examples as usize {
        let text = text(pool, skips, rng);
        let mut segments = [Vec::new(), Vec::new()];
        judge_in_order(text.lines.len(), context, |range| {
            let incoherent = text.lines[*range.end()].label == Label::MissingLink;
            segments[usize::from(incoherent)].push(range);
            incoherent
        });
        let readings = text.readings();
        for (ranges, incoherent) in segments.iter().zip([false, true]) {
            examples.extend(
                ranges
                    .sample(rng, GAPS)
                    .map(|range| (segment::vector(&readings[range.clone()], features, context), incoherent)),
            );
        }
    }
    Ok(Coherence { features, context, classifier: setup.learner.fit(examples, rng)? })
}

pub struct Measures {
    pub mean_f: f32,
    pub auc: f32,
    /// The share of false alarms that fall where a paragraph starts.
    pub at_boundaries: f32,
}

/// `values` gives a value for each sentence but the first. Above 0 is incoherent.
pub fn measure(texts: &[Window<'_>], values: impl Fn(&Window<'_>) -> Vec<f32>) -> Measures {
    let judge = |text: &Window<'_>| -> Vec<(f32, bool, bool)> {
        values(text)
            .into_iter()
            .zip(&text.lines[1..])
            .map(|(value, line)| (value, line.label == Label::MissingLink, line.opens_paragraph))
            .collect()
    };
    let judged: Vec<Vec<(f32, bool, bool)>> = texts.iter().map(judge).collect();
    let f_measure = |joints: &Vec<(f32, bool, bool)>| {
        let flagged = joints.iter().filter(|joint| joint.0 > 0.0);
        2.0 * flagged.clone().filter(|joint| joint.1).count() as f32 / (flagged.count() + GAPS) as f32
    };
    let all = || judged.iter().flatten();
    Measures {
        mean_f: mean(judged.iter().map(f_measure)),
        auc: all().map(|joint| (joint.0, joint.1)).collect::<Outcomes>().auc(),
        at_boundaries: mean(all().filter(|joint| joint.0 > 0.0 && !joint.1).map(|joint| f32::from(joint.2))),
    }
}
