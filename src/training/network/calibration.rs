//! Fits probabilities and thresholds on prose that training did not see.

use anyhow::Result;
use rayon::prelude::*;

use crate::language::Language;
use crate::model::network::{Network, Scaling};
use crate::model::{Method, Model, Scores, Thresholds, logit};
use crate::training::linear;
use crate::training::metrics::Outcomes;
use crate::training::planting::Pool;
use crate::training::random;
use crate::training::window::Label;

const WINDOWS: u64 = 4000;
/// The probabilities are right for a draft with about this many sentences to a fault.
pub const SENTENCES_PER_FAULT: f64 = 12.0;

/// The shares of sound sentences that each sensitivity may flag.
const BUDGETS: [f32; 3] = [0.0025, 0.007, 0.02];

pub fn thresholds(model: &Model, unseen: &Pool<'_>, seed: u64) -> Thresholds {
    let alarms = (0..WINDOWS).into_par_iter().flat_map_iter(|number| {
        let window = unseen.window(40, &mut random(!seed, number));
        window
            .score(model)
            .into_iter()
            .filter(move |&(index, _)| window.is_plain(index))
            .map(|(_, scores)| (scores.alarm(), false))
    });
    let clean: Outcomes = alarms.collect::<Vec<_>>().into_iter().collect();
    let [low, normal, high] = BUDGETS.map(|budget| clean.threshold(budget));
    Thresholds { low, normal, high }
}

pub fn calibrate(
    mut scorer: Network,
    connector: Network,
    language: Language,
    unseen: &Pool<'_>,
    seed: u64,
) -> Result<Model> {
    let raw = Model {
        language,
        thresholds: Thresholds::default(),
        method: Method::Network { scorer: scorer.clone(), connector: connector.clone() },
    };
    let judge = |number: u64| {
        let window = unseen.faulty_window(SENTENCES_PER_FAULT, &mut random(!seed, WINDOWS + number));
        window.score(&raw).into_iter().map(move |(index, scores)| {
            (scores, window.lines[index].label, window.lines[index].opens_paragraph)
        })
    };
    let lines: Vec<(Scores, Label, bool)> = (0..WINDOWS).into_par_iter().flat_map_iter(judge).collect();
    let fault = |wanted: Label, score: fn(&Scores) -> Option<f32>| {
        let counts = |label: Label| {
            label != Label::Unclear
                && (wanted != Label::MissingLink || matches!(label, Label::Sound | Label::MissingLink))
        };
        let labelled = lines.iter().filter(|(_, label, _)| counts(*label));
        scaling(labelled.filter_map(|(scores, label, _)| Some((score(scores)?, *label == wanted))))
    };
    let sound = lines.iter().filter(|(_, label, _)| *label == Label::Sound);
    scorer.calibration.scalings = [
        fault(Label::OffTopic, |scores| scores.off_topic)?,
        fault(Label::Misplaced, |scores| scores.misplaced)?,
        fault(Label::MissingLink, |scores| Some(scores.missing_link))?,
        scaling(sound.map(|(scores, _, opens)| (scores.paragraph_break, *opens)))?,
    ];
    let model = Model { method: Method::Network { scorer, connector }, ..raw };
    Ok(Model { thresholds: thresholds(&model, unseen, seed), ..model })
}

fn scaling(cases: impl Iterator<Item = (f32, bool)>) -> Result<Scaling> {
    linear::platt_scaling(cases.map(|(probability, truth)| (logit(probability), truth)))
}
