//! The word matches behind a verdict: the same ones that the model is given.

use crate::essay::Essay;
use crate::features::context;
use crate::language::{Role, Word};
use crate::text::{Span, excerpt};

/// The passage is what stands this near.
const PASSAGE_REACH: usize = 3;
const WIDEST_TERM: usize = 20;

/// Each list has its most telling term first.
pub struct Evidence {
    /// What the passage is about, and the sentence does not mention.
    pub passage: Vec<String>,
    /// The same, from the sentences before it alone.
    pub before: Vec<String>,
    /// What it brings in, which its passage does not mention.
    pub new: Vec<String>,
    pub shared: Vec<String>,
}

/// The compound that a noun is part of.
fn term<'a>(essay: &'a Essay, index: usize, noun: &Word) -> &'a str {
    let mut span = noun.span();
    let nouns: Vec<Span> = essay.parsed(index).nouns().map(Word::span).collect();
    for other in nouns.iter().chain(nouns.iter().rev()) {
        if other.touches(span) {
            span = Span::new(span.start.min(other.start), span.end.max(other.end));
        }
    }
    span.of(essay.prose.text(index))
}

fn best_terms<'a>(
    essay: &'a Essay,
    nouns: impl Iterator<Item = (usize, &'a Word)>,
    worth: impl Fn(&Word) -> f32,
) -> Vec<String> {
    const MOST_TERMS: usize = 4;
    const MOST_NOUNS: usize = 200;
    let mut ranked: Vec<(f32, usize, &Word)> =
        nouns.take(MOST_NOUNS).map(|(index, noun)| (worth(noun), index, noun)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut terms, mut keys): (Vec<&str>, Vec<u32>) = (Vec::new(), Vec::new());
    for (_, index, noun) in ranked {
        if terms.len() < MOST_TERMS && !keys.contains(&noun.key) {
            let term = term(essay, index, noun);
            if !terms.iter().any(|known| known.contains(term) || term.contains(known)) {
                terms.push(term);
            }
            keys.push(noun.key);
        }
    }
    terms.into_iter().map(|term| excerpt(term, WIDEST_TERM)).collect()
}

/// Beyond a point, a rarer word says no more about a sentence. Among equals, the earliest comes first.
fn prominence(noun: &Word) -> f32 {
    noun.weight().min(0.4) + if noun.role >= Role::Subject { 0.1 } else { 0.0 }
}

impl Evidence {
    pub fn of(essay: &Essay, index: usize) -> Self {
        let others = |reach: usize| essay.prose.nearby(index, reach).filter(move |&other| other != index);
        let mentions = |reach: usize, word: &Word| {
            others(reach).filter(|&other| essay.parsed(other).has_word(word.key)).count() as f32
        };
        let nouns = |sentence: usize| {
            let is_vague = move |noun: &Word| {
                let word = noun.span().of(essay.prose.text(sentence));
                essay
                    .language(sentence)
                    .grammar()
                    .vague_nouns()
                    .split(' ')
                    .any(|vague| vague.eq_ignore_ascii_case(word))
            };
            essay
                .parsed(sentence)
                .nouns()
                .filter(move |noun| !is_vague(noun))
                .map(move |noun| (sentence, noun))
        };
        let absent = |(_, noun): &(usize, &Word)| !essay.parsed(index).has_word(noun.key);
        let centrality = |noun: &Word| {
            noun.weight().sqrt() * (mentions(PASSAGE_REACH, noun) + 0.4 * mentions(context::REACH, noun))
        };
        let is_shared = |(_, noun): &(usize, &Word)| mentions(PASSAGE_REACH, noun) > 0.0;
        Self {
            passage: best_terms(essay, others(PASSAGE_REACH).flat_map(nouns).filter(absent), centrality),
            before: best_terms(
                essay,
                others(2).filter(|&other| other < index).flat_map(nouns).filter(absent),
                centrality,
            ),
            new: best_terms(essay, nouns(index).filter(|noun| !is_shared(noun)), prominence),
            shared: best_terms(essay, nouns(index).filter(is_shared), prominence),
        }
    }
}
