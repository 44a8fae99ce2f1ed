//! Every edit that a fix can make keeps the rest of the document as it was.

mod documents;
mod ownership;
mod renderers;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use pulldown_cmark::{Event, Parser, Tag};

use super::common::{ENGLISH, JAPANESE, paragraphs, seeded, sentences};
use super::support::analyse;
use crate::fixes;
use crate::prose::{Format, Prose};
use crate::text::apply;
use documents::{Action, assert_tried, every_fix};

fn decorations(format: Format) -> &'static [&'static str] {
    match format {
        Format::Markdown => &[
            "**@**",
            "[@](http://a.b/c)",
            "@[^1]",
            "*@@*",
            "`x` @",
            "1. @",
            "@<!-- c -->",
            "\n\n- item\n\n@",
            "「@」",
            "_@_",
            "\\*@",
        ],
        Format::Latex => &[
            "\\emph{@}",
            "@\\footnote{注。}",
            "{\\bf @@}",
            "$x$ @",
            "@% c\n",
            "\n\\begin{itemize}\\item a\\end{itemize}\n@",
        ],
        Format::Typst => {
            &["#emph[@]", "@#footnote[注。]", "#strong[@@]", "$x$ @", "@// c\n", "\n\n= h\n\n@", "- @"]
        }
        Format::Review => &["%<b>{@}", "@%<fn>{a}", "%<em>{@@}", "\n\n== h\n\n@", "= @"],
        _ => &["「@」", "（@@）", "@［＃注］", "\"@\"", "・@", "「@"],
    }
}

/// Emphasis, links, lists and the like, as another reader of the Markdown sees them.
fn markup(text: &str) -> Vec<String> {
    let is_markup = |event: &Event| {
        matches!(event, Event::Code(_))
            || matches!(event, Event::Start(tag) if !matches!(tag, Tag::Paragraph | Tag::Emphasis | Tag::Strong))
    };
    let mut found: Vec<String> =
        Parser::new(text).filter(is_markup).map(|event| format!("{event:?}")).collect();
    found.sort();
    found
}

fn surplus(these: &[String], those: &[String]) -> Vec<String> {
    let mut left = these.to_vec();
    for sentence in those {
        left.iter().position(|other| other == sentence).map(|place| left.remove(place));
    }
    left
}

/// A fixture with some of its sentences swapped and decorated.
fn decorated() -> impl Strategy<Value = (Format, String)> {
    const FORMATS: [Format; 6] =
        [Format::Markdown, Format::Markdown, Format::Plain, Format::Latex, Format::Typst, Format::Review];
    let styles = prop::collection::vec((0..40_usize, prop::bool::weighted(0.2)), 30);
    let swaps = prop::collection::vec((0..24_usize, 0..24_usize), 0..3);
    let plans = (prop::sample::select(&FORMATS[..]), any::<[bool; 3]>(), styles, swaps);
    plans.prop_map(|(format, [english, crlf, sentence_per_line], styles, swaps)| {
        let mut pool = paragraphs(if english { ENGLISH } else { JAPANESE }).concat();
        swaps.into_iter().for_each(|(a, b)| pool.swap(a, b));
        let space = if english { " " } else { "" };
        let mut text = String::new();
        for (sentence, (style, ends_paragraph)) in pool.iter().zip(styles) {
            let decoration = decorations(format).get(style).unwrap_or(&"@");
            text +=
                &decoration.replace("@@", &format!("@{space}@")).replace('@', sentence).replace("%<", "@<");
            text += if ends_paragraph {
                "\n\n"
            } else if sentence_per_line {
                "\n"
            } else {
                space
            };
        }
        (format, text.replace('\n', if crlf { "\r\n" } else { "\n" }))
    })
}

#[test]
fn no_other_sentence_changes_and_none_is_lost() {
    let (mut runner, mut tried, mut connectives) = (TestRunner::new(seeded(0)), Vec::new(), 0);
    for _ in 0..40 {
        let (format, text) = decorated().new_tree(&mut runner).unwrap().current();
        let analysis = analyse(&text, format);
        let essay = &analysis.essay;
        let before = sentences(&essay.prose);
        for index in (0..essay.len()).filter(|&index| essay.marks(index).is_plain()) {
            let inserted =
                fixes::insertions(&analysis.scored, index).into_iter().map(|fix| (None, fix.edits));
            for (action, fix) in
                every_fix(essay, index).into_iter().map(|(action, fix)| (Some(action), fix)).chain(inserted)
            {
                let fixed = apply(&text, &fix);
                let after = sentences(&Prose::parse(&fixed, format.into()));
                let (is_reworded, is_removed) = (action.is_none(), action == Some(Action::Removal));
                let lost = &before[index..index + usize::from(is_reworded || is_removed)];
                assert_eq!(surplus(&before, &after), lost, "{action:?}\n{fixed}");
                assert_eq!(surplus(&after, &before).len(), usize::from(is_reworded), "{action:?}\n{fixed}");
                assert!(!text.contains('\r') || !fixed.replace("\r\n", "").contains(['\r', '\n']));
                if format == Format::Markdown && !is_removed {
                    assert_eq!(markup(&text), markup(&fixed), "{action:?}\n{fixed}");
                }
                tried.extend(action);
                connectives += usize::from(is_reworded);
            }
        }
    }
    assert_tried(&tried, 50);
    assert!(connectives >= 50, "{connectives}");
}
