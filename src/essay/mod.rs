//! A document with every sentence read and scored. An edit redoes only what it touched.

mod layout;
mod reuse;

pub use layout::Layout;
pub use reuse::Reuse;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::features::Reading;
use crate::files::LARGEST_DOCUMENT_BYTES;
use crate::language::{Language, Parsed};
use crate::model::{Encoded, Model, Models, Placed, Scores};
use crate::prose::{Marks, Prose, Syntax};
use crate::text::Span;

pub const MOST_SENTENCES: usize = 250_000;
/// Sentences in one piece of work: enough to fill the matrices, few enough to stay in cache.
const BATCH: usize = 160;

pub struct Essay {
    pub source: String,
    pub syntax: Syntax,
    pub prose: Prose,
    pub scores: Vec<Option<Scores>>,
    encoded: Vec<Arc<Encoded>>,
    models: Models,
    layout: OnceLock<Layout>,
}

/// Waking other threads costs more than a keystroke's work, so only large jobs are shared out.
fn map_batches<T: Sync, U: Send>(
    batches: &[T],
    sentences: usize,
    cancelled: &AtomicBool,
    work: impl Fn(&T) -> U + Sync,
) -> Result<Vec<U>> {
    let work = |batch: &T| (!cancelled.load(Ordering::Relaxed)).then(|| work(batch));
    let done: Option<Vec<U>> = if sentences > BATCH {
        batches.par_iter().map(work).collect()
    } else {
        batches.iter().map(work).collect()
    };
    done.ok_or_else(|| anyhow::anyhow!("the analysis was cancelled"))
}

impl Essay {
    /// The result is the same with or without `previous`, bit for bit.
    pub fn new(
        source: String,
        syntax: Syntax,
        models: &Models,
        previous: Option<&Self>,
        cancelled: &AtomicBool,
    ) -> Result<(Self, Reuse)> {
        ensure!(
            source.len() <= LARGEST_DOCUMENT_BYTES,
            "it is larger than the limit of {} MB",
            LARGEST_DOCUMENT_BYTES / 1_000_000
        );
        let prose = Prose::parse(&source, syntax);
        ensure!(
            prose.sentences.len() <= MOST_SENTENCES,
            "it has more than the limit of {MOST_SENTENCES} sentences"
        );
        let previous = previous.filter(|previous| previous.models == *models);
        let reuse = Reuse::new(&prose, previous.map(|previous| &previous.prose), |language| {
            models.get(language).reach()
        });
        let mut essay = Self {
            source,
            syntax,
            prose,
            scores: Vec::new(),
            encoded: Vec::new(),
            models: models.clone(),
            layout: OnceLock::new(),
        };
        essay.encoded = essay.encode(&reuse, previous, cancelled)?;
        essay.scores = essay.score(&reuse, previous, cancelled)?;
        Ok((essay, reuse))
    }

    fn encode(
        &self,
        reuse: &Reuse,
        previous: Option<&Self>,
        cancelled: &AtomicBool,
    ) -> Result<Vec<Arc<Encoded>>> {
        let new: Vec<usize> = (0..self.len()).filter(|&index| reuse.origin(index).is_none()).collect();
        let batches: Vec<&[usize]> = new
            .chunk_by(|&a, &b| self.language(a) == self.language(b))
            .flat_map(|run| run.chunks(BATCH))
            .collect();
        let encode = |batch: &&[usize]| {
            let readings = batch
                .iter()
                .map(|&index| Reading::new(self.language(index), self.prose.text(index)))
                .collect();
            self.model(batch[0]).encode(readings)
        };
        let mut fresh =
            map_batches(&batches, new.len(), cancelled, encode)?.into_iter().flatten().map(Arc::new);
        let kept = |index: usize| Some(Arc::clone(&previous?.encoded[reuse.origin(index)?]));
        Ok((0..self.len())
            .map(|index| kept(index).or_else(|| fresh.next()).expect("every new sentence was encoded"))
            .collect())
    }

    fn score(
        &self,
        reuse: &Reuse,
        previous: Option<&Self>,
        cancelled: &AtomicBool,
    ) -> Result<Vec<Option<Scores>>> {
        let mut scores: Vec<Option<Scores>> =
            (0..self.len()).map(|index| previous?.scores[reuse.origin(index)?]).collect();
        let stale: Vec<usize> = reuse.stale(0).collect();
        let runs = stale.chunk_by(|&a, &b| a + 1 == b && !self.marks(b).opens_section);
        let batches: Vec<&[usize]> =
            runs.flat_map(|run| run.chunks(BATCH.max(self.model(run[0]).reach()))).collect();
        let score = |batch: &&[usize]| {
            let (first, last, model) = (batch[0], batch[batch.len() - 1], self.model(batch[0]));
            let context =
                self.prose.nearby(first, model.reach()).start..self.prose.nearby(last, model.reach()).end;
            model.score(&self.run(context.clone()), first - context.start..last + 1 - context.start)
        };
        for (&index, fresh) in
            stale.iter().zip(map_batches(&batches, stale.len(), cancelled, score)?.into_iter().flatten())
        {
            scores[index] = fresh;
        }
        Ok(scores)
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

    pub fn reading(&self, index: usize) -> &Reading {
        &self.encoded[index].reading
    }

    pub fn parsed(&self, index: usize) -> &Parsed {
        &self.reading(index).parsed
    }

    pub fn characters(&self, sentences: Range<usize>) -> usize {
        sentences.map(|index| self.parsed(index).characters).sum()
    }

    pub fn model(&self, index: usize) -> &Model {
        self.models.get(self.language(index))
    }

    pub fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::of(self))
    }

    pub fn placed(&self, index: usize) -> Placed<'_> {
        Placed { sentence: &self.encoded[index], opens_paragraph: self.marks(index).opens_paragraph }
    }

    pub fn run(&self, sentences: Range<usize>) -> Vec<Placed<'_>> {
        sentences.map(|index| self.placed(index)).collect()
    }

    /// The run as it would be with one sentence taken out.
    pub fn run_without(&self, sentences: Range<usize>, removed: usize) -> Vec<Placed<'_>> {
        let inherit = |index: usize| {
            let placed = self.placed(index);
            Placed {
                opens_paragraph: placed.opens_paragraph
                    || index == removed + 1 && self.marks(removed).opens_paragraph,
                ..placed
            }
        };
        sentences.filter(|&index| index != removed).map(inherit).collect()
    }
}
