//! Measures the whole product on published prose, at the depth that the settings choose: how often it
//! speaks, and how well it guesses a hidden connective. Nothing here feeds training.

use std::path::PathBuf;

use anyhow::Result;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::documents::{Record, name, rows};
use super::metrics::top_1_and_3;
use super::random;
use super::table::Table;
use crate::analysis::Analysis;
use crate::features::Placed;
use crate::language::Relation;
use crate::project::Project;
use crate::prose::Format;

/// The bounds of a passage.
const PASSAGE_BYTES: std::ops::Range<usize> = 1000..3000;

struct Passage {
    sentences: usize,
    warnings: usize,
    advice: usize,
    ranks: Vec<usize>,
}

fn figures(passages: &[Passage]) -> impl Iterator<Item = f32> {
    let total = |count: fn(&Passage) -> usize| passages.iter().map(count).sum::<usize>() as f32;
    let counts = [total(|passage| passage.warnings), total(|passage| passage.advice)];
    let rates = counts.map(|count| 100.0 * count / total(|passage| passage.sentences));
    let ranks = Vec::from_iter(passages.iter().flat_map(|passage| passage.ranks.iter().copied()));
    rates.into_iter().chain(top_1_and_3(&ranks))
}

/// For each connective, the rank of its relation among the guesses made without seeing it.
fn ranks(analysis: &Analysis) -> Vec<usize> {
    let (essay, scored) = (&analysis.essay, &analysis.scored);
    let rank = |index: usize| {
        let stated = essay.parsed(index).cues.connective.filter(|_| !essay.marks(index).opens_section)?;
        let guesses: Vec<Relation> = if scored.is_read_closely(index) {
            scored.relations(index).into_iter().map(|(relation, _)| relation).collect()
        } else {
            let (bare, scorer) = (essay.parsed(index).without_connective()?, scored.quick_scorer(index));
            let context = essay.prose.nearby(index, scorer.reach());
            let mut run = scored.run(context.clone());
            run[index - context.start] = Placed { parsed: &bare, ..scored.placed(index) };
            scorer.relations(&run, index - context.start)
        };
        Some(guesses.iter().position(|&guess| guess == stated.relation).unwrap_or(usize::MAX))
    };
    (0..essay.len()).filter_map(rank).collect()
}

pub fn table(paths: &[PathBuf], passages: usize, project: &Project, seed: u64) -> Result<Table> {
    let headings = ["Source", "Warnings per 100", "Advice per 100", "Connective, top 1", "Connective, top 3"];
    let (mut table, mut pooled) = (Table::new("Published prose", headings), Vec::new());
    for path in paths {
        let sections = rows::<Record>(path)?.into_iter().flat_map(|document| document.sections);
        let mut texts: Vec<String> = sections.map(|section| section.paragraphs.join("\n\n")).collect();
        texts.retain(|text| text.len() >= PASSAGE_BYTES.start);
        texts.shuffle(&mut random(seed, 0));
        let read = |text: &String| {
            let opening = text[..text.floor_char_boundary(PASSAGE_BYTES.end)].to_owned();
            let analysis = Analysis::once(opening, Format::Plain, project)?;
            let (warnings, advice) = (analysis.warnings().count(), analysis.advice().count());
            Ok(Passage { sentences: analysis.essay.len(), warnings, advice, ranks: ranks(&analysis) })
        };
        let read = texts.par_iter().take(passages).map(read).collect::<Result<Vec<_>>>()?;
        table.row(name(path), figures(&read));
        pooled.extend(read);
    }
    let sentences: usize = pooled.iter().map(|passage| passage.sentences).sum();
    table.row(format!("All {sentences} sentences"), figures(&pooled));
    Ok(table)
}
