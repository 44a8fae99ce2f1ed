//! The places to reread: the most doubtful sentences, whether or not they are sure enough to underline.

use std::ops::Range;
use std::sync::Arc;

use super::{Analysis, Report};
use crate::rules::learned;

const MOST_PLACES: usize = 3;
/// A longer document is reviewed section by section.
const LONGEST_ESSAY: usize = 60;
/// A sentence less doubtful than this is not worth the writer's time.
const LEAST_DOUBT: f32 = 0.1;

impl Analysis {
    fn places_in(&self, sentences: Range<usize>) -> Vec<Report> {
        let doubts = sentences.map(|index| (index, self.scored.scores(index).fault()));
        let mut doubtful: Vec<(usize, f32)> = doubts
            .filter(|&(index, doubt)| doubt >= LEAST_DOUBT && self.essay.marks(index).is_plain())
            .collect();
        doubtful.sort_by(|a, b| b.1.total_cmp(&a.1));
        let ask = |(sentence, _)| {
            Some(Report { sentence, finding: Arc::new(learned::question(&self.scored, sentence)?) })
        };
        let places = doubtful.into_iter().filter_map(ask);
        places.filter(|place| self.is_on(place) && !self.is_dismissed(place)).take(MOST_PLACES).collect()
    }

    /// Most doubtful first, within each section of a long document. Each message is a question.
    pub fn review(&self) -> Vec<Report> {
        if self.essay.len() <= LONGEST_ESSAY {
            return self.places_in(0..self.essay.len());
        }
        self.essay.prose.sections().flat_map(|section| self.places_in(section)).collect()
    }
}
