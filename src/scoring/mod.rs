//! An essay with its scores. The quick ones come with every edit; the close ones arrive later.

mod close;
mod paper;
mod quick;
mod scorers;
mod staleness;

pub use close::{Reading, Unread};
pub use quick::{FEWEST_SENTENCES, SHADOW};
pub use scorers::Scorers;
pub use staleness::Staleness;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use crate::config::{Rule, Sensitivity};
use crate::essay::Essay;
use crate::model::Encoding;
use crate::model::trace::Trace;
use crate::prose::Syntax;
use crate::scores::Scores;
use close::{Late, OF_AN_OPENER};
use quick::Postponed;

/// What the scorers make of a sentence on its own. It is kept while the sentence is unchanged.
struct Prepared {
    encoding: Encoding,
    tokens: OnceLock<Box<[u32]>>,
}

#[derive(Clone)]
pub struct Scored {
    pub essay: Arc<Essay>,
    scorers: Scorers,
    prepared: Arc<Vec<Arc<Prepared>>>,
    /// Out of date for the sentences in `postponed`.
    quick: Arc<Vec<Scores>>,
    postponed: Arc<Postponed>,
    /// Empty unless the papers' models are in use.
    traces: Arc<Vec<Trace>>,
    /// Empty at quick depth.
    late: Vec<Option<Arc<Late>>>,
}

impl Scored {
    /// The quick scores are the same with or without `previous`, bit for bit. Its close scores stand
    /// in until their windows are read again.
    pub fn new(
        source: String,
        syntax: Syntax,
        scorers: &Scorers,
        previous: Option<&Self>,
        cancelled: &AtomicBool,
    ) -> Result<(Self, Staleness)> {
        let previous = previous.filter(|previous| previous.scorers == *scorers);
        let (essay, alignment) = Essay::new(source, syntax, previous.map(|p| &*p.essay), cancelled)?;
        let scorer = |index: usize| scorers.quick(essay.language(index));
        let prepare = |batch: &[usize]| {
            let encodings =
                scorer(batch[0]).encode(&Vec::from_iter(batch.iter().map(|&index| essay.parsed(index))));
            encodings.into_iter().map(|encoding| Prepared { encoding, tokens: OnceLock::new() }).collect()
        };
        let known = previous.map_or(&[][..], |previous| &previous.prepared);
        let prepared = Arc::new(essay.for_new_sentences(&alignment, known, cancelled, prepare)?);
        let reach = |index: usize| scorers.reach_of_an_edit(essay.language(index));
        let mut staleness = match previous {
            Some(old) => Staleness::after_edit(alignment, &essay, &old.essay, reach),
            None => Staleness::everywhere(essay.len()),
        };
        let (essay, scorers) = (Arc::new(essay), scorers.clone());
        let mut scored = Self {
            essay,
            scorers,
            prepared,
            quick: Arc::default(),
            postponed: Arc::default(),
            traces: Arc::default(),
            late: Vec::new(),
        };
        scored.score_quickly(&mut staleness, previous, cancelled)?;
        scored.late = scored.carry_over(&staleness.alignment, previous);
        Ok((scored, staleness))
    }

    pub fn is_read_closely(&self, index: usize) -> bool {
        self.scorers.close(self.essay.language(index)).is_some()
    }

    /// What rules go by. Where a close reading will follow, the quick one speaks only of paragraphs,
    /// so that no warning is shown only to be withdrawn.
    pub fn scores(&self, index: usize) -> Scores {
        let marks = self.essay.marks(index);
        match self.verdict(index) {
            // A list item or a note is a passage of its own, and need not follow from the text above it.
            Some(verdict) if marks.aside && marks.opens_paragraph => verdict.scores.only(&OF_AN_OPENER),
            Some(verdict) => verdict.scores,
            None if self.is_read_closely(index) => {
                self.quick_scores(index).only(&[Rule::ParagraphBreak.into()])
            }
            None => self.quick[index],
        }
    }

    /// Whether the scorer that gives this sentence's warnings has yet to judge it.
    pub fn awaits_verdict(&self, index: usize) -> bool {
        self.is_read_closely(index) && self.verdict(index).is_none()
    }

    /// The least scores for a warning on this sentence.
    pub fn thresholds(&self, index: usize, sensitivity: Sensitivity) -> Scores {
        let language = self.essay.language(index);
        match self.scorers.close(language) {
            Some(reader) => reader.thresholds(language, sensitivity),
            None => self.scorers.quick(language).thresholds(sensitivity),
        }
    }
}
