//! `train`: fits a quick model, and writes its file.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::outputs;
use crate::config::LanguageChoice;
use crate::files;
use crate::model::Models;
use crate::training::corpus::Corpus;
use crate::training::network::{self, Inputs, Recipe};
use crate::training::paper;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    Network,
    Paper,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// Folders of documents, or corpus files (.jsonl, .jsonl.xz)
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The model file to write
    #[arg(long, short)]
    output: PathBuf,
    /// The kind of model
    #[arg(long, value_enum, default_value_t = Method::Network)]
    method: Method,
    /// The language to train on; by default the commonest
    #[arg(long, value_enum, default_value_t = LanguageChoice::Auto)]
    language: LanguageChoice,
    /// The same seed and data give the same model
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Start from random weights, instead of adapting the default model
    #[arg(long)]
    from_scratch: bool,
    /// Bulk text, used in all but the last steps
    #[arg(long, value_name = "PATH")]
    extra: Vec<PathBuf>,
    /// Steps of about 660 sentences; by default, about four passes over the text
    #[arg(long)]
    steps: Option<usize>,
    /// Further steps, for the network that ranks connectives; by default a tenth as many
    #[arg(long)]
    connective_steps: Option<usize>,
    /// The share of inputs left out at random, in percent; less text needs more
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u8).range(0..=50))]
    dropout: u8,
    /// Inputs to leave out, for an ablation
    #[arg(long, value_enum, value_delimiter = ',')]
    without: Vec<Inputs>,
    #[command(flatten)]
    paper: paper::Setup,
}

const SENTENCES_PER_DEFAULT_STEP: usize = 165;
const FEWEST_DEFAULT_STEPS: usize = 10;

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    outputs::refuse_to_replace_a_document(&arguments.output)?;
    let folder_exists = files::absolute(&arguments.output)?.parent().is_some_and(|folder| folder.is_dir());
    ensure!(folder_exists, "cannot write {}: its folder does not exist", arguments.output.display());
    let corpus = Corpus::read(&arguments.paths, arguments.language.forced())?;
    let model = match arguments.method {
        Method::Paper => paper::train(&corpus, arguments.paper, arguments.seed)?,
        Method::Network => {
            let extra = (!arguments.extra.is_empty())
                .then(|| Corpus::read(&arguments.extra, Some(corpus.language)))
                .transpose()?;
            let start = (!arguments.from_scratch).then(|| Models::Default.model(corpus.language));
            let sentences = corpus.sentences() + extra.as_ref().map_or(0, Corpus::sentences);
            let steps =
                arguments.steps.unwrap_or((sentences / SENTENCES_PER_DEFAULT_STEP).max(FEWEST_DEFAULT_STEPS));
            network::train(&Recipe {
                corpus: &corpus,
                extra: extra.as_ref(),
                start,
                steps,
                connective_steps: arguments.connective_steps.unwrap_or(steps / 10),
                dropout: f32::from(arguments.dropout) / 100.0,
                without: &arguments.without,
                seed: arguments.seed,
            })?
        }
    };
    files::write_atomically(&arguments.output, &model.to_bytes()?)?;
    eprintln!("Wrote {}", arguments.output.display());
    Ok(ExitCode::SUCCESS)
}
