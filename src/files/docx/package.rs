//! Finds a package's parts by their relationships, since their names are the writer's choice.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use encoding_rs::UTF_8;
use percent_encoding::percent_decode_str;
use quick_xml::events::Event;

use super::attribute;

const LARGEST_PART_BYTES: usize = 200_000_000;

pub struct Package<'a>(zip::ZipArchive<Cursor<&'a [u8]>>);

/// A relationship's target, as the name of an entry.
fn resolve(folder: &str, target: &str) -> String {
    let target = percent_decode_str(target).decode_utf8_lossy();
    let mut path = Vec::new();
    for step in if target.starts_with('/') { "" } else { folder }.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => _ = path.pop(),
            _ => path.push(step),
        }
    }
    path.join("/")
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let archive = zip::ZipArchive::new(Cursor::new(bytes));
        Ok(Self(archive.context("it is not a .docx file, or it has a password")?))
    }

    /// Names are compared without regard to case.
    pub fn part(&mut self, name: &str) -> Result<Option<String>> {
        let is_named = |&index: &usize| {
            let entry = self.0.name_for_index(index).and_then(Result::ok);
            entry.is_some_and(|entry| {
                percent_decode_str(&entry).decode_utf8_lossy().eq_ignore_ascii_case(name)
            })
        };
        let Some(index) = (0..self.0.len()).find(is_named) else { return Ok(None) };
        let entry = self.0.by_index(index)?;
        ensure!(
            entry.size() <= LARGEST_PART_BYTES as u64,
            "it unpacks to more than the limit of {} MB",
            LARGEST_PART_BYTES / 1_000_000
        );
        let bytes = crate::files::read_limited(entry, LARGEST_PART_BYTES)?;
        let (text, encoding, malformed) = UTF_8.decode(&bytes);
        ensure!(!malformed, "its {name} is not valid {}", encoding.name());
        Ok(Some(text.into_owned()))
    }

    /// The name of the part that `from` has a relationship of this type to. The package itself is "".
    pub fn related(&mut self, from: &str, kind: &str) -> Result<Option<String>> {
        let (folder, file) = from.rsplit_once('/').unwrap_or(("", from));
        let Some(xml) = self.part(&resolve(folder, &format!("_rels/{file}.rels")))? else { return Ok(None) };
        let mut reader = quick_xml::Reader::from_str(&xml);
        loop {
            match reader.read_event()? {
                Event::Start(element) | Event::Empty(element)
                    if attribute(&element, "Type")
                        .is_some_and(|uri| uri.rsplit('/').next() == Some(kind)) =>
                {
                    return Ok(attribute(&element, "Target").map(|target| resolve(folder, &target)));
                }
                Event::Eof => return Ok(None),
                _ => {}
            }
        }
    }
}
