//! Markdown and its dialects: Quarto, MDX, Jekyll, Hugo, Obsidian, MkDocs and Zenn.

mod html;
mod labels;
mod masks;

use pulldown_cmark::{BrokenLink, CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::scan::{self, Extent, MOST_REPARSES, fills_line};
use super::{Builder, Unread};
use crate::text::{self, BOM, Span};
use labels::Labels;
use masks::{Mask, Role};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_OLD_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_MATH);

/// What holds for the whole of a document.
#[derive(Debug, PartialEq)]
pub struct Habits {
    mdx: bool,
    labels: Labels,
}

impl Habits {
    pub fn of(source: &str, mdx: bool) -> Self {
        Self { mdx, labels: Labels::of(source) }
    }
}

struct Reader<'a, 'b> {
    source: &'a str,
    mdx: bool,
    builder: &'a mut Builder<'b>,
    /// Those that are still ahead.
    masks: &'a [Mask],
    masked_until: usize,
    /// Emphasis that CommonMark left unparsed beside Japanese punctuation is open.
    loose_emphasis: bool,
    /// HTML elements open in this paragraph.
    elements: usize,
    paragraph: Span,
    /// The end of the last inline content, where a closing mark starts.
    read: usize,
    /// An opening mark whose end is not known until its content starts.
    opening: Option<usize>,
    /// Where the hidden HTML element being skipped started.
    hidden_since: Option<usize>,
}

impl Reader<'_, '_> {
    fn next_mask(&mut self, before: usize) -> Option<Mask> {
        let (&mask, rest) = self.masks.split_first().filter(|(mask, _)| mask.span.start < before)?;
        self.masks = rest;
        Some(mask)
    }

    /// Masks in what is not read mean nothing, except that pairs must stay paired.
    fn pass_masks(&mut self, before: usize) {
        while let Some(Mask { span, role }) = self.next_mask(before) {
            match role {
                Role::Open { .. } => self.builder.seal(span.start),
                Role::Close { .. } => self.builder.unseal(span.end),
                Role::EnterDiv | Role::LeaveDiv | Role::Unclosed => self.masked(Mask { span, role }),
                _ => {}
            }
        }
    }

    fn masked(&mut self, Mask { span, role }: Mask) {
        let builder = &mut *self.builder;
        self.masked_until = span.end;
        match role {
            Role::Note => builder.note(span),
            Role::Citation => builder.citation(span),
            Role::Reference => builder.reference(span, span.of(self.source).strip_prefix('@').unwrap_or("")),
            Role::Word(word) => builder.atom(span, word.of(self.source)),
            Role::Comment => builder.comment(span),
            Role::Tie => builder.tie(span),
            Role::Formula => builder.formula(span, span.of(self.source)),
            Role::Block => builder.block(),
            Role::Unclosed => builder.skip(span, Unread::LeftOpen),
            Role::EnterDiv => builder.enter_aside(),
            Role::LeaveDiv => builder.leave_aside(),
            Role::Open { shown: true } => {
                builder.open_sealed(Span::at(span.start));
                builder.text(span);
            }
            Role::Close { shown: true } => {
                builder.text(span);
                builder.close_sealed(Span::at(span.end));
            }
            Role::Open { .. } if fills_line(self.source, span) => {
                builder.block();
                builder.seal(span.start);
            }
            Role::Close { .. } if fills_line(self.source, span) => {
                builder.block();
                builder.unseal(span.end);
            }
            Role::Open { .. } => builder.open_sealed(span),
            Role::Close { .. } => builder.close_sealed(span),
        }
    }

    fn text(&mut self, span: Span, parsed: &str) {
        if parsed.len() != span.len() && span.start >= self.masked_until {
            return self.builder.replaced(span, parsed);
        }
        while let Some(mask) = self.next_mask(span.end) {
            self.unmasked(Span::new(span.start, mask.span.start));
            self.masked(mask);
        }
        self.unmasked(span);
    }

    fn unmasked(&mut self, span: Span) {
        let mut start = span.start.max(self.masked_until).min(span.end);
        while let Some(at) = memchr::memchr(b'*', &self.source.as_bytes()[start..span.end]) {
            let after = self.source[start + at..span.end].trim_start_matches('*');
            let run = Span::new(start + at, span.end - after.len());
            self.builder.text(Span::new(start, run.start));
            self.asterisks(run);
            start = run.end;
        }
        self.builder.text(Span::new(start, span.end));
    }

    fn asterisks(&mut self, run: Span) {
        const LONGEST_EMPHASIS_BYTES: usize = 3000;
        let (before, after) =
            (&self.source[..run.start], &self.source[run.end..self.paragraph.end.max(run.end)]);
        let closed_later = || after.as_bytes()[..after.len().min(LONGEST_EMPHASIS_BYTES)].contains(&b'*');
        if before.ends_with('*') {
            // The parser hands over the marks of one run one by one.
            if self.loose_emphasis { self.builder.lead(run) } else { self.builder.note(run) }
        } else if self.loose_emphasis {
            self.loose_emphasis = false;
            self.builder.close(run);
        } else if !before.ends_with('\\')
            && after.trim_start_matches('*').starts_with(|c: char| !c.is_ascii())
            && closed_later()
        {
            self.loose_emphasis = true;
            self.builder.open(run);
        } else {
            self.builder.text(run);
        }
    }

    fn hard_break(&mut self, span: Span) {
        self.builder.tie(span);
        self.builder.line_break();
    }

    fn inline(&mut self, event: Event<'_>, span: Span) {
        if let Some(start) = self.opening.take() {
            self.builder.open(Span::new(start, span.start.max(start)));
        }
        match event {
            Event::InlineHtml(tag) => self.html(span, &tag),
            Event::Start(_) => self.opening = Some(span.start),
            Event::End(_) => self.builder.close(Span::new(self.read.clamp(span.start, span.end), span.end)),
            _ if self.hidden_since.is_some() => {}
            Event::Text(text) => {
                if span.start > self.read && self.source[..span.start].ends_with('\\') {
                    self.builder.lead(Span::new(span.start - 1, span.start));
                }
                self.text(span, &text);
            }
            // Prices, as in 「$5です。今は$6です」.
            Event::InlineMath(_) if self.source[span.end..].starts_with(|c: char| c.is_ascii_digit()) => {
                self.builder.lines(span)
            }
            Event::Code(content) => self.builder.atom(span, &content),
            Event::InlineMath(content) => self.builder.math(span, &content),
            Event::DisplayMath(content) => self.builder.formula(span, &content),
            Event::SoftBreak => self.builder.line_break(),
            Event::HardBreak => self.hard_break(span),
            _ => self.builder.note(span),
        }
        self.read = if self.opening.is_some() { span.start } else { span.end };
    }

    /// Closes what the last paragraph left open.
    fn start_block(&mut self, span: Span) {
        if let Some(start) = self.hidden_since.take() {
            self.builder.skip(Span::new(start, self.read.max(start)), Unread::LeftOpen);
        }
        self.builder.end_paragraph();
        (0..std::mem::take(&mut self.elements)).for_each(|_| self.builder.unseal(self.read));
        if std::mem::take(&mut self.loose_emphasis) {
            self.builder.close(Span::at(self.read));
            self.builder.end_paragraph();
        }
        (self.paragraph, self.read) = (span, span.start);
    }

    /// MDX's imports, exports and components, and Pandoc's line blocks.
    fn is_code(&self, paragraph: &str) -> bool {
        let component = paragraph.starts_with('<') && paragraph.trim_end().ends_with('>');
        self.mdx && (component || paragraph.starts_with("import ") || paragraph.starts_with("export "))
            || paragraph.starts_with("| ")
    }

    /// Returns whether to read what is inside.
    fn start(&mut self, tag: Tag<'_>, span: Span) -> bool {
        let text = span.of(self.source);
        match tag {
            Tag::Image { .. } if self.opening.is_none() && fills_line(self.source, span) => {
                self.builder.block()
            }
            Tag::Link { .. } if text.starts_with("[![") && fills_line(self.source, span) => {
                self.builder.block()
            }
            Tag::Image { .. } => self.inline(Event::FootnoteReference("".into()), span),
            Tag::Link { .. } | Tag::Emphasis | Tag::Strong | Tag::Strikethrough => {
                self.inline(Event::Start(tag), span);
                return true;
            }
            _ => {
                self.start_block(span);
                return self.start_container(&tag, span);
            }
        }
        false
    }

    fn start_container(&mut self, tag: &Tag<'_>, span: Span) -> bool {
        let text = span.of(self.source);
        let is_callout = || scan::skip_blanks(text.trim_start_matches([' ', '>'])).starts_with("[!");
        match tag {
            Tag::Paragraph if !self.is_code(text) => {}
            Tag::Heading { .. } => self.builder.start_heading(),
            Tag::List(_) => {}
            Tag::Item => self.enter_aside(span),
            Tag::BlockQuote(_) if is_callout() => self.enter_aside(span),
            Tag::FootnoteDefinition(_) => return false,
            Tag::HtmlBlock => {
                self.html_block(span);
                return false;
            }
            _ => {
                self.builder.block();
                return false;
            }
        }
        true
    }

    fn enter_aside(&mut self, span: Span) {
        self.builder.enter_aside();
        self.builder.seal(span.start);
    }

    fn leave_aside(&mut self, span: Span) {
        self.start_block(Span::at(span.end));
        self.builder.leave_aside();
        self.builder.unseal(span.end);
    }

    fn end(&mut self, tag: TagEnd, span: Span) {
        match tag {
            TagEnd::Item | TagEnd::BlockQuote(_) => self.leave_aside(span),
            TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::List(_) => self.start_block(Span::at(span.end)),
            _ => self.inline(Event::End(tag), span),
        }
    }

    fn rule(&mut self, span: Span) {
        self.start_block(span);
        match self.next_mask(span.end) {
            Some(mask) => self.masked(mask),
            None => self.builder.divide(),
        }
    }
}

/// The length of the front matter and the title in it, or else the length that was searched.
fn front_matter(source: &str) -> Result<(usize, &str), usize> {
    let mut lines = text::lines(source).skip_while(|line| line.of(source).trim().is_empty());
    let first = lines.next().map(|line| line.of(source).trim_end());
    let fence = first.filter(|fence| matches!(*fence, "---" | "+++")).ok_or(0_usize)?;
    let (mut title, mut has_field) = ("", false);
    for line in lines {
        let text = line.of(source).trim_end();
        if text == fence || text == "..." {
            return Ok((line.end, title));
        }
        match text.split_once([':', '=']).map(|(key, value)| (key.trim_end(), value)) {
            Some(("title", value)) => (title, has_field) = (value.trim_matches([' ', '"', '\'']), true),
            Some((key, _)) if key.matches(' ').count() < 2 => has_field = true,
            _ if has_field || text.is_empty() || text.starts_with(['#', '[']) => {}
            _ => return Err(line.end),
        }
    }
    Err(source.len())
}

pub fn read(source: &str, end: usize, habits: &Habits, builder: &mut Builder<'_>) -> Extent {
    let (mut start, mut searched) = (0, 0);
    if builder.starts_document() {
        let front = front_matter(source).inspect_err(|length| searched = *length);
        let (length, title) = front.unwrap_or((source.len() - source.trim_start_matches(BOM).len(), ""));
        builder.heading(title);
        start = length;
    }
    let mut reparses = 0;
    while start < end {
        let part = Span::new(start, end);
        let (masked, masks, extent) = masks::mask(source, part, habits.mdx);
        searched += extent.searched;
        if extent.needed > end {
            return Extent { searched, ..extent };
        }
        let Some(open) = read_masked(source, part, &masked, &masks, habits, builder) else { break };
        if end < source.len() {
            return Extent { needed: end + 1, searched };
        }
        start = if reparses < MOST_REPARSES { open + scan::paragraph_length(&source[open..]) } else { end };
        builder.skip(Span::new(open, start), Unread::LeftOpen);
        reparses += 1;
    }
    Extent { needed: start, searched }
}

/// The masks catch nearly every block that is left open, but only the parser knows for sure.
fn is_left_open(tag: &Tag<'_>, body: &str) -> bool {
    match tag {
        Tag::CodeBlock(CodeBlockKind::Fenced(_)) => !body.ends_with("```") && !body.ends_with("~~~"),
        Tag::HtmlBlock => !body.ends_with('>'),
        Tag::FootnoteDefinition(_) => !body.ends_with(['`', '~', '>']),
        _ => false,
    }
}

/// Returns the start of a block that took all the rest of the part, since it was not closed there.
fn read_masked(
    source: &str,
    part: Span,
    masked: &str,
    masks: &[Mask],
    habits: &Habits,
    builder: &mut Builder<'_>,
) -> Option<usize> {
    let (mut left_open, start, end) = (None, part.start, source[..part.end].trim_end().len());
    let takes_the_rest = |tag: &Tag<'_>, span: Span| {
        span.end >= end && {
            let body = span.of(source).trim_end();
            is_left_open(tag, body) && (part.end < source.len() || scan::paragraph_length(body) < body.len())
        }
    };
    let link = |link: BrokenLink<'_>| habits.labels.has(&link.reference).then(|| ("".into(), "".into()));
    let events = Parser::new_with_broken_link_callback(masked, OPTIONS, Some(link)).into_offset_iter();
    let mut events = events.map(|(event, range)| (event, Span::from(range).shifted(start)));
    let mut reader = Reader {
        source,
        mdx: habits.mdx,
        builder,
        masks,
        masked_until: 0,
        loose_emphasis: false,
        elements: 0,
        paragraph: Span::default(),
        read: 0,
        opening: None,
        hidden_since: None,
    };
    while let Some((event, span)) = events.next() {
        // The parser may cut a mask anywhere, even in the middle of what was a character.
        let span = Span::new(source.floor_char_boundary(span.start), source.ceil_char_boundary(span.end));
        reader.pass_masks(span.start);
        match event {
            Event::Start(tag) if takes_the_rest(&tag, span) => {
                left_open = Some(span.start);
                skip_element(&mut events);
            }
            Event::Start(tag) => {
                if !reader.start(tag, span) {
                    skip_element(&mut events);
                }
            }
            Event::End(tag) => reader.end(tag, span),
            Event::Rule => reader.rule(span),
            _ => reader.inline(event, span),
        }
    }
    reader.pass_masks(part.end);
    left_open
}

fn skip_element<'a>(events: &mut impl Iterator<Item = (Event<'a>, Span)>) {
    let mut depth = 1;
    events.find(|(event, _)| {
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        depth == 0
    });
}
