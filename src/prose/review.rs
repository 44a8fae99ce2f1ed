//! Re:VIEW, whose blocks are told by the start of a line.

use super::scan::{Extent, Lookahead, paragraph_length};
use super::{Builder, Unread};
use crate::text::{self, Span};

fn inline(name: &str, whole: Span, inside: Span, source: &str, builder: &mut Builder<'_>) {
    let content = inside.of(source);
    let comma = content.find(',');
    let shown = match name {
        "fn" | "endnote" | "hidx" | "comment" | "icon" => return builder.note(whole),
        "bib" => return builder.citation(whole),
        "br" | "raw" | "embed" => return builder.tie(whole),
        "m" => return builder.math(whole, content),
        "code" | "tt" | "tti" | "ttb" => return builder.atom(whole, content),
        "img" | "list" | "table" | "eq" | "chap" | "hd" | "title" | "sec" | "column" => {
            return builder.atom(whole, "");
        }
        "ruby" | "kw" => Span::new(inside.start, inside.start + comma.unwrap_or(inside.len())),
        "href" if let Some(comma) = comma => Span::new(inside.start + comma + 1, inside.end).trimmed(source),
        "href" => return builder.reference(whole, ""),
        _ if name.ends_with("ref") => return builder.atom(whole, ""),
        _ => inside,
    };
    builder.open(Span::new(whole.start, shown.start));
    builder.text(shown);
    builder.close(Span::new(shown.end, whole.end));
}

/// The name of the inline command that the text starts with, and its length up to its closing mark.
fn command<'a>(text: &'a str, lookahead: &mut Lookahead) -> Option<(&'a str, usize)> {
    let name = &text[2..2 + text[2..].bytes().take_while(u8::is_ascii_lowercase).count()];
    let closing = match text.as_bytes()[2 + name.len()..] {
        [b'>', b'{', ..] => b'}',
        [b'>', fence @ (b'$' | b'|'), ..] => fence,
        _ => return None,
    };
    let (opening, mut escaped) = (name.len() + "@<>{".len(), false);
    let closes = |byte: u8| {
        !std::mem::replace(&mut escaped, false) && {
            escaped = closing == b'}' && byte == b'\\';
            byte == closing
        }
    };
    let length =
        lookahead.find(&text[opening..], |ahead| ahead.bytes().position(closes).ok_or(ahead.len()))?;
    Some((name, opening + length + 1))
}

fn read_line(source: &str, line: Span, builder: &mut Builder<'_>) {
    let (mut read, mut lookahead) = (line.start, Lookahead::new(line.of(source)));
    for start in memchr::memchr_iter(b'@', line.of(source).as_bytes()).map(|at| line.start + at) {
        let rest = &source[start..line.end];
        if start >= read
            && rest.starts_with("@<")
            && let Some((name, length)) = command(rest, &mut lookahead)
        {
            builder.text_with_addresses(Span::new(read, start));
            read = start + length;
            let inside = Span::new(start + name.len() + "@<>{".len(), read - 1);
            inline(name, Span::new(start, read), inside, source, builder);
        }
    }
    builder.text_with_addresses(Span::new(read, line.end));
    builder.line_break();
}

/// Blocks that hold paragraphs of the writer's own prose.
const ASIDES: [&str; 10] =
    ["note", "memo", "tip", "info", "warning", "important", "caution", "notice", "lead", "read"];

/// Code, figures, tables and quotations. Any other block is an extension's, and is read but not edited.
fn is_not_prose(block: &str) -> bool {
    const NAMES: &str = "cmd source terminal program output console code image indepimage numberlessimage graph \
                         quote blockquote texequation embed raw comment bibpaper flushright centering";
    block.contains("list") || block.ends_with("table") || NAMES.split(' ').any(|name| name == block)
}

/// Returns whether there was one to leave. `open` says of each whether it is sealed.
fn leave_block(open: &mut Vec<bool>, offset: usize, builder: &mut Builder<'_>) -> bool {
    let Some(is_sealed) = open.pop() else { return false };
    builder.leave_aside();
    if is_sealed {
        builder.unseal(offset);
    }
    true
}

/// The text of a list item, if the line starts one.
fn item(line: &str) -> Option<&str> {
    let marked = line.trim_start();
    let numbered = marked.trim_start_matches(|c: char| c.is_ascii_digit());
    let text = if numbered.len() < marked.len() {
        numbered.strip_prefix('.')
    } else {
        marked.strip_prefix(['*', ':', '-'])
    };
    text.filter(|_| marked.len() < line.len() || line.starts_with(": "))
        .map(|text| text.trim_start_matches('*'))
}

/// The text of a heading, after any `[option]` and `{label}`.
fn heading(line: &str) -> &str {
    [('[', ']'), ('{', '}')].into_iter().fold(line.trim_start_matches('='), |rest, (open, close)| {
        rest.strip_prefix(open).and_then(|inside| inside.split_once(close)).map_or(rest, |(_, after)| after)
    })
}

pub fn read(source: &str, end: usize, builder: &mut Builder<'_>) -> Extent {
    let (mut in_item, mut asides, mut skipped_until) = (false, Vec::new(), 0);
    let mut lookahead = Lookahead::new(source);
    for line in text::lines(&source[..end]) {
        let (text, rest) = (line.of(source).trim_end(), &source[line.start..]);
        if line.start < skipped_until {
            continue;
        }
        let tail = |tail: &str| Span::new(text.len() - tail.len(), text.len()).shifted(line.start);
        if in_item && (item(text).is_some() || !text.starts_with([' ', '\t']) && !text.starts_with("#@")) {
            builder.leave_aside();
            builder.unseal(line.start);
            in_item = false;
        }
        if text.starts_with("#@") {
            builder.line_comment(line);
        } else if text.starts_with('=') {
            while leave_block(&mut asides, line.start, builder) {}
            builder.start_heading();
            read_line(source, tail(heading(text)), builder);
            builder.end_heading();
        } else if let Some(item) = item(text) {
            builder.enter_aside();
            builder.seal(line.start);
            read_line(source, tail(item), builder);
            in_item = true;
            if text.trim_start().starts_with(':') {
                builder.end_paragraph();
            }
        } else if let Some(command) = text.strip_prefix("//") {
            match command.split(['[', '{']).next().unwrap_or("") {
                "footnote" | "endnote" | "noindent" | "label" | "blankline" => builder.end_paragraph(),
                "}" if !asides.is_empty() => _ = leave_block(&mut asides, line.end, builder),
                _ if !text.ends_with('{') => builder.block(),
                name if !is_not_prose(name) => {
                    let is_unknown = !ASIDES.contains(&name);
                    builder.enter_aside();
                    asides.push(is_unknown);
                    if is_unknown {
                        builder.seal(line.start);
                    }
                }
                name => {
                    let closed = lookahead.find(rest, |ahead| {
                        let closes = |line: &Span| line.of(ahead).starts_with("//}");
                        text::lines(ahead).find(closes).map(|line| line.end).ok_or(ahead.len())
                    });
                    skipped_until = line.start + closed.unwrap_or_else(|| paragraph_length(rest));
                    let block = Span::new(line.start, skipped_until);
                    match closed {
                        None => builder.skip(block, Unread::LeftOpen),
                        Some(length) if name == "texequation" => builder
                            .formula(block, rest[..length].rsplit_once("//}").map_or("", |(body, _)| body)),
                        Some(_) => builder.block(),
                    }
                }
            }
        } else if text.is_empty() {
            builder.end_paragraph();
        } else {
            read_line(source, line, builder);
        }
    }
    lookahead.extent(skipped_until)
}
