//! `dangling-reference`: a phrase that points back at nothing. At the very start of a text that is
//! certain, and elsewhere the close reading judges it.

use super::learned::{Explanation, Learned};
use super::{Detector, Finding, Pattern};
use crate::config::{Rule, Settings};
use crate::essay::Essay;
use crate::messages::Message;
use crate::prose::Format;
use crate::scoring::Scored;
use crate::text::{Span, excerpt};

pub const DETECTOR: Detector = Detector { rule: Some(Rule::DanglingReference), margin: 1, detect };
pub const LEARNED: Learned = Learned { rule: Rule::DanglingReference, explain };

/// A noun that stands this near before is taken for the antecedent.
const ANTECEDENT_REACH: usize = 3;

/// Later in a sentence, these may refer to its own first half.
static OPENING: Pattern = Pattern::new(
    r"^(?:後者|前者|その理由|そのため|その結果|このように|以上のよう|以上のこと|したがって)",
    r"^(?:The (?:latter|former)(?-u:\b) (?:is|was|are|were|has|had|can|will)|For (?:this|that) reason|As a result,|Therefore,|This is (?:why|because))",
);
static ANYWHERE: Pattern = Pattern::new(
    r"前述|先述|上述|既述|(?:先|前|上)[にで]述べた",
    r"(?-u)\b(?:[Aa]forementioned|[Aa]s (?:mentioned|noted|stated|discussed|described) (?:above|earlier|before|previously))\b",
);

/// These point with the noun that follows them. 前述の is left out, as it may reach past any window.
static DETERMINER: Pattern = Pattern::new(
    r"[こそあ](?:のような|れらの|ういう|ういった|うした|んな|の)",
    r"(?i-u)\b(?:this|these|those|that|such(?: an?)?) ",
);
/// The writer's own text, or the one under discussion, needs no introduction.
static THE_TEXT: Pattern = Pattern::new(
    r"^この(?:作文|文章|小?論文|レポート|記事|章|節)$",
    r"(?i-u)^this (?:essay|paper|article|passage|excerpt|text|chapter|section)$",
);
static ONE_OF_TWO: Pattern = Pattern::new(r"後者|前者", r"(?i-u)\bthe (?:latter|former)\b");
static PRONOUN: Pattern = Pattern::new(
    r"[こそあ](?:れら|れ|ちら)|そこ|あそこ|彼[ら女]?|両者",
    r"(?i-u)\b(?:this|these|those|they|them|their|he|him|his|she|her|it)\b|^That\b",
);

/// Each determiner with its noun phrase, and whether any of the phrase's nouns was just mentioned.
fn pointed_phrases(essay: &Essay, index: usize) -> impl Iterator<Item = (Span, bool)> {
    let (text, words) = (essay.prose.text(index), &essay.parsed(index).words);
    DETERMINER.of(essay.language(index)).find_iter(text).filter_map(move |determiner| {
        let is_singular =
            ["this ", "that "].iter().any(|word| determiner.as_str().eq_ignore_ascii_case(word));
        let (mut phrase, mut is_known, mut end) = (None, false, determiner.end());
        for word in words.iter().skip_while(|word| word.span().start < determiner.end()) {
            let adjoins = text.get(end..word.span().start).is_some_and(|gap| gap.trim().is_empty());
            // In "This helps people", the word after the determiner is a verb.
            let spelling = word.span().of(text);
            let is_verb = is_singular && spelling.ends_with('s') && !spelling.ends_with("ss");
            if is_verb || !adjoins || phrase.is_some() && !word.class.is_noun() || !word.class.is_nominal() {
                break;
            }
            end = word.span().end;
            if word.class.is_noun() {
                phrase = Some(Span::new(determiner.start(), end));
                let mut earlier = essay.prose.nearby(index, ANTECEDENT_REACH).start..index;
                is_known |= earlier.any(|other| essay.parsed(other).has_word(word.key));
            }
        }
        Some((phrase?, is_known))
    })
}

/// The phrase likeliest to be the one that points at nothing.
fn pointer(essay: &Essay, index: usize) -> Option<Span> {
    let found = |pattern: &Pattern| pattern.find(essay, index).map(|found| Span::from(found.range()));
    let phrases: Vec<(Span, bool)> = pointed_phrases(essay, index).collect();
    let is_the_text =
        |span: Span| THE_TEXT.of(essay.language(index)).is_match(span.of(essay.prose.text(index)));
    let phrase = |known: bool| {
        phrases.iter().find(|phrase| phrase.1 == known && !is_the_text(phrase.0)).map(|phrase| phrase.0)
    };
    let pronoun =
        || found(&PRONOUN).filter(|pronoun| phrases.iter().all(|phrase| phrase.0.start != pronoun.start));
    found(&ONE_OF_TWO).or(phrase(false)).or_else(pronoun).or(phrase(true))
}

fn explain(Scored { essay, .. }: &Scored, index: usize) -> Option<Explanation> {
    let phrase = pointer(essay, index)?;
    let question =
        Message::new("unclear-reference").with("phrase", excerpt(phrase.of(essay.prose.text(index)), 40));
    Finding::new(Rule::DanglingReference, question.clone()).at(phrase).or_ask(question)
}

/// Another file may come before it. Nothing in a Typst file says that it is the main one.
fn may_be_a_chapter(essay: &Essay) -> bool {
    match essay.syntax.format {
        Format::Latex => !essay.source[..essay.span(0).start].contains("\\begin{document}"),
        format => format == Format::Typst,
    }
}

fn detect(Scored { essay, .. }: &Scored, index: usize, _: &Settings) -> Option<Finding> {
    if index > 0 || essay.marks(index).after_block || may_be_a_chapter(essay) {
        return None;
    }
    let found = OPENING.find(essay, index).or_else(|| ANYWHERE.find(essay, index))?;
    let phrase = found.as_str().trim_end_matches(',');
    let message = Message::new("dangling-reference").with("phrase", phrase);
    Some(Finding::new(Rule::DanglingReference, message).at(found.range().into()))
}
