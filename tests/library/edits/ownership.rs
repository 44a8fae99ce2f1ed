//! No fix parts a sentence from what it owns, goes inside a construct or crosses a block.

use super::documents::{self, Action, Dialect, Document, Kind, assert_tried, documents, every_fix};
use crate::edits::{self, Place};
use crate::prose::Format;
use crate::tests::support::analyse;
use crate::text::{Edit, apply};

/// For each part, how many blocks stand before it.
fn stretches(document: &Document, text: &str) -> Vec<Option<usize>> {
    let blocks: Vec<usize> = document
        .parts
        .iter()
        .filter(|part| part.kind == Kind::Block)
        .filter_map(|part| text.find(&part.text))
        .collect();
    document
        .parts
        .iter()
        .map(|part| text.find(&part.text).map(|at| blocks.partition_point(|&block| block < at)))
        .collect()
}

fn check(dialect: &Dialect) {
    let mut tried = Vec::new();
    for document in documents(dialect, 60, &[true, false]) {
        let essay = analyse(&document.text, dialect.format).essay;
        let before = stretches(&document, &document.text);
        for (action, fix) in (0..essay.len()).flat_map(|index| every_fix(&essay, index)) {
            let fixed = apply(&document.text, &fix);
            let context = || format!("{action:?}\n{}\n-----\n{fixed}", document.text);
            let mut gone = 0;
            for ((part, was), is) in document.parts.iter().zip(&before).zip(stretches(&document, &fixed)) {
                let is_gone = part.kind != Kind::Block && !fixed.contains(&part.number);
                assert!(is == *was || is_gone, "{part:?} {}", context());
                gone += usize::from(is_gone);
            }
            assert_eq!(gone, usize::from(action == Action::Removal), "{}", context());
            tried.push(action);
        }
    }
    assert_tried(&tried, 20);
}

#[test]
fn in_plain_text() {
    check(&documents::PLAIN);
}

#[test]
fn in_markdown() {
    check(&documents::MARKDOWN);
}

#[test]
fn in_latex() {
    check(&documents::LATEX);
}

#[test]
fn in_typst() {
    check(&documents::TYPST);
}

#[test]
fn in_review() {
    check(&documents::REVIEW);
}

#[test]
fn every_kind_of_note_goes_with_its_sentence() {
    for dialect in
        [documents::PLAIN, documents::MARKDOWN, documents::LATEX, documents::TYPST, documents::REVIEW]
    {
        for note in dialect.notes {
            let noted = note.replace('§', "The bus was late.").replace('№', "1901");
            let gap = if noted.ends_with([' ', '\n']) { "" } else { " " };
            let text = format!("We set out at noon. {noted}{gap}We walked instead. It took an hour.\n");
            let essay = analyse(&text, dialect.format).essay;
            let fixed = |fix: Option<Vec<Edit>>| apply(&text, &fix.expect(note));
            let removed = fixed(edits::remove(&essay, 1));
            assert!(
                removed
                    .split_whitespace()
                    .eq("We set out at noon. We walked instead. It took an hour.".split(' '))
            );
            assert!(
                fixed(edits::new_paragraph(&essay, 2))
                    .contains(&format!("{}\n\nWe walked", noted.trim_end()))
            );
            let moved = fixed(edits::relocate(&essay, 1, Place::After(2)));
            assert!(moved.contains(&format!("instead. {noted}{gap}It took")), "{moved}");
        }
    }
}

#[test]
fn a_citation_that_may_be_the_next_subject_holds_both_sentences() {
    for (format, text) in [
        (Format::Latex, "雨が続いた。川が増えた。\\cite{a}では水位を測った。橋は無事だった。"),
        (Format::Plain, "雨が続いた。川が増えた。[1]は水位を測った。橋は無事だった。"),
        (Format::Typst, "It rained. The river rose. @sato measured it. The bridge held."),
        (
            Format::Markdown,
            "It rained. The river rose. <!-- tsunagari-disable-next --> We measured it. The bridge held.",
        ),
    ] {
        let essay = analyse(text, format).essay;
        assert_eq!(essay.len(), 4, "{text}");
        assert!(edits::remove(&essay, 1).is_none() && edits::remove(&essay, 2).is_none(), "{text}");
        assert!(
            edits::new_paragraph(&essay, 2).is_none() && edits::new_paragraph(&essay, 3).is_some(),
            "{text}"
        );
    }
}

#[test]
fn no_connective_goes_inside_a_construct() {
    let connectives = |text: &str| crate::fixes::insertions(&analyse(text, Format::Latex).scored, 2).len();
    assert!(connectives("It rained. The river rose. The bridge held. We crossed it.") > 0);
    assert_eq!(connectives("It rained. \\new{The river rose. The bridge held.} We crossed it."), 0);
}
