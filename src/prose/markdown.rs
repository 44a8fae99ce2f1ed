//! Markdown, Quarto and MDX. Only top-level paragraphs are prose.

use std::borrow::Cow;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use super::Builder;
use crate::text::{BOM, Span, is_line_end};

/// Stand-ins, byte for byte, for syntax that the parser does not know.
const HIDDEN: char = '\u{1E}';
const COMMENT: char = '\u{1F}';

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_OLD_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS)
    .union(Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS)
    .union(Options::ENABLE_MATH);

/// Code spans come first, so that nothing inside one is masked.
const EXTENSIONS: &str = r"`[^`\r\n]+`|<!--[^<>\r\n]*-->|\{/\*[^{}\r\n]*\*/\}|:::[^\r\n]*|\[-?@[^\[\]\r\n]*\]|\^\[[^\[\]\r\n]*\]|\{\{<[^{}\r\n]*>\}\}|\{[.#][^{}\r\n]*\}";

/// Rewrites extensions as CommonMark of the same length. A comment at the start of a line would
/// otherwise be a block that splits its paragraph and swallows the rest of the line.
fn mask(source: &str, mdx: bool) -> Cow<'_, str> {
    static MARKDOWN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(EXTENSIONS).expect("the pattern is valid"));
    static MDX: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"{EXTENSIONS}|\{{[^{{}}\r\n]*\}}")).expect("the pattern is valid")
    });
    let masked = if mdx { &MDX } else { &MARKDOWN }.replace_all(source, |found: &regex::Captures<'_>| {
        let (text, before) = (&found[0], &source[..found.get_match().start()]);
        let filler = match text.as_bytes() {
            [b':', ..] if before.is_empty() || before.ends_with(is_line_end) => '_',
            [b'`' | b':', ..] => return text.to_owned(),
            [b'<', ..] | [b'{', b'/', b'*', .., b'*', b'/', b'}'] => COMMENT,
            _ => HIDDEN,
        };
        filler.to_string().repeat(text.len())
    });
    let only_carriage_returns = memchr::memchr(b'\n', source.as_bytes()).is_none()
        && memchr::memchr(b'\r', source.as_bytes()).is_some();
    if only_carriage_returns { Cow::Owned(masked.replace('\r', "\n")) } else { masked }
}

struct Reader<'a, 'b> {
    source: &'a str,
    builder: &'a mut Builder<'b>,
    /// Emphasis that CommonMark left unparsed beside Japanese punctuation is open.
    loose_emphasis: bool,
    paragraph: Span,
    /// The end of the last inline content, where a closing mark starts.
    read: usize,
    /// An opening mark whose end is not known until its content starts.
    opening: Option<usize>,
    /// Where the hidden HTML element being skipped started.
    hidden_since: Option<usize>,
}

impl Reader<'_, '_> {
    fn text(&mut self, span: Span, parsed: &str) {
        if parsed.len() != span.len() {
            return self.builder.replaced(span, parsed);
        }
        let mut start = span.start;
        let mut rest = parsed;
        while let Some(at) = memchr::memchr3(HIDDEN as u8, COMMENT as u8, b'*', rest.as_bytes()) {
            let filler = char::from(rest.as_bytes()[at]);
            let after = rest[at..].trim_start_matches(filler);
            let run = Span::new(start + at, span.end - after.len());
            self.builder.text(Span::new(start, run.start));
            match filler {
                HIDDEN => self.builder.note(run),
                COMMENT => self.builder.comment(run),
                _ => self.asterisks(run),
            }
            (start, rest) = (run.end, after);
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

    fn html(&mut self, span: Span, tag: &str) {
        let closing = tag.starts_with("</");
        let name = tag
            .trim_start_matches(['<', '/'])
            .split(|c: char| !c.is_ascii_alphanumeric())
            .next()
            .unwrap_or("");
        match (name, closing) {
            ("rt" | "rp" | "sup" | "code", false) => {
                self.hidden_since = self.hidden_since.or(Some(span.start))
            }
            ("rt" | "rp" | "sup" | "code" | "ruby", true) if let Some(start) = self.hidden_since.take() => {
                let whole = Span::new(start, span.end);
                match name {
                    "code" => self.builder.atom(
                        whole,
                        self.source[start..span.start].split_once('>').map_or("", |(_, code)| code),
                    ),
                    "ruby" => self.builder.close(whole),
                    _ => self.builder.note(whole),
                }
            }
            _ if self.hidden_since.is_some() => {}
            _ if tag.starts_with("<!--") => self.builder.comment(span),
            _ if tag.ends_with("/>") || matches!(name, "br" | "img" | "wbr") => self.builder.note(span),
            (_, true) => self.builder.close(span),
            (_, false) => self.builder.open(span),
        }
    }

    fn inline(&mut self, event: Event<'_>, span: Span) {
        if let Some(start) = self.opening.take() {
            self.builder.open(Span::new(start, span.start.max(start)));
        }
        match event {
            Event::InlineHtml(tag) => self.html(span, &tag),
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
            Event::Code(content) | Event::InlineMath(content) => self.builder.atom(span, &content),
            Event::DisplayMath(_) if self.builder.pending().is_empty() => self.builder.block(),
            Event::DisplayMath(_) => self.builder.atom(span, ""),
            Event::SoftBreak | Event::HardBreak => self.builder.line_break(),
            Event::Start(_) => self.opening = Some(span.start),
            Event::End(_) => self.builder.close(Span::new(self.read.clamp(span.start, span.end), span.end)),
            _ => self.builder.note(span),
        }
        self.read = if self.opening.is_some() { span.start } else { span.end };
    }
}

/// Imports, exports and components.
fn is_mdx_code(paragraph: &str) -> bool {
    let component = paragraph.starts_with('<') && paragraph.trim_end().ends_with('>');
    component || paragraph.starts_with("import ") || paragraph.starts_with("export ")
}

pub fn read(source: &str, mdx: bool, builder: &mut Builder<'_>) {
    let body = source.trim_start_matches(BOM);
    let masked = mask(body, mdx);
    let events = Parser::new_ext(&masked, OPTIONS).into_offset_iter();
    let mut events =
        events.map(|(event, range)| (event, Span::from(range).shifted(source.len() - body.len())));
    let mut reader = Reader {
        source,
        builder,
        loose_emphasis: false,
        paragraph: Span::default(),
        read: 0,
        opening: None,
        hidden_since: None,
    };
    while let Some((event, span)) = events.next() {
        match &event {
            Event::Start(Tag::Paragraph) if !(mdx && is_mdx_code(span.of(source))) => {
                (reader.paragraph, reader.read, reader.loose_emphasis, reader.hidden_since) =
                    (span, span.start, false, None);
                continue;
            }
            Event::End(TagEnd::Paragraph) => {
                reader.builder.end_paragraph();
                continue;
            }
            Event::Rule => {
                reader.builder.heading();
                continue;
            }
            Event::Start(Tag::Image { .. }) if span.len() == reader.paragraph.trimmed(source).len() => {
                reader.builder.block()
            }
            Event::Start(Tag::Image { .. }) => reader.inline(Event::FootnoteReference("".into()), span),
            Event::Start(Tag::Heading { .. } | Tag::MetadataBlock(_)) => reader.builder.heading(),
            Event::Start(Tag::FootnoteDefinition(_)) => {}
            Event::Start(Tag::HtmlBlock) if span.of(source).trim_start().starts_with("<!--") => {
                reader.builder.comment(span)
            }
            Event::Start(_) if span.start >= reader.paragraph.end => reader.builder.block(),
            _ => {
                reader.inline(event, span);
                continue;
            }
        }
        skip_element(&mut events);
    }
}

fn skip_element<'a>(events: &mut impl Iterator<Item = (Event<'a>, Span)>) {
    let mut depth = 1;
    events.find(|(event, _)| {
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        depth == 0
    });
}
