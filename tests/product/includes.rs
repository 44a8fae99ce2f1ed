//! A main file is followed to its chapters, and prose that is skipped is named.

use crate::support::Folder;

fn paths(folder: &Folder, arguments: &str) -> Vec<String> {
    let rows = folder.run(&format!("scores --depth quick --format json {arguments}")).rows();
    rows.iter().map(|row| row["path"].as_str().unwrap().replace('\\', "/")).collect()
}

#[test]
fn a_latex_main_file_brings_in_each_chapter_once_and_nothing_from_outside() {
    let folder = Folder::new();
    folder.write("secret.tex", "外の文だ。");
    let body = r"本文だ。\input{parts/one}\include{parts/two}\input{parts/one}\input{../secret}\input{gone}";
    folder.write("book/main.tex", format!(r"\begin{{document}}{body}\end{{document}}"));
    folder.write("book/parts/one.tex", r"前述の方法を使う。\input{parts/three}\input{main}");
    folder.write("book/parts/two.tex", "二章だ。");
    folder.write("book/parts/three.tex", "節だ。");
    let expected = ["main", "parts/one", "parts/three", "parts/two"].map(|name| format!("book/{name}.tex"));
    assert_eq!(paths(&folder, "book/main.tex"), expected);
    assert_eq!(paths(&folder, "book"), expected);
    let run = folder.run("check --depth quick book/main.tex");
    assert!(
        run.code == 0 && run.err.contains("secret.tex: not read") && run.err.contains("gone.tex: not read"),
        "{run:?}"
    );
}

#[test]
fn typst_paths_start_from_the_including_file_or_the_root() {
    let folder = Folder::new();
    folder.write("main.typ", "本文だ。\n\n#include \"parts/one.typ\"\n");
    folder.write("parts/one.typ", "一章だ。\n\n#include \"two.typ\"\n#include \"/end.typ\"\n");
    folder.write("parts/two.typ", "二章だ。");
    folder.write("end.typ", "終わりだ。");
    assert_eq!(paths(&folder, "main.typ"), ["main.typ", "parts/one.typ", "parts/two.typ", "end.typ"]);
}

#[test]
fn skipped_prose_is_named_with_its_lines() {
    let folder = Folder::new();
    let korean = "오늘은 비가 와서 학교에 가지 않았다. 내일은 맑을 것이다.";
    folder.write(
        "a.tex",
        format!("It rained.\n\n{korean}\n\n{korean}\n\n\\begin{{figure}}\nIt is lost.\n\nWe left.\n"),
    );
    let notes = folder.run("check --depth quick a.tex").err;
    assert!(notes.contains("a.tex:3: Text in another language") && notes.contains("(2 in all)"), "{notes}");
    assert!(notes.contains("a.tex:7: Markup is left open"), "{notes}");
}

#[test]
fn a_backslash_in_jis_roman_is_no_yen_sign() {
    let folder = Folder::new();
    folder.write("a.tex", b"\x1b$B1+$@\x1b(J\\cite{a}\x1b$B!#\x1b(J\n");
    assert_eq!(folder.run("scores --depth quick --format json a.tex").rows()[0]["text"], "雨だ。");
}
