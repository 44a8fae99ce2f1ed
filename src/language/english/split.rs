use std::sync::LazyLock;

use foldhash::HashMap;

use super::closed_class::{self, Closed};
use crate::language::Boundary;
use crate::language::brackets::{Brackets, is_closing};
use crate::language::stops::{is_numbering, may_start_with_note, skip_notes};
use crate::text::{Bytes, Span, for_each_match};

/// Bounds every look around a stop, so that text with no spaces costs linear time.
const LONGEST_WORD: usize = 40;
/// Notes hold stops, each of which looks through the notes after it.
const LONGEST_NOTES_BYTES: usize = 500;

fn is_stop(character: char) -> bool {
    matches!(character, '.' | '!' | '?' | '…')
}

/// Curly quotes and the ellipsis start with E2.
#[inline(always)]
fn may_be_punctuation(bytes: Bytes) -> u32 {
    bytes.any(0, [b'.', b'?', b'!', b'"', b'(', b')', 0xE2])
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Abbreviation {
    /// It needs a word after it.
    Leading,
    /// A title before a name, or a street after one.
    Street,
    /// A number or a lower-case word follows it, unless it ends the sentence.
    Trailing,
    /// A name may follow it in the same sentence.
    Naming,
}

fn abbreviation(word: &str) -> Option<Abbreviation> {
    const WORDS: [(Abbreviation, &str); 4] = [
        (
            Abbreviation::Leading,
            "Mr Mrs Ms Prof Mt Rev Gen Col Capt Lt Sgt Maj Sen Rep Gov Pres Hon Messrs vs v e.g E.g i.e I.e cf Cf viz \
             approx Approx ca esp Esp incl Incl",
        ),
        (Abbreviation::Street, "St Dr"),
        (
            Abbreviation::Trailing,
            "etc al resp No Nos Fig fig Figs Eq eq Eqs Eqn Tab Sec Sect Ch ch Chap Thm Def Prop Lem Alg Ref Refs Vol vol \
             pp Ave Rd Blvd Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec ft lb lbs oz sq govt dept",
        ),
        (Abbreviation::Naming, "Inc Ltd Co Corp Bros Jr Sr Dept Univ ed eds"),
    ];
    static KINDS: LazyLock<HashMap<&str, Abbreviation>> = LazyLock::new(|| {
        WORDS.iter().flat_map(|&(kind, list)| list.split(' ').map(move |word| (word, kind))).collect()
    });
    // A formula or a reference is read as "x".
    let is_dotted = || {
        word.len() <= 7
            && word != "x"
            && word.starts_with(char::is_alphabetic)
            && word.as_bytes().split(|&byte| byte == b'.').all(|part| part.len() == 1 || part == b"Ph")
    };
    KINDS.get(word).copied().or_else(|| is_dotted().then_some(Abbreviation::Naming))
}

/// Whether a single letter is a label or the pronoun, as in "vitamin C" or "than I", and no initial.
fn is_letter_name(previous: &str, letter: &str) -> bool {
    const LABELLED: [&str; 22] = [
        "war",
        "vitamin",
        "hepatitis",
        "plan",
        "type",
        "group",
        "option",
        "appendix",
        "grade",
        "class",
        "part",
        "act",
        "table",
        "figure",
        "section",
        "chapter",
        "point",
        "model",
        "phase",
        "generation",
        "letter",
        "in",
    ];
    let is_pronoun =
        letter == "I" && matches!(previous, "and" | "than" | "as" | "do" | "did" | "am" | "was" | "or");
    letter.len() == 1 && (is_pronoun || LABELLED.iter().any(|label| previous.eq_ignore_ascii_case(label)))
}

fn word_before(text: &str) -> &str {
    let length = text.bytes().rev().take(LONGEST_WORD).take_while(|&byte| byte != b' ').count();
    text[text.ceil_char_boundary(text.len() - length)..].trim_start_matches(|c: char| !c.is_alphanumeric())
}

fn word_after(text: &str) -> &str {
    &text[..text.bytes().take(LONGEST_WORD).take_while(u8::is_ascii_alphabetic).count()]
}

/// A capital says nothing after "U.S.", unless the word is one that only a new sentence capitalises.
fn opens_sentence(text: &str) -> bool {
    let word = word_after(text);
    let initial = text[word.len()..].starts_with('.');
    word.starts_with(char::is_uppercase)
        && !initial
        && closed_class::of(&word.to_ascii_lowercase()) != Closed::Open
}

/// Skips numeric citations such as `[3]`, which belong to the sentence before them.
fn skip_citations(mut text: &str) -> &str {
    let numeric = |c: char| c.is_ascii_digit() || matches!(c, ',' | '-' | '–' | ' ');
    while let Some(rest) =
        text.strip_prefix('[').and_then(|inside| inside.trim_start_matches(numeric).strip_prefix(']'))
    {
        text = rest;
    }
    text
}

fn ends_sentence(before: &str, stop: &str, after: &str) -> bool {
    let is_long_word =
        before.as_bytes().last_chunk::<7>().is_some_and(|letters| letters.iter().all(u8::is_ascii_lowercase));
    if is_long_word && matches!(after.as_bytes(), [b' ', b'A'..=b'Z', ..]) {
        return true;
    }
    let next = after.trim_start();
    let word = word_before(before);
    let lower_case_next = next.starts_with(char::is_lowercase) && word_after(next) != "x";
    let is_number = || is_numbering(before) || word == "no" && next.starts_with(|c: char| c.is_ascii_digit());
    if next.is_empty() {
        true
    } else if next.starts_with(['.', ',', ';', ':']) || stop == "." && is_number() {
        false
    } else if let Some(kind) = abbreviation(word).filter(|_| stop == ".") {
        let previous = word_before(before[..before.len() - word.len()].trim_end_matches(' '));
        let following = word_after(next);
        let is_capitalised =
            following.starts_with(char::is_uppercase) && following.ends_with(char::is_lowercase);
        next.len() < after.len()
            && match kind {
                Abbreviation::Leading => false,
                Abbreviation::Street => {
                    opens_sentence(next) && previous.starts_with(|c: char| !c.is_lowercase())
                }
                Abbreviation::Trailing => opens_sentence(next) || is_capitalised,
                Abbreviation::Naming => {
                    opens_sentence(next) || is_capitalised && is_letter_name(previous, word)
                }
            }
    } else if next.len() == after.len() {
        // A missing space, as opposed to example.com or System.Text.
        let plain = word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase());
        let following = word_after(next);
        let capitalised =
            following.starts_with(char::is_uppercase) && !following[1..].contains(char::is_uppercase);
        plain && capitalised && next[following.len()..].starts_with([' ', ',', '\'', '’'])
    } else {
        !(lower_case_next && (stop != "." || word.bytes().all(|byte| byte.is_ascii_digit())))
    }
}

/// Sentences inside a long quotation are split too, and marked.
pub fn split(paragraph: &str, sentences: &mut Vec<Boundary>) {
    let mut brackets = Brackets::default();
    let mut ends: Vec<usize> = Vec::new();
    let mut seen = 0;
    for_each_match(paragraph, may_be_punctuation, |offset| {
        let (before, rest) = paragraph.split_at(offset);
        match rest.chars().next() {
            Some('"') if before.is_empty() || before.ends_with([' ', '(', '—']) => {
                brackets.see('“', offset)
            }
            // A straight quote is two bytes shorter than the curly one it stands for.
            Some('"') => brackets.see('”', offset.saturating_sub(2)),
            Some(stop) if is_stop(stop) && offset >= seen => {
                let after = skip_citations(rest.trim_start_matches(is_stop).trim_start_matches(is_closing));
                seen = paragraph.len() - after.len();
                let stop = &paragraph[offset..seen];
                let near = &after[..after.floor_char_boundary(LONGEST_NOTES_BYTES)];
                let noted = &after[near.len() - skip_notes(near).len()..];
                // A stop after the note, as in `"Go." (p. 3).`, is the one that counts.
                let has_own_stop = noted.len() < after.len() && noted.starts_with(['.', ',', ';']);
                if !has_own_stop
                    && ends_sentence(before, stop, if after.starts_with(' ') { after } else { noted })
                {
                    seen = paragraph.len() - noted.len();
                    ends.push(seen);
                }
            }
            Some(other) => brackets.see(other, offset),
            None => {}
        }
    });
    let mut start = 0;
    for (index, end) in ends.iter().copied().chain([paragraph.len()]).enumerate() {
        let span = Span::new(start, end).trimmed(paragraph);
        start = end;
        if !span.is_empty() {
            let opening = brackets.around(span.start);
            let enclosed = opening.is_some_and(|pair| pair.start < span.start);
            let runs_on = brackets.around(span.end - 1).is_some_and(|pair| pair.end > span.end);
            let quoted = enclosed || runs_on || opening.is_some_and(|pair| pair.len() * 2 > span.len());
            let enclosed = enclosed || index > 0 && may_start_with_note(span.of(paragraph));
            sentences.push(Boundary { span, finished: index < ends.len(), quoted, enclosed });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_end_where_a_reader_would_end_them() {
        for marked in [
            "Dr. J. R. Smith paid $3.50 in the U.S. Senate, e.g. Monday.| He left the U.S.| Then it rained.",
            "It was $5.| Now it is $6.",
            "\"Is it raining?\" she asked.| \"It is.\"| We left (see Fig. 2).",
            "It works (Lee et al. 2020).| It rained.[3]| We left... slowly.",
            "I like school.|It is fun.| it helps.| See example.com or System.Text today.",
            "We sell nails, glue, etc.| Builders come daily.| It is 9 ft. long.| See Thm. 2 and Vol. II.",
            "Lemons hold vitamin C.| Sailors knew it.| So did I.| Captain J. Cook agreed.",
            "It is on Elm St.| We met Dr. Who in St. Louis.| It is no. 5.",
            "2.3. Sampling methods",
            "It held. [4]| It fell. (Sato, 2003)| It rose.²| It sank! 🎉| [5] says why.| (1) Wash it.",
        ] {
            let text = marked.replace('|', "");
            let mut found = Vec::new();
            split(&text, &mut found);
            let expected: Vec<_> = marked.split('|').map(str::trim).collect();
            assert_eq!(found.iter().map(|s| s.span.of(&text)).collect::<Vec<_>>(), expected);
        }
    }
}
