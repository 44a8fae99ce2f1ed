//! The notation of Aozora Bunko and of web novels, which other Japanese text only resembles.

use std::sync::LazyLock;

use regex::Regex;

use super::Builder;
use crate::text::{Bytes, Span, for_each_match};

const READING: &str = r"[ぁ-ゖァ-ー\x{3099}\x{309A}ゝゞヽヾ／″＼ ]+";

fn is_kanji(character: char) -> bool {
    matches!(character, '々' | '〆' | '〇' | 'ヶ' | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

/// `《`, `［`, `｜`, `|` or `<`.
#[inline(always)]
fn may_be_mark(bytes: Bytes) -> u32 {
    let wide = |[a, b, c]: [u8; 3]| bytes.any(0, [a]) & bytes.any(1, [b]) & bytes.any(2, [c]);
    bytes.any(0, *b"|<") | wide([0xE3, 0x80, 0x8A]) | wide([0xEF, 0xBC, 0xBB]) | wide([0xEF, 0xBD, 0x9C])
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// The text has none of the marks, nor a comment.
    Absent,
    /// It does not show the notation beyond doubt, so 《》 goes round the title of a work.
    Unproven,
    Used,
}

pub fn notation(source: &str) -> Notation {
    static EVIDENCE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"［＃|[｜|][^｜|《\n]{1,20}《|《[ぁ-ゖー]+》").expect("the pattern is valid")
    });
    let is_evidence = |found: regex::Match<'_>| {
        let before = &source[..found.start()];
        !found.as_str().starts_with('《')
            || before.ends_with(is_kanji) && !before.ends_with(['作', '画', '曲', '品', '集', '劇'])
    };
    let mut has_mark = false;
    for_each_match(source, may_be_mark, |_| has_mark = true);
    match has_mark {
        true if EVIDENCE.find_iter(source).any(is_evidence) => Notation::Used,
        true => Notation::Unproven,
        false => Notation::Absent,
    }
}

/// Reads ruby, emphasis, editors' notes and comments.
pub fn read_line(source: &str, line: Span, notation: Notation, builder: &mut Builder<'_>) {
    static NOTATION: LazyLock<Regex> = LazyLock::new(|| {
        let marked = format!(
            r"[｜|]([^｜|《]+)《[^《》]*》|[｜|]([^｜|《(（]{{1,20}})[(（]{READING}[)）]|《《([^《》]+)》》"
        );
        Regex::new(&format!(r"{marked}|《{READING}》|［＃[^［］]*］|<!--[^<>]*-->"))
            .expect("the pattern is valid")
    });
    if notation == Notation::Absent {
        return builder.text_with_addresses(line);
    }
    let mut read = line.start;
    for found in NOTATION.captures_iter(line.of(source)) {
        let place = |group: regex::Match<'_>| Span::from(group.range()).shifted(line.start);
        let (whole, base) = (place(found.get_match()), found.iter().skip(1).flatten().next().map(place));
        let has_base =
            || source[..whole.start].ends_with(|c: char| !matches!(c, 'ぁ'..='ゖ' | '、' | '。' | '\n'));
        if base.is_none() && whole.of(source).starts_with('《') && !(notation == Notation::Used && has_base())
        {
            continue;
        }
        builder.text_with_addresses(Span::new(read, whole.start));
        match base {
            Some(base) => {
                builder.open(Span::new(whole.start, base.start));
                builder.text(base);
                builder.close(Span::new(base.end, whole.end));
            }
            None if whole.of(source).starts_with('<') => builder.comment(whole),
            None => builder.note(whole),
        }
        read = whole.end;
    }
    builder.text_with_addresses(Span::new(read, line.end));
}

/// The lines between the legend above an Aozora text and the colophon below it.
pub fn body<'a>(count: usize, line: impl Fn(usize) -> &'a str, notation: Notation) -> std::ops::Range<usize> {
    const LATEST_LEGEND: usize = 30;
    let legend =
        (0..count.min(LATEST_LEGEND)).find(|&index| line(index).starts_with("【テキスト中に現れる記号"));
    let rule = legend.and_then(|legend| (legend..count).find(|&index| line(index).starts_with("-----")));
    let start = rule.map_or(0, |rule| rule + 1);
    let is_credit =
        |index: usize| line(index).starts_with("入力：") || line(index).starts_with("青空文庫作成ファイル");
    let is_colophon = |&first: &usize| {
        let is_cited = line(first).starts_with("底本：「") && first > 0 && line(first - 1).is_empty();
        notation == Notation::Used && is_cited || (first..count).any(is_credit)
    };
    start
        ..(start..count)
            .rfind(|&index| line(index).starts_with("底本："))
            .filter(is_colophon)
            .unwrap_or(count)
}
