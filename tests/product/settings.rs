use serde_json::{Value, json};

use crate::support::{Client, EXACT, Folder, JAPANESE, in_repository, range, uri};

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

    save("lenses = false\n[rules]\nrepeated-sentence = \"error\"\n");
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
fn a_file_that_appears_or_goes_in_a_folder_in_between_is_noticed() {
    let (folder, mut client) = (Folder::new(), Client::start());
    assert_eq!(client.open(&uri(&folder.write("class/week/a.md", "")), JAPANESE)[0]["severity"], 3);
    let file = folder.write("class/tsunagari.toml", "rules.repeated-sentence = 'error'");
    client.wait(|message| message["params"]["diagnostics"][0]["severity"] == 1);
    client.drain();
    std::fs::remove_file(file).unwrap();
    client.wait(|message| message["params"]["diagnostics"][0]["severity"] == 3);
}

#[test]
fn check_honours_the_file_and_flags_win_over_it() {
    let folder = Folder::new();
    folder.write(
        "tsunagari.toml",
        format!("\u{FEFF}{EXACT}locale = 'en'\nignore = ['drafts']\nrules.paragraph-break = 'off'\n")
            .replace('\n', "\r\n"),
    );
    folder.write("drafts/a.md", JAPANESE);
    folder.write("final/b.md", JAPANESE);
    let rows = folder.run("check --format json .").rows();
    assert!(
        rows.len() == 1
            && rows[0]["path"].as_str().unwrap().replace('\\', "/") == "./final/b.md"
            && rows[0]["message"].as_str().unwrap().starts_with("This")
    );
    assert!(folder.run("check --locale ja final").out.contains("文前"));
    folder.write("tsunagari.toml", "version = 2");
    folder.run("check final").fails_with("tsunagari.toml:1: format version 2 needs a newer");
}

#[test]
fn a_dismissal_holds_for_other_editors_and_for_check_and_can_be_undone() {
    let folder = Folder::new();
    for (uri, stored) in
        [(uri(&folder.write("essay.md", JAPANESE)), true), ("untitled:essay".to_owned(), false)]
    {
        let (mut client, mut other) = (Client::start(), Client::start());
        let found = client.open(&uri, JAPANESE).remove(0);
        other.open(&uri, JAPANESE);
        for shown in [0, 1] {
            let toggle = client
                .actions(&uri, &found["range"])
                .into_iter()
                .find(|action| action["command"]["command"] == "tsunagari.dismiss")
                .unwrap();
            client.execute(&toggle["command"]);
            let shows = |message: &Value| {
                message["params"]["diagnostics"].as_array().is_some_and(|found| found.len() == shown)
            };
            client.wait(shows);
            if stored {
                other.wait(shows);
                assert_eq!(folder.run("check essay.md").code, shown as i32);
            }
        }
    }
}

#[test]
fn the_manual_names_every_setting_and_has_a_page_for_every_rule() {
    let schema: Value = serde_json::from_str(&Folder::new().run("schema").out).unwrap();
    let manual = std::fs::read_to_string(in_repository("docs/settings.md")).unwrap();
    let settings = schema["properties"].as_object().unwrap();
    let unnamed = settings.keys().filter(|key| !manual.contains(&format!("`{key}")));
    let rules = settings["rules"]["properties"].as_object().unwrap().keys();
    let without_a_page = rules.filter(|rule| !in_repository(&format!("docs/rules/{rule}.md")).exists());
    assert_eq!(Vec::from_iter(unnamed.chain(without_a_page)), [] as [&String; 0]);
}
