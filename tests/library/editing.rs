//! What a writer sees and does in an editor.

use serde_json::{Value, json};

use super::common::client::{Client, range};
use super::common::{ENGLISH, JAPANESE};
use super::support::{URI, with_stray};

#[test]
fn a_stray_sentence_is_explained_and_goes_when_it_is_removed() {
    let mut client = Client::start();
    let [found] = &client.open(URI, &with_stray())[..] else { panic!("one finding") };
    assert_eq!((&found["code"], &found["severity"]), (&json!("off-topic"), &json!(3)));
    assert!(found["message"].as_str().unwrap().contains("話題"), "{found}");
    assert!(found["relatedInformation"][0]["message"].as_str().unwrap().starts_with("とくに子どもは"));

    let hover = client.about("hover", URI, json!({ "position": found["range"]["start"] }));
    assert!(
        hover["contents"]["kind"] == "plaintext"
            && hover["contents"]["value"].as_str().unwrap().contains("91%")
    );

    let removal = &client.removal(URI, &found["range"])["edit"]["changes"][URI][0];
    assert_eq!(*removal, json!({ "range": found["range"], "newText": "" }));
    client.change(URI, 2, &removal["range"], "");
    assert_eq!(client.diagnostics(URI, 2), [] as [Value; 0]);
}

#[test]
fn only_paragraph_advice_at_the_cursor_is_preferred() {
    let mut client = Client::start();
    let repeated = "町の図書館は住民の学びを支えている。".repeat(2);
    for text in [&repeated, &with_stray()] {
        let found = client.open(URI, text).remove(0);
        assert_eq!(client.removal(URI, &found["range"])["isPreferred"], false);
        assert!(client.actions(URI, &found["range"]).iter().all(|action| action["isPreferred"] != true));
    }
    let hint = client.about("inlayHint", URI, json!({ "range": range(6, 0, 999) }))[0]["position"].take();
    assert_eq!(client.actions(URI, &json!({ "start": hint, "end": hint }))[0]["isPreferred"], true);
    assert_eq!(client.actions(URI, &range(6, 0, 0))[0]["isPreferred"], false);
}

#[test]
fn a_repeat_ends_when_only_its_formula_changes() {
    let mut client = Client::start();
    let sentence = "The series converges quickly whenever $x > 0$ holds. ";
    assert_eq!(client.open(URI, &sentence.repeat(2))[0]["code"], "repeated-sentence");
    let column = sentence.find('>').unwrap();
    client.change(URI, 2, &range(0, column, column + 1), "<");
    assert_eq!(client.diagnostics(URI, 2), [] as [Value; 0]);
    client.change(URI, 3, &range(0, column, column + 1), ">");
    assert_eq!(client.diagnostics(URI, 3).len(), 1);
}

#[test]
fn messages_follow_the_setting_then_the_client_then_the_text() {
    let is_english = |initialize: Value, text| {
        Client::start_with(initialize).open(URI, text)[0]["message"].as_str().unwrap().starts_with("This")
    };
    assert!(!is_english(json!({}), JAPANESE) && is_english(json!({}), ENGLISH));
    assert!(is_english(json!({ "locale": "en-GB" }), JAPANESE));
    assert!(!is_english(json!({ "locale": "en", "initializationOptions": { "locale": "ja" } }), ENGLISH));
}

#[test]
fn a_break_is_a_lens_a_hint_and_a_quick_fix() {
    let mut client = Client::start();
    client.open(URI, JAPANESE);
    let lens = client.about("codeLens", URI, json!({}))[0].take();
    let hint = client.about("inlayHint", URI, json!({ "range": range(6, 0, 999) }))[0].take();
    assert_eq!((&lens["range"], &hint["label"]), (&range(6, 0, 0), &json!("¶")));
    client.execute(&lens["command"]);
    let edit = client.next("workspace/applyEdit")["edit"].take();
    let at_hint = json!({ "start": hint["position"], "end": hint["position"] });
    assert_eq!(edit["changes"][URI], json!([{ "range": at_hint, "newText": "\n\n" }]));
    assert_eq!(client.actions(URI, &at_hint)[0]["edit"], edit);
}

#[test]
fn a_stale_lens_finds_its_place_again_or_refuses() {
    let mut client = Client::start();
    client.open(URI, JAPANESE);
    let command = client.about("codeLens", URI, json!({}))[0]["command"].take();
    let column =
        client.about("inlayHint", URI, json!({ "range": range(6, 0, 999) }))[0]["position"]["character"]
            .as_u64()
            .unwrap() as usize;
    client.change(URI, 2, &range(2, 0, 0), "前置きを書く。\n\n");
    client.execute(&command);
    assert_eq!(
        client.next("workspace/applyEdit")["edit"]["changes"][URI][0]["range"],
        range(8, column, column)
    );

    client.change(URI, 3, &range(8, column, column + 3), "");
    client.execute(&command);
    assert!(client.next("window/showMessage")["message"].as_str().unwrap().contains("適用できません"));
    assert!(client.drain().iter().all(|message| message["method"] != "workspace/applyEdit"));
}

#[test]
fn lenses_stay_put_while_typing_elsewhere() {
    let mut client = Client::start();
    client.open(URI, JAPANESE);
    let titles = |client: &mut Client| -> Vec<Value> {
        client
            .about("codeLens", URI, json!({}))
            .as_array()
            .unwrap()
            .iter()
            .map(|lens| lens["command"]["title"].clone())
            .collect()
    };
    let before = titles(&mut client);
    for (column, character) in "この春から、".chars().enumerate() {
        client.change(URI, column + 2, &range(2, column, column), &character.to_string());
        assert_eq!(titles(&mut client), before);
    }
}

#[test]
fn the_chain_of_the_word_under_the_cursor_is_highlighted() {
    let mut client = Client::start();
    client.open(URI, "*図書館*へ行く。雨が降る。図書館は静かだ。");
    let chain = client.about("documentHighlight", URI, json!({ "position": { "line": 0, "character": 2 } }));
    assert_eq!(chain, json!([{ "range": range(0, 1, 4) }, { "range": range(0, 14, 17) }]));
}

#[test]
fn fix_all_gets_nothing() {
    let mut client = Client::start();
    client.open(URI, JAPANESE);
    let params =
        json!({ "range": range(4, 0, 999), "context": { "diagnostics": [], "only": ["source.fixAll"] } });
    assert_eq!(client.about("codeAction", URI, params), json!([]));
}

#[test]
fn on_save_mode_publishes_only_on_opening_and_saving() {
    let mut client = Client::start_with(json!({ "initializationOptions": { "run": "save" } }));
    let found = client.open(URI, JAPANESE).remove(0);
    client.change(URI, 2, &found["range"], "");
    client.about("codeLens", URI, json!({}));
    assert_eq!(client.drain(), [] as [Value; 0]);
    client.save(URI);
    assert_eq!(client.diagnostics(URI, 2), [] as [Value; 0]);
}
