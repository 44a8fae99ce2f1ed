//! Writers' text, made fit to quote.

use unicode_width::UnicodeWidthChar;

/// Replaces whatever could steer a terminal or reorder the line around it.
pub fn printable(text: &str) -> String {
    let replace = |character: char| match character {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(replace).collect()
}

/// The start of a text, at most `columns` wide before its ellipsis.
pub fn excerpt(text: &str, columns: usize) -> String {
    let mut width = 0;
    let overflow = text.char_indices().find(|(_, character)| {
        width += character.width().unwrap_or(1);
        width > columns
    });
    let Some((end, next)) = overflow else { return printable(text) };
    let head = &text[..end];
    let whole_words = head.rsplit_once(' ').filter(|_| next.is_ascii_alphanumeric() && head.is_ascii());
    printable(whole_words.map_or(head, |(words, _)| words).trim_end()) + "…"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn excerpts_count_wide_characters_twice_and_keep_words_whole() {
        assert_eq!(excerpt("雨が降った。", 6), "雨が降…");
        assert_eq!(excerpt("It rained heavily.", 12), "It rained…");
        assert_eq!(excerpt("a\u{1b}[2J", 12), "a\u{FFFD}[2J");
    }
}
