//! Findings and diffs for a person at a terminal.

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::inputs::Input;
use crate::analysis::{Coverage, Report, Unjudged};
use crate::config::Level;
use crate::feedback;
use crate::messages::Message;
use crate::prose::Format;
use crate::rules::Finding;
use crate::scoring::FEWEST_SENTENCES;
use crate::text::{Span, printable};

/// With the gutter, a line fits in 80 columns.
const LINE_COLUMNS: usize = 74;

/// Breaks after a space where there is one in the latter half of the line.
fn wrap(text: &str) -> Vec<Span> {
    let (mut lines, mut start, mut width) = (Vec::new(), 0, 0);
    for (at, character) in text.char_indices() {
        let own = character.width().unwrap_or(1);
        if width + own > LINE_COLUMNS && !matches!(character, ' ' | '、' | '。') {
            let space = text[start..at].rfind(' ').map(|space| start + space + 1);
            let end = space.filter(|&end| at - end < LINE_COLUMNS / 2).unwrap_or(at);
            lines.push(Span::new(start, end));
            (start, width) = (end, text[end..at].width());
        }
        width += own;
    }
    lines.push(Span::new(start, text.len()));
    lines
}

/// The whole sentence, with the finding's part of it underlined.
fn quotation(sentence: &str, finding: &Finding, colour: Style) -> String {
    let whole = if finding.rule.is_advice() { sentence.ceil_char_boundary(1) } else { sentence.len() };
    let phrase = finding.phrase.unwrap_or(Span::new(0, whole));
    let line = |line: Span| {
        let [from, to] = [phrase.start, phrase.end].map(|offset| offset.clamp(line.start, line.end));
        let indent = " ".repeat(printable(&sentence[line.start..from]).width());
        let underline = "^".repeat(printable(sentence[from..to].trim_end()).width());
        let marked =
            if from < to { format!("  | {indent}{colour}{underline}{colour:#}\n") } else { String::new() };
        format!("  | {}\n{marked}", printable(line.of(sentence).trim_end()))
    };
    wrap(sentence).into_iter().map(line).collect()
}

pub fn finding(input: &Input, report: &Report) -> String {
    described(input, report) + "\n"
}

pub fn finding_with_fixes(input: &Input, report: &Report) -> String {
    let line = |remedy: Message| {
        format!("  {}\n", printable(&Message::new("fix-label").with("remedy", remedy).render(input.locale)))
    };
    let remedies: String = feedback::remedies(&input.analysis, report).into_iter().map(line).collect();
    described(input, report) + &remedies + "\n"
}

fn described(input: &Input, report: &Report) -> String {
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
    let quoted = quotation(analysis.essay.prose.text(report.sentence), finding, colour);
    let (rule, message) = (finding.rule.name(), finding.message.render(input.locale));
    format!("{bold}{place}:{bold:#} {colour}{rule}{colour:#}\n  {message}\n{quoted}")
}

pub fn coverage(coverage: &Coverage) -> String {
    let count = |(reason, count): (&Unjudged, &usize)| match reason {
        Unjudged::SwitchedOff => format!("{count} with the rules switched off"),
        Unjudged::Quoted => format!("{count} in dialogue or quotations"),
        Unjudged::Unfinished => format!("{count} with no final stop"),
        Unjudged::ShortSection => format!("{count} in sections of under {FEWEST_SENTENCES} sentences"),
        Unjudged::OpensSection => format!("{count} at the start of a section"),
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
