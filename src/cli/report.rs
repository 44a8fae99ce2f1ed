use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::inputs::Options;
use super::outputs::Output;
use crate::{files, flow_map};

#[derive(clap::Args)]
pub struct Arguments {
    /// The document, or `-` for standard input
    path: PathBuf,
    /// The page to write; standard output by default
    #[arg(long, short)]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let input = arguments.options.read(&arguments.path)?.context("the `ignore` setting covers this file")?;
    ensure!(
        !input.analysis.essay.is_empty(),
        "{} has no sentences of Japanese or English prose",
        input.name()
    );
    input.omissions().iter().for_each(|omission| super::note(omission));
    let title = input.path.file_name().unwrap_or_default().to_string_lossy();
    let page = flow_map::render(&input.analysis, &title, input.locale, None);
    let Some(output) = &arguments.output else { return super::print(page) };
    super::refuse_to_replace_a_document(output)?;
    ensure!(
        Output::at(output) != Some(Output::Model),
        "{} is a model, and will not be overwritten",
        output.display()
    );
    ensure!(
        !same_file::is_same_file(output, &input.path).unwrap_or(false),
        "the output is the document itself"
    );
    files::write_quoting(output, page.as_bytes(), Some(&input.path))?;
    Ok(ExitCode::SUCCESS)
}
