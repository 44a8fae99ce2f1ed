//! Yokono and Okumura's tables 3 to 6, on other data.

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::coherence::{self, Measures, Setup, Threshold};
use crate::features::segment::FeatureSet;
use crate::training::corpus::Corpus;
use crate::training::linear::Learner;
use crate::training::planting::Pool;
use crate::training::progress::Progress;
use crate::training::random;
use crate::training::table::Table;
use crate::training::window::Window;

const SIZES: [u32; 10] = [200, 400, 600, 800, 1000, 1200, 1400, 1600, 1800, 2000];
const FEATURE_SETS: [(&str, FeatureSet); 3] =
    [("each", FeatureSet::Each), ("ext-EG", FeatureSet::ExtEg), ("org-EG", FeatureSet::OrgEg)];
const USUAL_CONTEXT: u8 = 2;
const LONGER_CONTEXTS: [u8; 2] = [3, 4];
const VARIANTS: [(&str, Learner, Threshold); 4] = [
    ("SVM, untuned", Learner::Svm, Threshold::Untuned),
    ("SVM, tuned", Learner::Svm, Threshold::Tuned),
    ("logistic, untuned", Learner::Logistic, Threshold::Untuned),
    ("logistic, tuned", Learner::Logistic, Threshold::Tuned),
];

/// One model's measures, for each of `VARIANTS` at each of `SIZES`.
type Curves = Vec<Vec<Measures>>;

/// skip.1x2 or skip.2x2.
struct Task<'a> {
    training: &'a Pool<'a>,
    tests: Vec<Window<'a>>,
    skipped: usize,
    seed: u64,
    progress: &'a Progress,
}

impl Task<'_> {
    fn curves(&self, features: FeatureSet, context: u8) -> Result<Curves> {
        let curve = |&(_, learner, threshold): &(&str, Learner, Threshold)| {
            let point = |examples: u32| {
                let (setup, mut rng) = (Setup { features, context, learner, examples }, random(self.seed, 1));
                let model = coherence::fit(
                    self.training,
                    setup,
                    threshold,
                    &[self.skipped],
                    &mut rng,
                    self.progress,
                )?;
                Ok(coherence::measure(&self.tests, &model))
            };
            SIZES.into_par_iter().map(point).collect()
        };
        VARIANTS.iter().map(curve).collect()
    }

    fn by_features(&self) -> Result<Vec<(String, Curves)>> {
        let model = |&(name, features): &(&str, FeatureSet)| {
            Ok((name.to_owned(), self.curves(features, USUAL_CONTEXT)?))
        };
        FEATURE_SETS.iter().map(model).collect()
    }

    fn table(&self, title: &str, models: &[(String, Curves)], shown: fn(&Measures) -> f32) -> Table {
        let sizes = SIZES.iter().map(u32::to_string);
        let at_largest = ["AUC", "Flagged", "Context"].map(String::from);
        let mut table = Table::new(
            title,
            ["Model, by training examples".to_owned()].into_iter().chain(sizes).chain(at_largest),
        );
        let mut row = |name: String, curve: &[Measures]| {
            let largest = &curve[curve.len() - 1];
            table.row(name, curve.iter().map(shown).chain([largest.auc, largest.flagged, largest.context]));
        };
        for (model, curves) in models {
            VARIANTS
                .iter()
                .zip(curves)
                .for_each(|((variant, ..), curve)| row(format!("{model}, {variant}"), curve));
        }
        row(
            "flag everything".to_owned(),
            &[coherence::measure_flagging_everything(&self.tests); SIZES.len()],
        );
        table
    }
}

pub fn all(training: &Corpus, test: &Corpus, seed: u64) -> Result<Vec<Table>> {
    let pool = |corpus| {
        coherence::pool(corpus, |_| true)
            .context("too little data: this needs runs of 17 sentences in both corpora")
    };
    let (training, test) = (&pool(training)?, pool(test)?);
    let fits = (2 * FEATURE_SETS.len() + LONGER_CONTEXTS.len()) * VARIANTS.len() * SIZES.len();
    let progress = &Progress::start("Fitting classifiers", fits * coherence::FITTING_STAGES);
    let [skip_one, skip_two] = [1, 2].map(|skipped| {
        let tests = coherence::texts(&test, &[skipped], &mut random(seed, 0));
        Task { training, tests, skipped, seed, progress }
    });

    let by_features = skip_one.by_features()?;
    let (_, extended) = &by_features[FeatureSet::ExtEg as usize];
    let mut by_context = vec![(format!("context {USUAL_CONTEXT}"), extended.clone())];
    for context in LONGER_CONTEXTS {
        by_context.push((format!("context {context}"), skip_one.curves(FeatureSet::ExtEg, context)?));
    }
    let mean_f = |measures: &Measures| measures.mean_f;
    let at_boundaries = |measures: &Measures| measures.at_boundaries;
    Ok(vec![
        skip_one.table("Table 3: mean F on skip.1x2", &by_features, mean_f),
        skip_two.table("Table 4: mean F on skip.2x2", &skip_two.by_features()?, mean_f),
        skip_one.table("Table 5: mean F of ext-EG on skip.1x2", &by_context, mean_f),
        skip_one.table(
            "Table 6: share of false alarms at paragraph boundaries, on skip.1x2",
            &by_features,
            at_boundaries,
        ),
    ])
}
