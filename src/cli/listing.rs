//! What `review` and `scores` share: each lists something about documents, and judges none.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::FAILURE;
use super::inputs::{Input, Options};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Listing {
    Text,
    /// One object a line
    Json,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// Files or folders; standard input if there are none, or for `-`
    paths: Vec<PathBuf>,
    /// How to print the list
    #[arg(long, value_enum, default_value_t = Listing::Text)]
    pub format: Listing,
    #[command(flatten)]
    options: Options,
}

impl Arguments {
    /// Succeeds unless a document could not be read.
    pub fn list<T: Send>(
        &self,
        list: impl Fn(&Input) -> T + Sync,
        print: impl FnMut(T) -> Result<()>,
    ) -> Result<ExitCode> {
        let failed = self.options.for_each(&self.paths, |input| Ok(list(input)), print)?;
        Ok(ExitCode::from(FAILURE * u8::from(failed)))
    }
}
