//! What was not read, judged or understood is said.

use encoding_rs::{EUC_JP, ISO_2022_JP, SHIFT_JIS, UTF_8, WINDOWS_1252};
use serde_json::{Value, json};

use crate::client::{Client, range};
use crate::support::{ENGLISH, Folder, JAPANESE, STRAY};

const URI: &str = "untitled:essay";

#[test]
fn a_damaged_file_is_an_error_that_names_the_encoding_and_the_place() {
    let folder = Folder::new();
    let (before, after) = JAPANESE.split_at(JAPANESE.find(STRAY).unwrap());
    for encoding in [UTF_8, SHIFT_JIS, EUC_JP, ISO_2022_JP] {
        let encode = |text: &str| encoding.encode(text).0.into_owned();
        let cause = format!("not valid {} at line 5, column 70", encoding.name());
        folder.write("whole.md", encode(JAPANESE));
        assert_eq!(folder.run("check whole.md").code, 1);
        folder.write("bad.md", [encode(before), vec![0xFF], encode(after)].concat());
        folder.run("check bad.md").fails_with(&cause);
        if encoding != ISO_2022_JP {
            folder.write("cut.md", [encode(before), vec![encode(after)[0]]].concat());
            folder.run("check cut.md").fails_with(&cause);
        }
    }
    let english = format!("{ENGLISH}\nThe café’s “bicycles” are free.\n");
    folder.write("bad.md", [b"Caf\xE9\n\n", english.as_bytes()].concat());
    folder.run("check bad.md").fails_with("not valid UTF-8 at line 1, column 4");
    folder.write("western.md", WINDOWS_1252.encode(&english).0);
    assert!(folder.run("scores --format json western.md").out.contains("café’s “bicycles”"));
}

#[test]
fn documents_that_were_not_read_are_named() {
    let folder = Folder::new();
    folder.write("tsunagari.toml", "ignore = [\"old\"]");
    for name in ["essay.md", "scan.PDF", "class/report.doc", "notes.rst", "old/draft.pdf", "photo.png"] {
        folder.write(name, JAPANESE);
    }
    folder.run("report essay.md -o map.html");
    for command in ["check .", "check --format json .", "scores ."] {
        let err = folder.run(command).err;
        let unread: Vec<&str> =
            err.lines().filter_map(|line| Some(line.split_once(": not read")?.0)).collect();
        assert_eq!(
            unread,
            ["./class/report.doc", "./notes.rst", "./scan.PDF"].map(|name| format!("tsunagari: {name}"))
        );
    }
    folder.run("check scan.PDF").fails_with("not supported");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("gone.md", folder.path().join("link.md")).unwrap();
        folder.run("check .").fails_with("link.md");
    }
}

#[test]
fn every_way_of_checking_says_what_was_judged_and_what_was_not() {
    let folder = Folder::new();
    let text = format!(
        "# 一\n\n雨が降った。傘を買った。\n\n# 二\n\n朝だ。町へ出た。店に入った。\n\n「いらっしゃい。」\n\n\
         本を選んだ。<!-- tsunagari-disable-next -->代金を払った。\n\n{}。\n\n家に帰った。そして",
        "あ".repeat(4000)
    );
    folder.write("a.md", &text);
    let counts = "Sentences judged: 3 of 11. Not judged: 1 with the rules switched off, 1 in dialogue or quotations, \
                  1 with no final stop, 3 in sections of under 5 sentences, 1 at the start of a section, 1 too long.";
    for flags in ["", " --diff", " --fix", " --format json"] {
        let piped = folder.pipe(&format!("check --input-format markdown{flags}"), &text);
        for run in [piped, folder.run(&format!("check a.md{flags}"))] {
            assert!(run.err.contains(counts) && run.err.contains("上限"), "{flags}: {}", run.err);
        }
        assert!(
            folder.pipe(&format!("check{flags}"), "오늘은 비가 내렸다.").err.contains("nothing to check")
        );
    }
}

#[test]
fn an_unknown_name_silences_nothing_and_a_reason_cancels_nothing() {
    let (folder, mut client) = (Folder::new(), Client::start());
    for (directive, silences, unknown) in [
        ("disable-file misplacd", false, Some("misplacd")),
        ("disable-file spelling", false, Some("spelling")),
        ("disable-file: off-topik", false, Some("off-topik")),
        ("disable-file off-topic, misplacd", true, Some("misplacd")),
        ("disable-files", false, Some("tsunagari-disable-files")),
        ("disable-file -- well-known aside", true, None),
        ("disable-file: well-known aside", true, None),
        ("disable-file this is a well-known aside", true, None),
        ("disable-file 意図した e-mail の余談", true, None),
        ("disable-file off-topic (a well-known aside)", true, None),
        ("disable-file term-drift -- not off-topic", false, None),
        ("dismissed.toml has the rest", false, None),
    ] {
        let text = format!("{JAPANESE}\n<!-- tsunagari-{directive} -->\n");
        let run = folder.pipe("check --input-format markdown", &text);
        assert_eq!((run.code == 0, run.err.contains("-:11: ")), (silences, unknown.is_some()), "{directive}");
        let shown = client.open(URI, &text);
        assert_eq!(shown.len(), usize::from(!silences) + usize::from(unknown.is_some()), "{directive}");
        if let Some(name) = unknown {
            assert!(
                run.err.contains(name) && shown.last().unwrap()["message"].as_str().unwrap().contains(name)
            );
        }
    }
}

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
        let found = client.open(URI, JAPANESE)[0]["range"].take();
        insert_raw(&mut client, &range(4, 0, 0), raw);
        let column = |end: &str| found[end]["character"].as_u64().unwrap() as usize + length;
        let moved = range(4, column("start"), column("end"));
        assert_eq!(client.diagnostics(URI, 2)[0]["range"], moved);
        assert_eq!(client.removal(URI, &moved)["edit"]["changes"][URI][0]["range"], moved);
    }
}

#[test]
fn a_sentence_that_holds_a_stand_in_is_not_written_out_again() {
    let moved = "校舎を改修すれば、費用は新築の半分ほどで済む。";
    let text = JAPANESE.replace(moved, "").replace(STRAY, moved);
    let mut client = Client::start();
    let found = client.open(URI, &text)[0]["range"].take();
    let copies = |client: &mut Client| {
        client
            .actions(URI, &found)
            .iter()
            .filter(|action| action["edit"].to_string().contains("改修"))
            .count()
    };
    assert!(copies(&mut client) > 0);
    insert_raw(&mut client, &range(4, 78, 78), b"\xE9");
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

#[test]
fn the_log_tells_what_happened_without_the_writers_text() {
    let folder = Folder::new();
    let log = |level: &str| {
        let mut command = folder.command("serve");
        command.env("TSUNAGARI_LOG", level);
        let mut client = Client::start_as(command, json!({ "capabilities": {} }));
        let found = client.open(URI, JAPANESE).remove(0);
        client.actions(URI, &found["range"]);
        client.notify("textDocument/didOpen", json!({ "textDocument": STRAY }));
        client.change(URI, 2, &json!(STRAY), STRAY);
        client.send_raw(json!({ "jsonrpc": STRAY, "id": 70, "method": "shutdown" }).to_string());
        client.response(70);
        client.notify("exit", Value::Null);
        std::io::read_to_string(client.process.stderr.take().unwrap()).unwrap()
    };
    let (full, brief) = (log("trace"), log("warn"));
    for event in ["started", "opened", "analysed", "textDocument/codeAction", "in doubt", "malformed"] {
        assert!(full.contains(event), "{event}: {full}");
    }
    assert!(full.replace('µ', "u").is_ascii() && !full.contains(URI), "{full}");
    assert_eq!(brief.lines().count(), 2, "{brief}");
}
