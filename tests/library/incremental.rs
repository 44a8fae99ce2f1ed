//! However a text was arrived at, its analysis equals a fresh one.

use std::sync::atomic::AtomicBool;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::common::client::Client;
use super::common::{ENGLISH, JAPANESE, seeded};
use super::scorers::{Quick, Reader, STRAY, closely};
use super::support::{URI, all_scores, project};
use crate::analysis::Analysis;
use crate::close::{Line, Verdict};
use crate::config::Rule;
use crate::language::{Relation, word_key};
use crate::prose::{Format, Marks};
use crate::scoring::Scorers;

const INSERTIONS: [&str; 18] = [
    "",
    "あ",
    "。",
    "𠮷",
    "✍️",
    "\r\n",
    "\r\n\r\n",
    "\n\n# 見出し\n\n",
    "\n\n- 項目\n\n",
    "「",
    "」",
    "*",
    STRAY,
    "しかし、雨だ。しかし、晴れた。",
    "。第二に、費用が安い。",
    "。第一に、町に近い。",
    ". It rained all day. ",
    "<!-- tsunagari-disable-next -->",
];

/// Cuts some bytes out, and then either types something there or pastes them elsewhere.
#[derive(Debug)]
struct Change {
    place: f64,
    length: usize,
    insertion: Option<&'static str>,
    destination: f64,
}

impl Change {
    fn apply(&self, text: &mut String) {
        let offset = |text: &str, share: f64| text.floor_char_boundary((share * text.len() as f64) as usize);
        let start = offset(text, self.place);
        let cut: String = text.drain(start..text.floor_char_boundary(start + self.length)).collect();
        match self.insertion {
            Some(insertion) => text.insert_str(start, insertion),
            None => text.insert_str(offset(text, self.destination), &cut),
        }
    }
}

fn changes() -> impl Strategy<Value = Vec<Change>> {
    let length = prop_oneof![Just(0), 0..9_usize, 0..900_usize];
    let insertion = prop::option::weighted(0.85, prop::sample::select(&INSERTIONS[..]));
    let change = (0.0..1.0, length, insertion, 0.0..1.0)
        .prop_map(|(place, length, insertion, destination)| Change { place, length, insertion, destination });
    prop::collection::vec(change, 1..12)
}

fn formats() -> impl Strategy<Value = Format> {
    prop::sample::select(&[Format::Markdown, Format::Plain][..])
}

fn long_text() -> String {
    let body = JAPANESE.split_once('\n').unwrap().1;
    format!("{JAPANESE}{}{}\n{ENGLISH}", body.replace("図書館", "美術館"), body.replace("\n\n", "\r\n\r\n"))
}

fn edited(previous: &Analysis, text: &str) -> Analysis {
    let (format, project) = (previous.essay.syntax.format, &previous.project);
    Analysis::new(text.to_owned(), format, project, Some(previous), &AtomicBool::new(false)).unwrap()
}

fn assert_fresh(analysis: &Analysis) {
    let (text, format) = (analysis.essay.source.clone(), analysis.essay.syntax.format);
    let fresh = Analysis::once(text, format, &analysis.project).unwrap();
    assert_eq!(analysis.reports(), fresh.reports());
    assert_eq!(analysis.review(), fresh.review());
    assert_eq!(all_scores(analysis), all_scores(&fresh));
}

/// Every verdict changes with anything in its window that the encoder is told.
fn capricious() -> Scorers {
    closely(Reader::new(|window, place| {
        let told = |line: &Line<'_>| {
            let Marks { opens_section, opens_paragraph, after_block, .. } = line.marks;
            let flags = [opens_section, opens_paragraph, after_block, line.closes_section];
            format!("{} {flags:?} {:?}", line.text, crate::close::told(line.quick).map(f32::to_bits))
        };
        let lines: String = window.lines.iter().map(told).collect();
        let whim = word_key(&format!("{place} {:?} {lines}", window.heading)) as usize;
        let (rule, partner) =
            (Rule::ALL[whim % Rule::ALL.len()], window.lines[(whim >> 8) % window.lines.len()].text);
        let relation = Relation::ALL[(whim >> 16) % Relation::ALL.len()];
        Some(Verdict::involving(rule, partner).reading_as(&[(relation, 0.8)]))
    }))
}

proptest! {
    #![proptest_config(seeded(30))]

    /// This runs the built-in quick scorers, whose stated reach it tests, and holds for any weights.
    #[test]
    fn the_quick_reading_after_random_edits(format in formats(), paper in prop::bool::weighted(0.2), changes in changes()) {
        let project = project(Scorers::default(), json!({ "model": paper.then_some("paper") }));
        let mut text = long_text();
        let mut analysis = Analysis::once(text.clone(), format, &project).unwrap();
        for change in changes {
            change.apply(&mut text);
            analysis = edited(&analysis, &text);
            assert_fresh(&analysis);
        }
    }

    #[test]
    fn the_close_reading_after_edits_that_cut_it_short(format in formats(), changes in changes()) {
        let mut text = long_text();
        let mut analysis = Analysis::once(text.clone(), format, &project(capricious(), Value::Null)).unwrap();
        prop_assert!(analysis.warnings().count() > 20);
        for change in changes {
            change.apply(&mut text);
            analysis = edited(&analysis, &text);
            let is_cut_short = change.destination < 0.5;
            let end = if is_cut_short { (2.0 * change.destination * analysis.essay.len() as f64) as usize } else { usize::MAX };
            analysis = analysis.settled(0..end, |_| {});
            if !is_cut_short {
                assert_fresh(&analysis);
            }
        }
        assert_fresh(&analysis.settled(0..usize::MAX, |_| {}));
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn the_server_once_it_has_settled(changes in changes()) {
        let shown = |client: &mut Client| (client.settled(URI), client.about("codeLens", URI, json!({})));
        let (mut client, mut text) = (Client::scored_by(capricious(), json!({})), long_text());
        client.open(URI, &text);
        for (version, change) in (2..).zip(changes) {
            change.apply(&mut text);
            client.change(URI, version, &Value::Null, &text);
            if change.destination < 0.6 {
                // Saving starts the close reading without its pause, for the next edit to cut short.
                client.save(URI);
                client.diagnostics(URI, version);
            }
            if change.destination < 0.2 {
                client.settled(URI);
            }
        }
        let mut fresh = Client::scored_by(capricious(), json!({}));
        fresh.open(URI, &text);
        prop_assert_eq!(shown(&mut client), shown(&mut fresh));
    }
}

#[test]
fn an_edit_parses_only_its_own_sentence_again() {
    let project = project(Quick::usual().alone(), Value::Null);
    let before = Analysis::once(JAPANESE.to_owned(), Format::Markdown, &project).unwrap();
    let after = edited(&before, &JAPANESE.replace("十二億", "十三億"));
    let is_new = |&index: &usize| !std::ptr::eq(before.essay.parsed(index), after.essay.parsed(index));
    assert_eq!((0..after.essay.len()).filter(is_new).count(), 1);
}
