use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;

use super::inputs::{Input, Options};
use super::{FAILURE, Listing, readable};
use crate::analysis::Report;
use crate::messages::Message;
use crate::text;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files or folders; standard input if there are none, or for `-`
    paths: Vec<PathBuf>,
    /// How to print the places
    #[arg(long, value_enum, default_value_t = Listing::Text)]
    format: Listing,
    #[command(flatten)]
    options: Options,
}

fn json_line(input: &Input, place: &Report) -> String {
    let (analysis, span) = (&input.analysis, input.analysis.span(place));
    let (line, column) = input.line_and_column(span.start);
    text::json_line(&json!({
        "path": input.name(), "rule": place.finding.rule, "start": span.start, "end": span.end, "line": line, "column": column,
        "doubt": analysis.scored.scores(place.sentence).fault(), "message": place.finding.message.render(input.locale),
        "excerpt": analysis.essay.prose.text(place.sentence),
    }))
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let list = |input: &Input| {
        let (places, mut notes) = (input.analysis.review(), input.omissions());
        if places.is_empty() && !input.analysis.essay.is_empty() {
            notes.push(format!("{}: {}", input.name(), Message::new("review-empty").render(input.locale)));
        }
        let line = if arguments.format == Listing::Json { json_line } else { readable::finding };
        Ok((places.iter().map(|place| line(input, place)).collect::<String>(), notes))
    };
    let failed = arguments.options.for_each(&arguments.paths, list, |(printed, notes)| {
        anstream::stdout().write_all(printed.as_bytes())?;
        notes.iter().for_each(|note| super::note(note));
        Ok(())
    })?;
    Ok(ExitCode::from(FAILURE * u8::from(failed)))
}
