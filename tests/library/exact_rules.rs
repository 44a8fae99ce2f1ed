//! The rules that need no model, and the comments that switch rules off.

use super::scorers::STRAY;
use super::support::{all_scores, analyse, fixed, with_stray};
use crate::config::Rule::{self, *};
use crate::prose::Format;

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

#[test]
fn a_connective_is_removed_only_where_the_sentence_stands_without_it() {
    for (opening, rest, bare) in [
        ("However, ", "iPhones sold well.", Some("iPhones sold well.")),
        ("However, ", "p-values fell.", Some("p-values fell.")),
        ("However, ", "élan was lacking.", Some("Élan was lacking.")),
        ("But ", "dogs bark.", Some("Dogs bark.")),
        ("Thus ", "we left.", Some("We left.")),
        ("Hence ", "the name.", None),
        ("しかし", "店は休みだった。", Some("店は休みだった。")),
        ("そこで", "会いたい。", None),
    ] {
        let first = format!("{opening}{rest}{}", if opening.is_ascii() { " " } else { "" });
        let text = format!("{first}{opening}{rest}");
        let analysis = analyse(&text, Format::Markdown);
        let report = analysis.warnings().find(|report| report.finding.rule == RepeatedConnective).unwrap();
        assert_eq!(fixed(&analysis, report).pop().map(|(_, text)| text), bare.map(|bare| first + bare));
    }
    check(RepeatedConnective, "Thus, we began. Thus far we have found nothing.");
    check(RepeatedConnective, "Yet it rained. Yet another storm came.");
    check(RepeatedConnective, "その結果、値が下がった。その結果を図に示す。");
}

#[test]
fn an_addition_is_repeated_only_the_third_time() {
    check(RepeatedConnective, "寺は広い。また、庭がある。また、池もある。");
    check(RepeatedConnective, "寺は広い。また、庭がある。また、池もある。⟦また⟧、塔も立つ。");
    check(RepeatedConnective, "寺は広い。また、庭がある。\n\nまた、池もある。また、塔も立つ。");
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
    check(BrokenSequence, "I agree. The primary reason is its price. Second, it is near.");
    check(BrokenSequence, "私は賛成だ。主な理由は費用だ。第二に、駅に近い。");
}

#[test]
fn repeated_connective() {
    check(RepeatedConnective, "雨だ。しかし、出かけた。⟦しかし⟧、店は休みだった。");
    check(RepeatedConnective, "雨だ。しかし、出かけた。\n\nしかし、店は休みだった。");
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
fn comments_switch_rules_off_without_splitting_the_paragraph() {
    let essay = with_stray();
    let with = |before: &str, after: &str| essay.replace(STRAY, &format!("{before}{STRAY}{after}"));
    let next = with("\n<!-- tsunagari-disable-next -->\n", "");
    assert_eq!(all_scores(&analyse(&next, Format::Markdown)), all_scores(&analyse(&essay, Format::Markdown)));
    assert_eq!(warnings(&next), 0);
    assert_eq!(warnings(&with("<!-- tsunagari-disable-next term-drift -->", "")), 1);
    assert_eq!(warnings(&with("<!-- tsunagari-disable-next off-topik -->", "")), 1);
    assert_eq!(warnings(&with("<!--tsunagari-disable off-topic-->", "<!--tsunagari-enable-->")), 0);
    assert_eq!(warnings(&with("<!-- tsunagari-disable --><!-- tsunagari-enable -->", "")), 1);
    assert_eq!(warnings(&format!("{essay}\n<!-- tsunagari-disable-file -->\n")), 0);
    assert_eq!(warnings(&format!("{essay}\n```\n<!-- tsunagari-disable-file -->\n```\n")), 1);
    for (format, comment) in [(Format::Latex, "%"), (Format::Typst, "//"), (Format::Review, "#@#")] {
        let text = with(&format!("\n{comment} tsunagari-disable-next\n"), "").replace("# 町", "町");
        assert_eq!(analyse(&text, format).warnings().count(), 0, "{format:?}");
    }
}
