//! Lets the papers' models take up a section from the middle, with the result of reading all of it.
//!
//! They read from the start, and an edit can sway any later verdict or chain. It seldom sways many, so
//! reading stops once the traces come out as they did before.

use std::sync::Arc;

use super::paper::Paper;
use crate::features::chains::{self, Member};
use crate::features::surface::{self, Parameters};
use crate::language::Parsed;
use crate::scores::Scores;

/// A trace follows from this many traces before it, and as many sentences on each side.
pub const REACH: usize = chains::REACH;
/// Sentences read at once: those on each side of a small edit, and enough more to see that it has died out.
const STRIDE: usize = 3 * REACH + 6;

/// What the reading had worked out at one sentence.
#[derive(Clone, Default, PartialEq)]
pub struct Trace {
    incoherence: f32,
    joint: Parameters,
    /// As `chains::settled` gives them.
    nouns: Arc<[Member]>,
}

impl Paper {
    /// Brings a section's traces up to date. All within `REACH` of an edit must be stale.
    pub fn retrace(&self, section: &[&Parsed], traces: &mut [Trace], is_stale: impl Fn(usize) -> bool) {
        let (mut next, mut has_died_out) = (0, true);
        while next < section.len() {
            if has_died_out && !is_stale(next) {
                next += 1;
                continue;
            }
            let fresh = self.read_on(section, &traces[..next]);
            let read = next..next + fresh.len();
            let is_as_before = |(index, trace): (usize, &Trace)| !is_stale(index) && traces[index] == *trace;
            has_died_out = read.clone().zip(&fresh).rev().take(REACH).all(is_as_before);
            next = read.end;
            traces[read].clone_from_slice(&fresh);
        }
    }

    /// The traces that come next after `before`.
    fn read_on(&self, section: &[&Parsed], before: &[Trace]) -> Vec<Trace> {
        let first = before.len().saturating_sub(REACH);
        let (known, text) =
            (&before[first..], &section[first..section.len().min(before.len() + STRIDE + REACH)]);
        let wanted = known.len()..text.len().min(known.len() + STRIDE);

        let settled = known
            .iter()
            .enumerate()
            .flat_map(|(sentence, trace)| trace.nouns.iter().map(move |&noun| Member { sentence, ..noun }));
        let unread = (known.len()..text.len()).flat_map(|sentence| chains::nouns(sentence, text[sentence]));
        let chains = chains::build(settled.chain(unread));
        let (joints, nouns) = (surface::joints_given(text, &chains), chains::settled(&chains, text.len()));

        let known_values = known.iter().skip(1).map(|trace| trace.incoherence).collect();
        let values = self.coherence.values_after(known_values, &text[..wanted.end]);
        let trace = |index: usize| {
            let (incoherence, joint) =
                index.checked_sub(1).map(|joint| (values[joint], joints[joint])).unwrap_or_default();
            Trace { incoherence, joint, nouns: nouns[index].as_slice().into() }
        };
        wanted.map(trace).collect()
    }

    /// What `score` gives for the section that left these traces.
    pub fn score_traces(&self, traces: &[Trace]) -> Vec<Scores> {
        let (values, joints): (Vec<f32>, Vec<Parameters>) =
            traces.iter().skip(1).map(|trace| (trace.incoherence, trace.joint)).unzip();
        self.scores(&values, &joints)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language::Japanese;
    use crate::model::Models;

    const LENGTH: usize = 400;

    /// One chain runs through the text, and has a modifier only at its two ends. Returns whether the
    /// last joint's scores changed, and how many sentences were read again.
    fn replace(edited: usize, replacement: &str) -> (bool, usize) {
        let paper = Models::Paper.paper(Japanese).unwrap();
        let [red, plain, replacement] =
            ["赤い猫が鳴く。", "猫が鳴く。", replacement].map(|text| Japanese.parse(text));
        let mut section = vec![&plain; LENGTH];
        (section[0], section[LENGTH - 1]) = (&red, &red);
        let mut before = vec![Trace::default(); LENGTH];
        paper.retrace(&section, &mut before, |_| true);
        assert_eq!(paper.score_traces(&before), paper.score(&section));

        section[edited] = &replacement;
        let mut after = before.clone();
        paper.retrace(&section, &mut after, |index| index.abs_diff(edited) <= REACH);
        assert_eq!(paper.score_traces(&after), paper.score(&section));
        let read_again = before.iter().zip(&after).filter(|(old, new)| !Arc::ptr_eq(&old.nouns, &new.nouns));
        (paper.score_traces(&before).last() != paper.score_traces(&after).last(), read_again.count())
    }

    #[test]
    fn an_edit_that_dies_out_is_read_in_one_stride() {
        assert_eq!(replace(100, "猫が眠る。"), (false, STRIDE));
    }

    #[test]
    fn an_edit_is_followed_as_far_as_its_chain_carries_it() {
        assert_eq!(replace(100, "白い猫が鳴く。"), (true, LENGTH - 100 + REACH));
    }
}
