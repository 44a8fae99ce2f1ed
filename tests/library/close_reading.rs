//! The close reading in the server.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::common::client::{Client, range};
use super::common::{JAPANESE, REPEAT};
use super::scorers::{Reader, closely};
use super::support::{URI, codes, with_stray};
use crate::close::Verdict;
use crate::config::Rule;

const LEAP: &str = "Taxes must rise.";
/// Longer than the pause before a close reading.
const REST: Duration = Duration::from_millis(600);

/// One section, with a sentence on each line and leaps on these lines.
fn timetable(lines: usize, leaps: &[usize]) -> String {
    let line = |number: usize| match leaps.contains(&number) {
        true => format!("Taxes must rise by {number}.\n"),
        false => format!("Train {number} left on time.\n"),
    };
    (0..lines).map(line).collect()
}

fn finding_leaps() -> Arc<Reader> {
    Arc::new(Reader::marking([("Taxes", Verdict::of(Rule::MissingLink))]))
}

fn start(reader: &Arc<Reader>, settings: Value) -> Client {
    let capabilities = json!({ "window": { "workDoneProgress": true }, "workspace": { "codeLens": { "refreshSupport": true } } });
    Client::scored_by(
        closely(Arc::clone(reader)),
        json!({ "capabilities": capabilities, "initializationOptions": settings }),
    )
}

fn lines(diagnostics: &[Value]) -> Vec<u64> {
    diagnostics.iter().map(|diagnostic| diagnostic["range"]["start"]["line"].as_u64().unwrap()).collect()
}

/// The diagnostics of each publication for `URI` that no test has waited for.
fn publications(client: &mut Client) -> Vec<Value> {
    client.catch_up();
    let ours = client.drain().into_iter().filter(|message| message["params"]["uri"] == URI);
    ours.map(|mut message| message["params"]["diagnostics"].take()).collect()
}

#[test]
fn a_key_gets_its_diagnostics_while_a_window_is_being_read() {
    let reader = finding_leaps();
    let mut client = start(&reader, json!({}));
    reader.gate.shut();
    assert_eq!(codes(&client.open(URI, &format!("{JAPANESE}\nIt rained. {LEAP}"))), ["repeated-sentence"]);
    reader.gate.await_a_scorer();
    client.change(URI, 2, &range(4, 69, 69 + REPEAT.chars().count()), "");
    assert_eq!(client.diagnostics(URI, 2), [] as [Value; 0]);
    assert_eq!(client.about("codeLens", URI, json!({})).as_array().unwrap().len(), 1);
    reader.gate.open();
    assert_eq!(codes(&client.diagnostics(URI, 2)), ["missing-link"]);
}

#[test]
fn an_edited_sentence_loses_its_finding_and_the_others_keep_theirs() {
    let reader = finding_leaps();
    let mut client = start(&reader, json!({}));
    client.open(URI, &timetable(10, &[2, 3, 7]));
    assert_eq!(lines(&client.settled(URI)), [2, 3, 7]);
    reader.gate.shut();
    client.change(URI, 2, &range(3, 6, 10), "may");
    assert_eq!(lines(&client.diagnostics(URI, 2)), [2, 7]);
    client.change(URI, 3, &range(1, 0, 0), "Buses were late.\n");
    assert_eq!(lines(&client.diagnostics(URI, 3)), [3, 8]);
    reader.gate.open();
    assert_eq!(lines(&client.settled(URI)), [3, 4, 8]);
}

#[test]
fn no_quick_warning_is_ever_shown_at_close_depth() {
    let reader = finding_leaps();
    assert_eq!(codes(&start(&reader, json!({ "depth": "quick" })).open(URI, &with_stray())), ["off-topic"]);
    let mut client = start(&reader, json!({}));
    client.open_unawaited(URI, &with_stray());
    client.settled(URI);
    client.change(URI, 2, &range(4, 69, 69), "遠い");
    client.settled(URI);
    assert_eq!(publications(&mut client), [json!([]), json!([])]);
}

#[test]
fn the_nearest_window_is_read_first_and_only_changed_ones_are_read_again() {
    let reader = finding_leaps();
    let mut client = start(&reader, json!({}));
    let numbers = |window: &Vec<String>| -> Vec<usize> {
        window.iter().map(|text| text.split(' ').nth(1).unwrap().parse().unwrap()).collect()
    };
    reader.gate.shut();
    client.open(URI, &timetable(200, &[]));
    client.change(URI, 2, &range(150, 10, 14), "went");
    client.diagnostics(URI, 2);
    reader.gate.open();
    client.settled(URI);
    let read: Vec<Vec<usize>> = reader.windows_read().iter().map(numbers).collect();
    assert!(read.len() > 15 && read[0].contains(&150) && read[read.len() - 1].contains(&0), "{read:?}");

    client.change(URI, 3, &range(40, 9, 13), "went");
    client.settled(URI);
    let read: Vec<Vec<usize>> = reader.windows_read().iter().map(numbers).collect();
    assert!(read[0].contains(&40) && read.concat().iter().all(|number| number.abs_diff(40) < 30), "{read:?}");
    assert!(read.len() <= 4, "{read:?}");
}

#[test]
fn nothing_is_read_at_rest() {
    let reader = finding_leaps();
    let mut client = start(&reader, json!({}));
    client.open(URI, &timetable(40, &[5]));
    client.settled(URI);
    assert!(!reader.windows_read().is_empty());
    client.drain();
    std::thread::sleep(REST);
    assert_eq!(client.drain(), [] as [Value; 0]);
    client.save(URI);
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "tsunagari": { "sensitivity": "low" } } }),
    );
    assert_eq!(lines(&client.settled(URI)), [5]);
    assert_eq!(reader.windows_read().len(), 0);
}

#[test]
fn nothing_is_read_at_quick_depth_or_with_the_papers_model() {
    for settings in [json!({ "depth": "quick" }), json!({ "model": "paper" })] {
        let reader = finding_leaps();
        let mut client = start(&reader, settings);
        client.open(URI, &timetable(10, &[5]));
        client.settled(URI);
        assert_eq!(reader.windows_read().len(), 0);
        client.notify("workspace/didChangeConfiguration", json!({ "settings": { "tsunagari": {} } }));
        assert_eq!((lines(&client.settled(URI)), reader.windows_read().len()), (vec![5], 1));
    }
}

#[test]
fn progress_is_shown_on_a_long_document_only() {
    let reader = finding_leaps();
    let mut client = start(&reader, json!({}));
    client.open("untitled:short", &timetable(20, &[]));
    client.settled("untitled:short");
    assert!(client.drain().iter().all(|message| message["method"] != "window/workDoneProgress/create"));

    reader.gate.shut();
    client.open(URI, &timetable(200, &[]));
    let token = client.next("window/workDoneProgress/create")["token"].take();
    let begun = client.next("$/progress");
    assert!(
        begun["token"] == token
            && begun["value"]["kind"] == "begin"
            && begun["value"]["title"] == "Reading closely"
    );
    reader.gate.open();
    let reports = std::iter::repeat_with(|| client.next("$/progress")["value"].take());
    let percentages =
        reports.take_while(|value| value["kind"] != "end").map(|value| value["percentage"].as_u64());
    let percentages: Vec<Option<u64>> = percentages.collect();
    assert!(percentages.is_sorted() && percentages.last() == Some(&Some(100)), "{percentages:?}");
}

#[test]
fn lenses_are_refreshed_when_the_close_reading_changes_the_advice() {
    let ready =
        Verdict { scores: Verdict::sound().scores.with(Rule::ParagraphBreak, 0.99), ..Verdict::default() };
    let reader = Arc::new(Reader::marking([("校舎には", ready)]));
    let mut client = start(&reader, json!({}));
    reader.gate.shut();
    client.open(URI, JAPANESE);
    assert!(client.about("codeLens", URI, json!({})).to_string().contains("さて"));
    reader.gate.open();
    client.next("workspace/codeLens/refresh");
    client.settled(URI);
    let lenses = client.about("codeLens", URI, json!({})).to_string();
    assert!(lenses.contains("校舎には") && !lenses.contains("さて"), "{lenses}");
}

#[test]
fn closing_in_mid_reading_stops_it_and_leaves_no_findings() {
    let reader = finding_leaps();
    let mut client = start(&reader, json!({}));
    reader.gate.shut();
    client.open(URI, &timetable(200, &[2]));
    reader.gate.await_a_scorer();
    let review = json!({ "command": "tsunagari.review", "arguments": [{ "uri": URI }] });
    let pending = client.ask("workspace/executeCommand", review);
    client.close(URI);
    assert_eq!(client.response(pending).get("result"), Some(&Value::Null));
    client.wait(|message| message["params"]["value"]["kind"] == "end");
    reader.gate.open();

    // Its turn comes only when the closed document's is over.
    client.open("untitled:next", &timetable(3, &[]));
    client.settled("untitled:next");
    assert_eq!(Vec::from_iter(reader.windows_read().iter().map(Vec::len)), [3]);
    assert_eq!(publications(&mut client), [json!([])]);
}

#[test]
fn a_book_does_not_hold_up_an_essay() {
    const CHAPTERS: usize = 500;
    let reader = Arc::new(Reader::new(|window, line| {
        if window.heading.is_some() {
            std::thread::sleep(Duration::from_millis(20));
        }
        (window.lines[line].text == LEAP).then(|| Verdict::of(Rule::MissingLink))
    }));
    let mut client = start(&reader, json!({}));
    reader.gate.shut();
    client.open("untitled:book", &"# Chapter\n\nIt rained. We left.\n\n".repeat(CHAPTERS));
    reader.gate.await_a_scorer();
    client.open(URI, &format!("It rained. {LEAP}"));
    reader.gate.open();
    assert_eq!(codes(&client.diagnostics(URI, 1)), ["missing-link"]);
    let read = reader.windows_read();
    let chapters_before = read.iter().position(|window| window[1] == LEAP).unwrap();
    assert!((1..CHAPTERS / 2).contains(&chapters_before), "{chapters_before}");
}

#[test]
fn on_save_mode_shows_close_findings_only_on_opening_and_saving() {
    let mut client = start(&finding_leaps(), json!({ "run": "save" }));
    client.open(URI, &timetable(10, &[2]));
    assert_eq!(lines(&client.diagnostics(URI, 1)), [2]);
    client.change(URI, 2, &Value::Null, &timetable(10, &[7]));
    client.settled(URI);
    assert_eq!(publications(&mut client), [] as [Value; 0]);
    client.save(URI);
    assert_eq!(lines(&client.diagnostics(URI, 2)), [7]);

    client.change(URI, 3, &Value::Null, &timetable(10, &[4]));
    client.save(URI);
    assert_eq!(lines(&client.settled(URI)), [4]);
}

fn panicking_on_the_stray() -> Arc<Reader> {
    Arc::new(Reader::new(|window, line| {
        assert!(!window.lines[line].text.contains("土星"), "this panic is meant");
        window.lines[line].text.contains("Taxes").then(|| Verdict::of(Rule::MissingLink))
    }))
}

#[test]
fn a_panic_in_the_close_reading_is_announced_and_costs_nothing_else() {
    let mut client = start(&panicking_on_the_stray(), json!({}));
    client.open(URI, &format!("{JAPANESE}土星が見えた。"));
    let shown = client.settled(URI);
    assert_eq!(codes(&shown), ["repeated-sentence", "notice"]);
    assert!(shown[1]["message"].as_str().unwrap().contains("close reading failed"));
    client.open("untitled:other", &timetable(5, &[2]));
    assert_eq!(lines(&client.settled("untitled:other")), [2]);
    client.change(URI, 2, &Value::Null, &timetable(5, &[3]));
    assert_eq!(lines(&client.settled(URI)), [3]);
}

#[test]
fn a_panic_in_the_close_reading_waits_for_a_save_like_any_finding() {
    let mut client = start(&panicking_on_the_stray(), json!({ "run": "save" }));
    client.open(URI, JAPANESE);
    client.change(URI, 2, &Value::Null, &with_stray());
    assert_eq!(codes(&client.settled(URI)), ["repeated-sentence"]);
    client.save(URI);
    assert_eq!(codes(&client.settled(URI)), ["notice"]);
}
