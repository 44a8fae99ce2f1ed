//! Typst. Code is not run: a call is read as prose, a note or a block by its name and its place.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use typst_syntax::ast::Escape;
use typst_syntax::{SyntaxKind, SyntaxNode};

use super::scan::{self, Extent, Found, Lookahead, MOST_REPARSES, paragraph_length};
use super::wording::{STOPS, carries_on, is_worth_reporting};
use super::{Builder, Unread};
use crate::text::{BOM, Span, count_line_ends};

/// How far into code to look for content.
const DEEPEST_CONTENT: usize = 6;
const LONGEST_PARSED_IN_VAIN: usize = 8000;

/// A node, and where it is in the source.
#[derive(Clone, Copy)]
struct Node<'a> {
    syntax: &'a SyntaxNode,
    span: Span,
}

impl<'a> Node<'a> {
    fn kind(self) -> SyntaxKind {
        self.syntax.kind()
    }

    fn children(self) -> impl Iterator<Item = Self> {
        self.syntax.children().scan(self.span.start, |end, syntax| {
            *end += syntax.len();
            Some(Self { syntax, span: Span::new(*end - syntax.len(), *end) })
        })
    }

    fn child(self, kind: SyntaxKind) -> Option<Self> {
        self.children().find(|child| child.kind() == kind)
    }

    /// The markup, the strings of prose and the includes in some code, less those in the bodies of functions.
    fn contents(self, depth: usize, found: &mut Vec<Self>) {
        match self.kind() {
            SyntaxKind::ContentBlock => found.extend(self.child(SyntaxKind::Markup)),
            SyntaxKind::ModuleInclude => found.push(self),
            SyntaxKind::Str if is_worth_reporting(self.syntax.leaf_text()) => found.push(self),
            SyntaxKind::Named
                if self.syntax.children().next().is_some_and(|name| name.leaf_text() == "caption") => {}
            SyntaxKind::Closure => {}
            _ if depth < DEEPEST_CONTENT => {
                self.children().for_each(|child| child.contents(depth + 1, found))
            }
            _ => {}
        }
    }

    /// A call's content, less that of its named arguments.
    fn bodies(self) -> impl Iterator<Item = Self> {
        let arguments = self.child(SyntaxKind::Args).into_iter().flat_map(Self::children);
        arguments
            .filter(|node| node.kind() == SyntaxKind::ContentBlock)
            .filter_map(|node| node.child(SyntaxKind::Markup))
    }
}

struct Reader<'a, 'b> {
    source: &'a str,
    builder: &'a mut Builder<'b>,
}

impl Reader<'_, '_> {
    fn wrapped(&mut self, whole: Span, body: Option<Node<'_>>, is_known: bool) {
        let Some(body) = body else { return self.builder.atom(whole, "") };
        let (open, close) = (Span::new(whole.start, body.span.start), Span::new(body.span.end, whole.end));
        if is_known {
            self.builder.open(open)
        } else {
            self.builder.open_sealed(open)
        }
        self.markup(body);
        if is_known { self.builder.close(close) } else { self.builder.close_sealed(close) }
    }

    fn stands_apart(&self, span: Span) -> bool {
        let ends_line = scan::ends_line(self.source, span.end)
            || scan::skip_blanks(&self.source[span.end..]).starts_with(['<', ']']);
        ends_line
            && (self.builder.pending().is_empty()
                || scan::starts_line(self.source, span.start) && self.builder.is_between_sentences())
    }

    fn heading(&mut self, body: Option<Node<'_>>) {
        self.builder.start_heading();
        body.into_iter().for_each(|body| self.markup(body));
        self.builder.end_heading();
    }

    fn aside(&mut self, whole: Span, body: Node<'_>) {
        self.builder.enter_aside();
        self.builder.seal(whole.start);
        if body.kind() == SyntaxKind::Str {
            self.builder.lines(Span::new(body.span.start + 1, body.span.end - 1));
        }
        self.markup(body);
        self.builder.leave_aside();
        self.builder.unseal(whole.end);
    }

    /// Reads the content that code is given. What a template or a variable holds is shown elsewhere,
    /// so it is a section of its own.
    fn code(&mut self, node: Node<'_>, whole: Span, is_shown_here: bool) {
        let mut contents = Vec::new();
        node.contents(0, &mut contents);
        if is_shown_here {
            self.builder.block();
        } else {
            contents.retain(|content| content.span.of(self.source).contains(STOPS));
            self.builder.tie(whole);
        }
        for content in contents {
            if content.kind() == SyntaxKind::ModuleInclude {
                self.node(content, content.span);
                continue;
            }
            if !is_shown_here {
                self.builder.divide();
            }
            self.aside(whole, content);
            if !is_shown_here {
                self.builder.divide();
            }
        }
    }

    fn call(&mut self, node: Node<'_>, whole: Span) {
        let name = node.children().next().map_or("", |callee| callee.span.of(self.source));
        match name {
            "footnote" | "label" | "super" | "metadata" | "index" | "todo" => self.builder.note(whole),
            "cite" if is_shown_as_words(node.span.of(self.source)) => self.builder.reference(whole, ""),
            "cite" => self.citation_or_word(whole),
            "h" | "v" | "linebreak" | "colbreak" => self.builder.tie(whole),
            "heading" | "title" => self.heading(node.bodies().last()),
            "outline" | "bibliography" => self.builder.divide(),
            "parbreak" => self.builder.end_paragraph(),
            "quote" if !self.stands_apart(whole) => self.wrapped(whole, node.bodies().last(), false),
            "figure" | "table" | "image" | "quote" | "pagebreak" => self.builder.block(),
            "emph" | "strong" | "text" | "link" | "underline" | "highlight" | "smallcaps" => {
                self.wrapped(whole, node.bodies().last(), true)
            }
            "block" | "columns" | "page" | "pad" | "par" | "align"
                if let Some(body) = node.bodies().last() =>
            {
                self.builder.block();
                self.markup(body);
                self.builder.block();
            }
            _ if self.stands_apart(whole) => self.code(node, whole, true),
            // An acronym or a term, as in `#acr("CPU")`.
            _ if node.bodies().next().is_none()
                && let Some(term) =
                    node.child(SyntaxKind::Args).and_then(|given| given.child(SyntaxKind::Str))
                && !term.span.of(self.source).contains(STOPS) =>
            {
                self.builder.atom(whole, term.span.of(self.source))
            }
            _ => self.wrapped(whole, node.bodies().last(), false),
        }
    }

    /// A reference to a part of the document is a word, and any other is a citation.
    fn reference(&mut self, span: Span) {
        const PARTS: [&str; 11] =
            ["@fig", "@img", "@tab", "@tbl", "@lst", "@alg", "@sec", "@eq", "@chap", "@thm", "@app"];
        let label = span.of(self.source);
        let names_part = |part: &&str| {
            label
                .strip_prefix(part)
                .is_some_and(|rest| !rest.starts_with(char::is_lowercase) || rest.contains([':', '-', '_']))
        };
        if PARTS.iter().any(names_part) {
            self.builder.reference(span, "")
        } else {
            self.citation_or_word(span)
        }
    }

    /// A reference is a word where its sentence would lack one: at its start, or after a preposition.
    fn citation_or_word(&mut self, span: Span) {
        const PREPOSITIONS: [&str; 10] = ["in", "of", "by", "to", "from", "see", "See", "In", "with", "the"];
        const LONGEST_WORD_BYTES: usize = 16;
        let (before, after) = (self.builder.pending(), scan::skip_blanks(&self.source[span.end..]));
        let tail =
            before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_WORD_BYTES))..].trim_end();
        let is_subject = (before.is_empty() || tail.ends_with([',', '、', '，'])) && carries_on(after);
        let is_object = tail.rsplit(' ').next().is_some_and(|word| PREPOSITIONS.contains(&word));
        if is_subject || is_object { self.builder.atom(span, "") } else { self.builder.citation(span) }
    }

    fn node(&mut self, node: Node<'_>, whole: Span) {
        let (span, text) = (node.span, node.span.of(self.source));
        match node.kind() {
            SyntaxKind::Text | SyntaxKind::SmartQuote => self.builder.text(span),
            SyntaxKind::Error if text.contains(char::is_alphabetic) => self.builder.lines(span),
            SyntaxKind::Error | SyntaxKind::Linebreak => self.builder.tie(whole),
            SyntaxKind::Space if count_line_ends(text) > 0 => self.builder.line_break(),
            SyntaxKind::Space => self.builder.text(span),
            SyntaxKind::Parbreak => self.builder.end_paragraph(),
            SyntaxKind::Escape if let Some(escape) = node.syntax.cast::<Escape<'_>>() => {
                self.builder.replaced(span, escape.get().encode_utf8(&mut [0; 4]))
            }
            SyntaxKind::Shorthand => self.builder.replaced(span, if text == "~" { " " } else { text }),
            SyntaxKind::Strong | SyntaxKind::Emph | SyntaxKind::ContentBlock => {
                self.wrapped(whole, node.child(SyntaxKind::Markup), true)
            }
            SyntaxKind::LineComment => self.builder.line_comment(span),
            SyntaxKind::BlockComment => self.builder.comment(span),
            SyntaxKind::Label | SyntaxKind::Semicolon => self.builder.note(span),
            SyntaxKind::Ref => self.reference(span),
            SyntaxKind::Link => self.builder.reference(span, ""),
            SyntaxKind::Heading => self.heading(node.child(SyntaxKind::Markup)),
            SyntaxKind::ListItem | SyntaxKind::EnumItem | SyntaxKind::TermItem => {
                let body = node.children().filter(|child| child.kind() == SyntaxKind::Markup).last();
                body.into_iter().for_each(|body| self.aside(span, body));
            }
            SyntaxKind::FuncCall => self.call(node, whole),
            SyntaxKind::LetBinding | SyntaxKind::ShowRule => self.code(node, whole, false),
            SyntaxKind::SetRule | SyntaxKind::ModuleImport => self.builder.tie(whole),
            SyntaxKind::ModuleInclude => match node.child(SyntaxKind::Str) {
                Some(path) => {
                    self.builder.include(whole, path.span.of(self.source).trim_matches('"').to_owned())
                }
                None => self.builder.block(),
            },
            SyntaxKind::Raw if text.starts_with("```") && count_line_ends(text) > 0 => self.builder.block(),
            SyntaxKind::Raw => self.builder.atom(span, text),
            SyntaxKind::Equation if is_displayed(text) => self.builder.formula(span, text),
            SyntaxKind::Equation => self.builder.math(span, text),
            _ if self.stands_apart(whole) => self.code(node, whole, true),
            _ => self.builder.atom(whole, ""),
        }
    }

    fn markup(&mut self, markup: Node<'_>) {
        self.markup_until(markup, |_| false);
    }

    /// Returns the node that it stopped at, with its `#`.
    fn markup_until<'n>(
        &mut self,
        markup: Node<'n>,
        stops: impl Fn(Node<'_>) -> bool,
    ) -> Option<(Node<'n>, Span)> {
        let mut hash = None;
        for node in markup.children() {
            let whole = Span::new(hash.take().unwrap_or(node.span.start), node.span.end);
            if node.kind() == SyntaxKind::Hash {
                hash = Some(node.span.start);
            } else if stops(node) {
                return Some((node, whole));
            } else {
                self.node(node, whole);
            }
        }
        None
    }
}

fn is_shown_as_words(citation: &str) -> bool {
    ["\"prose\"", "\"author\""].iter().any(|form| citation.contains(form))
}

fn is_displayed(equation: &str) -> bool {
    equation[1..].starts_with(char::is_whitespace)
}

/// Whether a mark that was left open has swallowed what follows it.
fn swallows(node: Node<'_>, source: &str, end: usize) -> bool {
    let text = node.span.of(source);
    let has_paragraphs = || paragraph_length(text.trim_end()) < text.trim_end().len();
    match node.kind() {
        SyntaxKind::BlockComment => !text.ends_with("*/"),
        SyntaxKind::Equation
            if has_paragraphs() && (!is_displayed(text) || scan::pause(text, 0) < text.len()) =>
        {
            true
        }
        SyntaxKind::Raw => !text.starts_with("```") && has_paragraphs(),
        SyntaxKind::Strong
        | SyntaxKind::Emph
        | SyntaxKind::Heading
        | SyntaxKind::ListItem
        | SyntaxKind::EnumItem
            if !has_paragraphs() =>
        {
            false
        }
        _ => node.syntax.diagnosis().errors && source[node.span.end..end].trim_start().is_empty(),
    }
}

/// The outermost mark that is left open in a node.
fn opening(node: &SyntaxNode) -> Option<&'static str> {
    if node.kind() == SyntaxKind::Error || node.kind() == SyntaxKind::BlockComment {
        return ["[", "(", "{", "$", "```", "/*", "\""]
            .into_iter()
            .find(|mark| node.leaf_text().starts_with(mark));
    }
    node.children().filter(|child| child.diagnosis().errors).find_map(opening)
}

/// Up to the first closing bracket that has no opening one before it.
fn past_unmatched(text: &str, [open, close]: [u8; 2]) -> Found {
    let mut depth = 1;
    let closes = |&at: &usize| {
        depth += if text.as_bytes()[at] == open { 1 } else { -1 };
        depth == 0
    };
    memchr::memchr2_iter(open, close, text.as_bytes()).find(closes).map(|at| at + 1).ok_or(text.len())
}

/// How much of the text after a stretch may belong to the node that is open at its end. Parsing all
/// of it to find out would be slow while a bracket is being typed, so a long node goes by a search.
fn continuation(node: Node<'_>, after: &str, lookahead: &mut Lookahead) -> Option<usize> {
    match opening(node.syntax)? {
        "$" => None,
        mark @ ("```" | "\"") => lookahead.past(after, mark),
        "/*" => lookahead.past(after, "*/"),
        _ if node.span.len() < LONGEST_PARSED_IN_VAIN => Some(1),
        "[" => lookahead.find(after, |ahead| past_unmatched(ahead, *b"[]")),
        "(" => lookahead.find(after, |ahead| past_unmatched(ahead, *b"()")),
        _ => lookahead.find(after, |ahead| past_unmatched(ahead, *b"{}")),
    }
}

/// The parser drops the spaces after the fence of an empty code block, which would shift all later spans.
fn parse(text: &str) -> SyntaxNode {
    static SPACED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(```[^\s`]*)([^\S\r\n]+)(\s+```)").expect("the pattern is valid"));
    let fill = |found: &Captures<'_>| format!("{}{}{}", &found[1], "x".repeat(found[2].len()), &found[3]);
    typst_syntax::parse(&SPACED.replace_all(text, fill))
}

/// The parser limits nesting, which bounds the recursion here.
pub fn read(whole_source: &str, length: usize, builder: &mut Builder<'_>) -> Extent {
    let (source, after) = whole_source.split_at(length);
    let (mut start, mut reparses) = (source.len() - source.trim_start_matches(BOM).len(), 0);
    let (mut reader, mut lookahead) = (Reader { source, builder }, Lookahead::new(whole_source));
    while start < source.len() {
        // In the end, the rest is parsed a paragraph at a time.
        let (rest, is_whole) = (&source[start..], reparses < MOST_REPARSES);
        let blank = rest.len() - rest.trim_start().len();
        let end = if is_whole { source.len() } else { start + blank + paragraph_length(&rest[blank..]) };
        let span = Span::new(start, end);
        let root = Node { syntax: &parse(span.of(source)), span };
        let Some((node, open)) = reader.markup_until(root, |node| swallows(node, source, end)) else {
            start = end;
            continue;
        };
        if is_whole
            && !after.is_empty()
            && let Some(more) = continuation(node, after, &mut lookahead)
        {
            return lookahead.extent(length + more);
        }
        reparses += 1;
        let text = open.of(source);
        if is_whole && text.starts_with(['$', '`']) && !text.starts_with("```") {
            start = open.start + 1;
            reader.builder.tie(Span::new(open.start, start));
        } else {
            start = if is_whole { open.start + paragraph_length(&source[open.start..]) } else { end };
            reader.builder.skip(Span::new(open.start, start), Unread::LeftOpen);
        }
    }
    lookahead.extent(length)
}
