//! The places to reread.

use serde_json::{Value, json};

use super::common::client::{Client, range};
use super::scorers::{Reader, closely};
use super::support::{URI, analyse_by, codes};
use crate::close::Verdict;
use crate::config::Rule::*;
use crate::scoring::Scorers;

const TEXT: &str = "The town has one library.\nTaxes must rise.\nSaturn has rings.\nThat rule was changed.\nBuses are late.\nWe should act.\n";

/// Only the leap is sure enough to underline.
fn doubting() -> Scorers {
    closely(Reader::marking([
        ("Taxes", Verdict::of(MissingLink)),
        ("Saturn", Verdict::suspecting(OffTopic, 0.3)),
        ("rule", Verdict::suspecting(DanglingReference, 0.4)),
        ("Buses", Verdict::suspecting(Misplaced, 0.2)),
    ]))
}

fn places(text: &str) -> Vec<usize> {
    analyse_by(doubting(), text).review().iter().map(|place| place.sentence).collect()
}

#[test]
fn an_essay_gets_three_places_and_a_long_document_three_for_each_section() {
    assert_eq!(places(TEXT), [1, 3, 2]);
    assert_eq!(places(&format!("{TEXT}\n# More\n\n{TEXT}")), [1, 7, 3]);
    let book = places(&format!("# Chapter\n\n{TEXT}\n").repeat(11));
    assert_eq!((book.len(), &book[..6]), (33, &[1, 3, 2, 7, 9, 8][..]));
}

#[test]
fn what_is_sound_or_switched_off_is_no_place() {
    assert_eq!(places("The town has one library. We should act."), [] as [usize; 0]);
    assert_eq!(places(&TEXT.replace("Taxes", "<!-- tsunagari-disable-next -->\nTaxes")), [3, 2, 4]);
}

#[test]
fn the_command_lists_the_places_and_shows_each_until_it_is_edited() {
    let mut client = Client::scored_by(doubting(), json!({}));
    client.open(URI, TEXT);
    let places = client.command("review", URI);
    let question = "What does “That rule” refer to?";
    assert_eq!(places.as_array().unwrap().len(), 3);
    assert_eq!(
        places[1],
        json!({ "range": range(3, 0, 9), "rule": "dangling-reference", "message": question, "excerpt": "That rule was changed." })
    );
    let shown = client.settled(URI);
    assert_eq!(codes(&shown), ["missing-link", "review", "review"]);
    assert_eq!((&shown[2]["range"], &shown[2]["message"]), (&range(3, 0, 9), &json!(question)));

    client.change(URI, 2, &range(3, 0, 4), "Our");
    let shown = client.diagnostics(URI, 2);
    assert_eq!((codes(&shown), &shown[1]["range"]), (vec!["missing-link", "review"], &range(2, 0, 17)));
}

#[test]
fn a_code_action_shows_the_places_and_then_hides_them() {
    let mut client = Client::scored_by(doubting(), json!({}));
    client.open(URI, TEXT);
    for (title, count) in [("Show the places to reread", 3), ("Hide the places to reread", 1)] {
        let action = client.actions(URI, &range(0, 0, 0)).into_iter().find(|action| action["title"] == title);
        client.execute(&action.expect(title)["command"]);
        assert_eq!(client.settled(URI).len(), count);
    }
}

#[test]
fn the_command_says_when_nothing_stands_out() {
    let mut client = Client::scored_by(doubting(), json!({}));
    client.open(URI, "The town has one library. We should act.");
    assert_eq!(client.command("review", URI), json!([]));
    assert_eq!(client.next("window/showMessage")["message"], "No sentence stands out as one to reread.");
    assert_eq!(client.settled(URI), [] as [Value; 0]);
}
