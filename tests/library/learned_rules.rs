//! What each learned rule says of the scores that it is given, and when it keeps quiet.

use serde_json::json;

use super::scorers::{Quick, Reader, STRAY, closely, mentions, sound};
use super::support::{all_scores, analyse, analyse_by, project, with_stray};
use crate::analysis::{Analysis, Report};
use crate::close::Verdict;
use crate::config::Rule::{self, *};
use crate::language::Relation::{self, *};
use crate::messages::Locale;
use crate::prose::Format;

const ENGLISH: &str =
    "The town has one library. Many children read there. @ The staff are kind. We should keep it.";
const JAPANESE: &str = "町には図書館が一つある。多くの子どもがそこで本を読む。@職員は親切だ。残すべきだ。";
const POLITE: &str =
    "町には図書館が一つあります。多くの子どもが本を読みます。@職員は親切です。残すべきです。";

/// The rule, the text with its underline marked ⟦thus⟧ and its related sentences ‹thus›, and the message.
type Warning = (Rule, String, String);

fn describe(analysis: &Analysis, report: &Report) -> Warning {
    let related = analysis.related(report).map(|other| (analysis.essay.span(other), '‹', '›'));
    let mut marks = Vec::from_iter(related.chain([(analysis.span(report), '⟦', '⟧')]));
    marks.sort_by_key(|(span, ..)| std::cmp::Reverse(span.start));
    let mut text = analysis.essay.source.clone();
    for (span, open, close) in marks {
        text.insert(span.end, close);
        text.insert(span.start, open);
    }
    (report.finding.rule, text, report.finding.message.render(Locale::English))
}

fn warnings(analysis: &Analysis) -> Vec<Warning> {
    analysis.warnings().map(|report| describe(analysis, report)).collect()
}

/// Puts a sentence in at the frame's @, and has the close reading give it a verdict.
fn judged(frame: &str, sentence: &str, verdict: Verdict) -> Analysis {
    let words = sentence.split('$').next().unwrap();
    analyse_by(closely(Reader::marking([(words, verdict)])), &frame.replace('@', sentence))
}

/// `marked` is a part of the text that holds all the marks.
#[track_caller]
fn assert_warns(analysis: &Analysis, rule: Rule, marked: &str, message: &str) {
    let bare = marked.replace(['⟦', '⟧', '‹', '›'], "");
    assert_eq!(
        warnings(analysis),
        [(rule, analysis.essay.source.replace(&bare, marked), message.to_owned())]
    );
}

#[track_caller]
fn assert_quiet(analysis: &Analysis) {
    assert_eq!(warnings(analysis), []);
}

fn relating(rule: Rule, relations: &[(Relation, f32)]) -> Verdict {
    Verdict::of(rule).reading_as(relations)
}

#[test]
fn off_topic_shows_both_neighbours_at_either_depth() {
    let (sentence, message) = ("Saturn has rings.", "This seems to leave the point of its paragraph.");
    let marked = "‹Many children read there.› ⟦Saturn has rings.⟧ ‹The staff are kind.›";
    assert_warns(&judged(ENGLISH, sentence, Verdict::of(OffTopic)), OffTopic, marked, message);
    assert_warns(&analyse(&ENGLISH.replace('@', sentence), Format::Markdown), OffTopic, marked, message);
}

#[test]
fn explaining_a_term_of_the_sentence_before_is_not_off_topic() {
    let frame = "町には図書館が一つある。今年からコンパンの教室も開いている。@職員は親切だ。残すべきだ。";
    for (sentence, count) in [
        ("コンパンというのは片面の太鼓だ。", 0),
        ("「コンパン」とは片面の太鼓のことだ。", 0),
        ("ガムランというのは打楽器の合奏だ。", 1),
        ("もとは土星にも輪がなかった。", 1),
    ] {
        assert_eq!(warnings(&judged(frame, sentence, Verdict::of(OffTopic))).len(), count, "{sentence}");
    }
}

#[test]
fn a_first_sentence_can_only_stray_from_its_heading() {
    let opening = |heading: &str, rule: Rule| {
        judged(&format!("{heading}@ The staff are kind."), "This plan is new.", Verdict::of(rule))
    };
    assert_eq!(warnings(&opening("# Libraries\n\n", OffTopic)).len(), 1);
    assert_quiet(&opening("", OffTopic));
    for rule in [Misplaced, MissingLink, DanglingReference] {
        assert_quiet(&opening("It rained.\n\n# Libraries\n\n", rule));
    }
}

#[test]
fn misplaced_names_the_place_if_it_knows_another() {
    let after = |home: &str| judged(ENGLISH, "It opened in May.", Verdict::involving(Misplaced, home));
    assert_warns(
        &after("The town has one library."),
        Misplaced,
        "‹The town has one library.› Many children read there. ⟦It opened in May.⟧",
        "This seems to belong after “The town has one library.”",
    );
    for home in ["Many children read there.", "No such sentence."] {
        let marked = "‹Many children read there.› ⟦It opened in May.⟧ ‹The staff are kind.›";
        assert_warns(&after(home), Misplaced, marked, "This may belong elsewhere.");
    }
}

#[test]
fn missing_link_quotes_the_sentence_before() {
    assert_warns(
        &judged(ENGLISH, "Taxes must rise.", Verdict::of(MissingLink)),
        MissingLink,
        "‹Many children read there.› ⟦Taxes must rise.⟧",
        "A step seems to be missing between “Many children read there.” and this.",
    );
}

#[test]
fn the_quick_reading_names_the_likeliest_of_its_three_faults() {
    for ([off_topic, misplaced, missing_link], expected) in [
        ([0.01, 0.01, 0.9], Some(MissingLink)),
        ([0.1, 0.8, 0.01], Some(Misplaced)),
        ([0.3, 0.4, 0.01], Some(Misplaced)),
        ([0.7, 0.1, 0.9], Some(OffTopic)),
        ([0.2, 0.2, 0.5], None),
    ] {
        let suspect =
            sound().with(OffTopic, off_topic).with(Misplaced, misplaced).with(MissingLink, missing_link);
        let quick =
            Quick::new(move |run, index| if mentions(&run[index], "taxes") { suspect } else { sound() });
        let found = warnings(&analyse_by(quick.alone(), &ENGLISH.replace('@', "Taxes must rise.")));
        assert_eq!(Vec::from_iter(found.iter().map(|warning| warning.0)), Vec::from_iter(expected));
    }
}

#[test]
fn a_jump_that_a_stray_neighbour_explains_gets_no_warning_of_its_own() {
    let quick =
        Quick::new(|run, index| match [index - 1, index].map(|place| mentions(&run[place], "Saturn")) {
            [_, true] => sound().with(OffTopic, 0.9),
            [true, _] => sound().with(MissingLink, 0.8),
            _ => sound(),
        });
    let found = warnings(&analyse_by(quick.alone(), &ENGLISH.replace('@', "Saturn has rings.")));
    assert!(matches!(found[..], [(OffTopic, ..)]), "{found:?}");
}

#[test]
fn wrong_connective_underlines_it_and_names_a_relation_that_is_likely_enough() {
    let (sentence, marked) = ("However, adults do too.", "‹Many children read there.› ⟦However⟧,");
    for (share, message) in [
        (0.7, "“However” promises a contrast, but this reads as a further point."),
        (0.3, "“However” promises a contrast, but none seems to follow."),
    ] {
        let analysis = judged(ENGLISH, sentence, relating(WrongConnective, &[(Addition, share)]));
        assert_warns(&analysis, WrongConnective, marked, message);
    }
    assert_warns(
        &judged(JAPANESE, "したがって、大人は来ない。", relating(WrongConnective, &[(Contrast, 0.7)])),
        WrongConnective,
        "‹多くの子どもがそこで本を読む。›⟦したがって⟧",
        "“したがって” promises a result, but this reads as a contrast.",
    );
}

#[test]
fn wrong_connective_needs_a_connective_and_another_relation() {
    for (sentence, likeliest) in [
        ("However, adults do not.", Contrast),
        ("However, adults do not.", Comparison),
        ("Adults do too.", Addition),
        ("In fact, adults do not.", Contrast),
        ("Thus far nobody has complained.", Addition),
    ] {
        assert_quiet(&judged(
            ENGLISH,
            sentence,
            relating(WrongConnective, &[(likeliest, 0.7), (Example, 0.2)]),
        ));
    }
}

#[test]
fn the_start_of_a_longer_word_is_no_wrong_connective() {
    for (sentence, count) in
        [("だが席が足りない。", 1), ("だがら席が足りない。", 0), ("だからって席は増えない。", 0)]
    {
        let analysis = judged(JAPANESE, sentence, relating(WrongConnective, &[(Example, 0.7)]));
        assert_eq!(warnings(&analysis).len(), count, "{sentence}");
    }
}

#[test]
fn missing_connective_names_one_or_two_in_the_essays_register() {
    let (english, japanese) = (
        "‹Many children read there.› ⟦Adults stay away.⟧",
        "‹多くの子どもがそこで本を読む。›⟦席が足りない。⟧",
    );
    for (frame, marked, relations, phrases) in [
        (ENGLISH, english, [(Contrast, 0.6), (Comparison, 0.3)], "“However” or “By contrast”"),
        (ENGLISH, english, [(Contrast, 0.8), (Comparison, 0.1)], "“However”"),
        (ENGLISH, english, [(Addition, 0.6), (Contrast, 0.3)], "“However”"),
        (JAPANESE, japanese, [(Consequence, 0.5), (Reason, 0.4)], "“そのため”"),
        (
            POLITE,
            "‹多くの子どもが本を読みます。›⟦席が足りません。⟧",
            [(Consequence, 0.8), (Example, 0.1)],
            "“ですから”",
        ),
    ] {
        let sentence = marked.split(['⟦', '⟧']).nth(1).unwrap();
        let message = format!("The argument turns here with no signal. {phrases} would show it.");
        assert_warns(
            &judged(frame, sentence, relating(MissingConnective, &relations)),
            MissingConnective,
            marked,
            &message,
        );
    }
}

#[test]
fn missing_connective_needs_a_turn_with_no_signal() {
    assert_quiet(&judged(ENGLISH, "But adults stay away.", relating(MissingConnective, &[(Contrast, 0.9)])));
    assert_quiet(&judged(ENGLISH, "Adults read there too.", relating(MissingConnective, &[(Addition, 0.9)])));
}

#[test]
fn contradiction_links_an_earlier_claim_of_the_writers_own() {
    let denying = |frame: &str, other: &str| {
        judged(frame, "The town has no books.", Verdict::involving(Contradiction, other))
    };
    assert_warns(
        &denying(ENGLISH, "The town has one library."),
        Contradiction,
        "‹The town has one library.› Many children read there. ⟦The town has no books.⟧",
        "This seems to conflict with “The town has one library.”",
    );
    assert_quiet(&denying(ENGLISH, "We should keep it."));
    assert_quiet(&denying(ENGLISH, "No such sentence."));
    let quoted = "「町には本が多い。」";
    let frame = format!("町長と話した。\n\n{quoted}\n\n@");
    let analysis = judged(&frame, "町には本がない。", Verdict::involving(Contradiction, quoted));
    assert_eq!(analysis.scored.partner(2, Contradiction), Some(1));
    assert_quiet(&analysis);
}

#[test]
fn dangling_reference_asks_about_the_phrase_that_has_no_antecedent() {
    for (frame, marked) in [
        (ENGLISH, "⟦That rule⟧ was changed."),
        (ENGLISH, "This library follows ⟦that rule⟧."),
        (ENGLISH, "This essay defends ⟦that rule⟧."),
        (ENGLISH, "We prefer ⟦the latter⟧."),
        (ENGLISH, "⟦She⟧ disagreed."),
        (JAPANESE, "⟦この計画⟧には反対だ。"),
        (JAPANESE, "この図書館は⟦その規則⟧に従う。"),
        (JAPANESE, "⟦後者⟧は高い。"),
    ] {
        let analysis = judged(frame, &marked.replace(['⟦', '⟧'], ""), Verdict::of(DanglingReference));
        let message = format!("What does “{}” refer to?", marked.split(['⟦', '⟧']).nth(1).unwrap());
        assert_warns(&analysis, DanglingReference, marked, &message);
    }
    for (frame, sentence) in [
        (ENGLISH, "Rules were changed."),
        (ENGLISH, "The author of this excerpt agrees."),
        (JAPANESE, "この作文では費用について述べる。"),
    ] {
        assert_quiet(&judged(frame, sentence, Verdict::of(DanglingReference)));
    }
}

fn restating(earlier: &str, sentence: &str) -> Analysis {
    let frame = if earlier.is_ascii() { "We went to look. ¤ @" } else { "見学に行った。¤@" };
    judged(&frame.replace('¤', earlier), sentence, Verdict::involving(RepeatedSentence, earlier))
}

#[test]
fn a_paraphrase_is_shown_beside_its_original() {
    for (earlier, space, sentence) in [
        ("Many children read there.", " ", "Lots of young people enjoy books in the building."),
        ("多くの子どもが本を読む。", "", "読書を楽しんでいる児童は大勢いる。"),
    ] {
        let (marked, message) =
            (format!("‹{earlier}›{space}⟦{sentence}⟧"), format!("This seems to add nothing to “{earlier}”"));
        assert_warns(&restating(earlier, sentence), RepeatedSentence, &marked, &message);
    }
}

#[test]
fn a_paraphrase_that_says_anything_else_is_no_repeat() {
    let (english, japanese) =
        ("Many children read books there after school.", "多くの子どもが放課後に本を読む。");
    let cases = [
        (english, "Lots of young people do not enjoy stories in the building."),
        (english, "Lots of young people don’t enjoy stories in the building."),
        (english, "About 300 young people enjoy stories in the building."),
        (english, "Lots of young people enjoy stories with Alice in the building."),
        (english, "Lots of young people enjoy stories in the building when $t > 3$."),
        (english, "Few children read books there after school."),
        (english, "Many children read books there before school."),
        (english, "Few children read books there before school."),
        (japanese, "読書を楽しんでいる児童は大勢はいない。"),
        (japanese, "読書を楽しんでいる児童は大勢はいません。"),
        (japanese, "読書を楽しんでいる児童は三百人いる。"),
        (japanese, "多くの大人が放課後に本を読む。"),
    ];
    let is_called_a_repeat =
        |(earlier, sentence): &&(&str, &str)| !warnings(&restating(earlier, sentence)).is_empty();
    assert_eq!(Vec::from_iter(cases.iter().filter(is_called_a_repeat)), [] as [&(&str, &str); 0]);
    let later = Verdict::involving(RepeatedSentence, "The staff are kind.");
    assert_quiet(&judged(ENGLISH, "Those who work in the building treat everyone well.", later));
}

#[test]
fn one_changed_word_in_another_order_is_no_repeat() {
    assert_quiet(&restating(
        "Many children read books there after school.",
        "After school, few children read books there.",
    ));
    assert_quiet(&restating("多くの子どもが放課後に本を読む。", "放課後に、多くの大人が本を読む。"));
}

#[test]
fn a_number_in_words_is_no_repeat() {
    assert_quiet(&restating(
        "Many children read there.",
        "About forty young people enjoy stories in the building.",
    ));
}

#[test]
fn a_fault_that_its_likeliest_rule_cannot_explain_takes_the_next_name() {
    let mut verdict = Verdict::of(Contradiction);
    verdict.scores = verdict.scores.with(DanglingReference, 0.6).with(OffTopic, 0.4);
    let found = warnings(&judged(ENGLISH, "That rule was changed.", verdict));
    assert!(matches!(found[..], [(DanglingReference, ..)]), "{found:?}");
}

#[test]
fn a_rule_with_no_threshold_speaks_only_in_the_review() {
    let reader = Reader::marking([("Taxes", Verdict::of(MissingLink))]).unsure_of(MissingLink);
    let analysis = analyse_by(closely(reader), &ENGLISH.replace('@', "Taxes must rise."));
    assert_quiet(&analysis);
    let [place] = &analysis.review()[..] else { panic!("one place") };
    let (rule, _, question) = describe(&analysis, place);
    assert_eq!(
        (rule, &*question),
        (MissingLink, "Will a reader see how this follows from “Many children read there.”?")
    );
}

#[test]
fn sensitivity_chooses_the_threshold_at_either_depth() {
    const SUSPECTS: [(&str, f32); 3] = [("試算", 0.9), ("郷土", 0.6), ("講演", 0.4)];
    let quick = || {
        Quick::new(|run, index| {
            let suspect = SUSPECTS.iter().find(|(word, _)| mentions(&run[index], word));
            suspect.map_or_else(sound, |&(_, probability)| sound().with(OffTopic, probability))
        })
    };
    let reader = || {
        Reader::marking(
            SUSPECTS.map(|(words, probability)| (words, Verdict::suspecting(OffTopic, probability))),
        )
    };
    for scorers in [quick().alone(), closely(reader())] {
        let count = |sensitivity: &str| {
            let project = project(scorers.clone(), json!({ "sensitivity": sensitivity }));
            Analysis::once(with_stray(), Format::Markdown, &project).unwrap().warnings().count()
        };
        assert_eq!(["low", "normal", "high"].map(count), [1, 2, 3]);
    }
}

#[test]
fn dialogue_short_texts_and_unfinished_sentences_are_left_alone() {
    let count = |text: &str| analyse(text, Format::Markdown).warnings().count();
    assert_eq!(count(&JAPANESE.replace('@', STRAY)), 1);
    assert_eq!(count(&JAPANESE.replace('@', &format!("\n\n「{STRAY}」\n\n"))), 0);
    assert_eq!(count(&JAPANESE.replace('@', &format!("\n\n> {STRAY}\n\n"))), 0);
    assert_eq!(count(&format!("図書館には本がある。司書が本を探す。{STRAY}")), 0);
    let clean = JAPANESE.replace('@', "");
    let typing = analyse(&format!("{clean}土星のわ"), Format::Markdown);
    assert_quiet(&typing);
    assert_eq!(all_scores(&typing)[..4], all_scores(&analyse(&clean, Format::Markdown)));
}

#[test]
fn a_list_item_may_be_off_topic_but_need_not_follow_from_the_one_before() {
    let frame = "The town has one library. Many children read there.\n\n- The staff are kind to them.\n- @\n";
    let rules = |rule: Rule| {
        let analysis = judged(frame, "My cat sleeps all day long.", Verdict::of(rule));
        Vec::from_iter(analysis.warnings().map(|warning| warning.finding.rule))
    };
    assert_eq!((rules(OffTopic), rules(MissingLink)), (vec![OffTopic], vec![]));
}
