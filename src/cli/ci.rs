//! Findings for continuous integration: GitHub's workflow commands, and SARIF 2.1.0.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::inputs::Input;
use crate::analysis::Report;
use crate::config::{Level, Rule};
use crate::text::printable;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// The start's line and column, then the end's.
fn region(input: &Input, report: &Report) -> [(usize, usize); 2] {
    let span = input.analysis.span(report);
    [span.start, span.end].map(|offset| input.line_and_column(offset))
}

fn level(input: &Input, report: &Report, lowest: &'static str) -> &'static str {
    match input.analysis.level(report.finding.rule) {
        Level::Error => "error",
        Level::Warning | Level::Information => "warning",
        Level::Hint | Level::Off => lowest,
    }
}

fn relative_path(input: &Input) -> String {
    input.name().replace(std::path::MAIN_SEPARATOR, "/").trim_start_matches("./").to_owned()
}

pub fn annotation(input: &Input, report: &Report) -> String {
    let data = |text: &str| printable(text).replace('%', "%25");
    let file = data(&relative_path(input)).replace(':', "%3A").replace(',', "%2C");
    let [(line, column), (end_line, end_column)] = region(input, report);
    let columns =
        if line == end_line { format!(",col={column},endColumn={end_column}") } else { String::new() };
    let (level, rule, message) = (
        level(input, report, "notice"),
        report.finding.rule.name(),
        data(&report.finding.message.render(input.locale)),
    );
    format!("::{level} file={file},line={line},endLine={end_line}{columns},title={rule}::{message}\n")
}

pub fn sarif_result(input: &Input, report: &Report) -> Value {
    let [(line, column), (end_line, end_column)] = region(input, report);
    // Square brackets in a SARIF message make a link.
    let text = report.finding.message.render(input.locale).replace('[', "\\[").replace(']', "\\]");
    json!({
        "ruleId": report.finding.rule,
        "level": level(input, report, "note"),
        "message": { "text": text },
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": utf8_percent_encode(&relative_path(input), ESCAPED_IN_PATHS).to_string() },
            "region": { "startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column },
        } }],
    })
}

pub fn sarif_log(results: Vec<Value>) -> Value {
    let rules: Vec<Value> = Rule::ALL
        .iter()
        .map(|rule| json!({ "id": rule, "shortDescription": { "text": rule.summary() } }))
        .collect();
    let driver = json!({ "name": "tsunagari", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    json!({ "version": "2.1.0", "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results }] })
}
