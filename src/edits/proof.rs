//! Tries a fix before it is offered. Markup has too many corners to rule out each by reasoning.

use super::spans::may_pass_for_markup;
use crate::essay::Essay;
use crate::prose::{Format, Prose, Sentence, Syntax, starts_line};
use crate::text::{self, Edit, Span};

/// Sentences on each side of the edits that are parsed with them.
const MARGIN: usize = 30;

/// What a fix is meant to do. Anything else is damage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Change {
    pub removed: usize,
    pub added: usize,
    pub paragraphs: isize,
}

impl Change {
    pub const REWORDED: Self = Self { removed: 1, added: 1, paragraphs: 0 };

    pub fn paragraphs(paragraphs: isize) -> Self {
        Self { paragraphs, ..Self::default() }
    }

    /// A sentence that is a paragraph by itself takes the paragraph with it.
    pub fn taking_out(essay: &Essay, index: usize) -> Self {
        Self::paragraphs(-isize::from(essay.stands_alone(index)))
    }

    /// A sentence is known by its source too, so that a note that changes hands is a change.
    fn between(before: &Version<'_>, after: &Version<'_>) -> Self {
        let mut surplus = foldhash::HashMap::<(&str, &str), isize>::default();
        for (Version { source, prose }, sign) in [(before, 1), (after, -1)] {
            for (index, sentence) in prose.sentences.iter().enumerate() {
                *surplus.entry((sentence.span.of(source), prose.text(index))).or_default() += sign;
            }
        }
        let total = |sign: isize| surplus.values().map(|count| (count * sign).max(0) as usize).sum();
        Self {
            removed: total(1),
            added: total(-1),
            paragraphs: after.prose.paragraphs().count() as isize
                - before.prose.paragraphs().count() as isize,
        }
    }
}

struct Version<'a> {
    source: &'a str,
    prose: Prose,
}

impl<'a> Version<'a> {
    fn new(source: &'a str, syntax: Syntax) -> Self {
        Self { source, prose: Prose::parse(source, syntax) }
    }

    /// What no fix may add or take away: text that is not read, sealed sentences, and lines that pass for markup.
    fn structure(&self, format: Format) -> [usize; 3] {
        let sentences = || self.prose.sentences.iter();
        let is_marker = |sentence: &&Sentence| {
            starts_line(self.source, sentence.span.start)
                && may_pass_for_markup(sentence.span.of(self.source), format)
        };
        let sealed = sentences().filter(|sentence| self.prose.is_sealed(sentence.span.start)).count();
        [self.prose.skipped.len(), sealed, sentences().filter(is_marker).count()]
    }
}

fn surroundings(essay: &Essay, edited: Span, margin: usize) -> Span {
    let touched = essay.prose.touching(edited);
    // Cutting inside markup would misread it, so prefer a free joint if there is one near.
    let best = |mut candidates: Vec<usize>| {
        candidates.sort_by_key(|&index| essay.marks(index).enclosed || essay.marks(index).aside);
        candidates.first().copied()
    };
    let first = best((1..touched.start.saturating_sub(margin)).rev().take(MARGIN).collect());
    let end = best((touched.end + margin..essay.len()).take(MARGIN).collect());
    let indent =
        |index: usize| essay.source[..essay.span(index).start].trim_end_matches(text::WIDE_SPACE).len();
    Span::new(first.map_or(0, indent), end.map_or(essay.source.len(), |index| essay.span(index - 1).end))
}

/// The part of a document around some edits, before and after them.
pub struct Excerpt<'a> {
    before: &'a str,
    pub after: String,
    /// The index, in the whole document, of the first sentence in it.
    pub first_sentence: usize,
}

impl<'a> Excerpt<'a> {
    /// With at least `margin` sentences on each side. There is none for no edits.
    pub fn around(essay: &'a Essay, edits: &[Edit], margin: usize) -> Option<Self> {
        let spans = edits.iter().map(|edit| edit.span);
        let region = surroundings(
            essay,
            spans.reduce(|a, b| Span::new(a.start.min(b.start), a.end.max(b.end)))?,
            margin,
        );
        let local = |edit: &Edit| {
            Edit::new(
                Span::new(edit.span.start - region.start, edit.span.end - region.start),
                edit.text.as_str(),
            )
        };
        let before = region.of(&essay.source);
        let first_sentence =
            essay.prose.sentences.partition_point(|sentence| sentence.span.start < region.start);
        Some(Self {
            before,
            after: text::apply(before, &edits.iter().map(local).collect::<Vec<_>>()),
            first_sentence,
        })
    }
}

pub fn holds(essay: &Essay, edits: &[Edit], meant: Change) -> bool {
    if edits.iter().any(|edit| essay.prose.is_sealed(edit.span.start) || essay.prose.is_sealed(edit.span.end))
    {
        return false;
    }
    let Some(excerpt) = Excerpt::around(essay, edits, MARGIN) else { return true };
    let (before, after) =
        (Version::new(excerpt.before, essay.syntax), Version::new(&excerpt.after, essay.syntax));
    Change::between(&before, &after) == meant
        && before.structure(essay.syntax.format) == after.structure(essay.syntax.format)
}
