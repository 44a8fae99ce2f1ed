//! LaTeX. Macros are not expanded: known commands are read by name, and others by their shape.

mod closing;
mod commands;
mod environments;
mod names;

use std::collections::BTreeMap;

use super::scan::{self, Extent, Found, Lookahead};
use super::{Builder, Unread};
use crate::text::{BOM, Span, count_line_ends};
use names::{Command, Environment};

/// What an open brace belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Group {
    Known,
    /// A second argument to skip follows.
    Ruby,
    Heading,
    Bare,
    /// More arguments may follow.
    Unknown,
}

/// What a definition in this file says about a macro.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Macro {
    Begins(Environment),
    Ends,
    /// It only passes its argument on to such a command.
    Wraps(Command),
    /// It prints nothing.
    Empty,
}

/// What outlasts a paragraph.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Carried {
    environments: Vec<(String, Environment)>,
    macros: BTreeMap<String, Macro>,
    /// The mark that goes round code, as in `|code|`.
    short_verbatim: Option<u8>,
    /// Whether this is a preamble. `None` in a file that has not said, such as a chapter.
    in_preamble: Option<bool>,
}

impl Carried {
    /// About as many bytes as could be read in the time that it takes to copy this.
    pub fn weight(&self) -> usize {
        const ENTRY_BYTES: usize = 16;
        let names = self.environments.iter().map(|(name, _)| name).chain(self.macros.keys());
        names.map(|name| name.len() + ENTRY_BYTES).sum()
    }
}

struct Reader<'a, 'b> {
    source: &'a str,
    at: usize,
    builder: &'a mut Builder<'b>,
    lookahead: Lookahead,
    groups: Vec<Group>,
    carried: &'a mut Carried,
    conditionals: usize,
    /// A macro may have opened a construct, so the rest of the paragraph is sealed.
    in_doubt: bool,
}

impl<'a> Reader<'a, '_> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn since(&self, start: usize) -> Span {
        Span::new(start, self.at)
    }

    /// Moves past what `search` finds, and returns what it passed.
    fn skip(&mut self, search: impl FnOnce(&str) -> Found) -> Option<&'a str> {
        let rest = self.rest();
        let length = self.lookahead.find(rest, search)?;
        self.at += length;
        Some(&rest[..length])
    }

    /// Returns what was between the marks.
    fn skip_group(&mut self, open: char, close: &str) -> Option<&'a str> {
        self.rest().strip_prefix(open)?;
        let group =
            self.skip(|ahead| closing::mark(&ahead[1..], close, open == '[').map(|length| length + 1))?;
        Some(&group[1..group.len() - 1])
    }

    fn skip_option(&mut self) -> bool {
        self.skip_group('[', "]").is_some()
    }

    /// White space and comments may stand before an argument that is due.
    fn reach_argument(&mut self) -> bool {
        let mut rest = scan::skip_blanks(self.rest());
        if rest.starts_with('%') {
            rest = &rest[scan::line_length(rest)..];
        }
        let next = if scan::starts_blank_line(rest) { rest } else { rest.trim_ascii_start() };
        if next.starts_with('{') {
            self.at = self.source.len() - next.len();
        }
        next.starts_with('{')
    }

    fn skip_argument(&mut self) -> Option<&'a str> {
        while self.skip_option() {}
        self.reach_argument().then(|| self.skip_group('{', "}"))?
    }

    fn skip_arguments(&mut self) {
        while self.skip_option() || self.skip_group('{', "}").is_some() {}
    }

    /// Gives up on something that is never closed, as far as the next paragraph.
    fn recover(&mut self, start: usize) {
        self.at += scan::paragraph_length(self.rest());
        self.builder.skip(self.since(start), Unread::LeftOpen);
    }

    fn math(&mut self, start: usize, closing: &str, display: bool) {
        match self.skip(|ahead| closing::mark(ahead, closing, true)) {
            Some(content) if display => self.builder.formula(self.since(start), content),
            Some(content) => self.builder.math(self.since(start), content),
            None => self.doubt(start),
        }
    }

    fn doubt(&mut self, start: usize) {
        self.builder.tie(self.since(start));
        if !std::mem::replace(&mut self.in_doubt, true) {
            self.builder.seal(start);
        }
    }

    fn end_paragraph(&mut self, offset: usize) {
        self.builder.end_paragraph();
        if std::mem::take(&mut self.in_doubt) {
            self.builder.unseal(offset);
        }
    }

    fn open_group(&mut self, start: usize, group: Group) {
        self.at += 1;
        self.groups.push(group);
        match group {
            Group::Known | Group::Ruby => self.builder.open(self.since(start)),
            Group::Bare | Group::Unknown => self.builder.open_sealed(self.since(start)),
            Group::Heading => self.builder.start_heading(),
        }
    }

    fn close_group(&mut self, start: usize) {
        if self.groups.last() == Some(&Group::Unknown) {
            while self.skip_option() {}
            if self.reach_argument() {
                self.at += 1;
                return self.builder.replaced(self.since(start), " ");
            }
        }
        let group = self.groups.pop();
        if group == Some(Group::Ruby) {
            self.skip_argument();
        }
        self.end_group(group, self.since(start));
    }

    fn end_group(&mut self, group: Option<Group>, span: Span) {
        match group {
            Some(Group::Known | Group::Ruby) => self.builder.close(span),
            Some(Group::Bare | Group::Unknown) => self.builder.close_sealed(span),
            Some(Group::Heading) => self.builder.end_heading(),
            None => self.builder.tie(span),
        }
    }

    fn white_space(&mut self) {
        let start = self.at;
        self.at = self.source.len() - self.rest().trim_start_matches([' ', '\t', '\r', '\n']).len();
        if count_line_ends(self.since(start).of(self.source)) > 1 {
            self.end_paragraph(start)
        } else {
            self.builder.line_break()
        }
    }

    fn step(&mut self) {
        let (start, rest) = (self.at, self.rest());
        let short_verbatim = self.carried.short_verbatim;
        let is_special = |byte: u8| {
            Some(byte) == short_verbatim
                || matches!(byte, b'\\' | b'{' | b'}' | b'%' | b'$' | b'~' | b'`' | b'\'' | b'\r' | b'\n')
        };
        let plain = rest.bytes().position(is_special).unwrap_or(rest.len());
        if plain > 0 {
            self.at += plain;
            return self.builder.text(self.since(start));
        }
        let (length, text) = match rest.as_bytes() {
            [b'\r' | b'\n', ..] => return self.white_space(),
            [b'\\', ..] => return self.command(),
            [mark, ..]
                if Some(*mark) == short_verbatim
                    && let Some(code) = self.skip(closing::verbatim) =>
            {
                return self.builder.atom(self.since(start), code);
            }
            [b'{', ..] => return self.open_group(start, Group::Bare),
            [b'%', ..] => (scan::line_length(rest), "%"),
            [b'`', b'`', ..] => (2, "“"),
            [b'\'', b'\'', ..] => (2, "”"),
            [b'$', b'$', ..] => (2, "$$"),
            [b'~', ..] => (1, " "),
            _ => (1, &rest[..1]),
        };
        self.at += length;
        match text {
            "%" => self.builder.line_comment(self.since(start)),
            "$" | "$$" => self.math(start, text, length == 2),
            "}" => self.close_group(start),
            _ => self.builder.replaced(self.since(start), text),
        }
    }
}

pub fn read(source: &str, end: usize, carried: &mut Carried, builder: &mut Builder<'_>) -> Extent {
    let mut reader = Reader {
        source,
        at: source.len() - source.trim_start_matches(BOM).len(),
        builder,
        lookahead: Lookahead::new(source),
        groups: Vec::new(),
        carried,
        conditionals: 0,
        in_doubt: false,
    };
    while reader.at < end {
        reader.step();
    }
    let is_open = !reader.groups.is_empty() || reader.conditionals > 0 || reader.in_doubt;
    reader.lookahead.extent(reader.at + usize::from(is_open))
}
