//! SARIF 2.1.0, with what GitHub's code scanning requires of it. Section numbers are the standard's.

use std::path::{Component, Path, Prefix};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use pulldown_cmark::{Event, Parser, TagEnd};
use serde_json::{Value, json};

use super::{Input, Report, level, region};
use crate::config::Rule;
use crate::files;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

/// Braces would make a placeholder (3.11.5), and square brackets a link (3.11.6).
fn literal(text: &str) -> String {
    without_placeholders(text).replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]")
}

fn without_placeholders(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

/// A relative reference may neither start with a slash nor climb (3.4.3, 3.10.2), so a path that does
/// becomes a `file:` URI. GitHub makes that relative to the checkout.
fn uri(path: &Path) -> String {
    let is_below = path.components().all(|part| matches!(part, Component::CurDir | Component::Normal(_)));
    let absolute = if is_below { None } else { files::absolute(path).ok() };
    let encode =
        |name: &std::ffi::OsStr| percent_encode(name.as_encoded_bytes(), ESCAPED_IN_NAMES).to_string();
    let (mut root, mut names) = (String::new(), Vec::new());
    for part in absolute.as_deref().unwrap_or(path).components() {
        match part {
            Component::Prefix(prefix) => match prefix.kind() {
                Prefix::Disk(drive) | Prefix::VerbatimDisk(drive) => {
                    root = format!("/{}:", char::from(drive))
                }
                Prefix::UNC(host, share) | Prefix::VerbatimUNC(host, share) => {
                    root = format!("{}/{}", encode(host), encode(share));
                }
                Prefix::Verbatim(_) | Prefix::DeviceNS(_) => {}
            },
            Component::RootDir => root = format!("file://{root}/"),
            Component::CurDir => {}
            Component::ParentDir | Component::Normal(_) => names.push(encode(part.as_os_str())),
        }
    }
    root + &names.join("/")
}

pub fn result(input: &Input, report: &Report) -> Value {
    let [(line, column), (end_line, end_column)] = region(input, report);
    json!({
        "ruleId": report.finding.rule,
        "level": level(input, report, "note"),
        "message": { "text": literal(&report.finding.message.render(input.locale)) },
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": uri(&input.path) },
            "region": { "startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column },
        } }],
    })
}

fn page(rule: Rule) -> &'static str {
    match rule {
        Rule::OffTopic => include_str!("../../../docs/rules/off-topic.md"),
        Rule::Misplaced => include_str!("../../../docs/rules/misplaced.md"),
        Rule::MissingLink => include_str!("../../../docs/rules/missing-link.md"),
        Rule::WrongConnective => include_str!("../../../docs/rules/wrong-connective.md"),
        Rule::MissingConnective => include_str!("../../../docs/rules/missing-connective.md"),
        Rule::Contradiction => include_str!("../../../docs/rules/contradiction.md"),
        Rule::DanglingReference => include_str!("../../../docs/rules/dangling-reference.md"),
        Rule::BrokenSequence => include_str!("../../../docs/rules/broken-sequence.md"),
        Rule::RepeatedConnective => include_str!("../../../docs/rules/repeated-connective.md"),
        Rule::RepeatedSentence => include_str!("../../../docs/rules/repeated-sentence.md"),
        Rule::TermDrift => include_str!("../../../docs/rules/term-drift.md"),
        Rule::ParagraphBreak => include_str!("../../../docs/rules/paragraph-break.md"),
        Rule::ParagraphJoin => include_str!("../../../docs/rules/paragraph-join.md"),
    }
}

/// Each block's words, without markup.
fn plain_blocks(markdown: &str) -> Vec<String> {
    let (mut blocks, mut block) = (Vec::new(), String::new());
    for event in Parser::new(markdown) {
        match event {
            Event::Text(text) | Event::Code(text) => block.push_str(&text),
            Event::SoftBreak | Event::HardBreak => block.push(' '),
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::CodeBlock) if !block.is_empty() => {
                blocks.push(std::mem::take(&mut block));
            }
            _ => {}
        }
    }
    blocks
}

fn descriptor(rule: Rule) -> Value {
    let body = page(rule).split_once("\n\n").map_or("", |(_title, body)| body);
    let blocks = plain_blocks(body);
    json!({
        "id": rule,
        "shortDescription": { "text": rule.summary() },
        "fullDescription": { "text": literal(blocks.first().map_or(rule.summary(), String::as_str)) },
        "help": { "text": literal(&blocks.join("\n\n")), "markdown": without_placeholders(body) },
    })
}

pub fn log(results: Vec<Value>) -> Value {
    let rules: Vec<Value> = Rule::ALL.iter().copied().map(descriptor).collect();
    let driver = json!({ "name": "tsunagari", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    let run = json!({ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results });
    json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] })
}
