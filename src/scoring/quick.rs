//! Runs the quick scorer: on what an edit made stale, and on arrangements that a fix might make.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::{Scored, Staleness};
use crate::config::Sensitivity;
use crate::essay::{BATCH, map_batches};
use crate::features::Placed;
use crate::model::Scorer;
use crate::scores::{Score, Scores};

/// A shorter section gives the quick scorer too little to warn on.
pub const FEWEST_SENTENCES: usize = 5;
/// A fault upsets the scores of sentences this near.
pub const SHADOW: usize = 2;

/// The sentences near an edit that a close reading will judge. No warning waits for their quick scores,
/// so those are worked out when they are first asked for.
#[derive(Default)]
pub(super) struct Postponed {
    sentences: Vec<usize>,
    scores: OnceLock<Vec<Scores>>,
}

impl Postponed {
    fn place_of(&self, index: usize) -> Option<usize> {
        self.sentences.binary_search(&index).ok()
    }
}

impl Scored {
    pub fn quick_scorer(&self, index: usize) -> &dyn Scorer {
        self.scorers.quick(self.essay.language(index))
    }

    pub fn quick_scores(&self, index: usize) -> &Scores {
        let Postponed { sentences, scores } = &*self.postponed;
        let score = || self.batches(sentences).flat_map(|batch| self.score_batch(batch)).collect();
        self.postponed.place_of(index).map_or(&self.quick[index], |place| &scores.get_or_init(score)[place])
    }

    /// Its quick scores, if they have been worked out.
    fn known_quick_scores(&self, index: usize) -> Option<Scores> {
        match self.postponed.place_of(index) {
            Some(place) => Some(self.postponed.scores.get()?[place]),
            None => Some(self.quick[index]),
        }
    }

    fn batches<'a>(&self, sentences: &'a [usize]) -> impl Iterator<Item = &'a [usize]> {
        let runs = sentences.chunk_by(|&a, &b| a + 1 == b && !self.essay.marks(b).opens_section);
        runs.flat_map(|run| run.chunks(BATCH))
    }

    fn score_batch(&self, batch: &[usize]) -> Vec<Scores> {
        let (first, last, scorer) = (batch[0], batch[batch.len() - 1], self.quick_scorer(batch[0]));
        let prose = &self.essay.prose;
        let context = prose.nearby(first, scorer.reach()).start..prose.nearby(last, scorer.reach()).end;
        scorer.score(&self.run(context.clone()), first - context.start..last + 1 - context.start)
    }

    pub fn placed(&self, index: usize) -> Placed<'_> {
        let marks = self.essay.marks(index);
        Placed {
            parsed: self.essay.parsed(index),
            encoding: &self.prepared[index].encoding,
            opens_section: marks.opens_section,
            opens_paragraph: marks.opens_paragraph,
        }
    }

    pub fn run(&self, sentences: Range<usize>) -> Vec<Placed<'_>> {
        sentences.map(|index| self.placed(index)).collect()
    }

    /// The run as it would be with one sentence taken out.
    pub fn run_without(&self, sentences: Range<usize>, removed: usize) -> Vec<Placed<'_>> {
        let inherit = |index: usize| {
            let mut placed = self.placed(index);
            placed.opens_paragraph |= index == removed + 1 && self.essay.marks(removed).opens_paragraph;
            placed
        };
        sentences.filter(|&index| index != removed).map(inherit).collect()
    }

    pub fn is_too_short_to_judge(&self, index: usize) -> bool {
        !self.is_read_closely(index)
            && self.essay.prose.nearby(index, FEWEST_SENTENCES).len() < FEWEST_SENTENCES
    }

    pub(super) fn score_quickly(
        &mut self,
        staleness: &mut Staleness,
        previous: Option<&Self>,
        cancelled: &AtomicBool,
    ) -> Result<()> {
        let (mut scores, mut stale) = (Vec::with_capacity(self.essay.len()), Vec::new());
        for index in 0..self.essay.len() {
            let kept = previous.and_then(|old| old.known_quick_scores(staleness.alignment.origin(index)?));
            if (kept.is_none() || staleness.is_stale(index, 0)) && self.paper(index).is_none() {
                stale.push(index);
            }
            scores.push(kept.unwrap_or_default());
        }
        self.traces = Arc::new(self.score_by_papers(&mut scores, staleness, previous, cancelled)?);
        if stale.len() <= BATCH && stale.iter().all(|&index| self.is_read_closely(index)) {
            self.postponed = Arc::new(Postponed { sentences: stale, scores: OnceLock::new() });
        } else {
            let batches = Vec::from_iter(self.batches(&stale));
            let fresh = map_batches(&batches, cancelled, |batch| self.score_batch(batch))?;
            stale.iter().zip(fresh).for_each(|(&index, fresh)| scores[index] = fresh);
        }
        for index in staleness.stale(SHADOW).filter(|&index| !self.is_read_closely(index)) {
            if !scores[index].is_empty() {
                scores[index] = scores[index].with(Score::Alarm, self.alarm(&scores, index));
            }
        }
        self.quick = Arc::new(scores);
        Ok(())
    }

    /// How likely a fault is, or would be if a more suspect neighbour were not there.
    fn alarm(&self, scores: &[Scores], index: usize) -> f32 {
        let (own, scorer) = (scores[index].likeliest_fault(), self.quick_scorer(index));
        // The quick scorers cannot be told that something stood between two sentences.
        if self.is_too_short_to_judge(index) || self.essay.marks(index).after_block {
            return 0.0;
        }
        let could_warn = Some(own) > scorer.thresholds(Sensitivity::High).get(Score::Alarm);
        let intrusion = |other: &usize| scores[*other].intrusion();
        let worse =
            self.essay.prose.nearby(index, SHADOW).filter(|other| could_warn && intrusion(other) > own);
        worse.max_by(|a, b| intrusion(a).total_cmp(&intrusion(b))).map_or(own, |intruder| {
            let context = self.essay.prose.nearby(index, scorer.reach());
            let place = index - context.start - usize::from(intruder < index);
            own.min(scorer.score(&self.run_without(context, intruder), place..place + 1)[0].likeliest_fault())
        })
    }
}
