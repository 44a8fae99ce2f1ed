//! Checks subjects and objects against a CoNLL-U treebank.

use std::path::Path;

use anyhow::{Result, bail};

use super::documents;
use super::metrics::mean;
use super::table::Table;
use crate::language::{Language, Role};
use crate::text::Span;

/// A treebank sentence's text, and the spans of its subjects and of its objects.
fn treebank_sentences(path: &Path) -> Result<Vec<(String, [Vec<Span>; 2])>> {
    let mut all: Vec<(String, [Vec<Span>; 2])> = vec![Default::default()];
    documents::for_each_line(path, &documents::start_reading(&[path]), |line| {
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
