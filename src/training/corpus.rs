//! The passages of one language, parsed, that a model is trained or measured on.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use foldhash::HashSet;
use rayon::prelude::*;

use super::documents::{Document, read_sources};
use super::progress::{Progress, counted};
use crate::language::{Language, Parsed};
use crate::prose::{Marks, Prose};

const SHORTEST_PASSAGE: usize = 5;
/// A passage with more dialogue than one sentence in this many is a story, not an argument.
const SENTENCES_PER_QUOTATION: usize = 5;
const FEWEST_SENTENCES_TO_TRAIN: usize = 300;
const FEWEST_DOCUMENTS_TO_TRAIN: usize = 4;
/// One group of documents in this many is kept from training, to set thresholds on.
const HELD_OUT_EVERY: usize = 10;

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

    fn groups(&self) -> HashSet<u32> {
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

    /// Tells the passages to keep from training. They are of some groups from each source, chosen by key
    /// and so the same on every run.
    pub fn hold_out(&self) -> Result<impl Fn(&Passage) -> bool> {
        self.require(FEWEST_SENTENCES_TO_TRAIN, FEWEST_DOCUMENTS_TO_TRAIN)?;
        let chosen = |source: &Source| {
            let groups: BTreeSet<u32> = source.passages.iter().map(|passage| passage.group).collect();
            groups.into_iter().skip(1).step_by(HELD_OUT_EVERY)
        };
        let held_out: HashSet<u32> = self.sources.iter().flat_map(chosen).collect();
        Ok(move |passage: &Passage| held_out.contains(&passage.group))
    }
}
