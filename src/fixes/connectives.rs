//! Puts a connective in, or takes one out.

use super::proof::Change;
use super::{Fix, proven};
use crate::essay::Essay;
use crate::language::{TokenClass, word_key};
use crate::model::architecture::REACH;
use crate::rules::Message;
use crate::text::{Edit, Span};

const MOST_CONNECTIVES: usize = 3;

/// A capitalised first word is a name if the passage also capitalises it elsewhere, or if a
/// second name follows it.
fn starts_with_name(essay: &Essay, index: usize, first_word: &str) -> bool {
    let is_name = |class: TokenClass| class == TokenClass::Name;
    let tokens = &essay.parsed(index).tokens;
    let mut nearby = essay.prose.nearby(index, 4 * REACH).flat_map(|other| &essay.parsed(other).tokens);
    tokens.first().is_some_and(|first| first.class.is_noun())
        && (tokens.get(1).is_some_and(|second| is_name(second.class))
            || nearby.any(|token| token.key == word_key(first_word) && is_name(token.class)))
}

/// Up to three, from different relations, in the document's register and punctuation.
pub fn connectives(essay: &Essay, index: usize) -> Vec<Fix> {
    let (marks, language) = (essay.marks(index), essay.language(index));
    if marks.opens_section || marks.quoted || essay.parsed(index).cues.connective.is_some() {
        return Vec::new();
    }
    let context = essay.prose.nearby(index, REACH);
    let polite = context.clone().filter(|&other| essay.parsed(other).cues.polite).count() * 2 > context.len();
    let text = essay.prose.text(index);
    let first_word = &text[..text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len())];
    let respelt = language.grammar().after_connective(first_word, starts_with_name(essay, index, first_word));
    let insert = |phrase: &str| {
        let (start, opening) =
            (essay.span(index).start, format!("{phrase}{}", essay.layout().comma(language)));
        let word = (respelt != first_word).then(|| essay.prose.locate(index, Span::new(0, first_word.len())));
        let edit = match word.filter(|word| word.of(&essay.source) == first_word) {
            Some(word) => Edit::new(
                Span::new(start, word.end),
                format!("{opening}{}{respelt}", &essay.source[start..word.start]),
            ),
            None => Edit::new(Span::at(start), opening),
        };
        proven(
            essay,
            Message::new(format!("「{phrase}」を補う"), format!("Insert “{phrase}”")),
            vec![edit],
            Change::REWORDED,
        )
    };
    let relations = essay.model(index).relations(&essay.run(context.clone()), index - context.start);
    relations
        .into_iter()
        .filter_map(|relation| language.grammar().connective(relation, polite))
        .take(MOST_CONNECTIVES)
        .filter_map(insert)
        .collect()
}

pub fn drop_connective(essay: &Essay, index: usize) -> Option<Fix> {
    let connective = essay.parsed(index).cues.connective?;
    let text = essay.prose.text(index);
    let rest = text[connective.span.end..].trim_start_matches([',', '、', '，', ' ']);
    let first = rest.chars().next()?;
    let dropped = Span::new(0, text.len() - rest.len() + first.len_utf8());
    let span =
        Some(essay.prose.locate(index, dropped)).filter(|span| span.of(&essay.source) == dropped.of(text))?;
    let phrase = connective.span.of(text);
    let kept =
        if first.is_ascii() { essay.language(index).pick(first, first.to_ascii_uppercase()) } else { first };
    proven(
        essay,
        Message::new(format!("「{phrase}」を削る"), format!("Remove “{phrase}”")),
        vec![Edit::new(span, kept)],
        Change::REWORDED,
    )
}
