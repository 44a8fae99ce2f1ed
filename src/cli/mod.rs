//! Arguments and printing.

mod check;
mod ci;
mod class;
mod describe;
mod dismiss;
mod eval;
mod folders;
mod includes;
mod inputs;
mod listing;
mod outputs;
mod progress;
mod readable;
mod report;
mod review;
mod scores;
mod train;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::text::error_line;

const WARNINGS: u8 = 1;
const FAILURE: u8 = 2;

#[derive(Parser)]
#[command(name = "tsunagari", version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the language server on standard input and output
    Serve {
        /// Accepted because editors pass it; there is no other transport
        #[arg(long)]
        stdio: bool,
    },
    /// Report findings; exits 0 with no warnings, 1 with warnings, 2 on an error
    Check(check::Arguments),
    /// Ask about the places most worth rereading; exits 0 whatever it finds
    Review(listing::Arguments),
    /// Print the model's probabilities for every sentence
    Scores(listing::Arguments),
    /// Write a document's page, a Word file's commented copy, or both for a whole folder
    Report(report::Arguments),
    /// Stop reporting the findings on a sentence
    Dismiss(dismiss::Arguments),
    /// List the findings that were dismissed in a folder
    Dismissed {
        /// The folder, or a document in it
        #[arg(default_value = ".")]
        path: PathBuf,
    },
    /// Undo a dismissal
    Restore(dismiss::Choice),
    /// Train a model on a corpus or on a folder of documents
    Train(train::Arguments),
    /// Measure a model, or rerun the papers' experiments
    Eval(eval::Arguments),
    /// Print what the close reading is told of each sentence, for the script that trains it
    #[command(hide = true)]
    Describe,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the JSON schema of the settings
    Schema,
}

fn note(message: &str) {
    let _ = writeln!(io::stderr(), "tsunagari: {}", error_line(message));
}

fn complain(error: &anyhow::Error) {
    note(&format!("{error:#}"));
}

fn print(text: impl AsRef<[u8]>) -> Result<ExitCode> {
    io::stdout().write_all(text.as_ref())?;
    Ok(ExitCode::SUCCESS)
}

pub fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Serve { .. } => crate::server::serve(),
        Command::Check(arguments) => check::run(&arguments),
        Command::Review(arguments) => review::run(&arguments),
        Command::Describe => describe::run(),
        Command::Scores(arguments) => scores::run(&arguments),
        Command::Report(arguments) => report::run(&arguments),
        Command::Dismiss(arguments) => dismiss::dismiss(&arguments),
        Command::Dismissed { path } => dismiss::list(&path),
        Command::Restore(choice) => dismiss::restore(&choice),
        Command::Train(arguments) => train::run(&arguments),
        Command::Eval(arguments) => eval::run(&arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "tsunagari", &mut script);
            print(script)
        }
        Command::Schema => print(format!("{:#}\n", crate::config::schema().as_value())),
    };
    result.unwrap_or_else(|error| {
        // A reader that has had enough, such as `head`, is no error.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        complain(&error);
        ExitCode::from(FAILURE)
    })
}
