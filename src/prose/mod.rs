//! Markup to sections, paragraphs and sentences, with their spans in the source.

mod aozora;
mod builder;
mod docx;
mod items;
mod latex;
mod markdown;
mod pieces;
mod plain;
mod review;
mod scan;
mod stretch;
mod typst;
mod wording;

pub use docx::{DOCX_BOX, DOCX_BREAK, DOCX_RAISED, DocxParagraph};
pub use scan::{ends_line, starts_line};
pub use wording::is_worth_reporting;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::config::Newline;
use crate::language::Language;
use crate::text::Span;
use builder::{Builder, Flow};
use stretch::{Reader, SHORTEST_STRETCH_BYTES, Stretch};

/// A longer sentence is left out, and reported in `Prose::overlong`.
pub const LONGEST_SENTENCE_BYTES: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[value(name = "text")]
    Plain,
    Markdown,
    Mdx,
    Latex,
    Typst,
    Review,
    Docx,
}

impl Format {
    pub fn of_path(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "txt" | "text" => Self::Plain,
            "md" | "markdown" | "qmd" | "rmd" => Self::Markdown,
            "mdx" => Self::Mdx,
            "tex" | "ltx" => Self::Latex,
            "typ" => Self::Typst,
            "re" => Self::Review,
            "docx" => Self::Docx,
            _ => return None,
        })
    }
}

/// How to read a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Syntax {
    pub format: Format,
    /// `None` detects each paragraph's.
    pub language: Option<Language>,
    pub newline: Newline,
}

impl From<Format> for Syntax {
    fn from(format: Format) -> Self {
        Self { format, language: None, newline: Newline::Auto }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sentence {
    /// In the source, with its inline markup and the citations, notes and comments after its stop.
    pub span: Span,
    /// In the text of its stretch, without markup.
    text: Span,
    stretch: u32,
    pub language: Language,
    pub marks: Marks,
}

/// All that rules and models know about a sentence besides its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// A section is the prose in one language under one heading. Nothing is scored across its ends.
    pub opens_section: bool,
    pub opens_paragraph: bool,
    /// A table, formula or the like stands between this sentence and the last, or an aside starts or ends there.
    pub after_block: bool,
    /// Such a block follows it, or it runs through a displayed formula.
    pub before_block: bool,
    /// It is in a list item, admonition or theorem, which the prose around it flows past.
    pub aside: bool,
    pub finished: bool,
    pub quoted: bool,
    /// It starts inside a quotation or markup, or after markup whose owner is in doubt. It stays
    /// where it is, and nothing may be put in before it.
    pub enclosed: bool,
    /// Its markup reaches past its end. It stays where it is, and nothing may be put in after it.
    pub tied: bool,
    /// It ends in a comment that runs to the end of the line.
    pub ends_line: bool,
}

impl Marks {
    /// Dialogue is not the writer's argument, and a sentence with no stop is still being typed.
    pub fn is_plain(self) -> bool {
        self.finished && !self.quoted
    }
}

/// Why some text was not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unread {
    /// It follows markup that is never closed. Reading starts again at the next paragraph.
    LeftOpen,
    OtherLanguage,
    /// It is too long for a title, and has no stop.
    NoStop,
    /// It is in a Word table or text box.
    Boxed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub span: Span,
    pub reason: Unread,
}

/// A command that brings in another file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Include {
    pub span: Span,
    /// As written, with LaTeX's default `.tex` added. It may lead anywhere.
    pub path: String,
}

#[derive(Debug, Default)]
pub struct Prose {
    pub sentences: Vec<Sentence>,
    pub comments: Vec<Span>,
    pub overlong: Vec<Span>,
    /// Text that may be prose, but was not read.
    pub skipped: Vec<Skipped>,
    pub includes: Vec<Include>,
    /// The outermost constructs that are read, but not edited.
    sealed: Vec<Span>,
    /// Each with the first sentence after it.
    headings: Vec<(usize, Arc<str>)>,
    /// Each with its start. The next version of the document shares those that an edit leaves alone.
    stretches: Vec<(usize, Arc<Stretch>)>,
    reader: Option<Reader>,
}

impl Prose {
    pub fn parse(source: &str, syntax: Syntax) -> Self {
        Self::parse_again(source, syntax, None)
    }

    /// The same with or without `previous`, which is an earlier source and its prose.
    pub fn parse_again(source: &str, syntax: Syntax, previous: Option<(&str, &Self)>) -> Self {
        Self::parse_in_stretches(source, syntax, previous, SHORTEST_STRETCH_BYTES)
    }

    /// Lets tests and the fuzzer cut a short text many times, or a long one not at all.
    pub fn parse_in_stretches(
        source: &str,
        syntax: Syntax,
        previous: Option<(&str, &Self)>,
        shortest: usize,
    ) -> Self {
        Reader::new(source, syntax, shortest).read(source, previous)
    }

    /// For text that has no markup, and whose sections and paragraphs are known.
    pub fn of_paragraphs(paragraphs: &[String]) -> Self {
        let source = paragraphs.concat();
        let mut builder = Builder::new(&source, None, Flow::default());
        let mut start = 0;
        for paragraph in paragraphs {
            builder.lines(Span::new(start, start + paragraph.len()));
            builder.end_paragraph();
            start += paragraph.len();
        }
        Self::joining(vec![(0, Arc::new(Stretch::alone(builder.finish().0)))])
    }

    fn joining(stretches: Vec<(usize, Arc<Stretch>)>) -> Self {
        let count = stretches.iter().map(|(_, stretch)| stretch.built.prose.sentences.len()).sum();
        let mut prose = Self { sentences: Vec::with_capacity(count), ..Self::default() };
        for (number, (start, stretch)) in (0..).zip(&stretches) {
            if let Some(last) = prose.sentences.last_mut() {
                last.marks.before_block |= stretch.built.opens_with_block;
            }
            if stretch.built.ends_preamble {
                prose.drop_preamble();
            }
            prose.append(&stretch.built.prose, number, *start);
        }
        // The sentence being typed must not sway the verdicts on those before it.
        if let Some(last) = prose.sentences.last_mut().filter(|last| !last.marks.finished) {
            last.marks.opens_section = true;
        }
        Self { stretches, ..prose }
    }

    fn append(&mut self, part: &Self, stretch: u32, start: usize) {
        for (first, text) in &part.headings {
            self.add_heading(self.sentences.len() + first, Arc::clone(text));
        }
        let moved = |span: &Span| span.shifted(start);
        self.sentences.extend(part.sentences.iter().map(|own| Sentence {
            span: moved(&own.span),
            stretch,
            ..*own
        }));
        self.comments.extend(part.comments.iter().map(moved));
        self.overlong.extend(part.overlong.iter().map(moved));
        self.sealed.extend(part.sealed.iter().map(moved));
        self.skipped.extend(part.skipped.iter().map(|own| Skipped { span: moved(&own.span), ..*own }));
        self.includes
            .extend(part.includes.iter().map(|own| Include { span: moved(&own.span), ..own.clone() }));
    }

    /// Only a preamble's comments and its title count.
    fn drop_preamble(&mut self) {
        self.sentences.clear();
        self.overlong.clear();
        self.skipped.clear();
        self.includes.clear();
        self.headings = Vec::from_iter(self.headings.pop().map(|(_, title)| (0, title)));
    }

    /// A sentence without its markup.
    pub fn text(&self, index: usize) -> &str {
        let sentence = &self.sentences[index];
        sentence.text.of(&self.stretches[sentence.stretch as usize].1.built.text)
    }

    /// The heading or title line that a sentence stands under, without its markup.
    pub fn heading(&self, index: usize) -> Option<&str> {
        let above = &self.headings[..self.headings.partition_point(|(first, _)| *first <= index)];
        above.last().map(|(_, text)| &**text).filter(|text| !text.is_empty())
    }

    /// Of several in a row, the last counts.
    fn add_heading(&mut self, first: usize, text: Arc<str>) {
        let replaced = self.headings.pop_if(|(last, _)| *last == first).filter(|_| text.is_empty());
        self.headings.push(replaced.unwrap_or((first, text)));
    }

    /// Whether an offset is inside a construct that no edit may go into.
    pub fn is_sealed(&self, offset: usize) -> bool {
        let next = self.sealed.partition_point(|span| span.end <= offset);
        self.sealed.get(next).is_some_and(|span| span.start < offset)
    }

    /// Where a part of `text(index)` stands in the source.
    pub fn locate(&self, index: usize, part: Span) -> Span {
        let sentence = &self.sentences[index];
        let (start, stretch) = &self.stretches[sentence.stretch as usize];
        pieces::locate(&stretch.built.pieces, part.shifted(sentence.text.start)).shifted(*start)
    }

    /// The sentences that a span of the source touches.
    pub fn touching(&self, span: Span) -> Range<usize> {
        let first = self.sentences.partition_point(|sentence| sentence.span.end < span.start);
        first..self.sentences.partition_point(|sentence| sentence.span.start <= span.end).max(first)
    }

    /// The sentence under a cursor. Between two, the later one.
    pub fn at(&self, offset: usize) -> Option<usize> {
        self.touching(Span::at(offset)).next_back()
    }

    /// The sentences of `index`'s section that are within `reach` of it.
    pub fn nearby(&self, index: usize, reach: usize) -> Range<usize> {
        self.run(index, reach, |marks| marks.opens_section)
    }

    pub fn paragraph(&self, index: usize) -> Range<usize> {
        self.run(index, self.sentences.len(), |marks| marks.opens_paragraph)
    }

    pub fn paragraphs(&self) -> impl Iterator<Item = Range<usize>> {
        self.runs(|marks| marks.opens_paragraph)
    }

    pub fn sections(&self) -> impl Iterator<Item = Range<usize>> {
        self.runs(|marks| marks.opens_section)
    }

    fn runs(&self, opens: fn(Marks) -> bool) -> impl Iterator<Item = Range<usize>> {
        self.sentences.chunk_by(move |_, next| !opens(next.marks)).scan(0, |end, run| {
            *end += run.len();
            Some(*end - run.len()..*end)
        })
    }

    fn run(&self, index: usize, reach: usize, opens: impl Fn(Marks) -> bool) -> Range<usize> {
        let (first, end) = (index.saturating_sub(reach), (index + reach + 1).min(self.sentences.len()));
        let is_opener = |index: &usize| opens(self.sentences[*index].marks);
        (first..=index).rfind(is_opener).unwrap_or(first)..(index + 1..end).find(is_opener).unwrap_or(end)
    }
}
