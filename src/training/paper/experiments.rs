//! The papers' tables, on other data.

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::coherence::{self, Measures, Setup};
use super::segmentation::{self, Design, HAND_WEIGHTS, Removal, THRESHOLDS, Target, Text};
use super::validation;
use crate::features::segment::FeatureSet;
use crate::features::surface::{GROUPS, PARAMETERS};
use crate::model::paper::{Linear, Segmenter};
use crate::training::corpus::Corpus;
use crate::training::linear::Learner;
use crate::training::progress::Progress;
use crate::training::random;
use crate::training::table::Table;

const SIZES: [u32; 10] = [200, 400, 600, 800, 1000, 1200, 1400, 1600, 1800, 2000];
const FEATURE_SETS: [(&str, FeatureSet); 3] =
    [("each", FeatureSet::Each), ("ext-EG", FeatureSet::ExtEg), ("org-EG", FeatureSet::OrgEg)];
const LEARNERS: [(&str, Learner); 2] = [("SVM", Learner::Svm), ("logistic", Learner::Logistic)];

/// Yokono and Okumura's tables 3 to 6.
pub fn coherence(training: &Corpus, test: &Corpus, seed: u64) -> Result<Vec<Table>> {
    let too_short = "too little data: this needs runs of 17 sentences in both corpora";
    let (training, test) = (
        coherence::pool(training, |_| true).context(too_short)?,
        coherence::pool(test, |_| true).context(too_short)?,
    );
    let header = || {
        ["Model, by training examples".to_owned()]
            .into_iter()
            .chain(SIZES.map(|size| size.to_string()))
            .chain(["AUC at 2000".to_owned()])
    };
    let by_features = FEATURE_SETS.map(|(name, features)| (name.to_owned(), features, 2));
    let by_context = [2, 3, 4].map(|context| (format!("context {context}"), FeatureSet::ExtEg, context));
    let studies = [
        ("Table 3: mean F on skip.1x2", 1, &by_features),
        ("Table 4: mean F on skip.2x2", 2, &by_features),
        ("Table 5: mean F of ext-EG on skip.1x2", 1, &by_context),
    ];
    let mut boundaries = Table::new(
        "Table 6: share of false alarms at paragraph boundaries, on skip.1x2",
        header().take(SIZES.len() + 1),
    );
    let (mut tables, progress) = (
        Vec::new(),
        Progress::start(
            "Fitting classifiers",
            studies.len() * 3 * LEARNERS.len() * SIZES.len() * coherence::FITTING_STAGES,
        ),
    );
    for (title, skipped, rows) in studies {
        let (mut table, texts) =
            (Table::new(title, header()), coherence::texts(&test, &[skipped], &mut random(seed, 0)));
        for (&(ref name, features, context), (learner_name, learner)) in
            rows.iter().flat_map(|row| LEARNERS.map(|learner| (row, learner)))
        {
            let run = |examples: u32| {
                let model = coherence::fit(
                    &training,
                    Setup { features, context, learner, examples },
                    &[skipped],
                    &mut random(seed, 1),
                    &progress,
                )?;
                Ok(coherence::measure(&texts, |text| model.values(&text.parsed())))
            };
            let measured: Vec<Measures> = SIZES.into_par_iter().map(run).collect::<Result<_>>()?;
            table.row(
                format!("{name}, {learner_name}"),
                measured.iter().map(|m| m.mean_f).chain(measured.last().map(|m| m.auc)),
            );
            if tables.is_empty() {
                boundaries.row(format!("{name}, {learner_name}"), measured.iter().map(|m| m.at_boundaries));
            }
        }
        let everything = coherence::measure(&texts, |text| vec![1.0; text.lines.len()]);
        table.row("flag everything", SIZES.map(|_| everything.mean_f).into_iter().chain([everything.auc]));
        if tables.is_empty() {
            boundaries.row("flag everything", SIZES.map(|_| everything.at_boundaries));
        }
        tables.push(table);
    }
    tables.push(boundaries);
    Ok(tables)
}

/// Mochizuki et al.'s tables 4 to 9, and the two things that they left open.
pub fn segmentation(corpus: &Corpus, most_texts: usize, seed: u64) -> Result<Vec<Table>> {
    let texts = segmentation::texts(corpus, |_| true, most_texts, seed)?;
    let texts: Vec<&Text> = texts.iter().collect();
    eprintln!("Cross-validating on {} texts", texts.len());
    let header = ["Method", "Training recall", "Training precision", "Recall", "Precision"];
    let table = |title: &str, rows: Vec<(String, Design)>| -> Result<Table> {
        let measure = |(name, design): (String, Design)| {
            Ok((name, validation::cross_validate(&texts, |training| segmentation::fit(training, design))?))
        };
        let mut table = Table::new(title, header);
        rows.into_par_iter()
            .map(measure)
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .for_each(|(name, values)| table.row(name, values));
        Ok(table)
    };
    let mut fixed = Table::new("Tables 4 and 5: fixed weights", ["Method", "Recall", "Precision"]);
    let chains = (0..PARAMETERS).map(|parameter| f32::from(GROUPS[6].contains(&parameter))).collect();
    for (name, weights) in [("chains alone", chains), ("weights by hand", HAND_WEIGHTS.to_vec())] {
        fixed.row(
            name,
            validation::top_third(
                &Segmenter { global: Linear { weights, intercept: 0.0 }, ..Segmenter::default() },
                &texts,
            ),
        );
    }
    let s2 = Design::new(Target::S2);
    let removal = |removal: Removal| match removal {
        Removal::Groups(groups) => (
            format!("G{}", groups.iter().map(usize::to_string).collect::<Vec<_>>().join("+")),
            Design { removal, ..s2 },
        ),
        Removal::Rare(share) => (format!("absent from over {share}"), Design { removal, ..s2 }),
        Removal::Nothing => (String::new(), s2),
    };
    let mut open = Table::new("Chosen by inner cross-validation", header);
    for (name, removes, clusters) in
        [("clusters", false, true), ("removal", true, false), ("removal and clusters", true, true)]
    {
        let fit = |training: &[&Text]| {
            let design = if removes { validation::choose_removal(training, s2)? } else { s2 };
            segmentation::fit(
                training,
                if clusters { validation::choose_threshold(training, design)? } else { design },
            )
        };
        open.row(name, validation::cross_validate(&texts, fit)?);
    }
    Ok(vec![
        fixed,
        table(
            "Table 6: regression",
            [Target::S1, Target::S2, Target::S11, Target::S12]
                .map(|target| (format!("{target:?}"), Design::new(target)))
                .to_vec(),
        )?,
        table(
            "Table 7: clusters",
            THRESHOLDS
                .map(|multiple| (format!("mean × {multiple:.1}"), Design { threshold: Some(multiple), ..s2 }))
                .to_vec(),
        )?,
        table("Tables 8 and 9: parameters removed", Removal::all().map(removal).collect())?,
        open,
    ])
}
