//! Inputs that would stall anything quadratic.

use super::support::analyse;
use crate::prose::{Format, Prose};

#[test]
fn marks_left_open_by_the_hundred_thousand_do_not_hide_the_text_before_them() {
    for format in [Format::Plain, Format::Markdown, Format::Mdx, Format::Latex, Format::Typst, Format::Review]
    {
        for mark in [
            "！",
            "「",
            "(",
            "[",
            "{",
            "*",
            "$",
            "<!--",
            "｜",
            "\\emph{",
            "\\cite{",
            "\\begin{a}",
            "@<b>{",
            "#[",
            "> ",
            "a. ",
            "\n",
        ] {
            let prose = Prose::parse(&format!("雨が降った。\n\n{}", mark.repeat(100_000)), format.into());
            assert_eq!(prose.text(0), "雨が降った。", "{format:?} {mark}");
        }
    }
}

#[test]
fn identical_sentences_by_the_thousand_are_analysed() {
    assert_eq!(analyse(&"しかし雨だ。".repeat(50_000), Format::Plain).warnings().count(), 49_999);
}
