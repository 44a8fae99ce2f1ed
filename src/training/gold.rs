//! Checks against data that people labelled. Nothing here feeds training.

use std::path::Path;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use serde::Deserialize;

use super::corpus::{self, Document};
use super::metrics::{Outcomes, mean, rank_correlation};
use super::table::Table;
use crate::language::{Language, Role};
use crate::model::Models;
use crate::prose::Prose;
use crate::scores::Scores;
use crate::text::Span;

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
    let essays: Vec<(f32, [f32; 2])> = corpus::read_corpus_file(path, &corpus::start_reading(&[path]))?
        .par_iter()
        .filter_map(measure)
        .collect();
    anyhow::ensure!(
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

/// A treebank sentence's text, and the spans of its subjects and of its objects.
fn treebank_sentences(path: &Path) -> Result<Vec<(String, [Vec<Span>; 2])>> {
    let mut all: Vec<(String, [Vec<Span>; 2])> = vec![Default::default()];
    corpus::for_each_line(path, &corpus::start_reading(&[path]), |line| {
        let (text, roles) = all.last_mut().expect("there is always a sentence open");
        match line.split('\t').collect::<Vec<_>>()[..] {
            [""] => all.push(Default::default()),
            [_, form, _, _, _, _, _, relation, _, extra] => {
                let role = ["nsubj", "obj"].iter().position(|name| relation.starts_with(name));
                role.inspect(|&role| roles[role].push(Span::new(text.len(), text.len() + form.len())));
                *text += form;
                *text += if extra.contains("SpaceAfter=No") { "" } else { " " };
            }
            _ if line.starts_with('#') => {}
            _ => bail!("a CoNLL-U line has ten columns"),
        }
        Ok(())
    })?;
    Ok(all)
}

/// Ours are compounds whose nouns share a role. One is right if it holds the treebank's head word.
pub fn roles(path: &Path) -> Result<Table> {
    let (mut precision, mut recall) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
    for (text, gold) in treebank_sentences(path)? {
        let words = crate::language::detect(&text).unwrap_or(Language::Japanese).parse(&text).words;
        for (which, roles) in
            [Role::Subject..=Role::Topic, Role::Object..=Role::Object].into_iter().enumerate()
        {
            let compounds = words
                .chunk_by(|a, b| a.role == b.role && a.span().touches(b.span()))
                .filter(|run| roles.contains(&run[0].role));
            let ours: Vec<Span> =
                compounds.map(|run| Span::new(run[0].span().start, run[run.len() - 1].span().end)).collect();
            let found_in =
                |span: &Span, others: &[Span]| f32::from(others.iter().any(|other| other.touches(*span)));
            precision[which].extend(ours.iter().map(|span| found_in(span, &gold[which])));
            recall[which].extend(gold[which].iter().map(|span| found_in(span, &ours)));
        }
    }
    let mut table = Table::new("Roles against a treebank", ["Role", "Precision", "Recall"]);
    for ((name, precision), recall) in ["Subject or topic", "Object"].into_iter().zip(precision).zip(recall) {
        table.row(name, [mean(precision), mean(recall)]);
    }
    Ok(table)
}
