//! The bullets and numbers that people type by hand, where there is no markup for lists.

use std::sync::LazyLock;

use regex::Regex;

use super::wording;

pub fn marker_length(line: &str) -> Option<usize> {
    static MARKER: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r"^(?:[・●○■□◆◇▼▶★☆•①-⑳]|[-*+] |[0-9]{1,2}[.)] |[0-9０-９]{1,2}[．）]|[(（][0-9０-９]{1,2}[)）])";
        Regex::new(pattern).expect("the pattern is valid")
    });
    if line.starts_with(|c| matches!(c, 'A'..='Z' | 'a'..='z' | 'ぁ'..='ヺ' | '一'..='\u{9FFF}')) {
        return None;
    }
    let (marker, rest) = line.split_at(MARKER.find(line)?.end());
    // ３．５ is a number, and ○○ a name left out.
    let is_text = marker.ends_with('．') && rest.starts_with(char::is_numeric)
        || rest.starts_with(marker) && marker == "○";
    (!is_text).then_some(marker.len())
}

pub fn may_mark_heading(line: &str) -> bool {
    !line.starts_with(['・', '•', '-', '*', '+'])
}

/// Whether a marked line with no other beside it is a heading, such as `■ 背景` or `2. Methods`.
pub fn is_heading(line: &str) -> bool {
    may_mark_heading(line) && wording::may_be_title(line)
}

/// A heading such as `2.3. Why do owls hunt?`
pub fn is_numbered_question(line: &str) -> bool {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(?:[0-9]{1,2}\.){2,}\s").expect("the pattern is valid"));
    line.ends_with(['?', '？']) && NUMBER.is_match(line)
}
