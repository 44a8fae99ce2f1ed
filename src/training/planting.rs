//! Draws windows of real prose, and plants in them the faults that writers make.

use std::borrow::Cow;

use rand::distr::weighted::WeightedIndex;
use rand::prelude::*;

use super::Random;
use super::corpus::{Corpus, Passage, Source};
use super::window::{Label, Line, Window};
use crate::language::Parsed;
use crate::model::paper::dot;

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

    pub fn passages(&self) -> impl Iterator<Item = &'a Passage> {
        self.shelves.iter().flat_map(|shelf| shelf.passages.iter().copied())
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
    fn foreign(&self, window: &Window<'a>, polite: bool, rng: &mut Random) -> Option<&'a Parsed> {
        let shelf = &self.shelves[window.source];
        (0..20).find_map(|_| {
            let passage = shelf.passages.choose(rng)?;
            let index = rng.random_range(1..passage.len());
            let suits =
                passage.document != window.passage.document && passage.parsed[index].cues.polite == polite;
            (suits && passage.is_plain(index)).then(|| &passage.parsed[index])
        })
    }

    fn digression(&self, window: &Window<'a>, index: usize, rng: &mut Random) -> Option<&'a Parsed> {
        let host = &window.lines[index].parsed;
        let all = &self.shelves[window.source].source.passages;
        let own = &all[all.partition_point(|p| p.document < window.passage.document)
            ..all.partition_point(|p| p.document <= window.passage.document)];
        let passage = own.choose(rng)?;
        let drawn = rng.random_range(1..passage.len());
        let far = !std::ptr::eq(passage, window.passage)
            || drawn.abs_diff(window.lines[index].origin?) > FURTHEST_MOVE;
        if far && passage.is_plain(drawn) && rng.random_bool(0.6) {
            return Some(&passage.parsed[drawn]);
        }
        let topic = host.meaning();
        let drawn = (0..4).filter_map(|_| self.foreign(window, host.cues.polite, rng));
        drawn
            .map(|parsed| (dot(&parsed.meaning(), &topic), parsed))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, parsed)| parsed)
    }

    fn intrude(&self, window: &mut Window<'a>, fault: Fault, rng: &mut Random) -> Option<()> {
        let index = rng.random_range(1..window.lines.len());
        // A writer seldom strays before the subject is set, though openings do range widely.
        let too_early = index < 3 && window.lines[0].origin == Some(0) && rng.random_bool(0.5);
        if too_early || !window.is_clear_around(index) {
            return None;
        }
        let line = |parsed: &'a Parsed, label: Label, origin: Option<usize>| Line {
            parsed: Cow::Borrowed(parsed),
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
                || !passage.is_plain(origin)
                || inside.is_some_and(|i| !window.is_clear_around(i))
            {
                return None;
            }
            inside.inspect(|&inside| drop(window.remove(inside, Label::Unclear)));
            let place = index - usize::from(inside.is_some_and(|inside| inside < index));
            window.insert(place.max(1), line(&passage.parsed[origin], Label::Misplaced, Some(origin)), rng);
            return Some(());
        }
        let parsed = match fault {
            Fault::Digression => self.digression(window, index, rng),
            _ => self.foreign(window, window.lines[index].parsed.cues.polite, rng),
        }?;
        if rng.random_bool(0.35) {
            window.remove(index, Label::Sound);
        }
        window.insert(index, line(parsed, Label::OffTopic, None), rng);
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
