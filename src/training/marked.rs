//! Measures the whole product on marked essays, at the depth that the settings choose. Nothing here
//! feeds training.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::Deserialize;

use super::documents::{name, rows};
use super::metrics::{Outcomes, mean};
use super::table::Table;
use crate::analysis::Analysis;
use crate::config::Rule;
use crate::project::Project;
use crate::prose::Format;
use crate::scores::Scores;
use crate::text::is_unspaced;

const NEW_PARAGRAPH: &str = "mixed-paragraph";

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

pub fn table(paths: &[PathBuf], project: &Project) -> Result<Table> {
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
