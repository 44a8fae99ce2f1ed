//! What the head's outputs are called, and how high they must be for a warning.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::config::{Rule, Sensitivity};
use crate::language::Language;
use crate::scores::Score;

#[derive(Deserialize)]
pub struct Manifest {
    pub scores: Vec<Score>,
    pub pointers: Vec<Rule>,
    pub thresholds: HashMap<Language, HashMap<Sensitivity, HashMap<Score, f32>>>,
}

pub static MANIFEST: LazyLock<Manifest> = LazyLock::new(|| {
    serde_json::from_str(tsunagari_close::MANIFEST).expect("the embedded manifest is valid")
});
