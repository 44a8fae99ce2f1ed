//! Fits probabilities and thresholds on prose that training did not see.

use anyhow::Result;

use crate::config::Rule;
use crate::model::network::Scaling;
use crate::model::{Model, Thresholds};
use crate::scores::{Scores, logit};
use crate::training::linear;
use crate::training::metrics::Outcomes;
use crate::training::planting::Pool;
use crate::training::progress::Progress;
use crate::training::trials;
use crate::training::window::Label;

const FEWEST_WINDOWS: usize = 100;
const MOST_WINDOWS: usize = 4000;
/// The probabilities are right for a draft with about this many sentences to a fault.
pub const SENTENCES_PER_FAULT: f64 = 12.0;

/// The shares of sound sentences that each sensitivity may flag.
const BUDGETS: [f32; 3] = [0.0025, 0.007, 0.02];

/// With a window for every two sentences, each is drawn about ten times. More would only repeat them.
pub fn window_count(unseen: &Pool<'_>) -> usize {
    (unseen.passages().map(|passage| passage.len()).sum::<usize>() / 2).clamp(FEWEST_WINDOWS, MOST_WINDOWS)
}

pub fn thresholds(model: &Model, unseen: &Pool<'_>, seed: u64) -> Thresholds {
    let windows = window_count(unseen);
    let alarms = trials::run(!seed, 0..windows, &Progress::start("Setting thresholds", windows), |rng| {
        let window = unseen.window(40, rng);
        let plain = window.score(model).into_iter().filter(|&(index, _)| window.is_plain(index));
        plain.map(|(_, scores)| (scores.likeliest_fault(), false)).collect()
    });
    let clean: Outcomes = alarms.into_iter().collect();
    let [low, normal, high] = BUDGETS.map(|budget| clean.threshold(budget));
    Thresholds { low, normal, high }
}

/// The scalings that turn the scores of `raw`, which has none yet, into probabilities.
pub fn scalings(raw: &Model, unseen: &Pool<'_>, seed: u64) -> Result<[Scaling; 4]> {
    let windows = window_count(unseen);
    let progress = Progress::start("Calibrating", windows);
    let lines: Vec<(Scores, Label, bool)> = trials::run(!seed, windows..2 * windows, &progress, |rng| {
        let window = unseen.faulty_window(SENTENCES_PER_FAULT, rng);
        let labelled = |(index, scores): (usize, Scores)| {
            (scores, window.lines[index].label, window.lines[index].opens_paragraph)
        };
        window.score(raw).into_iter().map(labelled).collect()
    });
    let fault = |wanted: Label, score: fn(&Scores) -> Option<f32>| {
        let counts = |label: Label| {
            label != Label::Unclear
                && (wanted != Label::MissingLink || matches!(label, Label::Sound | Label::MissingLink))
        };
        let labelled = lines.iter().filter(|(_, label, _)| counts(*label));
        scaling(labelled.filter_map(|(scores, label, _)| Some((score(scores)?, *label == wanted))))
    };
    let sound = lines.iter().filter(|(_, label, _)| *label == Label::Sound);
    Ok([
        fault(Label::OffTopic, |scores| scores.get(Rule::OffTopic))?,
        fault(Label::Misplaced, |scores| scores.get(Rule::Misplaced))?,
        fault(Label::MissingLink, |scores| scores.get(Rule::MissingLink))?,
        scaling(sound.filter_map(|(scores, _, opens)| Some((scores.get(Rule::ParagraphBreak)?, *opens))))?,
    ])
}

fn scaling(cases: impl Iterator<Item = (f32, bool)>) -> Result<Scaling> {
    linear::platt_scaling(cases.map(|(probability, truth)| (logit(probability), truth)))
}
