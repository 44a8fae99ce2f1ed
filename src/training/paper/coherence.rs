//! Yokono and Okumura's classifier: its examples, its fitting and its measures.

use anyhow::Result;
use rand::prelude::*;

use crate::features::segment::{self, FeatureSet};
use crate::model::paper::{Coherence, judge_in_order};
use crate::training::Random;
use crate::training::corpus::{Corpus, Passage};
use crate::training::linear::Learner;
use crate::training::metrics::{Outcomes, mean};
use crate::training::planting::Pool;
use crate::training::progress::Progress;
use crate::training::window::{Label, Window};

/// Two faults in twelve joints, so flagging everything scores F = 0.286.
const TEXT_SENTENCES: usize = 13;
const GAPS: usize = 2;
const MOST_SKIPPED: usize = 2;
/// As many as the paper tested on.
const TEST_TEXTS: usize = 400;
const TUNING_TEXTS: usize = 300;
/// How far `fit` advances its progress: it draws examples, fits and tunes, twice.
pub const FITTING_STAGES: usize = 6;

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

/// Above what value a classifier flags a sentence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Threshold {
    /// Its own, as fitted on as many incoherent examples as coherent ones.
    Untuned,
    /// The one with the best mean F on other training texts.
    Tuned,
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

/// As many coherent segments as incoherent ones. The context is cut where `judge` finds a sentence
/// incoherent or, with no judge, where one really is.
fn examples(
    pool: &Pool<'_>,
    setup: Setup,
    skips: &[usize],
    judge: Option<&Coherence>,
    rng: &mut Random,
) -> Vec<(Vec<f32>, bool)> {
    let (mut examples, context) = (Vec::new(), setup.context.into());
    while examples.len() < setup.examples as usize {
        let text = text(pool, skips, rng);
        let (parsed, mut segments) = (text.parsed(), [Vec::new(), Vec::new()]);
        judge_in_order(text.lines.len(), context, |range| {
            let incoherent = text.lines[*range.end()].label == Label::MissingLink;
            let vector = segment::vector(&parsed[range], setup.features, context);
            let verdict = judge.map_or(incoherent, |judge| judge.classifier.value(&vector) > 0.0);
            segments[usize::from(incoherent)].push((vector, incoherent));
            verdict
        });
        examples.extend(segments.iter().flat_map(|kind| kind.sample(rng, GAPS).cloned().collect::<Vec<_>>()));
    }
    examples
}

/// Fits twice. The first classifier's verdicts give the second the short contexts that it will meet in use.
pub fn fit(
    pool: &Pool<'_>,
    setup: Setup,
    threshold: Threshold,
    skips: &[usize],
    rng: &mut Random,
    progress: &Progress,
) -> Result<Coherence> {
    let mut round = |judge: Option<&Coherence>| {
        let examples = examples(pool, setup, skips, judge, rng);
        progress.advance(1);
        let classifier = setup.learner.fit(examples, rng)?;
        progress.advance(1);
        let mut model = Coherence { features: setup.features, context: setup.context.into(), classifier };
        if threshold == Threshold::Tuned {
            model = tune_threshold(&model, &texts(pool, skips, rng)[..TUNING_TEXTS]);
        }
        progress.advance(1);
        Ok(model)
    };
    let first: Result<Coherence> = round(None);
    round(Some(&first?))
}

/// The paper keeps the classifier settings that score best on separate data. Ours is its threshold.
fn tune_threshold(untuned: &Coherence, texts: &[Window<'_>]) -> Coherence {
    let mut values: Vec<f32> = texts.iter().flat_map(|text| untuned.values(&text.parsed())).collect();
    values.sort_by(f32::total_cmp);
    let try_tenth = |tenths: usize| {
        let mut tuned = untuned.clone();
        tuned.classifier.intercept -= values[values.len() * tenths / 10];
        (measure(texts, &tuned).mean_f, tuned)
    };
    (1..=7).map(try_tenth).max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are thresholds to try").1
}

#[derive(Clone, Copy)]
pub struct Measures {
    pub mean_f: f32,
    pub auc: f32,
    /// The share of false alarms that fall where a paragraph starts.
    pub at_boundaries: f32,
    /// The share of sentences that are called incoherent.
    pub flagged: f32,
    /// The mean number of sentences that a sentence is judged against, once flags have cut its context.
    pub context: f32,
}

pub fn measure(texts: &[Window<'_>], model: &Coherence) -> Measures {
    measure_values(texts, model.context, |text| model.values(&text.parsed()))
}

pub fn measure_flagging_everything(texts: &[Window<'_>]) -> Measures {
    measure_values(texts, 1, |text| vec![1.0; text.lines.len()])
}

/// `values` gives a value for each sentence but the first. Above 0 is incoherent.
fn measure_values(
    texts: &[Window<'_>],
    context: usize,
    values: impl Fn(&Window<'_>) -> Vec<f32>,
) -> Measures {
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
    let mut contexts = Vec::new();
    for joints in &judged {
        judge_in_order(joints.len() + 1, context, |range| {
            contexts.push((range.end() - range.start()) as f32);
            joints[range.end() - 1].0 > 0.0
        });
    }
    let all = || judged.iter().flatten();
    Measures {
        mean_f: mean(judged.iter().map(f_measure)),
        auc: all().map(|joint| (joint.0, joint.1)).collect::<Outcomes>().auc(),
        at_boundaries: mean(all().filter(|joint| joint.0 > 0.0 && !joint.1).map(|joint| f32::from(joint.2))),
        flagged: mean(all().map(|joint| f32::from(joint.0 > 0.0))),
        context: mean(contexts),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language;
    use crate::prose::Marks;

    #[test]
    fn flags_are_counted_with_the_contexts_that_they_cut() {
        let parsed = vec![Language::English.parse("It rains."); 5];
        let passage = Passage { group: 0, document: 0, parsed, marks: vec![Marks::default(); 5] };
        let texts = [Window::new(&passage, 0, 0..5)];
        // The contexts are of 1, 2 and, after the flag, 1 and 2 sentences.
        let one_flag = measure_values(&texts, 3, |_| vec![-1.0, 1.0, -1.0, -1.0]);
        let no_flag = measure_values(&texts, 3, |_| vec![-1.0; 4]);
        let measured = [one_flag, no_flag, measure_flagging_everything(&texts)];
        assert_eq!(measured.map(|each| (each.flagged, each.context)), [(0.25, 1.5), (0.0, 2.25), (1.0, 1.0)]);
    }
}
