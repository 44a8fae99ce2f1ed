//! HTML inside Markdown.

use super::Reader;
use crate::text::{self, Span};

const INLINE: [&str; 21] = [
    "a", "abbr", "b", "br", "cite", "code", "del", "em", "font", "i", "ins", "kbd", "mark", "rb", "rp", "rt",
    "ruby", "span", "strong", "sub", "sup",
];
/// A block with one of these in it is not the writer's prose.
const NOT_PROSE: [&str; 11] =
    ["<table", "<tr", "<td", "<pre", "<script", "<style", "<textarea", "<blockquote", "<fig", "<svg", "<?"];

fn name(tag: &str) -> &str {
    tag.trim_start_matches(['<', '/']).split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or("")
}

impl Reader<'_, '_> {
    pub(super) fn html(&mut self, span: Span, tag: &str) {
        let closing = tag.starts_with("</");
        let name = name(tag);
        match (name, closing) {
            ("rt" | "rp" | "sup" | "code", false) => {
                self.hidden_since = self.hidden_since.or(Some(span.start))
            }
            ("rt" | "rp" | "sup" | "code" | "ruby", true) if let Some(start) = self.hidden_since.take() => {
                let whole = Span::new(start, span.end);
                match name {
                    "code" => self.builder.atom(
                        whole,
                        self.source[start..span.start].split_once('>').map_or("", |(_, code)| code),
                    ),
                    "ruby" => self.close_element(whole),
                    _ => self.builder.note(whole),
                }
            }
            _ if self.hidden_since.is_some() => {}
            _ if tag.starts_with("<!--") => self.builder.comment(span),
            ("br", _) => self.hard_break(span),
            _ if tag.ends_with("/>") || matches!(name, "img" | "wbr") => self.builder.note(span),
            (_, true) => self.close_element(span),
            (_, false) => {
                self.elements += 1;
                self.builder.open_sealed(span);
            }
        }
    }

    fn close_element(&mut self, span: Span) {
        if self.elements == 0 {
            self.builder.tie(span)
        } else {
            self.builder.close_sealed(span)
        }
        self.elements = self.elements.saturating_sub(1);
    }

    /// Reads the text between the tags, as an aside.
    pub(super) fn html_block(&mut self, block: Span) {
        let source = self.source;
        if NOT_PROSE.iter().any(|tag| block.of(source).contains(tag)) {
            return self.builder.block();
        }
        self.enter_aside(block);
        let mut read = block.start;
        while read < block.end {
            let start = source[read..block.end].find('<').map_or(block.end, |at| read + at);
            self.html_text(Span::new(read, start));
            let closing = if source[start..block.end].starts_with("<!--") { "-->" } else { ">" };
            read = source[start..block.end].find(closing).map_or(block.end, |at| start + at + closing.len());
            let tag = Span::new(start, read);
            self.pass_masks(read);
            if closing == "-->" || INLINE.contains(&name(tag.of(source))) {
                self.html(tag, tag.of(source));
            } else {
                self.builder.block();
            }
            self.read = read;
        }
        self.leave_aside(block);
    }

    fn html_text(&mut self, span: Span) {
        let source = self.source;
        for line in text::lines(span.of(source)).map(|line| line.shifted(span.start)) {
            if self.hidden_since.is_none() {
                self.text(line, line.of(source));
            }
            if line.end < span.end {
                self.builder.line_break();
            }
        }
    }
}
