//! `report`: a document's page, or its commented copy.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::class;
use super::inputs::{Input, NO_PROSE, Options};
use super::outputs::{self, Output};
use crate::feedback::{self, Remark};
use crate::flow_map;
use crate::prose::Format;

#[derive(clap::Args)]
pub struct Arguments {
    /// The document, a folder of them, or `-` for standard input
    path: PathBuf,
    /// The page, the commented .docx, or the folder to write; by default the page is printed
    #[arg(long, short)]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

/// A document with its remarks, which its page and its commented copy share.
pub struct Marked<'a> {
    input: &'a Input,
    pub remarks: Vec<Remark>,
}

impl<'a> Marked<'a> {
    pub fn new(input: &'a Input) -> Self {
        Self { input, remarks: feedback::with_fixes(&input.analysis) }
    }

    pub fn page(&self) -> String {
        let title = self.input.path.file_name().unwrap_or_default().to_string_lossy();
        flow_map::render(&self.input.analysis, &self.remarks, &title, self.input.locale, None)
    }

    pub fn commented_copy(&self) -> Result<Vec<u8>> {
        let Input { analysis, decoded, locale, .. } = self.input;
        let comments = Vec::from_iter(self.remarks.iter().map(|remark| remark.comment(analysis, *locale)));
        decoded.with_comments(&comments).with_context(|| format!("cannot comment on {}", self.input.name()))
    }
}

pub fn run(Arguments { path, output, options }: &Arguments) -> Result<ExitCode> {
    if path.is_dir() {
        let output = output.as_deref().context("a folder's report needs a folder to go in: pass --output")?;
        return class::run(path, output, options);
    }
    let input = options.read_named(path)?;
    ensure!(!input.analysis.essay.is_empty(), "{} {NO_PROSE}", input.name());
    input.omissions().iter().for_each(|omission| super::note(omission));
    let marked = Marked::new(&input);
    let Some(output) = output else { return super::print(marked.page()) };
    let quoted: &[&Path] = &[path];
    if Format::of_path(output) == Some(Format::Docx) {
        ensure!(
            input.analysis.essay.syntax.format == Format::Docx,
            "only a .docx can be copied with comments"
        );
        outputs::write(output, Output::Copy, &marked.commented_copy()?, quoted)?;
    } else {
        outputs::write(output, Output::Report, marked.page().as_bytes(), quoted)?;
    }
    Ok(ExitCode::SUCCESS)
}
