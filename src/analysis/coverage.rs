//! Which sentences the learned rules judged. With no warnings, that is the difference between a
//! clean text and an unread one.

use std::collections::BTreeMap;

use super::Analysis;
use crate::config::Rule;

/// Why a sentence was not judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unjudged {
    SwitchedOff,
    Quoted,
    Unfinished,
    ShortSection,
    OpensSection,
    Overlong,
}

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    pub judged: usize,
    pub unjudged: BTreeMap<Unjudged, usize>,
}

impl Coverage {
    pub fn of(analysis: &Analysis) -> Self {
        let essay = &analysis.essay;
        let reason = |index: usize| {
            let mut learned = Rule::ALL.iter().filter(|rule| rule.is_learned_warning());
            let reasons = [
                (Unjudged::SwitchedOff, !learned.any(|&rule| analysis.applies(rule, index))),
                (Unjudged::Quoted, essay.marks(index).quoted),
                (Unjudged::Unfinished, !essay.marks(index).finished),
                (Unjudged::ShortSection, analysis.scored.is_too_short_to_judge(index)),
                (Unjudged::OpensSection, analysis.scored.scores(index).is_empty()),
            ];
            reasons.into_iter().find_map(|(reason, applies)| applies.then_some(reason))
        };
        let overlong = essay.prose.overlong.iter().map(|_| Some(Unjudged::Overlong));
        let mut coverage = Self::default();
        for reason in (0..essay.len()).map(reason).chain(overlong) {
            match reason {
                Some(reason) => *coverage.unjudged.entry(reason).or_default() += 1,
                None => coverage.judged += 1,
            }
        }
        coverage
    }

    pub fn add(&mut self, other: &Self) {
        self.judged += other.judged;
        other.unjudged.iter().for_each(|(&reason, count)| *self.unjudged.entry(reason).or_default() += count);
    }

    pub fn sentences(&self) -> usize {
        self.judged + self.unjudged.values().sum::<usize>()
    }
}
