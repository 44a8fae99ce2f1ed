//! Reads prose to train or evaluate on: JSON-lines corpus files, or folders of ordinary documents.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::progress::{Progress, counted};
use crate::files::{self, Decoded};
use crate::language::word_key;
use crate::prose::{Format, Prose};

/// A line of a corpus file.
#[derive(Deserialize)]
pub struct Record {
    group: Option<String>,
    pub sections: Vec<Section>,
    scores: Option<Ratings>,
}

#[derive(Deserialize)]
pub struct Section {
    pub paragraphs: Vec<String>,
}

#[derive(Deserialize)]
struct Ratings {
    cohesion: Option<f32>,
}

pub struct Document {
    /// Documents by one author, or versions of one text, share a group and so a fold.
    pub group: u32,
    pub parts: Vec<Prose>,
    /// People's rating, where the corpus has one.
    pub cohesion: Option<f32>,
}

fn is_corpus_file(path: &Path) -> bool {
    let name = path.to_string_lossy();
    name.ends_with(".jsonl") || name.ends_with(".jsonl.xz")
}

pub fn start_reading(files: &[impl AsRef<Path>]) -> Progress {
    let bytes = files.iter().map(|file| size(file.as_ref())).sum();
    Progress::start(&format!("Reading {}", counted(files.len(), "file")), bytes)
}

/// Only for showing progress: a file that cannot be read is reported when it is opened.
fn size(file: &Path) -> usize {
    file.metadata().map_or(0, |metadata| metadata.len() as usize)
}

/// Reads a file that may be compressed. An error names the file and the line.
pub fn for_each_line(
    path: &Path,
    progress: &Progress,
    mut read: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    let file =
        progress.counting(File::open(path).with_context(|| format!("cannot read {}", path.display()))?);
    let compressed = path.extension().is_some_and(|extension| extension == "xz");
    let reader: Box<dyn Read> =
        if compressed { Box::new(liblzma::read::XzDecoder::new(file)) } else { Box::new(file) };
    for (line, number) in BufReader::new(reader).lines().zip(1..) {
        let read = line.map_err(Into::into).and_then(|line| read(line.trim_start_matches(crate::text::BOM)));
        read.with_context(|| format!("{}:{number}", path.display()))?;
    }
    Ok(())
}

pub fn read_corpus_file(path: &Path, progress: &Progress) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    for_each_line(path, progress, |line| {
        if !line.trim().is_empty() {
            let record: Record = serde_json::from_str(line)?;
            documents.push(Document {
                group: word_key(record.group.as_deref().unwrap_or(line)),
                parts: record
                    .sections
                    .iter()
                    .map(|section| Prose::of_paragraphs(&section.paragraphs))
                    .collect(),
                cohesion: record.scores.and_then(|ratings| ratings.cohesion),
            });
        }
        Ok(())
    })?;
    Ok(documents)
}

fn read_document(path: &Path, progress: &Progress) -> Result<Document> {
    let format = Format::of_path(path).unwrap_or(Format::Plain);
    let text =
        Decoded::read(path, format, None).with_context(|| format!("cannot read {}", path.display()))?.text;
    progress.advance(size(path));
    Ok(Document { group: word_key(&text), parts: vec![Prose::parse(&text, format.into())], cohesion: None })
}

fn find_files(path: &Path) -> Result<Vec<PathBuf>> {
    let found = files::walk(path, |file| is_corpus_file(file) || Format::of_path(file).is_some())
        .collect::<Result<Vec<_>>>()?;
    ensure!(!found.is_empty(), "{} has no documents and no .jsonl or .jsonl.xz files", path.display());
    Ok(found)
}

/// The documents of each source.
pub fn read_sources(paths: &[PathBuf]) -> Result<Vec<Vec<Document>>> {
    let found = paths.iter().map(|path| find_files(path)).collect::<Result<Vec<_>>>()?;
    let (progress, mut sources) = (start_reading(&found.concat()), Vec::new());
    for files in found {
        let (corpora, documents): (Vec<PathBuf>, Vec<PathBuf>) =
            files.into_iter().partition(|file| is_corpus_file(file));
        let read = corpora.par_iter().map(|file| read_corpus_file(file, &progress));
        sources.extend(read.collect::<Result<Vec<_>>>()?);
        if !documents.is_empty() {
            let read = documents.iter().map(|file| read_document(file, &progress));
            sources.push(read.collect::<Result<_>>()?);
        }
    }
    Ok(sources)
}

/// Each line of a JSON-lines file.
pub fn rows<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let mut rows = Vec::new();
    for_each_line(path, &start_reading(&[path]), |line| {
        rows.push(serde_json::from_str(line)?);
        Ok(())
    })?;
    Ok(rows)
}

/// What a table calls a file.
pub fn name(path: &Path) -> String {
    path.file_prefix().unwrap_or_default().to_string_lossy().into_owned()
}
