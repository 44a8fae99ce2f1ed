//! A document with every sentence parsed. An edit parses only the sentences that it touched.

mod alignment;
mod batches;
mod layout;

pub use alignment::Alignment;
pub use batches::{BATCH, map_batches};
pub use layout::Layout;

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};

use crate::files::LARGEST_DOCUMENT_BYTES;
use crate::language::{Language, Parsed};
use crate::prose::{Marks, Prose, Syntax};
use crate::text::Span;

const MOST_SENTENCES: usize = 250_000;

pub struct Essay {
    pub source: String,
    pub syntax: Syntax,
    pub prose: Prose,
    parsed: Vec<Arc<Parsed>>,
    layout: OnceLock<Layout>,
}

impl Essay {
    /// The essay is the same with or without `previous`.
    pub fn new(
        source: String,
        syntax: Syntax,
        previous: Option<&Self>,
        cancelled: &AtomicBool,
    ) -> Result<(Self, Alignment)> {
        ensure!(
            source.len() <= LARGEST_DOCUMENT_BYTES,
            "it is larger than the limit of {} MB",
            LARGEST_DOCUMENT_BYTES / 1_000_000
        );
        let prose = Prose::parse_again(&source, syntax, previous.map(|old| (&*old.source, &old.prose)));
        let count = prose.sentences.len();
        ensure!(count <= MOST_SENTENCES, "it has more than the limit of {MOST_SENTENCES} sentences");
        let alignment = match previous {
            Some(previous) => Alignment::between(&prose, &previous.prose),
            None => Alignment::all_new(count),
        };
        let mut essay = Self { source, syntax, prose, parsed: Vec::new(), layout: OnceLock::new() };
        let parse = |batch: &[usize]| {
            batch.iter().map(|&index| essay.language(index).parse(essay.prose.text(index))).collect()
        };
        let known = previous.map_or(&[][..], |previous| &previous.parsed);
        essay.parsed = essay.for_new_sentences(&alignment, known, cancelled, parse)?;
        Ok((essay, alignment))
    }

    /// Something for each sentence: what is `known` for its origin, or else what `work` makes of it.
    /// A batch is all in one language.
    pub fn for_new_sentences<T: Send>(
        &self,
        alignment: &Alignment,
        known: &[Arc<T>],
        cancelled: &AtomicBool,
        work: impl Fn(&[usize]) -> Vec<T> + Sync,
    ) -> Result<Vec<Arc<T>>> {
        let new: Vec<usize> = (0..self.len()).filter(|&index| alignment.origin(index).is_none()).collect();
        let runs = new.chunk_by(|&a, &b| self.language(a) == self.language(b));
        let batches: Vec<&[usize]> = runs.flat_map(|run| run.chunks(BATCH)).collect();
        let mut made = map_batches(&batches, cancelled, work)?;
        let for_sentence = |index: usize| match alignment.origin(index) {
            Some(origin) => Arc::clone(&known[origin]),
            None => Arc::new(made.next().expect("there is one for each new sentence")),
        };
        Ok((0..self.len()).map(for_sentence).collect())
    }

    pub fn len(&self) -> usize {
        self.prose.sentences.len()
    }

    pub fn is_empty(&self) -> bool {
        self.prose.sentences.is_empty()
    }

    pub fn span(&self, index: usize) -> Span {
        self.prose.sentences[index].span
    }

    /// What stands between a sentence and the one before it.
    pub fn gap(&self, index: usize) -> Span {
        Span::new(self.span(index - 1).end, self.span(index).start)
    }

    pub fn marks(&self, index: usize) -> Marks {
        self.prose.sentences[index].marks
    }

    /// Whether a sentence is a paragraph by itself.
    pub fn stands_alone(&self, index: usize) -> bool {
        self.marks(index).opens_paragraph
            && (index + 1 == self.len() || self.marks(index + 1).opens_paragraph)
    }

    pub fn language(&self, index: usize) -> Language {
        self.prose.sentences[index].language
    }

    /// The language of most sentences.
    pub fn main_language(&self) -> Language {
        let english = (0..self.len()).filter(|&index| self.language(index) == Language::English).count();
        if english * 2 > self.len() { Language::English } else { Language::Japanese }
    }

    pub fn parsed(&self, index: usize) -> &Parsed {
        &self.parsed[index]
    }

    pub fn characters(&self, sentences: Range<usize>) -> usize {
        sentences.map(|index| self.parsed(index).characters).sum()
    }

    pub fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::of(self))
    }
}
