//! What the words at either end of some text say about the sentence that it is part of.

use crate::text::is_unspaced;

pub const STOPS: [char; 8] = ['.', '!', '?', '。', '．', '｡', '！', '？'];

pub fn ends_in_stop(text: &str) -> bool {
    // Bounded, since it is asked again at each piece of markup in a run of white space.
    const TAIL_BYTES: usize = 200;
    text[text.ceil_char_boundary(text.len().saturating_sub(TAIL_BYTES))..]
        .trim_end()
        .trim_end_matches(['"', '”', '’', '\'', ')', '）', '」', '』'])
        .ends_with(STOPS)
}

pub fn ends_in_colon(text: &str) -> bool {
    text.ends_with([':', '：'])
}

/// Unlike a heading, a Japanese sentence with no stop still ends in a predicate.
pub fn ends_in_predicate(text: &str) -> bool {
    text.ends_with(['だ', 'る', 'た', 'す', 'い', 'ん', 'う'])
}

/// Three-byte characters are wide, near enough.
pub fn width(text: &str) -> usize {
    (text.len() + text.chars().count()) / 2
}

pub fn may_be_title(line: &str) -> bool {
    const WIDEST_TITLE: usize = 60;
    width(line) <= WIDEST_TITLE && !ends_in_predicate(line) && !ends_in_stop(line) && !line.contains('。')
}

/// Whether the text is too much for a heading, whatever it is marked as.
pub fn is_passage(text: &str) -> bool {
    const WIDEST_HEADING: usize = 120;
    let body = text.trim_end().strip_suffix(['。', '．', '.']);
    body.is_some_and(|body| body.contains('。') || width(body) > WIDEST_HEADING)
}

/// Whether the text carries on from something just before it, such as a formula or a citation.
pub fn carries_on(text: &str) -> bool {
    const PARTICLES: [char; 13] =
        ['と', 'を', 'が', 'は', 'で', 'に', 'の', 'も', 'へ', 'や', '、', '，', ','];
    const LONGER: [&str; 6] = ["より", "から", "など", "および", "だと", "だ。"];
    const OPENERS: [&str; 11] = [
        "ところ",
        "とても",
        "とくに",
        "とにかく",
        "とはいえ",
        "はじめ",
        "もし",
        "もちろん",
        "でも、",
        "やはり",
        "やがて",
    ];
    let starts = |words: &[&str]| words.iter().any(|word| text.starts_with(word));
    text.starts_with(char::is_lowercase)
        || text.starts_with(PARTICLES) && !starts(&OPENERS)
        || starts(&LONGER)
}

/// Two characters of Japanese count as a word.
pub fn count_words(text: &str) -> usize {
    let spaced = text.split(' ').filter(|word| word.contains(|c: char| c.is_ascii_alphabetic())).count();
    spaced + text.chars().filter(|&c| is_unspaced(c)).count() / 2
}

/// Anything shorter is not worth telling the writer about, if it is not read.
pub fn has_enough_words(text: &str) -> bool {
    const FEWEST_WORDS: usize = 8;
    count_words(text).max(text.split(' ').count()) >= FEWEST_WORDS
}

/// Whether a paragraph is prose that the writer would expect to have been checked.
pub fn is_worth_reporting(paragraph: &str) -> bool {
    ends_in_stop(paragraph) && has_enough_words(paragraph)
}

/// The stop that a displayed formula ends with, if it ends its sentence too.
pub fn formula_stop(formula: &str) -> Option<&str> {
    let mut body = formula.trim_end();
    // Labels, closing marks and spacing may follow the stop.
    while let Some((before, command)) = body.trim_end_matches(['$', ' ', '\r', '\n']).rsplit_once('\\')
        && let trails = ["label{", "tag{", "end{", "nonumber", "notag", "qedhere", "]"]
        && (command.is_empty() || trails.iter().any(|name| command.starts_with(name)))
        && !command.ends_with(STOPS)
    {
        body = before.trim_end_matches('\\');
    }
    let body = body.trim_end_matches(['$', '}', '"', ' ', '\t', '\r', '\n']);
    let before = body.strip_suffix(['.', '．', '。'])?;
    // `\right.` is a bracket that is not drawn.
    (!before.trim_end().ends_with("\\right") && !before.ends_with('.')).then(|| &body[before.len()..])
}
