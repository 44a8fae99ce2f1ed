//! Which language a paragraph is in. It runs on every keystroke, so the clear cases are settled by counting.

use super::Language;

const SAMPLE_BYTES: usize = 600;
/// Below this, the identifier is little better than a guess.
const FEWEST_WORDS_TO_IDENTIFY: usize = 7;

/// `None` is a language that we do not support.
pub fn detect(paragraph: &str) -> Option<Language> {
    let sample = &paragraph[..paragraph.floor_char_boundary(SAMPLE_BYTES)];
    let bytes = sample.as_bytes();
    let is_kana = |(&lead, &next): (&u8, &u8)| u16::from((lead == 0xE3) & (next.wrapping_sub(0x81) < 3));
    let kana = usize::from(bytes.iter().zip(bytes.iter().skip(1)).map(is_kana).sum::<u16>());
    if kana * 12 > bytes.len() {
        return Some(Language::Japanese);
    }
    let mut english_words = sample.split(' ').filter(|&word| {
        matches!(
            word,
            "the" | "The" | "and" | "that" | "with" | "this" | "This" | "it" | "It" | "you" | "they"
        )
    });
    if kana == 0 && english_words.nth(1).is_some() {
        return Some(Language::English);
    }
    let latin = bytes.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
    let foreign = sample.chars().filter(|&c| c > '\u{24F}' && c.is_alphabetic()).count();
    let words = sample.split_whitespace().count();
    let japanese_stop = sample.contains(['。', '．', '｡']);
    if kana > 0 && (japanese_stop || kana >= words) {
        Some(Language::Japanese)
    } else if latin > 2 * foreign {
        let english = words < FEWEST_WORDS_TO_IDENTIFY
            || sample.split(' ').any(|word| matches!(word, "the" | "The" | "and"))
            || whichlang::detect_language(sample) == whichlang::Lang::Eng;
        english.then_some(Language::English)
    } else {
        // Kanji alone: a short Japanese note, or Chinese.
        (japanese_stop && foreign < 8).then_some(Language::Japanese)
    }
}

#[cfg(test)]
mod tests {
    use super::{Language::*, *};

    #[test]
    fn each_paragraph_gets_its_language() {
        for (paragraph, language) in [
            ("私はRustでLSPを書く。", Some(Japanese)),
            ("Visual Studio Code と Language Server Protocol Inspector を使用。", Some(Japanese)),
            ("The word つながり means a connection, and it names this tool.", Some(English)),
            ("Cats sleep.", Some(English)),
            ("오늘은 비가 내렸다. 나는 우산을 샀다.", None),
            ("今天下雨了，所以我买了一把雨伞。", None),
            ("Il a plu toute la journée, alors nous sommes restés à la maison.", None),
        ] {
            assert_eq!(detect(paragraph), language, "{paragraph}");
        }
    }
}
