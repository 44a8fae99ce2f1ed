//! `repeated-sentence`: a sentence that says a recent one again, word for word. Its fix deletes, and
//! one changed word or sign can reverse a claim, so a near match is no match.

use super::{Detector, Finding, opening};
use crate::config::{Rule, Settings};
use crate::essay::Essay;
use crate::language::Relation;
use crate::messages::Message;
use crate::text::Span;

const REACH: usize = 10;
/// Shorter sentences are repeated for effect.
const FEWEST_WORDS: usize = 4;

pub const DETECTOR: Detector = Detector { rules: &[Rule::RepeatedSentence], margin: REACH, detect };

fn has_same_content_words(essay: &Essay, index: usize, other: usize) -> bool {
    let (own, other) = (&essay.parsed(index).words, &essay.parsed(other).words);
    own.len() == other.len() && own.iter().zip(other).all(|(a, b)| a.key == b.key)
}

/// A sentence's source, markup and all, less its wrapping and a connective that adds no claim.
/// "Later" and "Otherwise" do add one.
fn wording(essay: &Essay, index: usize) -> impl Iterator<Item = char> {
    let span = essay.span(index);
    let adds_no_claim = essay.parsed(index).cues.connective.is_some_and(|connective| {
        matches!(connective.relation, Relation::Restatement | Relation::Contrast | Relation::Emphasis)
    });
    let skipped = opening::detachable(essay, index)
        .filter(|_| adds_no_claim)
        .and_then(|part| opening::verbatim(essay, index, part))
        .unwrap_or(Span::at(span.start));
    let source =
        essay.source[span.start..skipped.start].chars().chain(essay.source[skipped.end..span.end].chars());
    let mut at_start = true;
    source.filter(|character| !character.is_whitespace()).map(move |character| {
        let is_initial = character.is_alphabetic() && std::mem::take(&mut at_start);
        if is_initial { character.to_ascii_lowercase() } else { character }
    })
}

pub fn is_word_for_word(essay: &Essay, index: usize, other: usize) -> bool {
    wording(essay, index).eq(wording(essay, other))
}

/// Finds candidates. `Finding::holds_in_source` then compares their sources.
fn detect(essay: &Essay, index: usize, _: &Settings) -> Option<Finding> {
    if essay.parsed(index).words.len() < FEWEST_WORDS {
        return None;
    }
    let mut twins = essay
        .prose
        .nearby(index, REACH)
        .filter(|&other| other != index && has_same_content_words(essay, index, other));
    let earlier = twins.next().filter(|&other| other < index && !essay.marks(other).quoted)?;
    // A third time makes it a refrain or a formula. A colon makes it a credit or a citation.
    if twins.next().is_some() || essay.prose.text(index).contains([':', '：']) {
        return None;
    }
    let message = Message::new("repeated-sentence").with("distance", index - earlier);
    Some(Finding::new(Rule::RepeatedSentence, message).related_to(index, [earlier]))
}
