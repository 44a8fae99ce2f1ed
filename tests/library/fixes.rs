//! Which fixes are offered for a warning, and in what order.

use super::scorers::{Quick, Reader, closely, mentions, sound};
use super::support::{analyse, analyse_by, fixed};
use crate::close::Verdict;
use crate::config::Rule::*;
use crate::fixes;
use crate::language::Relation::*;
use crate::prose::Format;
use crate::scoring::Scorers;
use crate::text::apply;

const REMOVAL: &str = "Remove this sentence";
const TANGENT: &str = "The town has one library. Many children read there. Saturn has rings. The staff are kind.\n\n\
                       The roof leaks. Repairs are cheap. The council has money. We should act.";

/// The fixes for a text's only warning. Each is shown to leave none.
#[track_caller]
fn offered(scorers: &Scorers, text: &str) -> Vec<(String, String)> {
    let analysis = analyse_by(scorers.clone(), text);
    let [warning] = analysis.all_warnings()[..] else { panic!("{:?}", analysis.all_warnings()) };
    let fixes = fixed(&analysis, warning);
    for (title, text) in &fixes {
        assert_eq!(analyse_by(scorers.clone(), text).warnings().count(), 0, "{title}: {text}");
    }
    fixes
}

fn titles(fixes: &[(String, String)]) -> Vec<&str> {
    fixes.iter().map(|(title, _)| title.as_str()).collect()
}

#[test]
fn there_are_at_most_four_fixes_and_deletion_is_the_last() {
    let quick = Quick::new(|run, index| {
        let strays = mentions(&run[index], "Saturn") && mentions(&run[index - 1], "children");
        if strays { sound().with(OffTopic, 0.9) } else { sound() }
    });
    let fixes = offered(&quick.alone(), TANGENT);
    let [moves @ .., (last, without)] = &fixes[..] else { panic!("no fixes") };
    assert_eq!(
        (moves.len(), last.as_str(), without),
        (3, REMOVAL, &TANGENT.replace(" Saturn has rings.", ""))
    );
    assert!(moves.iter().all(|(_, text)| text.len() == TANGENT.len()), "{moves:?}");
}

#[test]
fn a_tangent_that_fits_nowhere_is_only_deleted_and_never_given_a_paragraph() {
    let tangent = |opens_paragraph: bool| {
        let mut verdict = if opens_paragraph { Verdict::sound() } else { Verdict::of(OffTopic) };
        verdict.scores = verdict.scores.with(ParagraphBreak, 0.99);
        verdict
    };
    let reader = Reader::new(move |window, line| {
        window.lines[line].text.contains("Saturn").then(|| tangent(window.lines[line].marks.opens_paragraph))
    });
    for scorers in [closely(reader), Quick::usual().alone()] {
        assert_eq!(titles(&offered(&scorers, TANGENT)), [REMOVAL]);
    }
}

#[test]
fn a_move_that_the_close_reading_would_still_warn_of_is_not_offered() {
    let home = "The roof leaks.";
    let text = TANGENT.replace("Saturn has rings.", "Rain gets in.");
    let stubborn = Reader::marking([("Rain", Verdict::involving(Misplaced, home))]);
    assert_eq!(titles(&offered(&closely(stubborn), &text)), [REMOVAL]);
    let content = Reader::new(move |window, line| {
        let is_astray = window.lines[line].text.contains("Rain") && window.lines[line - 1].text != home;
        is_astray.then(|| Verdict::involving(Misplaced, home))
    });
    assert_eq!(titles(&offered(&closely(content), &text)), ["Move after “The roof leaks.”", REMOVAL]);
}

#[test]
fn a_paragraphs_first_sentence_is_moved_back_at_either_depth() {
    let sound_text = TANGENT.replace(" Saturn has rings.", "");
    let text = sound_text.replace("The roof leaks. ", "").replace("money.", "money. The roof leaks.");
    let quick = Quick::new(|run, index| match (mentions(&run[index], "roof"), run[index].opens_paragraph) {
        (true, false) => sound().with(Misplaced, 0.9).with(ParagraphBreak, 0.3),
        _ => sound(),
    });
    let reader = Reader::new(|window, line| {
        let is_astray = window.lines[line].text.contains("roof") && !window.lines[line].marks.opens_paragraph;
        is_astray.then(|| Verdict::involving(Misplaced, "The staff are kind."))
    });
    for scorers in [quick.alone(), closely(reader)] {
        let fixes = offered(&scorers, &text);
        assert_eq!(titles(&fixes), ["Move before “Repairs are cheap.”", REMOVAL]);
        assert_eq!(fixes[0].1, sound_text);
    }
}

/// A sentence with these words follows as a result, and perhaps as an example. Only a result satisfies.
fn wanting_a_result(words: &'static str, needs_a_signal: bool) -> Scorers {
    closely(Reader::new(move |window, line| {
        let line = Some(&window.lines[line]).filter(|line| line.text.contains(words))?;
        let rule = match line.connective {
            Some(connective) => (connective.relation != Consequence).then_some(WrongConnective),
            None => needs_a_signal.then_some(MissingConnective),
        };
        Some(Verdict::of(rule?).reading_as(&[(Consequence, 0.5), (Example, 0.4)]))
    }))
}

#[test]
fn a_wrong_connective_is_replaced_or_dropped_where_that_ends_the_warning() {
    for (words, text, replaced, dropped) in [
        (
            "flooded",
            "It rained. However, the road flooded.",
            "It rained. As a result, the road flooded.",
            "It rained. The road flooded.",
        ),
        (
            "冠水",
            "雨が降った。しかし道が冠水した。",
            "雨が降った。そのため、道が冠水した。",
            "雨が降った。道が冠水した。",
        ),
        (
            "冠水",
            "雨が降った．しかし，道が冠水した．",
            "雨が降った．そのため，道が冠水した．",
            "雨が降った．道が冠水した．",
        ),
    ] {
        let results = |needs_a_signal: bool| {
            Vec::from_iter(
                offered(&wanting_a_result(words, needs_a_signal), text).into_iter().map(|fix| fix.1),
            )
        };
        assert_eq!(results(false), [replaced, dropped]);
        assert_eq!(results(true), [replaced]);
    }
    let fixes = offered(&wanting_a_result("flooded", false), "It rained. But the road flooded.");
    assert_eq!(titles(&fixes), ["Replace “But” with “As a result”", "Remove “But”"]);
}

#[test]
fn a_half_width_comma_goes_with_its_connective() {
    let fixes = offered(&wanting_a_result("冠水", false), "雨が降った｡しかし､道が冠水した｡");
    assert_eq!(
        [&fixes[0].1, &fixes[1].1],
        ["雨が降った｡そのため、道が冠水した｡", "雨が降った｡道が冠水した｡"]
    );
}

#[test]
fn a_connective_is_inserted_only_where_it_ends_the_warning() {
    let text = "It rained. The road flooded.";
    let inserted =
        ("Insert “As a result”".to_owned(), "It rained. As a result, the road flooded.".to_owned());
    assert_eq!(offered(&wanting_a_result("flooded", true), text), [inserted]);

    let leap = Verdict::of(MissingLink).reading_as(&[(Consequence, 0.9)]);
    assert_eq!(offered(&closely(Reader::marking([("flooded", leap)])), text), []);
}

#[test]
fn a_repeated_connective_is_dropped() {
    let fixes = offered(&Quick::usual().alone(), "It rained. However, we left. However, the shop was shut.");
    assert_eq!(
        fixes,
        [("Remove “However”".to_owned(), "It rained. However, we left. The shop was shut.".to_owned())]
    );
}

#[test]
fn only_the_writer_can_mend_a_contradiction_or_a_reference() {
    for verdict in [Verdict::involving(Contradiction, "It rained."), Verdict::of(DanglingReference)] {
        assert_eq!(
            offered(&closely(Reader::marking([("dry", verdict)])), "It rained. That day was dry."),
            []
        );
    }
}

#[test]
fn a_fix_far_into_a_long_text_is_tried_on_its_own_sentence() {
    let filler: String = (0..500).map(|number| format!("Train {number} left on time. ")).collect();
    let text = format!("{filler}It rained. However, the road flooded. {filler}");
    assert_eq!(
        titles(&offered(&wanting_a_result("flooded", true), &text)),
        ["Replace “However” with “As a result”"]
    );
}

#[test]
fn connectives_keep_the_punctuation_and_capitals() {
    let first_insertion = |text: &str, index| {
        apply(text, &fixes::insertions(&analyse(text, Format::Markdown).scored, index)[0].edits)
    };
    assert!(first_insertion("値は低い，と分かる．図は右にある．", 1).ends_with("，図は右にある．"));
    assert!(first_insertion("It rained. *The* road flooded.", 1).ends_with(", *the* road flooded."));
    assert!(first_insertion("We met Alice. Alice was late.", 1).ends_with(", Alice was late."));
    assert!(first_insertion("It rained. I left.", 1).ends_with(", I left."));
    assert!(first_insertion("We keep a dog. Dogs bark.", 1).ends_with(", dogs bark."));
    assert!(first_insertion("It rained. Don’t go.", 1).ends_with(", don’t go."));
    assert!(
        first_insertion("It is new. New York is not.\n\nWe saw it. Émile Zola left.", 3)
            .ends_with(", Émile Zola left.")
    );
}

#[test]
fn no_connective_is_offered_before_a_word_that_may_be_a_name() {
    for text in ["We travelled. Paris was cold.", "We travelled. May was wet.", "It is new. New York is not."]
    {
        assert!(fixes::insertions(&analyse(text, Format::Markdown).scored, 1).is_empty(), "{text}");
    }
}
