//! Mochizuki et al.'s segmenter: regression targets, clusters of texts, and removal of parameters.

use anyhow::{Result, ensure};
use rand::prelude::*;

use crate::features::surface::{self, GROUPS, PARAMETERS, Parameters};
use crate::model::paper::{Cluster, Linear, Segmenter, dot};
use crate::training::corpus::{Corpus, Passage};
use crate::training::metrics::mean;
use crate::training::{linear, random};

pub const FOLDS: usize = 3;
const SHORTEST_TEXT: usize = 12;
const LONGEST_TEXT: usize = 50;

/// Table 1. The paper multiplies every weight by the number of sentences, which changes no ranking.
pub const HAND_WEIGHTS: Parameters = [
    0.25, 0.15, -0.25, 0.15, -3.5, -3.5, -0.1, -0.5, -0.5, 0.1, -0.15, -0.15, -0.15, -0.1, -0.15, -0.15,
    -0.25, -0.3, 0.2, 1.0, 1.0, 0.1, 0.1,
];
/// Multiples of the mean similarity between texts.
pub const THRESHOLDS: [f32; 9] = [0.6, 0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.3, 1.4];

pub struct Text {
    pub group: u32,
    pub joints: Vec<Parameters>,
    pub boundaries: Vec<bool>,
}

/// Passages with at least three paragraphs, of two sentences or more on average.
pub fn texts(
    corpus: &Corpus,
    wanted: impl Fn(&Passage) -> bool,
    most: usize,
    seed: u64,
) -> Result<Vec<Text>> {
    let text = |passage: &Passage| {
        let length = passage.len().min(LONGEST_TEXT);
        let boundaries: Vec<bool> =
            passage.marks[1..length].iter().map(|marks| marks.opens_paragraph).collect();
        let suits = length >= SHORTEST_TEXT
            && (2..length / 2).contains(&boundaries.iter().filter(|&&opens| opens).count());
        suits.then(|| Text {
            group: passage.group,
            joints: surface::joints(&passage.parsed[..length].iter().collect::<Vec<_>>()),
            boundaries,
        })
    };
    let (mut rng, mut texts) = (random(seed, 2), Vec::new());
    for source in &corpus.sources {
        let mut passages: Vec<&Passage> = source.passages.iter().filter(|passage| wanted(passage)).collect();
        passages.shuffle(&mut rng);
        texts.extend(passages.into_iter().filter_map(text).take(most / corpus.sources.len()));
    }
    let groups = texts.iter().map(|text| text.group).collect::<foldhash::HashSet<u32>>().len();
    ensure!(
        groups >= FOLDS * FOLDS,
        "too little data: the segmenter needs {} documents with {SHORTEST_TEXT} sentences in three paragraphs, and found {groups}",
        FOLDS * FOLDS
    );
    Ok(texts)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    S1,
    S2,
    S11,
    S12,
}

impl Target {
    fn values(self, boundaries: &[bool]) -> Vec<f32> {
        let places: Vec<usize> = (0..boundaries.len()).filter(|&joint| boundaries[joint]).collect();
        let peak = if matches!(self, Self::S1 | Self::S11) {
            boundaries.len() as f32 / places.len() as f32
        } else {
            10.0
        };
        let value = |joint: usize| {
            let distance = places.iter().map(|place| place.abs_diff(joint)).min().unwrap_or(usize::MAX);
            let halved = peak * 0.5_f32.powf(distance as f32);
            if distance == 0 || matches!(self, Self::S11 | Self::S12) && halved > 1.0 { halved } else { -1.0 }
        };
        (0..boundaries.len()).map(value).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Removal {
    Nothing,
    /// Parameters that never occur in more than this share of the texts.
    Rare(f32),
    /// Groups, numbered from 1 as in the paper.
    Groups(&'static [usize]),
}

impl Removal {
    /// The rows of the paper's tables 8 and 9.
    pub fn all() -> impl Iterator<Item = Self> {
        const SETS: [&[usize]; 15] = [
            &[2],
            &[3],
            &[5],
            &[4],
            &[2, 3],
            &[2, 5],
            &[2, 4],
            &[2, 3, 5],
            &[2, 3, 4],
            &[2, 4, 5],
            &[3, 5],
            &[3, 4],
            &[3, 4, 5],
            &[4, 5],
            &[2, 3, 4, 5],
        ];
        (1..=9_u8).map(|tenths| Self::Rare(f32::from(tenths) / 10.0)).chain(SETS.map(Self::Groups))
    }

    fn kept(self, profiles: &[Parameters]) -> Vec<usize> {
        let keeps = |parameter: &usize| match self {
            Self::Nothing => true,
            Self::Rare(share) => {
                mean(profiles.iter().map(|profile| f32::from(profile[*parameter] == 0.0))) <= share
            }
            Self::Groups(groups) => !groups.iter().any(|group| GROUPS[group - 1].contains(parameter)),
        };
        (0..PARAMETERS).filter(keeps).collect()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Design {
    pub target: Target,
    pub removal: Removal,
    /// Without one, texts are not clustered.
    pub threshold: Option<f32>,
}

impl Design {
    pub fn new(target: Target) -> Self {
        Self { target, removal: Removal::Nothing, threshold: None }
    }
}

/// Average linkage: merges the most similar clusters until none are as similar as `threshold`.
fn cluster(mut similarity: Vec<Vec<f32>>, threshold: f32) -> Vec<Vec<usize>> {
    let mut clusters: Vec<Vec<usize>> = (0..similarity.len()).map(|text| vec![text]).collect();
    let mut live: Vec<usize> = (0..clusters.len()).collect();
    loop {
        let pairs = (0..live.len())
            .flat_map(|place| live[..place].iter().map(move |&a| (a, place)))
            .map(|(a, place)| (similarity[live[place]][a], a, place));
        let Some((_, kept, place)) =
            pairs.filter(|pair| pair.0 >= threshold).max_by(|x, y| x.0.total_cmp(&y.0))
        else {
            break;
        };
        let merged = live.remove(place);
        let members = std::mem::take(&mut clusters[merged]);
        let share = members.len() as f32 / (members.len() + clusters[kept].len()) as f32;
        for &other in &live {
            let average = (1.0 - share) * similarity[kept][other] + share * similarity[merged][other];
            (similarity[kept][other], similarity[other][kept]) = (average, average);
        }
        clusters[kept].extend(members);
    }
    clusters.retain(|members| !members.is_empty());
    clusters
}

fn regress(texts: &[&Text], target: Target, kept: &[usize]) -> Result<Linear> {
    let rows: Vec<Vec<f32>> = texts
        .iter()
        .flat_map(|text| &text.joints)
        .map(|joint| kept.iter().map(|&parameter| joint[parameter]).collect())
        .collect();
    let fit = linear::least_squares(&rows, texts.iter().flat_map(|text| target.values(&text.boundaries)))?;
    let mut weights = vec![0.0; PARAMETERS];
    kept.iter().zip(fit.weights).for_each(|(&parameter, weight)| weights[parameter] = weight);
    Ok(Linear { weights, ..fit })
}

pub fn fit(texts: &[&Text], design: Design) -> Result<Segmenter> {
    let mut profiles: Vec<Parameters> = texts.iter().map(|text| surface::profile(&text.joints)).collect();
    let kept = design.removal.kept(&profiles);
    let global = regress(texts, design.target, &kept)?;
    let Some(multiple) = design.threshold else { return Ok(Segmenter { global, ..Segmenter::default() }) };

    for profile in &mut profiles {
        *profile =
            std::array::from_fn(|parameter| if kept.contains(&parameter) { profile[parameter] } else { 0.0 });
    }
    let similarity: Vec<Vec<f32>> =
        profiles.iter().map(|a| profiles.iter().map(|b| dot(a, b)).collect()).collect();
    let threshold =
        multiple * mean(similarity.iter().enumerate().flat_map(|(text, row)| row[..text].iter().copied()));
    let weigh = |members: Vec<usize>| {
        let own: Vec<&Text> = members.iter().map(|&text| texts[text]).collect();
        // With no more joints than weights, the regression has no unique answer.
        let determined = own.iter().map(|text| text.joints.len()).sum::<usize>() > kept.len() + 1;
        let weights = if determined { regress(&own, design.target, &kept)? } else { global.clone() };
        Ok(Cluster {
            centre: surface::profile(&members.iter().map(|&text| profiles[text]).collect::<Vec<_>>()),
            weights,
        })
    };
    let clusters = cluster(similarity, threshold).into_iter().map(weigh).collect::<Result<_>>()?;
    Ok(Segmenter { global, clusters, threshold })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_four_targets_follow_the_paper() {
        let boundaries = [false, true, false, false, false, false, false, false, false, true, false, false];
        let start = |target: Target| target.values(&boundaries)[..6].to_vec();
        assert_eq!(start(Target::S1), [-1.0, 6.0, -1.0, -1.0, -1.0, -1.0]);
        assert_eq!(start(Target::S2), [-1.0, 10.0, -1.0, -1.0, -1.0, -1.0]);
        assert_eq!(start(Target::S11), [3.0, 6.0, 3.0, 1.5, -1.0, -1.0]);
        assert_eq!(start(Target::S12), [5.0, 10.0, 5.0, 2.5, 1.25, -1.0]);
    }

    #[test]
    fn clusters_merge_by_their_average_similarity() {
        // After 0 and 1 merge, 2 is (8 + 1) / 2 from them: single linkage would take it at 5.
        let similarity = || vec![vec![0.0, 9.0, 8.0], vec![9.0, 0.0, 1.0], vec![8.0, 1.0, 0.0]];
        assert_eq!(cluster(similarity(), 5.0), [vec![0, 1], vec![2]]);
        assert_eq!(cluster(similarity(), 4.0), [vec![0, 1, 2]]);
    }

    #[test]
    fn removal_by_group_matches_table_3() {
        let kept = Removal::Groups(&[2, 4, 5]).kept(&[]);
        assert_eq!(
            kept.iter().map(|parameter| parameter + 1).collect::<Vec<_>>(),
            [1, 2, 3, 4, 11, 12, 13, 19, 20, 21, 22, 23]
        );
    }
}
