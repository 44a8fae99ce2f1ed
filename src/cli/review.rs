//! `review`: the places most worth rereading.

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;

use super::inputs::Input;
use super::listing::{Arguments, Listing};
use super::readable;
use crate::analysis::Report;
use crate::messages::Message;
use crate::text;

fn json_line(input: &Input, place: &Report) -> String {
    let mut row = input.json(place);
    row["doubt"] = json!(input.analysis.scored.scores(place.sentence).fault());
    text::json_line(&row)
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let list = |input: &Input| {
        let (places, mut notes) = (input.analysis.review(), input.omissions());
        if places.is_empty() && !input.analysis.essay.is_empty() {
            notes.push(format!("{}: {}", input.name(), Message::new("review-empty").render(input.locale)));
        }
        let line = if arguments.format == Listing::Json { json_line } else { readable::finding };
        (places.iter().map(|place| line(input, place)).collect::<String>(), notes)
    };
    arguments.list(list, |(printed, notes)| {
        anstream::stdout().write_all(printed.as_bytes())?;
        notes.iter().for_each(|note| super::note(note));
        Ok(())
    })
}
