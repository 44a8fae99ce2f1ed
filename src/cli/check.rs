//! `check`: lists findings, and inserts the proposed paragraph breaks.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::inputs::{Input, Options};
use super::{FAILURE, WARNINGS, ci, readable};
use crate::analysis::{Coverage, Report};
use crate::config::Rule;
use crate::prose::Format;
use crate::rules::paragraph_break;
use crate::{edits, files, fixes, text};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Output {
    Text,
    /// One object a line
    Json,
    /// Annotations for GitHub Actions
    Github,
    Sarif,
}

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("rewrite").args(["fix", "diff"])))]
pub struct Arguments {
    /// Files or folders; standard input if there are none, or for `-`
    paths: Vec<PathBuf>,
    /// How to print findings
    #[arg(long, value_enum, default_value_t = Output::Text)]
    format: Output,
    /// Insert the proposed paragraph breaks; words are never changed
    #[arg(long)]
    fix: bool,
    /// Show what --fix would do
    #[arg(long, conflicts_with = "format")]
    diff: bool,
    /// With --fix or --diff, divide each document into exactly this many paragraphs
    #[arg(long, value_name = "N", requires = "rewrite")]
    paragraphs: Option<usize>,
    #[command(flatten)]
    options: Options,
}

#[derive(Default)]
struct Checked {
    /// Findings, to be styled for the terminal.
    printed: String,
    /// The document's own bytes, which pass through untouched.
    document: Vec<u8>,
    sarif: Vec<Value>,
    notes: Vec<String>,
    warnings: usize,
    advice: usize,
    coverage: Coverage,
}

impl Checked {
    /// What is said of a document however it is printed or fixed.
    fn summary(input: &Input) -> Self {
        Self {
            notes: input.omissions(),
            warnings: input.analysis.warnings().count(),
            coverage: Coverage::of(&input.analysis),
            ..Self::default()
        }
    }
}

fn json_line(input: &Input, report: &Report) -> String {
    let fix = |fix: fixes::Fix| json!({ "title": fix.title.render(input.locale), "edits": fix.edits });
    let mut row = input.json(report);
    row["severity"] = json!(input.analysis.level(report.finding.rule));
    row["confidence"] = json!(report.finding.confidence);
    row["fixes"] = fixes::of(&input.analysis, report).into_iter().map(fix).collect();
    text::json_line(&row)
}

impl Arguments {
    fn with_breaks(&self, input: &Input) -> Result<(String, usize)> {
        let (analysis, essay) = (&input.analysis, &input.analysis.essay);
        ensure!(essay.syntax.format != Format::Docx, "a .docx is only read, never changed");
        ensure!(
            !input.format_is_assumed || input.is_standard_input(),
            "its name does not tell its format, and a blank line could break it; if it is prose, pass --input-format"
        );
        let breaks: Vec<usize> = match self.paragraphs {
            Some(count) => paragraph_break::propose(
                &analysis.scored,
                0..essay.len(),
                Some(count),
                &analysis.project.settings,
            )?,
            None => analysis
                .advice()
                .filter(|report| report.finding.rule == Rule::ParagraphBreak)
                .map(|report| report.sentence)
                .collect(),
        };
        let edits = edits::new_paragraphs(essay, &breaks);
        Ok((text::apply(&essay.source, &edits), edits.len()))
    }

    fn rewrite(&self, input: &Input) -> Result<Checked> {
        let (fixed, count) = self.with_breaks(input)?;
        let inserted = || format!("{}: paragraph breaks inserted: {count}", input.name());
        if self.diff {
            let document = readable::diff(input, &fixed).into();
            return Ok(Checked { document, advice: count, ..Checked::summary(input) });
        }
        if input.is_standard_input() {
            let mut checked =
                Checked { document: input.decoded.saved_as(&fixed)?, ..Checked::summary(input) };
            checked.notes.extend((count > 0).then(inserted));
            return Ok(checked);
        }
        if count == 0 {
            return Ok(self.list(input));
        }
        ensure!(input.decoded.is_unchanged(&input.path), "it changed while it was being checked");
        files::write_atomically(&input.path, &input.decoded.saved_as(&fixed)?)?;
        let mut checked = self.options.read(&input.path)?.map(|fixed| self.list(&fixed)).unwrap_or_default();
        checked.notes.push(inserted());
        Ok(checked)
    }

    fn list(&self, input: &Input) -> Checked {
        let reports = input.analysis.reports();
        let advice = reports.iter().filter(|report| report.finding.rule.is_advice()).count();
        let mut checked = Checked { advice, ..Checked::summary(input) };
        let lines = |line: fn(&Input, &Report) -> String| {
            reports.par_iter().map(|report| line(input, report)).collect()
        };
        match self.format {
            Output::Text => checked.printed = lines(readable::finding_with_fixes),
            Output::Json => checked.printed = lines(json_line),
            Output::Github => checked.printed = lines(ci::annotation),
            Output::Sarif => {
                checked.sarif = reports.iter().map(|report| ci::sarif_result(input, report)).collect()
            }
        }
        checked
    }
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let check = |input: &Input| {
        let checked = if arguments.fix || arguments.diff {
            arguments.rewrite(input).with_context(|| format!("cannot fix {}", input.name()))?
        } else {
            arguments.list(input)
        };
        Ok((checked, !input.analysis.essay.is_empty()))
    };
    let (mut total, mut documents) = (Checked::default(), 0);
    let failed = arguments.options.for_each(&arguments.paths, check, |(checked, has_prose)| {
        anstream::stdout().write_all(checked.printed.as_bytes())?;
        std::io::stdout().write_all(&checked.document)?;
        checked.notes.iter().for_each(|note| super::note(note));
        total.sarif.extend(checked.sarif);
        (total.warnings, total.advice) = (total.warnings + checked.warnings, total.advice + checked.advice);
        total.coverage.add(&checked.coverage);
        documents += usize::from(has_prose);
        Ok(())
    })?;
    if arguments.format == Output::Sarif {
        super::print(format!("{:#}\n", ci::sarif_log(total.sarif)))?;
    }
    if documents > 0 {
        let (warnings, advice, coverage) =
            (total.warnings, total.advice, readable::coverage(&total.coverage));
        // A closed standard error must not turn warnings into success.
        let _ = writeln!(
            std::io::stderr(),
            "Documents: {documents}. Warnings: {warnings}. Paragraph advice: {advice}.\n{coverage}"
        );
    }
    Ok(ExitCode::from(if failed { FAILURE } else { WARNINGS * u8::from(total.warnings > 0) }))
}
