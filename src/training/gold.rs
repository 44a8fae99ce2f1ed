//! Checks the scores against data that people labelled. Nothing here feeds training.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Deserialize;

use super::documents::{self, Document};
use super::metrics::{Outcomes, mean, rank_correlation};
use super::table::Table;
use crate::language::Language;
use crate::model::Models;
use crate::prose::Prose;
use crate::scores::Scores;

/// The probability of any fault, in each sentence but the first.
fn fault_probabilities(models: &Models, language: Language, sentences: &[(&str, bool)]) -> Vec<f32> {
    let scores = models.get(language).score_text(language, sentences).1;
    scores.iter().skip(1).map(Scores::fault).collect()
}

fn sentences(prose: &Prose) -> impl Iterator<Item = (&str, bool)> {
    prose
        .sentences
        .iter()
        .enumerate()
        .map(|(index, sentence)| (prose.text(index), sentence.marks.opens_paragraph))
}

/// DECOR: a sentence, the text before it, and a label where 0 is incoherent.
pub fn incoherent_sentences(path: &Path, models: &Models) -> Result<Table> {
    #[derive(Deserialize)]
    struct Row {
        context: String,
        sentence: String,
        label: u8,
    }
    let read = || csv::Reader::from_path(path)?.deserialize().collect::<Result<Vec<Row>, _>>();
    let rows = read().with_context(|| format!("cannot read {}", path.display()))?;
    let judge = |row: &Row| {
        let context = Prose::of_paragraphs(std::slice::from_ref(&row.context));
        let mut text: Vec<(&str, bool)> = if context.sentences.is_empty() {
            vec![(&row.context, true)]
        } else {
            sentences(&context).collect()
        };
        text.push((&row.sentence, false));
        (fault_probabilities(models, Language::English, &text)[text.len() - 2], row.label == 0)
    };
    let outcomes: Outcomes = rows.par_iter().map(judge).collect::<Vec<_>>().into_iter().collect();
    let mut table = Table::new(format!("{} labelled sentences", rows.len()), ["Score", "AUC"]);
    table.row("Probability of any fault", [outcomes.auc()]);
    Ok(table)
}

/// ELLIPSE: whole essays, with `scores.cohesion`.
pub fn cohesion_ratings(path: &Path, models: &Models) -> Result<Table> {
    let measure = |document: &Document| {
        let text: Vec<(&str, bool)> = document.parts.iter().flat_map(sentences).collect();
        let language = document
            .parts
            .iter()
            .flat_map(|prose| &prose.sentences)
            .next()
            .filter(|_| text.len() > 1)?
            .language;
        let length = text.iter().map(|(sentence, _)| sentence.chars().count()).sum::<usize>() as f32;
        Some((document.cohesion?, [1.0 - mean(fault_probabilities(models, language, &text)), length]))
    };
    let essays: Vec<(f32, [f32; 2])> = documents::read_corpus_file(path, &documents::start_reading(&[path]))?
        .par_iter()
        .filter_map(measure)
        .collect();
    ensure!(
        essays.len() > 2,
        "too little data: {} has too few documents with scores.cohesion",
        path.display()
    );
    let mut table =
        Table::new(format!("{} rated essays", essays.len()), ["Predictor", "Rank correlation with cohesion"]);
    for (which, name) in ["Mean probability that a sentence is sound", "Length alone"].into_iter().enumerate()
    {
        table.row(
            name,
            [rank_correlation(
                &essays.iter().map(|(rating, values)| (*rating, values[which])).collect::<Vec<_>>(),
            )],
        );
    }
    Ok(table)
}
