//! Findings for continuous integration: GitHub's workflow commands, and SARIF 2.1.0.

mod sarif;

pub use sarif::{log as sarif_log, result as sarif_result};

use super::inputs::Input;
use crate::analysis::Report;
use crate::config::Level;
use crate::text::printable;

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
