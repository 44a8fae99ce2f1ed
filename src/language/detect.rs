//! Which language a paragraph is in. It runs on every keystroke, so the clear cases are settled by counting.

use std::sync::LazyLock;

use foldhash::HashSet;

use super::Language;

const SAMPLE_BYTES: usize = 600;
/// Below this, the identifier is little better than a guess.
const FEWEST_WORDS_TO_IDENTIFY: usize = 7;

const ENGLISH_WORDS: [&str; 7] = [" the ", " and ", " that ", "The ", " with ", " you ", " this "];

/// The identifier often mistakes one sentence of technical English. Other languages show in their
/// accents, or in their commonest words.
fn may_be_foreign(sample: &str, words: usize) -> bool {
    const FEWEST_WORDS_TO_TRUST: usize = 20;
    const FOREIGN_WORDS: &str = "der die das und ist nicht ein eine ich mit le la les et est des du une un que el los las y es \
                                 en por con il di che non sono de het een van niet um uma com dan yang och att er og ve bir";
    static FOREIGN: LazyLock<HashSet<&str>> = LazyLock::new(|| FOREIGN_WORDS.split(' ').collect());
    words >= FEWEST_WORDS_TO_TRUST
        || sample.contains(|c: char| !c.is_ascii() && c.is_alphabetic())
        || sample.split(' ').any(|word| FOREIGN.contains(word))
}

/// `None` is a language that we do not support.
pub fn detect(paragraph: &str) -> Option<Language> {
    let sample = &paragraph[..paragraph.floor_char_boundary(SAMPLE_BYTES)];
    let bytes = sample.as_bytes();
    let is_kana = |(&lead, &next): (&u8, &u8)| u16::from((lead == 0xE3) & (next.wrapping_sub(0x81) < 3));
    let count_kana = || bytes.iter().zip(&bytes[1..]).map(is_kana).sum::<u16>().into();
    let kana: usize = if sample.is_ascii() { 0 } else { count_kana() };
    if kana * 12 > bytes.len() {
        return Some(Language::Japanese);
    }
    let has_english_word = || ENGLISH_WORDS.iter().any(|word| sample.contains(word));
    if kana == 0 && sample.starts_with(|c: char| c.is_ascii()) && has_english_word() {
        return Some(Language::English);
    }
    let latin = bytes.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
    let foreign = sample.chars().filter(|&c| c > '\u{24F}' && c.is_alphabetic()).count();
    let words = 1 + bytes.iter().filter(|&&byte| byte == b' ').count();
    let japanese_stop = sample.contains(['。', '．', '｡']);
    if kana > 0 && (japanese_stop || kana >= words) {
        Some(Language::Japanese)
    } else if latin > 2 * foreign && (kana < 2 || has_english_word()) || latin > 6 * foreign {
        let english = words < FEWEST_WORDS_TO_IDENTIFY
            || has_english_word()
            || !may_be_foreign(sample, words)
            || whichlang::detect_language(sample) == whichlang::Lang::Eng;
        english.then_some(Language::English)
    } else {
        // Kanji alone: a short Japanese note, or Chinese.
        (japanese_stop && foreign < 8 || kana > 1 && kana * 4 >= foreign).then_some(Language::Japanese)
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
            ("Avoid a mutex panic on 64-bit targets via atomic pointer casts.", Some(English)),
            ("libfoo v2.1以降： 描画パラメタ scale 指定時", Some(Japanese)),
            ("Am Abend gingen wir mit den Kindern in den Wald.", None),
            ("오늘은 비가 내렸다. 나는 우산을 샀다.", None),
            ("今天下雨了，所以我买了一把雨伞。", None),
            ("Il a plu toute la journée, alors nous sommes restés à la maison.", None),
        ] {
            assert_eq!(detect(paragraph), language, "{paragraph}");
        }
    }
}
