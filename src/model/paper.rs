//! The two papers' models: Yokono and Okumura's segment classifier, and Mochizuki et al.'s segmenter.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::network::Scaling;
use crate::config::Rule;
use crate::features::grid;
use crate::features::segment::{self, FeatureSet};
use crate::features::surface::{self, PARAMETERS, Parameters};
use crate::language::Parsed;
use crate::scores::Scores;

/// The scores that they give.
pub const SCORED: [Rule; 2] = [Rule::MissingLink, Rule::ParagraphBreak];

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Linear {
    pub weights: Vec<f32>,
    pub intercept: f32,
}

impl Linear {
    pub fn value(&self, features: &[f32]) -> f32 {
        self.intercept + dot(&self.weights, features)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Coherence {
    pub features: FeatureSet,
    /// The most sentences of context.
    pub context: usize,
    /// Above 0 is incoherent.
    pub classifier: Linear,
}

/// Calls `is_incoherent` on each sentence but the first, in order, with the range of its segment.
/// The context never reaches back past a sentence that was judged incoherent.
pub fn judge_in_order(
    sentences: usize,
    context: usize,
    mut is_incoherent: impl FnMut(std::ops::RangeInclusive<usize>) -> bool,
) {
    let mut cut = 0;
    for target in 1..sentences {
        if is_incoherent(target.saturating_sub(context).max(cut)..=target) {
            cut = target;
        }
    }
}

impl Coherence {
    /// The classifier's value for each sentence but the first.
    pub fn values(&self, text: &[&Parsed]) -> Vec<f32> {
        self.values_after(Vec::with_capacity(text.len()), text)
    }

    /// The same, when the first `values` are known.
    pub fn values_after(&self, mut values: Vec<f32>, text: &[&Parsed]) -> Vec<f32> {
        judge_in_order(text.len(), self.context, |range| {
            let joint = range.end() - 1;
            if joint == values.len() {
                values.push(self.classifier.value(&segment::vector(
                    &text[range],
                    self.features,
                    self.context,
                )));
            }
            values[joint] > 0.0
        });
        values
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cluster {
    /// The mean of its texts' profiles. The inner product with it is the mean of those with them.
    pub centre: Parameters,
    pub weights: Linear,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Segmenter {
    pub global: Linear,
    pub clusters: Vec<Cluster>,
    /// A text less similar than this to every cluster gets the global weights.
    pub threshold: f32,
}

impl Segmenter {
    /// How readily the text breaks at each joint.
    pub fn values(&self, joints: &[Parameters]) -> Vec<f32> {
        let profile = surface::profile(joints);
        let similar = self.clusters.iter().map(|cluster| (dot(&cluster.centre, &profile), cluster));
        let nearest = similar
            .filter(|(similarity, _)| *similarity >= self.threshold)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let weights = nearest.map_or(&self.global, |(_, cluster)| &cluster.weights);
        joints.iter().map(|joint| weights.value(joint)).collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Paper {
    pub coherence: Coherence,
    pub coherence_scaling: Scaling,
    pub segmenter: Segmenter,
    pub segmenter_scaling: Scaling,
}

impl Paper {
    pub(super) fn validate(&self) -> Result<()> {
        const MOST_CLUSTERS: usize = 1000;
        let Coherence { features, context, classifier } = &self.coherence;
        ensure!(
            (1..grid::MOST_ROWS).contains(context),
            "its context is not between 1 and {}",
            grid::MOST_ROWS - 1
        );
        ensure!(
            classifier.weights.len() == features.width(*context),
            "its classifier has the wrong number of weights"
        );
        let mut regressions =
            self.segmenter.clusters.iter().map(|cluster| &cluster.weights).chain([&self.segmenter.global]);
        ensure!(
            regressions.all(|linear| linear.weights.len() == PARAMETERS),
            "its segmenter has the wrong number of weights"
        );
        ensure!(self.segmenter.clusters.len() <= MOST_CLUSTERS, "it has more than {MOST_CLUSTERS} clusters");
        Ok(())
    }

    /// Scores a whole section, since a text's cluster and its verdicts depend on all of it.
    pub fn score(&self, section: &[&Parsed]) -> Vec<Scores> {
        self.scores(&self.coherence.values(section), &surface::joints(section))
    }

    /// From the classifier's value and the parameters at each joint of a section.
    pub(super) fn scores(&self, values: &[f32], joints: &[Parameters]) -> Vec<Scores> {
        let scores = values.iter().zip(self.segmenter.values(joints)).map(|(&incoherence, breakability)| {
            let probabilities = [
                self.coherence_scaling.probability(incoherence),
                self.segmenter_scaling.probability(breakability),
            ];
            SCORED.into_iter().zip(probabilities).collect()
        });
        std::iter::once(Scores::NONE).chain(scores).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Yokono and Okumura's table 2: a context of two, and s3 is judged incoherent.
    #[test]
    fn context_is_cut_at_an_incoherent_sentence() {
        let mut contexts = Vec::new();
        judge_in_order(6, 2, |range| {
            contexts.push((*range.start()..*range.end()).collect::<Vec<_>>());
            *range.end() == 3
        });
        assert_eq!(contexts, [vec![0], vec![0, 1], vec![1, 2], vec![3], vec![3, 4]]);
    }

    #[test]
    fn a_text_unlike_every_cluster_gets_the_global_weights() {
        let constant = |intercept| Linear { weights: vec![0.0; PARAMETERS], intercept };
        let cluster = Cluster { centre: [1.0; PARAMETERS], weights: constant(7.0) };
        let segmenter = Segmenter { global: constant(2.0), clusters: vec![cluster], threshold: 20.0 };
        assert_eq!(segmenter.values(&[[1.0; PARAMETERS]]), [7.0]);
        assert_eq!(segmenter.values(&[[0.5; PARAMETERS]]), [2.0]);
    }
}
