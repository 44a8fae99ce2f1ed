//! Reads a source a few paragraphs at a time, so that an edit costs only the stretches that saw it.
//!
//! A stretch follows from the text within its reach, what is carried into it, and the `Dialect`. It
//! sees nothing before its start. So one that is kept is just what reading it again would give.

use std::sync::Arc;

use super::builder::{Builder, Built, Flow};
use super::scan::{self, Extent, Lookahead};
use super::{Format, Prose, Syntax, docx, latex, markdown, plain, review, typst};
use crate::language::Language;
use crate::text::{common_prefix, common_suffix};

pub const SHORTEST_STRETCH_BYTES: usize = 4000;
/// How far a reader may look past its end without counting it as a search.
const GLANCE_BYTES: usize = 256;

/// A format, with all that its reader must know about the document as a whole.
#[derive(Debug, PartialEq)]
enum Dialect {
    Plain(plain::Habits),
    Markdown(markdown::Habits),
    Latex,
    Typst,
    Review,
    Docx,
}

#[derive(Debug, PartialEq)]
pub struct Reader {
    dialect: Dialect,
    language: Option<Language>,
    shortest: usize,
}

/// What one stretch hands to the next.
#[derive(Clone, Debug, Default, PartialEq)]
struct Carried {
    flow: Flow,
    latex: latex::Carried,
}

#[derive(Debug)]
pub struct Stretch {
    /// Its offsets count from the start of the stretch.
    pub built: Built,
    length: usize,
    /// How much of the source, from its start, it may have looked at.
    reach: usize,
    before: Carried,
    after: Carried,
}

impl Stretch {
    /// One that is never read again.
    pub fn alone(built: Built) -> Self {
        Self { built, length: 0, reach: usize::MAX, before: Carried::default(), after: Carried::default() }
    }
}

/// The last version of a text, and how much of either end is unchanged.
struct Known<'a> {
    stretches: &'a [(usize, Arc<Stretch>)],
    length: usize,
    same_start: usize,
    same_end: usize,
}

impl Known<'_> {
    /// The stretch that starts at an offset of the new text, if it saw no change.
    fn at(&self, start: usize, remaining: usize) -> Option<&Arc<Stretch>> {
        let starting = |start: usize| {
            let index = self.stretches.binary_search_by_key(&start, |(start, _)| *start).ok()?;
            Some(&self.stretches[index].1)
        };
        if remaining <= self.same_end {
            starting(self.length - remaining)
        } else {
            starting(start).filter(|stretch| start.saturating_add(stretch.reach) <= self.same_start)
        }
    }
}

impl Reader {
    pub fn new(source: &str, Syntax { format, language, newline }: Syntax, shortest: usize) -> Self {
        let dialect = match format {
            Format::Plain => Dialect::Plain(plain::Habits::of(source, newline)),
            Format::Markdown => Dialect::Markdown(markdown::Habits::of(source, false)),
            Format::Mdx => Dialect::Markdown(markdown::Habits::of(source, true)),
            Format::Latex => Dialect::Latex,
            Format::Typst => Dialect::Typst,
            Format::Review => Dialect::Review,
            Format::Docx => Dialect::Docx,
        };
        Self { dialect, language, shortest }
    }

    pub fn read(self, source: &str, previous: Option<(&str, &Prose)>) -> Prose {
        let previous = previous.filter(|(_, prose)| prose.reader.as_ref() == Some(&self));
        let known = previous.map(|(old, prose)| Known {
            stretches: &prose.stretches,
            length: old.len(),
            same_start: common_prefix(source, old),
            same_end: common_suffix(source, old),
        });
        let (mut stretches, mut start) = (Vec::<(usize, Arc<Stretch>)>::new(), 0);
        let nothing = Carried::default();
        while start < source.len() {
            let before = stretches.last().map_or(&nothing, |(_, last)| &last.after);
            let kept = known.as_ref().and_then(|known| known.at(start, source.len() - start));
            let stretch = match kept.filter(|kept| kept.before == *before) {
                Some(kept) => Arc::clone(kept),
                None => Arc::new(self.stretch(&source[start..], before)),
            };
            let end = start + stretch.length;
            stretches.push((start, stretch));
            start = end;
        }
        Prose { reader: Some(self), ..Prose::joining(stretches) }
    }

    /// Tries longer and longer stretches until one leaves nothing open. Each must also be long enough
    /// to pay for its searches and for what it carries, which keeps the whole reading linear.
    fn stretch(&self, rest: &str, before: &Carried) -> Stretch {
        let (mut least, mut reach) = (self.shortest.max(before.latex.weight()), 0);
        loop {
            let length = match &self.dialect {
                Dialect::Plain(habits) => habits.pause(rest, least),
                Dialect::Docx => rest.len(),
                _ => scan::pause(rest, least),
            };
            let (mut builder, mut latex) =
                (Builder::new(rest, self.language, before.flow), before.latex.clone());
            let Extent { needed, searched } = match &self.dialect {
                Dialect::Plain(habits) => plain::read(rest, length, habits, &mut builder),
                Dialect::Markdown(habits) => markdown::read(rest, length, habits, &mut builder),
                Dialect::Latex => latex::read(rest, length, &mut latex, &mut builder),
                Dialect::Typst => typst::read(rest, length, &mut builder),
                Dialect::Review => review::read(rest, length, &mut builder),
                Dialect::Docx => docx::read(rest, &mut builder),
            };
            reach = reach.max(needed.max(length) + searched + GLANCE_BYTES);
            let needed = needed.max(searched / Lookahead::PASSES);
            if length == rest.len() || needed <= length && builder.is_at_rest() {
                let (built, flow) = builder.finish();
                return Stretch {
                    built,
                    length,
                    reach,
                    before: before.clone(),
                    after: Carried { flow, latex },
                };
            }
            least = needed.max(2 * length);
        }
    }
}
