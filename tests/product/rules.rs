use tsunagari::config::Rule::{self, *};
use tsunagari::fixes;
use tsunagari::messages::Locale;
use tsunagari::prose::Format;
use tsunagari::text::apply;

use crate::support::{ENGLISH, Folder, JAPANESE, STRAY, analyse};

/// The text is marked ⟦thus⟧ wherever the rule should underline it.
#[track_caller]
fn check(rule: Rule, marked: &str) {
    let text = marked.replace(['⟦', '⟧'], "");
    let analysis = analyse(&text, Format::Markdown);
    let mut found = text.clone();
    for report in analysis.reports().iter().rev().filter(|report| report.finding.rule == rule) {
        found.insert(analysis.span(report).end, '⟧');
        found.insert(analysis.span(report).start, '⟦');
    }
    assert_eq!(found, marked);
}

fn warnings(text: &str) -> usize {
    analyse(text, Format::Markdown).warnings().count()
}

fn first_fix(text: &str, rule: Rule) -> String {
    let analysis = analyse(text, Format::Markdown);
    let report = analysis.reports().into_iter().find(|report| report.finding.rule == rule).unwrap();
    apply(text, &fixes::of(&analysis.essay, report.sentence, &report.finding)[0].edits)
}

#[test]
fn one_stray_sentence_gives_one_warning_and_sound_prose_none() {
    let english = "The recipe calls for two cups of flour, melted butter and a pinch of cinnamon.";
    for (sample, stray) in [(JAPANESE, STRAY), (ENGLISH, english)] {
        check(OffTopic, &sample.replace(stray, &format!("⟦{stray}⟧")));
        assert_eq!((warnings(sample), warnings(&sample.replace(stray, ""))), (1, 0));
    }
}

#[test]
fn a_change_of_register_alone_is_no_fault() {
    let mixed = JAPANESE
        .replace(STRAY, "")
        .replace("資料にたどり着ける。", "資料にたどり着けます。")
        .replace("負担ではない。", "負担ではありません。");
    assert_eq!(warnings(&mixed), 0);
}

#[test]
fn dialogue_short_texts_and_unfinished_sentences_are_left_alone() {
    assert_eq!(warnings(&JAPANESE.replace(STRAY, &format!("\n\n「{STRAY}」\n\n"))), 0);
    assert_eq!(warnings(&JAPANESE.replace(STRAY, &format!("\n\n> {STRAY}\n\n"))), 0);
    assert_eq!(warnings(&format!("図書館には本がある。司書が本を探す。{STRAY}")), 0);
    let clean = JAPANESE.replace(STRAY, "");
    let typing = analyse(&format!("{}サッカーのしあ", clean.trim_end()), Format::Markdown);
    assert_eq!(
        typing.essay.scores.split_last(),
        Some((&None, &analyse(&clean, Format::Markdown).essay.scores[..]))
    );
}

#[test]
fn a_sentence_from_another_paragraph_is_offered_its_place_back() {
    let (clean, moved) = (JAPANESE.replace(STRAY, ""), "校舎を改修すれば、費用は新築の半分ほどで済む。");
    let text = clean.replace(moved, "").replace("図書館があれば、", &format!("{moved}図書館があれば、"));
    let analysis = analyse(&text, Format::Markdown);
    let report = analysis.warnings().find(|report| analysis.span(report).of(&text) == moved).unwrap();
    assert!(
        fixes::of(&analysis.essay, report.sentence, &report.finding)
            .iter()
            .take(3)
            .any(|fix| apply(&text, &fix.edits) == clean)
    );
}

#[test]
fn connectives_keep_the_punctuation_and_capitals() {
    let first_insertion = |text: &str, index| {
        apply(text, &fixes::connectives(&analyse(text, Format::Markdown).essay, index)[0].edits)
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
        assert!(fixes::connectives(&analyse(text, Format::Markdown).essay, 1).is_empty(), "{text}");
    }
}

#[test]
fn a_connective_is_removed_only_where_the_sentence_stands_without_it() {
    for (opening, rest, fixed) in [
        ("However, ", "iPhones sold well.", Some("iPhones sold well.")),
        ("However, ", "p-values fell.", Some("p-values fell.")),
        ("However, ", "élan was lacking.", Some("Élan was lacking.")),
        ("But ", "dogs bark.", Some("Dogs bark.")),
        ("Thus ", "we left.", Some("We left.")),
        ("Hence ", "the name.", None),
        ("しかし", "店は休みだった。", Some("店は休みだった。")),
        ("また", "会いたい。", None),
    ] {
        let first = format!("{opening}{rest}{}", if opening.is_ascii() { " " } else { "" });
        let text = format!("{first}{opening}{rest}");
        let analysis = analyse(&text, Format::Markdown);
        let report = analysis.warnings().find(|report| report.finding.rule == RepeatedConnective).unwrap();
        let fix = fixes::of(&analysis.essay, 1, &report.finding).pop();
        assert_eq!(fix.map(|fix| apply(&text, &fix.edits)), fixed.map(|fixed| first + fixed));
    }
    check(RepeatedConnective, "Thus, we began. Thus far we have found nothing.");
    check(RepeatedConnective, "Yet it rained. Yet another storm came.");
    check(RepeatedConnective, "その結果、値が下がった。その結果を図に示す。");
}

#[test]
fn removal_is_the_last_fix_for_a_learned_warning() {
    let moved = "校舎を改修すれば、費用は新築の半分ほどで済む。";
    for text in [JAPANESE, ENGLISH, &JAPANESE.replace(moved, "").replace(STRAY, moved)] {
        let analysis = analyse(text, Format::Markdown);
        let report = analysis.warnings().next().unwrap();
        let fixes = fixes::of(&analysis.essay, report.sentence, &report.finding);
        let removal =
            fixes.iter().position(|fix| fix.title.render(Locale::English) == "Remove this sentence");
        assert!(fixes.len() > 1 && removal == Some(fixes.len() - 1), "{fixes:?}");
    }
}

#[test]
fn dangling_reference() {
    check(DanglingReference, "# 題\n\n⟦後者⟧は費用がかかる。前者は安い。");
    check(DanglingReference, "私は⟦前述⟧の案に反対だ。");
    check(DanglingReference, "- 新築\n- 改修\n\n後者は安い。");
    check(DanglingReference, "⟦As mentioned above⟧, the plan is costly.");
}

#[test]
fn broken_sequence() {
    let ending = "\n\n以上から、私は賛成する。町は動くべきだ。住民も待っている。時間はない。";
    check(BrokenSequence, &format!("⟦理由は三つあ⟧る。第一に、安い。第二に、近い。{ending}"));
    check(BrokenSequence, &format!("理由は三つある。第一に、安い。第二に、近い。最後に、広い。{ending}"));
    check(BrokenSequence, "私は賛成だ。費用が安い。⟦第二に、⟧駅に近い。");
    check(BrokenSequence, "私は賛成だ。まず、費用が安い。第二に、駅に近い。");
    check(BrokenSequence, &format!("⟦一つ目は⟧費用だ。{ending}"));
    check(BrokenSequence, "私は賛成だ。一つ目は費用だ。");
    check(BrokenSequence, "I agree. First, it is cheap. ⟦Third,⟧ it is near.");
    check(BrokenSequence, "I agree. First, it is cheap. Second, it is near.");
}

#[test]
fn repeated_connective() {
    check(RepeatedConnective, "雨だ。しかし、出かけた。⟦しかし⟧、店は休みだった。");
    check(RepeatedConnective, "雨だ。しかし、出かけた。\n\nしかし、店は休みだった。");
    assert_eq!(
        first_fix("It rained. However, we left. However, the shop was shut.", RepeatedConnective),
        "It rained. However, we left. The shop was shut."
    );
}

#[test]
fn repeated_sentence() {
    check(
        RepeatedSentence,
        "町の図書館は住民の学びを支えている。本も多い。⟦つまり、町の図書館は住民の学びを支えている。⟧",
    );
    check(RepeatedSentence, "東の図書館は住民の学びを支えている。西の図書館は住民の学びを支えている。");
    check(RepeatedSentence, "町の図書館は住民の学びを支える。町の図書館は住民の学びを支えない。");
}

#[test]
fn a_sentence_that_says_anything_else_is_no_repeat() {
    let repeats = |first: &str, second: &str| {
        let analysis = analyse(&format!("{first} {second}"), Format::Latex);
        analysis.warnings().any(|report| report.finding.rule == RepeatedSentence)
    };
    for (frame, one, other) in [
        ("The drug had @ effect on blood pressure in older patients.", "an", "no"),
        ("The drug @ safe for blood pressure in older patients.", "is", "isn't"),
        ("The drug was given to the older patients @ the evening meal.", "before", "after"),
        ("The drug @ lower blood pressure in the older patients.", "may", "must"),
        ("The drug lowered blood pressure in the older patients@", ".", "?"),
        ("The series converges quickly to its limit whenever @ holds.", "$x > 0$", "$x < 0$"),
        ("The measured error of the method is plotted in Figure @ below.", "\\ref{a}", "\\ref{b}"),
        ("The method of @ lowers the measured error of the model.", "\\citet{a}", "\\citet{b}"),
        ("The mean change in blood pressure was @ points.", "+5", "-5"),
        ("@ the drug lowered blood pressure in the older patients.", "However,", "Later,"),
        ("町の図書館は住民の学びを支えて@。", "いる", "いた"),
        ("町の図書館@住民の学びを支えている。", "は", "も"),
    ] {
        let (one, other) = (frame.replace('@', one), frame.replace('@', other));
        assert!(repeats(&one, &one) && !repeats(&one, &other), "{other}");
    }
    assert!(repeats(
        "The drug lowered blood pressure in patients.",
        "In short, the drug lowered\nblood pressure in patients."
    ));
}

#[test]
fn term_drift_is_there_when_switched_on() {
    let folder = Folder::new();
    folder.write("a.txt", "ローカライズには費用がかかる。ローカリゼーションは主に翻訳を指す。");
    assert!(!folder.run("check .").out.contains("term-drift"));
    folder.write("tsunagari.toml", "rules.term-drift = \"on\"");
    assert!(folder.run("check .").out.contains("term-drift"));
}

#[test]
fn a_break_after_every_sentence_gets_joins() {
    let choppy = JAPANESE.replace(STRAY, "").replace('。', "。\n\n").replace("\n\n\n\n", "\n\n");
    assert_eq!(first_fix(&choppy, ParagraphJoin).len(), choppy.len() - 2);
    assert!(analyse(JAPANESE, Format::Markdown).advice().all(|report| report.finding.rule == ParagraphBreak));
}

#[test]
fn comments_switch_rules_off_without_splitting_the_paragraph() {
    let with = |before: &str, after: &str| JAPANESE.replace(STRAY, &format!("{before}{STRAY}{after}"));
    let next = with("\n<!-- tsunagari-disable-next -->\n", "");
    assert_eq!(
        analyse(&next, Format::Markdown).essay.scores,
        analyse(JAPANESE, Format::Markdown).essay.scores
    );
    assert_eq!(warnings(&next), 0);
    assert_eq!(warnings(&with("<!-- tsunagari-disable-next term-drift -->", "")), 1);
    assert_eq!(warnings(&with("<!-- tsunagari-disable-next off-topik -->", "")), 1);
    assert_eq!(warnings(&with("<!--tsunagari-disable off-topic-->", "<!--tsunagari-enable-->")), 0);
    assert_eq!(warnings(&with("<!-- tsunagari-disable --><!-- tsunagari-enable -->", "")), 1);
    assert_eq!(warnings(&format!("{JAPANESE}\n<!-- tsunagari-disable-file -->\n")), 0);
    assert_eq!(warnings(&format!("{JAPANESE}\n```\n<!-- tsunagari-disable-file -->\n```\n")), 1);
    for (format, comment) in [(Format::Latex, "%"), (Format::Typst, "//"), (Format::Review, "#@#")] {
        let text = with(&format!("\n{comment} tsunagari-disable-next\n"), "").replace("# 町", "町");
        assert_eq!(analyse(&text, format).warnings().count(), 0, "{format:?}");
    }
}
