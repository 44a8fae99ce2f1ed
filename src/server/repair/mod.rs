//! An editor's buffer can hold what JSON cannot: half a surrogate pair, or bytes that are not UTF-8.
//! Each gets a stand-in of the same length in every position encoding, so that our text keeps step.

mod uris;

pub use uris::escape_uris;

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use crate::text::Edit;

const FOR_SURROGATE: char = char::REPLACEMENT_CHARACTER;
/// ASCII's "substitute".
const FOR_BYTE: char = '\u{1A}';

/// An escaped backslash and a whole pair are matched only to be stepped over.
static SURROGATES: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?-u)\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(\\u[dD][89a-fA-F]\w\w|\xED[\xA0-\xBF][\x80-\xBF])";
    Regex::new(pattern).expect("the pattern is valid")
});

pub fn json(body: &[u8]) -> String {
    let paired = SURROGATES.replace_all(body, |found: &Captures<'_>| match found.get(1) {
        Some(_) => FOR_SURROGATE.to_string().into_bytes(),
        None => found[0].to_vec(),
    });
    let escaped = format!("\\u{:04x}", u32::from(FOR_BYTE));
    let mut repaired = String::with_capacity(body.len());
    for chunk in paired.utf8_chunks() {
        repaired.push_str(chunk.valid());
        repaired.extend(chunk.invalid().iter().map(|_| escaped.as_str()));
    }
    repaired
}

/// Moving a sentence writes it out again, which would put a stand-in where the writer's bytes were.
pub fn would_write_a_stand_in(edits: &[Edit]) -> bool {
    edits.iter().any(|edit| edit.text.contains([FOR_SURROGATE, FOR_BYTE]))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_json_cannot_hold_is_replaced() {
        let body = [
            br#""\ud842\udfb7 \ud842 \udfb7\ud842\ud842\udfb7 \\ud842 "#,
            &b"\xE9\xE3\x81 \xED\xA0\x80\""[..],
        ];
        assert_eq!(
            serde_json::from_str::<String>(&super::json(&body.concat())).unwrap(),
            "𠮷 \u{FFFD} \u{FFFD}\u{FFFD}𠮷 \\ud842 \u{1A}\u{1A}\u{1A} \u{FFFD}"
        );
    }
}
