//! Comments go on the exact text, whatever the XML round it, and change nothing else.

use std::io::{Cursor, Read, Write};

use regex::Regex;

use crate::files::{Comment, Decoded};
use crate::prose::Format;
use crate::text::Span;

const NAMESPACE: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";

fn package(body: &str, others: &[(&str, &str)]) -> Vec<u8> {
    let main = format!(r#"<w:document xmlns:w="{NAMESPACE}"><w:body>{body}</w:body></w:document>"#);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in [("word/document.xml", &*main)].iter().chain(others) {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn part(file: &[u8], name: &str) -> String {
    let mut content = String::new();
    zip::ZipArchive::new(Cursor::new(file))
        .unwrap()
        .by_name(name)
        .unwrap()
        .read_to_string(&mut content)
        .unwrap();
    content
}

fn commented(file: &[u8], passages: &[&str]) -> Vec<u8> {
    let decoded = Decoded::new(file.to_vec(), Format::Docx, None).unwrap();
    let comment = |passage: &&str| Comment {
        span: Span::new(0, passage.len()).shifted(decoded.text.find(passage).unwrap()),
        paragraphs: vec!["Is <this> & that so?".into(), "Cut it.".into()],
    };
    let copy = decoded.with_comments(&Vec::from_iter(passages.iter().map(comment))).unwrap();
    assert_eq!(Decoded::new(copy.clone(), Format::Docx, None).unwrap().text, decoded.text);
    copy
}

/// The body's characters, with each comment's range in brackets.
fn bracketed(file: &[u8]) -> String {
    let replace = |text: &str, pattern: &str, with: &str| {
        Regex::new(pattern).unwrap().replace_all(text, with).into_owned()
    };
    let opened = replace(&part(file, "word/document.xml"), "<w:commentRangeStart[^>]*>", "[");
    replace(&replace(&opened, "<w:commentRangeEnd[^>]*>", "]"), "<[^>]*>", "")
}

fn run(text: &str) -> String {
    format!("<w:r><w:t>{text}</w:t></w:r>")
}

#[test]
fn a_comment_covers_exactly_its_sentence() {
    let ruby = format!(
        "<w:r><w:ruby><w:rt>{}</w:rt><w:rubyBase>{}</w:rubyBase></w:ruby></w:r>",
        run("あめ"),
        run("雨")
    );
    let deleted = "<w:del w:id=\"4\"><w:r><w:delText>gone</w:delText></w:r></w:del>";
    let runs_on = "<w:pPr><w:rPr><w:del w:id=\"1\"/></w:rPr></w:pPr>";
    for (body, passages, expected) in [
        (run("One. Two. Three."), &["Two."][..], "One. [Two.] Three."),
        (run("朝だ。雨だ。傘だ。"), &["朝だ。", "雨だ。", "傘だ。"], "[朝だ。][雨だ。][傘だ。]"),
        (run("A &amp; B. &quot;C&quot; D."), &["\"C\""], "A &amp; B. [&quot;C&quot;] D."),
        (run("朝だ。") + &ruby + &run("だ。傘だ。"), &["雨だ。"], "朝だ。[あめ雨だ。]傘だ。"),
        (
            format!("{}{deleted}<w:ins>{}</w:ins>", run("One. T"), run("wo. Three.")),
            &["Two."],
            "One. [Tgonewo.] Three.",
        ),
        (
            format!("{runs_on}{}</w:p><w:p>{}", run("One. T"), run("wo. Three.")),
            &["Two."],
            "One. [Two.] Three.",
        ),
        (
            format!(
                "{}</w:p><w:p><w:pPr><w:numPr><w:numId w:val=\"1\"/></w:numPr></w:pPr>{}",
                run("  "),
                run("One. Two.")
            ),
            &["Two."],
            "  One. [Two.]",
        ),
        (
            "<w:r><w:t>One.</w:t><w:br/><w:t>Two.</w:t><w:br/><w:t>End.</w:t></w:r>".into(),
            &["Two."],
            "One.[Two.]End.",
        ),
        (
            run("One. ") + "<m:oMath><m:r><m:t>y</m:t></m:r></m:oMath>" + &run(" grows."),
            &["x grows."],
            "One. [y grows.]",
        ),
    ] {
        assert_eq!(bracketed(&commented(&package(&format!("<w:p>{body}</w:p>"), &[]), passages)), expected);
    }
}

#[test]
fn each_part_of_a_split_run_keeps_its_formatting_and_its_spaces() {
    let body = r#"<w:p><w:r><w:rPr><w:b/><w:rPrChange w:id="7"><w:rPr/></w:rPrChange></w:rPr><w:t>One. Two. Three.</w:t></w:r></w:p>"#;
    let xml = part(&commented(&package(body, &[]), &["Two."]), "word/document.xml");
    for (id, text) in [(7, "One. "), (9, "Two."), (10, " Three.")] {
        let expected = format!(
            r#"<w:r><w:rPr><w:b/><w:rPrChange w:id="{id}"><w:rPr/></w:rPrChange></w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>"#
        );
        assert!(xml.contains(&expected), "{xml}");
    }
}

#[test]
fn earlier_comments_and_other_parts_survive_and_none_is_added_twice() {
    let theirs = format!(r#"<w:comment w:id="3" w:author="Ms Ito"><w:p>{}</w:p></w:comment>"#, run("Good."));
    let body = format!(
        r#"<w:p><w:commentRangeStart w:id="3"/>{}<w:commentRangeEnd w:id="3"/></w:p>"#,
        run("One. Two.")
    );
    let related =
        r#"<Relationships><Relationship Id="a" Type="x/comments" Target="notes.xml"/></Relationships>"#;
    let notes = format!(r#"<w:comments xmlns:w="{NAMESPACE}">{theirs}</w:comments>"#);
    let others = [
        ("word/_rels/document.xml.rels", related),
        ("word/notes.xml", &notes),
        ("word/media/a.png", "pixels"),
    ];
    let once = commented(&package(&body, &others), &["Two."]);
    let listed = part(&once, "word/notes.xml");
    assert!(
        listed.contains(&theirs) && listed.contains(r#"w:id="4""#) && listed.contains("&lt;this&gt; &amp;")
    );
    assert_eq!(
        (part(&once, "word/media/a.png"), part(&once, others[0].0)),
        ("pixels".into(), related.into())
    );
    assert_eq!(commented(&once, &["Two."]), once);
    assert_eq!(bracketed(&commented(&once, &["One.", "Two."])), "[[One.] [Two.]]");
}

#[test]
fn a_first_comment_registers_its_part() {
    let copy = commented(&package(&format!("<w:p>{}</w:p>", run("One.")), &[]), &["One."]);
    assert!(part(&copy, "[Content_Types].xml").contains(r#"PartName="/word/comments.xml""#));
    assert!(part(&copy, "word/_rels/document.xml.rels").contains(r#"/comments" Target="comments.xml""#));
}
