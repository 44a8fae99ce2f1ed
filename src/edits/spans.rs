//! The bytes to replace, in the document's own layout, to move a sentence or a paragraph break.

use std::sync::LazyLock;

use regex::Regex;

use crate::essay::Essay;
use crate::prose::{Format, Prose, ends_line};
use crate::text::{Edit, Span};

/// Nothing but white space stands before the sentence, and it is inside no quotation or markup.
fn is_free_joint(essay: &Essay, index: usize) -> bool {
    let marks = essay.marks(index);
    !marks.opens_section && !marks.enclosed && essay.gap(index).of(&essay.source).trim().is_empty()
}

/// At the start of a line, Pandoc would take this for a list, a definition, a caption or a line of verse.
pub fn may_pass_for_markup(sentence: &str, format: Format) -> bool {
    static MARKER: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"^(?:\(?(?:[0-9]+|[a-zA-Z#]|[ivx]+|[IVX]+|@[a-z]*)[.)]|[:~|%]|Table:)[ \t\r\n]";
        Regex::new(pattern).expect("the pattern is valid")
    });
    matches!(format, Format::Markdown | Format::Mdx) && MARKER.is_match(sentence)
}

pub fn can_open_paragraph(essay: &Essay, index: usize) -> bool {
    // At the start of a line, "1. " or "# " would become markup.
    let stays_prose = || {
        let source = essay.span(index).of(&essay.source);
        let is_read =
            || Prose::parse(source, essay.syntax).sentences.first().is_some_and(|first| !first.marks.aside);
        !may_pass_for_markup(source, essay.syntax.format)
            && (source.starts_with(char::is_alphabetic) || is_read())
    };
    !essay.marks(index).opens_paragraph && is_free_joint(essay, index) && stays_prose()
}

pub fn can_join(essay: &Essay, index: usize) -> bool {
    let is_plain = |index: usize| essay.marks(index).is_plain();
    essay.marks(index).opens_paragraph
        && !essay.marks(index).after_block
        && is_free_joint(essay, index)
        && !essay.marks(index - 1).tied
        && is_plain(index)
        && is_plain(index - 1)
}

pub fn break_before(essay: &Essay, index: usize) -> Edit {
    Edit::new(essay.gap(index), essay.layout().paragraph_separator(essay.prose.text(index)))
}

/// What goes between a sentence and the next in its paragraph. A comment would swallow the next.
fn separator_after(essay: &Essay, index: usize) -> &'static str {
    let layout = essay.layout();
    if essay.marks(index).ends_line {
        layout.line_end()
    } else {
        layout.sentence_separator(essay.language(index))
    }
}

pub fn join(essay: &Essay, index: usize) -> Edit {
    Edit::new(essay.gap(index), separator_after(essay, index - 1))
}

fn is_followed(essay: &Essay, index: usize) -> bool {
    index + 1 < essay.len() && !essay.marks(index + 1).opens_paragraph
}

/// Whether the sentence ends inside a quotation or markup, or shares some with the next.
fn runs_on(essay: &Essay, index: usize) -> bool {
    essay.marks(index).tied || is_followed(essay, index) && essay.marks(index + 1).enclosed
}

fn can_take_out(essay: &Essay, index: usize) -> bool {
    let marks = essay.marks(index);
    // With it gone, the blocks on each side could run together.
    let parts_blocks = marks.after_block && marks.before_block && essay.stands_alone(index);
    !marks.enclosed && !runs_on(essay, index) && !parts_blocks
}

/// Takes out the sentence with the gap on one side: the one that is not a paragraph break, if it can.
pub fn remove(essay: &Essay, index: usize) -> Option<Edit> {
    if !can_take_out(essay, index) {
        return None;
    }
    let (span, opens) = (essay.span(index), essay.marks(index).opens_paragraph);
    let free_before = is_free_joint(essay, index);
    // The line end after a comment must stay.
    let keeps_gap = !free_before || essay.marks(index - 1).ends_line && !ends_line(&essay.source, span.end);
    let free_after = index + 1 < essay.len() && is_free_joint(essay, index + 1);
    let removed = if free_after && (opens || keeps_gap && is_followed(essay, index)) {
        Span::new(span.start, essay.span(index + 1).start)
    } else if !keeps_gap && (!opens || essay.stands_alone(index)) {
        Span::new(essay.gap(index).start, span.end)
    } else {
        span
    };
    Some(Edit::new(removed, ""))
}

/// Where a sentence can go: after another, or before one that opens a paragraph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    After(usize),
    Before(usize),
}

/// A sentence moves only within its own stretch of prose, and never past a block.
pub fn can_move(essay: &Essay, index: usize, place: Place) -> bool {
    let (other, has_room) = match place {
        Place::After(other) => (other, essay.marks(other).finished && !runs_on(essay, other)),
        Place::Before(other) => (other, !essay.marks(other).enclosed),
    };
    let mut crossed = (index.min(other) + 1..=index.max(other)).map(|sentence| essay.marks(sentence));
    other != index
        && has_room
        && can_take_out(essay, index)
        && !crossed.any(|marks| marks.after_block || marks.opens_section)
}

pub fn relocate(essay: &Essay, index: usize, place: Place) -> Option<Vec<Edit>> {
    if !can_move(essay, index, place) {
        return None;
    }
    let (removal, text) = (remove(essay, index)?, essay.span(index).of(&essay.source));
    let insertion = match place {
        Place::After(other) => {
            let (end, moved) = (essay.span(other).end, format!("{}{text}", separator_after(essay, other)));
            if essay.marks(index).ends_line && !ends_line(&essay.source, end) {
                let spaces = essay.source[end..].bytes().take_while(|&byte| byte == b' ').count();
                Edit::new(Span::new(end, end + spaces), moved + essay.layout().line_end())
            } else {
                Edit::new(Span::at(end), moved)
            }
        }
        Place::Before(other) => {
            Edit::new(Span::at(essay.span(other).start), format!("{text}{}", separator_after(essay, index)))
        }
    };
    let overlaps = insertion.span.start < removal.span.end && removal.span.start < insertion.span.end;
    (!overlaps).then(|| vec![removal, insertion])
}
