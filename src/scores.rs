//! Named probabilities: all that passes from a model to a rule.

use serde::Deserialize;

use crate::config::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Score {
    /// That a teacher would mark the sentence, for any reason.
    Doubt,
    /// Decides whether the sentence gets a learned warning. It discounts what a faulty neighbour explains.
    Alarm,
    /// That the rule applies. For `paragraph-break`, it is of a break before the sentence.
    #[serde(untagged)]
    Of(Rule),
}

impl From<Rule> for Score {
    fn from(rule: Rule) -> Self {
        Self::Of(rule)
    }
}

impl Score {
    fn slot(self) -> usize {
        match self {
            Self::Doubt => 0,
            Self::Alarm => 1,
            Self::Of(rule) => 2 + rule as usize,
        }
    }
}

pub fn logistic(odds: f32) -> f32 {
    1.0 / (1.0 + (-odds).exp())
}

pub fn logit(probability: f32) -> f32 {
    let bounded = probability.clamp(1e-7, 1.0 - 1e-7);
    (bounded / (1.0 - bounded)).ln()
}

/// No probability is negative.
const ABSENT: f32 = -1.0;

/// A sentence's scores. A model gives only those that it has learned, and none to a sentence that it
/// cannot judge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scores([f32; 2 + Rule::ALL.len()]);

impl Default for Scores {
    fn default() -> Self {
        Self::NONE
    }
}

impl<S: Into<Score>> FromIterator<(S, f32)> for Scores {
    fn from_iter<I: IntoIterator<Item = (S, f32)>>(named: I) -> Self {
        named.into_iter().fold(Self::NONE, |scores, (score, value)| scores.with(score, value))
    }
}

impl Scores {
    pub const NONE: Self = Self([ABSENT; _]);

    pub fn is_empty(&self) -> bool {
        *self == Self::NONE
    }

    pub fn get(&self, score: impl Into<Score>) -> Option<f32> {
        Some(self.0[score.into().slot()]).filter(|&value| value != ABSENT)
    }

    pub fn with(mut self, score: impl Into<Score>, value: f32) -> Self {
        self.0[score.into().slot()] = value;
        self
    }

    pub fn only(&self, kept: &[Score]) -> Self {
        kept.iter().filter_map(|&score| Some((score, self.get(score)?))).collect()
    }

    fn or_zero(&self, rule: Rule) -> f32 {
        self.get(rule).unwrap_or(0.0)
    }

    /// That the sentence does not belong where it is, whether or not it belongs elsewhere.
    pub fn intrusion(&self) -> f32 {
        (self.or_zero(Rule::OffTopic) + self.or_zero(Rule::Misplaced)).min(1.0)
    }

    /// That it belongs, and a step is missing before it.
    pub fn gap(&self) -> f32 {
        (1.0 - self.intrusion()) * self.or_zero(Rule::MissingLink)
    }

    /// One threshold on this shares the false alarms between the quick rules by their precision.
    pub fn likeliest_fault(&self) -> f32 {
        self.intrusion().max(self.gap())
    }

    /// That anything is wrong. A model with no `Doubt` knows only intrusions and gaps.
    pub fn fault(&self) -> f32 {
        self.get(Score::Doubt).unwrap_or_else(|| self.intrusion() + self.gap())
    }

    /// The names that a fault here could have, likeliest first, each with its probability.
    pub fn suspects(&self) -> Vec<(Rule, f32)> {
        let intruder = if self.get(Rule::Misplaced) > self.get(Rule::OffTopic) {
            Rule::Misplaced
        } else {
            Rule::OffTopic
        };
        let strength = |rule: Rule, score: f32| match rule {
            Rule::MissingLink => self.gap(),
            // Two names for one fault do not split its probability.
            _ if rule == intruder => self.intrusion(),
            _ => score,
        };
        let faults = Rule::ALL.iter().filter(|rule| !rule.is_advice());
        let mut suspects: Vec<(Rule, f32)> =
            faults.filter_map(|&rule| Some((rule, strength(rule, self.get(rule)?)))).collect();
        suspects.sort_by(|a, b| b.1.total_cmp(&a.1));
        suspects
    }
}
