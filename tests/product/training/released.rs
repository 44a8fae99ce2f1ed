//! What users stored with a released version opens whole, and means what it meant.

use serde_json::{Value, json};

use crate::support::{Client, Folder, in_repository, range, uri};

const DISMISSALS: &str = ".tsunagari-dismissed.toml";
/// Matrix products round differently on different processors.
const TOLERANCE: f64 = 1e-5;

fn frozen(name: &str) -> Vec<u8> {
    std::fs::read(in_repository("tests/released/v1").join(name)).unwrap()
}

fn frozen_text(name: &str) -> String {
    String::from_utf8(frozen(name)).unwrap()
}

fn folder_with(names: &[&str]) -> Folder {
    let folder = Folder::with_defaults();
    for name in names {
        folder.write(name, frozen(name));
    }
    folder
}

/// Its model never changes, so a test may lean on what it finds.
pub fn project() -> Folder {
    let folder = folder_with(&["ja.txt", "network-ja.model"]);
    folder.write("tsunagari.toml", frozen("settings.toml"));
    folder
}

/// A later release may print more, but not other values.
#[track_caller]
fn assert_released_scores(rows: &[Value], model: &str) {
    let released = frozen_text(&format!("{model}.scores.jsonl"));
    assert_eq!(rows.len(), released.lines().count());
    for (row, line) in rows.iter().zip(released.lines()) {
        let released: Value = serde_json::from_str(line).unwrap();
        for key in ["start", "end", "line", "text"] {
            assert_eq!(row[key], released[key]);
        }
        for (name, score) in released["scores"].as_object().unwrap() {
            let same = match (row["scores"][name].as_f64(), score.as_f64()) {
                (Some(now), Some(then)) => (now - then).abs() < TOLERANCE,
                (now, then) => now == then,
            };
            assert!(same, "{name} was {score} in {row}");
        }
    }
}

fn finding<'a>(rows: &'a [Value], rule: &str, line: u64) -> Option<&'a Value> {
    rows.iter().find(|row| row["rule"] == rule && row["line"] == line)
}

#[test]
fn version_1_models_give_the_released_scores() {
    for (model, text) in [("network-ja", "ja.txt"), ("paper-en", "en.txt")] {
        let folder = folder_with(&[&format!("{model}.model"), text]);
        let rows =
            folder.run(&format!("scores --depth quick --format json --model {model}.model {text}")).rows();
        assert_released_scores(&rows, model);
    }
}

#[test]
fn version_1_settings_apply_on_the_command_line() {
    let folder = project();
    assert_released_scores(&folder.run("scores --depth quick --format json ja.txt").rows(), "network-ja");

    folder.write("drafts/ja.txt", frozen("ja.txt"));
    folder.write("ja.old.txt", frozen("ja.txt"));
    let rows = folder.run("check --depth quick --format json .").rows();
    assert!(rows.iter().all(|row| row["path"] == rows[0]["path"]), "{rows:?}");
    for (rule, line, severity) in [
        ("misplaced", 10, "warning"),
        ("broken-sequence", 15, "warning"),
        ("paragraph-break", 5, "information"),
    ] {
        assert_eq!(finding(&rows, rule, line).map(|row| &row["severity"]), Some(&json!(severity)), "{rule}");
    }
    assert!(finding(&rows, "repeated-sentence", 19).unwrap()["message"].as_str().unwrap().is_ascii());
    let at_normal = folder.run("check --depth quick --format json --sensitivity normal ja.txt").rows();
    assert!(at_normal.len() < rows.len());
}

#[test]
fn version_1_settings_apply_in_the_server() {
    let (folder, mut client) = (project(), Client::start());
    let essay = uri(&folder.path().join("ja.txt"));
    assert!(!client.open(&essay, &frozen_text("ja.txt")).is_empty());
    client.change(&essay, 2, &range(0, 0, 0), "古い");
    assert_eq!(client.about("codeLens", &essay, json!({})), json!([]));
    let everywhere = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 19, "character": 0 } });
    assert_eq!(client.about("inlayHint", &essay, json!({ "range": everywhere })), json!([]));
    assert_eq!(client.drain(), [] as [Value; 0], "nothing is published before saving");
}

#[test]
fn version_1_dismissals_hide_their_findings_and_no_others() {
    let folder = project();
    let before = folder.run("check --depth quick --format json ja.txt").rows();
    folder.write(DISMISSALS, frozen("dismissed.toml"));
    let after = folder.run("check --depth quick --format json ja.txt").rows();
    for (rule, line) in
        [("misplaced", 10), ("broken-sequence", 15), ("repeated-sentence", 19), ("paragraph-break", 5)]
    {
        assert!(finding(&before, rule, line).is_some() && finding(&after, rule, line).is_none(), "{rule}");
    }
    assert!(finding(&after, "misplaced", 20).is_some(), "{after:?}");
}

#[test]
fn version_1_dismissals_all_survive_the_next_one() {
    let (folder, mut client) = (project(), Client::start());
    folder.write(DISMISSALS, frozen("dismissed.toml"));
    let essay = uri(&folder.path().join("ja.txt"));
    client.open(&essay, &frozen_text("ja.txt"));
    let sentence = "娘はいま、休日ごとに釜の前に立っている。";
    let argument = json!({ "uri": essay, "rule": "misplaced", "sentence": sentence, "dismissed": true });
    client.execute(&json!({ "command": "tsunagari.dismiss", "arguments": [argument] }));

    let entries =
        |bytes: Vec<u8>| toml::from_slice::<Value>(&bytes).unwrap()["dismissed"].as_array().unwrap().clone();
    let mut expected = entries(frozen("dismissed.toml"));
    expected.push(json!({ "rule": "misplaced", "sentence": sentence }));
    assert_eq!(entries(folder.read(DISMISSALS)), expected);
}
