//! Linear learners, with their weights taken out as plain numbers.

use anyhow::{Result, anyhow};
use rand::prelude::*;
use smartcore::linalg::basic::arrays::Array;
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::linear::linear_regression::{LinearRegression, LinearRegressionParameters};
use smartcore::linear::logistic_regression::{LogisticRegression, LogisticRegressionParameters};

use super::Random;
use super::metrics::mean;
use crate::model::network::Scaling;
use crate::model::paper::{Linear, dot};

fn failed(error: smartcore::error::Failed) -> anyhow::Error {
    anyhow!("fitting failed: {error}")
}

fn matrix(rows: &[Vec<f32>]) -> Result<DenseMatrix<f64>> {
    let values = rows.iter().flatten().map(|&value| f64::from(value)).collect();
    DenseMatrix::new(rows.len(), rows.first().map_or(0, Vec::len), values, false).map_err(failed)
}

fn exported(coefficients: &DenseMatrix<f64>, intercept: f64) -> Linear {
    Linear {
        weights: coefficients.iterator(0).map(|&weight| weight as f32).collect(),
        intercept: intercept as f32,
    }
}

pub fn least_squares(rows: &[Vec<f32>], targets: impl Iterator<Item = f32>) -> Result<Linear> {
    let targets: Vec<f64> = targets.map(f64::from).collect();
    let fit = LinearRegression::fit(&matrix(rows)?, &targets, LinearRegressionParameters::default())
        .map_err(failed)?;
    Ok(exported(fit.coefficients(), *fit.intercept()))
}

fn logistic_regression(examples: Vec<(Vec<f32>, bool)>, penalty: f32) -> Result<Linear> {
    let (rows, truths): (Vec<Vec<f32>>, Vec<i32>) =
        examples.into_iter().map(|(row, truth)| (row, i32::from(truth))).unzip();
    let parameters = LogisticRegressionParameters::default().with_alpha(f64::from(penalty));
    let fit = LogisticRegression::fit(&matrix(&rows)?, &truths, parameters).map_err(failed)?;
    Ok(exported(fit.coefficients(), *fit.intercept().get((0, 0))))
}

/// Leaves the scores as they are if the cases are all of one kind.
pub fn platt_scaling(cases: impl Iterator<Item = (f32, bool)>) -> Result<Scaling> {
    let examples: Vec<(Vec<f32>, bool)> = cases.map(|(odds, truth)| (vec![odds], truth)).collect();
    if examples.iter().all(|example| example.1 == examples[0].1) {
        return Ok(Scaling::default());
    }
    logistic_regression(examples, 0.01).map(|fit| Scaling { slope: fit.weights[0], intercept: fit.intercept })
}

/// A soft-margin linear SVM, by coordinate descent on the dual (Hsieh et al., 2008). smartcore's
/// kernel solver takes a minute for 2,000 examples, and the experiments fit a hundred such models.
fn support_vector_machine(examples: &[(Vec<f32>, bool)], cost: f32, rng: &mut Random) -> Linear {
    const MOST_PASSES: usize = 60;
    const TOLERANCE: f32 = 0.01;
    let mut fit = Linear { weights: vec![0.0; examples[0].0.len()], intercept: 0.0 };
    let mut duals: Vec<(f32, f32, &[f32], f32)> = examples
        .iter()
        .map(|(row, truth)| (0.0, if *truth { 1.0 } else { -1.0 }, row.as_slice(), dot(row, row) + 1.0))
        .collect();
    for _ in 0..MOST_PASSES {
        duals.shuffle(rng);
        let mut largest_step = 0.0_f32;
        for (dual, sign, row, norm) in &mut duals {
            let step = (*dual - (*sign * fit.value(row) - 1.0) / *norm).clamp(0.0, cost) - *dual;
            *dual += step;
            fit.weights.iter_mut().zip(*row).for_each(|(weight, value)| *weight += step * *sign * value);
            fit.intercept += step * *sign;
            largest_step = largest_step.max(step.abs() * *norm);
        }
        if largest_step < TOLERANCE {
            break;
        }
    }
    fit
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Learner {
    Svm,
    Logistic,
}

impl Learner {
    /// Both are regularised as SVMlight is by default: C is one over the mean squared norm.
    pub(super) fn fit(self, examples: Vec<(Vec<f32>, bool)>, rng: &mut Random) -> Result<Linear> {
        let norm = mean(examples.iter().map(|(row, _)| dot(row, row))).max(1e-6);
        match self {
            Self::Svm => Ok(support_vector_machine(&examples, 1.0 / norm, rng)),
            Self::Logistic => logistic_regression(examples, norm),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_svm_finds_the_widest_margin() {
        let examples = [(vec![-1.0], false), (vec![-3.0], false), (vec![1.0], true), (vec![5.0], true)];
        let fit = support_vector_machine(&examples, 100.0, &mut crate::training::random(0, 0));
        assert!((fit.weights[0] - 1.0).abs() < 0.02 && fit.intercept.abs() < 0.02, "{fit:?}");
    }
}
