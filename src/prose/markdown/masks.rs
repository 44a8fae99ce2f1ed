//! Finds the syntax that Markdown's dialects add, and rewrites it as CommonMark of the same length.

use std::borrow::Cow;

use crate::prose::scan::{self, Extent, Found, Lookahead, ends_line, fills_line, line_length, skip_blanks};
use crate::prose::wording::{STOPS, ends_in_stop};
use crate::text::{self, Bytes, Span, WIDE_SPACE, for_each_match, is_line_end};

/// A pair of brackets further apart than this is taken for two stray ones.
const LONGEST_PAIR_BYTES: usize = 4000;
/// How far past a stretch to look for the end of a template tag. Many have none.
const LONGEST_TAG_BYTES: usize = 16_000;
const DEEPEST_NESTING: usize = 16;
const WIDEST_MARKERS_BYTES: usize = 100;
const MOST_UNPAIRED: usize = 200;
/// Template tags whose body is not prose.
const CODE_TAGS: [&str; 10] = [
    "highlight",
    "comment",
    "code",
    "codeblock",
    "capture",
    "mermaid",
    "math",
    "katex",
    "quote",
    "blockquote",
];
const ADMONITIONS: [&str; 7] =
    ["{note}", "{tip}", "{hint}", "{warning}", "{caution}", "{important}", "{admonition}"];
/// CommonMark lets these run to the end of the file.
const RAW_HTML: [(&str, &str); 7] = [
    ("<pre", "</pre>"),
    ("<script", "</script>"),
    ("<style", "</style>"),
    ("<textarea", "</textarea>"),
    ("<?", "?>"),
    ("<![CDATA[", "]]>"),
    ("<!", ">"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Note,
    Citation,
    /// A bare address or a handle.
    Reference,
    /// It stands for a word, such as the one in this span.
    Word(Span),
    Comment,
    Tie,
    Formula,
    Block,
    Unclosed,
    /// The ends of a construct that we do not know. Some are part of its text.
    Open {
        shown: bool,
    },
    Close {
        shown: bool,
    },
    EnterDiv,
    LeaveDiv,
}

#[derive(Clone, Copy, Debug)]
pub struct Mask {
    pub span: Span,
    pub role: Role,
}

#[inline(always)]
fn may_be_syntax(bytes: Bytes) -> u32 {
    let doubled = |mark: u8| bytes.any(0, [mark]) & bytes.any(1, [mark]);
    bytes.any(0, *b"`<{}[]:$\\@^")
        | bytes.any(0, *b"%") & bytes.any(1, *b"% ")
        | bytes.any(0, *b")") & bytes.any(1, *b"=")
        | bytes.any(0, *b"#") & bytes.any(1, *b"\xC2\xE3")
        | doubled(b'=')
        | doubled(b'+')
        | doubled(b'|')
        | doubled(b'~')
        | doubled(b'!')
        | doubled(b'?')
}

struct Scanner<'a> {
    source: &'a str,
    mdx: bool,
    lookahead: Lookahead,
    masks: Vec<Mask>,
    /// Where a block's marker is respelled, and as what. Admonitions and definitions nest as list items do.
    markers: Vec<(usize, &'static str)>,
    /// Brackets and doubled marks still open.
    open: Vec<usize>,
    /// Template tags and divs that may yet be closed, by name and mask.
    tags: Vec<(&'a str, usize)>,
}

/// Indents, and the markers of quotations, lists and footnotes, may stand before a block.
fn starts_block(source: &str, offset: usize) -> bool {
    let margin = &source.as_bytes()[offset.saturating_sub(2 * WIDEST_MARKERS_BYTES)..offset];
    if margin.len() < offset && memchr::memrchr2(b'\n', b'\r', margin).is_none() {
        return false;
    }
    let is_marker = |c: char| matches!(c, ' ' | '\t' | '>' | '-' | '*' | '+' | '.' | ')' | '0'..='9');
    let before = source[..offset].trim_end_matches(is_marker);
    let is_definition = || {
        before
            .strip_suffix(':')
            .is_some_and(|term| term.ends_with(']') || scan::starts_line(source, term.len()))
    };
    (before.is_empty() || before.ends_with(is_line_end) || is_definition())
        && (before.len() == offset || source[..offset].ends_with([' ', '\t', '>']))
}

fn run_length(text: &str) -> usize {
    text.bytes().take_while(|&byte| byte == text.as_bytes()[0]).count()
}

/// Up to a run of backticks of just this length, in the same paragraph.
fn past_run(text: &str, run: &str) -> Found {
    let mut end = 0;
    loop {
        let found = end + scan::past_in_paragraph(&text[end..], run).map_err(|searched| end + searched)?;
        end = text.len() - text[found..].trim_start_matches('`').len();
        if end == found {
            return Ok(end);
        }
    }
}

/// Where a line has a marker of a list or quotation too far in. The parser's work on each later line
/// grows with the depth.
fn marker_too_deep(line: &str) -> Option<usize> {
    let mut rest = line.trim_start_matches([' ', '\t']);
    loop {
        let numbered = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let item = if numbered.len() < rest.len() {
            numbered.strip_prefix(['.', ')'])
        } else {
            rest.strip_prefix(['-', '+', '*', ':'])
        };
        let after = rest.strip_prefix('>').or(item.filter(|after| after.starts_with([' ', '\t'])))?;
        if line.len() - rest.len() > WIDEST_MARKERS_BYTES {
            return Some(line.len() - rest.len());
        }
        rest = skip_blanks(after);
    }
}

fn is_citation(inside: &str) -> bool {
    inside.match_indices('@').any(|(at, _)| at == 0 || inside[..at].ends_with([' ', '-', ';', '\n', '\r']))
}

impl<'a> Scanner<'a> {
    fn mask(&mut self, start: usize, end: usize, role: Role) -> usize {
        self.masks.push(Mask { span: Span::new(start, end), role });
        end
    }

    /// Replaces the masks that were found inside.
    fn mask_over(&mut self, start: usize, end: usize, role: Role) -> usize {
        while self.masks.pop_if(|mask| mask.span.start >= start).is_some() {}
        while self.tags.pop_if(|(_, mask)| *mask >= self.masks.len()).is_some() {}
        while self.markers.pop_if(|(at, _)| *at >= start).is_some() {}
        self.mask(start, end, role)
    }

    fn block_or(&self, start: usize, end: usize, inline: Role) -> Role {
        if fills_line(self.source, Span::new(start, end)) { Role::Block } else { inline }
    }

    fn line_end(&self, offset: usize) -> usize {
        offset + line_length(&self.source[offset..])
    }

    fn past(&mut self, from: usize, mark: &str) -> Option<usize> {
        Some(from + self.lookahead.past(&self.source[from..], mark)?)
    }

    fn past_in_paragraph(&mut self, from: usize, mark: &str) -> Option<usize> {
        Some(from + self.lookahead.past_in_paragraph(&self.source[from..], mark)?)
    }

    fn unclosed(&mut self, at: usize) -> usize {
        self.mask(at, at + scan::paragraph_length(&self.source[at..]), Role::Unclosed)
    }

    /// Passes over code, in which nothing is masked.
    fn code(&mut self, at: usize) -> Option<usize> {
        let source = self.source;
        let run = &source[at..at + run_length(&source[at..])];
        let (after, is_tilde) = (at + run.len(), run.starts_with('~'));
        if run.len() >= 3 && starts_block(source, at) {
            let body = self.line_end(after);
            let info = source[after..body].trim();
            // MyST and Obsidian put admonitions between fences.
            if info.starts_with("ad-") || ADMONITIONS.iter().any(|name| info.starts_with(name)) {
                return Some(self.div(at, run, true));
            } else if info.is_empty() && self.tags.last().is_some_and(|(name, _)| *name == run) {
                return Some(self.div(at, run, false));
            }
            if is_tilde || !source[after..body].contains('`') {
                let closed = self.lookahead.find(&source[body..], |ahead| {
                    let closes = |line: &Span| {
                        let fence = line.of(ahead).trim_start_matches([' ', '\t', '>']).trim_end();
                        fence.starts_with(run) && run_length(fence) == fence.len()
                    };
                    text::lines(ahead).find(closes).map(|line| line.end).ok_or(ahead.len())
                });
                return Some(closed.map_or_else(|| self.unclosed(at), |length| body + length));
            }
        }
        let closed = (!is_tilde).then(|| self.lookahead.find(&source[after..], |ahead| past_run(ahead, run)));
        Some(after + closed.flatten().unwrap_or(0))
    }

    /// A comment may hold blank lines only if it starts a line.
    fn comment(&mut self, at: usize, opening: &str, closing: &str) -> Option<usize> {
        let (inside, is_block) = (at + opening.len(), starts_block(self.source, at));
        let is_code = self.source[..at].ends_with("    ") || self.source[..at].ends_with('\t');
        let end = if is_block && !is_code {
            self.past(inside, closing)
        } else {
            self.past_in_paragraph(inside, closing)
        };
        match end {
            Some(end) => Some(self.mask(at, end, Role::Comment)),
            None => (is_block && opening == "<!--").then(|| self.unclosed(at)),
        }
    }

    fn raw_html(&mut self, at: usize) -> Option<usize> {
        let rest = &self.source[at..];
        let opens = |(opening, _): &&(&str, &str)| {
            rest.split_at_checked(opening.len()).is_some_and(|(start, after)| {
                start.eq_ignore_ascii_case(opening)
                    && (opening.len() < 3 || !after.starts_with(char::is_alphabetic))
            })
        };
        let (opening, closing) = RAW_HTML.iter().find(opens).filter(|_| starts_block(self.source, at))?;
        let closing =
            if rest.starts_with(opening) { closing.to_string() } else { closing.to_ascii_uppercase() };
        Some(self.past(at, &closing).unwrap_or_else(|| self.unclosed(at)))
    }

    /// Liquid's and Hugo's. One that is closed later encloses a construct.
    fn tag(&mut self, at: usize, closing: &str) -> Option<usize> {
        let end = self.past_in_paragraph(at + closing.len(), closing)?;
        let inside = self.source[at..end].trim_start_matches(['{', '%', '<', '-', ' ']);
        let closed = inside.strip_prefix('/').or_else(|| inside.strip_prefix("end")).map(skip_blanks);
        let name = closed.unwrap_or(inside).split([' ', '%', '>', '\r', '\n']).next().unwrap_or("");
        if closed.is_none() {
            let role = self.block_or(at, end, Role::Citation);
            self.tags.push((name, self.masks.len()));
            return Some(self.mask(at, end, role));
        }
        Some(match self.close_tag(name) {
            Some(opener) if CODE_TAGS.contains(&name) => {
                let start = self.masks[opener].span.start;
                self.mask_over(start, end, self.block_or(start, end, Role::Word(Span::default())))
            }
            Some(opener) => {
                self.masks[opener].role = Role::Open { shown: false };
                self.mask(at, end, Role::Close { shown: false })
            }
            None => self.mask(at, end, self.block_or(at, end, Role::Tie)),
        })
    }

    fn close_tag(&mut self, name: &str) -> Option<usize> {
        let back = self.tags.iter().rev().take(MOST_UNPAIRED).position(|(open, _)| *open == name)?;
        self.tags.drain(self.tags.len() - back - 1..).next().map(|(_, mask)| mask)
    }

    /// Where the furthest of the tags and divs that are open at `end` may be closed.
    fn closing_after(&mut self, end: usize) -> Option<usize> {
        let rest = &self.source[end..];
        let mut names: Vec<&str> =
            self.tags.iter().rev().take(MOST_UNPAIRED).map(|(name, _)| *name).collect();
        names.sort_unstable();
        names.dedup();
        let closing = |name: &str| {
            if name.starts_with([':', '`', '~']) {
                return self.lookahead.past(rest, name);
            }
            let ahead = if CODE_TAGS.contains(&name) {
                rest
            } else {
                &rest[..rest.floor_char_boundary(LONGEST_TAG_BYTES)]
            };
            let mut past = |mark: &str| self.lookahead.past(ahead, &format!("{mark}{name}"));
            past("end").or_else(|| past("/"))
        };
        names.into_iter().filter(|name| !name.is_empty()).filter_map(closing).max().map(|length| end + length)
    }

    fn div(&mut self, at: usize, name: &'a str, opens: bool) -> usize {
        let (end, mut role) = (self.line_end(at), Role::Block);
        if opens {
            self.tags.push((name, self.masks.len()));
        } else if let Some(opener) = self.close_tag(name) {
            (self.masks[opener].role, role) = (Role::EnterDiv, Role::LeaveDiv);
        }
        self.mask(at, end, role)
    }

    fn admonition(&mut self, at: usize) -> usize {
        self.markers.push((at, "-   "));
        self.mask(at + "-   ".len(), self.line_end(at), Role::Block)
    }

    fn wiki_link(&mut self, at: usize) -> Option<usize> {
        let end = self.past_in_paragraph(at, "]]").filter(|&end| !self.source[end..].starts_with('('))?;
        let inside = Span::new(at + 2, end - 2);
        if inside.of(self.source).contains(['[', ']', '\n', '\r']) {
            return None;
        }
        if self.source[..at].ends_with('!') {
            return Some(self.mask(at - 1, end, self.block_or(at - 1, end, Role::Note)));
        }
        let shown = inside.of(self.source).rfind(['|', '/']).map_or(0, |bar| bar + 1);
        Some(self.mask(at, end, Role::Word(Span::new(inside.start + shown, inside.end))))
    }

    fn dollars(&mut self, at: usize) -> Option<usize> {
        let source = self.source;
        if source[at..].starts_with("$$") {
            let end = self.past_in_paragraph(at + 2, "$$");
            return Some(end.map_or(at + 2, |end| self.formula(at, end)));
        }
        let end = self.past_in_paragraph(at + 1, "$").filter(|_| !source[at + 1..].starts_with(' '))?;
        let is_price =
            source[..end - 1].ends_with(' ') || source[end..].starts_with(|c: char| c.is_ascii_digit());
        (!is_price).then_some(end)
    }

    fn formula(&mut self, at: usize, end: usize) -> usize {
        let is_displayed = scan::starts_line(self.source, at)
            && (ends_line(self.source, end) || skip_blanks(&self.source[end..]).starts_with(['{', '(']));
        self.mask(at, end, if is_displayed { Role::Formula } else { Role::Word(Span::default()) })
    }

    fn backslash(&mut self, at: usize) -> Option<usize> {
        let rest = &self.source[at + 1..];
        let math = match rest.as_bytes().first()? {
            b'(' => self.past_in_paragraph(at, "\\)"),
            b'[' if scan::starts_line(self.source, at) => {
                self.past_in_paragraph(at, "\\]").filter(|&end| ends_line(self.source, end))
            }
            b'b' if rest.starts_with("begin{") && scan::starts_line(self.source, at) => {
                let name = self.past_in_paragraph(at, "}")?;
                self.past(name, &format!("\\end{}", &self.source[at + "\\begin".len()..name]))
            }
            _ => None,
        };
        let escaped = rest.starts_with(|c: char| c.is_ascii_punctuation());
        math.map(|end| self.formula(at, end)).or(escaped.then_some(at + 2))
    }

    /// A citation key, a handle, or one of Zenn's embeds.
    fn at_sign(&mut self, at: usize) -> Option<usize> {
        let (before, rest) = (&self.source[..at], &self.source[at + 1..]);
        if rest.starts_with('[') && scan::starts_line(self.source, at) {
            return Some(self.mask(at, self.line_end(at), Role::Block));
        }
        let is_key = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | ':' | '.');
        let key =
            rest[..rest.find(|c| !is_key(c)).unwrap_or(rest.len())].trim_end_matches(['_', '-', ':', '.']);
        let starts_word = !before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '/');
        let end = at + 1 + key.len();
        (starts_word && !key.is_empty()).then(|| self.mask(at, end, Role::Reference))
    }

    fn address(&mut self, colon: usize) -> Option<usize> {
        let Span { mut start, mut end } = scan::address(self.source, colon)?;
        let before = &self.source[..start];
        if before.ends_with("](") || before.ends_with(['"', '\'']) || before.ends_with("]: ") {
            return Some(end);
        }
        if before.ends_with('<') && self.source[end..].starts_with('>') {
            (start, end) = (start - 1, end + 1);
        }
        let follows_stop = ends_in_stop(&self.source[..start]);
        let is_card = follows_stop
            || self.source[..start].ends_with("\n\n")
            || self.source[..start].ends_with("\n\r\n");
        let role = if is_card { self.block_or(start, end, Role::Reference) } else { Role::Reference };
        Some(self.mask_over(start, end, role))
    }

    fn push_open(&mut self, at: usize) {
        if self.open.len() == DEEPEST_NESTING {
            self.open.remove(0);
        }
        self.open.push(at);
    }

    /// Where the pair that closes here opened, if that was in this paragraph.
    fn pop_open(&mut self, at: usize, opening: &str) -> Option<usize> {
        let index = self.open.iter().rposition(|&start| self.source[start..].starts_with(opening))?;
        let start = self.open.drain(index..).next()?;
        (at - start <= LONGEST_PAIR_BYTES && scan::paragraph_length(&self.source[start..at]) == at - start)
            .then_some(start)
    }

    fn pair(&mut self, open: Span, close: Span, shown: bool) -> usize {
        self.mask(open.start, open.end, Role::Open { shown });
        self.mask(close.start, close.end, Role::Close { shown })
    }

    /// Marks that we take for text, though some renderer may take them for a construct.
    fn doubt(&mut self, open: Span, close: Span) -> Option<usize> {
        self.source[open.end..close.start].contains(STOPS).then(|| self.pair(open, close, true))
    }

    fn close_bracket(&mut self, at: usize) -> Option<usize> {
        let (source, start, end) = (self.source, self.pop_open(at, "[")?, at + 1);
        let (before, inside, after) = (&source[..start], &source[start + 1..at], &source[end..]);
        let open = Span::new(start, start + 1);
        if before.ends_with('^') && !before.ends_with("[^") {
            Some(self.mask_over(start - 1, end, Role::Note))
        } else if inside.starts_with('!') && before.trim_end_matches(' ').ends_with('>') {
            Some(self.mask_over(start, self.line_end(at), Role::Block))
        } else if after.starts_with('(') || inside.starts_with('^') {
            None
        } else if is_citation(inside) {
            Some(self.mask_over(start, end, Role::Citation))
        } else if after.starts_with('{') && !after.starts_with("{{") && !after.starts_with("{%") {
            let attributes = self.past_in_paragraph(end, "}")?;
            Some(self.pair(open, Span::new(at, attributes), false))
        } else {
            self.doubt(open, Span::new(at, end))
        }
    }

    fn close_brace(&mut self, at: usize) -> Option<usize> {
        let (start, end) = (self.pop_open(at, "{")?, at + 1);
        let inside = &self.source[start + 1..at];
        let role = match inside.as_bytes() {
            [b'/', b'*', .., b'*', b'/'] | [b'>', b'>', .., b'<', b'<'] => Role::Comment,
            // Kramdown gives these attributes to the whole paragraph.
            [b':', ..] if scan::starts_line(self.source, start) => Role::Tie,
            [b'.' | b'#' | b':' | b'=', ..] => Role::Note,
            _ if self.mdx => Role::Note,
            // MyST's name for the role of some code.
            _ if self.source[end..].starts_with('`') && !inside.contains(' ') => Role::Tie,
            _ => return self.doubt(Span::new(start, start + 1), Span::new(at, end)),
        };
        Some(self.mask_over(start, end, role))
    }

    /// Highlights, insertions and spoilers.
    fn doubled(&mut self, at: usize) -> usize {
        let (before, rest) = self.source.split_at(at);
        let (mark, end) = (&rest[..2], at + run_length(rest));
        if end > at + 2 {
            return end;
        }
        if !before.ends_with(char::is_whitespace)
            && let Some(start) = self.pop_open(at, mark)
        {
            let (open, close) = (Span::new(start, start + 2), Span::new(at, end));
            return if mark == "||" {
                self.doubt(open, close).unwrap_or(end)
            } else {
                self.pair(open, close, false)
            };
        }
        let in_word = before.ends_with(|c: char| c.is_ascii_alphanumeric());
        if !in_word && !rest[2..].starts_with(char::is_whitespace) {
            self.push_open(at);
        }
        end
    }

    /// Obsidian's name for a paragraph.
    fn block_name(&mut self, at: usize) -> Option<usize> {
        let rest = &self.source[at + 1..];
        let end = self.source.len()
            - rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-').len();
        let is_name = end > at + 1 && self.source[..at].ends_with(' ') && ends_line(self.source, end);
        is_name.then(|| self.mask(at, end, Role::Tie))
    }

    /// MyST's comment, or a line of Pandoc's title block. After a number, it is a wrapped percentage.
    fn line_comment(&mut self, at: usize) -> Option<usize> {
        let is_unit = self.source[..at].trim_end().ends_with(|c: char| c.is_ascii_digit());
        (!is_unit).then(|| self.mask(at, self.line_end(at), Role::Comment))
    }

    /// MyST's `(name)=` for the block below.
    fn target(&mut self, at: usize) -> Option<usize> {
        let end = Some(at + ")=".len()).filter(|&end| ends_line(self.source, end))?;
        let start = self.source[..at].rfind(|c: char| c == '(' || c.is_whitespace())?;
        let is_target = self.source[start..].starts_with('(') && scan::starts_line(self.source, start);
        is_target.then(|| self.mask_over(start, end, Role::Block))
    }

    /// A Japanese input method types a wide space after the marks, and a web page gives a no-break one.
    fn respace_heading(&mut self, at: usize) {
        let space = match self.source[at + 1..].chars().next() {
            Some('\u{A0}') => "  ",
            Some(WIDE_SPACE) => "   ",
            _ => return,
        };
        if scan::starts_line(self.source, self.source[..at].trim_end_matches('#').len()) {
            self.markers.push((at + 1, space));
        }
    }

    /// Where to go on from, if what starts here is to be passed over.
    fn step(&mut self, at: usize) -> Option<usize> {
        let starts_line = || scan::starts_line(self.source, at);
        match &self.source.as_bytes()[at..] {
            [b'`' | b'~', ..] => self.code(at),
            [b'<', b'!', b'-', b'-', ..] => self.comment(at, "<!--", "-->"),
            [b'%', b'%', ..] => self.comment(at, "%%", "%%"),
            [b'%', ..] if starts_line() => self.line_comment(at),
            [b')', ..] => self.target(at),
            [b'#', ..] => {
                self.respace_heading(at);
                None
            }
            [b'<', ..] => self.raw_html(at),
            [b'{', b'%', ..] => self.tag(at, "%}"),
            [b'{', b'{', b'<', ..] => self.tag(at, ">}}"),
            [b'{', b'{', b'%', ..] => self.tag(at, "%}}"),
            [b'{', b'{', ..] if !self.mdx => {
                let end = self.past_in_paragraph(at, "}}")?;
                Some(self.mask(at, end, self.block_or(at, end, Role::Word(Span::default()))))
            }
            [b'[', b'[', ..] if let Some(end) = self.wiki_link(at) => Some(end),
            [b'[' | b'{', ..] => {
                self.push_open(at);
                None
            }
            [b']', ..] => self.close_bracket(at),
            [b'}', ..] => self.close_brace(at),
            [b':', b'/', b'/', ..] => self.address(at),
            [b':', b':', b':', ..] if starts_line() => {
                let title = self.source[at..self.line_end(at)].trim_start_matches(':');
                Some(self.div(at, ":::", !title.trim().is_empty()))
            }
            [b':', b' ' | b'\t', ..] if starts_line() => {
                self.markers.push((at, "-"));
                None
            }
            [b'!', b'!', b'!', b' ', ..]
            | [b'?', b'?', b'?', b' ' | b'+', ..]
            | [b'=', b'=', b'=', b' ', b'"', ..]
                if scan::starts_line(self.source, at) =>
            {
                Some(self.admonition(at))
            }
            [b'=' | b'+' | b'|', ..] | [b'^', b'^', ..] => Some(self.doubled(at)),
            [b'^', ..] => self.block_name(at),
            [b'$', ..] => self.dollars(at),
            [b'\\', ..] => self.backslash(at),
            [b'@', ..] => self.at_sign(at),
            _ => None,
        }
    }

    /// Punctuation leaves emphasis beside a mask as it was, and is allowed in a link's target. A
    /// mask that fills its line becomes a rule, so that the next line starts afresh.
    fn rewritten(&self, end: usize) -> Cow<'a, str> {
        let source = &self.source[..end];
        // The parser does not always take a lone CR for a line end.
        let returns = memchr::memchr_iter(b'\r', source.as_bytes());
        let mut lone_returns = returns.filter(|&at| !source[at..].starts_with("\r\n")).peekable();
        let too_deep = |line: Span| Some(line.start + marker_too_deep(line.of(source))?);
        let deep: Vec<usize> = text::lines(source).filter_map(too_deep).collect();
        if self.masks.is_empty()
            && self.markers.is_empty()
            && deep.is_empty()
            && lone_returns.peek().is_none()
        {
            return Cow::Borrowed(source);
        }
        let mut bytes = source.as_bytes().to_vec();
        lone_returns.for_each(|at| bytes[at] = b'\n');
        for &(at, marker) in &self.markers {
            bytes[at..at + marker.len()].copy_from_slice(marker.as_bytes());
        }
        deep.into_iter().for_each(|at| bytes[at] = b';');
        for &Mask { span, role } in &self.masks {
            let filler = match role {
                Role::Open { shown: true } | Role::Close { shown: true } => continue,
                Role::Block | Role::Unclosed | Role::EnterDiv | Role::LeaveDiv => b'_',
                _ => b';',
            };
            bytes[span.start..span.end].fill(if fills_line(source, span) { filler } else { b';' });
        }
        Cow::Owned(String::from_utf8(bytes).expect("masks cover whole characters"))
    }
}

/// The text of a part for the parser, and the masks in it, in order. Neither is of use if the extent
/// passes the end of the part.
pub fn mask(source: &str, part: Span, mdx: bool) -> (Cow<'_, str>, Vec<Mask>, Extent) {
    let (source, end, (masks, markers, open, tags)) = (&source[part.start..], part.len(), Default::default());
    let mut scanner = Scanner { source, mdx, lookahead: Lookahead::new(source), masks, markers, open, tags };
    let mut seen = 0;
    for_each_match(&source[..end], may_be_syntax, |at| {
        if at >= seen {
            seen = scanner.step(at).unwrap_or(seen);
        }
    });
    let needed = scanner.closing_after(end).unwrap_or(0).max(seen);
    let extent = scanner.lookahead.extent(part.start + needed);
    if needed > end {
        return (Cow::default(), Vec::new(), extent);
    }
    scanner.masks.sort_by_key(|mask| mask.span.start);
    let masked = scanner.rewritten(end);
    for mask in &mut scanner.masks {
        mask.span = mask.span.shifted(part.start);
        if let Role::Word(word) = &mut mask.role {
            *word = word.shifted(part.start);
        }
    }
    (masked, scanner.masks, extent)
}
