//! Measures a model on faults planted in real prose.

use anyhow::{Context, Result};

use super::calibration::SENTENCES_PER_FAULT;
use crate::config::Rule;
use crate::language::Relation;
use crate::model::{Model, Scorer};
use crate::scores::Scores;
use crate::training::corpus::Corpus;
use crate::training::metrics::{Outcomes, mean, top_1_and_3};
use crate::training::planting::{Fault, Pool};
use crate::training::progress::Progress;
use crate::training::table::Table;
use crate::training::window::{Label, Window};
use crate::training::{Random, trials};

const WINDOWS: usize = 3000;
const SHORT: usize = 13;
const LONG: usize = 30;

/// How many windows each measure draws, and from which seed.
#[derive(Clone, Copy)]
pub(super) struct Draws {
    pub windows: usize,
    pub seed: u64,
}

impl Draws {
    fn start(self, stage: &str, measures: usize) -> Progress {
        Progress::start(stage, measures * self.windows)
    }

    fn repeat<T: Send>(self, progress: &Progress, case: impl Fn(&mut Random) -> Vec<T> + Sync) -> Vec<T> {
        trials::run(self.seed ^ 0xE7A1, 0..self.windows, progress, case)
    }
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
    Ok([planted_faults, calibration, hidden_connectives]
        .map(|table| table(model, &pool, Draws { windows: WINDOWS, seed }))
        .into())
}

pub(super) fn planted_faults(model: &Model, pool: &Pool<'_>, draws: Draws) -> Table {
    type Measure = fn(&Scores) -> Option<f32>;
    let faults: [(&str, Fault, Measure); 5] = [
        ("Foreign sentence", Fault::Foreign, |scores| scores.get(Rule::OffTopic)),
        ("Digression", Fault::Digression, |scores| scores.get(Rule::OffTopic)),
        ("Moved sentence", Fault::Moved, |scores| scores.get(Rule::Misplaced)),
        ("One sentence skipped", Fault::Skipped(1), |scores| scores.get(Rule::MissingLink)),
        ("Two sentences skipped", Fault::Skipped(2), |scores| scores.get(Rule::MissingLink)),
    ];
    let mut table =
        Table::new("Planted faults", ["Task", "AUC", "Recall at 2% false alarms", "Reported by default"]);
    // Two measures of each fault, and two of clean text.
    let progress = draws.start("Measuring on planted faults", 2 * faults.len() + 2);
    let reported = |scores: &Scores| Some(scores.likeliest_fault());
    for (name, fault, rule) in faults {
        let measure = |length: usize, paragraphed: bool, score: Measure| -> Outcomes {
            let case = |rng: &mut Random| {
                let mut window = Window { paragraphed, ..pool.window(length, rng) };
                pool.plant(&mut window, fault, rng);
                outcomes(model, &window, score, |index| {
                    !matches!(window.lines[index].label, Label::Sound | Label::Unclear)
                })
            };
            draws.repeat(&progress, case).into_iter().collect()
        };
        let ranked = measure(SHORT, false, rule);
        let caught = measure(LONG, true, reported).recall(model.thresholds.normal);
        table.row(name, [ranked.auc(), ranked.recall(ranked.threshold(0.02)), caught]);
    }
    let clean = |paragraphed: bool, score: Measure, wanted: fn(&Window<'_>, usize) -> bool| -> Outcomes {
        let case = |rng: &mut Random| {
            let window = Window { paragraphed, ..pool.window(LONG, rng) };
            outcomes(model, &window, score, |index| wanted(&window, index))
        };
        draws.repeat(&progress, case).into_iter().collect()
    };
    let breaks = clean(
        false,
        |scores| scores.get(Rule::ParagraphBreak),
        |window, index| window.lines[index].opens_paragraph,
    );
    table.row("Paragraph break removed", [breaks.auc(), breaks.recall(breaks.threshold(0.02)), f32::NAN]);
    let false_alarms =
        clean(true, reported, |window, index| window.is_plain(index)).recall(model.thresholds.normal);
    table.row("Sound sentence", [f32::NAN, f32::NAN, false_alarms]);
    table
}

fn calibration(model: &Model, pool: &Pool<'_>, draws: Draws) -> Table {
    let progress = draws.start("Measuring calibration", 1);
    let alarms = draws.repeat(&progress, |rng| {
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

/// The relation that a line's connective states, and where the model ranks it once that is hidden.
pub(super) fn rank_of_hidden_relation(
    model: &Model,
    window: &Window<'_>,
    index: usize,
) -> Option<(Relation, usize)> {
    window.lines[index].parsed.cues.connective?;
    let mut bare = window.clone();
    bare.hide_connective(index);
    let truth = bare.lines[index].hidden_relation?;
    let ranked = bare.with_run(model, |run| model.relations(run, index));
    Some((truth, ranked.iter().position(|&relation| relation == truth)?))
}

fn hidden_connectives(model: &Model, pool: &Pool<'_>, draws: Draws) -> Table {
    let progress = draws.start("Measuring on hidden connectives", 1);
    let ranks: Vec<(Relation, usize)> = draws.repeat(&progress, |rng| {
        let window = pool.window(LONG, rng);
        (1..window.lines.len()).filter_map(|index| rank_of_hidden_relation(model, &window, index)).collect()
    });
    let (truths, ranks): (Vec<Relation>, Vec<usize>) = ranks.into_iter().unzip();
    let mut shares =
        Relation::ALL.map(|relation| mean(truths.iter().map(|&truth| f32::from(truth == relation))));
    shares.sort_by(|a, b| b.total_cmp(a));
    let mut table = Table::new("Relation of a hidden connective", ["Ranking", "Top 1", "Top 3"]);
    table.row("Model", top_1_and_3(&ranks));
    table.row("Commonest relations", [1, 3].map(|top| shares[..top].iter().sum()));
    table
}
