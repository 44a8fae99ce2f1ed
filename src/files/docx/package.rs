//! Finds a package's parts by their relationships, since their names are the writer's choice,
//! and writes a copy with some of them changed.

use std::fs::File;
use std::io::{Cursor, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use encoding_rs::UTF_8;
use percent_encoding::percent_decode_str;
use quick_xml::events::Event;
use sha2::{Digest, Sha256};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::attribute;
use crate::text::BOM;

const LARGEST_PART_BYTES: usize = 200_000_000;

pub struct Package<'a>(ZipArchive<Cursor<&'a [u8]>>);

/// A relationship's target, as the name of an entry.
pub fn resolve(folder: &str, target: &str) -> String {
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

/// The name of the part that lists a part's relationships.
pub fn relationships_of(part: &str) -> String {
    let (folder, file) = part.rsplit_once('/').unwrap_or(("", part));
    resolve(folder, &format!("_rels/{file}.rels"))
}

fn add_part(archive: &mut ZipWriter<impl Write + Seek>, name: &str, xml: &str) -> Result<()> {
    archive.start_file(name, SimpleFileOptions::default())?;
    // The part may have been UTF-16, and is now UTF-8.
    let declared = xml.strip_prefix("<?xml ").and_then(|rest| rest.split_once("?>"));
    let body = declared.map_or(xml, |(_, body)| body);
    Ok(write!(archive, r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>{body}"#)?)
}

/// Our copies carry this as the archive's comment. Any edit drops it, or no longer matches it.
fn seal(archive: &mut ZipArchive<impl Read + Seek>) -> Result<String> {
    let mut digest = Sha256::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        digest.update(entry.name_raw());
        digest.update(entry.crc32().to_le_bytes());
        digest.update(entry.size().to_le_bytes());
    }
    Ok(format!("tsunagari {}", BASE64_STANDARD.encode(digest.finalize())))
}

/// Whether a file is a commented copy, just as we wrote it.
pub fn is_untouched_copy(path: &Path) -> bool {
    let archive = File::open(path).ok().and_then(|file| ZipArchive::new(file).ok());
    archive
        .is_some_and(|mut archive| seal(&mut archive).is_ok_and(|seal| seal.as_bytes() == archive.comment()))
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes));
        Ok(Self(archive.ok().context("it is not a .docx file, or it is damaged or has a password")?))
    }

    /// Names are compared without regard to case.
    fn index_of(&self, name: &str) -> Option<usize> {
        let is_named = |&index: &usize| {
            let entry = self.0.name_for_index(index).and_then(Result::ok);
            entry.is_some_and(|entry| {
                percent_decode_str(&entry).decode_utf8_lossy().eq_ignore_ascii_case(name)
            })
        };
        (0..self.0.len()).find(is_named)
    }

    pub fn has(&self, name: &str) -> bool {
        self.index_of(name).is_some()
    }

    /// With these parts replaced or added. Every other entry keeps its bytes and its place.
    pub fn copy_with(&mut self, changed: Vec<(String, String)>) -> Result<Vec<u8>> {
        let mut changed: Vec<_> =
            changed.into_iter().map(|(name, xml)| (self.index_of(&name), name, xml)).collect();
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..self.0.len() {
            let Some((_, name, xml)) = changed.extract_if(.., |part| part.0 == Some(index)).next() else {
                copy.raw_copy_file(self.0.by_index_raw(index)?)?;
                continue;
            };
            let own = self.0.name_for_index(index).transpose()?.map_or(name, String::from);
            add_part(&mut copy, &own, &xml)?;
        }
        changed.iter().try_for_each(|(_, name, xml)| add_part(&mut copy, name, xml))?;
        let mut written = copy.finish_into_readable()?;
        let seal = seal(&mut written)?;
        let mut sealed = ZipWriter::new(Cursor::new(Vec::new()));
        sealed.merge_archive(written)?;
        sealed.set_comment(seal)?;
        Ok(sealed.finish()?.into_inner())
    }

    pub fn part(&mut self, name: &str) -> Result<Option<String>> {
        let Some(index) = self.index_of(name) else { return Ok(None) };
        let entry = self.0.by_index(index)?;
        ensure!(
            entry.size() <= LARGEST_PART_BYTES as u64,
            "it unpacks to more than the limit of {} MB",
            LARGEST_PART_BYTES / 1_000_000
        );
        let bytes = crate::files::read_limited(entry, LARGEST_PART_BYTES)?;
        let (text, encoding, malformed) = UTF_8.decode(&bytes);
        ensure!(!malformed, "its {name} is not valid {}", encoding.name());
        // The parser would skip a second byte order mark without counting it, and shift every offset.
        Ok(Some(text.trim_start_matches(BOM).to_owned()))
    }

    /// The name of the part that `from` has a relationship of this type to. The package itself is "".
    pub fn related(&mut self, from: &str, kind: &str) -> Result<Option<String>> {
        let folder = from.rsplit_once('/').map_or("", |(folder, _)| folder);
        let Some(xml) = self.part(&relationships_of(from))? else { return Ok(None) };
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
