//! A run of real sentences, and the changes that can be made to it.

use std::borrow::Cow;

use rand::prelude::*;

use super::Random;
use super::corpus::Passage;
use crate::features::Placed;
use crate::language::{Parsed, Relation};
use crate::model::{Model, Scorer};
use crate::scores::Scores;

/// The order is that of the network's verdicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Sound,
    OffTopic,
    Misplaced,
    MissingLink,
    /// Neither sound nor at fault, such as the joint that a moved sentence left behind.
    Unclear,
}

#[derive(Clone)]
pub struct Line<'a> {
    pub parsed: Cow<'a, Parsed>,
    /// As the author wrote it.
    pub opens_paragraph: bool,
    pub label: Label,
    /// Its index in the window's passage, if it is from there.
    pub origin: Option<usize>,
    pub hidden_relation: Option<Relation>,
}

#[derive(Clone)]
pub struct Window<'a> {
    pub passage: &'a Passage,
    /// The index of its source in the pool.
    pub source: usize,
    pub lines: Vec<Line<'a>>,
    /// Whether the model is shown the paragraphs.
    pub paragraphed: bool,
}

impl<'a> Window<'a> {
    pub fn new(passage: &'a Passage, source: usize, range: std::ops::Range<usize>) -> Self {
        let line = |index: usize| Line {
            parsed: Cow::Borrowed(&passage.parsed[index]),
            opens_paragraph: passage.marks[index].opens_paragraph,
            label: Label::Sound,
            origin: Some(index),
            hidden_relation: None,
        };
        Self { passage, source, lines: range.map(line).collect(), paragraphed: true }
    }

    /// Whether a line is untouched, and of the kind that gets warnings.
    pub fn is_plain(&self, index: usize) -> bool {
        let line = &self.lines[index];
        line.label == Label::Sound && line.origin.is_some_and(|origin| self.passage.is_plain(origin))
    }

    pub fn is_clear_around(&self, index: usize) -> bool {
        self.lines[index.saturating_sub(1)..self.lines.len().min(index + 2)]
            .iter()
            .all(|line| line.label == Label::Sound)
    }

    pub fn remove(&mut self, index: usize, label: Label) -> Line<'a> {
        let removed = self.lines.remove(index);
        if let Some(next) = self.lines.get_mut(index) {
            (next.opens_paragraph, next.label) = (next.opens_paragraph || removed.opens_paragraph, label);
        }
        removed
    }

    /// Mostly inside or at the end of a paragraph: a change of subject at its start is normal.
    pub fn insert(&mut self, index: usize, mut line: Line<'a>, rng: &mut Random) {
        let next = self.lines.get_mut(index).filter(|next| next.opens_paragraph && rng.random_bool(0.1));
        line.opens_paragraph = next.is_some_and(|next| std::mem::take(&mut next.opens_paragraph));
        self.lines.insert(index, line);
    }

    /// Leaves out `count` sentences before some line. False if the place drawn does not suit.
    pub fn skip(&mut self, count: usize, rng: &mut Random) -> bool {
        let index = rng.random_range(1..self.lines.len());
        let possible = index + count < self.lines.len()
            && (index..=index + count).all(|i| self.lines[i].label == Label::Sound);
        if possible {
            (0..count).for_each(|_| drop(self.remove(index, Label::MissingLink)));
        }
        possible
    }

    pub fn hide_connective(&mut self, index: usize) {
        let line = &mut self.lines[index];
        if let Some(bare) = line.parsed.without_connective() {
            line.hidden_relation = line.parsed.cues.connective.map(|connective| connective.relation);
            line.parsed = Cow::Owned(bare);
        }
    }

    pub fn placed(&self, index: usize) -> Placed<'_> {
        let line = &self.lines[index];
        Placed {
            parsed: &line.parsed,
            encoding: &[],
            opens_section: index == 0,
            opens_paragraph: self.paragraphed && line.opens_paragraph,
        }
    }

    pub fn parsed(&self) -> Vec<&Parsed> {
        self.lines.iter().map(|line| line.parsed.as_ref()).collect()
    }

    pub fn with_run<T>(&self, model: &Model, run: impl FnOnce(&[Placed<'_>]) -> T) -> T {
        let encodings = model.encode(&self.parsed());
        run(&Vec::from_iter(
            encodings.iter().enumerate().map(|(index, encoding)| Placed { encoding, ..self.placed(index) }),
        ))
    }

    /// Every line's index and scores, but the first's.
    pub fn score(&self, model: &Model) -> Vec<(usize, Scores)> {
        let scores = self.with_run(model, |run| model.score(run, 0..run.len()));
        scores.into_iter().enumerate().skip(1).collect()
    }
}
