//! Yokono and Okumura's feature vectors for a segment: a target sentence and its context.

use serde::{Deserialize, Serialize};

use super::chains;
use super::grid::{Grid, Roles};
use crate::language::{Parsed, Relation};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum FeatureSet {
    /// Transitions from each context sentence to the target
    Each,
    /// The entity grid with topics, connectives and lexical chains
    ExtEg,
    /// Barzilay and Lapata's entity grid
    OrgEg,
}

/// Ichikawa's groups of connectives.
const GROUPS: usize = 3;
const LOGICAL: usize = 0;
const MULTI_ANGLE: usize = 1;
const EXPANDING: usize = 2;

/// A sentence with no connective is 連鎖, which is expanding.
fn group(parsed: &Parsed) -> usize {
    match parsed.cues.connective.map(|connective| connective.relation) {
        Some(Relation::Consequence | Relation::Contrast) => LOGICAL,
        Some(Relation::Addition | Relation::Comparison | Relation::Shift) => MULTI_ANGLE,
        _ => EXPANDING,
    }
}

impl FeatureSet {
    /// The roles, the groups of connectives and the grids that it tells apart.
    fn distinctions(self) -> (Roles, usize, usize) {
        if self == Self::OrgEg { (Roles::Original, 1, 1) } else { (Roles::WithTopic, GROUPS, 2) }
    }

    pub fn width(self, context: usize) -> usize {
        let (roles, groups, grids) = self.distinctions();
        let transitions = if self == Self::Each {
            context * roles.count().pow(2)
        } else {
            roles.count().pow(2) + roles.count().pow(3)
        };
        grids * groups * transitions
    }
}

fn chain_grid(segment: &[&Parsed]) -> Grid {
    let chains = chains::of_nouns(segment.iter().copied());
    let members =
        (0..).zip(&chains).flat_map(|(id, chain)| chain.members.iter().map(move |member| (id, member)));
    Grid::new(
        members.map(|(id, member)| (id, member.sentence, segment[member.sentence].words[member.word].role)),
    )
}

/// The probabilities of sentence 2-grams and 3-grams, worked out apart for each group of their last sentence.
fn add_ngrams(grid: &Grid, groups: &[usize], roles: Roles, values: &mut [f32]) {
    let (pairs, triples) = (roles.count().pow(2), roles.count().pow(3));
    let rows: Vec<usize> = (0..groups.len()).collect();
    for (length, offset) in [(2, 0), (3, pairs)] {
        for ngram in rows.windows(length) {
            let start = groups[ngram[length - 1]] * (pairs + triples) + offset;
            let in_group =
                groups[length - 1..].iter().filter(|&&group| group == groups[ngram[length - 1]]).count();
            grid.add_transitions(ngram, roles, 1.0 / in_group as f32, &mut values[start..]);
        }
    }
}

pub fn vector(segment: &[&Parsed], set: FeatureSet, context: usize) -> Vec<f32> {
    let (roles, group_count, grid_count) = set.distinctions();
    let groups: Vec<usize> = segment.iter().map(|parsed| group(parsed) % group_count).collect();
    let mut values = vec![0.0; set.width(context)];
    let per_grid = values.len() / grid_count;
    let grids = [|segment: &[&Parsed]| Grid::of_nouns(segment.iter().copied()), chain_grid];
    for (values, grid) in values.chunks_mut(per_grid).zip(grids) {
        let (grid, target) = (grid(segment), segment.len() - 1);
        if set == FeatureSet::Each {
            for (source, values) in (0..target).rev().zip(values.chunks_mut(per_grid / context)) {
                grid.add_transitions(
                    &[source, target],
                    roles,
                    1.0,
                    &mut values[groups[target] * roles.count().pow(2)..],
                );
            }
        } else {
            add_ngrams(&grid, &groups, roles, values);
        }
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language::Japanese;
    use crate::language::Role::{self, Absent as N, Object as O, Other as X, Subject as S, Topic};

    /// Yokono and Okumura's table 1. Down its columns: S-X-, OS--, -OS-, ---S.
    fn table_1() -> Grid {
        Grid::new([(1, 0, S), (1, 2, X), (2, 0, O), (2, 1, S), (3, 1, O), (3, 2, S), (4, 3, S)].into_iter())
    }

    fn assert_counts(values: &[f32], roles: Roles, total: f32, expected: &[(&[Role], f32)]) {
        let mut wanted = vec![0.0; values.len()];
        expected
            .iter()
            .for_each(|(sequence, count)| wanted[roles.transition(sequence.iter().copied())] = count / total);
        assert!(values.iter().zip(&wanted).all(|(a, b)| (a - b).abs() < 1e-6), "{values:?}");
    }

    #[test]
    fn table_1_gives_its_transitions() {
        let mut values = [0.0; 80];
        add_ngrams(&table_1(), &[0; 4], Roles::Original, &mut values);
        let pairs: [(&[Role], f32); 7] = [
            (&[S, N], 3.0),
            (&[N, X], 1.0),
            (&[X, N], 1.0),
            (&[O, S], 2.0),
            (&[N, N], 3.0),
            (&[N, O], 1.0),
            (&[N, S], 1.0),
        ];
        assert_counts(&values[..16], Roles::Original, 12.0, &pairs);
        let triples: [&[Role]; 8] =
            [&[S, N, X], &[N, X, N], &[O, S, N], &[S, N, N], &[N, O, S], &[N, N, N], &[N, N, S], &[O, S, N]];
        let counted = triples.map(|triple| (triple, if triple == [O, S, N] { 2.0 } else { 1.0 }));
        assert_counts(&values[16..], Roles::Original, 8.0, &counted);
    }

    /// In the paper's example, そして joins s1 and s2, so those four transitions are counted apart.
    #[test]
    fn a_connective_sets_its_transitions_apart() {
        let mut values = [0.0; 450];
        add_ngrams(&table_1(), &[2, 1, 2, 2], Roles::WithTopic, &mut values);
        assert_counts(&values[..25], Roles::WithTopic, 12.0, &[]);
        assert_counts(
            &values[150..175],
            Roles::WithTopic,
            4.0,
            &[(&[S, N], 1.0), (&[O, S], 1.0), (&[N, O], 1.0), (&[N, N], 1.0)],
        );
    }

    #[test]
    fn each_relates_every_context_sentence_to_the_target() {
        let sentences = ["猫が鳴く。", "雨を見る。", "猫は眠る。"].map(|text| Japanese.parse(text));
        let values = vector(&sentences.each_ref(), FeatureSet::Each, 2);
        assert_counts(&values[50..75], Roles::WithTopic, 2.0, &[(&[N, Topic], 1.0), (&[O, N], 1.0)]);
        assert_counts(&values[125..150], Roles::WithTopic, 2.0, &[(&[S, Topic], 1.0), (&[N, N], 1.0)]);
    }
}
