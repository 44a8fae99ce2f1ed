//! Looking ahead in a source, in linear time overall.

use super::wording::ends_in_stop;
use crate::text::{BOM, Span, WIDE_SPACE, is_line_end};

/// How often a parser may start again after a mark left open, which costs a pass over the rest.
pub const MOST_REPARSES: usize = 3;
const LONGEST_ADDRESS_BYTES: usize = 2000;

/// What a reader says of the stretch that it was given.
#[derive(Clone, Copy)]
pub struct Extent {
    /// Past the end of the stretch, if something is open there. The stretch is then made longer.
    pub needed: usize,
    /// The bytes that it looked through for closing marks, all told.
    pub searched: usize,
}

/// Searches for closing marks. Marks left open by the thousand would make that quadratic, so once
/// the source has been searched several times over, a search covers only a short stretch.
pub struct Lookahead {
    budget: usize,
    searched: usize,
}

/// The length up to the end of what was sought, or else the length that was searched in vain.
pub type Found = Result<usize, usize>;

impl Lookahead {
    pub const PASSES: usize = 32;
    const SHORT_BYTES: usize = 200;

    pub fn new(source: &str) -> Self {
        Self { budget: Self::PASSES * source.len(), searched: 0 }
    }

    pub fn extent(&self, needed: usize) -> Extent {
        Extent { needed, searched: self.searched }
    }

    pub fn find(&mut self, ahead: &str, search: impl FnOnce(&str) -> Found) -> Option<usize> {
        let found = search(
            &ahead
                [..ahead.floor_char_boundary(self.budget.saturating_sub(self.searched) + Self::SHORT_BYTES)],
        );
        self.searched += found.unwrap_or_else(|searched| searched);
        found.ok()
    }

    pub fn past(&mut self, ahead: &str, mark: &str) -> Option<usize> {
        self.find(ahead, |ahead| past(ahead, mark))
    }

    pub fn past_in_paragraph(&mut self, ahead: &str, mark: &str) -> Option<usize> {
        self.find(ahead, |ahead| past_in_paragraph(ahead, mark))
    }
}

pub fn past_in_paragraph(text: &str, mark: &str) -> Found {
    let (first, mut start) = (mark.as_bytes()[0], 0);
    loop {
        start += memchr::memchr3(first, b'\n', b'\r', &text.as_bytes()[start..]).ok_or(text.len())?;
        match &text[start..] {
            rest if rest.starts_with(mark) => return Ok(start + mark.len()),
            rest if starts_blank_line(rest) => return Err(start),
            rest => start += rest.ceil_char_boundary(1),
        }
    }
}

pub fn past(text: &str, mark: &str) -> Found {
    text.find(mark).map(|start| start + mark.len()).ok_or(text.len())
}

pub fn skip_blanks(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}

/// Whether the text starts with a line end that a blank line follows.
pub fn starts_blank_line(text: &str) -> bool {
    let next = text.strip_prefix("\r\n").or_else(|| text.strip_prefix(is_line_end));
    next.is_some_and(|next| skip_blanks(next).starts_with(is_line_end))
}

pub fn line_length(text: &str) -> usize {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())
}

pub fn paragraph_length(text: &str) -> usize {
    let mut line_ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
    line_ends.find(|&end| starts_blank_line(&text[end..])).unwrap_or(text.len())
}

/// The first place after `least` where a stretch may end: a stop and a blank line are behind it, and
/// what follows is neither indented nor marked as an item, so it carries nothing on.
pub fn pause(source: &str, least: usize) -> usize {
    let opens_afresh = |c: char| {
        c.is_ascii_alphabetic()
            || matches!(c, '#' | '=' | '\\' | WIDE_SPACE)
            || !c.is_ascii() && !c.is_whitespace() && c != BOM
    };
    let from = least.min(source.len());
    let pause_after = |end: usize| {
        let (before, after) = source.split_at(from + end);
        if !starts_blank_line(after) || starts_line(source, before.len()) || !ends_in_stop(before) {
            return None;
        }
        let next = after.trim_start_matches([' ', '\t', '\r', '\n']);
        let start = source.len() - next.len();
        (source[..start].ends_with(is_line_end) && next.starts_with(opens_afresh)).then_some(start)
    };
    memchr::memchr2_iter(b'\n', b'\r', &source.as_bytes()[from..])
        .find_map(pause_after)
        .unwrap_or(source.len())
}

pub fn starts_line(source: &str, offset: usize) -> bool {
    let before = source[..offset].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with(['\n', '\r', BOM])
}

pub fn ends_line(source: &str, offset: usize) -> bool {
    skip_blanks(&source[offset..]).chars().next().is_none_or(is_line_end)
}

pub fn fills_line(source: &str, span: Span) -> bool {
    starts_line(source, span.start) && ends_line(source, span.end)
}

/// The bare web address whose `://` is at `colon`. Japanese may be part of one, or follow with no space.
pub fn address(source: &str, colon: usize) -> Option<Span> {
    let scheme = ["https", "http", "ftp"].into_iter().find(|scheme| source[..colon].ends_with(scheme))?;
    let rest = source[colon..].strip_prefix("://")?;
    let rest = &rest[..rest.floor_char_boundary(LONGEST_ADDRESS_BYTES)];
    let mut depth = 0;
    let mut ends = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        let punctuation = if c.is_ascii() { "<>\"`[]{}|\\".contains(c) } else { !c.is_alphanumeric() };
        depth < 0 || c.is_whitespace() || punctuation
    };
    let mut path = &rest[..rest.find(&mut ends).unwrap_or(rest.len())];
    if let Some(wide) = path.find(|c: char| !c.is_ascii()) {
        let set_off = rest[path.len()..].chars().next().is_none_or(|c| c.is_ascii() || c.is_whitespace());
        if !(set_off && path[..wide].ends_with(['/', '=', '?', '#', '_', '-', ':'])) {
            path = &path[..wide];
        }
    }
    let path = path.trim_end_matches(['.', ',', ';', ':', '!', '?', '*', '_', '~', '\'']);
    Some(Span::new(colon - scheme.len(), colon + "://".len() + path.len()))
}
