//! Past a limit, a refusal. Below it, inputs that would stall anything quadratic.

use crate::support::{Client, Folder, JAPANESE, docx};

#[test]
fn documents_past_a_limit_are_refused() {
    let folder = Folder::new();
    folder.write("large.txt", vec![b'a'; 20_000_001]);
    folder.run("check large.txt").fails_with("limit of 20 MB");
    folder.write("many.txt", "雨だ。".repeat(250_001));
    folder.run("check many.txt").fails_with("limit of 250000 sentences");
    let refusal = Client::start().open("untitled:a", &"雨だ。".repeat(250_001)).remove(0);
    assert!(refusal["message"].as_str().unwrap().contains("limit of 250000 sentences"));
}

#[test]
fn a_docx_that_unpacks_too_far_is_refused() {
    let mut bytes = docx("");
    let directory = bytes.windows(4).position(|signature| signature == b"PK\x01\x02").unwrap();
    bytes[directory + 24..][..4].copy_from_slice(&3_000_000_000_u32.to_le_bytes());
    let folder = Folder::new();
    folder.write("bomb.docx", bytes);
    folder.run("check bomb.docx").fails_with("unpacks to more than the limit");
}

#[test]
fn an_endless_sentence_is_named_and_the_rest_is_checked() {
    let folder = Folder::new();
    folder.write("a.md", format!("{}\n\n{JAPANESE}", "あいうえお".repeat(70_000)));
    let run = folder.run("check a.md");
    assert!(run.code == 1 && run.err.contains("a.md:1: 一文が上限の 10000 バイト"), "{run:?}");
}

#[test]
fn identical_sentences_by_the_thousand_are_capped_in_the_editor() {
    let text = "しかし雨だ。".repeat(50_000);
    assert_eq!(Client::start().open("untitled:a", &text).len(), 1001);
}
