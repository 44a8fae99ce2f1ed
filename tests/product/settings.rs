use serde_json::{Value, json};

use crate::client::{Client, range, uri};
use crate::support::{Folder, JAPANESE};

#[test]
fn the_file_is_reloaded_live_and_a_broken_one_keeps_the_last_good_settings() {
    let (folder, mut client) = (Folder::new(), Client::start());
    let uris = ["作文/a b.md", "作文/c.md"].map(|name| uri(&folder.write(name, "")));
    folder.write("tsunagari.toml", "version = 1\n");
    client.notify("workspace/didChangeConfiguration", json!({ "settings": null }));
    assert!(uris.iter().all(|uri| client.open(uri, JAPANESE)[0]["severity"] == 3));
    let save = |text: &str| {
        std::fs::rename(folder.write("new", text), folder.path().join("tsunagari.toml")).unwrap()
    };

    save("lenses = false\n[rules]\noff-topic = \"error\"\n");
    for uri in &uris {
        client.wait(|message| {
            message["params"]["uri"] == *uri && message["params"]["diagnostics"][0]["severity"] == 1
        });
    }
    assert_eq!(client.about("codeLens", &uris[0], json!({})), json!([]));

    save("\nsensitivty = \"low\"\n");
    let warning = client.next("window/showMessage")["message"].take();
    assert!(warning.as_str().unwrap().contains("tsunagari.toml:2: unknown field `sensitivty`"), "{warning}");
    for uri in &uris {
        client.change(uri, 2, &range(0, 2, 2), "x");
        assert_eq!(client.diagnostics(uri, 2)[0]["severity"], 1);
    }
    assert!(client.drain().iter().all(|message| message["method"] != "window/showMessage"));
}

#[test]
fn editor_settings_apply_even_in_the_middle_of_an_analysis() {
    let mut client = Client::start();
    client.open_unawaited("untitled:a", &JAPANESE.repeat(100));
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "tsunagari": { "rules": { "off-topic": "off" } } } }),
    );
    client.about("codeLens", "untitled:a", json!({}));
    client.wait(|message| message["params"]["diagnostics"] == json!([]));
    assert!(
        client
            .drain()
            .iter()
            .all(|message| message["params"]["diagnostics"].as_array().unwrap().len() == 100)
    );
}

#[test]
fn on_save_mode_publishes_only_on_opening_and_saving() {
    let mut client =
        Client::start_with(json!({ "capabilities": {}, "initializationOptions": { "run": "save" } }));
    let found = client.open("untitled:a", JAPANESE).remove(0);
    client.change("untitled:a", 2, &found["range"], "");
    client.about("codeLens", "untitled:a", json!({}));
    assert_eq!(client.drain(), [] as [Value; 0]);
    client.notify("textDocument/didSave", json!({ "textDocument": { "uri": "untitled:a" } }));
    assert_eq!(client.diagnostics("untitled:a", 2), [] as [Value; 0]);
}

#[test]
fn check_honours_the_file_and_flags_win_over_it() {
    let folder = Folder::new();
    folder.write(
        "tsunagari.toml",
        "\u{FEFF}locale = \"en\"\r\nignore = [\"drafts\"]\r\nparagraph-length.ja = 2000\r\n",
    );
    folder.write("drafts/a.md", JAPANESE);
    folder.write("final/b.md", JAPANESE);
    let rows = folder.run("check --format json .").rows();
    assert!(
        rows.len() == 1
            && rows[0]["path"] == "./final/b.md"
            && rows[0]["message"].as_str().unwrap().starts_with("This")
    );
    assert!(folder.run("check --locale ja final").out.contains("話題"));
    folder.write("tsunagari.toml", "version = 2");
    folder.run("check final").fails_with("tsunagari.toml:1: format version 2 needs a newer");
}

#[test]
fn the_manual_names_every_setting_and_has_a_page_for_every_rule() {
    let docs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let manual = std::fs::read_to_string(docs.join("settings.md")).unwrap();
    for key in tsunagari::config::schema().as_value()["properties"].as_object().unwrap().keys() {
        assert!(manual.contains(&format!("`{key}")), "{key}");
    }
    assert!(
        tsunagari::config::Rule::ALL
            .iter()
            .all(|rule| docs.join(format!("rules/{}.md", rule.name())).exists())
    );
}
