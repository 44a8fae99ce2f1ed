//! Measures the whole product, at the depth that the settings choose, on marked essays and on the
//! connectives of published prose. Nothing here feeds training.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::metrics::{Outcomes, mean};
use super::table::Table;
use super::{corpus, random};
use crate::analysis::Analysis;
use crate::config::Rule;
use crate::features::Placed;
use crate::language::Relation;
use crate::project::Project;
use crate::prose::Format;
use crate::scores::Scores;
use crate::text::is_unspaced;

const NEW_PARAGRAPH: &str = "mixed-paragraph";
/// The bounds of a passage that connectives are taken from.
const PASSAGE_BYTES: std::ops::Range<usize> = 1000..3000;

#[derive(Deserialize)]
struct Marked {
    text: String,
    #[serde(default)]
    marks: Vec<String>,
    /// Marks that only one labeller made.
    #[serde(default)]
    maybe: Vec<String>,
}

#[derive(Deserialize)]
struct MarkedEssay {
    paragraphs: Vec<Vec<Marked>>,
}

/// A marked sentence, and what the product said of it.
struct Judged<'a> {
    marked: &'a Marked,
    scores: Scores,
    warned: bool,
    has_connective: bool,
    opens_paragraph: bool,
}

impl Marked {
    fn has(&self, kind: &str) -> bool {
        self.marks.iter().any(|mark| mark == kind)
    }

    fn is_faulty(&self) -> bool {
        self.marks.iter().any(|mark| mark != NEW_PARAGRAPH)
    }

    fn is_sound(&self) -> bool {
        self.marks.is_empty() && self.maybe.is_empty()
    }
}

fn rows<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let mut rows = Vec::new();
    corpus::for_each_line(path, &corpus::start_reading(&[path]), |line| {
        rows.push(serde_json::from_str(line)?);
        Ok(())
    })?;
    Ok(rows)
}

fn name(path: &Path) -> String {
    path.file_prefix().unwrap_or_default().to_string_lossy().into_owned()
}

/// Every sentence but the first.
fn judge<'a>(essay: &'a MarkedEssay, project: &Project) -> Result<Vec<Judged<'a>>> {
    let (mut text, mut starts) = (String::new(), Vec::new());
    for paragraph in &essay.paragraphs {
        for marked in paragraph {
            starts.push((marked, text.len()));
            text += &marked.text;
            text += if text.ends_with(is_unspaced) { "" } else { " " };
        }
        text += "\n\n";
    }
    let analysis = Analysis::once(text, Format::Plain, project)?;
    let judged = |(marked, start): (&'a Marked, usize)| {
        let index = analysis.essay.prose.at(start).filter(|&index| analysis.essay.span(index).start == start);
        let is = |test: &dyn Fn(usize) -> bool| index.is_some_and(test);
        Judged {
            marked,
            scores: index.map(|index| analysis.scored.scores(index)).unwrap_or_default(),
            warned: is(&|index| analysis.warnings().any(|warning| warning.sentence == index)),
            has_connective: is(&|index| analysis.essay.parsed(index).cues.connective.is_some()),
            opens_paragraph: is(&|index| analysis.essay.marks(index).opens_paragraph),
        }
    };
    Ok(starts.into_iter().skip(1).map(judged).collect())
}

fn figures(essays: &[Vec<Judged<'_>>]) -> [f32; 6] {
    let all = || essays.iter().flatten();
    // Sentences that are neither wanted nor sound are left out.
    let auc = |among: fn(&Judged<'_>) -> bool, wanted: fn(&Marked) -> bool, score: fn(&Scores) -> f32| {
        let cases =
            all().filter(|judged| among(judged) && (wanted(judged.marked) || judged.marked.is_sound()));
        cases.map(|judged| (score(&judged.scores), wanted(judged.marked))).collect::<Outcomes>().auc()
    };
    let faulty_essays = essays.iter().filter(|essay| essay.iter().any(|judged| judged.marked.is_faulty()));
    let most_doubted = faulty_essays
        .filter_map(|essay| essay.iter().max_by(|a, b| a.scores.fault().total_cmp(&b.scores.fault())));
    [
        auc(|_| true, Marked::is_faulty, Scores::fault),
        mean(most_doubted.map(|judged| f32::from(!judged.marked.is_sound()))),
        mean(all().filter(|judged| judged.warned).map(|judged| f32::from(!judged.marked.is_sound()))),
        mean(all().filter(|judged| judged.marked.is_faulty()).map(|judged| f32::from(judged.warned))),
        auc(
            |judged| judged.has_connective,
            |marked| marked.has("wrong-connective"),
            |scores| scores.get(Rule::WrongConnective).unwrap_or(scores.fault()),
        ),
        auc(
            |judged| !judged.opens_paragraph,
            |marked| marked.has(NEW_PARAGRAPH),
            |scores| scores.get(Rule::ParagraphBreak).unwrap_or(0.0),
        ),
    ]
}

pub fn marked(paths: &[PathBuf], project: &Project) -> Result<Table> {
    let headings = ["Essays", "AUC", "Top hit", "Precision", "Recall", "Connective AUC", "Break AUC"];
    let mut table = Table::new("Marked essays", headings);
    for path in paths {
        let essays: Vec<MarkedEssay> = rows(path)?;
        ensure!(!essays.is_empty(), "{} has no essays", path.display());
        let judged: Vec<_> = essays.par_iter().map(|essay| judge(essay, project)).collect::<Result<_>>()?;
        table.row(name(path), figures(&judged));
    }
    Ok(table)
}

#[derive(Deserialize)]
struct Section {
    paragraphs: Vec<String>,
}

#[derive(Deserialize)]
struct Published {
    sections: Vec<Section>,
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

pub fn hidden_connectives(paths: &[PathBuf], passages: usize, project: &Project, seed: u64) -> Result<Table> {
    let (mut table, mut pooled) =
        (Table::new("Relation of a hidden connective", ["Source", "Top 1", "Top 3"]), Vec::new());
    let shares = |ranks: &[usize]| [1, 3].map(|top| mean(ranks.iter().map(|&rank| f32::from(rank < top))));
    for path in paths {
        let sections = rows::<Published>(path)?.into_iter().flat_map(|document| document.sections);
        let mut texts: Vec<String> = sections.map(|section| section.paragraphs.join("\n\n")).collect();
        texts.retain(|text| text.len() >= PASSAGE_BYTES.start);
        texts.shuffle(&mut random(seed, 0));
        let read = |text: &String| {
            let opening = text[..text.floor_char_boundary(PASSAGE_BYTES.end)].to_owned();
            Ok(ranks(&Analysis::once(opening, Format::Plain, project)?))
        };
        let ranks = texts.par_iter().take(passages).map(read).collect::<Result<Vec<_>>>()?.concat();
        table.row(name(path), shares(&ranks));
        pooled.extend(ranks);
    }
    table.row(format!("All {} connectives", pooled.len()), shares(&pooled));
    Ok(table)
}
