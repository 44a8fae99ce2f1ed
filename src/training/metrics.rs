//! The statistics that results are given in.

/// Scores of the cases that should be found, and of those that should not.
#[derive(Default)]
pub struct Outcomes {
    positives: Vec<f32>,
    negatives: Vec<f32>,
}

impl FromIterator<(f32, bool)> for Outcomes {
    fn from_iter<I: IntoIterator<Item = (f32, bool)>>(cases: I) -> Self {
        let mut outcomes = Self::default();
        for (score, positive) in cases {
            if positive { &mut outcomes.positives } else { &mut outcomes.negatives }.push(score);
        }
        outcomes.negatives.sort_by(f32::total_cmp);
        outcomes
    }
}

impl Outcomes {
    pub fn auc(&self) -> f32 {
        let beaten = |&score: &f32| {
            let below = self.negatives.partition_point(|&other| other < score)
                + self.negatives.partition_point(|&other| other <= score);
            below as f32 / (2 * self.negatives.len()) as f32
        };
        mean(self.positives.iter().map(beaten))
    }

    /// The score that this share of the negatives exceeds.
    pub fn threshold(&self, false_alarms: f32) -> f32 {
        let rank = (self.negatives.len() as f32 * (1.0 - false_alarms)) as usize;
        self.negatives.get(rank).or(self.negatives.last()).copied().unwrap_or(1.0)
    }

    pub fn recall(&self, threshold: f32) -> f32 {
        mean(self.positives.iter().map(|&score| f32::from(score > threshold)))
    }
}

pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
    (sum / count) as f32
}

/// The shares of answers that were the first guess, and among the first three. Ranks count from 0.
pub fn top_1_and_3(ranks: &[usize]) -> [f32; 2] {
    [1, 3].map(|top| mean(ranks.iter().map(|&rank| f32::from(rank < top))))
}

/// Spearman's coefficient, with tied values sharing their mean rank.
pub fn rank_correlation(pairs: &[(f32, f32)]) -> f32 {
    let centred_ranks = |value: fn(&(f32, f32)) -> f32| -> Vec<f32> {
        let mut sorted: Vec<f32> = pairs.iter().map(value).collect();
        sorted.sort_by(f32::total_cmp);
        let rank = |own: f32| {
            sorted.partition_point(|&other| other < own) + sorted.partition_point(|&other| other <= own)
        };
        pairs.iter().map(|pair| rank(value(pair)) as f32 - pairs.len() as f32).collect()
    };
    let (first, second) = (centred_ranks(|pair| pair.0), centred_ranks(|pair| pair.1));
    let product = |a: &[f32], b: &[f32]| mean(a.iter().zip(b).map(|(a, b)| a * b));
    product(&first, &second) / (product(&first, &first) * product(&second, &second)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn auc_counts_ties_as_half() {
        let outcomes: Outcomes = [(0.9, true), (0.5, true), (0.5, false), (0.1, false)].into_iter().collect();
        assert_eq!(outcomes.auc(), 0.875);
    }

    #[test]
    fn rank_correlation_ignores_scale() {
        assert_eq!(rank_correlation(&[(1.0, 100.0), (2.0, 5.0), (3.0, 4.0)]), -1.0);
        assert!((rank_correlation(&[(1.0, 1.0), (2.0, 3.0), (3.0, 2.0)]) - 0.5).abs() < 1e-6);
    }
}
