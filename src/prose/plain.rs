//! Plain text, where a newline may end a paragraph, a sentence or nothing.

use super::aozora::Notation;
use super::scan::{Extent, line_length};
use super::{Builder, aozora, items, wording};
use crate::config::Newline;
use crate::language::is_pictograph;
use crate::text::{self, BOM, Span, WIDE_SPACE};

const WIDEST_WRAP: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Convention {
    ParagraphPerLine,
    SentencePerLine,
    Wrapped { width: usize },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Blank,
    Prose,
    Heading,
    Rule,
    /// With the length of its bullet or number.
    Item(usize),
    /// A quotation or a table row.
    Block,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    kind: Kind,
    span: Span,
    indent: &'a str,
    body: &'a str,
}

impl<'a> Line<'a> {
    fn new(source: &'a str, line: Span) -> Self {
        let span = line.trimmed(source);
        Self {
            kind: Self::kind(span.of(source)),
            span,
            indent: &source[line.start..span.start],
            body: span.of(source),
        }
    }

    fn width(&self) -> usize {
        wording::width(self.body)
    }

    fn is_finished(&self) -> bool {
        let text = self
            .body
            .rsplit_once("［＃")
            .filter(|_| self.body.ends_with('］'))
            .map_or(self.body, |(text, _)| text);
        let text = text.trim_end_matches(['"', '”', '’', '\'', ')', '）']);
        text.ends_with(['。', '｡', '．', '！', '？', '.', '!', '?', '」', '』', '…'])
            || text.ends_with(is_pictograph)
    }

    fn has_inner_stop(&self) -> bool {
        let head = &self.body[..self.body.floor_char_boundary(self.body.len().saturating_sub(7))];
        let between_sentences = |(at, _): (usize, &str)| {
            let after_word = head.as_bytes()[..at]
                .last_chunk::<3>()
                .is_some_and(|end| end.iter().all(u8::is_ascii_lowercase));
            after_word && head[at + 2..].trim_start().starts_with(char::is_alphabetic)
        };
        head.contains('。') || head.contains('．') || head.match_indices(". ").any(between_sentences)
    }

    fn is_comment(&self) -> bool {
        self.body.starts_with("<!--") && self.body.ends_with("-->")
    }

    fn kind(body: &str) -> Kind {
        let is_rule = || body.chars().all(|c| "-=*_＊◇◆□■☆★ \u{3000}".contains(c));
        let is_row = || body.starts_with('|') && !body.contains('《') && body[1..].contains('|');
        let is_aozora_heading = body.ends_with("見出し］") || body.ends_with("見出し終わり］");
        if body.is_empty() {
            Kind::Blank
        } else if is_aozora_heading
            || body.starts_with('#') && body.trim_start_matches('#').starts_with(char::is_whitespace)
        {
            Kind::Heading
        } else if is_rule() {
            Kind::Rule
        } else if body.starts_with(['>', '＞']) || is_row() {
            Kind::Block
        } else {
            items::marker_length(body).map_or(Kind::Prose, Kind::Item)
        }
    }

    fn after(&self, bytes: usize) -> Span {
        Span::new(self.span.start + bytes, self.span.end)
    }
}

#[derive(Debug, PartialEq)]
struct Layout {
    convention: Convention,
    indented: bool,
    /// Indents or blank lines mark the paragraphs, so a short line need not.
    marked: bool,
}

impl Layout {
    fn of(lines: &[Line<'_>], newline: Newline) -> Self {
        let is_prose = |line: &Line<'_>| line.kind == Kind::Prose;
        let continues = |pair: &&[Line<'_>]| {
            is_prose(&pair[1]) && !pair[1].indent.starts_with(WIDE_SPACE) && is_prose(&pair[0])
        };
        let continued: Vec<&Line<'_>> = lines.windows(2).filter(continues).map(|pair| &pair[0]).collect();
        let indented = lines.iter().any(|line| line.indent.starts_with(WIDE_SPACE) && line.has_inner_stop());
        let spaced = lines
            .windows(3)
            .any(|three| three[1].body.is_empty() && three[0].is_finished() && is_prose(&three[2]));
        let mut widths: Vec<usize> =
            lines.iter().filter(|line| !line.body.is_empty()).map(Line::width).collect();
        let rank = widths.len() * 4 / 5;
        let width = if widths.is_empty() { 0 } else { *widths.select_nth_unstable(rank).1 };
        let wraps = continued.iter().filter(|line| !line.is_finished() && line.width() * 2 >= width).count();
        let with_inner_stop = || lines.iter().filter(|line| line.has_inner_stop()).count();
        let convention = match newline {
            Newline::Paragraph => Convention::ParagraphPerLine,
            Newline::Sentence => Convention::SentencePerLine,
            Newline::Wrap => Convention::Wrapped { width },
            Newline::Auto if continued.is_empty() => Convention::ParagraphPerLine,
            Newline::Auto if wraps * 2 >= continued.len() && width <= WIDEST_WRAP => {
                Convention::Wrapped { width }
            }
            Newline::Auto if with_inner_stop() * 6 <= widths.len() => Convention::SentencePerLine,
            Newline::Auto => Convention::ParagraphPerLine,
        };
        Self { convention, indented, marked: indented || spaced }
    }

    /// Whether a line ended only because it was full.
    fn wraps(&self, previous: &Line<'_>, next: &Line<'_>) -> bool {
        let Convention::Wrapped { width } = self.convention else { return false };
        let goes_on = !previous.is_finished() && next.body.starts_with(char::is_lowercase);
        !next.indent.starts_with(WIDE_SPACE) && (goes_on || previous.width() * 5 >= width * 4)
    }

    /// Tells the builder what the newline between two lines of prose means.
    fn join(&self, previous: &Line<'_>, next: &Line<'_>, builder: &mut Builder<'_>) {
        let finished = previous.is_finished();
        let alone = builder.pending().len() <= previous.body.len();
        let indent =
            next.indent.starts_with(WIDE_SPACE) || next.indent.len() > previous.indent.len() && finished;
        let dialogue = self.indented && finished && next.body.starts_with(['「', '『']);
        let ends_paragraph = match self.convention {
            _ if indent => true,
            _ if previous.body.ends_with(['、', '，', ',']) => false,
            Convention::ParagraphPerLine => true,
            Convention::SentencePerLine => {
                dialogue || !finished && alone && wording::may_be_title(previous.body)
            }
            Convention::Wrapped { width } if finished => {
                previous.width() * 5 < width * 4 && (dialogue || !self.marked)
            }
            Convention::Wrapped { width } => alone && previous.width() * 2 < width,
        };
        if ends_paragraph {
            builder.end_paragraph();
        } else if self.convention == Convention::SentencePerLine
            && !finished
            && previous.body.ends_with(char::is_alphanumeric)
        {
            builder.end_sentence();
        } else {
            builder.line_break();
        }
    }
}

/// What only the whole of a text shows.
#[derive(Debug, PartialEq)]
pub struct Habits {
    layout: Layout,
    notation: Notation,
    /// It has a legend or a colophon, and is read in one stretch.
    is_framed: bool,
}

/// The comments, and the other lines.
fn lines_of(source: &str) -> (Vec<Line<'_>>, Vec<Line<'_>>) {
    text::lines(source).map(|line| Line::new(source, line)).partition(Line::is_comment)
}

fn body<'a>(lines: &'a [Line<'a>], notation: Notation) -> &'a [Line<'a>] {
    &lines[aozora::body(lines.len(), |index| lines[index].body, notation)]
}

impl Habits {
    pub fn of(source: &str, newline: Newline) -> Self {
        let ((_, lines), notation) = (lines_of(source), aozora::notation(source));
        let body = body(&lines, notation);
        Self { layout: Layout::of(body, newline), notation, is_framed: body.len() < lines.len() }
    }

    /// The first place after `least` where one paragraph of prose gives way to another.
    pub fn pause(&self, source: &str, least: usize) -> usize {
        let from = source.ceil_char_boundary(if self.is_framed { source.len() } else { least });
        let from = from + line_length(&source[from..]);
        let (mut after_stop, mut after_blank) = (false, false);
        for span in text::lines(&source[from..]).map(|line| line.shifted(from)) {
            let line = Line::new(source, span);
            let is_prose =
                line.kind == Kind::Prose && !line.is_comment() && !span.of(source).starts_with(BOM);
            let is_apart = after_blank
                || line.indent.starts_with(WIDE_SPACE)
                || self.layout.convention == Convention::ParagraphPerLine;
            if after_stop && is_prose && is_apart {
                return span.start;
            }
            after_blank = line.kind == Kind::Blank;
            after_stop = if after_blank { after_stop } else { is_prose && wording::ends_in_stop(line.body) };
        }
        source.len()
    }
}

/// Whether the nearest line with any text, in some direction, is a list item.
fn is_beside_item<'a>(lines: impl Iterator<Item = &'a Line<'a>>) -> bool {
    lines.take(2).find(|line| line.kind != Kind::Blank).is_some_and(|line| matches!(line.kind, Kind::Item(_)))
}

pub fn read(source: &str, end: usize, habits: &Habits, builder: &mut Builder<'_>) -> Extent {
    let (Habits { layout, notation, is_framed }, (comments, lines)) = (habits, lines_of(&source[..end]));
    let mut comments = comments.iter().map(|comment| comment.span).peekable();
    let lines = if *is_framed { body(&lines, *notation) } else { &lines };
    let wrapped = matches!(layout.convention, Convention::Wrapped { .. });
    let (mut previous, mut item): (Option<&Line<'_>>, Option<&Line<'_>>) = (None, None);
    for (index, line) in lines.iter().enumerate() {
        let above = previous.take();
        let mid_sentence = wrapped
            && item.is_none()
            && above.is_some_and(|above| !above.is_finished() && !wording::ends_in_colon(above.body));
        let is_alone =
            || !is_beside_item(lines[..index].iter().rev()) && !is_beside_item(lines[index + 1..].iter());
        let goes_on = || {
            lines.get(index + 1).is_some_and(|next| {
                next.kind == Kind::Prose
                    && (next.body.starts_with(char::is_lowercase) || layout.wraps(line, next))
            })
        };
        let kind = match line.kind {
            Kind::Item(_) | Kind::Block if mid_sentence => Kind::Prose,
            Kind::Item(_) if items::is_heading(line.body) && is_alone() && !goes_on() => Kind::Heading,
            kind => kind,
        };
        let hangs =
            |item: &Line<'_>| line.indent.len() > item.indent.len() && !line.indent.starts_with(WIDE_SPACE);
        let is_wrapped = || above.is_some_and(|above| layout.wraps(above, line));
        let in_item = kind == Kind::Prose && item.is_some_and(|item| hangs(item) || is_wrapped());
        if !in_item && item.take().is_some() {
            builder.leave_aside();
            builder.unseal(line.span.start.saturating_sub(1));
        }
        match above.filter(|_| kind == Kind::Prose) {
            Some(_) if in_item => builder.line_break(),
            Some(above) => layout.join(above, line, builder),
            None => {}
        }
        while let Some(comment) = comments.next_if(|comment| comment.start < line.span.start) {
            builder.comment(comment);
        }
        let mut text = line.span;
        match kind {
            Kind::Blank => builder.end_paragraph(),
            Kind::Rule => builder.divide(),
            Kind::Block => builder.block(),
            Kind::Heading => {
                builder.start_heading();
                text = line.after(line.body.len() - line.body.trim_start_matches('#').len());
            }
            Kind::Item(marker) => {
                builder.enter_aside();
                builder.seal(line.span.start);
                (item, text) = (Some(line), line.after(marker));
            }
            Kind::Prose => {}
        }
        if matches!(kind, Kind::Heading | Kind::Item(_) | Kind::Prose) {
            aozora::read_line(source, text, *notation, builder);
            builder.end_heading();
            previous = (kind != Kind::Heading).then_some(line);
        }
    }
    comments.for_each(|comment| builder.comment(comment));
    Extent { needed: end, searched: line_length(&source[end..]) }
}
