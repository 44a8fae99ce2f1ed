//! The server's process ends when it should, and its log gives nothing away.

use serde_json::{Value, json};

use crate::support::{Client, Folder, JAPANESE, REPEAT};

const URI: &str = "untitled:essay";

#[test]
fn exit_ends_the_process_with_its_input_still_open() {
    for (shuts_down, code) in [(true, 0), (false, 1)] {
        let mut client = Client::start();
        if shuts_down {
            client.request("shutdown", Value::Null);
        }
        client.notify("exit", Value::Null);
        assert_eq!(client.process.as_mut().unwrap().wait().unwrap().code(), Some(code));
    }
}

#[test]
fn closing_the_input_during_analysis_ends_the_process() {
    let mut client = Client::start();
    client.open_unawaited(URI, &JAPANESE.repeat(1000));
    client.hang_up();
    assert!(client.process.as_mut().unwrap().wait().unwrap().success());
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
fn the_log_tells_what_happened_without_the_writers_text() {
    let folder = Folder::new();
    let log = |level: &str| {
        let mut command = folder.command("serve");
        command.env("TSUNAGARI_LOG", level);
        let mut client = Client::start_as(command, &json!({}));
        let found = client.open(URI, JAPANESE).remove(0);
        client.actions(URI, &found["range"]);
        client.notify("textDocument/didOpen", json!({ "textDocument": REPEAT }));
        client.change(URI, 2, &json!(REPEAT), REPEAT);
        client.send_raw(json!({ "jsonrpc": REPEAT, "id": 70, "method": "shutdown" }).to_string());
        client.response(70);
        client.notify("exit", Value::Null);
        std::io::read_to_string(client.process.as_mut().unwrap().stderr.take().unwrap()).unwrap()
    };
    let (full, brief) = (log("trace"), log("warn"));
    for event in ["started", "opened", "analysed", "textDocument/codeAction", "in doubt", "malformed"] {
        assert!(full.contains(event), "{event}: {full}");
    }
    assert!(full.replace('µ', "u").is_ascii() && !full.contains(URI), "{full}");
    assert_eq!(brief.lines().count(), 2, "{brief}");
}
