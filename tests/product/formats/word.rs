//! Word documents, as the standard allows them and as programs write them.

use std::io::Write;
use std::process::Command;

use proptest::prelude::*;
use tsunagari::files::{Comment, Decoded};
use tsunagari::prose::{Format, Prose, Unread};
use tsunagari::text::Span;

use super::mangled::assert_sound;
use super::reading::outline;
use crate::support::{Folder, docx, seeded};

fn package(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn extract(bytes: Vec<u8>) -> anyhow::Result<String> {
    Ok(Decoded::new(bytes, Format::Docx, None)?.text)
}

fn read(bytes: Vec<u8>) -> String {
    outline(&Prose::parse(&extract(bytes).unwrap(), Format::Docx.into()))
}

fn run(properties: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{}</w:t></w:r>", text.replace('\n', "</w:t><w:br/><w:t>"))
}

fn paragraph(properties: &str, runs: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>")
}

fn plain(text: &str) -> String {
    paragraph("", &run("", text))
}

fn styled(style: &str, text: &str) -> String {
    paragraph(&format!(r#"<w:pStyle w:val="{style}"/>"#), &run("", text))
}

fn field(instruction: &str, result: Option<&str>) -> String {
    let mark = |kind: &str| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>"#);
    let instruction: String = instruction
        .split_inclusive(',')
        .map(|part| format!("<w:r><w:instrText>{part}</w:instrText></w:r>"))
        .collect();
    mark("begin")
        + &instruction
        + &result.map_or(String::new(), |result| mark("separate") + &run("", result))
        + &mark("end")
}

const STYLES: &str = r#"<w:styles>
    <w:style w:styleId="1"><w:name w:val="heading 1"/></w:style>
    <w:style w:styleId="a"><w:name w:val="Mine"/><w:basedOn w:val="1"/></w:style>
    <w:style w:styleId="b"><w:name w:val="節"/><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>
    <w:style w:styleId="c"><w:name w:val="Titled Prose"/><w:basedOn w:val="b"/><w:pPr><w:outlineLvl w:val="9"/></w:pPr></w:style>
    <w:style w:styleId="d"><w:name w:val="List Paragraph"/></w:style>
    <w:style w:styleId="e"><w:name w:val="Steps"/><w:pPr><w:numPr><w:numId w:val="4"/></w:numPr></w:pPr></w:style>
    <w:style w:styleId="f"><w:name w:val="Intense Quote"/></w:style>
    <w:style w:styleId="g"><w:name w:val="Loop"/><w:basedOn w:val="g"/></w:style>
    <w:style w:styleId="h"><w:name w:val="Aside"/><w:rPr><w:vanish/></w:rPr></w:style>
    <w:style w:styleId="i"><w:name w:val="Cited"/><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>
</w:styles>"#;

fn with_styles(body: &str, styles: &str) -> Vec<u8> {
    package(&[
        ("word/document.xml", format!("<w:body>{body}</w:body>").as_bytes()),
        ("word/styles.xml", styles.as_bytes()),
    ])
}

#[test]
fn parts_are_found_by_their_relationships() {
    let related = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Type="http://purl.oclc.org/ooxml/officeDocument/relationships/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let body = format!(
        "\u{FEFF}<w:body>{}</w:body>",
        plain("Owls hunt.") + &styled("b", "Why hide?") + &plain("Mice hide.")
    );
    let bytes = package(&[
        ("_rels/.rels", related("officeDocument", "/text/Main.xml").as_bytes()),
        ("word/document.xml", plain("Not this.").as_bytes()),
        ("text/main.xml", &body.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
        ("text/_rels/main.xml.rels", related("styles", "../looks.xml").as_bytes()),
        ("looks.xml", STYLES.as_bytes()),
    ]);
    assert_eq!(read(bytes), "§Owls hunt.§Mice hide.");
}

#[test]
fn a_paragraph_is_what_its_styles_make_it() {
    for (middle, expected) in [
        (styled("a", "Why hide?"), "§"),
        (styled("b", "Why hide?"), "§"),
        (paragraph(r#"<w:outlineLvl w:val="2"/>"#, &run("", "Why hide?")), "§"),
        (plain("2-4. Small mammals"), "§"),
        (plain("2. Small mammals"), "§"),
        (styled("c", "Bats fly."), "¶Bats fly.¶"),
        (styled("d", "Bats fly."), "¶Bats fly.¶"),
        (styled("g", "Bats fly."), "¶Bats fly.¶"),
        (styled("TableContents", "Bats fly."), "¶Bats fly.¶"),
        (styled("ListContents", "Bats fly."), "•Bats fly.‖"),
        (styled("Contents2", "Not this."), "‖"),
        (plain("2.3. Why do mice hide?"), "§"),
        (plain("§ 4 protects them."), "¶§ 4 protects them.¶"),
        (styled("e", "Bats fly.") + &styled("e", "moths"), "•Bats fly.‖"),
        (styled("f", "Not this."), "‖"),
        (styled("Quotations", "Not this."), "‖"),
        (styled("h", "Not this."), "¶"),
        (paragraph("", "<w:r><w:drawing><a:p><a:t>Not this.</a:t></a:p></w:drawing></w:r>"), "‖"),
        (format!("<w:tbl><w:tr><w:tc>{0}</w:tc><w:tc>{0}</w:tc></w:tr></w:tbl>", plain("Not this.")), "‖"),
        (format!("<w:tbl><w:tr><w:tc>{}</w:tc></w:tr></w:tbl>", plain("Bats fly.")), "¶Bats fly.¶"),
    ] {
        let body = plain("Owls hunt.") + &middle + &plain("Mice hide.");
        assert_eq!(read(with_styles(&body, STYLES)), format!("§Owls hunt.{expected}Mice hide."), "{middle}");
    }
}

fn table(cells: &[String]) -> String {
    format!("<w:tbl><w:tr><w:tc>{}</w:tc></w:tr></w:tbl>", cells.join("</w:tc><w:tc>"))
}

/// As Word writes it, with a copy for older readers.
fn text_box(text: &str) -> String {
    let content = format!("<w:txbxContent>{}</w:txbxContent>", plain(text));
    format!(
        "<w:r><mc:AlternateContent><mc:Choice><w:drawing>{content}</w:drawing></mc:Choice>\
         <mc:Fallback><w:pict>{content}</w:pict></mc:Fallback></mc:AlternateContent></w:r>"
    )
}

#[test]
fn prose_in_tables_and_text_boxes_is_named() {
    let (prose, label) = ("The barn owl finds its prey by ear alone.", "Barn owl");
    let anchored = |inside: String| paragraph("", &(inside + &run("", "Bats fly.")));
    for (middle, expected, is_named) in [
        (table(&[plain(label), plain(prose)]), "‖", true),
        (table(&[plain(label), plain("Rare.")]), "‖", false),
        (paragraph("", &text_box(prose)), "‖", true),
        (anchored(text_box(prose)), "¶Bats fly.¶", true),
        (anchored(text_box(label)), "¶Bats fly.¶", false),
        (anchored(format!("<w:del>{}</w:del>", text_box(prose))), "¶Bats fly.¶", false),
        (plain("▣"), "§", false),
    ] {
        let bytes = docx(&(plain("Owls hunt.") + &middle + &plain("Mice hide.")));
        let found = Prose::parse(&extract(bytes).unwrap(), Format::Docx.into());
        assert_eq!(outline(&found), format!("§Owls hunt.{expected}Mice hide."), "{middle}");
        let reasons: Vec<_> = found.skipped.iter().map(|skipped| skipped.reason).collect();
        assert_eq!(reasons, [Unread::Boxed][..usize::from(is_named)], "{middle}");
    }
    let folder = Folder::new();
    folder.write("a.docx", docx(&(plain("Owls hunt.") + &anchored(text_box(prose)))));
    let run = folder.run("check a.docx");
    assert!((run.out + &run.err).contains("a table or a text box was not checked (1 in all)"));
}

#[test]
fn an_essay_that_fills_a_cell_of_a_form_is_read() {
    let answer = plain("梟は夜に狩る。音を頼る。羽は静かだ。") + &plain("鼠は隠れる。穴は深い。");
    let form = table(&[plain("氏名"), plain("問一"), answer.clone(), plain("問二"), answer]);
    let read_answer = "§梟は夜に狩る。|音を頼る。|羽は静かだ。¶鼠は隠れる。|穴は深い。";
    assert_eq!(
        read(docx(&(plain("次に答えよ。") + &form))),
        format!("§次に答えよ。{read_answer}{read_answer}")
    );
}

#[test]
fn runs_are_read_as_they_are_shown() {
    let (text, raised) = (|text: &str| run("", text), r#"<w:vertAlign w:val="superscript"/>"#);
    let formula = "<m:oMath><m:r><m:t>a.B</m:t></m:r></m:oMath>";
    for (runs, expected) in [
        (
            vec![
                text("Owls hunt."),
                run(raised, "2–5"),
                text(" It is the 1"),
                run(raised, "st"),
                text(" day."),
            ],
            "§Owls hunt.|It is the 1st day.",
        ),
        (
            vec![text("梟がいる。"), run(r#"<w:rStyle w:val="i"/>"#, "注1）"), text("鼠もいる。")],
            "§梟がいる。|鼠もいる。",
        ),
        (
            vec![text("Owls "), run("<w:vanish/>", "never. They "), run(r#"<w:vanish w:val="0"/>"#, "hunt.")],
            "§Owls hunt.",
        ),
        (
            vec![
                field(r"EQ \* jc2 \o\ad(\s\up 9(ふくろう),梟)", None),
                text("が図"),
                field("REF a", Some("3")),
                text("にいる。"),
            ],
            "§梟が図3にいる。",
        ),
        (vec![text("Let "), formula.to_owned(), text(" be small.")], "§Let x be small."),
        (
            vec![text("Owls hunt at\nnight.\nSmall mammals\nMice hide.\n\nBats fly.")],
            "§Owls hunt at night.§Mice hide.¶Bats fly.",
        ),
        (
            vec![text("一　梟\n\u{3000}梟が\n鳴く。\n\u{3000}夜だ。\n・森は暗い。")],
            "§梟が鳴く。¶夜だ。•森は暗い。",
        ),
    ] {
        assert_eq!(read(with_styles(&paragraph("", &runs.concat()), STYLES)), expected);
    }
    let displayed = paragraph("", &format!("<m:oMathPara>{formula}</m:oMathPara>"));
    assert_eq!(
        read(docx(&(plain("The area") + &displayed + &plain("grows fast.")))),
        "§The area x grows fast."
    );
}

#[test]
fn a_deleted_paragraph_mark_joins_two_paragraphs_and_keeps_their_numbers() {
    let body = paragraph(r#"<w:rPr><w:del w:id="1"/></w:rPr>"#, &run("", "Owls hunt "))
        + &plain("at night.")
        + &plain("Mice hide.");
    assert_eq!(extract(docx(&body)).unwrap(), "Owls hunt at night.\n\nMice hide.\n");
}

#[test]
fn comments_are_added_at_the_true_end_of_a_part_or_refused() {
    let commented = |relationships: &str| {
        let body = format!("<w:body>{}</w:body>", plain("Owls hunt."));
        let parts = [
            ("word/document.xml", body.as_bytes()),
            ("word/_rels/document.xml.rels", relationships.as_bytes()),
        ];
        let comment = || [Comment { span: Span::new(0, 4), paragraphs: vec!["Why?".to_owned()] }];
        let copy = Decoded::new(package(&parts), Format::Docx, None)?.with_comments(&comment())?;
        let mut archive = zip::ZipArchive::new(std::io::Cursor::new(copy))?;
        anyhow::Ok(std::io::read_to_string(archive.by_name(parts[1].0)?)?)
    };
    assert!(
        commented("<R></R><!-- </R> -->").unwrap().ends_with(r#"Target="comments.xml"/></R><!-- </R> -->"#)
    );
    assert!(commented("<R><R></R>").unwrap_err().to_string().contains("damaged"));
}

#[test]
fn a_body_that_is_cut_short_is_refused() {
    let body = format!("<w:body>{}<w:p><w:r><w:t>Mice hide.", plain("Owls hunt."));
    let error = extract(package(&[("word/document.xml", body.as_bytes())])).unwrap_err();
    assert!(error.to_string().contains("cut short"), "{error}");
}

#[test]
fn a_second_byte_order_mark_shifts_nothing() {
    let body = format!("\u{FEFF}\u{FEFF}<w:body>{}</w:body>", plain("梟 &amp; 鼠。"));
    assert_eq!(extract(package(&[("word/document.xml", body.as_bytes())])).unwrap(), "梟 & 鼠。\n");
}

#[test]
fn a_comment_in_an_irregular_run_never_changes_the_text() {
    let commented = |run: &str| {
        let document = Decoded::new(docx(&format!("<w:p><w:r>{run}</w:r></w:p>")), Format::Docx, None)?;
        extract(
            document
                .with_comments(&[Comment { span: Span::new(0, 4), paragraphs: vec!["Why?".to_owned()] }])?,
        )
    };
    assert_eq!(commented("<w:t>Owls hunt.</w:t><w:rPr><w:b/></w:rPr>").unwrap(), "Owls hunt.\n");
    assert!(commented("<w:a><w:t>Owls hunt.</w:t></w:a>").unwrap_err().to_string().contains("irregular"));
}

#[test]
#[ignore = "needs pandoc"]
fn what_pandoc_writes_is_read_as_its_source_is() {
    let source = "---\ntitle: Why owls?\n---\n\nOwls hunt.[^1] Their range\n\n$$r = 2$$\n\nis wide.\n\n- They hear well.\n- feathers\n\n\
                  > Not this.\n\n```\nNor this.\n```\n\n| Not this. | b |\n|---|---|\n| c | d |\n\nWe left.\n\n# Why hide?\n\n\
                  Mice *hide* in $n$ holes.\n\n[^1]: Not this.\n";
    let folder = Folder::new();
    folder.write("a.md", source);
    assert!(
        Command::new("pandoc")
            .args(["a.md", "-o", "a.docx"])
            .current_dir(folder.path())
            .status()
            .unwrap()
            .success()
    );
    let expected = "§Owls hunt.|Their range x is wide.•They hear well.‖We left.§Mice hide in x holes.";
    assert_eq!(
        [read(folder.read("a.docx")), outline(&Prose::parse(source, Format::Markdown.into()))],
        [expected; 2]
    );
}

const ELEMENTS: &str = "w:p w:p w:p w:r w:r w:r w:t w:t w:t w:pPr w:rPr w:tbl w:tc w:del w:instrText w:br w:vanish w:ruby w:rt \
                        w:drawing m:oMath m:oMathPara w:style w:name w:pStyle w:basedOn w:numId w:outlineLvl w:vertAlign w:fldChar";
const VALUES: [&str; 9] = ["a", "g", "9", "superscript", "begin", "separate", "end", "heading 1", "&bad;"];
const TEXTS: [&str; 14] = [
    "Owls hunt. ",
    "梟だ。",
    "梟が",
    "⁽",
    "⁾",
    "↵",
    "§ ",
    "• ",
    "1. ",
    "&amp;",
    "&#10;",
    "EQ \\o(a,梟)",
    "\n",
    "\u{3000}",
];

/// Elements nested in any way at all.
fn xml() -> impl Strategy<Value = String> {
    let names: Vec<&str> = ELEMENTS.split(' ').collect();
    let text = prop::sample::select(&TEXTS[..])
        .prop_flat_map(|text| prop_oneof![Just(text.to_owned()), Just(run("", text)), Just(plain(text))]);
    text.prop_recursive(5, 60, 6, move |inner| {
        let parts = (
            prop::sample::select(names.clone()),
            prop::sample::select(&VALUES[..]),
            prop::collection::vec(inner, 0..6),
        );
        parts.prop_map(|(name, value, inside)| {
            format!(
                r#"<{name} w:val="{value}" w:styleId="{value}" w:fldCharType="{value}">{}</{name}>"#,
                inside.concat()
            )
        })
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn mangled_xml_is_read_soundly_or_refused(parts in prop::collection::vec(xml(), 1..6), styles in xml(), cut: prop::sample::Index) {
        let body = parts.concat();
        assert_sound(&extract(with_styles(&body, &format!("{STYLES}{styles}"))).unwrap(), Format::Docx);
        let at = body.floor_char_boundary(cut.index(body.len()));
        if let Ok(text) = extract(with_styles(&format!("{}{}", &body[at..], &body[..at]), STYLES)) {
            assert_sound(&text, Format::Docx);
        }
    }
}
