//! Byte spans, edits and positions.

mod position;
mod printable;
mod scan;

pub use position::{Position, PositionEncoding};
pub use printable::{error_line, excerpt, json_line, printable};
pub use scan::{Bytes, for_each_match};

use serde::Serialize;

pub const BOM: char = '\u{FEFF}';
pub const WIDE_SPACE: char = '\u{3000}';

/// A half-open range of bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.start..self.end]
    }

    pub fn shifted(self, by: usize) -> Self {
        Self::new(self.start + by, self.end + by)
    }

    pub fn contains(self, offset: usize) -> bool {
        self.start <= offset && offset < self.end
    }

    /// Whether the spans overlap or meet, as a cursor does at either end of a sentence.
    pub fn touches(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    pub fn trimmed(self, text: &str) -> Self {
        let rest = self.of(text).trim_start();
        let start = self.end - rest.len();
        Self::new(start, start + rest.trim_end().len())
    }
}

impl From<std::ops::Range<usize>> for Span {
    fn from(range: std::ops::Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Edit {
    #[serde(flatten)]
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }
}

/// Applies edits that do not overlap, given in any order.
pub fn apply(text: &str, edits: &[Edit]) -> String {
    let mut ordered: Vec<&Edit> = edits.iter().collect();
    ordered.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in ordered {
        result.push_str(&text[copied..edit.span.start]);
        result.push_str(&edit.text);
        copied = edit.span.end;
    }
    result + &text[copied..]
}

/// The spans of a text's lines, without their LF, CRLF or CR, and without a leading BOM.
pub fn lines(text: &str) -> impl Iterator<Item = Span> {
    let mut start = text.len() - text.trim_start_matches(BOM).len();
    std::iter::from_fn(move || {
        let rest = text.as_bytes().get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        let line = Span::new(start, start + length);
        start = line.end + if rest[length..].starts_with(b"\r\n") { 2 } else { 1 };
        Some(line)
    })
}

/// Blocks of this size are compared at once.
const BLOCK_BYTES: usize = 256;

fn count_same<'a>(pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> usize {
    pairs.take_while(|(a, b)| a == b).map(|(same, _)| same.len()).sum()
}

/// How many bytes two texts start with alike.
pub fn common_prefix(a: &str, b: &str) -> usize {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let same = count_same(a.chunks(BLOCK_BYTES).zip(b.chunks(BLOCK_BYTES)));
    same + count_same(a[same..].chunks(1).zip(b[same..].chunks(1)))
}

pub fn common_suffix(a: &str, b: &str) -> usize {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let same = count_same(a.rchunks(BLOCK_BYTES).zip(b.rchunks(BLOCK_BYTES)));
    same + count_same(a[..a.len() - same].rchunks(1).zip(b[..b.len() - same].rchunks(1)))
}

pub fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

pub fn count_line_ends(text: &str) -> usize {
    text.matches(is_line_end).count() - text.matches("\r\n").count()
}

/// Whether a character belongs to a script that is written without spaces.
pub fn is_unspaced(character: char) -> bool {
    matches!(character, '…' | '―' | '\u{2E80}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{FF00}'..='\u{FF9F}' | '\u{20000}'..='\u{3FFFF}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_end_in_any_of_the_three_ways() {
        let text = "\u{FEFF}a\r\nb\rc\n\nd";
        assert_eq!(lines(text).map(|line| line.of(text)).collect::<Vec<_>>(), ["a", "b", "c", "", "d"]);
    }

    #[test]
    fn edits_apply_in_any_order() {
        let edits = [Edit::new(Span::at(3), "X"), Edit::new(Span::new(0, 1), "")];
        assert_eq!(apply("abcd", &edits), "bcXd");
    }
}
