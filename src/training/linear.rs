//! smartcore's linear learners, with their weights taken out as plain numbers.

use anyhow::{Result, anyhow};
use smartcore::linalg::basic::arrays::Array;
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::linear::logistic_regression::{LogisticRegression, LogisticRegressionParameters};

use crate::model::network::Scaling;

fn matrix(rows: &[Vec<f32>]) -> Result<DenseMatrix<f64>> {
    let values = rows.iter().flatten().map(|&value| f64::from(value)).collect();
    DenseMatrix::new(rows.len(), rows.first().map_or(0, Vec::len), values, false)
        .map_err(|error| anyhow!("{error}"))
}

/// Leaves the scores as they are if the cases are all of one kind.
pub fn platt_scaling(cases: impl Iterator<Item = (f32, bool)>) -> Result<Scaling> {
    let (rows, truths): (Vec<Vec<f32>>, Vec<i32>) =
        cases.map(|(odds, truth)| (vec![odds], i32::from(truth))).unzip();
    if !(truths.contains(&0) && truths.contains(&1)) {
        return Ok(Scaling::default());
    }
    let fit = LogisticRegression::fit(&matrix(&rows)?, &truths, LogisticRegressionParameters::default())
        .map_err(|error| anyhow!("{error}"))?;
    Ok(Scaling {
        slope: *fit.coefficients().get((0, 0)) as f32,
        intercept: *fit.intercept().get((0, 0)) as f32,
    })
}
