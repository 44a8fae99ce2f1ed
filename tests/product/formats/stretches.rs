//! A source is read in stretches, and an edit keeps most of them. Neither may show in what is read.

use proptest::prelude::*;
use proptest::sample::Index;
use tsunagari::prose::Format::{self, *};
use tsunagari::prose::Prose;
use tsunagari::text::Span;

use super::mangled::{FORMATS, mangled};
use super::reading::outline;
use crate::support::seeded;

/// All that a caller can learn.
fn described(prose: &Prose) -> Vec<String> {
    let sentence = |index: usize| {
        let (sentence, text) = (prose.sentences[index], prose.text(index));
        let place = (
            sentence.span,
            prose.locate(index, Span::new(0, text.len())),
            prose.is_sealed(sentence.span.start),
        );
        format!("{:?}", (text, place, sentence.language, sentence.marks, prose.heading(index)))
    };
    let others = format!("{:?}", (&prose.comments, &prose.overlong, &prose.skipped, &prose.includes));
    (0..prose.sentences.len()).map(sentence).chain([others]).collect()
}

#[track_caller]
pub fn assert_seamless(source: &str, format: Format) {
    let read = |shortest: usize| described(&Prose::parse_in_stretches(source, format.into(), None, shortest));
    assert_eq!(read(1), read(usize::MAX), "{format:?} {source:?}");
}

#[test]
fn what_spans_paragraphs_is_read_as_if_in_one_stretch() {
    for (format, open, close) in [
        (Markdown, "```", "```"),
        (Markdown, "```{note}", "```"),
        (Markdown, "::: aside", ":::"),
        (Markdown, "<!--", "-->"),
        (Markdown, "<pre>", "</pre>"),
        (Markdown, "{% highlight c %}", "{% endhighlight %}"),
        (Markdown, "{{< note >}}", "{{< /note >}}"),
        (Markdown, "See [the owl][Barn  owl] and [mice].", "\n[barn owl]: a\n[mice]: b 'Mice'"),
        (Latex, "\\begin{figure}", "\\end{figure}"),
        (Latex, "\\begin{proof}", "\\end{proof}"),
        (Latex, "\\begin{multicols}{2}", "\\end{multicols}"),
        (Latex, "\\iffalse", "\\fi"),
        (Latex, "\\ifdraft", "\\fi"),
        (Latex, "{\\small", "}"),
        (Latex, "\\newcommand{\\hide}[1]{}", "\\hide{Not this.}"),
        (Latex, "\\title{Owls}", "\\begin{document}"),
        (Latex, "\\end{document}", ""),
        (Typst, "#proof[", "]"),
        (Typst, "#figure(caption: [", "])"),
        (Typst, "#{ [", "] }"),
        (Typst, "#let a = \"", "\""),
        (Typst, "```", "```"),
        (Typst, "/*", "*/"),
        (Typst, "$ a", "$ b $"),
        (Review, "//note{", "//}"),
        (Review, "//list[a][b]{", "//}"),
        (Plain, "1. Wait by the oak.", "2. Keep still."),
    ] {
        for (repeats, close) in [(1, close), (600, close), (1, ""), (600, "")] {
            let inside = "Bats fly.\n\nMoths flee.\n\n".repeat(repeats);
            assert_seamless(
                &format!("Owls hunt.\n\n{open}\n{inside}Larks sing.\n{close}\n\nMice hide.\n\nWe left.\n"),
                format,
            );
        }
    }
}

#[test]
fn a_typst_formula_left_open_does_not_take_the_prose_up_to_the_next_one() {
    let prose = Prose::parse("Owls hunt.\n\n$ a\n\nMice hide.\n\nSo $n$ falls.", Typst.into());
    assert!(outline(&prose).ends_with("Mice hide.¶So x falls."), "{}", outline(&prose));
}

#[test]
fn an_edit_reads_only_the_stretches_near_it_again() {
    for (format, typed) in
        [(Plain, "a"), (Markdown, "`"), (Latex, "$"), (Typst, "$"), (Typst, "$ "), (Review, "a")]
    {
        let old: String = (0..4000).map(|number| format!("Owl {number} hunts by night.\n\n")).collect();
        let (before, new) =
            (Prose::parse(&old, format.into()), old.replace("Owl 2000", &format!("Owl {typed}2000")));
        let after = Prose::parse_again(&new, format.into(), Some((&old, &before)));
        let is_kept = |&index: &usize| std::ptr::eq(before.text(index), after.text(index));
        assert!((0..4000).filter(is_kept).count() > 3500, "{format:?} {typed}");
    }
}

fn picks(most: usize) -> impl Strategy<Value = Vec<(bool, Index)>> {
    prop::collection::vec(any::<(bool, Index)>(), 0..most)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn reading_again_after_any_edits_equals_reading_afresh(
        paragraphs in prop::collection::vec(picks(3), 20..60),
        edits in prop::collection::vec((any::<Index>(), 0..30_usize, picks(3)), 1..6),
        shortest in 1..200_usize,
    ) {
        for (format, marks) in FORMATS {
            let read = |source: &str, previous: Option<(&str, &Prose)>| Prose::parse_in_stretches(source, format.into(), previous, shortest);
            let paragraph = |picks: &Vec<_>| mangled(marks, picks) + "The owls hunt by night.\n\nMice hide.\n\n";
            let mut source: String = paragraphs.iter().map(paragraph).collect();
            let mut prose = read(&source, None);
            for (place, length, typed) in &edits {
                let (mut edited, start) = (source.clone(), source.floor_char_boundary(place.index(source.len())));
                edited.replace_range(start..source.floor_char_boundary(start + length), &mangled(marks, typed));
                prose = read(&edited, Some((&source, &prose)));
                prop_assert_eq!(described(&prose), described(&read(&edited, None)), "{:?} {:?} {:?}", format, source, edited);
                source = edited;
            }
        }
    }
}
