//! Re:VIEW, whose blocks are told by the start of a line.

use std::sync::LazyLock;

use regex::Regex;

use super::Builder;
use crate::text::{self, Span};

fn inline(name: &str, whole: Span, inside: Span, source: &str, builder: &mut Builder<'_>) {
    let content = inside.of(source);
    let comma = content.find(',');
    let shown = match name {
        "fn" | "endnote" | "bib" | "hidx" | "comment" | "br" | "icon" | "raw" | "embed" => {
            return builder.note(whole);
        }
        "code" | "tt" | "tti" | "ttb" | "m" => return builder.atom(whole, content),
        "img" | "list" | "table" | "eq" | "chap" | "chapref" | "hd" | "title" | "sec" | "secref"
        | "column" => return builder.atom(whole, ""),
        "ruby" | "kw" => Span::new(inside.start, inside.start + comma.unwrap_or(inside.len())),
        "href" if let Some(comma) = comma => Span::new(inside.start + comma + 1, inside.end).trimmed(source),
        "href" => return builder.atom(whole, ""),
        _ => inside,
    };
    builder.open(Span::new(whole.start, shown.start));
    builder.text(shown);
    builder.close(Span::new(shown.end, whole.end));
}

fn read_line(source: &str, line: Span, builder: &mut Builder<'_>) {
    static INLINE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"@<[a-z]+>(?:\{(?:\\.|[^\\}])*\}|\$[^$]*\$|\|[^|]*\|)").expect("the pattern is valid")
    });
    let mut read = line.start;
    for found in INLINE.find_iter(line.of(source)) {
        let whole = Span::from(found.range()).shifted(line.start);
        let name = found.as_str()[2..].split('>').next().unwrap_or("");
        builder.text(Span::new(read, whole.start));
        inline(
            name,
            whole,
            Span::new(whole.start + name.len() + "@<>{".len(), whole.end - 1),
            source,
            builder,
        );
        read = whole.end;
    }
    builder.text(Span::new(read, line.end));
    builder.line_break();
}

pub fn read(source: &str, builder: &mut Builder<'_>) {
    let (mut in_block, mut in_list) = (false, false);
    for line in text::lines(source) {
        let text = line.of(source).trim_end();
        let indented = text.starts_with([' ', '\t']);
        let marker = text.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
        in_list = indented && (in_list || marker.starts_with(['*', '.', ':'])) || text.starts_with(": ");
        if in_block {
            in_block = !text.starts_with("//}");
        } else if text.starts_with("#@") {
            builder.comment(line);
        } else if text.starts_with('=') {
            builder.heading();
        } else if text.is_empty()
            || ["//footnote", "//endnote", "//noindent", "//label", "//blankline"]
                .iter()
                .any(|name| text.starts_with(name))
        {
            builder.end_paragraph();
        } else if in_list || text.starts_with("//") {
            in_block = !in_list && text.ends_with('{');
            builder.block();
        } else {
            read_line(source, line, builder);
        }
    }
}
