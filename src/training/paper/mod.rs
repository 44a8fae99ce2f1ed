//! Trains the papers' models, and reruns their experiments.

mod coherence;
pub mod coherence_tables;
mod segmentation;
pub mod segmentation_tables;
mod validation;

pub use coherence::Setup;

use anyhow::{Context, Result};

use super::corpus::Corpus;
use super::network::calibration;
use super::planting::Pool;
use super::progress::Progress;
use super::window::Label;
use super::{linear, random};
use crate::model::paper::Paper;
use crate::model::{Method, Model, Thresholds};
use coherence::Threshold;
use segmentation::{Design, Target};

const MOST_TEXTS: usize = 600;

/// The segmenter is regression S2 with clusters.
pub fn train(corpus: &Corpus, setup: Setup, seed: u64) -> Result<Model> {
    let is_held_out = &corpus.hold_out()?;
    let too_few =
        "too little data: this needs runs of 17 sentences to train on, and other documents to set thresholds";
    let training = coherence::pool(corpus, |passage| !is_held_out(passage)).context(too_few)?;
    let unseen = Pool::new(&[corpus], 0.25, is_held_out).context(too_few)?;

    let stage = format!("Fitting the segment classifier on {} examples", setup.examples);
    let coherence = coherence::fit(
        &training,
        setup,
        Threshold::Tuned,
        &[1, 2],
        &mut random(seed, 0),
        &Progress::start(&stage, coherence::FITTING_STAGES),
    )?;
    let tests = coherence::texts(&training, &[1, 2], &mut random(seed, 1));
    let judged =
        tests.iter().flat_map(|text| coherence.values(&text.parsed()).into_iter().zip(&text.lines[1..]));
    let coherence_scaling =
        linear::platt_scaling(judged.map(|(value, line)| (value, line.label == Label::MissingLink)))?;

    let texts = segmentation::texts(corpus, |passage| !is_held_out(passage), MOST_TEXTS, seed)?;
    eprintln!("Fitting the segmenter on {} texts", texts.len());
    let texts: Vec<&segmentation::Text> = texts.iter().collect();
    let segmenter =
        segmentation::fit(&texts, validation::choose_threshold(&texts, Design::new(Target::S2))?)?;
    let judged = texts
        .iter()
        .flat_map(|text| segmenter.values(&text.joints).into_iter().zip(text.boundaries.iter().copied()));
    let segmenter_scaling = linear::platt_scaling(judged)?;

    let method = Method::Paper(Paper { coherence, coherence_scaling, segmenter, segmenter_scaling });
    let model = Model { language: corpus.language, thresholds: Thresholds::default(), method };
    Ok(Model { thresholds: calibration::thresholds(&model, &unseen, seed), ..model })
}
