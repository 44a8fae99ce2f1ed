//! Comments that switch rules off: `tsunagari-disable-next`, `-disable`, `-enable` and `-disable-file`.

use foldhash::HashMap;

use crate::config::Rule;
use crate::essay::Essay;
use crate::text::Span;

/// A bit for each rule.
type Rules = u32;

#[derive(Default)]
pub struct Directives {
    whole_file: Rules,
    single: HashMap<usize, Rules>,
    /// From each of these sentences on, these rules are off.
    ranges: Vec<(usize, Rules)>,
}

/// A misspelt name counts as a name of nothing, so that a typo does not switch every rule off.
fn rule_named(word: &str) -> Option<Rules> {
    let known = Rule::ALL.iter().find(|rule| rule.name() == word);
    known.map(|&rule| 1 << rule as u32).or(word.contains('-').then_some(0))
}

impl Directives {
    pub fn of(essay: &Essay) -> Self {
        let mut directives = Self::default();
        let mut comments = essay.prose.comments.clone();
        comments.sort_by_key(|comment| comment.start);
        let texts = |comment: Span| {
            comment.of(&essay.source).split("tsunagari-").skip(1).map(move |text| (comment, text))
        };
        for (comment, text) in comments.into_iter().flat_map(texts) {
            let mut words =
                text.split(|c: char| !c.is_ascii_lowercase() && c != '-').map(|word| word.trim_matches('-'));
            let command = words.next();
            let rules = words.filter_map(rule_named).reduce(|a, b| a | b).unwrap_or(Rules::MAX);
            let next = essay.prose.sentences.partition_point(|sentence| sentence.span.end <= comment.start);
            let off = directives.ranges.last().map_or(0, |(_, off)| *off);
            match command {
                Some("disable-file") => directives.whole_file |= rules,
                Some("disable-next") => *directives.single.entry(next).or_default() |= rules,
                Some("disable") => directives.ranges.push((next, off | rules)),
                Some("enable") => directives.ranges.push((next, off & !rules)),
                _ => {}
            }
        }
        directives
    }

    pub fn silences(&self, rule: Rule, sentence: usize) -> bool {
        let range = self.ranges[..self.ranges.partition_point(|&(start, _)| start <= sentence)].last();
        let off =
            self.whole_file | self.single.get(&sentence).unwrap_or(&0) | range.map_or(0, |(_, off)| *off);
        off >> rule as u32 & 1 == 1
    }
}
