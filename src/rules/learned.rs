//! The learned rules share one verdict: whether a sentence is faulty, and then which name fits.

use super::{Detector, Finding, LEARNED};
use crate::close::MOST_LINES;
use crate::config::{Rule, Settings};
use crate::messages::Message;
use crate::scores::Score;
use crate::scoring::{SHADOW, Scored};

/// A finding may name any other sentence of its window.
pub const DETECTOR: Detector = Detector { rule: None, margin: MOST_LINES + SHADOW, detect };

/// A rule whose score a model gives under the rule's own name.
pub struct Learned {
    pub rule: Rule,
    /// What to tell the writer, or nothing if this cannot be the sentence's fault.
    pub explain: fn(&Scored, usize) -> Option<Explanation>,
}

pub struct Explanation {
    pub warning: Finding,
    /// The same doubt, put less surely, for the review.
    pub question: Message,
}

impl Finding {
    pub(super) fn or_ask(self, question: Message) -> Option<Explanation> {
        Some(Explanation { warning: self, question })
    }
}

/// The likeliest fault that a rule can explain.
fn likeliest(scored: &Scored, index: usize) -> Option<Explanation> {
    let scores = scored.scores(index);
    scores.suspects().into_iter().find_map(|(rule, probability)| {
        let mut explanation = (LEARNED.iter().find(|learned| learned.rule == rule)?.explain)(scored, index)?;
        explanation.warning.confidence = Some(scores.get(Score::Doubt).unwrap_or(probability));
        Some(explanation)
    })
}

fn detect(scored: &Scored, index: usize, settings: &Settings) -> Option<Finding> {
    if scored.awaits_verdict(index) {
        return None;
    }
    let scores = scored.scores(index);
    let (alarm, least) = (scores.get(Score::Alarm)?, scored.thresholds(index, settings.sensitivity));
    if alarm <= least.get(Score::Alarm)? {
        return None;
    }
    let warning = likeliest(scored, index)?.warning;
    (scores.get(warning.rule)? >= least.get(warning.rule)?).then_some(warning)
}

/// The sentence's likeliest fault as a question, however unlikely it is.
pub fn question(scored: &Scored, index: usize) -> Option<Finding> {
    likeliest(scored, index).map(|Explanation { warning, question }| Finding { message: question, ..warning })
}
