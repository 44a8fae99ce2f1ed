//! What a hasty or broken client can send the server.

use std::sync::Arc;

use serde_json::{Value, json};

use super::common::JAPANESE;
use super::common::client::{Client, range};
use super::scorers::{Gate, Quick, mentions};
use super::support::{URI, codes, with_stray};

/// A server that is in the middle of analysing `URI`, and stays there until the gate opens.
fn held_in_analysis() -> (Client, Arc<Gate>) {
    let gate = Arc::new(Gate::default());
    gate.shut();
    let held = Arc::clone(&gate);
    let mut client = Client::scored_by(Quick::usual().after(move |_| held.pass()).alone(), json!({}));
    client.open_unawaited(URI, &with_stray());
    gate.await_a_scorer();
    (client, gate)
}

fn ask_for_lenses(client: &mut Client) -> u64 {
    client.ask("textDocument/codeLens", json!({ "textDocument": { "uri": URI } }))
}

#[test]
fn malformed_messages_get_errors_and_the_server_goes_on() {
    let mut client = Client::start();
    client.send_raw("{\"jsonrpc\": \"2.0\", \"method\"");
    assert!(
        client.wait(|message| message["error"]["code"] == -32700)["error"]["message"]
            .as_str()
            .unwrap()
            .contains("EOF")
    );
    client.send_raw("{\"jsonrpc\": \"2.0\", \"id\": 70, \"method\": 5}");
    assert_eq!(client.response(70)["error"]["code"], -32600);
    for (method, params, code, cause) in [
        ("textDocument/hover", json!({}), -32602, "textDocument"),
        ("textDocument/nothing", json!({}), -32601, "not found"),
        (
            "workspace/executeCommand",
            json!({ "command": "tsunagari.rm", "arguments": [{}] }),
            -32602,
            "tsunagari.rm",
        ),
    ] {
        let id = client.ask(method, params);
        let error = client.response(id)["error"].take();
        assert!(error["code"] == code && error["message"].as_str().unwrap().contains(cause), "{error}");
    }
    assert_eq!(client.open(URI, JAPANESE).len(), 1);
}

#[test]
fn a_burst_of_edits_gives_the_answer_of_the_final_text() {
    let (mut client, typed) = (Client::start(), "本を読む人が増えた。".repeat(20));
    client.open_unawaited(URI, JAPANESE);
    for (column, character) in typed.chars().enumerate() {
        client.change(URI, column + 2, &range(6, column, column), &character.to_string());
    }
    let after_edits = (client.about("codeLens", URI, json!({})), client.diagnostics(URI, 201));
    let mut fresh = Client::start();
    let diagnostics = fresh.open(URI, &JAPANESE.replace("また、図書館には", &(typed + "また、図書館には")));
    assert_eq!(after_edits, (fresh.about("codeLens", URI, json!({})), diagnostics));
}

#[test]
fn wild_ranges_are_clamped() {
    let mut client = Client::start();
    client.open(URI, &format!("𠮷\r\n\r\n{JAPANESE}"));
    let backwards = json!({ "start": { "line": 4_000_000_000_u32, "character": 4_000_000_000_u32 }, "end": { "line": 999, "character": 0 } });
    for (version, range) in (2..).zip([range(0, 900, 999), backwards]) {
        client.change(URI, version, &range, "x");
        assert_eq!(client.diagnostics(URI, version).len(), 1);
        assert!(client.actions(URI, &range).iter().all(|action| action["kind"] != "quickfix"));
        assert_eq!(client.about("hover", URI, json!({ "position": range["start"] })), Value::Null);
    }
}

#[test]
fn odd_uris_are_served_and_echoed_and_unknown_ones_are_ignored() {
    let mut client = Client::start();
    for uri in [
        "file://",
        "untitled:a",
        "file:///c%3A/%E4%BD%9C%E6%96%87/a%20b.md",
        "vscode-notebook-cell:/a.ipynb#1",
    ] {
        assert_eq!(client.open(uri, JAPANESE).len(), 1, "{uri}");
    }
    client.change("file:///never/opened.md", 2, &range(0, 0, 0), "x");
    assert_eq!(client.about("codeLens", "file:///never/opened.md", json!({})), Value::Null);
}

#[test]
fn positions_use_the_encoding_that_the_client_prefers() {
    let text = with_stray().replace("図書館では、だれでも", "𠮷田の図書館では、だれでも");
    let before = text.lines().nth(4).unwrap().split("土星").next().unwrap();
    for (encoding, column) in [
        ("utf-8", before.len()),
        ("utf-16", before.encode_utf16().count()),
        ("utf-32", before.chars().count()),
    ] {
        let mut client =
            Client::start_with(json!({ "capabilities": { "general": { "positionEncodings": [encoding] } } }));
        assert_eq!(client.open(URI, &text)[0]["range"]["start"], json!({ "line": 4, "character": column }));
    }
}

#[test]
fn a_cancelled_request_is_answered_at_once_and_the_document_still_works() {
    let (mut client, gate) = held_in_analysis();
    let id = ask_for_lenses(&mut client);
    client.notify("$/cancelRequest", json!({ "id": id }));
    assert_eq!(client.response(id)["error"]["code"], -32800);
    gate.open();
    assert_eq!(codes(&client.diagnostics(URI, 1)), ["off-topic"]);
    assert_eq!(client.about("codeLens", URI, json!({})).as_array().unwrap().len(), 1);
}

#[test]
fn closing_during_analysis_leaves_no_findings_and_reopening_loses_none() {
    for (reopens, expected) in [(false, &[][..]), (true, &["repeated-sentence"])] {
        let (mut client, gate) = held_in_analysis();
        let pending = ask_for_lenses(&mut client);
        client.close(URI);
        if reopens {
            client.open_unawaited(URI, JAPANESE);
        }
        client.drain();
        gate.open();
        assert_eq!(client.response(pending).get("result"), Some(&Value::Null));
        client.about("codeLens", URI, json!({}));
        client.catch_up();
        assert_eq!(codes(&client.shown[URI]), expected);
    }
}

#[test]
fn editor_settings_apply_even_in_the_middle_of_an_analysis() {
    let (mut client, gate) = held_in_analysis();
    let settings = json!({ "tsunagari": { "rules": { "off-topic": "error" } } });
    client.notify("workspace/didChangeConfiguration", json!({ "settings": settings }));
    client.drain();
    gate.open();
    assert_eq!(client.diagnostics(URI, 1)[0]["severity"], 1);
}

#[test]
fn a_panic_in_the_quick_reading_fails_one_version_of_one_document() {
    let quick = Quick::usual().after(|placed| assert!(!mentions(placed, "土星"), "this panic is meant"));
    let mut client = Client::scored_by(quick.alone(), json!({}));
    let [notice] = &client.open(URI, &with_stray())[..] else { panic!("one notice") };
    assert!(notice["message"].as_str().unwrap().contains("was not checked"), "{notice}");
    assert_eq!(client.about("codeLens", URI, json!({})), Value::Null);
    assert_eq!(codes(&client.open("untitled:other", JAPANESE)), ["repeated-sentence"]);
    client.change(URI, 2, &Value::Null, JAPANESE);
    assert_eq!(codes(&client.diagnostics(URI, 2)), ["repeated-sentence"]);
}
