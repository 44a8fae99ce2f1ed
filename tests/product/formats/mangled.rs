//! Whatever is thrown at a reader, what it returns points into the source.

use proptest::prelude::*;
use tsunagari::prose::{Format, Prose};
use tsunagari::text::Span;

use crate::support::{seeded, sentences};

const TEXT: &str = "雨だ。¦猫が¦𠮷¦It rained. ¦It rained.¦word¦ ¦    ¦\t¦\n¦\n¦\n\n¦\r\n¦\r¦\u{3000}¦\u{FEFF}¦「¦」¦(¦)¦\"¦？¦.¦:¦[¦]¦{¦}¦\
                    か\u{3099}¦🎉¦※1¦[1]¦（注1）¦1. ¦- ¦https://a.b/¦é¦\0";
const PLAIN: &str =
    "｜¦|¦《あ》¦《《¦》》¦《¦［＃注］¦<!--¦-->¦■¦# ¦底本：¦入力：¦> ¦***¦【テキスト中に現れる記号¦-----";
const MARKDOWN: &str = "*¦**¦_¦`¦```¦~~~¦```{note}¦$¦$$¦](a)¦[^1]¦[^1]: ¦![¦<b>¦</b>¦<rt>¦</ruby>¦<code>¦</code>¦<div>¦<br>¦<pre>¦<!--¦-->¦\
                        &amp;¦\\¦\\(¦\\)¦# ¦> ¦[!a]¦---¦===¦==¦%%¦{% a %}¦{% enda %}¦{% code %}¦{% endcode %}¦{{<¦>}}¦{{¦}}¦[[¦]]¦|¦^[¦@a¦\
                        {.a}¦% ¦(a)=¦[a]: b¦[a]¦:::¦::: a¦!!! ¦???+¦: ¦[ ] ¦ ^a¦<¦>";
const LATEX: &str = "\\¦\\\\¦\\emph{¦\\ruby{¦\\a¦\\a{¦\\section{¦\\begin{a}¦\\end{a}¦\\begin{figure}¦\\end{figure}¦\\begin{document}¦\\begin{abstract}¦\
                     \\documentclass¦\\item¦\\verb¦\\url¦\\href¦%¦$¦$$¦\\[¦\\]¦\\be¦\\ee¦\\iffalse¦\\ifa¦\\else¦\\fi¦\\def¦\\let¦#1¦\\newcommand¦\
                     \\input¦\\cite{a}¦\\footnote¦~¦\\bf¦=1¦\\MakeShortVerb|¦|¦\\par";
const TYPST: &str = "#f[¦#f(¦#[¦#¦#block[¦#heading[¦#footnote[¦#let a = ¦#show: ¦#include \"a\"¦*¦_¦`¦```¦$¦$ ¦= ¦/ ¦//¦/*¦*/¦@a¦@fig¦<a>¦\\¦;";
const REVIEW: &str =
    "@<b>{¦@<fn>{¦@<ruby>{¦@<href>{¦,¦@<m>$¦$¦=¦ * ¦ : ¦//note{¦//a{¦//list{¦//texequation{¦//}¦#@#";
const DOCX: &str = "§ ¦• ¦∑ ¦▍ ¦▦ ¦▤ ¦▣¦↵¦⁽¦⁾¦・¦■";

pub const FORMATS: [(Format, &str); 7] = [
    (Format::Plain, PLAIN),
    (Format::Markdown, MARKDOWN),
    (Format::Mdx, MARKDOWN),
    (Format::Latex, LATEX),
    (Format::Typst, TYPST),
    (Format::Review, REVIEW),
    (Format::Docx, DOCX),
];

pub fn assert_sound(source: &str, format: Format) {
    let (prose, mut end) = (Prose::parse(source, format.into()), 0);
    let part =
        |span: Span| source.get(span.start..span.end).unwrap_or_else(|| panic!("{format:?} {source:?}"));
    for (index, sentence) in prose.sentences.iter().enumerate() {
        assert!(end <= sentence.span.start && !part(sentence.span).is_empty(), "{format:?} {source:?}");
        assert!(index > 0 || sentence.marks.opens_section, "{format:?} {source:?}");
        end = sentence.span.end;
        for word in sentence.language.parse(prose.text(index)).words {
            part(prose.locate(index, word.span()));
        }
    }
    let (skipped, includes) =
        (prose.skipped.iter().map(|skipped| skipped.span), prose.includes.iter().map(|include| include.span));
    prose.comments.iter().copied().chain(skipped).chain(includes).for_each(|span| _ = part(span));
}

/// Text and one format's marks, in any order.
pub fn mangled(marks: &str, picks: &[(bool, prop::sample::Index)]) -> String {
    let pools: [Vec<&str>; 2] = [TEXT, marks].map(|pool| pool.split('¦').collect());
    picks.iter().map(|(is_mark, pick)| *pick.get(&pools[usize::from(*is_mark)])).collect()
}

proptest! {
    #![proptest_config(seeded(6000))]

    #[test]
    fn spans_are_in_bounds_ordered_and_disjoint(picks in prop::collection::vec(any::<(bool, prop::sample::Index)>(), 0..40)) {
        for (format, marks) in FORMATS {
            assert_sound(&mangled(marks, &picks), format);
        }
    }

    #[test]
    fn no_mangled_markup_loses_the_end_of_a_file(picks in prop::collection::vec(any::<(bool, prop::sample::Index)>(), 0..12)) {
        for (format, marks) in FORMATS {
            let source = format!("{}\n\nBats fly.\n\nOwls hunt.\n\nMice hide.\n", mangled(marks, &picks));
            let prose = Prose::parse(&source, format.into());
            let is_read = sentences(&prose).last().is_some_and(|last| last == "Mice hide.");
            let is_colophon = source.contains("底本：") && source.contains("入力：");
            prop_assert!(is_read || is_colophon, "{:?} {:?}", format, source);
        }
    }
}

/// Each of these takes minutes if one part of a reader looks through all the rest for each mark.
#[test]
fn marks_that_nest_or_never_match_are_read_in_linear_time() {
    for (first, then) in
        [("```\\", ""), ("1. ", " "), ("1. ", "\n"), (">", "[!a]"), ("[a]: ```", ""), ("(1 al.)", "")]
    {
        let source = format!("Owls hunt.\n\n{}{}\n\nMice hide.", first.repeat(200_000), then.repeat(200_000));
        let read = sentences(&Prose::parse(&source, Format::Markdown.into()));
        assert_eq!([&read[0], &read[read.len() - 1]], ["Owls hunt.", "Mice hide."], "{first}");
    }
}

/// Anything quadratic would take hours over these.
#[test]
fn every_mark_by_the_thousand_leaves_the_text_before_it() {
    for (format, marks) in FORMATS {
        for mark in TEXT.split('¦').chain(marks.split('¦')).filter(|mark| *mark != "\\begin{document}") {
            for unit in [mark.to_owned(), format!("{mark}a\n\n")] {
                let prose = Prose::parse(&format!("雨が降った。\n\n{}", unit.repeat(10_000)), format.into());
                assert_eq!(prose.text(0), "雨が降った。", "{format:?} {mark}");
            }
        }
    }
}
