//! `off-topic`, `misplaced` and `missing-link`: one verdict of the model, under the likeliest name.

use super::{Detector, Evidence, Finding};
use crate::config::{Rule, Sensitivity, Settings};
use crate::essay::Essay;
use crate::messages::Message;
use crate::model::{Scores, architecture};

/// A shorter section gives the model too little to go on.
pub const FEWEST_SENTENCES: usize = 5;
/// A fault upsets the scores of sentences this near.
const SHADOW: usize = 2;

pub const DETECTOR: Detector =
    Detector { rules: &[Rule::OffTopic, Rule::Misplaced, Rule::MissingLink], margin: SHADOW, detect };

/// Whether the sentence would pass, were its more suspect neighbour not there.
fn is_shadowed(essay: &Essay, index: usize, own: &Scores, threshold: f32) -> bool {
    let near = essay.prose.nearby(index, SHADOW).filter_map(|other| Some((other, essay.scores[other]?)));
    let worse = near
        .filter(|(_, scores)| scores.intrusion() > own.alarm())
        .max_by(|a, b| a.1.intrusion().total_cmp(&b.1.intrusion()));
    worse.is_some_and(|(intruder, _)| {
        let context = essay.prose.nearby(index, architecture::REACH);
        let place = index - context.start - usize::from(intruder < index);
        let rescored = essay.model(index).score(&essay.run_without(context, intruder), place..place + 1);
        rescored[0].is_none_or(|scores| scores.alarm() <= threshold)
    })
}

pub fn is_in_short_section(essay: &Essay, index: usize) -> bool {
    essay.prose.nearby(index, FEWEST_SENTENCES).len() < FEWEST_SENTENCES
}

fn quoted(terms: &[String]) -> Option<Message> {
    let message = match terms.get(1) {
        Some(second) => Message::new("two-terms").with("second", second.as_str()),
        None => Message::new("one-term"),
    };
    Some(message.with("first", terms.first()?.as_str()))
}

fn message(rule: Rule, evidence: &Evidence) -> Message {
    let (verdict, old) = match rule {
        Rule::OffTopic => (Message::new("off-topic"), &evidence.passage),
        Rule::Misplaced => (Message::new("misplaced"), &evidence.passage),
        _ => (Message::new("missing-link"), &evidence.before),
    };
    let Some(old) = quoted(old) else { return verdict };
    let explained = match quoted(&evidence.new) {
        None => Message::new("verdict-unlinked"),
        Some(new) if rule == Rule::MissingLink => Message::new("verdict-jump").with("new", new),
        Some(new) => Message::new("verdict-contrast").with("new", new),
    };
    explained.with("verdict", verdict).with("old", old)
}

fn detect(essay: &Essay, index: usize, settings: &Settings) -> Option<Finding> {
    let (scores, thresholds) = (essay.scores[index]?, essay.model(index).thresholds);
    let threshold = match settings.sensitivity {
        Sensitivity::Low => thresholds.low,
        Sensitivity::Normal => thresholds.normal,
        Sensitivity::High => thresholds.high,
    };
    if scores.alarm() <= threshold
        || is_in_short_section(essay, index)
        || is_shadowed(essay, index, &scores, threshold)
    {
        return None;
    }
    let rule = if scores.gap() > scores.intrusion() {
        Rule::MissingLink
    } else if scores.misplaced > scores.off_topic {
        Rule::Misplaced
    } else {
        Rule::OffTopic
    };
    let context = essay
        .prose
        .nearby(index, 1)
        .filter(|&other| other < index || other > index && rule != Rule::MissingLink);
    let finding = Finding::new(rule, message(rule, &Evidence::of(essay, index))).related_to(index, context);
    Some(Finding { confidence: Some(scores.alarm()), ..finding })
}
