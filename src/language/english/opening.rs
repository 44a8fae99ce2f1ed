//! How the start of a sentence changes when a connective comes or goes.

use super::closed_class::{self, Closed};
use crate::language::{Attachment, first_word};

/// These open with a connective's words, and mean something else.
const IDIOMS: &str = "thus far|yet another|yet again|yet more|but for|by contrast with|by contrast to|similarly to|\
                      additionally to|alternatively to|then again|in conclusion of|in summary of|to sum up the";
/// Even with no comma after them, these are no part of the clause.
const DETACHABLE: &str = "but|yet|moreover|furthermore|therefore|nevertheless|nonetheless|consequently|additionally|\
                          meanwhile|for example|for instance|in other words|in fact";
/// Frequent first words that are neither function words nor names.
const COMMON_OPENERS: &str = "two three four five six seven eight nine ten half first second third last next people children \
                              men women students others nobody none everybody sometimes usually today yesterday once \
                              almost nearly according given using having let consider imagine suppose";

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty())
}

pub fn attachment(phrase: &str, rest: &str) -> Attachment {
    let next = words(rest).next().unwrap_or("").to_lowercase();
    let opening = format!("{phrase} {next}");
    let is_predicate = phrase.contains(" is ");
    if rest.starts_with(',') && !is_predicate {
        Attachment::Detachable
    } else if rest.starts_with('-') || IDIOMS.split('|').any(|idiom| idiom == opening) {
        Attachment::Literal
    } else if rest.starts_with(' ')
        && (DETACHABLE.split('|').any(|known| known == phrase)
            || !is_predicate && matches!(next.as_str(), "i" | "we" | "he" | "she" | "they"))
    {
        Attachment::Detachable
    } else {
        Attachment::Bound
    }
}

/// iPhone, x86, numpy.array and the p of p-value are spelt the same anywhere.
pub fn capitalised(rest: &str) -> String {
    let (first, whole) = (first_word(rest), rest.split(' ').next().unwrap_or(""));
    let is_plain = |c: char| c.is_lowercase() && c < '\u{250}' || matches!(c, '-' | '\'' | '’');
    let is_ordinary = whole.trim_end_matches(|c: char| !c.is_alphanumeric()).chars().all(is_plain)
        && (first.len() > 1 || first == "a");
    let mut letters = first.chars();
    match letters.next().filter(|_| is_ordinary) {
        Some(initial) => initial.to_uppercase().chain(letters).collect(),
        None => first.to_owned(),
    }
}

/// A first word has a capital whether or not it is a name, so the rest of the text must tell.
pub fn uncapitalised(sentence: &str, passage: &[&str]) -> Option<String> {
    let first = first_word(sentence);
    let lower = first.to_lowercase();
    let is_symbol = first.chars().count() == 1 && first != "A";
    if lower == first || is_symbol || first.chars().skip(1).any(char::is_uppercase) {
        return Some(first.to_owned());
    }
    let contracted = words(&sentence.replace('’', "'")).next().unwrap_or("").to_lowercase();
    let is_function_word =
        |word: &str| closed_class::of(word) != Closed::Open && !matches!(word, "may" | "will");
    if is_function_word(&lower)
        || is_function_word(&contracted)
        || COMMON_OPENERS.split(' ').any(|common| common == lower)
    {
        return Some(lower);
    }
    let inner_words = || passage.iter().flat_map(|other| words(other).skip(1).map(first_word));
    let singular = lower.trim_end_matches('s');
    let seen_as_name = inner_words().any(|word| word == first);
    let seen_as_common = inner_words().any(|word| word.trim_end_matches('s') == singular);
    let before_name = sentence[first.len()..].trim_start_matches([' ', '.']).starts_with(char::is_uppercase);
    let could_take_object = ["ing", "ed", "ly"].iter().any(|ending| lower.ends_with(ending));
    match (seen_as_name, seen_as_common, before_name) {
        (true, false, _) | (true, true, true) => Some(first.to_owned()),
        (false, false, true) if !could_take_object => Some(first.to_owned()),
        (false, true, false) => Some(lower),
        _ => None,
    }
}
