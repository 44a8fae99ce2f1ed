//! Collects what a format reads as prose. `sentences` cuts each paragraph of it into sentences.

mod sentences;

use std::ops::Range;
use std::sync::Arc;

use super::pieces::{Kind, Piece};
use super::{Include, Prose, Skipped, Unread, scan, wording};
use crate::language::{Boundary, Language, is_pictograph};
use crate::text::{self, Span, WIDE_SPACE, is_unspaced};

/// The word that stands for a formula or a reference.
const UNKNOWN: &str = "x";

/// What the text so far means for the next sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flow {
    /// Some of the document has been read already.
    resumed: bool,
    /// The writer marks headings up, so a bare line is not one.
    marks_headings: bool,
    /// That of the last sentence, if there has been one.
    language: Option<Language>,
    /// The marks owed to the next sentence.
    opens_section: bool,
    after_block: bool,
}

impl Default for Flow {
    fn default() -> Self {
        Self {
            resumed: false,
            marks_headings: false,
            language: None,
            opens_section: true,
            after_block: false,
        }
    }
}

#[derive(Debug)]
pub struct Built {
    pub prose: Prose,
    /// Without markup.
    pub text: String,
    pub pieces: Vec<Piece>,
    /// A block follows the last sentence that was read before this.
    pub opens_with_block: bool,
    /// All that was read before this was a preamble.
    pub ends_preamble: bool,
}

pub struct Builder<'a> {
    source: &'a str,
    forced_language: Option<Language>,
    prose: Prose,
    text: String,
    pieces: Vec<Piece>,
    flow: Flow,
    opens_with_block: bool,
    ends_preamble: bool,
    /// Where the current paragraph starts, in the text and in the pieces.
    paragraph_text: usize,
    paragraph_piece: usize,
    /// The pieces between the end of that paragraph and the start of the next. It is cut into
    /// sentences only when more follows, since a formula may carry its last sentence on.
    interval: Option<Range<usize>>,
    /// Text offsets where a sentence ends without a stop.
    cuts: Vec<usize>,
    depth: u32,
    /// How many sealed constructs are open, and where the outermost starts.
    seals: u32,
    sealed_since: usize,
    asides: u32,
    in_heading: bool,
    after_line_break: bool,
    after_formula: bool,
    boundaries: Vec<Boundary>,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a str, forced_language: Option<Language>, flow: Flow) -> Self {
        Self {
            source,
            forced_language,
            prose: Prose::default(),
            text: String::new(),
            pieces: Vec::new(),
            flow,
            opens_with_block: false,
            ends_preamble: false,
            paragraph_text: 0,
            paragraph_piece: 0,
            interval: None,
            cuts: Vec::new(),
            depth: 0,
            seals: 0,
            sealed_since: 0,
            asides: 0,
            in_heading: false,
            after_line_break: flow.resumed,
            after_formula: false,
            boundaries: Vec::new(),
        }
    }

    pub fn starts_document(&self) -> bool {
        !self.flow.resumed
    }

    /// The text of the current paragraph so far.
    pub fn pending(&self) -> &str {
        if self.interval.is_some() { "" } else { &self.text[self.paragraph_text..] }
    }

    pub fn is_between_sentences(&self) -> bool {
        self.pending().is_empty() || self.after_formula || wording::ends_in_stop(self.pending())
    }

    fn mark(&mut self, source: Span, kind: Kind) {
        self.pieces.push(Piece { text: Span::at(self.text.len()), source, kind, depth: self.depth });
    }

    fn push(&mut self, source: Span, text: &str, kind: Kind) {
        if self.interval.is_some() || self.after_formula || self.pending().is_empty() {
            let words = text.trim_start();
            if words.is_empty() {
                return;
            }
            if std::mem::take(&mut self.after_formula) {
                if wording::carries_on(words) { self.interval = None } else { self.end_sentence() }
            }
            if self.interval.is_some() {
                self.cut_paragraph(false);
            }
        }
        if std::mem::take(&mut self.after_line_break) {
            // An emoji may stand for a stop. At the start of a line, it or ※ is a bullet and not a note.
            let is_bullet = text.starts_with(|c| c == '※' || is_pictograph(c)) && self.is_between_sentences();
            if is_bullet && !self.pending().is_empty()
                || self.pending().ends_with(is_pictograph) && !wording::carries_on(text)
            {
                self.cuts.push(self.text.len());
            }
            let is_spaced = |c: char| c != ' ' && !is_unspaced(c);
            if self.pending().ends_with(is_spaced) && text.starts_with(is_spaced) {
                self.push_space(source.start);
            }
        }
        let start = self.text.len();
        self.text.push_str(text);
        let text = Span::new(start, start + text.len());
        self.pieces.push(Piece { text, source, kind, depth: self.depth });
    }

    /// The space goes before any markup that has opened since the line break.
    fn push_space(&mut self, offset: usize) {
        let pieces = &mut self.pieces;
        let opens = |piece: &&Piece| matches!(piece.kind, Kind::Open | Kind::Lead);
        let opened = pieces[self.paragraph_piece..].iter().rev().take_while(opens).count();
        let (index, at) = (pieces.len() - opened, self.text.len());
        let source = Span::at(pieces.get(index).map_or(offset, |piece| piece.source.start));
        pieces[index..].iter_mut().for_each(|piece| piece.text = Span::at(at + 1));
        pieces.insert(index, Piece { text: Span::new(at, at + 1), source, kind: Kind::Replaced, depth: 0 });
        self.text.push(' ');
    }

    /// Prose within one line. A wide space that starts a line is an indent, and opens a paragraph.
    pub fn text(&mut self, mut span: Span) {
        if self.after_line_break {
            if span.of(self.source).starts_with(WIDE_SPACE) && self.depth == 0 && !self.in_heading {
                self.end_paragraph();
            }
            span.start = span.end - span.of(self.source).trim_start().len();
        }
        if !span.is_empty() {
            self.push(span, span.of(self.source), Kind::Verbatim);
        }
    }

    /// Prose within one line, in a format that does not mark web addresses up.
    pub fn text_with_addresses(&mut self, span: Span) {
        let (line, mut read) = (span.of(self.source), 0);
        for colon in memchr::memchr_iter(b':', line.as_bytes()) {
            if let Some(address) =
                colon.checked_sub(read).and_then(|colon| scan::address(&line[read..], colon))
            {
                self.text(Span::new(read, read + address.start).shifted(span.start));
                self.reference(address.shifted(span.start + read), "");
                read += address.end;
            }
        }
        self.text(Span::new(span.start + read, span.end));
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

    /// Code or a name: its words count, but its punctuation ends no sentence.
    pub fn atom(&mut self, span: Span, content: &str) {
        let words: Vec<&str> =
            content.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        match words[..] {
            [] => self.replaced(span, UNKNOWN),
            // A capital before a stop would pass for an initial.
            [.., last] if last.len() == 1 => self.replaced(span, &words.join(" ").to_ascii_lowercase()),
            _ => self.replaced(span, &words.join(" ")),
        }
    }

    /// Inline math is one word, unless it is only a number.
    pub fn math(&mut self, span: Span, content: &str) {
        self.atom(span, if content.contains(char::is_alphabetic) { "" } else { content });
    }

    /// A displayed formula: part of the sentence that is under way, or else a block.
    pub fn formula(&mut self, span: Span, content: &str) {
        let so_far = self.text[self.paragraph_text..].trim_end();
        let was_cut = self.cuts.last() == Some(&self.text.len());
        if so_far.is_empty() || was_cut || wording::ends_in_stop(so_far) {
            return self.block();
        }
        (self.interval, self.after_formula, self.after_line_break) = (None, false, true);
        self.push(span, UNKNOWN, Kind::Formula);
        match wording::formula_stop(content) {
            Some(stop) => {
                self.replaced(Span::at(span.end), stop);
                self.end_sentence();
            }
            None => (self.after_formula, self.after_line_break) = (true, true),
        }
    }

    pub fn open(&mut self, span: Span) {
        self.mark(span, Kind::Open);
        self.depth += 1;
    }

    pub fn close(&mut self, span: Span) {
        self.mark(span, if self.depth == 0 { Kind::Tie } else { Kind::Close });
        self.depth = self.depth.saturating_sub(1);
    }

    /// Starts a stretch that is read, but that no edit may go into.
    pub fn seal(&mut self, offset: usize) {
        if self.seals == 0 {
            self.sealed_since = offset;
        }
        self.seals += 1;
        self.depth += 1;
    }

    pub fn unseal(&mut self, offset: usize) {
        if self.seals == 1 {
            self.prose.sealed.push(Span::new(self.sealed_since, offset.max(self.sealed_since)));
        }
        (self.seals, self.depth) = (self.seals.saturating_sub(1), self.depth.saturating_sub(1));
    }

    /// Inline markup whose meaning we do not know.
    pub fn open_sealed(&mut self, span: Span) {
        self.mark(span, Kind::Open);
        self.seal(span.start);
    }

    pub fn close_sealed(&mut self, span: Span) {
        self.mark(span, if self.depth == 0 { Kind::Tie } else { Kind::Close });
        self.unseal(span.end);
    }

    /// Markup that belongs to the text after it, and needs no closing.
    pub fn lead(&mut self, span: Span) {
        self.mark(span, Kind::Lead);
    }

    /// A footnote, label or ruby: not prose, but part of the sentence before it.
    pub fn note(&mut self, span: Span) {
        self.mark(span, Kind::Note);
    }

    pub fn citation(&mut self, span: Span) {
        self.mark(span, Kind::Citation);
    }

    /// A word inside a sentence, and a citation after one.
    pub fn reference(&mut self, span: Span, words: &str) {
        if wording::ends_in_stop(self.pending()) { self.citation(span) } else { self.atom(span, words) }
    }

    /// A forced line break, a declaration or a stray mark, which edits must keep away from.
    pub fn tie(&mut self, span: Span) {
        self.mark(span, Kind::Tie);
    }

    pub fn comment(&mut self, span: Span) {
        self.comment_as(span, Kind::Note);
    }

    pub fn line_comment(&mut self, span: Span) {
        self.comment_as(span, Kind::LineComment);
    }

    fn comment_as(&mut self, span: Span, kind: Kind) {
        self.prose.comments.push(span);
        // One that switches rules off is about the text after it, and counts on staying where it is.
        if span.of(self.source).contains("tsunagari-") {
            self.tie(span);
        } else {
            self.mark(span, if scan::starts_line(self.source, span.start) { Kind::Remark } else { kind });
        }
    }

    pub fn line_break(&mut self) {
        self.after_line_break = true;
    }

    pub fn end_sentence(&mut self) {
        self.cuts.push(self.text.len());
        self.line_break();
    }

    pub fn end_paragraph(&mut self) {
        let end = self.pieces.len();
        self.interval = Some(self.interval.take().map_or(end, |interval| interval.start)..end);
        self.after_line_break = true;
        self.end_heading();
    }

    /// A table, quotation, figure or piece of code. The section goes on after it.
    pub fn block(&mut self) {
        if self.in_heading {
            return;
        }
        self.end_paragraph();
        self.cut_paragraph(true);
        self.note_block();
    }

    fn note_block(&mut self) {
        self.flow.after_block = true;
        match self.prose.sentences.last_mut() {
            _ if self.flow.opens_section => {}
            Some(last) => last.marks.before_block = true,
            None => self.opens_with_block = true,
        }
    }

    /// A list item, admonition or theorem: a block whose whole sentences are read.
    pub fn enter_aside(&mut self) {
        self.block();
        self.asides += 1;
    }

    pub fn leave_aside(&mut self) {
        self.end_paragraph();
        self.cut_paragraph(false);
        self.note_block();
        self.asides = self.asides.saturating_sub(1);
    }

    /// Ends a section, though the heading above stays in force.
    pub fn divide(&mut self) {
        self.end_paragraph();
        self.cut_paragraph(false);
        self.flow.opens_section = true;
    }

    pub fn heading(&mut self, text: &str) {
        self.divide();
        self.add_heading(text.trim().into());
    }

    fn add_heading(&mut self, text: Arc<str>) {
        self.prose.add_heading(self.prose.sentences.len(), text);
    }

    /// What follows is the text of a heading, up to `end_heading` or the end of the paragraph.
    pub fn start_heading(&mut self) {
        self.divide();
        (self.in_heading, self.flow.marks_headings) = (true, true);
    }

    pub fn end_heading(&mut self) {
        if std::mem::take(&mut self.in_heading) {
            let text = self.text.split_off(self.paragraph_text);
            self.pieces.truncate(self.paragraph_piece);
            self.add_heading(text.trim().into());
            (self.interval, self.after_formula) = (None, false);
            self.cuts.clear();
        }
    }

    /// Text that may hold prose, but could not be read.
    pub fn skip(&mut self, span: Span, reason: Unread) {
        self.block();
        self.report(span, reason);
    }

    /// The same, for text that does not interrupt the prose.
    pub fn report(&mut self, span: Span, reason: Unread) {
        self.prose.skipped.push(Skipped { span, reason });
    }

    pub fn include(&mut self, span: Span, path: String) {
        self.block();
        self.prose.includes.push(Include { span, path });
    }

    /// All so far was a preamble.
    pub fn restart(&mut self) {
        self.divide();
        self.prose.drop_preamble();
        (self.flow.after_block, self.flow.language, self.ends_preamble) = (false, None, true);
    }

    /// Whether nothing is open, and nothing after a blank line could carry the last sentence on.
    pub fn is_at_rest(&self) -> bool {
        let paragraph = &self.text[self.paragraph_text..];
        [self.depth, self.seals, self.asides] == [0; 3]
            && !self.after_formula
            && (paragraph.is_empty() || wording::ends_in_stop(paragraph))
    }

    pub fn finish(mut self) -> (Built, Flow) {
        self.end_paragraph();
        self.cut_paragraph(false);
        self.seals = self.seals.min(1);
        self.unseal(self.source.len());
        let Self { prose, mut text, mut pieces, opens_with_block, ends_preamble, flow, .. } = self;
        text.shrink_to_fit();
        pieces.shrink_to_fit();
        (Built { prose, text, pieces, opens_with_block, ends_preamble }, Flow { resumed: true, ..flow })
    }
}
