//! What a hasty or broken client can send the server.

use std::sync::Arc;

use serde_json::{Value, json};

use super::common::client::{Client, range, uri};
use super::common::{Folder, JAPANESE};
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
        ("$/nothing", json!({}), -32601, "not found"),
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
fn brackets_left_unescaped_in_a_path_are_understood() {
    let folder = Folder::with_defaults();
    folder.write("[draft]/tsunagari.toml", "rules.repeated-sentence = 'error'");
    let escaped = [folder.path().join("[draft]"), folder.write("[draft]/a[1].md", "")].map(|path| uri(&path));
    let [root, essay] = escaped.each_ref().map(|uri| uri.replace("%5B", "[").replace("%5D", "]"));
    let mut client =
        Client::start_with(json!({ "rootUri": root, "workspaceFolders": [{ "uri": root, "name": "" }] }));
    client.open_unawaited(&essay, JAPANESE);
    let found = client.diagnostics(&escaped[1], 1).remove(0);
    assert_eq!(found["severity"], 1);
    client.change(&essay, 2, &found["range"], "");
    assert_eq!(client.diagnostics(&escaped[1], 2), [] as [Value; 0]);
}

/// On Unix `//tmp/a` is `/tmp/a`, so the first folder of a local path can play the host.
#[cfg(unix)]
#[test]
fn the_host_of_a_share_is_part_of_its_path() {
    let folder = Folder::under_settings("rules.repeated-sentence = 'error'");
    let local = uri(&folder.write("a.md", ""));
    for (prefix, dismissed) in [("file://", true), ("file://localhost/", false)] {
        let (essay, mut client) = (local.replace("file:///", prefix), Client::start());
        assert_eq!(
            client.open(&essay, JAPANESE).first().map(|found| &found["severity"]),
            dismissed.then_some(&json!(1))
        );
        let argument = json!({ "uri": essay, "rule": "repeated-sentence", "sentence": super::common::REPEAT, "dismissed": dismissed });
        client.execute(&json!({ "command": "tsunagari.dismiss", "arguments": [argument] }));
    }
}

#[test]
fn a_client_is_sent_only_the_kinds_of_action_and_edit_that_it_takes() {
    let start = |applies_edits: bool| {
        let capabilities =
            json!({ "workspace": { "applyEdit": applies_edits }, "textDocument": { "codeAction": {} } });
        let mut client = Client::start_with(json!({ "capabilities": capabilities }));
        let found = client.open(URI, JAPANESE)[0]["range"].take();
        (client, found)
    };
    let (mut client, found) = start(true);
    assert!(client.actions(URI, &found).iter().all(|action| action["command"].is_string()));
    let removal = client.removal(URI, &found);
    client.execute(&removal);
    assert_eq!(
        client.next("workspace/applyEdit")["edit"]["changes"][URI],
        json!([{ "range": found, "newText": "" }])
    );
    client.change(URI, 2, &found, "");
    client.execute(&removal);
    assert!(client.next("window/showMessage")["message"].as_str().unwrap().contains("適用できません"));

    let (mut client, found) = start(false);
    let commands =
        Value::from_iter(client.actions(URI, &found).iter().map(|action| action["command"].clone()));
    assert_eq!(commands, json!(["tsunagari.dismiss", "tsunagari.review"]));
    let lens = client.about("codeLens", URI, json!({}))[0]["command"].take();
    client.execute(&lens);
    assert!(client.next("window/showMessage")["message"].as_str().unwrap().contains("コードアクション"));
    assert!(client.drain().iter().all(|message| message["method"] != "workspace/applyEdit"));
}

#[test]
fn a_bad_editor_setting_is_named_and_spares_the_rest() {
    let rules = json!({ "repeated-sentence": "error", "off-topic": "loud" });
    let settings = json!({ "trace": { "server": "verbose" }, "sensitivity": 3, "ignore": ["["], "lenses": false, "rules": rules });
    let mut client = Client::start_with(json!({ "initializationOptions": settings }));
    assert_eq!(client.open(URI, JAPANESE)[0]["severity"], 1);
    assert_eq!(client.about("codeLens", URI, json!({})), json!([]));
    let message = client.next("window/showMessage")["message"].to_string();
    let mut named = Vec::from_iter(message.split('`').filter_map(|part| part.strip_prefix("tsunagari.")));
    named.sort();
    assert_eq!(named, ["ignore", "rules.off-topic", "sensitivity"], "{message}");
    client.change(URI, 2, &range(0, 2, 2), "x");
    client.catch_up();
    assert!(client.drain().iter().all(|message| message["method"] != "window/showMessage"));
}

#[test]
fn ignore_starts_from_each_workspace_folder() {
    let roots = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let folders = roots.each_ref().map(|root| json!({ "uri": uri(root.path()), "name": "" }));
    let drafts = roots.each_ref().map(|root| uri(&root.path().join("drafts/a.md")));
    let mut client = Client::start_with(
        json!({ "workspaceFolders": folders[..2], "initializationOptions": { "ignore": ["drafts"] } }),
    );
    assert_eq!(drafts.each_ref().map(|draft| client.open(draft, JAPANESE).len()), [0, 0, 1]);
    client.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": folders[2..], "removed": folders[..1] } }),
    );
    assert_eq!(drafts.each_ref().map(|draft| client.diagnostics(draft, 1).len()), [1, 0, 0]);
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
