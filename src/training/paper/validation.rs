//! Cross-validation of the segmenter, and the choices that are made by it.

use anyhow::Result;
use rayon::prelude::*;

use super::segmentation::{Design, FOLDS, Removal, THRESHOLDS, Text, fit};
use crate::model::paper::Segmenter;
use crate::training::metrics::mean;

/// Mean recall and precision when the top third of each text's joints are proposed.
pub fn top_third(segmenter: &Segmenter, texts: &[&Text]) -> [f32; 2] {
    let measure = |text: &&Text| {
        let mut ranked: Vec<(f32, bool)> =
            segmenter.values(&text.joints).into_iter().zip(text.boundaries.iter().copied()).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let hits = |joints: &[(f32, bool)]| joints.iter().filter(|joint| joint.1).count() as f32;
        let proposed = &ranked[..ranked.len() / 3];
        [hits(proposed) / hits(&ranked), hits(proposed) / proposed.len() as f32]
    };
    let measured: Vec<[f32; 2]> = texts.iter().map(measure).collect();
    [0, 1].map(|which| mean(measured.iter().map(|pair| pair[which])))
}

/// Recall and precision on the training folds, and then on the evaluation folds. No group is split.
pub fn cross_validate(texts: &[&Text], fit: impl Fn(&[&Text]) -> Result<Segmenter>) -> Result<[f32; 4]> {
    let groups: Vec<u32> = texts
        .iter()
        .map(|text| text.group)
        .collect::<std::collections::BTreeSet<u32>>()
        .into_iter()
        .collect();
    let mut totals = [0.0; 4];
    for fold in 0..FOLDS {
        let (evaluation, training): (Vec<&Text>, Vec<&Text>) =
            texts.iter().partition(|text| groups.partition_point(|&g| g < text.group) % FOLDS == fold);
        let segmenter = fit(&training)?;
        let measured = [top_third(&segmenter, &training), top_third(&segmenter, &evaluation)];
        totals
            .iter_mut()
            .zip(measured.as_flattened())
            .for_each(|(total, value)| *total += value / FOLDS as f32);
    }
    Ok(totals)
}

/// The design with the best recall in a cross-validation of its own, so that no evaluation text has a say.
fn choose(texts: &[&Text], designs: Vec<Design>) -> Result<Design> {
    let recall = |design: Design| Ok((cross_validate(texts, |training| fit(training, design))?[2], design));
    let scored: Vec<(f32, Design)> = designs.into_par_iter().map(recall).collect::<Result<_>>()?;
    Ok(scored.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are designs to choose from").1)
}

pub fn choose_threshold(texts: &[&Text], design: Design) -> Result<Design> {
    choose(texts, THRESHOLDS.map(|multiple| Design { threshold: Some(multiple), ..design }).to_vec())
}

pub fn choose_removal(texts: &[&Text], design: Design) -> Result<Design> {
    choose(texts, Removal::all().map(|removal| Design { removal, ..design }).collect())
}
