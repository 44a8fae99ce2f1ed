//! Runs the papers' models, which judge a section as a whole, on what an edit changed.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};

use super::{Scored, Staleness};
use crate::language::Language;
use crate::model::paper::{Paper, SCORED};
use crate::model::trace::Trace;
use crate::scores::Scores;

impl Scored {
    pub(super) fn paper(&self, index: usize) -> Option<&Paper> {
        self.scorers.quick.paper(self.essay.language(index))
    }

    /// Brings `scores` up to date, and returns every sentence's trace. An edit can change a score anywhere
    /// in its section, and those sentences become stale too.
    pub(super) fn score_by_papers(
        &self,
        scores: &mut [Scores],
        staleness: &mut Staleness,
        previous: Option<&Self>,
        cancelled: &AtomicBool,
    ) -> Result<Vec<Trace>> {
        if Language::ALL.iter().all(|&language| self.scorers.quick.paper(language).is_none()) {
            return Ok(Vec::new());
        }
        let kept = |index: usize| Some(previous?.traces[staleness.alignment.origin(index)?].clone());
        let mut traces = Vec::from_iter((0..scores.len()).map(|index| kept(index).unwrap_or_default()));
        let mut rescored = Vec::from_iter((0..scores.len()).map(|index| staleness.is_stale(index, 0)));
        for section in self.essay.prose.sections() {
            let is_edited = rescored[section.clone()].contains(&true);
            let Some(paper) = self.paper(section.start).filter(|_| is_edited) else { continue };
            ensure!(!cancelled.load(Ordering::Relaxed), "the analysis was cancelled");
            let parsed = Vec::from_iter(section.clone().map(|index| self.essay.parsed(index)));
            let traces = &mut traces[section.clone()];
            paper.retrace(&parsed, traces, |place| rescored[section.start + place]);
            for (index, fresh) in section.zip(paper.score_traces(traces)) {
                if rescored[index] || SCORED.iter().any(|&rule| scores[index].get(rule) != fresh.get(rule)) {
                    (scores[index], rescored[index]) = (fresh, true);
                }
            }
        }
        staleness.set_rescored(rescored);
        Ok(traces)
    }
}
