//! Every fix that is offered keeps the rest of the document as it was.

use proptest::prelude::*;
use pulldown_cmark::{Event, Parser, Tag};
use tsunagari::config::Rule;
use tsunagari::fixes;
use tsunagari::messages::{Locale, Message};
use tsunagari::prose::{Format, Prose};
use tsunagari::rules::Finding;
use tsunagari::text::apply;

use crate::support::{ENGLISH, JAPANESE, analyse, paragraphs, seeded, sentences};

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

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn no_other_sentence_changes_and_none_is_lost(
        format in prop::sample::select(&[Format::Markdown, Format::Markdown, Format::Plain, Format::Latex, Format::Typst, Format::Review][..]),
        english: bool,
        line_end in prop::sample::select(&["\n", "\r\n"][..]),
        sentence_per_line: bool,
        styles in prop::collection::vec((0..40_usize, prop::bool::weighted(0.2)), 30),
        swaps in prop::collection::vec((0..24_usize, 0..24_usize), 0..3),
    ) {
        let mut pool = paragraphs(if english { ENGLISH } else { JAPANESE }).concat();
        swaps.into_iter().for_each(|(a, b)| pool.swap(a, b));
        let space = if english { " " } else { "" };
        let mut text = String::new();
        for (sentence, (style, ends_paragraph)) in pool.iter().zip(styles) {
            let decoration = decorations(format).get(style).unwrap_or(&"@");
            text += &decoration.replace("@@", &format!("@{space}@")).replace('@', sentence).replace("%<", "@<");
            text += if ends_paragraph { "\n\n" } else if sentence_per_line { "\n" } else { space };
        }
        let text = text.replace('\n', line_end);
        let essay = analyse(&text, format).essay;
        let before = sentences(&essay.prose);
        for index in (0..essay.len()).filter(|&index| essay.marks(index).finished && !essay.marks(index).quoted) {
            let finding = Finding { rule: Rule::Misplaced, message: Message::new("misplaced"), confidence: None, phrase: None, related: Vec::new() };
            for fix in fixes::of(&essay, index, &finding) {
                let fixed = apply(&text, &fix.edits);
                let after = sentences(&Prose::parse(&fixed, format.into()));
                let (lost, gained) = (surplus(&before, &after), surplus(&after, &before));
                let title = fix.title.render(Locale::English);
                let expected = (title.starts_with("Remove") || title.starts_with("Insert"), title.starts_with("Insert"));
                prop_assert_eq!(&lost[..], &before[index..index + usize::from(expected.0)], "{}\n{}", title, fixed);
                prop_assert_eq!(gained.len(), usize::from(expected.1), "{}\n{}", title, fixed);
                prop_assert!(line_end == "\n" || !fixed.replace("\r\n", "").contains(['\r', '\n']));
                if format == Format::Markdown && !title.starts_with("Remove") {
                    prop_assert_eq!(markup(&text), markup(&fixed), "{}", title);
                }
            }
        }
    }
}
