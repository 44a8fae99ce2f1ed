//! Puts a connective in, takes one out, or changes it.

use super::Fix;
use crate::edits;
use crate::essay::Essay;
use crate::language::{Relation, first_word};
use crate::messages::Message;
use crate::rules::{missing_connective, opening};
use crate::scoring::Scored;
use crate::text::{Edit, Span};

const MOST_CONNECTIVES: usize = 3;
/// A connective is offered if it is at least this likely, beside the likeliest.
const RUNNER_UP_SHARE: f32 = 0.25;
/// Sentences on each side that are searched for how a word is spelt.
const SPELLING_REACH: usize = 200;

/// Likeliest first: by the close reading, or else by the quick scorer.
fn likely_relations(scored: &Scored, index: usize) -> Vec<Relation> {
    let relations = scored.relations(index);
    if let Some(&(_, best)) = relations.first() {
        return relations
            .iter()
            .filter(|(_, share)| *share >= RUNNER_UP_SHARE * best)
            .map(|found| found.0)
            .collect();
    }
    let scorer = scored.quick_scorer(index);
    let context = scored.essay.prose.nearby(index, scorer.reach());
    scorer.relations(&scored.run(context.clone()), index - context.start)
}

fn worded(essay: &Essay, index: usize, relations: impl IntoIterator<Item = Relation>) -> Vec<&'static str> {
    relations
        .into_iter()
        .filter_map(|relation| opening::wording(essay, index, relation))
        .take(MOST_CONNECTIVES)
        .collect()
}

fn insert(essay: &Essay, index: usize, phrases: Vec<&str>) -> Vec<Fix> {
    let (text, language) = (essay.prose.text(index), essay.language(index));
    let near = index.saturating_sub(SPELLING_REACH)..essay.len().min(index + SPELLING_REACH);
    let passage: Vec<&str> = near.map(|other| essay.prose.text(other)).collect();
    let Some(respelt) = language.grammar().after_connective(text, &passage) else { return Vec::new() };
    let word = Some(first_word(text))
        .filter(|&word| word != respelt)
        .and_then(|word| opening::verbatim(essay, index, Span::new(0, word.len())));
    let fix = |phrase: &str| {
        let (start, opening) =
            (essay.span(index).start, format!("{phrase}{}", essay.layout().comma(language)));
        let edit = match word {
            Some(word) => Edit::new(
                Span::new(start, word.end),
                format!("{opening}{}{respelt}", &essay.source[start..word.start]),
            ),
            None => Edit::new(Span::at(start), opening),
        };
        Some(Fix {
            title: Message::new("insert-connective").with("phrase", phrase),
            edits: edits::reword(essay, edit)?,
        })
    };
    phrases.into_iter().filter_map(fix).collect()
}

/// Up to three, from different relations, in the document's register and punctuation.
pub fn insertions(scored: &Scored, index: usize) -> Vec<Fix> {
    let (essay, marks) = (&scored.essay, scored.essay.marks(index));
    if marks.opens_section || marks.quoted || essay.parsed(index).cues.connective.is_some() {
        return Vec::new();
    }
    insert(essay, index, worded(essay, index, likely_relations(scored, index)))
}

/// The connectives that `missing-connective` names.
pub fn signals(scored: &Scored, index: usize) -> Vec<Fix> {
    insert(&scored.essay, index, missing_connective::fitting(scored, index))
}

pub fn removal(essay: &Essay, index: usize) -> Option<Fix> {
    let (text, dropped) = (essay.prose.text(index), opening::detachable(essay, index)?);
    let rest = &text[dropped.end..];
    // The edit takes in the next character, which may need a capital.
    let first = rest.chars().next()?;
    let span = opening::verbatim(essay, index, Span::new(0, dropped.end + first.len_utf8()))?;
    let kept = essay.language(index).grammar().without_connective(rest).chars().next().unwrap_or(first);
    let phrase = essay.parsed(index).cues.connective?.span.of(text);
    let title = Message::new("remove-connective").with("phrase", phrase);
    Some(Fix { title, edits: edits::reword(essay, Edit::new(span, kept))? })
}

/// Connectives of the relations that seem to hold, and then none at all.
pub fn replacements(scored: &Scored, index: usize) -> Vec<Fix> {
    let essay = &*scored.essay;
    let Some(stated) = opening::connective(essay, index) else { return Vec::new() };
    // なぜなら is answered by から at the other end of the sentence, which would be left behind.
    let is_paired = opening::wording(essay, index, stated.relation).is_none();
    let replace = |phrase: &str| {
        let span = opening::verbatim(essay, index, opening::detachable(essay, index)?)?;
        let edit = Edit::new(span, format!("{phrase}{}", essay.layout().comma(essay.language(index))));
        let old = stated.span.of(essay.prose.text(index));
        let title = Message::new("replace-connective").with("old", old).with("new", phrase);
        Some(Fix { title, edits: edits::reword(essay, edit)? })
    };
    let others = likely_relations(scored, index)
        .into_iter()
        .filter(|relation| !is_paired && !relation.is_like(stated.relation));
    worded(essay, index, others).into_iter().filter_map(replace).chain(removal(essay, index)).collect()
}
