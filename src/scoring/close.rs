//! Finds the windows that the close reading has yet to read, and takes in what it makes of them.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Scored, Staleness};
use crate::close::windows::{self, Cut};
use crate::close::{CloseReader, Line, MOST_LINES, Verdict, Window};
use crate::config::Rule;
use crate::essay::Alignment;
use crate::language::{Relation, word_key};
use crate::scores::Score;

/// A sentence that opens a passage follows from no other, and can only be off its subject.
pub(super) const OF_AN_OPENER: [Score; 3] = [Score::Doubt, Score::Alarm, Score::Of(Rule::OffTopic)];

/// A verdict, and where it was made.
pub(super) struct Late {
    /// The key of its window, and its line there.
    made_at: Option<(u64, usize)>,
    verdict: Verdict,
}

/// A window whose verdicts are missing or out of date.
#[derive(Clone, Debug)]
pub struct Unread {
    cut: Cut,
    key: u64,
}

/// A window that has been read.
pub struct Reading {
    first: usize,
    verdicts: Vec<Arc<Late>>,
}

impl Unread {
    pub fn sentences(&self) -> Range<usize> {
        self.cut.judged.clone()
    }

    fn place_of(&self, index: usize) -> Option<(u64, usize)> {
        Some((self.key, index - self.cut.shown.start))
    }
}

impl Scored {
    pub(super) fn verdict(&self, index: usize) -> Option<&Verdict> {
        Some(&self.late.get(index)?.as_ref()?.verdict)
    }

    /// What a connective here would state, likeliest first, if the close reading has said.
    pub fn relations(&self, index: usize) -> Vec<(Relation, f32)> {
        let shares = self.verdict(index).into_iter().flat_map(|verdict| verdict.relations);
        let mut relations: Vec<_> =
            Relation::ALL.into_iter().zip(shares).filter(|(_, share)| *share > 0.0).collect();
        relations.sort_by(|a, b| b.1.total_cmp(&a.1));
        relations
    }

    /// The other sentence that a rule would involve: the one repeated, contradicted, or to be followed.
    pub fn partner(&self, index: usize, rule: Rule) -> Option<usize> {
        let &(_, key) = self.verdict(index)?.partners.iter().find(|(known, _)| *known == rule)?;
        let is_partner = |&other: &usize| other != index && word_key(self.essay.prose.text(other)) == key;
        self.essay
            .prose
            .nearby(index, MOST_LINES)
            .filter(is_partner)
            .min_by_key(|other| other.abs_diff(index))
    }

    /// A sentence keeps its verdict until it is edited or moved. An edited one keeps only its readiness
    /// to open a paragraph, so that lenses hold still.
    pub(super) fn carry_over(
        &self,
        alignment: &Alignment,
        previous: Option<&Self>,
    ) -> Vec<Option<Arc<Late>>> {
        let carry = |index: usize| {
            let (previous, expected) = (previous?, alignment.expected_origins(index));
            let late_at = |origin: usize| {
                let is_alike =
                    previous.essay.marks(origin).opens_section == self.essay.marks(index).opens_section;
                previous.late[origin].as_ref().filter(|_| is_alike && self.is_read_closely(index))
            };
            match (alignment.origin(index), expected) {
                (Some(origin), [Some(a), Some(b)]) if origin != a && origin != b => None,
                (Some(origin), _) => late_at(origin).cloned(),
                (None, [Some(a), Some(b)]) if a == b => {
                    let scores = late_at(a)?.verdict.scores.only(&[Rule::ParagraphBreak.into()]);
                    Some(Arc::new(Late { made_at: None, verdict: Verdict { scores, ..Verdict::default() } }))
                }
                (None, _) => None,
            }
        };
        if self.scorers.close.is_some() { (0..self.essay.len()).map(carry).collect() } else { Vec::new() }
    }

    fn tokens(&self, reader: &dyn CloseReader, index: usize) -> &[u32] {
        let tokenise = || reader.tokens(self.essay.prose.text(index), self.essay.parsed(index));
        self.prepared[index].tokens.get_or_init(tokenise)
    }

    fn window(&self, reader: &dyn CloseReader, shown: Range<usize>) -> Window<'_> {
        let essay = &self.essay;
        let line = |index: usize| Line {
            text: essay.prose.text(index),
            tokens: self.tokens(reader, index),
            connective: essay.parsed(index).cues.connective,
            marks: essay.marks(index),
            closes_section: index + 1 == essay.len() || essay.marks(index + 1).opens_section,
            quick: self.quick_scores(index),
        };
        let (language, heading) = (essay.language(shown.start), essay.prose.heading(shown.start));
        Window { language, heading, lines: shown.map(line).collect() }
    }

    /// In order, of the windows that judge any of the `wanted` sentences.
    pub fn unread(&self, wanted: Range<usize>) -> Vec<Unread> {
        let is_wanted =
            |sentences: &Range<usize>| sentences.start < wanted.end && wanted.start < sentences.end;
        let mut unread = Vec::new();
        for section in self.essay.prose.sections().filter(is_wanted) {
            let Some(reader) = self.scorers.close(self.essay.language(section.start)) else { continue };
            let size_and_rank =
                |index: usize| (self.tokens(reader, index).len(), word_key(self.essay.prose.text(index)));
            let (sizes, ranks): (Vec<usize>, Vec<u32>) = section.clone().map(size_and_rank).unzip();
            let cuts = windows::cut(&sizes, &ranks).into_iter().map(|cut| cut.shifted(section.start));
            for cut in cuts.filter(|cut| is_wanted(&cut.judged)) {
                let window = Unread { key: self.window(reader, cut.shown.clone()).key(), cut };
                let made_at = |index: usize| self.late[index].as_ref()?.made_at;
                if window.sentences().any(|index| made_at(index) != window.place_of(index)) {
                    unread.push(window);
                }
            }
        }
        unread
    }

    /// This is the slow part. It gives nothing if it is cancelled.
    pub fn read(&self, unread: &Unread, cancelled: &AtomicBool) -> Option<Reading> {
        let Cut { shown, judged } = &unread.cut;
        let reader = self.scorers.close(self.essay.language(shown.start))?;
        let window = self.window(reader, shown.clone());
        // A section's first sentence has only its heading to follow from.
        let judges_opener = window.heading.is_some() && window.lines[0].marks.finished;
        let is_idle = shown.len() == 1 && !judges_opener;
        let verdicts = if is_idle { vec![Verdict::default()] } else { reader.read(&window, cancelled)? };
        let late = |(index, mut verdict): (usize, Verdict)| {
            if self.essay.marks(index).opens_section {
                let scores = verdict.scores.only(if judges_opener { &OF_AN_OPENER } else { &[] });
                verdict = Verdict { scores, ..Verdict::default() };
            }
            Arc::new(Late { made_at: unread.place_of(index), verdict })
        };
        let kept = shown.clone().zip(verdicts).filter(|(index, _)| judged.contains(index));
        Some(Reading { first: judged.start, verdicts: kept.map(late).collect() })
    }

    pub fn with_readings(&self, readings: Vec<Reading>) -> (Self, Staleness) {
        let (mut scored, mut rescored) = (self.clone(), vec![false; self.essay.len()]);
        for (index, late) in readings.into_iter().flat_map(|reading| (reading.first..).zip(reading.verdicts))
        {
            (scored.late[index], rescored[index]) = (Some(late), true);
        }
        (scored, Staleness::after_late_scores(rescored))
    }
}
