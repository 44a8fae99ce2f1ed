//! The one place where editors' lines and columns become bytes, and back.

use ropey::Rope;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PositionEncoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl PositionEncoding {
    fn units_before(self, text: &Rope, character: usize) -> usize {
        match self {
            Self::Utf8 => text.char_to_byte(character),
            Self::Utf16 => text.char_to_utf16_cu(character),
            Self::Utf32 => character,
        }
    }

    pub fn position(self, text: &Rope, offset: usize) -> Position {
        let character = text.byte_to_char(offset);
        let line = text.char_to_line(character);
        let column = self.units_before(text, character) - self.units_before(text, text.line_to_char(line));
        Position { line, column }
    }

    /// Whether a position lies inside a character, such as between the halves of a surrogate pair.
    pub fn splits_a_character(self, text: &Rope, position: Position) -> bool {
        let offset = self.offset(text, position);
        self.position(text, offset) != position
            && text.get_char(text.byte_to_char(offset)).is_some_and(|next| !super::is_line_end(next))
    }

    /// Clamps to the text, to the line without its ending, and to the start of a character.
    pub fn offset(self, text: &Rope, position: Position) -> usize {
        let Some(line) = text.get_line(position.line) else { return text.len_bytes() };
        let start = text.line_to_char(position.line);
        let ending =
            line.chars_at(line.len_chars()).reversed().take_while(|&c| super::is_line_end(c)).count();
        let last = self.units_before(text, start + line.len_chars() - ending);
        let units = self.units_before(text, start).saturating_add(position.column).min(last);
        text.char_to_byte(match self {
            Self::Utf8 => text.byte_to_char(units),
            Self::Utf16 => text.utf16_cu_to_char(units),
            Self::Utf32 => units,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{PositionEncoding::*, *};

    #[test]
    fn columns_follow_the_encoding() {
        let text = Rope::from("𠮷田さんは✍️を持った。猫が鳴く。");
        for (encoding, column) in [(Utf16, 13), (Utf8, 37), (Utf32, 12)] {
            assert_eq!(encoding.position(&text, 37), Position { line: 0, column });
            assert_eq!(encoding.offset(&text, Position { line: 0, column }), 37);
        }
    }

    #[test]
    fn positions_out_of_bounds_are_clamped() {
        let text = Rope::from("𠮷a\r\nb\u{2028}c");
        let offset = |line, column| Utf16.offset(&text, Position { line, column });
        assert_eq!([offset(0, 1), offset(0, 99), offset(1, 2), offset(9, 0)], [0, 5, 11, 12]);
    }
}
