//! Tries a fix before it is offered. Markup has too many corners to rule out each by reasoning.

use crate::essay::Essay;
use crate::prose::Prose;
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

    fn between(before: &Prose, after: &Prose) -> Self {
        let mut surplus = foldhash::HashMap::<&str, isize>::default();
        for (prose, sign) in [(before, 1), (after, -1)] {
            (0..prose.sentences.len())
                .for_each(|index| *surplus.entry(prose.text(index)).or_default() += sign);
        }
        let total = |sign: isize| surplus.values().map(|count| (count * sign).max(0) as usize).sum();
        Self {
            removed: total(1),
            added: total(-1),
            paragraphs: after.paragraphs().count() as isize - before.paragraphs().count() as isize,
        }
    }
}

fn surroundings(essay: &Essay, edited: Span) -> Span {
    let touched = essay.prose.touching(edited);
    // Cutting inside markup would misread it, so prefer a free joint if there is one near.
    let best = |mut candidates: Vec<usize>| {
        candidates.sort_by_key(|&index| essay.marks(index).enclosed);
        candidates.first().copied()
    };
    let first = best((1..touched.start.saturating_sub(MARGIN)).rev().take(MARGIN).collect());
    let end = best((touched.end + MARGIN..essay.len()).take(MARGIN).collect());
    let indent =
        |index: usize| essay.source[..essay.span(index).start].trim_end_matches(text::WIDE_SPACE).len();
    Span::new(first.map_or(0, indent), end.map_or(essay.source.len(), |index| essay.span(index - 1).end))
}

pub fn holds(essay: &Essay, edits: &[Edit], meant: Change) -> bool {
    let spans = edits.iter().map(|edit| edit.span);
    let Some(edited) = spans.reduce(|a, b| Span::new(a.start.min(b.start), a.end.max(b.end))) else {
        return true;
    };
    let region = surroundings(essay, edited);
    let local = |edit: &Edit| {
        Edit::new(Span::new(edit.span.start - region.start, edit.span.end - region.start), edit.text.as_str())
    };
    let before = region.of(&essay.source);
    let after = text::apply(before, &edits.iter().map(local).collect::<Vec<_>>());
    Change::between(&Prose::parse(before, essay.syntax), &Prose::parse(&after, essay.syntax)) == meant
}
