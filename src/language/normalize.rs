//! Folds the ways of typing one sentence into one spelling, and remembers where each byte came from.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::Language;
use crate::text::{Span, is_unspaced};

pub struct Normalized<'a> {
    pub text: Cow<'a, str>,
    /// The original offset of each byte, and of the end. Empty if nothing changed.
    origins: Vec<usize>,
}

fn is_already_normal(character: char, language: Language) -> bool {
    match character {
        ',' | '.' | ' ' => language == Language::English,
        '!'..='~' | '、' | '。' | '々' | '「'..='』' | 'ぁ'..='ゖ' | 'ァ'..='ー' | '一'..='\u{9FFF}' => {
            true
        }
        _ => false,
    }
}

fn is_attached(character: char) -> bool {
    !character.is_ascii() && (matches!(character, 'ﾞ' | 'ﾟ') || is_combining_mark(character))
}

impl<'a> Normalized<'a> {
    pub fn new(sentence: &'a str, language: Language) -> Self {
        if sentence.chars().all(|c| is_already_normal(c, language)) && !sentence.contains("  ") {
            return Self { text: Cow::Borrowed(sentence), origins: Vec::new() };
        }
        let mut text = String::with_capacity(sentence.len());
        let mut origins = Vec::with_capacity(sentence.len() + 1);
        let mut rest = sentence;
        while let Some(base) = rest.chars().next() {
            let origin = sentence.len() - rest.len();
            let after = rest[base.len_utf8()..].trim_start_matches(is_attached);
            let cluster = &rest[..rest.len() - after.len()];
            if cluster.len() == base.len_utf8() && is_already_normal(base, language) {
                text.push(base);
            } else {
                cluster.nfkc().for_each(|character| push(&mut text, character, after, language));
            }
            origins.resize(text.len(), origin);
            rest = after;
        }
        origins.push(sentence.len());
        Self { text: Cow::Owned(text), origins }
    }

    pub fn original(&self, span: Span) -> Span {
        if self.origins.is_empty() {
            span
        } else {
            Span::new(self.origins[span.start], self.origins[span.end])
        }
    }
}

fn push(text: &mut String, character: char, after: &str, language: Language) {
    let previous = text.chars().next_back().unwrap_or(' ');
    let next = after.nfkc().next().unwrap_or(' ');
    let in_latin_or_number = previous.is_ascii_alphanumeric() && next.is_ascii_alphanumeric();
    let japanese = language == Language::Japanese;
    match character {
        ',' if japanese && !(in_latin_or_number && next.is_ascii_digit()) => text.push('、'),
        '.' if japanese && !in_latin_or_number => text.push('。'),
        '‘' | '’' => text.push('\''),
        '“' | '”' => text.push('"'),
        '\u{AD}' | '\u{200B}' | '\u{FEFF}' | '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}' => {}
        _ if character.is_whitespace() => {
            if previous != ' ' && !(japanese && (is_unspaced(previous) || is_unspaced(next))) {
                text.push(' ');
            }
        }
        _ => text.push(character),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widths_marks_and_punctuation_fold() {
        let sentence = "値は３．５で，ｶﾞｽか\u{3099} Ｒust だ．";
        let normal = Normalized::new(sentence, Language::Japanese);
        assert_eq!(normal.text, "値は3.5で、ガスがRustだ。");
        let start = normal.text.find("ガス").unwrap();
        assert_eq!(normal.original(Span::new(start, start + 6)).of(sentence), "ｶﾞｽ");
    }
}
