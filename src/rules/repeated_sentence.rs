//! `repeated-sentence`: a sentence that says a recent one again, almost word for word.

use super::{Detector, Finding, Message};
use crate::config::{Rule, Settings};
use crate::essay::Essay;
use crate::language::{Parsed, combine, word_key};

const REACH: usize = 10;
/// Shorter sentences are repeated for effect.
const FEWEST_WORDS: usize = 4;
const LEAST_OVERLAP: f32 = 0.8;

pub const DETECTOR: Detector = Detector { rules: &[Rule::RepeatedSentence], margin: REACH, detect };

fn sorted(keys: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut keys: Vec<u32> = keys.collect();
    keys.sort_unstable();
    keys
}

fn bigrams(parsed: &Parsed) -> Vec<u32> {
    let body = &parsed.tokens[parsed.cues.connective.map_or(0, |connective| connective.tokens.into())..];
    sorted(body.array_windows().map(|[first, second]| combine(first.key, second.key)))
}

fn negations(parsed: &Parsed) -> usize {
    const KEYS: [u32; 6] = [
        word_key("ない"),
        word_key("なかっ"),
        word_key("ん"),
        word_key("ぬ"),
        word_key("not"),
        word_key("never"),
    ];
    parsed.tokens.iter().filter(|token| KEYS.contains(&token.key)).count()
}

/// Parallel sentences differ in a name or a number, so the content words must be the same, in order.
fn restates(own: &Parsed, earlier: &Parsed) -> bool {
    if own.words.len() != earlier.words.len()
        || own.words.iter().zip(&earlier.words).any(|(a, b)| a.key != b.key)
    {
        return false;
    }
    if negations(own) != negations(earlier) {
        return false;
    }
    let (own, earlier) = (bigrams(own), bigrams(earlier));
    let shared = own.iter().filter(|bigram| earlier.binary_search(bigram).is_ok()).count();
    2.0 * shared as f32 >= LEAST_OVERLAP * (own.len() + earlier.len()) as f32
}

fn detect(essay: &Essay, index: usize, _: &Settings) -> Option<Finding> {
    let own = Some(essay.parsed(index)).filter(|parsed| parsed.words.len() >= FEWEST_WORDS)?;
    let mut twins = essay
        .prose
        .nearby(index, REACH)
        .filter(|&other| other != index && restates(own, essay.parsed(other)));
    let earlier = twins.next().filter(|&other| other < index && !essay.marks(other).quoted)?;
    // A third time makes it a refrain or a formula. A colon makes it a credit or a citation.
    if twins.next().is_some() || essay.prose.text(index).contains([':', '：']) {
        return None;
    }
    let message = match index - earlier {
        1 => Message::new("直前の文とほぼ同じ内容です。", "This repeats the sentence before it."),
        back => Message::new(
            format!("{back}文前とほぼ同じ内容です。"),
            format!("This repeats what was said {back} sentences ago."),
        ),
    };
    Some(Finding::new(Rule::RepeatedSentence, message).related_to(index, [earlier]))
}
