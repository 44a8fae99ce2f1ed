//! `repeated-sentence`: a sentence that says a recent one again, word for word or in a paraphrase. Its
//! fix deletes, and one changed word or sign can reverse a claim, so a near match is no match.

use super::learned::{Explanation, Learned};
use super::{Detector, Finding, Pattern, opening, quotation};
use crate::config::{Rule, Settings};
use crate::essay::Essay;
use crate::language::{Relation, TokenClass};
use crate::messages::Message;
use crate::scoring::Scored;
use crate::text::Span;

const REACH: usize = 10;
/// Shorter sentences are repeated for effect.
const FEWEST_WORDS: usize = 4;

pub const DETECTOR: Detector = Detector { rule: Some(Rule::RepeatedSentence), margin: REACH, detect };
pub const LEARNED: Learned = Learned { rule: Rule::RepeatedSentence, explain };

/// A sentence with no more new words than this is set beside the other for the difference.
const TELLING_DIFFERENCE: usize = 2;

/// Amounts that are not read as numbers.
static AMOUNT: Pattern = Pattern::new(
    r"半分|半数|倍",
    r"(?i-u)\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|half|twice)\b",
);

static NEGATION: Pattern = Pattern::new(
    r"(?:ない|なかった|ません|ませんでした)(?:[。．]|の?[だで]|と)",
    r"(?i)(?-u:\b)(?:no|not|never|cannot|none|nothing|nobody)(?-u:\b)|n['’]t",
);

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

/// A formula or a reference can say what the models, which see no markup, cannot.
pub fn holds_in_source(essay: &Essay, index: usize, other: usize, word_for_word: bool) -> bool {
    if word_for_word {
        return wording(essay, index).eq(wording(essay, other));
    }
    let whole = Span::new(0, essay.prose.text(index).len());
    opening::verbatim(essay, index, whole) == Some(essay.span(index))
}

/// Whether a sentence has a number, a name, a denial or a telling word that an earlier one lacks.
fn says_something_else(essay: &Essay, index: usize, earlier: usize) -> bool {
    let (own, other) = (essay.parsed(index), essay.parsed(earlier));
    let mut facts =
        own.words.iter().filter(|word| matches!(word.class, TokenClass::Number | TokenClass::Name));
    let mut amounts = AMOUNT.of(essay.language(index)).find_iter(essay.prose.text(index));
    let earlier_text = essay.prose.text(earlier).to_lowercase();
    let words = own.tokens.iter().filter(|token| token.class != TokenClass::Punctuation);
    let new_words = words.filter(|token| other.tokens.iter().all(|known| known.key != token.key)).count();
    facts.any(|word| !other.has_word(word.key))
        || amounts.any(|amount| !earlier_text.contains(&amount.as_str().to_lowercase()))
        || NEGATION.find(essay, index).is_some() != NEGATION.find(essay, earlier).is_some()
        || new_words <= TELLING_DIFFERENCE
}

fn explain(scored: &Scored, index: usize) -> Option<Explanation> {
    let essay = &scored.essay;
    let is_repeated = |&earlier: &usize| earlier < index && !says_something_else(essay, index, earlier);
    let earlier = scored.partner(index, Rule::RepeatedSentence).filter(is_repeated)?;
    Finding::new(
        Rule::RepeatedSentence,
        Message::new("paraphrase").with("opening", quotation(essay, earlier)),
    )
    .related_to(index, [earlier])
    .or_ask(Message::new("paraphrase-question").with("opening", quotation(essay, earlier)))
}

/// Finds candidates. `Finding::holds_in_source` then compares their sources.
fn detect(Scored { essay, .. }: &Scored, index: usize, _: &Settings) -> Option<Finding> {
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
