use crate::language::Boundary;
use crate::language::brackets::{Brackets, is_closing};
use crate::language::stops::{is_numbering, is_pictograph, may_start_with_note, skip_notes};
use crate::text::{Bytes, Span, for_each_match};

fn is_stop(character: char) -> bool {
    matches!(character, '。' | '｡' | '．' | '！' | '？' | '.' | '!' | '?' | '‼' | '⁉')
}

/// Stops and brackets are ASCII, or start with E2, E3 80 or EF. E3 80 81 is only a comma.
#[inline(always)]
fn may_be_punctuation(bytes: Bytes) -> u32 {
    let japanese = bytes.any(0, [0xE3]) & bytes.any(1, [0x80]) & !bytes.any(2, [0x81]);
    japanese | bytes.any(0, [0xE2, 0xEF, b'(', b')', b'.', b'!', b'?'])
}

fn is_latin_or_digit(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ')
}

/// 「本当か？と思った」 goes on, but 「本当か？ところで」 does not.
fn goes_on(after: &str) -> bool {
    const OPENERS: [&str; 9] =
        ["ところ", "とても", "とにかく", "とりあえず", "とくに", "ともかく", "とき", "とりわけ", "とはいえ"];
    let quoting = after.starts_with('と') && !OPENERS.iter().any(|opener| after.starts_with(opener));
    quoting || after.starts_with("って") || after.starts_with(['、', '，', 'を'])
}

fn ends_sentence(stop: char, before: &str, after: &str, has_wide_stops: bool) -> bool {
    if matches!(stop, '。' | '｡') {
        return true;
    }
    let previous = before.chars().next_back().unwrap_or(' ');
    let next = after.chars().next().unwrap_or(' ');
    match stop {
        '．' => !(is_numbering(before) || is_latin_or_digit(previous) && is_latin_or_digit(next)),
        '.' if is_numbering(before) => false,
        // As in .NET, unless it follows a predicate in text that has no other stops.
        '.' if next.is_ascii_uppercase() => {
            matches!(previous, 'だ' | 'る' | 'た' | 'す' | 'い' | 'ん' | 'う' | ')') && !has_wide_stops
        }
        '.' if next.is_ascii_digit() && has_wide_stops => false,
        '.' => {
            after.is_empty()
                || (!previous.is_ascii() || previous == ')')
                    && !previous.is_numeric()
                    && next != '.'
                    && !next.is_ascii_lowercase()
        }
        '!' | '?' if previous.is_ascii_alphanumeric() => after.is_empty(),
        // Of a run such as ！？, the last mark decides.
        _ => !matches!(next, '！' | '？' | '!' | '?') && !goes_on(after),
    }
}

/// After a predicate, an emoji does the work of a stop.
fn ends_in_emoji(text: &str) -> bool {
    text.ends_with(is_pictograph)
        && text.trim_end_matches(is_pictograph).ends_with(['た', 'す', 'だ', 'ん', 'ね', 'よ', 'う', 'い'])
}

/// A quotation stays inside its sentence, however many stops it holds.
pub fn split(paragraph: &str, sentences: &mut Vec<Boundary>) {
    let mut brackets = Brackets::default();
    let mut stops: Vec<usize> = Vec::new();
    let has_wide_stops = paragraph.ends_with(['。', '．']) || paragraph.contains('。');
    for_each_match(paragraph, may_be_punctuation, |offset| {
        let mut rest = paragraph[offset..].chars();
        match rest.next() {
            Some(stop)
                if is_stop(stop)
                    && ends_sentence(stop, &paragraph[..offset], rest.as_str(), has_wide_stops) =>
            {
                stops.push(offset)
            }
            Some(other) => brackets.see(other, offset),
            None => {}
        }
    });
    let mut push = |span: Span, stopped: bool| {
        let span = span.trimmed(paragraph);
        let text = span.of(paragraph);
        let body = text.trim_end_matches(is_stop);
        let quoted = body.ends_with(is_closing)
            && brackets.around(span.start).is_some()
            && !(stopped && body.ends_with([')', '）']) && text.starts_with(['「', '『']));
        let trails_off = || {
            text.ends_with(['…', '‥', '―'])
                || ends_in_emoji(text)
                || text.trim_end_matches(is_closing).ends_with(is_stop)
        };
        if !text.is_empty() {
            sentences.push(Boundary {
                span,
                finished: stopped || quoted || trails_off(),
                quoted,
                enclosed: span.start > 0 && may_start_with_note(text),
            });
        }
    };
    let mut start = 0;
    for stop in stops {
        if stop >= start && brackets.around(stop).is_none() {
            let after =
                paragraph[stop..].trim_start_matches(is_stop).trim_start_matches(['」', '』', '）', ')']);
            let end = paragraph.len() - skip_notes(after).len();
            push(Span::new(start, end), true);
            start = end;
        }
    }
    push(Span::new(start, paragraph.len()), false);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_end_where_a_reader_would_end_them() {
        for marked in [
            "母は「雨だ。傘を持て。」と言った。|私は従った。",
            "本当か？|私は疑った。",
            "本当か！？と思った。|本当か？|ところで雨だ。",
            "値は３．５で，低い．|次に図を示す．",
            "値は3.5で, 低い.|次だ.",
            "彼は「雨だ。|猫が『鳴く。』と言う。|犬も……。",
            "Yahoo!ニュースを読む（毎朝。欠かさず）。|終わり",
            "業務は.NETで書き、設定は.Xresourcesに置く。|誤差は.05だ。",
            "実装には.NETを使う.|GPUは使わない.",
            "２－１．実験の方法",
            "晴れた！☀️|外へ出る。（注２）|川を見た。※3|橋を渡る。（佐藤, 2003）|家に帰る。（笑）",
            "順に述べる。|（1）まず洗う。|[2]では乾かす。",
        ] {
            let text = marked.replace('|', "");
            let mut found = Vec::new();
            split(&text, &mut found);
            assert_eq!(found.iter().map(|s| s.span.of(&text)).collect::<Vec<_>>().join("|"), marked);
        }
    }
}
