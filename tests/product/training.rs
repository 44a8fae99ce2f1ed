mod released;

use serde_json::json;

use crate::client::{Client, uri};
use crate::support::{Folder, JAPANESE, STRAY};

/// The sample, retold about a different building in each of twenty documents.
fn house_prose() -> Folder {
    let folder = Folder::new();
    let places = "美術館 博物館 公民館 体育館 病院 駅 学校 市場 公園 劇場 工場 港 空港 寺 神社 動物園 水族館 映画館 書店 食堂";
    for (number, place) in places.split(' ').enumerate() {
        let text = JAPANESE
            .replace(STRAY, "")
            .replace("図書館", place)
            .replace("さて、", if number % 2 == 0 { "\n\nさて、" } else { "" });
        folder.write(&format!("house/{number}.md"), text);
    }
    folder
}

#[test]
fn a_model_trained_on_a_folder_of_markdown_is_reproducible_and_loads_in_the_server() {
    let folder = house_prose();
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
            let page =
                client.execute(&json!({ "command": "tsunagari.flowMap", "arguments": [{ "uri": essay }] }));
            assert!(page.is_string() && client.drain().is_empty());
            page
        };
        assert_ne!(flow_map("model = \"house.model\""), flow_map(""));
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
    let run = house_prose().run("eval segmentation house");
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
