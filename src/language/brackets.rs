//! Pairs up quotes and brackets. One left open, as is normal while typing, encloses nothing.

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
