//! The server's life cycle, and what a hostile or hasty client can send it.

use serde_json::{Value, json};

use crate::client::{Client, range};
use crate::support::JAPANESE;

const URI: &str = "untitled:Untitled-1";

#[test]
fn exit_ends_the_process_with_its_input_still_open() {
    for (shuts_down, code) in [(true, 0), (false, 1)] {
        let mut client = Client::start();
        if shuts_down {
            client.request("shutdown", Value::Null);
        }
        let _input = (client.notify("exit", Value::Null), client.process.stdin.take());
        assert_eq!(client.process.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn closing_the_input_during_analysis_ends_the_process() {
    let mut client = Client::start();
    client.open_unawaited(URI, &JAPANESE.repeat(1000));
    assert!(client.process.wait().unwrap().success());
}

#[cfg(target_os = "linux")]
#[test]
fn the_server_ends_with_its_parent_though_the_input_stays_open() {
    use std::io::{Read, Write};
    use std::process::{Command, Stdio};

    let mut shell = Command::new("sh")
        .args(["-c", "\"$0\" serve; :", crate::support::BINARY])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut output) = (shell.stdin.take().unwrap(), shell.stdout.take().unwrap());
    input.write_all(b"Content-Length: 1\r\n\r\n{").unwrap();
    output.read_exact(&mut [0]).unwrap();
    shell.kill().and_then(|()| shell.wait()).unwrap();
    assert!(output.read_to_end(&mut Vec::new()).unwrap() > 0);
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
fn closing_during_analysis_leaves_no_findings_and_reopening_loses_none() {
    let mut client = Client::start();
    client.open_unawaited(URI, &JAPANESE.repeat(300));
    client.change(URI, 2, &range(0, 0, 0), "x");
    let pending = client.ask("textDocument/codeLens", json!({ "textDocument": { "uri": URI } }));
    client.close(URI);
    assert!(client.response(pending)["error"].is_null());
    assert_eq!(client.drain().last().unwrap()["params"]["diagnostics"], json!([]));

    client.open_unawaited(URI, &JAPANESE.repeat(300));
    client.close(URI);
    client.open_unawaited(URI, JAPANESE);
    client.wait(|message| message["params"]["diagnostics"].as_array().is_some_and(|found| found.len() == 1));
    client.about("codeLens", URI, json!({}));
    assert!(client.drain().iter().filter(|message| message["params"]["version"].is_null()).count() == 1);
}

#[test]
fn a_cancelled_request_is_answered_and_the_document_still_works() {
    let mut client = Client::start();
    client.open_unawaited(URI, &JAPANESE.repeat(300));
    let id = client.ask("textDocument/codeLens", json!({ "textDocument": { "uri": URI } }));
    client.notify("$/cancelRequest", json!({ "id": id }));
    let response = client.response(id);
    assert!(response["error"]["code"] == -32800 || response["result"].is_array());
    assert_eq!(client.diagnostics(URI, 1).len(), 300);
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
    let text = JAPANESE.replace("図書館では、だれでも", "𠮷田の図書館では、だれでも");
    let before = text.lines().nth(4).unwrap().split("サッカー").next().unwrap();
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
