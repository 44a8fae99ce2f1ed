//! The text of a Word document: a line for each paragraph, prefixed if it is not plain prose.

use super::scan::Extent;
use super::{Builder, Unread, items, scan, wording};
use crate::text::{self, Span, WIDE_SPACE};

/// A line break inside a paragraph.
pub const DOCX_BREAK: &str = "↵";
/// It ends a paragraph that has a text box with prose in it.
pub const DOCX_BOX: &str = "▣";
/// These go round a note mark in superscript.
pub const DOCX_RAISED: [char; 2] = ['⁽', '⁾'];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DocxParagraph {
    #[default]
    Prose,
    Heading,
    Item,
    Formula,
    Block,
    /// It is in a table.
    Cell,
    /// It starts a passage that fills a cell, as an essay does in a form.
    Passage,
}

impl DocxParagraph {
    const PREFIXES: [(Self, &str); 6] = [
        (Self::Heading, "§ "),
        (Self::Item, "• "),
        (Self::Formula, "∑ "),
        (Self::Block, "▍ "),
        (Self::Cell, "▦ "),
        (Self::Passage, "▤ "),
    ];

    fn of(line: &str) -> (Self, &str) {
        let strip = |(kind, prefix): (Self, &str)| Some((kind, line.strip_prefix(prefix)?));
        Self::PREFIXES.into_iter().find_map(strip).unwrap_or((Self::Prose, line))
    }

    /// Prose that happens to start with a prefix is set off by a space.
    pub fn prefix(self, text: &str) -> &'static str {
        let own = Self::PREFIXES.into_iter().find(|(kind, _)| *kind == self);
        own.map_or(if Self::of(text).0 == Self::Prose { "" } else { " " }, |(_, prefix)| prefix)
    }
}

fn read_line(source: &str, line: Span, builder: &mut Builder<'_>) {
    let [open, close] = DOCX_RAISED;
    let mut read = line.start;
    while let Some(start) = source[read..line.end].find(open).map(|at| read + at) {
        let Some(length) = source[start..line.end].find(close) else { break };
        builder.text_with_addresses(Span::new(read, start));
        read = start + length + close.len_utf8();
        builder.note(Span::new(start, read));
    }
    builder.text_with_addresses(Span::new(read, line.end));
}

/// People end headings, items and whole paragraphs with line breaks, as well as wrapping with them.
fn read_lines(source: &str, paragraph: Span, builder: &mut Builder<'_>) {
    let mut start = paragraph.start;
    let mut lines = paragraph.of(source).split(DOCX_BREAK).peekable();
    while let Some(text) = lines.next() {
        let (line, body) = (Span::new(start, start + text.len()), text.trim());
        start = line.end + DOCX_BREAK.len();
        let is_apart = builder.is_between_sentences();
        let is_title = is_apart
            && wording::may_be_title(body)
            && !body.ends_with(['が', 'を', 'は', 'の', 'て', 'で', 'と', 'も', '、', '，', ','])
            && lines.peek().is_some_and(|next| !wording::carries_on(scan::skip_blanks(next)));
        if body.is_empty() || is_title || text.starts_with(WIDE_SPACE) {
            builder.end_paragraph();
        }
        match items::marker_length(body).filter(|_| is_apart && !(is_title && items::may_mark_heading(body)))
        {
            Some(marker) => {
                builder.enter_aside();
                read_line(source, Span::new(line.trimmed(source).start + marker, line.end), builder);
                builder.leave_aside();
            }
            None => read_line(source, line, builder),
        }
        if is_title { builder.end_paragraph() } else { builder.line_break() }
    }
}

pub fn read(source: &str, builder: &mut Builder<'_>) -> Extent {
    let mut lines = text::lines(source).filter(|line| !line.is_empty()).peekable();
    let mut after_item = false;
    while let Some(mut line) = lines.next() {
        if line.of(source).ends_with(DOCX_BOX) {
            line.end -= DOCX_BOX.len();
            builder.report(Span::at(line.end), Unread::Boxed);
        }
        let (kind, text) = DocxParagraph::of(line.of(source));
        let body = Span::new(line.end - text.len(), line.end);
        let is_item = |line: &Span| items::marker_length(line.of(source).trim()).is_some();
        let in_list = std::mem::replace(&mut after_item, is_item(&line)) || lines.peek().is_some_and(is_item);
        match kind {
            // Body text is often left with a heading's style or level.
            DocxParagraph::Heading if !wording::is_passage(text) => {
                builder.heading(&text.replace(DOCX_BREAK, " "))
            }
            DocxParagraph::Prose if !in_list && after_item && items::is_heading(text.trim()) => {
                builder.heading(text)
            }
            DocxParagraph::Heading | DocxParagraph::Prose => read_lines(source, body, builder),
            DocxParagraph::Item => {
                builder.enter_aside();
                read_lines(source, body, builder);
                builder.leave_aside();
            }
            DocxParagraph::Formula => builder.formula(line, text),
            DocxParagraph::Passage => {
                builder.divide();
                read_lines(source, body, builder);
            }
            DocxParagraph::Cell if wording::is_worth_reporting(text) => builder.skip(body, Unread::Boxed),
            DocxParagraph::Cell | DocxParagraph::Block => builder.block(),
        }
        builder.end_paragraph();
    }
    Extent { needed: source.len(), searched: 0 }
}
