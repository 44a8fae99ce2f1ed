//! Runs the detectors where scores changed, and keeps what they found elsewhere.

use std::sync::Arc;

use crate::config::{Level, Settings};
use crate::rules::{DETECTORS, Finding};
use crate::scoring::{Scored, Staleness};

/// A finding on a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub sentence: usize,
    pub finding: Arc<Finding>,
}

pub struct Detected {
    /// For each detector, all that it found, in order.
    found: [Vec<Report>; DETECTORS.len()],
    sentences: usize,
}

impl Detected {
    /// `known` is what was found in the last version, under the same settings.
    pub fn new(scored: &Scored, settings: &Settings, staleness: &Staleness, known: Option<&Self>) -> Self {
        let (essay, alignment) = (&scored.essay, &staleness.alignment);
        // Most sentences are far from the edit and had no finding, and are passed over once for all detectors.
        let mut had_finding = vec![false; known.map_or(0, |known| known.sentences)];
        known.iter().flat_map(|known| known.reports()).for_each(|report| had_finding[report.sentence] = true);
        let widest = DETECTORS.iter().map(|detector| detector.margin).max().unwrap_or(0);
        let matters = |&sentence: &usize| {
            known.is_none()
                || staleness.is_stale(sentence, widest)
                || alignment.origin(sentence).is_some_and(|origin| had_finding[origin])
        };
        let sentences: Vec<usize> = (0..essay.len()).filter(matters).collect();
        let found = std::array::from_fn(|number| {
            let detector = &DETECTORS[number];
            if detector.rule.is_some_and(|rule| settings.rules.of(rule) == Level::Off) {
                return Vec::new();
            }
            let find =
                |sentence: usize| match known.filter(|_| !staleness.is_stale(sentence, detector.margin)) {
                    Some(known) => known.at(number, alignment.origin(sentence)?),
                    None if !essay.marks(sentence).is_plain() => None,
                    None => (detector.detect)(scored, sentence, settings).map(Arc::new),
                };
            sentences
                .iter()
                .filter_map(|&sentence| Some(Report { sentence, finding: find(sentence)? }))
                .collect()
        });
        Self { found, sentences: essay.len() }
    }

    fn at(&self, detector: usize, sentence: usize) -> Option<Arc<Finding>> {
        let reports = &self.found[detector];
        let place = reports.binary_search_by_key(&sentence, |report| report.sentence).ok()?;
        Some(Arc::clone(&reports[place].finding))
    }

    /// In the detectors' order of precedence.
    pub fn reports(&self) -> impl Iterator<Item = &Report> {
        self.found.iter().flatten()
    }
}
