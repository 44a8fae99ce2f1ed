//! Fuzzes the format named by FORMAT. docs/architecture.md has the command.
#![no_main]

use std::sync::LazyLock;

use clap::ValueEnum;
use tsunagari::prose::{Format, Prose};
use tsunagari::text::Span;

static FORMAT: LazyLock<Format> = LazyLock::new(|| {
    Format::from_str(&std::env::var("FORMAT").expect("set FORMAT"), false)
        .expect("FORMAT is a value of --input-format")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = String::from_utf8_lossy(bytes);
    let (prose, mut end) = (Prose::parse(&source, (*FORMAT).into()), 0);
    for (index, sentence) in prose.sentences.iter().enumerate() {
        assert!(end <= sentence.span.start && !sentence.span.of(&source).is_empty());
        end = sentence.span.end;
        let located = prose.locate(index, Span::new(0, prose.text(index).len()));
        assert!(source.get(located.start..located.end).is_some());
    }
    assert!(prose.comments.iter().all(|comment| source.get(comment.start..comment.end).is_some()));
});
