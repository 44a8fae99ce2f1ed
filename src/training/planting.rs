//! Draws windows of real prose, and plants in them the faults that writers make.

use std::borrow::Cow;

use rand::distr::weighted::WeightedIndex;
use rand::prelude::*;

use super::Random;
use super::corpus::{Corpus, Passage, Source};
use crate::features::Reading;
use crate::language::Relation;
use crate::model::{Model, Placed, Scores};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A sentence from another text.
    Foreign,
    /// A sentence on a nearby subject: from far off in the same text, or the closest of several foreign ones.
    Digression,
    Moved,
    /// This many sentences are left out.
    Skipped(usize),
}

#[derive(Clone)]
pub struct Line<'a> {
    pub reading: Cow<'a, Reading>,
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
            reading: Cow::Borrowed(&passage.readings[index]),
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
        line.label == Label::Sound && line.origin.is_some_and(|origin| is_plain(self.passage, origin))
    }

    fn is_clear_around(&self, index: usize) -> bool {
        self.lines[index.saturating_sub(1)..self.lines.len().min(index + 2)]
            .iter()
            .all(|line| line.label == Label::Sound)
    }

    fn remove(&mut self, index: usize, label: Label) -> Line<'a> {
        let removed = self.lines.remove(index);
        if let Some(next) = self.lines.get_mut(index) {
            (next.opens_paragraph, next.label) = (next.opens_paragraph || removed.opens_paragraph, label);
        }
        removed
    }

    /// Mostly inside or at the end of a paragraph: a change of subject at its start is normal.
    fn insert(&mut self, index: usize, mut line: Line<'a>, rng: &mut Random) {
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
        if let Some(bare) = line.reading.without_connective() {
            line.hidden_relation = line.reading.parsed.cues.connective.map(|connective| connective.relation);
            line.reading = Cow::Owned(bare);
        }
    }

    pub fn readings(&self) -> Vec<&Reading> {
        self.lines.iter().map(|line| line.reading.as_ref()).collect()
    }

    pub fn with_run<T>(&self, model: &Model, run: impl FnOnce(&[Placed<'_>]) -> T) -> T {
        let encoded = model.encode(self.lines.iter().map(|line| line.reading.as_ref().clone()).collect());
        let place = |(sentence, line): (_, &Line<'_>)| Placed {
            sentence,
            opens_paragraph: self.paragraphed && line.opens_paragraph,
        };
        run(&encoded.iter().zip(&self.lines).map(place).collect::<Vec<_>>())
    }

    /// Every line's index and scores, but the first's.
    pub fn score(&self, model: &Model) -> Vec<(usize, Scores)> {
        let scores = self.with_run(model, |run| model.score(run, 0..run.len()));
        scores.into_iter().enumerate().filter_map(|(index, scores)| Some((index, scores?))).collect()
    }
}

fn is_plain(passage: &Passage, index: usize) -> bool {
    passage.marks[index].finished && !passage.marks[index].quoted
}

struct Shelf<'a> {
    source: &'a Source,
    passages: Vec<&'a Passage>,
    by_length: WeightedIndex<f64>,
}

/// The passages that windows are drawn from.
pub struct Pool<'a> {
    shelves: Vec<Shelf<'a>>,
    by_size: WeightedIndex<f64>,
}

/// A sentence further than this from its place is a digression, since no move would find the place.
const FURTHEST_MOVE: usize = 40;

impl<'a> Pool<'a> {
    /// A source is drawn in proportion to its size to the power `size_exponent`, so that small
    /// modern sources are not drowned. `None` if nothing is `wanted`.
    pub fn new(
        corpora: &[&'a Corpus],
        size_exponent: f64,
        wanted: impl Fn(&Passage) -> bool,
    ) -> Option<Self> {
        let shelf = |source: &'a Source| {
            let passages: Vec<&Passage> = source.passages.iter().filter(|passage| wanted(passage)).collect();
            let by_length = WeightedIndex::new(passages.iter().map(|passage| passage.len() as f64)).ok()?;
            Some(Shelf { source, passages, by_length })
        };
        let shelves: Vec<Shelf<'_>> =
            corpora.iter().flat_map(|corpus| &corpus.sources).filter_map(shelf).collect();
        let by_size = WeightedIndex::new(
            shelves.iter().map(|shelf| shelf.by_length.total_weight().powf(size_exponent)),
        )
        .ok()?;
        Some(Self { shelves, by_size })
    }

    /// At most `length` sentences. Real starts and ends of passages come up often, as they do in use.
    pub fn window(&self, length: usize, rng: &mut Random) -> Window<'a> {
        let source = self.by_size.sample(rng);
        let passage = self.shelves[source].passages[self.shelves[source].by_length.sample(rng)];
        let length = length.min(passage.len());
        let start = rng.random_range(0..passage.len()).saturating_sub(length / 2).min(passage.len() - length);
        Window::new(passage, source, start..start + length)
    }

    /// From another group's text if there is one, in the host's register, so that a change from
    /// です to だ gives nothing away.
    fn foreign(&self, window: &Window<'a>, polite: bool, rng: &mut Random) -> Option<&'a Reading> {
        let shelf = &self.shelves[window.source];
        (0..20).find_map(|_| {
            let passage = shelf.passages.choose(rng)?;
            let index = rng.random_range(1..passage.len());
            let suits = passage.document != window.passage.document
                && passage.readings[index].parsed.cues.polite == polite;
            (suits && is_plain(passage, index)).then(|| &passage.readings[index])
        })
    }

    fn digression(&self, window: &Window<'a>, index: usize, rng: &mut Random) -> Option<&'a Reading> {
        let host = &window.lines[index].reading;
        let all = &self.shelves[window.source].source.passages;
        let own = &all[all.partition_point(|p| p.document < window.passage.document)
            ..all.partition_point(|p| p.document <= window.passage.document)];
        let passage = own.choose(rng)?;
        let drawn = rng.random_range(1..passage.len());
        let far = !std::ptr::eq(passage, window.passage)
            || drawn.abs_diff(window.lines[index].origin?) > FURTHEST_MOVE;
        if far && is_plain(passage, drawn) && rng.random_bool(0.6) {
            return Some(&passage.readings[drawn]);
        }
        let topic = host.meaning();
        let closeness =
            |reading: &Reading| reading.meaning().iter().zip(&topic).map(|(a, b)| a * b).sum::<f32>();
        let drawn = (0..4).filter_map(|_| self.foreign(window, host.parsed.cues.polite, rng));
        drawn
            .map(|reading| (closeness(reading), reading))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, reading)| reading)
    }

    fn intrude(&self, window: &mut Window<'a>, fault: Fault, rng: &mut Random) -> Option<()> {
        let index = rng.random_range(1..window.lines.len());
        // A writer seldom strays before the subject is set, though openings do range widely.
        let too_early = index < 3 && window.lines[0].origin == Some(0) && rng.random_bool(0.5);
        if too_early || !window.is_clear_around(index) {
            return None;
        }
        let line = |reading: &'a Reading, label: Label, origin: Option<usize>| Line {
            reading: Cow::Borrowed(reading),
            opens_paragraph: false,
            label,
            origin,
            hidden_relation: None,
        };
        if fault == Fault::Moved {
            let (passage, home) = (window.passage, window.lines[index].origin?);
            let reach = if rng.random_bool(0.6) { window.lines.len() } else { FURTHEST_MOVE };
            let origin = rng.random_range(home.saturating_sub(reach)..passage.len().min(home + reach));
            let inside = window.lines.iter().position(|line| line.origin == Some(origin));
            if origin + 1 == home
                || origin == home
                || !is_plain(passage, origin)
                || inside.is_some_and(|i| !window.is_clear_around(i))
            {
                return None;
            }
            inside.inspect(|&inside| drop(window.remove(inside, Label::Unclear)));
            let place = index - usize::from(inside.is_some_and(|inside| inside < index));
            window.insert(place.max(1), line(&passage.readings[origin], Label::Misplaced, Some(origin)), rng);
            return Some(());
        }
        let reading = match fault {
            Fault::Digression => self.digression(window, index, rng),
            _ => self.foreign(window, window.lines[index].reading.parsed.cues.polite, rng),
        }?;
        if rng.random_bool(0.35) {
            window.remove(index, Label::Sound);
        }
        window.insert(index, line(reading, Label::OffTopic, None), rng);
        Some(())
    }

    /// False if no place for the fault was found.
    pub fn plant(&self, window: &mut Window<'a>, fault: Fault, rng: &mut Random) -> bool {
        (0..8).any(|_| match fault {
            Fault::Skipped(count) => window.skip(count, rng),
            _ => self.intrude(window, fault, rng).is_some(),
        })
    }

    /// A window with about one fault of any kind in `sentences_per_fault` sentences.
    pub fn faulty_window(&self, sentences_per_fault: f64, rng: &mut Random) -> Window<'a> {
        const MIX: [(Fault, u32); 6] = [
            (Fault::Foreign, 24),
            (Fault::Digression, 10),
            (Fault::Moved, 38),
            (Fault::Skipped(1), 7),
            (Fault::Skipped(2), 14),
            (Fault::Skipped(3), 7),
        ];
        let mut window = self.window(rng.random_range(9..=30), rng);
        window.paragraphed = rng.random_bool(0.55);
        for _ in 0..window.lines.len() {
            if rng.random_bool(1.0 / sentences_per_fault) {
                let fault =
                    MIX.choose_weighted(rng, |(_, weight)| *weight).expect("the weights are positive").0;
                self.plant(&mut window, fault, rng);
            }
        }
        window
    }
}
