//! Fuzzes the format named by FORMAT. docs/architecture.md has the command.
#![no_main]

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use clap::ValueEnum;
use tsunagari::files::{Comment, Decoded};
use tsunagari::prose::{Format, Prose};
use tsunagari::text::Span;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

static FORMAT: LazyLock<Format> = LazyLock::new(|| {
    Format::from_str(&std::env::var("FORMAT").expect("set FORMAT"), false)
        .expect("FORMAT is a value of --input-format")
});

/// Stretches are as short as they can be, so that a small input has many.
fn read(source: &str, previous: Option<(&str, &Prose)>) -> Prose {
    Prose::parse_in_stretches(source, (*FORMAT).into(), previous, 1)
}

fn assert_sound(source: &str, prose: &Prose) {
    let mut end = 0;
    for (index, sentence) in prose.sentences.iter().enumerate() {
        assert!(end <= sentence.span.start && !sentence.span.of(source).is_empty());
        end = sentence.span.end;
        let located = prose.locate(index, Span::new(0, prose.text(index).len()));
        assert!(source.get(located.start..located.end).is_some());
    }
    let mut others = prose.comments.iter().chain(prose.skipped.iter().map(|skipped| &skipped.span));
    assert!(others.all(|span| source.get(span.start..span.end).is_some()));
}

/// What follows a second NUL is typed in where the first stands, and then deleted again.
fn fuzz_markup(input: &str) {
    let mut parts = input.splitn(3, '\0');
    let [head, tail, typed] = [(); 3].map(|()| parts.next().unwrap_or(""));
    let (old, new) = ([head, tail].concat(), [head, typed, tail].concat());
    let (before, fresh) = (read(&old, None), read(&new, None));
    assert_sound(&new, &fresh);
    for (source, fresh, previous) in [(&new, &fresh, (&*old, &before)), (&old, &before, (&*new, &fresh))] {
        let again = read(source, Some(previous));
        assert_eq!((&again.sentences, &again.skipped), (&fresh.sentences, &fresh.skipped));
        let is_same =
            |index| (again.text(index), again.heading(index)) == (fresh.text(index), fresh.heading(index));
        assert!((0..fresh.sentences.len()).all(is_same));
    }
}

/// An input that is no archive is a list of XML parts, with a NUL between each two.
fn package(bytes: &[u8]) -> Vec<u8> {
    const PARTS: [&str; 5] = [
        "word/document.xml",
        "word/styles.xml",
        "word/_rels/document.xml.rels",
        "word/comments.xml",
        "_rels/.rels",
    ];
    if bytes.starts_with(b"PK") {
        return bytes.to_vec();
    }
    let (mut archive, stored) = (
        ZipWriter::new(Cursor::new(Vec::new())),
        SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
    );
    for (name, xml) in PARTS.into_iter().zip(bytes.split(|&byte| byte == 0)) {
        archive.start_file(name, stored).unwrap();
        archive.write_all(xml).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn fuzz_word(bytes: &[u8]) {
    let Ok(document) = Decoded::new(package(bytes), Format::Docx, None) else { return };
    let prose = read(&document.text, None);
    assert_sound(&document.text, &prose);
    let comment = |span: Span| Comment { span, paragraphs: vec!["Why?".to_owned()] };
    let comments: Vec<Comment> = prose.sentences.iter().map(|sentence| comment(sentence.span)).collect();
    if let Ok(copy) = document.with_comments(&comments) {
        assert_eq!(Decoded::new(copy, Format::Docx, None).unwrap().text, document.text);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match *FORMAT {
    Format::Docx => fuzz_word(bytes),
    _ => fuzz_markup(&String::from_utf8_lossy(bytes)),
});
