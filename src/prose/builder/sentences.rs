//! Cuts a paragraph into sentences, or finds that it is a title, a label or another language.

use std::ops::Range;

use super::Builder;
use crate::language::{self, Language};
use crate::prose::pieces::{self, Kind, Owners, Piece};
use crate::prose::wording::{
    STOPS, carries_on, count_words, ends_in_colon, ends_in_predicate, ends_in_stop, has_enough_words,
};
use crate::prose::{LONGEST_SENTENCE_BYTES, Marks, Sentence, Unread, items};
use crate::text::Span;

const LONGEST_TITLE_BYTES: usize = 120;
const FEWEST_WORDS_TO_INTRODUCE: usize = 3;

enum Role {
    Prose(Language),
    Title,
    /// A caption, a list item that is only a phrase, or the like.
    Label,
    Unread(Unread),
}

impl Builder<'_> {
    /// Finishes the paragraph that has ended.
    pub(super) fn cut_paragraph(&mut self, before_block: bool) {
        let Some(interval) = self.interval.take() else { return };
        if std::mem::take(&mut self.after_formula) {
            self.end_sentence();
        }
        let paragraph = Span::new(self.paragraph_text, self.text.len()).trimmed(&self.text);
        if !paragraph.is_empty() {
            self.read(paragraph, self.paragraph_piece..interval.start, before_block);
        }
        (self.paragraph_text, self.paragraph_piece) = (self.text.len(), interval.end);
        self.cuts.clear();
    }

    fn read(&mut self, paragraph: Span, pieces: Range<usize>, before_block: bool) {
        let text = paragraph.of(&self.text);
        let first = self.pieces[pieces.start];
        let role = match self.forced_language.or_else(|| language::detect(text)) {
            Some(language) => {
                self.find_boundaries(paragraph, language, before_block);
                self.role(&first).unwrap_or(Role::Prose(language))
            }
            // A title may be all in kanji.
            None if text.len() <= LONGEST_TITLE_BYTES && !text.contains(STOPS) => self.role_of_line(&first),
            None => Role::Unread(Unread::OtherLanguage),
        };
        match role {
            Role::Prose(language) => self.add_sentences(pieces, language),
            Role::Title => {
                self.add_heading(paragraph.of(&self.text).into());
                self.flow.opens_section = true;
            }
            Role::Label => self.note_block(),
            Role::Unread(reason) => self.leave_out(paragraph, pieces, reason),
        }
    }

    fn leave_out(&mut self, paragraph: Span, pieces: Range<usize>, reason: Unread) {
        let text = paragraph.of(&self.text);
        let is_table = text.contains('&') && text.matches('&').count() > text.matches(STOPS).count();
        let is_prose = if reason == Unread::NoStop { !is_table } else { ends_in_stop(text) };
        if is_prose && has_enough_words(text) {
            let span = pieces::locate(&self.pieces[pieces], paragraph);
            self.report(span, reason);
        }
        self.note_block();
    }

    fn find_boundaries(&mut self, paragraph: Span, language: Language, before_block: bool) {
        self.boundaries.clear();
        let mut start = paragraph.start;
        for (index, &cut) in self.cuts.iter().chain(&[paragraph.end]).enumerate() {
            let (end, known) = (cut.clamp(start, paragraph.end), self.boundaries.len());
            language.grammar().split(&self.text[start..end], &mut self.boundaries);
            for boundary in &mut self.boundaries[known..] {
                boundary.span = boundary.span.shifted(start);
                boundary.finished |= index < self.cuts.len();
            }
            start = end;
        }
        // A sentence that introduces a block needs no stop.
        let may_be_title = self.boundaries.len() == 1 && (!self.flow.marks_headings || self.asides > 0);
        if let Some(last) = self.boundaries.last_mut().filter(|last| !last.finished) {
            let text = last.span.of(&self.text);
            let introduces = || ends_in_colon(text) || !may_be_title && ends_in_predicate(text);
            last.finished = match text.len() {
                ..=LONGEST_TITLE_BYTES => {
                    before_block && introduces() && count_words(text) >= FEWEST_WORDS_TO_INTRODUCE
                }
                _ => ends_in_colon(text) || before_block && self.asides == 0,
            };
        }
    }

    /// What a paragraph of one sentence is, if it is not prose.
    fn role(&self, first: &Piece) -> Option<Role> {
        let [only] = self.boundaries[..] else { return None };
        let text = Some(only.span.of(&self.text)).filter(|text| text.len() <= LONGEST_SENTENCE_BYTES)?;
        let is_short = text.len() <= LONGEST_TITLE_BYTES;
        if !only.finished {
            Some(if is_short { self.role_of_line(first) } else { Role::Unread(Unread::NoStop) })
        } else if self.asides > 0 {
            let continues_lead_in =
                first.kind == Kind::Verbatim && text.starts_with(char::is_lowercase) && text.ends_with('.');
            (is_short && continues_lead_in || !text.contains(' ') && text.is_ascii()).then_some(Role::Label)
        } else {
            // A short question above the text is its title.
            let above_text = self.flow.language.is_none() && !self.flow.marks_headings && is_short;
            let is_statement =
                || !self.cuts.is_empty() || ends_in_colon(text) || text.contains(['。', '．', '.', '｡']);
            let is_numbered = !self.flow.marks_headings && items::is_numbered_question(text);
            (is_numbered || above_text && !is_statement()).then_some(Role::Title)
        }
    }

    /// What a short line with no stop is.
    fn role_of_line(&self, first: &Piece) -> Role {
        let is_emphasised = first.kind == Kind::Open && !first.source.of(self.source).starts_with('[');
        if self.asides == 0 && (!self.flow.marks_headings || is_emphasised) {
            Role::Title
        } else {
            Role::Label
        }
    }

    fn add_sentences(&mut self, pieces: Range<usize>, language: Language) {
        let Some(first) = self.boundaries.first() else { return };
        let mut owners = Owners::new(&self.pieces[pieces], first.span.start);
        self.flow.opens_section |= self.flow.language.is_some_and(|last| last != language);
        let mut opens_paragraph = true;
        for (index, boundary) in self.boundaries.iter().enumerate() {
            let next = self.boundaries.get(index + 1).map(|next| next.span);
            let lacks_subject = || next.is_some_and(|next| carries_on(next.of(&self.text)));
            let extent = owners.take(boundary.span, next.map(|next| next.start), lacks_subject);
            let floor = self.prose.sentences.last().map_or(0, |last| last.span.end);
            let span = Span::new(extent.span.start.max(floor), extent.span.end.max(floor));
            if boundary.span.len() > LONGEST_SENTENCE_BYTES {
                self.prose.overlong.push(span);
                self.flow.opens_section = true;
                continue;
            }
            if span.is_empty() {
                continue;
            }
            let marks = Marks {
                opens_paragraph: std::mem::take(&mut opens_paragraph) || self.flow.opens_section,
                opens_section: std::mem::take(&mut self.flow.opens_section),
                after_block: std::mem::replace(&mut self.flow.after_block, extent.has_formula),
                before_block: extent.has_formula,
                aside: self.asides > 0,
                finished: boundary.finished,
                quoted: boundary.quoted,
                enclosed: boundary.enclosed || extent.enclosed,
                tied: extent.tied,
                ends_line: extent.ends_line,
            };
            self.prose.sentences.push(Sentence { span, text: boundary.span, stretch: 0, language, marks });
            self.flow.language = Some(language);
        }
    }
}
