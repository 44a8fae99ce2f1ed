//! Mochizuki et al.'s 23 parameters of a joint between two sentences.

use std::ops::Range;

use super::chains::{self, Chain, Points};
use crate::language::{Cues, Parsed, Relation};

pub const PARAMETERS: usize = 23;
pub type Parameters = [f32; PARAMETERS];

/// G1 to G7, counting parameters from 0: particles, connectives, anaphors, a missing subject,
/// repeated sentence types, changed modifiers and chains.
pub const GROUPS: [Range<usize>; 7] = [0..4, 4..10, 10..13, 13..14, 14..18, 18..19, 19..23];

/// The paper's order is 添加, 強調, 説明, 順接, 逆接, 転換.
fn connective_class(relation: Relation) -> usize {
    match relation {
        Relation::Addition => 0,
        Relation::Emphasis => 1,
        Relation::Restatement | Relation::Example | Relation::Supplement | Relation::Reason => 2,
        Relation::Consequence => 3,
        Relation::Contrast | Relation::Comparison => 4,
        Relation::Shift => 5,
    }
}

pub fn parameters(before: &Cues, after: &Cues, chains: Points) -> Parameters {
    let mut values = [0.0; PARAMETERS];
    let [particles, connectives, anaphors, subject, types, modifiers, links] = GROUPS;
    let markers = [after.topic_marker, before.topic_marker, after.subject_marker, before.subject_marker];
    values[particles].copy_from_slice(&markers.map(f32::from));
    if let Some(connective) = after.connective {
        values[connectives][connective_class(connective.relation)] = 1.0;
    }
    if let Some(series) = after.anaphor {
        values[anaphors][series as usize] = 1.0;
    }
    values[subject][0] = f32::from(!after.has_subject);
    values[types][after.sentence_type as usize] = f32::from(before.sentence_type == after.sentence_type);
    values[modifiers][0] = chains.changed_modifiers.into();
    values[links].copy_from_slice(
        &[chains.chain_starts, chains.chain_ends, chains.gap_starts, chains.gap_ends].map(f32::from),
    );
    values
}

/// The parameters of the joint before each sentence but the first.
pub fn joints(text: &[&Parsed]) -> Vec<Parameters> {
    joints_given(text, &chains::of_nouns(text.iter().copied()))
}

pub fn joints_given(text: &[&Parsed], chains: &[Chain]) -> Vec<Parameters> {
    let points = chains::points(chains, text.len());
    (1..text.len()).map(|after| parameters(&text[after - 1].cues, &text[after].cues, points[after])).collect()
}

/// What texts are clustered by: each parameter's mean over the joints.
pub fn profile(joints: &[Parameters]) -> Parameters {
    let add = |sums: Parameters, joint: &Parameters| std::array::from_fn(|which| sums[which] + joint[which]);
    joints.iter().fold([0.0; PARAMETERS], add).map(|sum| sum / joints.len().max(1) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language::Japanese;

    #[test]
    fn a_joint_sets_the_papers_parameters() {
        let [before, after] =
            ["雨が降っている。", "しかし、この傘は壊れている。"].map(|text| Japanese.parse(text).cues);
        let values = parameters(&before, &after, Points { chain_ends: 2, ..Points::default() });
        let set: Vec<_> =
            (1..=PARAMETERS).filter(|p| values[p - 1] != 0.0).map(|p| (p, values[p - 1])).collect();
        assert_eq!(set, [(1, 1.0), (4, 1.0), (9, 1.0), (12, 1.0), (15, 1.0), (21, 2.0)]);
    }
}
