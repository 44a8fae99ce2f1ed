//! The only tests of what the shipped weights find.

use serde_json::Value;

use crate::support::{Folder, in_repository};

const SNAPSHOT: &str = "tests/fixtures/essays.snapshot";

fn essays() -> Folder {
    let folder = Folder::with_defaults();
    for entry in std::fs::read_dir(in_repository("tests/essays")).unwrap().map(Result::unwrap) {
        folder.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    folder
}

/// The essays are sound, so a new warning here is a new false alarm.
#[test]
fn findings_on_sound_essays_match_the_snapshot() {
    let run = essays().run("check --format json .");
    assert!(run.code < 2 && run.err.contains("Documents: 12."), "{run:?}");
    let describe = |row: &Value| {
        let [path, rule, excerpt] = ["path", "rule", "excerpt"].map(|key| row[key].as_str().unwrap());
        format!("{}:{} {rule}: {excerpt}\n", path.trim_start_matches(['.', '/', '\\']), row["line"])
    };
    let found: String = run.rows().iter().map(describe).collect();
    if std::env::var_os("UPDATE_SNAPSHOT").is_some() {
        std::fs::write(in_repository(SNAPSHOT), &found).unwrap();
    }
    let expected = std::fs::read_to_string(in_repository(SNAPSHOT)).unwrap();
    let difference = similar::TextDiff::from_lines(&expected, &found).unified_diff().to_string();
    assert!(found == expected, "{difference}\nIf this is meant, run again with UPDATE_SNAPSHOT=1.");
}

#[test]
fn the_encoder_gives_probabilities_and_the_same_ones_every_time() {
    let folder = essays();
    let scores = || folder.run("scores --format json en-learner.txt ja-learner.txt").rows();
    let rows = scores();
    assert_eq!(rows, scores());
    let files: Vec<&[Value]> = rows.chunk_by(|a, b| a["path"] == b["path"]).collect();
    assert_eq!(files.len(), 2);
    for row in files.iter().flat_map(|rows| &rows[1..]) {
        let scores = row["scores"].as_object().unwrap();
        let is_probability = |score: &Value| score.as_f64().is_some_and(|score| (0.0..=1.0).contains(&score));
        assert!(scores.contains_key("doubt") && scores.values().all(is_probability), "{row}");
    }
    assert_ne!(rows[1]["scores"]["doubt"], rows[2]["scores"]["doubt"]);
}

/// A page's example is its block quotation, and the bold part is where the finding starts.
#[test]
fn each_rules_example_gets_that_finding() {
    let folder = Folder::with_defaults();
    folder.write("tsunagari.toml", "rules.term-drift = \"on\"");
    let mut expected = Vec::new();
    for page in std::fs::read_dir(in_repository("docs/rules")).unwrap().map(|entry| entry.unwrap().path()) {
        let (rule, text) =
            (page.file_stem().unwrap().to_str().unwrap(), std::fs::read_to_string(&page).unwrap());
        let example: Vec<&str> =
            text.lines().filter_map(|line| line.strip_prefix('>')).map(str::trim).collect();
        let example = example.join("\n");
        if rule != "README" {
            folder.write(&format!("{rule}.md"), example.replace("**", ""));
            expected.push(serde_json::json!([format!("{rule}.md"), rule, example.find("**").unwrap()]));
        }
    }
    let place = |row: &Value| {
        serde_json::json!([
            row["path"].as_str().unwrap().trim_start_matches(['.', '/', '\\']),
            row["rule"],
            row["start"]
        ])
    };
    let found: Vec<Value> = folder.run("check --format json .").rows().iter().map(place).collect();
    assert_eq!(expected.len(), 13);
    expected.retain(|example| !found.contains(example));
    assert!(expected.is_empty(), "{expected:?} are not among {found:?}");
}
