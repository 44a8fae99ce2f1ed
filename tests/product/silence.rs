//! What was not read, judged or understood is said.

use encoding_rs::{EUC_JP, ISO_2022_JP, SHIFT_JIS, UTF_8, WINDOWS_1252};

use crate::support::{Client, ENGLISH, EXACT, Folder, JAPANESE, REPEAT};

const URI: &str = "untitled:essay";

#[test]
fn a_damaged_file_is_an_error_that_names_the_encoding_and_the_place() {
    let folder = Folder::new();
    let (before, after) = JAPANESE.split_at(JAPANESE.find(REPEAT).unwrap());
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
    folder.write("tsunagari.toml", format!("{EXACT}ignore = ['old']"));
    for name in ["essay.md", "scan.PDF", "class/report.doc", "notes.rst", "old/draft.pdf", "photo.png"] {
        folder.write(name, JAPANESE);
    }
    folder.run("report essay.md -o map.html");
    for command in ["check .", "check --format json .", "scores ."] {
        let err = folder.run(command).err.replace('\\', "/");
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
        ("disable-file repeated-sentence, misplacd", true, Some("misplacd")),
        ("disable-files", false, Some("tsunagari-disable-files")),
        ("disable-file -- well-known aside", true, None),
        ("disable-file: well-known aside", true, None),
        ("disable-file this is a well-known aside", true, None),
        ("disable-file 意図した e-mail の余談", true, None),
        ("disable-file repeated-sentence (a well-known aside)", true, None),
        ("disable-file term-drift -- not repeated-sentence", false, None),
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
