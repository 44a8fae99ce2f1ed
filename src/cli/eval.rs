//! `eval`: measures a model, and prints tables.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;

use crate::config::Depth;
use crate::project::{Layers, Project};
use crate::training::corpus::Corpus;
use crate::training::paper::{coherence_tables, segmentation_tables};
use crate::training::table::Table;
use crate::training::{gold, marked, network, published, treebank};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    experiment: Experiment,
    /// `default`, `paper`, or the path of a model file
    #[arg(long, global = true, default_value = "default")]
    model: String,
    /// For `marked` and `published`; the rest measure the quick model
    #[arg(long, global = true, value_enum)]
    depth: Option<Depth>,
    /// The same seed and data give the same tables
    #[arg(long, global = true, default_value_t = 0)]
    seed: u64,
}

#[derive(clap::Subcommand)]
enum Experiment {
    /// Measure the scores and warnings against the marks on essays
    Marked {
        /// Files of marked essays (.jsonl, .jsonl.xz)
        #[arg(required = true)]
        paths: Vec<PathBuf>,
    },
    /// Count the findings on published prose, and guess its hidden connectives
    Published {
        /// Corpus files that the model was not trained on
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// The most passages to take from each
        #[arg(long, default_value_t = 50)]
        passages: usize,
    },
    /// Measure a model on planted faults, removed breaks and hidden connectives
    Faults {
        /// Folders of documents, or corpus files, that the model was not trained on
        #[arg(required = true)]
        paths: Vec<PathBuf>,
    },
    /// Rerun Yokono and Okumura's experiments
    Coherence {
        /// A folder of documents, or a corpus, to train on
        train: PathBuf,
        /// Another, to test on
        test: PathBuf,
    },
    /// Rerun Mochizuki, Honda and Okumura's experiments
    Segmentation {
        /// Folders of documents, or corpus files
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// The most texts to use
        #[arg(long, default_value_t = 240)]
        texts: usize,
    },
    /// Check subjects and objects against a CoNLL-U treebank
    Roles { treebank: PathBuf },
    /// AUC on labelled sentences: a CSV with `context`, `sentence` and `label` (0 is incoherent)
    Labelled { csv: PathBuf },
    /// Rank correlation with `scores.cohesion` in a corpus file
    Ratings { corpus: PathBuf },
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let mut project = Project::default();
    let flags = json!({ "model": arguments.model, "depth": arguments.depth });
    project.refresh(None, &Layers { flags, ..Layers::default() })?;
    let (models, seed) = (&project.scorers.quick, arguments.seed);
    let tables: Vec<Table> = match &arguments.experiment {
        Experiment::Marked { paths } => vec![marked::table(paths, &project)?],
        Experiment::Published { paths, passages } => {
            vec![published::table(paths, *passages, &project, seed)?]
        }
        Experiment::Faults { paths } => {
            let corpus = Corpus::read(paths, None)?;
            network::evaluation::all(models.model(corpus.language), &corpus, seed)?
        }
        Experiment::Coherence { train, test } => {
            let training = Corpus::read(std::slice::from_ref(train), None)?;
            coherence_tables::all(
                &training,
                &Corpus::read(std::slice::from_ref(test), Some(training.language))?,
                seed,
            )?
        }
        Experiment::Segmentation { paths, texts } => {
            segmentation_tables::all(&Corpus::read(paths, None)?, *texts, seed)?
        }
        Experiment::Roles { treebank } => vec![treebank::roles(treebank)?],
        Experiment::Labelled { csv } => vec![gold::incoherent_sentences(csv, models)?],
        Experiment::Ratings { corpus } => vec![gold::cohesion_ratings(corpus, models)?],
    };
    super::print(tables.iter().map(Table::to_string).collect::<Vec<_>>().join("\n"))
}
