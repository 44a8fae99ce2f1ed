//! What a writer sees and does in an editor.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::common::client::{Client, range, uri};
use super::common::{ENGLISH, Folder, JAPANESE, REPEAT};
use super::scorers::{Reader, closely};
use super::support::{URI, with_stray};
use crate::close::Verdict;
use crate::config::Rule;

#[test]
fn a_stray_sentence_is_explained_and_goes_when_it_is_removed() {
    let mut client = Client::start();
    let [found] = &client.open(URI, &with_stray())[..] else { panic!("one finding") };
    assert_eq!((&found["code"], &found["severity"]), (&json!("off-topic"), &json!(3)));
    assert!(found["message"].as_str().unwrap().contains("話題"), "{found}");
    assert!(found["relatedInformation"][0]["message"].as_str().unwrap().starts_with("とくに子どもは"));

    let hover = client.about("hover", URI, json!({ "position": found["range"]["start"] }));
    assert_eq!(hover["contents"], json!({ "kind": "plaintext", "value": "確からしさ: 91%" }));

    let removal = &client.removal(URI, &found["range"])["edit"]["changes"][URI][0];
    assert_eq!(*removal, json!({ "range": found["range"], "newText": "" }));
    client.change(URI, 2, &removal["range"], "");
    assert_eq!(client.diagnostics(URI, 2), [] as [Value; 0]);
}

#[test]
fn the_hover_quotes_a_sentence_that_is_not_next_to_the_finding() {
    let mut client = Client::start();
    let found = client.open(URI, JAPANESE).remove(0);
    let hover = client.about("hover", URI, json!({ "position": found["range"]["start"] }));
    assert!(hover["contents"]["value"].as_str().unwrap().contains("比べる文: 図書館では、"), "{hover}");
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
    assert_eq!((&lens["range"], &hint["label"][0]["value"]), (&range(6, 0, 0), &json!("¶")));
    client.execute(&lens["command"]);
    let edit = client.next("workspace/applyEdit")["edit"].take();
    let at_hint = json!({ "start": hint["position"], "end": hint["position"] });
    assert_eq!(edit["changes"][URI], json!([{ "range": at_hint, "newText": "\n\n" }]));
    assert_eq!(client.actions(URI, &at_hint)[0]["edit"], edit);
    assert_eq!(hint["label"][0]["command"]["arguments"], lens["command"]["arguments"]);
    assert_eq!(client.request("inlayHint/resolve", hint)["textEdits"], edit["changes"][URI]);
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
    assert_eq!(edits_asked_for(&mut client), 0);
}

fn edits_asked_for(client: &mut Client) -> usize {
    client.drain().iter().filter(|message| message["method"] == "workspace/applyEdit").count()
}

#[test]
fn the_breaks_on_one_line_share_a_lens() {
    let mut client = Client::start();
    client.open(URI, &JAPANESE.replace("校舎には、", "ところで、校舎には、"));
    let lenses = client.about("codeLens", URI, json!({}));
    let [lens] = &lenses.as_array().unwrap()[..] else { panic!("{lenses}") };
    assert_eq!(lens["command"]["title"], "「さて、建て替えで…」など2か所で段落を分ける");
    client.execute(&lens["command"]);
    assert_eq!(client.next("workspace/applyEdit")["edit"]["changes"][URI].as_array().unwrap().len(), 2);
    let actions = client.actions(URI, &range(6, 0, 0));
    let count = |ending: &str| {
        actions.iter().filter(|action| action["title"].as_str().unwrap().ends_with(ending)).count()
    };
    assert_eq!((count("から段落を分ける"), count("での提案を今後出さない")), (2, 1));
}

#[test]
fn a_lens_run_twice_makes_one_break_and_no_complaint() {
    let mut client = Client::start();
    client.open(URI, JAPANESE);
    let command = client.about("codeLens", URI, json!({}))[0]["command"].take();
    let clicks = [(); 2].map(|()| client.ask("workspace/executeCommand", command.clone()));
    clicks.into_iter().for_each(|id| _ = client.response(id));
    let edit = client.next("workspace/applyEdit")["edit"]["changes"][URI][0].take();
    client.change(URI, 2, &edit["range"], "\n\n");
    client.execute(&command);
    client.catch_up();
    assert!(client.drain().iter().all(|message| message["method"] == "textDocument/publishDiagnostics"));

    client.change(URI, 3, &Value::Null, JAPANESE);
    client.execute(&command);
    assert_eq!(edits_asked_for(&mut client), 1, "after an undo, the lens works again");
}

#[test]
fn away_from_any_sentence_the_nearest_paragraph_is_divided() {
    let mut client = Client::start();
    let run = |client: &mut Client, name: &str, line: usize| {
        let argument = json!({ "uri": URI, "range": range(line, 0, 0), "count": 2 });
        client.execute(&json!({ "command": format!("tsunagari.{name}"), "arguments": [argument] }))
    };
    client.open(URI, "# Rain\n\nIt rained. We left.\n\n# Sun\n\nThe sun rose. We swam.\n\n");
    for (line, opening) in [(0, "It rained."), (3, "It rained."), (4, "The sun rose."), (8, "The sun rose.")]
    {
        assert_eq!(run(&mut client, "passage", line)["opening"], opening, "line {line}");
    }
    run(&mut client, "divide", 8);
    assert_eq!(client.next("workspace/applyEdit")["edit"]["changes"][URI][0]["range"], range(6, 13, 14));
    client.change(URI, 2, &Value::Null, "# 題\n");
    run(&mut client, "divide", 0);
    assert_eq!(client.next("window/showMessage")["message"], "Tsunagari: まだ文がありません。");
}

#[test]
fn the_outline_has_headings_and_under_them_paragraphs() {
    let text = "It opens here.\n\n# The *wet* day\n\n| The wet day, in figures |\n|-|\n\nIt rained. We left.\n\n\
                Then $(x) cleared.\n\n# The wet day\n\nWe swam.\n";
    let nested =
        json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } });
    let mut client = Client::start_with(json!({ "capabilities": nested }));
    client.open(URI, text);
    let outline = client.about("documentSymbol", URI, json!({}));
    let column = |symbols: &Value, key: &str| {
        Value::from_iter(symbols.as_array().unwrap().iter().map(|symbol| symbol[key].clone()))
    };
    assert_eq!(column(&outline, "name"), json!(["It opens here.", "The wet day", "The wet day"]));
    assert_eq!(
        column(&outline, "selectionRange"),
        json!([range(0, 0, 14), range(2, 0, 15), range(11, 0, 13)])
    );
    assert_eq!(column(&outline[1]["children"], "name"), json!(["It rained.", "Then $ (x) cleared."]));
    assert_eq!(outline[1]["children"][0]["range"], range(7, 0, 19));
    assert_eq!(outline[1]["range"]["end"], json!({ "line": 9, "character": 18 }));

    let mut client = Client::start();
    client.open(URI, text);
    let containers = column(&client.about("documentSymbol", URI, json!({})), "containerName");
    assert_eq!(containers, json!([null, null, "The wet day", "The wet day", null, "The wet day"]));
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "tsunagari": { "outline": false } } }),
    );
    assert_eq!(client.about("documentSymbol", URI, json!({})), json!([]));
}

/// It finds a break where the quick reading finds none.
fn ready_at_the_school() -> Arc<Reader> {
    let scores = Verdict::sound().scores.with(Rule::ParagraphBreak, 0.99);
    Arc::new(Reader::marking([("校舎には", Verdict { scores, ..Verdict::default() })]))
}

#[test]
fn a_client_that_cannot_be_told_to_ask_again_gets_the_close_readings_hints() {
    let mut client = Client::scored_by(closely(ready_at_the_school()), json!({}));
    client.open_unawaited(URI, "");
    client.change(URI, 2, &Value::Null, JAPANESE);
    let hints = client.about("inlayHint", URI, json!({ "range": range(6, 0, 999) }));
    let before = JAPANESE.lines().nth(6).unwrap().split("校舎には").next().unwrap();
    assert_eq!(hints[0]["position"]["character"], before.chars().count());
}

#[test]
fn the_status_counts_advice_with_lenses_off_and_tells_of_the_close_reading() {
    let reader = ready_at_the_school();
    let initialize = json!({ "capabilities": { "experimental": { "tsunagariStatus": true } }, "initializationOptions": { "lenses": false } });
    let mut client = Client::scored_by(closely(Arc::clone(&reader)), initialize);
    reader.gate.shut();
    client.open(URI, JAPANESE);
    assert_eq!(
        client.next("tsunagari/status"),
        json!({ "uri": URI, "version": 1, "advice": 1, "reading": true })
    );
    reader.gate.open();
    assert_eq!(client.wait(|message| message["params"]["reading"] == false)["params"]["advice"], 1);
}

#[test]
fn a_book_waits_while_an_essay_is_read() {
    let reader = Arc::new(Reader::new(|_, _| {
        std::thread::sleep(Duration::from_millis(10));
        None
    }));
    let mut client = Client::scored_by(closely(Arc::clone(&reader)), json!({}));
    reader.gate.shut();
    client.open("untitled:book", &"# Chapter\n\nIt rained. We left.\n\n".repeat(100));
    reader.gate.await_a_scorer();
    client.open(URI, &"# Part\n\nThe sun rose. We swam.\n\n".repeat(30));
    reader.gate.open();
    client.settled(URI);
    client.settled("untitled:book");
    let is_of_the_essay = Vec::from_iter(reader.windows_read().iter().map(|window| window[1] == "We swam."));
    assert_eq!(is_of_the_essay, [&[false][..], &[true; 30], &[false; 99]].concat());
}

#[test]
fn a_dismissal_with_no_file_is_listed_refreshes_lenses_once_and_is_kept_by_save_as() {
    let capabilities = json!({ "workspace": { "codeLens": { "refreshSupport": true } } });
    let mut client = Client::start_with(json!({ "capabilities": capabilities }));
    let found = client.open(URI, JAPANESE).remove(0);
    let dismiss = client
        .actions(URI, &found["range"])
        .into_iter()
        .find(|action| action["command"]["command"] == "tsunagari.dismiss");
    client.execute(&dismiss.unwrap()["command"]);
    client.next("workspace/codeLens/refresh");
    for version in 2..6 {
        client.change(URI, version, &range(0, 2, 2), "題");
        assert_eq!(client.diagnostics(URI, version), [] as [Value; 0]);
    }
    client.catch_up();
    assert!(client.drain().iter().all(|message| message["method"] != "workspace/codeLens/refresh"));
    let listed = json!([{ "range": found["range"], "rule": "repeated-sentence", "message": "繰り返し", "excerpt": REPEAT }]);
    assert_eq!(client.command("dismissed", URI), listed);

    let folder = Folder::with_defaults();
    let saved = uri(&folder.write("essay.md", JAPANESE));
    client.close(URI);
    assert_eq!(client.open(&saved, JAPANESE).len(), 1);
    client.save(&saved);
    client.wait(|message| message["params"]["uri"] == saved && message["params"]["diagnostics"] == json!([]));
    let mut later = Client::start();
    assert_eq!(later.open(&saved, JAPANESE), [] as [Value; 0]);
    later.change(&saved, 2, &range(8, 0, 0), REPEAT);
    assert_eq!(later.command("dismissed", &saved), listed);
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
    let none = client.about("documentHighlight", URI, json!({ "position": { "line": 0, "character": 7 } }));
    assert_eq!(none, json!([]));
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
