use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;

use super::FAILURE;
use super::inputs::{Input, Options};
use crate::config::Rule;
use crate::text::{self, excerpt, printable};

const RULES: [Rule; 4] = [Rule::MissingLink, Rule::OffTopic, Rule::Misplaced, Rule::ParagraphBreak];
const EXCERPT_COLUMNS: usize = 36;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Output {
    Text,
    /// One object a line
    Json,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// Files or folders; standard input if there are none, or for `-`
    paths: Vec<PathBuf>,
    /// How to print scores
    #[arg(long, value_enum, default_value_t = Output::Text)]
    format: Output,
    #[command(flatten)]
    options: Options,
}

/// In the order of `RULES`.
fn scores(input: &Input, index: usize) -> [Option<f32>; 4] {
    input.analysis.essay.scores[index]
        .map_or([None; 4], |s| [Some(s.missing_link), s.off_topic, s.misplaced, Some(s.paragraph_break)])
}

fn json_line(input: &Input, index: usize) -> String {
    let (essay, span) = (&input.analysis.essay, input.analysis.essay.span(index));
    let scores: serde_json::Map<String, serde_json::Value> = RULES
        .iter()
        .zip(scores(input, index))
        .map(|(rule, score)| (rule.name().to_owned(), json!(score)))
        .collect();
    let (line, text) = (input.line_and_column(span.start).0, essay.prose.text(index));
    let path = input.name();
    text::json_line(
        &json!({ "path": path, "start": span.start, "end": span.end, "line": line, "text": text, "scores": scores }),
    )
}

fn text_line(input: &Input, index: usize) -> String {
    let essay = &input.analysis.essay;
    let cells = scores(input, index).map(|score| score.map_or("-".to_owned(), |score| format!("{score:.2}")));
    let line = input.line_and_column(essay.span(index).start).0;
    format!(
        "{line:>5} {:>7} {:>9} {:>9} {:>6}  {}\n",
        cells[0],
        cells[1],
        cells[2],
        cells[3],
        excerpt(essay.prose.text(index), EXCERPT_COLUMNS)
    )
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let table = |input: &Input| -> Result<String> {
        input.omissions().iter().for_each(|omission| super::note(omission));
        let sentences = 0..input.analysis.essay.len();
        Ok(match arguments.format {
            Output::Json => sentences.map(|index| json_line(input, index)).collect(),
            Output::Text => {
                let header =
                    format!("{}\n line missing off-topic misplaced  break\n", printable(&input.name()));
                sentences.fold(header, |table, index| table + &text_line(input, index))
            }
        })
    };
    let failed =
        arguments.options.for_each(&arguments.paths, table, |table| super::print(table).map(drop))?;
    Ok(ExitCode::from(FAILURE * u8::from(failed)))
}
