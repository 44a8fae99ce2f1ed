//! Edits that do not reach the server intact.

use serde_json::{Value, json};

use super::common::JAPANESE;
use super::common::client::{Client, range};
use super::scorers::{Quick, mentions, sound};
use super::support::{URI, with_stray};
use crate::config::Rule;

/// A `didChange` that puts these bytes, as they are, into the JSON string of its text.
fn insert_raw(client: &mut Client, at: &Value, text: &[u8]) {
    let change = json!({ "textDocument": { "uri": URI, "version": 2 }, "contentChanges": [{ "range": at, "text": "@" }] });
    let message =
        json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": change }).to_string();
    let (before, after) = message.split_once('@').unwrap();
    client.send_raw([before.as_bytes(), text, after.as_bytes()].concat());
}

#[test]
fn an_edit_that_json_cannot_hold_keeps_its_length() {
    for (encoding, raw, length) in [
        ("utf-16", &br"\ud842"[..], 1),
        ("utf-16", b"\xE9", 1),
        ("utf-8", b"\xE9", 1),
        ("utf-8", br"\udfb7", 3),
    ] {
        let mut client =
            Client::start_with(json!({ "capabilities": { "general": { "positionEncodings": [encoding] } } }));
        let found = client.open(URI, &with_stray())[0]["range"].take();
        insert_raw(&mut client, &range(4, 0, 0), raw);
        let column = |end: &str| found[end]["character"].as_u64().unwrap() as usize + length;
        let moved = range(4, column("start"), column("end"));
        assert_eq!(client.diagnostics(URI, 2)[0]["range"], moved);
        assert_eq!(client.removal(URI, &moved)["edit"]["changes"][URI][0]["range"], moved);
    }
}

#[test]
fn a_sentence_that_holds_a_stand_in_is_not_written_out_again() {
    let quick = Quick::new(|run, index| {
        let is_misplaced = mentions(&run[index], "土星") && mentions(&run[index - 1], "お金");
        if is_misplaced { sound().with(Rule::Misplaced, 0.9) } else { sound() }
    });
    let mut client = Client::scored_by(quick.alone(), json!({}));
    let found = client.open(URI, &with_stray())[0]["range"].take();
    let copies = |client: &mut Client| {
        client
            .actions(URI, &found)
            .iter()
            .filter(|action| action["edit"].to_string().contains("土星"))
            .count()
    };
    assert!(copies(&mut client) > 0);
    insert_raw(&mut client, &range(4, 75, 75), b"\xE9");
    assert_eq!(client.diagnostics(URI, 2)[0]["range"]["start"], found["start"]);
    assert_eq!(copies(&mut client), 0);
}

#[test]
fn after_a_lost_edit_nothing_is_offered_until_the_whole_text_comes() {
    let losses: [fn(&mut Client); 3] = [
        |client| insert_raw(client, &range(4, 0, 0), b"\""),
        |client| client.change(URI, 2, &json!({ "start": { "line": -1 } }), "x"),
        |client| client.change(URI, 2, &range(0, 3, 4), ""),
    ];
    let text = JAPANESE.replacen("# ", "# 𠮷", 1);
    for lose in losses {
        let mut client = Client::start();
        let found = client.open(URI, &text).remove(0);
        let lens = client.about("codeLens", URI, json!({}))[0]["command"].take();
        lose(&mut client);
        client.change(URI, 3, &range(0, 2, 2), "x");
        let [notice] = &client.diagnostics(URI, 3)[..] else { panic!("one notice") };
        assert!(notice["message"].as_str().unwrap().contains("開き直して"));
        let at = json!({ "range": found["range"], "context": { "diagnostics": [] } });
        assert_eq!(client.about("codeAction", URI, at), Value::Null);
        client.execute(&lens);
        assert!(client.drain().iter().all(|message| message["method"] != "workspace/applyEdit"));
        client.change(URI, 4, &Value::Null, &text);
        assert_eq!(client.diagnostics(URI, 4), [found]);
    }
}
