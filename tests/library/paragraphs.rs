//! Paragraph advice, and what a newline means.

use proptest::prelude::*;
use serde_json::json;

use super::common::{JAPANESE, paragraphs, seeded, sentences};
use super::scorers::{Quick, Reader, closely, mentions, sound};
use super::support::{analyse, analyse_by, fixed, project};
use crate::analysis::Analysis;
use crate::close::Verdict;
use crate::config::Rule::{self, ParagraphBreak, ParagraphJoin};
use crate::language::word_key;
use crate::prose::Format;
use crate::scoring::Scorers;

/// The sentences that the advice is on.
fn advised(analysis: &Analysis, rule: Rule) -> Vec<&str> {
    let advice = analysis.advice().filter(|report| report.finding.rule == rule);
    advice.map(|report| analysis.essay.prose.text(report.sentence)).collect()
}

fn ready_to_break(probability: impl Fn(&str) -> f32 + Send + Sync + 'static) -> Scorers {
    closely(Reader::new(move |window, line| {
        let scores = Verdict::sound().scores.with(ParagraphBreak, probability(window.lines[line].text));
        Some(Verdict { scores, ..Verdict::default() })
    }))
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn accepting_any_proposed_break_leaves_the_others_on_offer(
        shuffled in Just(paragraphs(JAPANESE).concat()).prop_shuffle(),
        count in 16..30_usize,
        seed: u32,
    ) {
        let scorers = ready_to_break(move |text| (word_key(&format!("{seed}{text}")) % 1000) as f32 / 1000.0);
        let analysis = analyse_by(scorers.clone(), &shuffled[..count].concat());
        let proposed = advised(&analysis, ParagraphBreak);
        prop_assume!(proposed.len() > 1);
        for (accepted, report) in analysis.advice().enumerate() {
            let (mut others, divided) = (proposed.clone(), analyse_by(scorers.clone(), &fixed(&analysis, report)[0].1));
            others.remove(accepted);
            prop_assert_eq!(advised(&divided, ParagraphBreak), others);
        }
    }
}

#[test]
fn a_break_goes_before_a_signpost_and_never_just_after_one() {
    let filler = |topic: &str| {
        String::from_iter(
            (1..5).map(|number| format!("{topic}について、{number}番目の調査でも同じ結果が報告されている。")),
        )
    };
    let (signpost, next) = ("二つ目の理由は費用である。", "建設には大金がかかる。");
    let breaks = |signpost: &str| {
        let scorers = ready_to_break(move |text| {
            if text == next {
                0.99
            } else if text.contains("費用である") {
                0.3
            } else {
                0.01
            }
        });
        let text = format!("{}{signpost}{next}{}", filler("安全"), filler("予算"));
        advised(&analyse_by(scorers, &text), ParagraphBreak).concat()
    };
    assert_eq!(breaks("難しいのは費用である。"), next);
    assert_eq!(breaks(signpost), signpost);
}

#[test]
fn only_a_strong_joint_divides_a_paragraph_of_ordinary_length() {
    let text = paragraphs(JAPANESE)[2][3..10].concat();
    assert!((180..260).contains(&text.chars().count()));
    for (probability, expected) in [(0.9, 1), (0.3, 0)] {
        let scorers = ready_to_break(move |text| if text.starts_with("さて") { probability } else { 0.01 });
        assert_eq!(advised(&analyse_by(scorers, &text), ParagraphBreak).len(), expected);
    }
}

#[test]
fn a_wall_of_a_school_essays_length_is_divided_at_its_best_joint() {
    let text = paragraphs(JAPANESE)[2][..15].concat();
    assert!((400..480).contains(&text.chars().count()));
    let quick = Quick::new(|run, index| {
        sound().with(ParagraphBreak, if mentions(&run[index], "建て替え") { 0.3 } else { 0.05 })
    });
    assert_eq!(
        advised(&analyse_by(quick.alone(), &text), ParagraphBreak),
        ["さて、建て替えでいちばん問題になるのは費用である。"]
    );
}

#[test]
fn no_break_is_proposed_beside_a_tangent() {
    let text = paragraphs(JAPANESE)[2][..10].concat();
    for (tangent, expected) in [(0.01, 1), (0.95, 0)] {
        let quick = Quick::new(move |run, index| {
            let turns = mentions(&run[index], "建て替え");
            if turns { sound().with(ParagraphBreak, 0.9).with(Rule::OffTopic, tangent) } else { sound() }
        });
        assert_eq!(advised(&analyse_by(quick.alone(), &text), ParagraphBreak).len(), expected);
    }
}

#[test]
fn a_join_is_advised_only_where_it_has_a_fix() {
    let analysis = analyse(
        "雨が降った。\n\n川が増えた。\n\n```\n図\n```\n\n橋は無事だった。\n\n「渡ろう。」\n\nさて、昼だ。",
        Format::Markdown,
    );
    assert_eq!(advised(&analysis, ParagraphJoin), ["川が増えた。"]);
    assert!(
        fixed(&analysis, analysis.advice().next().unwrap())[0]
            .1
            .starts_with("雨が降った。川が増えた。\n\n```")
    );
    assert_eq!(advised(&analyse(JAPANESE, Format::Markdown), ParagraphJoin), [] as [&str; 0]);
}

#[test]
fn a_thesis_a_signpost_and_a_conclusion_keep_their_paragraphs() {
    let text = "私は賛成だ。\n\n費用が安い。工期も短い。\n\n話は変わる。\n\n第二に、駅に近い。道も広い。\n\nぜひ進めたい。";
    let never_breaks = Quick::new(|_, _| sound());
    assert_eq!(advised(&analyse_by(never_breaks.alone(), text), ParagraphJoin), ["話は変わる。"]);
}

#[test]
fn the_newline_setting_says_what_a_line_of_plain_text_is() {
    let read = |text: &str, newline: &str| {
        let project = project(Quick::usual().alone(), json!({ "newline": newline }));
        Analysis::once(text.to_owned(), Format::Plain, &project).unwrap()
    };
    let lines = "雨だ。\nしかし、出かけた。\nしかし、店は休みだった。\n";
    let counts =
        |analysis: Analysis| (analysis.essay.prose.paragraphs().count(), analysis.warnings().count());
    assert_eq!(counts(read(lines, "paragraph")), (3, 0));
    assert_eq!(counts(read(lines, "sentence")), (1, 1));
    let broken = "朝から雨が降っていた。\n昼には川の水が増えて\n橋が渡れなくなった。\n";
    assert_eq!(sentences(&read(broken, "wrap").essay.prose)[1], "昼には川の水が増えて橋が渡れなくなった。");
    assert_eq!(sentences(&read(broken, "sentence").essay.prose)[1], "昼には川の水が増えて");
}
