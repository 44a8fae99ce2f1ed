//! What may stand on either side of a stop in any language: numbering before it, and notes after it.

use std::sync::LazyLock;

use regex::Regex;

use super::brackets::is_closing;

/// Whether all that comes before a paragraph's first stop is a number, as in `3-1.` or `Figure 2.`
pub fn is_numbering(before: &str) -> bool {
    const LONGEST_BYTES: usize = 24;
    static NUMBERING: LazyLock<Regex> = LazyLock::new(|| {
        let label = "Chapter|Section|Part|Appendix|Step|Figure|Fig[.]|Table|第|図|表";
        let number = "(?:[0-9０-９]{1,2}|[IVX]{1,4}|[A-H]|[Ⅰ-Ⅻ]|[一二三四五六七八九十]{1,3})(?:[-.．－‐−][0-9０-９]{1,2})*";
        Regex::new(&format!("^(?:(?:{label}) ?)?{number}[章節部]?$")).expect("the pattern is valid")
    });
    before.len() <= LONGEST_BYTES && NUMBERING.is_match(before)
}

/// Emoji and the like, with the marks that join and vary them.
pub fn is_pictograph(character: char) -> bool {
    matches!(character, '\u{2600}'..='\u{2604}' | '\u{2607}'..='\u{2767}' | '⭐' | '\u{1F000}'..='\u{1FAFF}' | '\u{FE0F}' | '\u{200D}')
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
#[inline]
pub fn may_start_with_note(sentence: &str) -> bool {
    matches!(sentence.as_bytes(), [b'(' | b'[' | 0xEF, ..] | [0xE3, 0x80, ..])
        && bracketed(sentence).is_some()
}

/// The text after a mark such as `[3]`, `(Smith, 2001)`, `（注1）`, `※1` or `²`.
fn after_note(text: &str) -> Option<&str> {
    let is_raised = |c: char| matches!(c, '¹' | '²' | '³' | '⁰' | '⁴'..='⁹' | '†' | '‡');
    let is_digit = |c: char| c.is_ascii_digit() || matches!(c, '０'..='９');
    if text.starts_with(is_pictograph) {
        return Some(text.trim_start_matches(is_pictograph));
    }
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

/// Passes over the citations, note marks and emoji after a stop, which belong to its sentence.
#[inline]
pub fn skip_notes(mut text: &str) -> &str {
    loop {
        let next = text.trim_ascii_start();
        // Nearly always, a letter, kana or kanji follows. 注 is E6 B3 A8.
        let is_word = match next.as_bytes() {
            [0xE6, 0xB3, 0xA8, ..] => false,
            bytes => {
                matches!(bytes, [] | [b'A'..=b'Z' | b'a'..=b'z' | 0xE4..=0xE9, ..] | [0xE3, 0x81..=0xBF, ..])
            }
        };
        match if is_word { None } else { after_note(next.trim_start_matches('\u{A0}')) } {
            Some(after) => text = after,
            None => return text,
        }
    }
}
