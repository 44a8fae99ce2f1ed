//! The labels that a document defines for its links. A link may be far from its definition.

use std::collections::BTreeSet;

use crate::prose::scan::{line_length, starts_line};

const LONGEST_DEFINITION_BYTES: usize = 1000;

#[derive(Debug, PartialEq)]
pub struct Labels(BTreeSet<String>);

fn folded(label: &str) -> String {
    label.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// The label of a line such as `[label]: address "title"`, whose `]:` is at `end`.
fn defined_at(source: &str, end: usize) -> Option<&str> {
    let start = memchr::memrchr3(b'[', b']', b'\n', &source.as_bytes()[..end])?;
    let label = source[start..end].strip_prefix('[').filter(|_| starts_line(source, start))?;
    let after = &source[end + "]:".len()..];
    let after = &after[..after.floor_char_boundary(LONGEST_DEFINITION_BYTES)];
    let title = after[..line_length(after)].split_whitespace().nth(1);
    (!label.starts_with('^') && title.is_none_or(|title| title.starts_with(['"', '\'', '('])))
        .then_some(label)
}

impl Labels {
    pub fn of(source: &str) -> Self {
        let ends = memchr::memmem::find_iter(source.as_bytes(), "]:");
        Self(ends.filter_map(|end| defined_at(source, end)).map(folded).collect())
    }

    pub fn has(&self, label: &str) -> bool {
        !self.0.is_empty() && self.0.contains(&folded(label))
    }
}
