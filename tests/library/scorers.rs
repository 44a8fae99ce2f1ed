//! Scorers that say what a test tells them to.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use crate::close::{CloseReader, Verdict, Window};
use crate::config::{Rule, Sensitivity};
use crate::features::Placed;
use crate::language::{Language, Parsed, Relation, word_key};
use crate::model::{Encoding, Models, Scorer};
use crate::scores::{Score, Scores};
use crate::scoring::Scorers;

/// `Quick::usual` finds it off-topic.
pub const STRAY: &str = "土星の輪は、無数の氷の粒でできている。";
/// A window then holds up to 16 sentences, and judges up to 11 in a longer section.
const TOKENS_IN_A_SENTENCE: usize = 30;

/// The quick scores of a sentence with nothing wrong.
pub fn sound() -> Scores {
    [Rule::OffTopic, Rule::Misplaced, Rule::MissingLink, Rule::ParagraphBreak]
        .map(|rule| (rule, 0.01))
        .into_iter()
        .collect()
}

/// A quick scorer sees no text, so it knows a sentence by a content word.
pub fn mentions(placed: &Placed<'_>, word: &str) -> bool {
    placed.parsed.language.parse(word).words.first().is_some_and(|word| placed.parsed.has_word(word.key))
}

fn learned_warnings() -> impl Iterator<Item = Rule> {
    Rule::ALL.iter().copied().filter(|rule| rule.is_learned_warning())
}

fn thresholds(rules: impl Iterator<Item = Rule>, sensitivity: Sensitivity) -> Scores {
    let alarm = match sensitivity {
        Sensitivity::Low => 0.8,
        Sensitivity::Normal => 0.5,
        Sensitivity::High => 0.3,
    };
    rules.map(|rule| (rule, 0.2)).collect::<Scores>().with(Score::Alarm, alarm)
}

type QuickJudge = dyn Fn(&[Placed<'_>], usize) -> Scores + Send + Sync;

pub struct Quick(Box<QuickJudge>);

impl Quick {
    /// `judge` is given a run and a place in it, never the first.
    pub fn new(judge: impl Fn(&[Placed<'_>], usize) -> Scores + Send + Sync + 'static) -> Self {
        Self(Box::new(judge))
    }

    /// Saturn is off-topic, and a paragraph could start at さて or "Meanwhile".
    pub fn usual() -> Self {
        Self::new(|run, index| {
            let (placed, connective) = (&run[index], run[index].parsed.cues.connective);
            if mentions(placed, placed.parsed.language.pick("土星", "Saturn")) {
                sound().with(Rule::OffTopic, 0.9)
            } else if connective.is_some_and(|connective| connective.relation == Relation::Shift) {
                sound().with(Rule::ParagraphBreak, 0.9)
            } else {
                sound()
            }
        })
    }

    pub fn after(self, first: impl Fn(&Placed<'_>) + Send + Sync + 'static) -> Self {
        Self::new(move |run, index| {
            first(&run[index]);
            self.0(run, index)
        })
    }

    pub fn alone(self) -> Scorers {
        Scorers { quick: Models::Supplied(Arc::new(self)), close: None }
    }
}

impl Scorer for Quick {
    fn reach(&self) -> usize {
        2
    }

    fn encode(&self, sentences: &[&Parsed]) -> Vec<Encoding> {
        vec![Encoding::default(); sentences.len()]
    }

    fn score(&self, run: &[Placed<'_>], wanted: Range<usize>) -> Vec<Scores> {
        wanted.map(|index| if index == 0 { Scores::NONE } else { self.0(run, index) }).collect()
    }

    fn relations(&self, _: &[Placed<'_>], _: usize) -> Vec<Relation> {
        vec![Relation::Contrast, Relation::Consequence, Relation::Example]
    }

    fn thresholds(&self, sensitivity: Sensitivity) -> Scores {
        thresholds(learned_warnings(), sensitivity)
    }
}

#[derive(Default)]
struct Traffic {
    is_shut: bool,
    waiting: usize,
}

/// Holds a scorer in the middle of its work, for as long as a test likes.
#[derive(Default)]
pub struct Gate {
    traffic: Mutex<Traffic>,
    changed: Condvar,
}

impl Gate {
    fn change(&self, change: impl FnOnce(&mut Traffic)) {
        change(&mut self.traffic.lock().unwrap());
        self.changed.notify_all();
    }

    fn wait_until(&self, holds: impl Fn(&Traffic) -> bool) {
        let (traffic, patience) = (self.traffic.lock().unwrap(), Duration::from_secs(60));
        let waited = self.changed.wait_timeout_while(traffic, patience, |traffic| !holds(traffic)).unwrap().1;
        assert!(!waited.timed_out());
    }

    pub fn shut(&self) {
        self.change(|traffic| traffic.is_shut = true);
    }

    pub fn open(&self) {
        self.change(|traffic| traffic.is_shut = false);
    }

    pub fn pass(&self) {
        self.change(|traffic| traffic.waiting += 1);
        self.wait_until(|traffic| !traffic.is_shut);
        self.change(|traffic| traffic.waiting -= 1);
    }

    pub fn await_a_scorer(&self) {
        self.wait_until(|traffic| traffic.waiting > 0);
    }
}

impl Verdict {
    pub fn sound() -> Self {
        let scores = learned_warnings().fold(sound(), |scores, rule| scores.with(rule, 0.01));
        Self { scores: scores.with(Score::Doubt, 0.01).with(Score::Alarm, 0.01), ..Self::default() }
    }

    pub fn suspecting(rule: Rule, probability: f32) -> Self {
        let raised = [rule.into(), Score::Doubt, Score::Alarm].into_iter();
        Self {
            scores: raised.fold(Self::sound().scores, |scores, score| scores.with(score, probability)),
            ..Self::default()
        }
    }

    pub fn of(rule: Rule) -> Self {
        Self::suspecting(rule, 0.9)
    }

    pub fn involving(rule: Rule, partner: &str) -> Self {
        Self { partners: vec![(rule, word_key(partner))], ..Self::of(rule) }
    }

    pub fn reading_as(mut self, relations: &[(Relation, f32)]) -> Self {
        relations.iter().for_each(|&(relation, share)| self.relations[relation as usize] = share);
        self
    }
}

type CloseJudge = dyn Fn(&Window<'_>, usize) -> Option<Verdict> + Send + Sync;

pub struct Reader {
    judge: Box<CloseJudge>,
    pub gate: Gate,
    /// These rules have no threshold.
    unsure_of: Vec<Rule>,
    read: Mutex<Vec<Vec<String>>>,
}

impl Reader {
    /// `judge` is given a window and a line of it, and gives nothing for a sound one.
    pub fn new(judge: impl Fn(&Window<'_>, usize) -> Option<Verdict> + Send + Sync + 'static) -> Self {
        Self { judge: Box::new(judge), gate: Gate::default(), unsure_of: Vec::new(), read: Mutex::default() }
    }

    /// Gives each verdict to the sentences that contain its words, wherever they stand.
    pub fn marking<'a>(marks: impl IntoIterator<Item = (&'a str, Verdict)>) -> Self {
        let marks = Vec::from_iter(marks.into_iter().map(|(words, verdict)| (words.to_owned(), verdict)));
        Self::new(move |window, line| {
            marks.iter().find(|(words, _)| window.lines[line].text.contains(words)).map(|mark| mark.1.clone())
        })
    }

    pub fn unsure_of(mut self, rule: Rule) -> Self {
        self.unsure_of.push(rule);
        self
    }

    /// The sentences of each window that was read to its end since this was last asked, in order.
    pub fn windows_read(&self) -> Vec<Vec<String>> {
        std::mem::take(&mut self.read.lock().unwrap())
    }
}

/// The close reading, after `Quick::usual`.
pub fn closely(reader: impl Into<Arc<Reader>>) -> Scorers {
    let reader: Arc<Reader> = reader.into();
    Scorers { close: Some(reader), ..Quick::usual().alone() }
}

impl CloseReader for Reader {
    fn tokens(&self, _: &str, _: &Parsed) -> Box<[u32]> {
        [0; TOKENS_IN_A_SENTENCE].into()
    }

    fn read(&self, window: &Window<'_>, cancelled: &AtomicBool) -> Option<Vec<Verdict>> {
        self.gate.pass();
        if cancelled.load(Ordering::Relaxed) {
            return None;
        }
        let verdict = |line: usize| (self.judge)(window, line).unwrap_or_else(Verdict::sound);
        let verdicts = (0..window.lines.len()).map(verdict).collect();
        self.read.lock().unwrap().push(window.lines.iter().map(|line| line.text.to_owned()).collect());
        Some(verdicts)
    }

    fn thresholds(&self, _: Language, sensitivity: Sensitivity) -> Scores {
        thresholds(learned_warnings().filter(|rule| !self.unsure_of.contains(rule)), sensitivity)
    }
}
