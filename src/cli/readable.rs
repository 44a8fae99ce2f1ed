//! Findings and diffs for a person at a terminal.

use std::ops::Range;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::inputs::Input;
use crate::analysis::{Coverage, Report, Unjudged};
use crate::config::Level;
use crate::prose::Format;
use crate::rules::Finding;
use crate::scoring::FEWEST_SENTENCES;
use crate::text::{Span, excerpt, printable};

/// With the gutter, an excerpt fits in 80 columns. A Japanese paragraph is one very long line.
const EXCERPT_COLUMNS: usize = 70;

/// The start of the sentence, or of the phrase in it, with the columns to underline.
fn quotation(sentence: &str, finding: &Finding) -> (String, Range<usize>) {
    let phrase = finding.phrase.unwrap_or(Span::new(0, sentence.len()));
    let lead = Some(printable(&sentence[..phrase.start]))
        .filter(|lead| lead.width() <= EXCERPT_COLUMNS / 2)
        .unwrap_or("…".to_owned());
    let rest = excerpt(&sentence[phrase.start..], EXCERPT_COLUMNS - lead.width());
    let marked =
        if finding.rule.is_advice() { 1 } else { printable(phrase.of(sentence)).width().min(rest.width()) };
    let columns = lead.width()..lead.width() + marked;
    (lead + &rest, columns)
}

pub fn finding(input: &Input, report: &Report) -> String {
    let (analysis, finding) = (&input.analysis, &*report.finding);
    let (name, (line, column)) =
        (printable(&input.name()), input.line_and_column(analysis.span(report).start));
    let place = match analysis.essay.syntax.format {
        Format::Docx => format!("{name}, paragraph {line}"),
        _ => format!("{name}:{line}:{column}"),
    };
    let (bold, colour) = (
        Style::new().bold(),
        match analysis.level(finding.rule) {
            Level::Error => AnsiColor::Red,
            Level::Hint | Level::Off => AnsiColor::Cyan,
            Level::Information | Level::Warning => AnsiColor::Yellow,
        }
        .on_default()
        .bold(),
    );
    let (quoted, columns) = quotation(analysis.essay.prose.text(report.sentence), finding);
    let (rule, message) = (finding.rule.name(), finding.message.render(input.locale));
    let (indent, underline) = (" ".repeat(columns.start), "^".repeat(columns.len()));
    format!(
        "{bold}{place}:{bold:#} {colour}{rule}{colour:#}\n  {message}\n  | {quoted}\n  | {indent}{colour}{underline}{colour:#}\n\n"
    )
}

pub fn coverage(coverage: &Coverage) -> String {
    let count = |(reason, count): (&Unjudged, &usize)| match reason {
        Unjudged::SwitchedOff => format!("{count} with the rules switched off"),
        Unjudged::Quoted => format!("{count} in dialogue or quotations"),
        Unjudged::Unfinished => format!("{count} with no final stop"),
        Unjudged::ShortSection => format!("{count} in sections of under {FEWEST_SENTENCES} sentences"),
        Unjudged::OpensSection => format!("{count} at the start of a section or list item"),
        Unjudged::Overlong => format!("{count} too long"),
    };
    let judged = format!("Sentences judged: {} of {}.", coverage.judged, coverage.sentences());
    let reasons: Vec<String> = coverage.unjudged.iter().map(count).collect();
    if reasons.is_empty() { judged } else { format!("{judged} Not judged: {}.", reasons.join(", ")) }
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
