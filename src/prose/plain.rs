//! Plain text, where a newline may end a paragraph, a sentence or nothing, and Aozora notation.

use std::sync::LazyLock;

use regex::Regex;

use super::{Builder, wording};
use crate::config::Newline;
use crate::text::{self, Span, WIDE_SPACE};

const WIDEST_WRAP: usize = 200;
const WIDEST_TITLE: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Convention {
    ParagraphPerLine,
    SentencePerLine,
    Wrapped { width: usize },
}

#[derive(Clone, Copy)]
struct Line<'a> {
    span: Span,
    indent: &'a str,
    body: &'a str,
}

impl<'a> Line<'a> {
    fn new(source: &'a str, line: Span) -> Self {
        let span = line.trimmed(source);
        Self { span, indent: &source[line.start..span.start], body: span.of(source) }
    }

    /// Three-byte characters are wide, near enough.
    fn width(&self) -> usize {
        (self.body.len() + self.body.chars().count()) / 2
    }

    fn is_finished(&self) -> bool {
        let text = self
            .body
            .rsplit_once("［＃")
            .filter(|_| self.body.ends_with('］'))
            .map_or(self.body, |(text, _)| text);
        let text = text.trim_end_matches(['"', '”', '’', '\'', ')', '）']);
        text.ends_with(['。', '｡', '．', '！', '？', '.', '!', '?', '」', '』', '…'])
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

    fn may_be_title(&self) -> bool {
        self.width() <= WIDEST_TITLE && !wording::ends_in_predicate(self.body)
    }

    fn is_comment(&self) -> bool {
        self.body.starts_with("<!--") && self.body.ends_with("-->")
    }

    /// A list item, a quotation, a table row or a rule.
    fn is_block(&self) -> bool {
        static MARKER: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r"^(?:[・●○■□◆◇▼▶★☆•①-⑳>＞|]|[-*+] |[0-9]{1,2}[.)] |[0-9０-９]{1,2}[．）][^0-9０-９]|[(（][0-9０-９]{1,2}[)）]|[-=*_＊]{3,}$)";
            Regex::new(pattern).expect("the pattern is valid")
        });
        !self.body.starts_with(|c| matches!(c, 'A'..='Z' | 'a'..='z' | 'ぁ'..='ヺ' | '一'..='\u{9FFF}'))
            && MARKER.is_match(self.body)
    }

    fn is_heading(&self) -> bool {
        let aozora = self.body.ends_with("見出し］") || self.body.ends_with("見出し終わり］");
        aozora || self.body.starts_with('#') && self.body.trim_start_matches('#').starts_with(' ')
    }
}

struct Layout {
    convention: Convention,
    indented: bool,
    /// Indents or blank lines mark the paragraphs, so a short line need not.
    marked: bool,
}

impl Layout {
    fn of(lines: &[Line<'_>], newline: Newline) -> Self {
        let is_prose = |line: &Line<'_>| !line.body.is_empty() && !line.is_block() && !line.is_heading();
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
        widths.sort_unstable();
        let width = widths.get(widths.len() * 4 / 5).copied().unwrap_or(0);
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
            Convention::SentencePerLine => dialogue || !finished && alone && previous.may_be_title(),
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

/// Ruby, editors' notes and comments. 《》 around anything but kana is a title, unless ｜ marks its base.
fn read_line(source: &str, line: Span, builder: &mut Builder<'_>) {
    static NOTATION: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"｜([^｜《]+)《[^《》]*》|《[ぁ-ゖァ-ー\x{3099}\x{309A}ゝゞヽヾ／″＼ ]+》|［＃[^［］]*］|<!--([^<>]*)-->";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let mut read = line.start;
    for found in NOTATION.captures_iter(line.of(source)) {
        let place = |group: regex::Match<'_>| Span::from(group.range()).shifted(line.start);
        let whole = place(found.get_match());
        builder.text(Span::new(read, whole.start));
        match (found.get(1).map(place), found.get(2).map(place)) {
            (Some(base), _) => {
                builder.open(Span::new(whole.start, base.start));
                builder.text(base);
                builder.close(Span::new(base.end, whole.end));
            }
            (_, Some(_)) => builder.comment(whole),
            _ => builder.note(whole),
        }
        read = whole.end;
    }
    builder.text(Span::new(read, line.end));
}

/// Drops the legend above an Aozora text and the colophon below it.
fn without_aozora_frame(lines: &mut Vec<Line<'_>>) {
    if let Some(legend) =
        lines.iter().take(30).position(|line| line.body.starts_with("【テキスト中に現れる記号"))
    {
        let end = lines[legend..].iter().position(|line| line.body.starts_with("-----")).unwrap_or(0);
        lines.drain(..=legend + end);
    }
    if let Some(colophon) = lines.iter().rposition(|line| line.body.starts_with("底本：")) {
        lines.truncate(colophon);
    }
}

pub fn read(source: &str, newline: Newline, builder: &mut Builder<'_>) {
    let all = text::lines(source).map(|line| Line::new(source, line));
    let (comments, mut lines): (Vec<Line<'_>>, Vec<Line<'_>>) = all.partition(Line::is_comment);
    let mut comments = comments.iter().map(|comment| comment.span).peekable();
    without_aozora_frame(&mut lines);
    let layout = Layout::of(&lines, newline);
    let wrapped = matches!(layout.convention, Convention::Wrapped { .. });
    let mut previous: Option<&Line<'_>> = None;
    for line in &lines {
        let mut comments_above = |builder: &mut Builder<'_>| {
            while let Some(comment) = comments.next_if(|comment| comment.start < line.span.start) {
                builder.comment(comment);
            }
        };
        let mid_sentence = wrapped
            && previous.is_some_and(|above| !above.is_finished() && !above.body.ends_with([':', '：']));
        let above = previous.take();
        if line.body.is_empty() {
            comments_above(builder);
            builder.end_paragraph();
        } else if line.is_heading() {
            builder.start_heading();
            read_line(
                source,
                Span::new(line.span.end - line.body.trim_start_matches('#').len(), line.span.end),
                builder,
            );
            builder.end_heading();
        } else if line.is_block() && !mid_sentence {
            builder.block();
        } else {
            if let Some(above) = above {
                layout.join(above, line, builder);
            }
            comments_above(builder);
            read_line(source, line.span, builder);
            previous = Some(line);
        }
    }
    comments.for_each(|comment| builder.comment(comment));
}
