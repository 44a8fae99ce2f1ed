use serde_json::Value;

use crate::support::Folder;
use crate::training::released;

#[test]
fn review_lists_three_places_most_doubtful_first_and_fails_no_build() {
    let folder = released::project();
    assert_eq!(folder.run("check --depth quick ja.txt").code, 1);
    let run = folder.run("review --depth quick --format json ja.txt");
    let (places, text) = (run.rows(), folder.read("ja.txt"));
    assert_eq!((run.code, places.len()), (0, 3), "{run:?}");
    assert!(places.is_sorted_by(|a, b| a["doubt"].as_f64() >= b["doubt"].as_f64()));
    let readable = folder.run("review --depth quick ja.txt");
    assert_eq!(readable.code, 0);
    for place in places {
        let offset = |key: &str| place[key].as_u64().unwrap() as usize;
        let (excerpt, message) = (place["excerpt"].as_str().unwrap(), place["message"].as_str().unwrap());
        assert_eq!(&text[offset("start")..offset("end")], excerpt.as_bytes());
        assert!(message.ends_with('?') && place["rule"].is_string() && place["doubt"].is_f64(), "{place}");
        let position = format!("ja.txt:{}:{}", place["line"], place["column"]);
        assert!(readable.out.contains(&position) && readable.out.contains(message), "{readable:?}");
    }
}

#[test]
fn review_says_when_nothing_stands_out_and_fails_only_on_an_error() {
    let folder = Folder::new();
    let run = folder.pipe("review --format json", "It rained.");
    assert_eq!((run.code, run.rows()), (0, Vec::<Value>::new()));
    assert!(run.err.contains("No sentence stands out"), "{run:?}");
    folder.run("review missing.md").fails_with("missing.md");
}
