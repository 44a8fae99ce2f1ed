//! Findings and diffs for a person at a terminal.

use annotate_snippets::{AnnotationKind, Level as Style, Origin, Renderer, Snippet};

use super::inputs::Input;
use crate::analysis::Report;
use crate::config::Level;
use crate::prose::Format;
use crate::text::{Span, excerpt, printable};

/// With the gutter, an excerpt fits in 80 columns. A Japanese paragraph is one very long line.
const EXCERPT_COLUMNS: usize = 70;

pub fn finding(input: &Input, report: &Report) -> String {
    let (analysis, finding) = (&input.analysis, &report.finding);
    let (line, column) = input.line_and_column(analysis.span(report).start);
    let style = match analysis.level(finding.rule) {
        Level::Error => Style::ERROR,
        Level::Hint | Level::Off => Style::HELP,
        Level::Information | Level::Warning => Style::WARNING,
    };
    let sentence = analysis.essay.prose.text(report.sentence);
    let phrase = finding.phrase.unwrap_or(Span::new(0, sentence.len()));
    let lead = &sentence[..phrase.start];
    let lead = if lead.len() > EXCERPT_COLUMNS / 2 { "…".to_owned() } else { printable(lead) };
    let shown = lead.clone() + &excerpt(&sentence[phrase.start..], EXCERPT_COLUMNS - lead.len());
    let end = if finding.rule.is_advice() {
        shown.ceil_char_boundary(1)
    } else {
        shown.floor_char_boundary(lead.len() + printable(phrase.of(sentence)).len())
    };
    let snippet = Snippet::source(shown.as_str())
        .line_start(line)
        .annotation(AnnotationKind::Primary.span(lead.len()..end));
    let origin = match analysis.essay.syntax.format {
        Format::Docx => Origin::path(format!("{}, paragraph {line}", printable(&input.name()))),
        _ => Origin::path(printable(&input.name())).line(line).char_column(column),
    };
    let group = style
        .primary_title(finding.message.get(input.locale))
        .id(finding.rule.name())
        .element(origin)
        .element(snippet);
    Renderer::styled().render(&[group]) + "\n\n"
}

/// A patch must hold the exact text, so control characters are hidden only on a terminal.
pub fn diff(input: &Input, fixed: &str) -> String {
    let name = printable(&input.name());
    let diff = similar::TextDiff::configure()
        .timeout(std::time::Duration::from_secs(2))
        .diff_lines(input.decoded.text.as_str(), fixed);
    let patch = diff.unified_diff().context_radius(1).header(&name, &name).to_string();
    if std::io::IsTerminal::is_terminal(&std::io::stdout()) {
        patch.lines().map(|line| printable(line) + "\n").collect()
    } else {
        patch
    }
}
