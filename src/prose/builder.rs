//! Collects what a format reads as prose, and cuts it into sentences.

use super::pieces::{Kind, Piece, locate_with_markup};
use super::{LONGEST_SENTENCE_BYTES, Marks, Prose, Sentence};
use crate::language::{self, Boundary, Language};
use crate::text::{self, Span, WIDE_SPACE, is_unspaced};

const USUAL_SENTENCE_BYTES: usize = 100;
const LONGEST_TITLE_BYTES: usize = 120;

pub struct Builder<'a> {
    source: &'a str,
    forced_language: Option<Language>,
    prose: Prose,
    /// Where the current paragraph starts, in the text and in the pieces.
    paragraph_text: usize,
    paragraph_piece: usize,
    /// Text offsets where a sentence ends without a stop.
    cuts: Vec<usize>,
    depth: u32,
    after_line_break: bool,
    /// The marks owed to the next sentence.
    opens_section: bool,
    after_block: bool,
    boundaries: Vec<Boundary>,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a str, forced_language: Option<Language>) -> Self {
        Self {
            source,
            forced_language,
            prose: Prose {
                text: String::with_capacity(source.len()),
                sentences: Vec::with_capacity(source.len() / USUAL_SENTENCE_BYTES),
                ..Prose::default()
            },
            paragraph_text: 0,
            paragraph_piece: 0,
            cuts: Vec::new(),
            depth: 0,
            after_line_break: false,
            opens_section: true,
            after_block: false,
            boundaries: Vec::new(),
        }
    }

    /// The text of the current paragraph so far.
    pub fn pending(&self) -> &str {
        &self.prose.text[self.paragraph_text..]
    }

    fn push(&mut self, source: Span, text: &str, kind: Kind) {
        if let Some(next) = text.chars().next()
            && std::mem::take(&mut self.after_line_break)
        {
            let previous = self.pending().chars().next_back().unwrap_or(' ');
            if previous != ' ' && !is_unspaced(previous) && !is_unspaced(next) {
                self.push_space(source.start);
            }
        }
        let start = self.prose.text.len();
        self.prose.text.push_str(text);
        self.prose.pieces.push(Piece {
            text: Span::new(start, start + text.len()),
            source,
            kind,
            depth: self.depth,
        });
    }

    /// The space goes before any markup that has opened since the line break.
    fn push_space(&mut self, offset: usize) {
        let pieces = &mut self.prose.pieces;
        let opened =
            pieces[self.paragraph_piece..].iter().rev().take_while(|piece| piece.kind == Kind::Open).count();
        let (index, at) = (pieces.len() - opened, self.prose.text.len());
        let source = Span::at(pieces.get(index).map_or(offset, |piece| piece.source.start));
        pieces[index..].iter_mut().for_each(|piece| piece.text = Span::at(at + 1));
        pieces.insert(index, Piece { text: Span::new(at, at + 1), source, kind: Kind::Replaced, depth: 0 });
        self.prose.text.push(' ');
    }

    /// Prose within one line. A wide space that starts a line is an indent, and opens a paragraph.
    pub fn text(&mut self, mut span: Span) {
        if self.after_line_break {
            if span.of(self.source).starts_with(WIDE_SPACE) && self.depth == 0 {
                self.end_paragraph();
            }
            span.start = span.end - span.of(self.source).trim_start().len();
        }
        if !span.is_empty() {
            self.push(span, span.of(self.source), Kind::Verbatim);
        }
    }

    /// Prose that may be wrapped over several lines.
    pub fn lines(&mut self, span: Span) {
        for line in text::lines(span.of(self.source)).map(|line| line.shifted(span.start)) {
            self.text(line);
            if line.end < span.end {
                self.line_break();
            }
        }
    }

    /// An escape or entity, and the text that it stands for.
    pub fn replaced(&mut self, span: Span, text: &str) {
        self.push(span, text, Kind::Replaced);
    }

    /// Code, math or a reference: its words count, but its punctuation ends no sentence.
    pub fn atom(&mut self, span: Span, content: &str) {
        let words: Vec<&str> =
            content.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        self.replaced(span, &if words.is_empty() { "x".to_owned() } else { words.join(" ") });
    }

    pub fn open(&mut self, span: Span) {
        self.lead(span);
        self.depth += 1;
    }

    /// Markup that belongs to the text after it, and needs no closing.
    pub fn lead(&mut self, span: Span) {
        self.push(span, "", Kind::Open);
    }

    pub fn close(&mut self, span: Span) {
        self.push(span, "", Kind::Close);
        self.depth = self.depth.saturating_sub(1);
    }

    /// A footnote, citation or ruby: not prose, but part of the sentence before it.
    pub fn note(&mut self, span: Span) {
        self.push(span, "", Kind::Note);
    }

    pub fn comment(&mut self, span: Span) {
        self.prose.comments.push(span);
    }

    pub fn line_break(&mut self) {
        self.after_line_break = true;
    }

    pub fn end_sentence(&mut self) {
        self.cuts.push(self.prose.text.len());
        self.line_break();
    }

    pub fn heading(&mut self) {
        self.end_paragraph();
        self.opens_section = true;
    }

    /// A list, table, quotation, figure or piece of code.
    pub fn block(&mut self) {
        self.heading();
        self.after_block = true;
        if let Some(last) = self.prose.sentences.last_mut() {
            last.marks.before_block = true;
        }
    }

    pub fn end_paragraph(&mut self) {
        let paragraph = Span::new(self.paragraph_text, self.prose.text.len()).trimmed(&self.prose.text);
        if !paragraph.is_empty() {
            match self.forced_language.or_else(|| language::detect(paragraph.of(&self.prose.text))) {
                Some(language) => self.split(paragraph, language),
                None => (self.opens_section, self.after_block) = (true, true),
            }
        }
        (self.paragraph_text, self.paragraph_piece) = (self.prose.text.len(), self.prose.pieces.len());
        (self.depth, self.after_line_break) = (0, false);
        self.cuts.clear();
    }

    fn find_boundaries(&mut self, paragraph: Span, language: Language) {
        self.boundaries.clear();
        let mut start = paragraph.start;
        for (index, &cut) in self.cuts.iter().chain(&[paragraph.end]).enumerate() {
            let (end, known) = (cut.clamp(start, paragraph.end), self.boundaries.len());
            language.grammar().split(&self.prose.text[start..end], &mut self.boundaries);
            for boundary in &mut self.boundaries[known..] {
                boundary.span = boundary.span.shifted(start);
                boundary.finished |= index < self.cuts.len();
            }
            start = end;
        }
    }

    /// A line with no stop is a title, a name or a heading. So is a short question above the text.
    fn is_title(&self) -> bool {
        let [only] = self.boundaries[..] else { return false };
        let text = only.span.of(&self.prose.text);
        let above_text = self.prose.sentences.is_empty() && text.len() <= LONGEST_TITLE_BYTES;
        text.len() <= LONGEST_SENTENCE_BYTES
            && (!only.finished || above_text && !text.contains(['。', '．', '.', '｡']))
    }

    fn split(&mut self, paragraph: Span, language: Language) {
        self.find_boundaries(paragraph, language);
        if self.is_title() {
            self.opens_section = true;
            return;
        }
        let mut pieces = &self.prose.pieces[self.paragraph_piece..];
        self.opens_section |= self.prose.sentences.last().is_some_and(|last| last.language != language);
        for (index, boundary) in self.boundaries.iter().enumerate() {
            // Walking on from the last sentence beats searching, when a book is one paragraph.
            pieces =
                &pieces[pieces.iter().take_while(|piece| piece.text.end < boundary.span.start).count()..];
            let own = pieces.iter().take_while(|piece| piece.text.start <= boundary.span.end).count();
            let (span, in_markup) = locate_with_markup(&pieces[..own], boundary.span, self.source);
            let floor = self.prose.sentences.last().map_or(0, |last| last.span.end);
            let span = Span::new(span.start.max(floor), span.end.max(floor));
            if boundary.span.len() > LONGEST_SENTENCE_BYTES {
                self.prose.overlong.push(span);
                self.opens_section = true;
                continue;
            }
            let marks = Marks {
                opens_paragraph: index == 0 || self.opens_section,
                opens_section: std::mem::take(&mut self.opens_section),
                after_block: std::mem::take(&mut self.after_block),
                before_block: false,
                finished: boundary.finished,
                quoted: boundary.quoted,
                enclosed: boundary.enclosed || in_markup,
            };
            self.prose.sentences.push(Sentence { span, text: boundary.span, language, marks });
        }
    }

    pub fn finish(mut self) -> Prose {
        self.end_paragraph();
        // The sentence being typed must not sway the verdicts on those before it.
        if let Some(last) = self.prose.sentences.last_mut().filter(|last| !last.marks.finished) {
            last.marks.opens_section = true;
        }
        self.prose
    }
}
