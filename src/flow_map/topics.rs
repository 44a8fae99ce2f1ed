//! The things that an essay keeps naming. A topic is one noun phrase, never a family of related words.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use crate::essay::Essay;
use crate::language::{Language, Role, Status, TokenClass, Word, word_key};
use crate::text::{Span, printable};

/// Nouns of time, amount and argument, and words that the tagger takes for nouns.
static VAGUE: LazyLock<HashSet<u32>> =
    LazyLock::new(|| include_str!("vague.txt").split_whitespace().map(word_key).collect());

pub struct Topic {
    pub name: String,
    /// Each sentence that names it, and where, in order.
    pub mentions: Vec<(usize, Span)>,
    /// How rare its words are.
    pub weight: f32,
}

impl Topic {
    pub fn sentences(&self) -> Vec<usize> {
        self.mentions.chunk_by(|a, b| a.0 == b.0).map(|mentions| mentions[0].0).collect()
    }
}

struct Mention {
    key: u32,
    span: Span,
    /// With the word before, which is part of the name if every mention has it.
    longer: Option<Span>,
    weight: f32,
    /// Its place shows it to be a noun.
    is_sure: bool,
}

fn is_specific(word: &Word, text: &str) -> bool {
    let written = word.span().of(text);
    word.class.is_noun()
        && [written, written.trim_end_matches('s')].iter().all(|form| !VAGUE.contains(&word_key(form)))
}

fn is_kanji(character: char) -> bool {
    matches!(character, '一'..='鿿')
}

/// Whole compounds, with their prefixes and suffixes, so that 古本市 is no mention of 市.
fn japanese(text: &str, words: &[Word]) -> Vec<Mention> {
    let mut mentions: Vec<Mention> = Vec::new();
    for (place, word) in words.iter().enumerate().filter(|(_, word)| is_specific(word, text)) {
        let (own, before) = (word.span(), words[..place].last());
        let from = before.map_or(0, |before| before.span().end).min(own.start);
        let to = words.get(place + 1).map_or(text.len(), |next| next.span().start).max(own.end);
        if before.is_some_and(|before| before.class == TokenClass::Number && from == own.start) {
            continue;
        }
        let start = from + text[from..own.start].trim_end_matches(|c| "不無非未再新古".contains(c)).len();
        let end = to
            - text[own.end..to]
                .trim_start_matches(|c| is_kanji(c) && !"中等内間上的達以後前".contains(c))
                .len();
        match mentions.last_mut().filter(|last| last.span.end >= start) {
            Some(last) => (last.span.end, last.weight) = (end, last.weight.max(word.weight())),
            None => {
                let span = Span::new(start, end);
                mentions.push(Mention { key: 0, span, longer: None, weight: word.weight(), is_sure: false })
            }
        }
    }
    for mention in &mut mentions {
        let name = mention.span.of(text);
        let is_verb = text[mention.span.end..].starts_with(['す', 'し', 'さ', '的']);
        mention.key = word_key(name);
        mention.is_sure =
            !is_verb && (name.chars().count() > 2 || name.contains(|c| !matches!(c, 'ぁ'..='ん')));
    }
    mentions
}

fn english(text: &str, words: &[Word]) -> Vec<Mention> {
    let adjoins = |first: &Word, second: &Word| {
        first.class.is_noun()
            && second.class.is_noun()
            && text.get(first.span().end..second.span().start) == Some(" ")
    };
    let mention = |(place, word): (usize, &Word)| {
        let (span, before) = (word.span(), words[..place].last());
        let is_head = !words.get(place + 1).is_some_and(|next| adjoins(word, next));
        let is_plural = span.of(text).ends_with('s')
            && !["ss", "us", "is"].iter().any(|end| span.of(text).ends_with(end));
        let is_shown = word.status != Status::Unmarked || word.class == TokenClass::Name;
        let leads = word.role == Role::Subject && !before.is_some_and(|before| adjoins(before, word));
        Mention {
            key: word.key,
            span,
            longer: before
                .filter(|before| adjoins(before, word))
                .map(|before| Span::new(before.span().start, span.end)),
            weight: word.weight(),
            is_sure: span.len() > 2 && if is_shown { is_head } else { is_plural && leads },
        }
    };
    words.iter().enumerate().filter(|(_, word)| is_specific(word, text)).map(mention).collect()
}

fn topic(essay: &Essay, found: Vec<(usize, Mention)>) -> Option<Topic> {
    let longer = |(index, mention): &(usize, Mention)| {
        mention.longer.map(|span| word_key(span.of(essay.prose.text(*index)).trim_end_matches('s')))
    };
    let is_compound = found.iter().all(|each| longer(each) == longer(&found[0]));
    let span = |mention: &Mention| mention.longer.filter(|_| is_compound).unwrap_or(mention.span);
    // The start of a sentence would give the name a capital.
    let sure = found.iter().filter(|(_, mention)| mention.is_sure);
    let (index, named) = sure.min_by_key(|(_, mention)| span(mention).start == 0)?;
    (found[0].0 < found[found.len() - 1].0).then(|| Topic {
        name: printable(span(named).of(essay.prose.text(*index))),
        mentions: found.iter().map(|(index, mention)| (*index, span(mention))).collect(),
        weight: named.weight,
    })
}

/// Those named in two sentences or more, strongest first.
pub fn of(essay: &Essay) -> Vec<Topic> {
    let mut by_key: HashMap<u32, Vec<(usize, Mention)>> = HashMap::default();
    for index in 0..essay.len() {
        let find = if essay.language(index) == Language::Japanese { japanese } else { english };
        for mention in find(essay.prose.text(index), &essay.parsed(index).words) {
            by_key.entry(mention.key).or_default().push((index, mention));
        }
    }
    let mut topics: Vec<Topic> = by_key.into_values().filter_map(|found| topic(essay, found)).collect();
    topics.sort_by_cached_key(|topic| {
        let strength = topic.weight.sqrt() * (topic.sentences().len() - 1) as f32;
        let (index, first) = topic.mentions[0];
        // Positive floats are ordered as their bits are.
        (std::cmp::Reverse(strength.to_bits()), index, first.start, first.end)
    });
    topics
}
