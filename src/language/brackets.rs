//! Pairs up quotes and brackets, and finds the notes that follow a stop. A bracket left open, as is
//! normal while typing, encloses nothing.

use std::cell::Cell;

use crate::text::Span;

/// A closing mark further than this from its opener is taken for a stray one.
const LONGEST_PAIR_BYTES: usize = 4000;

#[derive(Default)]
pub struct Brackets {
    /// Offsets of the marks still open, by kind.
    open: [Vec<usize>; 6],
    outermost: Vec<Span>,
    /// Where `around` last looked. Its callers go through the text in order.
    cursor: Cell<usize>,
}

impl Brackets {
    /// Notes the character at `offset`, if it is a bracket.
    pub fn see(&mut self, character: char, offset: usize) {
        let (kind, opens) = match character {
            '「' | '｢' => (0, true),
            '」' | '｣' => (0, false),
            '『' => (1, true),
            '』' => (1, false),
            '（' | '(' => (2, true),
            '）' | ')' => (2, false),
            '“' | '〝' => (3, true),
            '”' | '〟' => (3, false),
            '【' | '〔' | '［' => (4, true),
            '】' | '〕' | '］' => (4, false),
            '〈' | '《' => (5, true),
            '〉' | '》' => (5, false),
            _ => return,
        };
        if opens {
            self.open[kind].push(offset);
        } else {
            self.close(kind, offset + character.len_utf8());
        }
    }

    fn close(&mut self, kind: usize, end: usize) {
        let Some(start) = self.open[kind].pop().filter(|start| end - start <= LONGEST_PAIR_BYTES) else {
            return;
        };
        for open in &mut self.open {
            while open.pop_if(|inner| *inner > start).is_some() {}
        }
        while self.outermost.pop_if(|inner| inner.start > start).is_some() {}
        self.outermost.push(Span::new(start, end));
    }

    /// The outermost pair that holds the byte at `offset`.
    pub fn around(&self, offset: usize) -> Option<Span> {
        let mut next = self.cursor.get();
        while next > 0 && self.outermost[next - 1].end > offset {
            next -= 1;
        }
        next += self.outermost[next..].iter().take_while(|pair| pair.end <= offset).count();
        self.cursor.set(next);
        self.outermost.get(next).copied().filter(|pair| pair.start <= offset)
    }
}

pub fn is_closing(character: char) -> bool {
    matches!(
        character,
        '」' | '｣' | '』' | '）' | ')' | '”' | '’' | '"' | '\'' | '〟' | '】' | '〕' | '〉' | '》'
    )
}

/// The inside of the short bracket that the text starts with, and the text after it.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    const LONGEST_NOTE_BYTES: usize = 150;
    let rest = text.strip_prefix(['(', '（', '[', '［', '〔'])?;
    let (inside, _) =
        rest[..rest.floor_char_boundary(LONGEST_NOTE_BYTES)].split_once([')', '）', ']', '］', '〕'])?;
    let after = &rest[inside.len()..];
    let is_sentence = inside.trim_end_matches(is_closing).ends_with(['。', '．', '.', '!', '?', '！', '？'])
        && !["bid.", "n.d.", " al.", "cit.", "ff."].iter().any(|ending| inside.ends_with(ending));
    let is_nested = inside.contains(['(', '（', '[', '［']);
    (!is_sentence && !is_nested).then(|| (inside, &after[after.ceil_char_boundary(1)..]))
}

/// Whether a sentence starts with a bracket that could as well be a note on the one before.
pub fn may_start_with_note(sentence: &str) -> bool {
    bracketed(sentence).is_some()
}

/// The text after a mark such as `[3]`, `(Smith, 2001)`, `（注1）`, `※1` or `²`.
fn after_note(text: &str) -> Option<&str> {
    let is_raised = |c: char| matches!(c, '¹' | '²' | '³' | '⁰' | '⁴'..='⁹' | '†' | '‡');
    let is_digit = |c: char| c.is_ascii_digit() || matches!(c, '０'..='９');
    if text.starts_with(is_raised) {
        return Some(text.trim_start_matches(is_raised));
    }
    if let Some(number) = text.strip_prefix(['※', '＊', '*', '注']).filter(|rest| rest.starts_with(is_digit))
    {
        let after = number.trim_start_matches(is_digit);
        let closed = after.strip_prefix([')', '）']);
        // 注1 alone is more often the note itself, and ※1日 a remark about a day.
        let is_count = after.starts_with(['日', '月', '年', '人', '回', '個', 'つ', '時']);
        return closed.or((!text.starts_with('注') && !is_count).then_some(after));
    }
    let (inside, after) = bracketed(text)?;
    let next = after.trim_start();
    let is_item = text.starts_with(['(', '（'])
        && inside.chars().count() <= 2
        && !inside.starts_with(['注', '※', '*', '笑', '図', '表']);
    let is_citation =
        inside.contains(is_digit) || inside.contains(['注', '※', '笑']) || inside.ends_with(['.']);
    let is_subject = next.starts_with(|c: char| c.is_lowercase() || "はがをにのでともや、，,:：".contains(c));
    (next.is_empty() || is_citation && !is_item && !is_subject).then_some(after)
}

/// Passes over the citations and note marks after a stop, which belong to its sentence.
pub fn skip_notes(mut text: &str) -> &str {
    let may_be_note =
        |text: &&str| !text.starts_with(|c: char| c.is_ascii_alphabetic() || matches!(c, 'ぁ'..='ヺ'));
    while let Some(after) =
        Some(text.trim_start_matches([' ', '\u{A0}'])).filter(may_be_note).and_then(after_note)
    {
        text = after;
    }
    text
}
