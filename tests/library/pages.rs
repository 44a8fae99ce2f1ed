//! An essay's page, and the remarks that it shares with Word comments.

use regex::Regex;

use super::scorers::{Reader, closely};
use super::support::{analyse, analyse_by, project};
use crate::analysis::Analysis;
use crate::close::Verdict;
use crate::config::Rule::*;
use crate::feedback::{self, Kind};
use crate::flow_map;
use crate::language::Relation;
use crate::messages::Locale;
use crate::prose::Format;

fn page(analysis: &Analysis) -> String {
    flow_map::render(analysis, &feedback::with_fixes(analysis), "essay", Locale::English, None)
}

/// Each topic in the map's key, after its letter.
fn key(text: &str) -> Vec<String> {
    let (entry, page) = (
        Regex::new(r#"<li [^>]*data-letter="(.)">([^<]*)"#).unwrap(),
        page(&analyse(text, Format::Markdown)),
    );
    entry.captures_iter(&page).map(|found| format!("{} {}", &found[1], &found[2])).collect()
}

#[test]
fn the_page_opens_with_findings_and_places_then_outlines_then_maps() {
    let text = "The town has one library. It is small. Saturn has rings. That rule was changed.\n\nBuses are late. We should act.\n";
    let marks = [("Saturn", Verdict::of(OffTopic)), ("rule", Verdict::suspecting(DanglingReference, 0.4))];
    let analysis = analyse_by(closely(Reader::marking(marks)), text);
    let remarks = feedback::at_a_glance(&analysis);
    let listed = remarks.iter().filter(|remark| remark.kind != Kind::Advice);
    assert_eq!(
        Vec::from_iter(listed.map(|remark| (remark.kind, remark.report.sentence))),
        [(Kind::Warning, 2), (Kind::Question, 3)]
    );
    let page = page(&analysis);
    let mut rest = page.split_once("<main>").unwrap().1;
    for expected in [
        "Findings",
        r##"href="#s3""##,
        "Saturn has rings.",
        "Remove this sentence",
        "Places to reread",
        "What does “That rule” refer to?",
        "Name the thing",
        "Outline",
        "The town has one library.",
        "15 words",
        "Buses are late.",
        "6 words",
        "Flow map",
        r#"id="s3""#,
        r#"class="finding""#,
    ] {
        rest = rest.split_once(expected).expect(expected).1;
    }
    let comment = remarks[1].comment(&analysis, Locale::English);
    assert_eq!((comment.span.of(text), comment.paragraphs.len()), ("That rule was changed.", 2));
}

#[test]
fn topics_are_whole_noun_phrases_that_a_reader_would_name() {
    let japanese = "自分は毎日、古本市に行く。町は静かだ。古本市は自分の楽しみだ。市は毎日掃除をする。";
    assert_eq!(key(japanese), ["A 古本市"]);
    assert_eq!(key("バスが来た。バスに乗った。"), ["A バス"]);
    let english = "The eleven met at the bus station later. Later the eleven left. The bus station closed an hour later.";
    assert_eq!(key(english), ["A bus station"]);
}

#[test]
fn no_two_topics_share_a_letter() {
    let nouns = ["garden", "violin", "harbour", "tractor", "museum", "glacier", "lantern"];
    let text = nouns.map(|noun| format!("We saw the {noun}. We loved the {noun}. ")).concat();
    let letters: String = key(&text).iter().map(|entry| &entry[..1]).collect();
    assert_eq!(letters, "ABCDEFG");
}

#[test]
fn a_word_file_has_no_fixes_so_its_remedy_names_the_connective() {
    let text = "The town has one library. It is small. Buses are late. Therefore, trains are on time. We should act.\n";
    let scorers = closely(Reader::marking([(
        "Therefore",
        Verdict::of(WrongConnective).reading_as(&[(Relation::Contrast, 0.9)]),
    )]));
    let analysis =
        Analysis::once(text.into(), Format::Docx, &project(scorers, serde_json::Value::Null)).unwrap();
    let comment = feedback::with_fixes(&analysis)[0].comment(&analysis, Locale::English);
    assert_eq!(comment.paragraphs[1], "Try “However” instead, or no connective.");
}
