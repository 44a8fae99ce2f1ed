use serde_json::Value;

use crate::support::{EXACT, Folder, JAPANESE, REPEAT, docx};

fn essay() -> Folder {
    let folder = Folder::new();
    folder.write("essay.md", JAPANESE);
    folder
}

#[test]
fn exit_codes_tell_warnings_from_advice_and_from_errors() {
    let folder = essay();
    folder.write("clean.md", JAPANESE.replace(REPEAT, ""));
    let clean = folder.run("check clean.md");
    assert!(clean.code == 0 && clean.out.contains("paragraph-break"), "{clean:?}");
    assert_eq!(folder.run("check essay.md").code, 1);
    let partly = folder.run("check missing.md essay.md");
    partly.fails_with("cannot check missing.md: ");
    assert!(partly.out.contains("repeated-sentence"));
}

#[test]
fn readable_output_underlines_wide_characters_to_their_width() {
    let out = essay().run("check essay.md").out;
    assert!(
        out.contains("essay.md:5:70")
            && out.contains(&format!("  | {REPEAT}\n  | {}\n", "^".repeat(2 * REPEAT.chars().count()))),
        "{out}"
    );
}

#[test]
fn json_offsets_are_bytes_of_the_text() {
    let folder = essay();
    let finding = &folder.pipe("check --format json --input-format markdown", JAPANESE).rows()[0];
    let span = |row: &Value| {
        &JAPANESE[row["start"].as_u64().unwrap() as usize..row["end"].as_u64().unwrap() as usize]
    };
    let removal = finding["fixes"].as_array().unwrap().last().unwrap();
    assert_eq!((span(finding), span(&removal["edits"][0])), (REPEAT, REPEAT));
    let scores = folder.run("scores --format json essay.md").rows();
    assert!(scores[0]["scores"]["off-topic"].is_null());
    assert!(scores.iter().all(|row| row["text"] == span(row)));
    assert_eq!(folder.run("scores essay.md").out.lines().count(), scores.len() + 2);
}

#[test]
fn the_papers_model_scores_what_the_papers_score() {
    let scores = essay().run("scores --model paper --format json essay.md").rows()[1]["scores"].take();
    assert!(
        scores["missing-link"].is_f64()
            && scores["paragraph-break"].is_f64()
            && scores["off-topic"].is_null()
    );
}

#[test]
fn fix_inserts_only_breaks_and_diff_changes_nothing() {
    let folder = essay();
    assert!(folder.run("check --diff essay.md").out.contains("\n+\n+"));
    assert_eq!(folder.read("essay.md"), JAPANESE.as_bytes());
    folder.run("check --fix essay.md");
    let fixed = String::from_utf8(folder.read("essay.md")).unwrap();
    assert!(fixed.len() > JAPANESE.len() && fixed.replace('\n', "") == JAPANESE.replace('\n', ""));
    assert_eq!(folder.run("check --diff essay.md").out, "");
    assert_eq!(folder.pipe("check --fix --input-format markdown", JAPANESE).out, fixed);
}

#[test]
fn a_wall_is_divided_into_exactly_as_many_paragraphs_as_asked() {
    let (folder, wall) = (Folder::new(), JAPANESE.lines().skip(1).collect::<String>());
    for count in 1..=7 {
        let divided = folder.pipe(&format!("check --fix --paragraphs {count}"), &wall).out;
        assert_eq!((divided.split("\n\n").count(), divided.replace('\n', "")), (count, wall.clone()));
    }
    folder.pipe("check --fix --paragraphs 99", &wall).fails_with("not 99");
}

#[cfg(unix)]
#[test]
fn fix_replaces_the_file_whole_and_keeps_its_permissions_and_links() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = essay();
    let path = folder.path().join("essay.md");
    fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
    symlink(&path, folder.path().join("link.md")).unwrap();
    let opened_before = fs::File::open(&path).unwrap();
    folder.run("check --fix link.md");
    assert_eq!(std::io::read_to_string(opened_before).unwrap(), JAPANESE);
    assert!(folder.read("essay.md").len() > JAPANESE.len() && folder.path().join("link.md").is_symlink());
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn fix_refuses_rather_than_change_a_byte() {
    let folder = Folder::new();
    // Shift_JIS has two codes for ∵, and an encoder writes only the other one.
    let bytes = [&encoding_rs::SHIFT_JIS.encode(JAPANESE).0[..], b"\xFA\x5B\n"].concat();
    folder.write("old.md", &bytes);
    folder.run("check --fix old.md").fails_with("would change other bytes");
    assert_eq!(folder.read("old.md"), bytes);
    folder.write("a.docx", docx(""));
    folder.run("check --fix a.docx").fails_with("only read");
}

#[test]
fn files_that_cannot_be_checked_say_why() {
    let folder = Folder::new();
    folder.write("picture.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    folder.run("check picture.txt").fails_with("binary file");
    folder.write("broken.docx", "not a zip");
    folder.run("check broken.docx").fails_with("not a .docx");
    folder.write("sjis.txt", encoding_rs::SHIFT_JIS.encode(JAPANESE).0);
    folder.run("check --encoding utf-8 sjis.txt").fails_with("not valid UTF-8");
    folder.write("korean.txt", "오늘은 비가 내렸다. 나는 우산을 샀다.");
    let korean = folder.run("check korean.txt");
    assert!(korean.err.contains("nothing to check") && !korean.err.contains("Warnings: 0"), "{korean:?}");
}

#[test]
fn broken_models_are_refused_with_the_cause() {
    let (folder, model) = (essay(), include_bytes!("../../models/ja/default.model"));
    let place = model.windows(11).position(|bytes| bytes == br#"version\":1"#).unwrap();
    folder.write("newer", [&model[..place], br#"version\":7"#, &model[place + 11..]].concat());
    folder.write("cut", &model[..model.len() / 2]);
    folder.write("huge-header", u64::MAX.to_le_bytes());
    for (name, cause) in [
        ("newer", "format version 7"),
        ("cut", "damaged"),
        ("huge-header", "damaged"),
        ("none", "(os error 2)"),
        (".", "not a regular file"),
    ] {
        folder.run(&format!("check --model {name} essay.md")).fails_with(cause);
    }
}

#[test]
fn ci_formats_place_the_finding() {
    let folder = Folder::new();
    folder.write("a,b%.md", JAPANESE);
    assert!(folder.run("check --format github .").out.starts_with(
        "::warning file=a%2Cb%25.md,line=5,endLine=5,col=70,endColumn=97,title=repeated-sentence::"
    ));
    let log: Value = serde_json::from_str(&folder.run("check --format sarif .").out).unwrap();
    let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert!(place["artifactLocation"]["uri"] == "a%2Cb%25.md" && place["region"]["startColumn"] == 70);
    assert!(folder.run("completions bash").out.contains("--sensitivity"));
}

#[test]
fn text_stays_text_in_every_output() {
    let folder = Folder::new();
    folder.write("a.txt", JAPANESE.replace("だれでも", "だれでも\u{1b}[2J\u{202E}<script>\u{9b}"));
    for command in
        ["check", "check --format github", "check --format json", "check --format sarif", "scores", "report"]
    {
        let out = folder.run(&format!("{command} a.txt")).out;
        assert!(!out.is_empty() && !out.contains(['\u{1b}', '\u{202E}', '\u{9b}']), "{command}");
    }
    let page = folder.run("report a.txt").out;
    assert!(page.contains("&lt;") && !page.contains("<script") && page.contains("default-src 'none'"));
}

#[test]
fn report_writes_a_page_but_never_over_a_document() {
    let folder = essay();
    assert_eq!(folder.run("report essay.md --output map.html").code, 0);
    assert!(String::from_utf8(folder.read("map.html")).unwrap().contains("<code>repeated-sentence</code>"));
    folder.run("report essay.md --output essay.md").fails_with("will not be overwritten");
}

#[test]
fn a_reader_that_leaves_early_is_no_error() {
    let folder = Folder::new();
    folder.write("long.md", JAPANESE.repeat(300));
    for command in ["check long.md", "scores long.md"] {
        let mut child = folder.command(command).spawn().unwrap();
        drop(child.stdout.take());
        assert_eq!(child.wait_with_output().unwrap().stderr, b"");
    }
}

#[test]
fn term_drift_is_there_when_switched_on() {
    let folder = Folder::new();
    folder.write("a.txt", "ローカライズには費用がかかる。ローカリゼーションは主に翻訳を指す。");
    assert!(!folder.run("check .").out.contains("term-drift"));
    folder.write("tsunagari.toml", format!("{EXACT}rules.term-drift = 'on'"));
    assert!(folder.run("check .").out.contains("term-drift"));
}
