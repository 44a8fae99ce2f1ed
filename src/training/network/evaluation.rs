//! Measures a model on faults planted in real prose.

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::calibration::SENTENCES_PER_FAULT;
use crate::language::Relation;
use crate::model::{Model, Scores};
use crate::training::corpus::Corpus;
use crate::training::metrics::{Outcomes, mean};
use crate::training::planting::{Fault, Pool};
use crate::training::table::Table;
use crate::training::window::{Label, Window};
use crate::training::{Random, random};

const WINDOWS: u64 = 3000;
const SHORT: usize = 13;
const LONG: usize = 30;

/// Runs `case` on a generator of its own each time, and pools what it yields.
fn repeat<T: Send>(seed: u64, case: impl Fn(&mut Random) -> Vec<T> + Sync) -> Vec<T> {
    (0..WINDOWS).into_par_iter().flat_map_iter(|number| case(&mut random(seed ^ 0xE7A1, number))).collect()
}

fn outcomes(
    model: &Model,
    window: &Window<'_>,
    score: impl Fn(&Scores) -> Option<f32>,
    wanted: impl Fn(usize) -> bool,
) -> Vec<(f32, bool)> {
    window.score(model).iter().filter_map(|(index, scores)| Some((score(scores)?, wanted(*index)))).collect()
}

/// Every table, on a corpus that the model has not seen.
pub fn all(model: &Model, corpus: &Corpus, seed: u64) -> Result<Vec<Table>> {
    corpus.require(100, 2)?;
    let pool = Pool::new(&[corpus], 0.25, |_| true).context("the corpus is empty")?;
    Ok([planted_faults, calibration, hidden_connectives].map(|table| table(model, &pool, seed)).into())
}

pub(super) fn planted_faults(model: &Model, pool: &Pool<'_>, seed: u64) -> Table {
    type Rule = fn(&Scores) -> Option<f32>;
    let faults: [(&str, Fault, Rule); 5] = [
        ("Foreign sentence", Fault::Foreign, |scores| scores.off_topic),
        ("Digression", Fault::Digression, |scores| scores.off_topic),
        ("Moved sentence", Fault::Moved, |scores| scores.misplaced),
        ("One sentence skipped", Fault::Skipped(1), |scores| Some(scores.missing_link)),
        ("Two sentences skipped", Fault::Skipped(2), |scores| Some(scores.missing_link)),
    ];
    let mut table =
        Table::new("Planted faults", ["Task", "AUC", "Recall at 2% false alarms", "Reported by default"]);
    let reported = |scores: &Scores| Some(scores.alarm());
    for (name, fault, rule) in faults {
        let measure = |length: usize, paragraphed: bool, score: Rule| -> Outcomes {
            let case = |rng: &mut Random| {
                let mut window = Window { paragraphed, ..pool.window(length, rng) };
                pool.plant(&mut window, fault, rng);
                outcomes(model, &window, score, |index| {
                    !matches!(window.lines[index].label, Label::Sound | Label::Unclear)
                })
            };
            repeat(seed, case).into_iter().collect()
        };
        let ranked = measure(SHORT, false, rule);
        let caught = measure(LONG, true, reported).recall(model.thresholds.normal);
        table.row(name, [ranked.auc(), ranked.recall(ranked.threshold(0.02)), caught]);
    }
    let clean = |paragraphed: bool, score: Rule, wanted: fn(&Window<'_>, usize) -> bool| -> Outcomes {
        let case = |rng: &mut Random| {
            let window = Window { paragraphed, ..pool.window(LONG, rng) };
            outcomes(model, &window, score, |index| wanted(&window, index))
        };
        repeat(seed, case).into_iter().collect()
    };
    let breaks = clean(
        false,
        |scores| Some(scores.paragraph_break),
        |window, index| window.lines[index].opens_paragraph,
    );
    table.row("Paragraph break removed", [breaks.auc(), breaks.recall(breaks.threshold(0.02)), f32::NAN]);
    let false_alarms =
        clean(true, reported, |window, index| window.is_plain(index)).recall(model.thresholds.normal);
    table.row("Sound sentence", [f32::NAN, f32::NAN, false_alarms]);
    table
}

fn calibration(model: &Model, pool: &Pool<'_>, seed: u64) -> Table {
    let alarms = repeat(seed, |rng| {
        let window = pool.faulty_window(SENTENCES_PER_FAULT, rng);
        outcomes(
            model,
            &window,
            |scores| Some(scores.intrusion()),
            |index| matches!(window.lines[index].label, Label::OffTopic | Label::Misplaced),
        )
    });
    let mut table =
        Table::new("Calibration of off-topic plus misplaced", ["Stated", "Mean stated", "Observed"]);
    for bounds in [0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0].array_windows::<2>() {
        let bin = alarms.iter().filter(|(score, _)| bounds[0] < *score && *score <= bounds[1]);
        table.row(
            format!("{} to {}", bounds[0], bounds[1]),
            [mean(bin.clone().map(|case| case.0)), mean(bin.map(|case| f32::from(case.1)))],
        );
    }
    table
}

fn hidden_connectives(model: &Model, pool: &Pool<'_>, seed: u64) -> Table {
    let ranks: Vec<(Relation, usize)> = repeat(seed, |rng| {
        let window = pool.window(LONG, rng);
        let hide = |index: usize| {
            window.lines[index].reading.parsed.cues.connective?;
            let mut bare = window.clone();
            bare.hide_connective(index);
            let truth = bare.lines[index].hidden_relation?;
            Some((
                truth,
                bare.with_run(model, |run| model.relations(run, index))
                    .iter()
                    .position(|&relation| relation == truth)?,
            ))
        };
        (1..window.lines.len()).filter_map(hide).collect()
    });
    let mut shares =
        Relation::ALL.map(|relation| mean(ranks.iter().map(|(truth, _)| f32::from(*truth == relation))));
    shares.sort_by(|a, b| b.total_cmp(a));
    let mut table = Table::new("Relation of a hidden connective", ["Ranking", "Top 1", "Top 3"]);
    table.row("Model", [1, 3].map(|top| mean(ranks.iter().map(|(_, rank)| f32::from(*rank < top)))));
    table.row("Commonest relations", [1, 3].map(|top| shares[..top].iter().sum()));
    table
}
