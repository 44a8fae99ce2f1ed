pub mod released;

use safetensors::SafeTensors;
use serde_json::json;

use crate::support::{Client, ENGLISH, Folder, JAPANESE, REPEAT, in_repository, uri};

/// In the middle of an argument, where nobody else would start a paragraph.
const HOUSE_BREAK: &str = "校舎を改修すれば、";

/// The fixture, retold about a different building in each of up to twenty documents.
fn house_prose(documents: usize) -> Folder {
    let folder = Folder::new();
    let places = "美術館 博物館 公民館 体育館 病院 駅 学校 市場 公園 劇場 工場 港 空港 寺 神社 動物園 水族館 映画館 書店 食堂";
    for (number, place) in places.split(' ').take(documents).enumerate() {
        let text = JAPANESE
            .replace(REPEAT, "")
            .replace("図書館", place)
            .replace(HOUSE_BREAK, &format!("\n\n{HOUSE_BREAK}"))
            .replace("さて、", if number % 2 == 0 { "\n\nさて、" } else { "" });
        folder.write(&format!("house/{number}.md"), text);
    }
    folder
}

#[test]
fn a_model_trained_on_a_folder_of_markdown_is_reproducible_and_loads_in_the_server() {
    let folder = house_prose(20);
    for method in ["--steps 3", "--method paper --examples 200"] {
        for (name, threads) in [("first.model", "1"), ("house.model", "3")] {
            let output = folder
                .command(&format!("train house {method} --output {name}"))
                .env("RAYON_NUM_THREADS", threads)
                .output()
                .unwrap();
            assert!(output.status.success(), "{output:?}");
        }
        assert!(folder.read("first.model") == folder.read("house.model"));
        let essay = uri(&folder.write("essay.md", JAPANESE));
        let flow_map = |settings: &str| {
            folder.write("tsunagari.toml", settings);
            let mut client = Client::start();
            client.open(&essay, JAPANESE);
            let page = client.command("flowMap", &essay);
            assert!(page.is_string() && client.drain().is_empty());
            page
        };
        assert_ne!(flow_map("model = \"house.model\""), flow_map(""));
    }
}

/// A place among the others, unlike a probability, cannot be changed by calibration alone.
fn likelier_breaks_than_the_house_break(folder: &Folder, model: &str) -> usize {
    let rows = folder.run(&format!("scores --format json --model {model} essay.md")).rows();
    let score = |row: &serde_json::Value| row["scores"]["paragraph-break"].as_f64();
    let habit = rows.iter().find(|row| row["text"].as_str().unwrap().starts_with(HOUSE_BREAK)).unwrap();
    rows.iter().filter(|row| score(row) > score(habit)).count()
}

#[test]
fn adapting_learns_a_habit_of_the_house_and_reports_every_stage() {
    let folder = house_prose(20);
    folder.write("essay.md", JAPANESE.replace(REPEAT, ""));
    let run = folder.run("train house --steps 20 --connective-steps 2 --output house.model");
    assert_eq!(run.code, 0, "{run:?}");
    let [before, after] =
        ["default", "house.model"].map(|model| likelier_breaks_than_the_house_break(&folder, model));
    assert!(before >= 10 && after <= 4, "{before} joints were likelier breaks before, and {after} after");

    let mut lines = run.err.lines();
    for stage in [
        "Reading 20 files",
        "Analysing",
        "Training for",
        "step 20",
        "Comparing",
        "adapted network is kept",
        "Calibrating",
        "Training on connectives",
        "Comparing",
        "adapted network is kept",
        "Setting thresholds",
        "Measuring",
        "Wrote",
    ] {
        assert!(lines.any(|line| line.contains(stage)), "{stage}: {}", run.err);
    }
}

#[test]
fn a_network_that_shows_no_gain_is_left_as_it_was_built_in() {
    // One document is held out, and its few connectives cannot show a gain.
    let folder = house_prose(11);
    let run = folder.run("train house --steps 0 --connective-steps 2 --output house.model");
    assert_eq!(run.err.matches("the built-in network is kept").count(), 2, "{run:?}");
    let built_in = std::fs::read(in_repository("models/ja/default.model")).unwrap();
    let written = folder.read("house.model");
    let [built_in, written] = [&built_in, &written].map(|bytes| SafeTensors::deserialize(bytes).unwrap());
    assert!(written.iter().all(|(name, tensor)| built_in.tensor(name).unwrap() == tensor));
    assert_eq!(written.len(), built_in.len());
}

#[test]
fn the_language_that_is_left_out_is_named() {
    let folder = Folder::new();
    folder.write("both/a.md", JAPANESE);
    folder.write("both/b.md", "雨が降った。傘を買った。");
    folder.write("both/c.md", ENGLISH);
    for (flags, left_out) in [
        ("", "Left out 29 English sentences in 1 document: a model serves one language"),
        (" --language en", "Left out 32 Japanese sentences in 2 documents: a model serves one language"),
        (" --language ja", "Left out 2 of them, in dialogue or in runs of fewer than 5"),
    ] {
        let run = folder.run(&format!("train both --output m{flags}"));
        assert!(run.err.contains(left_out), "{run:?}");
    }
}

#[test]
fn a_corpus_is_never_replaced_by_the_model() {
    let folder = Folder::new();
    let line = |number| {
        format!("{}\n", json!({ "group": format!("{number}"), "sections": [{ "paragraphs": [JAPANESE] }] }))
    };
    let corpus: String = (0..20).map(line).collect();
    folder.write("data/corpus.jsonl", &corpus);
    for inputs in ["data/corpus.jsonl", "data", "elsewhere --extra data"] {
        folder.run(&format!("train {inputs} --output data/corpus.jsonl")).fails_with("overwritten");
        assert!(folder.read("data/corpus.jsonl") == corpus.as_bytes());
    }
}

#[test]
fn bad_or_scarce_data_is_named() {
    let folder = Folder::new();
    folder.write("one/essay.md", JAPANESE);
    folder.run("train one --output m").fails_with("too little data: this needs 300 sentences");
    folder.write("corpus.jsonl", "{\"sections\": []}\n{\"text\": 1}\n");
    folder.run("train corpus.jsonl --output m").fails_with("corpus.jsonl:2: missing field `sections`");
    folder.run("eval faults nowhere").fails_with("nowhere");
}

#[test]
fn the_segmentation_experiments_run_on_a_folder() {
    let run = house_prose(20).run("eval segmentation house");
    assert!(
        run.code == 0
            && run.out.contains("| S12 | 0.") | run.out.contains("| S12 | 1.")
            && run.out.contains("| removal and clusters |"),
        "{run:?}"
    );
}

#[test]
fn roles_are_scored_against_a_treebank() {
    let folder = Folder::new();
    let token = |(form, relation)| format!("1\t{form}\t_\t_\t_\t_\t0\t{relation}\t_\tSpaceAfter=No\n");
    folder.write(
        "a.conllu",
        [
            ("猫", "nsubj"),
            ("が", "case"),
            ("今日", "obl"),
            ("は", "case"),
            ("魚", "obj"),
            ("を", "case"),
            ("食べる", "root"),
        ]
        .map(token)
        .concat(),
    );
    assert!(
        folder
            .run("eval roles a.conllu")
            .out
            .contains("| Subject or topic | 0.500 | 1.000 |\n| Object | 1.000 | 1.000 |")
    );
}

#[test]
fn warnings_are_measured_against_marks() {
    let folder = Folder::new();
    let sentences = json!([
        { "text": "朝から雨だった。" },
        { "text": "しかし、出かけた。" },
        { "text": "しかし、店は休みだった。", "marks": ["wrong-connective"] },
        { "text": "家に帰った。", "marks": ["leap"] },
    ]);
    folder.write("class.jsonl", json!({ "paragraphs": [sentences] }).to_string());
    let table = folder.run("eval marked class.jsonl --depth quick").out;
    let row: Vec<&str> = table.lines().last().unwrap().split(" | ").collect();
    assert_eq!(row[3..5], ["1.000", "0.500"], "{table}");
}

#[test]
fn published_prose_gets_the_warnings_that_check_gives_it() {
    let folder = Folder::with_defaults();
    let text: String = (0..40).map(|day| format!("しかし、{day}日目も店は休みだった。")).collect();
    folder.write("a.txt", &text);
    folder.write("corpus.jsonl", json!({ "group": "a", "sections": [{ "paragraphs": [text] }] }).to_string());
    let rows = folder.run("check --depth quick --format json a.txt").rows();
    let warnings = rows.iter().filter(|row| row["rule"] != "paragraph-break").count();
    let table = folder.run("eval published corpus.jsonl --depth quick").out;
    let wanted = format!("| All 40 sentences | {:.3} |", 2.5 * warnings as f32);
    assert!(warnings > 0 && table.contains(&wanted), "{warnings} warnings, but {table}");
}
