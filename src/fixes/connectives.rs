//! Puts a connective in, or takes one out.

use super::proof::Change;
use super::{Fix, proven};
use crate::essay::Essay;
use crate::language::first_word;
use crate::messages::Message;
use crate::model::architecture::REACH;
use crate::rules::opening;
use crate::text::{Edit, Span};

const MOST_CONNECTIVES: usize = 3;
/// Sentences on each side that are searched for how a word is spelt.
const SPELLING_REACH: usize = 200;

/// Up to three, from different relations, in the document's register and punctuation.
pub fn connectives(essay: &Essay, index: usize) -> Vec<Fix> {
    let (marks, language) = (essay.marks(index), essay.language(index));
    if marks.opens_section || marks.quoted || essay.parsed(index).cues.connective.is_some() {
        return Vec::new();
    }
    let text = essay.prose.text(index);
    let near = index.saturating_sub(SPELLING_REACH)..essay.len().min(index + SPELLING_REACH);
    let passage: Vec<&str> = near.map(|other| essay.prose.text(other)).collect();
    let Some(respelt) = language.grammar().after_connective(text, &passage) else { return Vec::new() };
    let word = Some(first_word(text))
        .filter(|&word| word != respelt)
        .and_then(|word| opening::verbatim(essay, index, Span::new(0, word.len())));
    let insert = |phrase: &str| {
        let (start, opening) =
            (essay.span(index).start, format!("{phrase}{}", essay.layout().comma(language)));
        let edit = match word {
            Some(word) => Edit::new(
                Span::new(start, word.end),
                format!("{opening}{}{respelt}", &essay.source[start..word.start]),
            ),
            None => Edit::new(Span::at(start), opening),
        };
        proven(essay, Message::new("insert-connective").with("phrase", phrase), vec![edit], Change::REWORDED)
    };
    let context = essay.prose.nearby(index, REACH);
    let polite = context.clone().filter(|&other| essay.parsed(other).cues.polite).count() * 2 > context.len();
    let relations = essay.model(index).relations(&essay.run(context.clone()), index - context.start);
    relations
        .into_iter()
        .filter_map(|relation| language.grammar().connective(relation, polite))
        .take(MOST_CONNECTIVES)
        .filter_map(insert)
        .collect()
}

pub fn drop_connective(essay: &Essay, index: usize) -> Option<Fix> {
    let (text, dropped) = (essay.prose.text(index), opening::detachable(essay, index)?);
    let rest = &text[dropped.end..];
    // The edit takes in the next character, which may need a capital.
    let first = rest.chars().next()?;
    let span = opening::verbatim(essay, index, Span::new(0, dropped.end + first.len_utf8()))?;
    let kept = essay.language(index).grammar().without_connective(rest).chars().next().unwrap_or(first);
    let phrase = essay.parsed(index).cues.connective?.span.of(text);
    let title = Message::new("remove-connective").with("phrase", phrase);
    proven(essay, title, vec![Edit::new(span, kept)], Change::REWORDED)
}
