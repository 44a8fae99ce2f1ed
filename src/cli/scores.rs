//! `scores`: every sentence's probabilities.

use std::process::ExitCode;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::inputs::Input;
use super::listing::{Arguments, Listing};
use crate::config::Rule;
use crate::scores::Score;
use crate::text::{self, excerpt, printable};

/// With their headings in the table. The quick scorers' come first, and are listed at any depth.
const COLUMNS: [(Rule, &str); 4] = [
    (Rule::MissingLink, "missing"),
    (Rule::OffTopic, "off-topic"),
    (Rule::Misplaced, "misplaced"),
    (Rule::ParagraphBreak, "break"),
];
const NARROWEST_CELL: usize = 6;
const EXCERPT_COLUMNS: usize = 36;

/// Each score's key and its heading.
fn listed(input: &Input) -> Vec<(Score, &'static str, &'static str)> {
    let mut listed = Vec::from(COLUMNS.map(|(rule, heading)| (rule.into(), rule.name(), heading)));
    if (0..input.analysis.essay.len()).any(|index| input.analysis.scored.is_read_closely(index)) {
        let is_new =
            |rule: &&Rule| rule.is_learned_warning() && COLUMNS.iter().all(|column| column.0 != **rule);
        listed.push((Score::Doubt, "doubt", "doubt"));
        listed.extend(Rule::ALL.iter().filter(is_new).map(|&rule| (rule.into(), rule.name(), "")));
    }
    listed
}

fn json_lines(input: &Input) -> String {
    let (essay, listed) = (&input.analysis.essay, listed(input));
    let line = |index: usize| {
        let (span, given) = (essay.span(index), input.analysis.scored.scores(index));
        let scores: Map<String, Value> =
            listed.iter().map(|&(score, key, _)| (key.to_owned(), json!(given.get(score)))).collect();
        let (path, line, text) = (input.name(), input.line_and_column(span.start).0, essay.prose.text(index));
        text::json_line(
            &json!({ "path": path, "start": span.start, "end": span.end, "line": line, "text": text, "scores": scores }),
        )
    };
    (0..essay.len()).map(line).collect()
}

fn table(input: &Input) -> String {
    let (essay, mut columns) = (&input.analysis.essay, listed(input));
    columns.retain(|(.., heading)| !heading.is_empty());
    let line = |index: usize| {
        let cell = |&(score, _, heading): &(Score, &str, &str)| {
            let value = input
                .analysis
                .scored
                .scores(index)
                .get(score)
                .map_or("-".to_owned(), |value| format!("{value:.2}"));
            format!(" {value:>0$}", heading.len().max(NARROWEST_CELL))
        };
        let (line, cells) =
            (input.line_and_column(essay.span(index).start).0, String::from_iter(columns.iter().map(cell)));
        format!("{line:>5}{cells}  {}\n", excerpt(essay.prose.text(index), EXCERPT_COLUMNS))
    };
    let headings: String =
        columns.iter().map(|(.., heading)| format!(" {heading:>NARROWEST_CELL$}")).collect();
    format!(
        "{}\n line{headings}\n{}",
        printable(&input.name()),
        String::from_iter((0..essay.len()).map(line))
    )
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let list = |input: &Input| {
        let printed = if arguments.format == Listing::Json { json_lines(input) } else { table(input) };
        (input.omissions(), printed)
    };
    arguments.list(list, |(omissions, printed)| {
        omissions.iter().for_each(|omission| super::note(omission));
        super::print(printed).map(drop)
    })
}
