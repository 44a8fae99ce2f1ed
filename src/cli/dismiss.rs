//! Dismisses, lists and restores findings, for writers who have no code actions.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::inputs::Options;
use crate::config::Rule;
use crate::feedback;
use crate::project::{DISMISSALS_FILE, Dismissal, Dismissals};
use crate::text::{excerpt, printable};

const EXCERPT_COLUMNS: usize = 50;

#[derive(clap::Args)]
pub struct Choice {
    /// The document
    path: PathBuf,
    /// Words from the sentence, enough to tell it from the others
    words: String,
    /// Only this rule's finding
    #[arg(long, value_parser = rule)]
    rule: Option<Rule>,
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    options: Options,
}

fn rule(name: &str) -> Result<Rule> {
    Rule::ALL.iter().copied().find(|rule| rule.name() == name).context("it is not the name of a rule")
}

fn line(dismissal: &Dismissal) -> String {
    format!("{}: {}\n", dismissal.rule.name(), printable(&dismissal.sentence))
}

/// A folder's dismissals are those of any file in it.
fn document_at(path: &Path) -> Result<PathBuf> {
    ensure!(path.exists(), "{} does not exist", path.display());
    Ok(if path.is_dir() { path.join(DISMISSALS_FILE) } else { path.to_owned() })
}

impl Choice {
    /// Those on the one sentence that the words name.
    fn among(&self, mut found: Vec<Dismissal>, what: &str) -> Result<Vec<Dismissal>> {
        found.retain(|each| self.rule.is_none_or(|rule| rule == each.rule) && each.quotes(&self.words));
        if found.iter().any(|each| each.is_on(&self.words)) {
            found.retain(|each| each.is_on(&self.words));
        }
        let first = found.first().with_context(|| format!("no {what} is on a sentence with those words"))?;
        let quoted = |each: &Dismissal| format!("“{}”", excerpt(&each.sentence, EXCERPT_COLUMNS));
        ensure!(
            found.iter().all(|each| each.is_on(&first.sentence)),
            "several sentences have those words, so give more of one: {}",
            Vec::from_iter(found.iter().map(quoted)).join(", ")
        );
        found.dedup_by_key(|each| each.rule);
        Ok(found)
    }

    fn store(&self, chosen: &[Dismissal], dismissed: bool) -> Result<ExitCode> {
        for dismissal in chosen {
            Dismissals::store(&document_at(&self.path)?, dismissal, dismissed)?;
            super::print(format!(
                "{} {}",
                if dismissed { "Dismissed" } else { "Restored" },
                line(dismissal)
            ))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

pub fn dismiss(Arguments { choice, options }: &Arguments) -> Result<ExitCode> {
    ensure!(choice.path.is_file(), "{} is not a file", choice.path.display());
    let analysis = options.read_named(&choice.path)?.analysis;
    let found = feedback::at_a_glance(&analysis).into_iter().map(|remark| Dismissal {
        rule: remark.report.finding.rule,
        sentence: analysis.essay.prose.text(remark.report.sentence).to_owned(),
    });
    choice.store(&choice.among(found.collect(), "finding")?, true)
}

pub fn restore(choice: &Choice) -> Result<ExitCode> {
    choice.store(&choice.among(Dismissals::stored(&document_at(&choice.path)?)?, "dismissal")?, false)
}

pub fn list(path: &Path) -> Result<ExitCode> {
    super::print(String::from_iter(Dismissals::stored(&document_at(path)?)?.iter().map(line)))
}
