//! The connective that opens a sentence. The model's cues take any listed phrase for one; what we
//! tell the writer, or edit, needs more care.

use crate::essay::Essay;
use crate::language::{Attachment, Connective, Relation};
use crate::text::Span;

/// Sentences on each side that show the essay's register.
const REGISTER_REACH: usize = 13;

fn attached(essay: &Essay, index: usize) -> Option<(Connective, Attachment)> {
    let connective = essay.parsed(index).cues.connective?;
    let rest = &essay.prose.text(index)[connective.span.end..];
    Some((connective, essay.language(index).grammar().attachment(connective.phrase, rest)))
}

pub fn connective(essay: &Essay, index: usize) -> Option<Connective> {
    attached(essay, index).filter(|found| found.1 != Attachment::Literal).map(|found| found.0)
}

/// The connective with its comma and space, in the sentence's text, if the sentence stands without it.
pub fn detachable(essay: &Essay, index: usize) -> Option<Span> {
    let (connective, _) = attached(essay, index).filter(|found| found.1 == Attachment::Detachable)?;
    let text = essay.prose.text(index);
    let rest = text[connective.span.end..].trim_start_matches([',', '、', '，', '､', ' ']);
    Some(Span::new(0, text.len() - rest.len()))
}

/// The connective to suggest for a relation, in the register of the text around a sentence.
pub fn wording(essay: &Essay, index: usize, relation: Relation) -> Option<&'static str> {
    let near = essay.prose.nearby(index, REGISTER_REACH);
    let polite = near.clone().filter(|&other| essay.parsed(other).cues.polite).count() * 2 > near.len();
    essay.language(index).grammar().connective(relation, polite)
}

/// Where a part of a sentence stands in the source, if no markup is mixed in with it.
pub fn verbatim(essay: &Essay, index: usize, part: Span) -> Option<Span> {
    let span = essay.prose.locate(index, part);
    span.of(&essay.source)
        .split_whitespace()
        .eq(part.of(essay.prose.text(index)).split_whitespace())
        .then_some(span)
}
