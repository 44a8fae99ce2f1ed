//! Comments that switch rules off: `tsunagari-disable-next`, `-disable`, `-enable` and `-disable-file`.

use foldhash::HashMap;

use crate::config::Rule;
use crate::essay::Essay;
use crate::language::{Language, TokenClass};
use crate::messages::Message;
use crate::text::{Span, excerpt};

const COMMANDS: [&str; 4] = ["disable-next", "disable", "enable", "disable-file"];
/// A word that shares this much with a name is that name misspelt.
const LEAST_LIKENESS: f32 = 0.82;
const WIDEST_NAME: usize = 40;

/// A bit for each rule.
type Rules = u32;

#[derive(Default)]
pub struct Directives {
    whole_file: Rules,
    single: HashMap<usize, Rules>,
    /// From each of these sentences on, these rules are off.
    ranges: Vec<(usize, Rules)>,
    /// The comments that do not do what their writer meant.
    pub mistakes: Vec<(Span, Message)>,
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_')
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_name(c)).filter(|word| !word.is_empty())
}

fn resembles(word: &str, names: &[&str]) -> bool {
    !similar::get_close_matches(word, names, 1, LEAST_LIKENESS).is_empty()
}

/// "a", "this" or "because" names no rule, and so starts a reason. So does a dash.
fn starts_reason(word: &str) -> bool {
    Language::English.parse(word).tokens.iter().all(|token| {
        matches!(token.class, TokenClass::Function | TokenClass::Pronoun | TokenClass::Punctuation)
    })
}

/// The rules that a directive's words cover, and the first word that should name one and does not.
fn rules_named(text: &str) -> (Rules, Option<&str>) {
    let list = text.split(|c: char| !is_in_name(c) && !c.is_whitespace() && c != ',').next().unwrap_or("");
    let listed = words(list).take_while(|word| !starts_reason(word)).count();
    let names: Vec<&str> = Rule::ALL.iter().map(|rule| rule.name()).collect();
    let (mut rules, mut unknown) = (0, None);
    for (place, word) in words(text).enumerate() {
        match Rule::ALL.iter().find(|rule| rule.name().eq_ignore_ascii_case(word)) {
            Some(&rule) => rules |= 1 << rule as u32,
            None if place < listed || resembles(word, &names) => unknown = unknown.or(Some(word)),
            None => {}
        }
    }
    (if rules == 0 && unknown.is_none() { Rules::MAX } else { rules }, unknown)
}

impl Directives {
    pub fn of(essay: &Essay) -> Self {
        let mut directives = Self::default();
        let mut comments = essay.prose.comments.clone();
        comments.sort_by_key(|comment| comment.start);
        for comment in comments {
            let next = essay.prose.sentences.partition_point(|sentence| sentence.span.end <= comment.start);
            for text in comment.of(&essay.source).split("tsunagari-").skip(1) {
                let before_reason = text.split("--").next().unwrap_or(text);
                let mistake = directives.read(before_reason, next);
                directives.mistakes.extend(mistake.map(|message| (comment, message)));
            }
        }
        directives
    }

    /// Takes in one directive, which stands before the sentence `next`. Returns its mistake, if any.
    fn read(&mut self, text: &str, next: usize) -> Option<Message> {
        let (command, rest) = text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()));
        if !COMMANDS.contains(&command) {
            let is_meant = ["disable", "enable", "ignore"].iter().any(|verb| command.starts_with(verb));
            return (is_meant || resembles(command, &COMMANDS))
                .then(|| Message::new("unknown-directive").with("name", excerpt(command, WIDEST_NAME)));
        }
        let (rules, unknown) = rules_named(rest);
        let off = self.ranges.last().map_or(0, |(_, off)| *off);
        match command {
            "disable-file" => self.whole_file |= rules,
            "disable-next" => *self.single.entry(next).or_default() |= rules,
            "disable" => self.ranges.push((next, off | rules)),
            _ => self.ranges.push((next, off & !rules)),
        }
        unknown.map(|name| Message::new("unknown-rule").with("name", excerpt(name, WIDEST_NAME)))
    }

    pub fn silences(&self, rule: Rule, sentence: usize) -> bool {
        let range = self.ranges[..self.ranges.partition_point(|&(start, _)| start <= sentence)].last();
        let off =
            self.whole_file | self.single.get(&sentence).unwrap_or(&0) | range.map_or(0, |(_, off)| *off);
        off >> rule as u32 & 1 == 1
    }
}
