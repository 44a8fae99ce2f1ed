//! Marking Word files and whole folders, and dismissing findings with no editor.

use std::fs;

use crate::support::{ENGLISH, Folder, JAPANESE, REPEAT, docx};

fn word_file(markdown: &str) -> Vec<u8> {
    let paragraphs = markdown.lines().skip(1).map(|line| format!("<w:p><w:r><w:t>{line}</w:t></w:r></w:p>"));
    docx(&String::from_iter(paragraphs))
}

fn part(folder: &Folder, file: &str, name: &str) -> String {
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(folder.read(file))).unwrap();
    std::io::read_to_string(archive.by_name(name).unwrap()).unwrap()
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

/// Changes a copy as a tool would that keeps the rest of the archive.
fn edit(folder: &Folder, name: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new_append(std::io::Cursor::new(folder.read(name))).unwrap();
    archive.start_file("word/people.xml", zip::write::SimpleFileOptions::default()).unwrap();
    folder.write(name, archive.finish().unwrap().into_inner());
    folder.read(name)
}

#[test]
fn a_word_file_is_copied_with_comments_once_and_an_edited_copy_is_kept() {
    let folder = Folder::new();
    folder.write("essay.docx", word_file(JAPANESE));
    for arguments in ["essay.docx -o marked.docx", "essay.docx -o marked.docx", "marked.docx -o again.docx"] {
        assert_eq!(folder.run(&format!("report {arguments}")).code, 0);
    }
    let comments = part(&folder, "marked.docx", "word/comments.xml");
    assert!(comments.contains("同じ内容です") && comments.contains("削る"), "{comments}");
    assert!(
        part(&folder, "marked.docx", "word/document.xml")
            .contains(&format!(">{REPEAT}</w:t></w:r><w:commentRangeEnd"))
    );
    assert_eq!(part(&folder, "again.docx", "word/comments.xml"), comments);

    folder.run("report essay.docx -o essay.docx").fails_with("will not be overwritten");
    folder.run("report marked.docx -o marked.docx").fails_with("the document itself");
    let edited = edit(&folder, "marked.docx");
    folder.run("report essay.docx -o marked.docx").fails_with("will not be overwritten");
    assert_eq!((folder.read("essay.docx"), folder.read("marked.docx")), (word_file(JAPANESE), edited));
    folder.write("essay.md", JAPANESE);
    folder.run("report essay.md -o new.docx").fails_with("only a .docx");
}

fn class() -> Folder {
    let folder = Folder::new();
    for name in ["class/aoki.docx", "class/late/aoki.docx"] {
        folder.write(name, word_file(JAPANESE));
    }
    for name in ["class/aoki.md", "class/index.md", "class/a#&b.md"] {
        folder.write(name, ENGLISH);
    }
    folder
}

#[test]
fn a_folder_gets_an_index_and_pages_and_copies_and_a_bad_file_stops_nothing() {
    let folder = class();
    for name in ["broken.docx", "scan.pdf", "photo.jpg", "~$aoki.docx"] {
        folder.write(&format!("class/{name}"), "?");
    }
    folder.run("report class").fails_with("--output");
    let run = folder.run("report class -o out");
    run.fails_with("broken.docx: not read");
    assert!(run.err.contains("[8/8]") && run.err.contains("Read: 5. Not read: 3."), "{run:?}");
    let index = text(&folder, "out/index.html");
    for link in ["aoki.docx", "aoki.docx.html", "aoki.md.html", "index.md.html", "late/aoki.docx"] {
        assert!(
            index.contains(&format!("href=\"{link}\"")) && folder.path().join("out").join(link).is_file(),
            "{link}"
        );
    }
    for expected in [
        "a%23%26b.md.html",
        "a#&amp;b.md",
        "Repetition 1",
        " words",
        " characters",
        "not a .docx",
        "scan.pdf",
        "photo.jpg",
    ] {
        assert!(index.contains(expected), "{expected}");
    }
}

#[test]
fn an_output_inside_the_class_is_never_read_and_only_our_files_in_it_are_replaced() {
    let folder = class();
    folder.run("report class -o class").fails_with("in the output folder");
    folder.run("report class -o class/late").fails_with("holds files of the class");
    for output in ["class/out", "class/out", "elsewhere"] {
        let run = folder.run(&format!("report class -o {output}"));
        assert!(run.code == 0 && run.err.contains("Read: 5. Not read: 0."), "{run:?}");
    }
    let edited = edit(&folder, "class/out/aoki.docx");
    assert!(folder.run("check class").err.contains("Documents: 5."));
    folder.write("class/out/aoki.md.html", "Mine");
    fs::remove_file(folder.path().join("class/out/late/aoki.docx")).unwrap();
    folder.run("report class -o class/out").fails_with("will not be overwritten");
    assert_eq!(
        (folder.read("class/out/aoki.docx"), text(&folder, "class/out/aoki.md.html")),
        (edited, "Mine".into())
    );
    assert!(folder.path().join("class/out/late/aoki.docx").exists());
    folder.write("site/index.html", "Mine");
    folder.run("report class -o site").fails_with("will not be overwritten");
}

#[cfg(unix)]
#[test]
fn what_is_written_is_as_private_as_the_essays_and_their_folders() {
    use std::os::unix::fs::PermissionsExt;

    let folder = class();
    let restrict = |name: &str, mode| {
        fs::set_permissions(folder.path().join(name), fs::Permissions::from_mode(mode)).unwrap()
    };
    let is_private =
        |name: &str| fs::metadata(folder.path().join(name)).unwrap().permissions().mode() & 0o077 == 0;
    restrict("class/aoki.docx", 0o600);
    restrict("class/late", 0o700);
    folder.run("report class -o out");
    assert!(
        ["out/index.html", "out/aoki.docx", "out/aoki.docx.html", "out/late/aoki.docx"]
            .into_iter()
            .all(is_private)
    );
    restrict("class", 0o700);
    folder.run("report class -o other");
    assert!(is_private("other") && is_private("other/aoki.md.html"));
}

#[test]
fn a_finding_is_dismissed_listed_and_restored_whatever_its_punctuation() {
    let folder = Folder::new();
    folder.write("essay.docx", word_file(JAPANESE));
    folder.run("dismiss essay.docx 存在しない言葉").fails_with("no finding");
    folder.run("dismiss essay.docx る").fails_with("several sentences");
    folder.run("dismiss essay.docx つまり図書館 --rule term-drift").fails_with("no finding");
    assert_eq!(folder.run("dismiss essay.docx つまり図書館").code, 0);
    assert_eq!(folder.run("dismissed").out, format!("repeated-sentence: {REPEAT}\n"));
    folder.write("essay.docx", word_file(&JAPANESE.replace(REPEAT, &REPEAT.replace("つまり", "つまり、"))));
    assert_eq!(folder.run("check essay.docx").code, 0);
    assert_eq!(folder.run("restore . 無料で").code, 0);
    assert_eq!(
        (folder.run("check essay.docx").code, folder.run("dismissed essay.docx").out),
        (1, String::new())
    );
}

#[test]
fn check_shows_the_whole_of_a_long_sentence_and_its_fixes() {
    let long = "The town lends its bicycles to every resident who asks for one at the station, the library or the harbour office, and it charges nothing.";
    let out = Folder::new().pipe("check", &format!("{long} Many people ride them. {long}")).out;
    let quoted = out.lines().filter_map(|line| line.strip_prefix("  | ")).filter(|line| !line.contains('^'));
    assert_eq!(Vec::from_iter(quoted).join(" "), long);
    assert!(
        out.contains("  Fix: Remove this sentence\n") && out.lines().all(|line| line.len() <= 80),
        "{out}"
    );
}
