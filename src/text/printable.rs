//! Writers' text, made fit to quote.

use unicode_width::UnicodeWidthChar;

/// Whether a character could steer a terminal, or reorder the line around it.
fn is_unsafe(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

pub fn printable(text: &str) -> String {
    let replace = |character: char| match character {
        _ if !is_unsafe(character) => character,
        _ if character.is_whitespace() => ' ',
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.chars().map(replace).collect()
}

/// One line of JSON that is safe to print and still holds the exact text.
pub fn json_line(value: &serde_json::Value) -> String {
    let mut line = String::new();
    for part in value.to_string().split_inclusive(is_unsafe) {
        match part.chars().next_back().filter(|&last| is_unsafe(last)) {
            Some(last) => {
                line += &format!("{}\\u{:04x}", &part[..part.len() - last.len_utf8()], u32::from(last))
            }
            None => line += part,
        }
    }
    line + "\n"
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

/// An error may quote a whole hostile file.
pub fn error_line(message: &str) -> String {
    excerpt(message, 1000)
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
