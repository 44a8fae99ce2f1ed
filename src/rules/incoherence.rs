//! `off-topic`, `misplaced` and `missing-link`: one verdict of the model, under the likeliest name.

use super::{Detector, Evidence, Finding, Message};
use crate::config::{Rule, Sensitivity, Settings};
use crate::essay::Essay;
use crate::model::{Scores, architecture};

/// A shorter section gives the model too little to go on.
const FEWEST_SENTENCES: usize = 5;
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

fn japanese(terms: &[String]) -> String {
    terms.iter().take(2).map(|term| format!("「{term}」")).collect()
}

fn english(terms: &[String]) -> String {
    terms.iter().take(2).map(|term| format!("“{term}”")).collect::<Vec<_>>().join(" and ")
}

fn message(rule: Rule, evidence: &Evidence) -> Message {
    let (old, new) =
        (if rule == Rule::MissingLink { &evidence.before } else { &evidence.passage }, &evidence.new);
    let (verdict_ja, verdict_en) = match rule {
        Rule::OffTopic => ("話題がそれているようです。", "This seems off the topic."),
        Rule::Misplaced => ("別の位置に合う文かもしれません。", "This may belong elsewhere."),
        _ => ("前の文から話が飛んでいるようです。", "A step seems to be missing."),
    };
    let (old_ja, new_ja, old_en, new_en) = (japanese(old), japanese(new), english(old), english(new));
    let (reason_ja, reason_en) = match (old.is_empty(), new.is_empty()) {
        (true, _) => (String::new(), String::new()),
        (false, true) => (
            format!("前後にある{old_ja}とのつながりが見えません。"),
            format!(" It does not pick up {old_en}."),
        ),
        _ if rule == Rule::MissingLink => (
            format!("{old_ja}から{new_ja}に移っています。"),
            format!(" The text jumps from {old_en} to {new_en}."),
        ),
        _ => (
            format!("前後は{old_ja}、この文は{new_ja}の話です。"),
            format!(" The passage is about {old_en}; this is about {new_en}."),
        ),
    };
    Message::new(verdict_ja.to_owned() + &reason_ja, verdict_en.to_owned() + &reason_en)
}

fn detect(essay: &Essay, index: usize, settings: &Settings) -> Option<Finding> {
    let (scores, thresholds) = (essay.scores[index]?, essay.model(index).thresholds);
    let threshold = match settings.sensitivity {
        Sensitivity::Low => thresholds.low,
        Sensitivity::Normal => thresholds.normal,
        Sensitivity::High => thresholds.high,
    };
    let too_short = || essay.prose.nearby(index, FEWEST_SENTENCES).len() < FEWEST_SENTENCES;
    if scores.alarm() <= threshold || too_short() || is_shadowed(essay, index, &scores, threshold) {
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
