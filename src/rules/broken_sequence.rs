//! `broken-sequence`: a numbered series that lacks an item.

use std::ops::Range;

use super::series::ITEM;
use super::{Detector, Finding, Pattern};
use crate::config::{Rule, Settings};
use crate::essay::Essay;
use crate::messages::Message;
use crate::scoring::Scored;

/// How far away another item is looked for.
const REACH: usize = 60;
/// With fewer sentences after an item, the writer may still be on it.
const SENTENCES_TO_MOVE_ON: usize = 4;

pub const DETECTOR: Detector = Detector { rule: Some(Rule::BrokenSequence), margin: REACH + 1, detect };

/// Anything that might number an item, wherever it stands.
static NUMBERED: Pattern = Pattern::new(
    r"第 ?[一二三四五1-5１-５]|(?:[一二三四五1-5１-５]|ひと|ふた|みっ) ?[つ点番][目め]|その[一二三四五1-5１-５]|[二三四五2-5２-５]つに?は",
    r"(?i-u)\b(?:first|second|third|fourth|fifth)",
);
static UNNUMBERED_FIRST: Pattern = Pattern::new(
    r"まず|先ず|最初|はじめに|初めに|[一1１] ?つに?は|ひとつに?は|[一1１]つの|最大の|一番|主な(?:理由|原因)",
    r"(?i-u)\b(?:one (?:reason|is|of|way|was)|for one|to (?:begin|start)|initially|the (?:main|most|primary|principal|chief|biggest))",
);
static UNNUMBERED_NEXT: Pattern = Pattern::new(
    r"次[には]|つぎに|もう ?(?:[一1１]|ひと) ?[つ点]|いま(?:一|ひと)つ|最後|^(?:さらに|また|そして|加えて|それから|続いて)",
    r"(?i-u)\b(?:another|the other|next|finally|last(?:ly)?|final)\b|^(?:also|then|in addition|additionally|moreover|furthermore)",
);
static ANNOUNCEMENT: Pattern = Pattern::new(
    r"(?:理由|原因|利点|問題点?|方法|特徴|ポイント|根拠|課題|要因|目的)[はが][^。]{0,6}?[三四五3-5３-５] ?[つ点](?:あ|だ|で|に|挙)|[三四五3-5３-５] ?つの(?:理由|原因|利点|問題点?|方法|特徴|ポイント|根拠|課題|要因|目的)",
    r"(?i-u)\b(?:three|four|five) (?:main |key |major )?(?:reasons|arguments|advantages|ways|factors|causes|problems|points)",
);

/// The first number in a phrase.
fn number(phrase: &str) -> usize {
    const SPELLINGS: [&[&str]; 5] = [
        &["一", "1", "１", "ひと", "first"],
        &["二", "2", "２", "ふた", "second"],
        &["三", "3", "３", "みっ", "third", "three"],
        &["四", "4", "４", "four"],
        &["五", "5", "５", "fifth", "five"],
    ];
    let phrase = phrase.to_ascii_lowercase();
    1 + SPELLINGS
        .iter()
        .position(|spellings| spellings.iter().any(|spelling| phrase.contains(spelling)))
        .unwrap_or(0)
}

fn has_item(essay: &Essay, mut sentences: Range<usize>, wanted: usize) -> bool {
    sentences.any(|index| {
        NUMBERED
            .of(essay.language(index))
            .find_iter(essay.prose.text(index))
            .any(|found| number(found.as_str()) == wanted)
    })
}

fn count(essay: &Essay, sentences: Range<usize>, pattern: &Pattern) -> usize {
    sentences.filter(|&index| pattern.find(essay, index).is_some()).count()
}

/// The other items could be in a list, or under headings of their own.
fn is_self_contained(essay: &Essay, sentences: Range<usize>) -> bool {
    sentences.into_iter().all(|index| {
        let marks = essay.marks(index);
        !marks.after_block && !marks.before_block && (index == 0 || !marks.opens_section)
    })
}

fn missing_item(essay: &Essay, index: usize, before: Range<usize>, after: Range<usize>) -> Option<Finding> {
    let item = ITEM.find(essay, index)?;
    let (own, phrase) = (number(item.as_str()), item.as_str().trim_end_matches([',', '、', '，']));
    let message = if own == 1 {
        let alone =
            !has_item(essay, index..after.end, 2) && count(essay, index..after.end, &UNNUMBERED_NEXT) == 0;
        (alone && after.len() >= SENTENCES_TO_MOVE_ON && is_self_contained(essay, index..after.end))
            .then(|| Message::new("sequence-lacks-second").with("phrase", phrase))
    } else {
        let unnumbered = if own == 2 { &UNNUMBERED_FIRST } else { &UNNUMBERED_NEXT };
        let skipped =
            !has_item(essay, before.clone(), own - 1) && count(essay, before.clone(), unnumbered) == 0;
        (skipped && is_self_contained(essay, before.start..index + 1))
            .then(|| Message::new("sequence-skips").with("phrase", phrase).with("number", own - 1))
    };
    Some(Finding::new(Rule::BrokenSequence, message?).at(item.range().into()))
}

fn short_of_announcement(essay: &Essay, index: usize, after: Range<usize>) -> Option<Finding> {
    let announcement = ANNOUNCEMENT.find(essay, index)?;
    let announced = number(announcement.as_str());
    let items: Vec<(usize, usize)> =
        after.clone().filter_map(|other| Some((other, number(ITEM.find(essay, other)?.as_str())))).collect();
    let &(last, given) = items.iter().max_by_key(|(_, number)| number)?;
    let complete = has_item(essay, last..after.end, given + 1)
        || count(essay, last + 1..after.end, &UNNUMBERED_NEXT) > 0;
    let moved_on = (last + 1..after.end).any(|other| essay.marks(other).opens_paragraph);
    (given < announced && !complete && moved_on && is_self_contained(essay, index..after.end)).then(|| {
        let message = Message::new("sequence-falls-short").with("announced", announced).with("given", given);
        Finding::new(Rule::BrokenSequence, message)
            .at(announcement.range().into())
            .related_to(index, items.iter().map(|item| item.0))
    })
}

fn detect(Scored { essay, .. }: &Scored, index: usize, _: &Settings) -> Option<Finding> {
    let (before, after) = (index.saturating_sub(REACH)..index, index + 1..essay.len().min(index + REACH + 1));
    missing_item(essay, index, before, after.clone()).or_else(|| short_of_announcement(essay, index, after))
}
