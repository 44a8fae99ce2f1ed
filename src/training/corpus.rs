//! Reads prose to train or evaluate on: JSON-lines corpus files, or folders of ordinary documents.

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use foldhash::HashSet;
use rayon::prelude::*;
use serde::Deserialize;

use super::progress::Progress;
use crate::files::{self, Decoded};
use crate::language::Parsed;
use crate::language::{Language, word_key};
use crate::prose::{Format, Marks, Prose};

const SHORTEST_PASSAGE: usize = 5;
/// A passage with more dialogue than one sentence in this many is a story, not an argument.
const SENTENCES_PER_QUOTATION: usize = 5;

#[derive(Deserialize)]
struct Record {
    group: Option<String>,
    sections: Vec<Section>,
    scores: Option<Ratings>,
}

#[derive(Deserialize)]
struct Section {
    paragraphs: Vec<String>,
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

/// An unbroken run of sentences.
pub struct Passage {
    pub group: u32,
    pub document: usize,
    pub parsed: Vec<Parsed>,
    pub marks: Vec<Marks>,
}

impl Passage {
    pub fn len(&self) -> usize {
        self.parsed.len()
    }

    /// Whether a sentence is of the kind that gets warnings.
    pub fn is_plain(&self, index: usize) -> bool {
        self.marks[index].is_plain()
    }
}

/// One corpus file, or all the ordinary documents under one path.
pub struct Source {
    pub passages: Vec<Passage>,
}

pub struct Corpus {
    pub language: Language,
    pub sources: Vec<Source>,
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

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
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
fn read_sources(paths: &[PathBuf]) -> Result<Vec<Vec<Document>>> {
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

/// How much of some documents is in one language.
struct Share {
    language: Language,
    sentences: usize,
    documents: usize,
}

impl Share {
    fn of<'a>(language: Language, documents: impl Iterator<Item = &'a Document>) -> Self {
        let count = |document: &Document| {
            let sentences = document.parts.iter().flat_map(|prose| &prose.sentences);
            sentences.filter(|sentence| sentence.language == language).count()
        };
        let counts: Vec<usize> = documents.map(count).filter(|&count| count > 0).collect();
        Self { language, sentences: counts.iter().sum(), documents: counts.len() }
    }
}

impl fmt::Display for Share {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = self.language.pick("Japanese sentence", "English sentence");
        write!(out, "{} in {}", counted(self.sentences, noun), counted(self.documents, "document"))
    }
}

fn usable_sections(prose: &Prose, language: Language) -> impl Iterator<Item = Range<usize>> {
    prose.sections().filter(move |section| {
        let sentences = &prose.sentences[section.clone()];
        let quoted = sentences.iter().filter(|sentence| sentence.marks.quoted).count();
        sentences[0].language == language
            && section.len() >= SHORTEST_PASSAGE
            && quoted * SENTENCES_PER_QUOTATION <= section.len()
    })
}

fn passages(document: &Document, number: usize, language: Language) -> Vec<Passage> {
    let sections = document
        .parts
        .iter()
        .flat_map(|prose| usable_sections(prose, language).map(move |section| (prose, section)));
    let read = |(prose, section): (&Prose, Range<usize>)| Passage {
        group: document.group,
        document: number,
        marks: prose.sentences[section.clone()].iter().map(|sentence| sentence.marks).collect(),
        parsed: section.map(|index| language.parse(prose.text(index))).collect(),
    };
    sections.map(read).collect()
}

impl Corpus {
    /// Keeps one language: the given one, or else the commonest. Says what it leaves out.
    pub fn read(paths: &[PathBuf], language: Option<Language>) -> Result<Self> {
        let read = read_sources(paths)?;
        let documents = || read.iter().flatten();
        let mut shares = Language::ALL.map(|language| Share::of(language, documents()));
        shares.sort_by_key(|share| (Some(share.language) == language, share.sentences));
        let [others @ .., kept] = shares;
        for other in others.iter().filter(|other| other.sentences > 0) {
            eprintln!("Left out {other}: a model serves one language");
        }
        let progress = Progress::start(&format!("Analysing {kept}"), documents().count());
        let analyse = |documents: Vec<Document>| {
            let each = documents.into_par_iter().enumerate().inspect(|_| progress.advance(1));
            Source {
                passages: each
                    .flat_map_iter(|(number, document)| passages(&document, number, kept.language))
                    .collect(),
            }
        };
        let sources = read.into_iter().map(analyse).filter(|source| !source.passages.is_empty()).collect();
        let corpus = Self { language: kept.language, sources };
        let unusable = kept.sentences.saturating_sub(corpus.sentences());
        if unusable > 0 {
            progress.say(&format!(
                "Left out {unusable} of them, in dialogue or in runs of fewer than {SHORTEST_PASSAGE}"
            ));
        }
        Ok(corpus)
    }

    pub fn sentences(&self) -> usize {
        self.passages().map(Passage::len).sum()
    }

    pub fn passages(&self) -> impl Iterator<Item = &Passage> {
        self.sources.iter().flat_map(|source| &source.passages)
    }

    pub fn groups(&self) -> HashSet<u32> {
        self.passages().map(|passage| passage.group).collect()
    }

    pub fn require(&self, sentences: usize, documents: usize) -> Result<()> {
        let found = (self.sentences(), self.groups().len());
        ensure!(
            found.0 >= sentences && found.1 >= documents,
            "too little data: this needs {sentences} sentences from {documents} different documents, in runs of \
             {SHORTEST_PASSAGE} or more, and found {} from {}",
            found.0,
            found.1
        );
        Ok(())
    }

    /// One group in `every` from each source, chosen by key and so the same on every run.
    pub fn fold(&self, every: usize) -> HashSet<u32> {
        let chosen = |source: &Source| {
            let groups: std::collections::BTreeSet<u32> =
                source.passages.iter().map(|passage| passage.group).collect();
            groups.into_iter().skip(1).step_by(every)
        };
        self.sources.iter().flat_map(chosen).collect()
    }
}
