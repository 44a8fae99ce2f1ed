//! LaTeX. Macros are not expanded: known commands are read by name, and others by their shape.

use super::Builder;
use crate::text::{BOM, Span, count_line_ends, is_line_end};

/// An argument or formula that runs longer than this was left open by mistake.
const LONGEST_ARGUMENT_BYTES: usize = 4000;

enum Command {
    Heading,
    Block,
    /// It and its arguments are not part of the sentence.
    Note,
    /// It stands for a word.
    Atom,
    /// Its first argument is prose, and the second is not.
    Ruby,
    /// Its last argument is prose.
    Wrapper {
        skipped: usize,
    },
}

fn command(name: &str) -> Command {
    match name {
        "part" | "chapter" | "section" | "subsection" | "subsubsection" | "paragraph" | "subparagraph"
        | "title" | "author" | "date" | "maketitle" | "tableofcontents" | "appendix" | "documentclass"
        | "usepackage" | "newcommand" | "renewcommand" | "newenvironment" | "setlength" | "setcounter"
        | "bibliographystyle" => Command::Heading,
        "input" | "include" | "includegraphics" | "bibliography" | "printbibliography" | "item"
        | "caption" => Command::Block,
        "citet" | "textcite" | "citeauthor" | "ref" | "eqref" | "autoref" | "cref" | "Cref" | "pageref"
        | "url" => Command::Atom,
        "footnote" | "footnotemark" | "footnotetext" | "endnote" | "thanks" | "label" | "index"
        | "marginpar" | "todo" | "vspace" | "hspace" | "color" | "noindent" | "indent" | "newpage"
        | "clearpage" | "linebreak" | "newline" => Command::Note,
        _ if name.contains("cite") => Command::Note,
        "ruby" => Command::Ruby,
        "href" | "textcolor" => Command::Wrapper { skipped: 1 },
        _ => Command::Wrapper { skipped: 0 },
    }
}

struct Reader<'a, 'b> {
    source: &'a str,
    at: usize,
    builder: &'a mut Builder<'b>,
    /// For each open brace, whether a second argument to skip follows its close.
    groups: Vec<bool>,
    /// A search for a closing mark failed up to here, so none is started before it.
    unclosed_until: usize,
}

impl<'a> Reader<'a, '_> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    /// The span from `start` to the cursor, after moving the cursor on.
    fn advance(&mut self, start: usize, by: usize) -> Span {
        self.at += by;
        Span::new(start, self.at)
    }

    /// Moves past the closing mark that `find` locates in the text ahead, and returns what it passed.
    fn skip_to(&mut self, find: impl Fn(&str) -> Option<usize>) -> Option<&'a str> {
        let ahead = &self.rest()[..self.rest().floor_char_boundary(LONGEST_ARGUMENT_BYTES)];
        if self.at < self.unclosed_until {
            return None;
        }
        let length = find(ahead);
        match length {
            Some(length) => self.at += length,
            None => self.unclosed_until = self.at + ahead.len().min(LONGEST_ARGUMENT_BYTES / 100),
        }
        length.map(|length| &ahead[..length])
    }

    fn skip_group(&mut self, open: u8, close: u8) -> Option<&'a str> {
        self.rest().bytes().next().filter(|&byte| byte == open)?;
        self.skip_to(|ahead| {
            let (mut depth, mut escaped) = (0, false);
            let closes = |byte: u8| {
                depth += i32::from(!escaped && byte == open) - i32::from(!escaped && byte == close);
                escaped = !escaped && byte == b'\\';
                depth == 0
            };
            ahead.bytes().position(closes).map(|last| last + 1)
        })
    }

    fn skip_arguments(&mut self) {
        while self.skip_group(b'{', b'}').or_else(|| self.skip_group(b'[', b']')).is_some() {}
    }

    fn math(&mut self, start: usize, closing: &str, display: bool) {
        let content = self.skip_to(|ahead| {
            ahead.find(closing).filter(|&end| !ahead[..end].contains("\n\n")).map(|end| end + closing.len())
        });
        match content {
            Some(_) if display => self.display(Span::new(start, self.at)),
            Some(content) => self.builder.atom(Span::new(start, self.at), content),
            None => self.builder.note(Span::new(start, self.at)),
        }
    }

    /// Displayed math may be in the middle of a sentence.
    fn display(&mut self, span: Span) {
        let pending = self.builder.pending().trim_end();
        let ends_sentence = span
            .of(self.source)
            .rsplit_once(['\\', '$'])
            .is_some_and(|(body, _)| body.trim_end().ends_with(['.', '．', '。']));
        if pending.is_empty() || ends_sentence || pending.ends_with(['.', '．', '。']) {
            self.builder.block()
        } else {
            self.builder.atom(span, "")
        }
    }

    fn environment(&mut self, start: usize) {
        let name = self.skip_group(b'{', b'}').map_or("", |group| &group[1..group.len() - 1]);
        if matches!(
            name,
            "document" | "abstract" | "proof" | "multicols" | "CJK" | "CJK*" | "spacing" | "sloppypar"
        ) {
            self.skip_arguments();
            return self.builder.heading();
        }
        let (begin, end) = (format!("\\begin{{{name}}}"), format!("\\end{{{name}}}"));
        let (rest, mut depth) = (self.rest(), 1);
        let closed = rest.match_indices('\\').find(|&(offset, _)| {
            depth +=
                i32::from(rest[offset..].starts_with(&begin)) - i32::from(rest[offset..].starts_with(&end));
            depth == 0
        });
        let span = self.advance(start, closed.map_or(rest.len(), |(offset, _)| offset + end.len()));
        let is_math = ["equation", "align", "eqnarray", "gather", "multline", "displaymath"]
            .contains(&name.trim_end_matches('*'));
        if is_math { self.display(span) } else { self.builder.block() }
    }

    fn symbol(&mut self, start: usize) {
        let Some(symbol) = self.rest().chars().next().filter(|&symbol| !is_line_end(symbol)) else { return };
        let span = self.advance(start, symbol.len_utf8());
        match symbol {
            '(' => self.math(start, "\\)", false),
            '[' => self.math(start, "\\]", true),
            '%' | '$' | '&' | '#' | '_' | '{' | '}' | ' ' => {
                self.builder.replaced(span, symbol.encode_utf8(&mut [0; 4]))
            }
            '\\' => {
                self.skip_group(b'[', b']');
                self.builder.note(Span::new(start, self.at));
            }
            _ => self.builder.lead(span),
        }
    }

    fn command(&mut self, start: usize) {
        let name = &self.rest()[..self.rest().bytes().take_while(u8::is_ascii_alphabetic).count()];
        if name.is_empty() {
            return self.symbol(start);
        }
        self.at += name.len();
        self.at += usize::from(self.rest().starts_with('*'));
        match (name, command(name)) {
            ("begin", _) => self.environment(start),
            ("end", _) => {
                if self.skip_group(b'{', b'}') == Some("{document}") {
                    self.at = self.source.len();
                }
                self.builder.heading();
            }
            ("par", _) => self.builder.end_paragraph(),
            ("verb", _) => {
                let mark = &self.rest()[..self.rest().ceil_char_boundary(1)];
                self.at += mark.len();
                self.math(start, mark, false);
            }
            ("ldots" | "dots", _) => self.builder.replaced(Span::new(start, self.at), "…"),
            (_, Command::Ruby) => self.wrapper(start, name, 0, true),
            (_, Command::Wrapper { skipped }) => self.wrapper(start, name, skipped, false),
            (_, kind) => {
                self.skip_arguments();
                match kind {
                    Command::Heading => self.builder.heading(),
                    Command::Block => self.builder.block(),
                    Command::Atom => self.builder.atom(Span::new(start, self.at), ""),
                    _ => self.builder.note(Span::new(start, self.at)),
                }
            }
        }
    }

    fn wrapper(&mut self, start: usize, name: &str, skipped: usize, is_ruby: bool) {
        self.skip_group(b'[', b']');
        (0..skipped).for_each(|_| _ = self.skip_group(b'{', b'}'));
        if self.rest().starts_with('{') && !self.rest().starts_with("{}") {
            self.groups.push(is_ruby);
            let span = self.advance(start, 1);
            self.builder.open(span);
        } else if self.skip_group(b'{', b'}').is_some()
            || name.starts_with(char::is_uppercase) && name.ends_with('X')
        {
            self.builder.atom(Span::new(start, self.at), name);
        } else {
            self.builder.lead(Span::new(start, self.at));
        }
    }

    fn white_space(&mut self) {
        let after = self.rest().trim_start_matches([' ', '\t', '\r', '\n']);
        let space = self.advance(self.at, self.rest().len() - after.len());
        if count_line_ends(space.of(self.source)) > 1 {
            self.builder.end_paragraph()
        } else {
            self.builder.line_break()
        }
    }

    fn step(&mut self) {
        let start = self.at;
        let plain = self
            .rest()
            .find(['\\', '{', '}', '%', '$', '~', '`', '\'', '\r', '\n'])
            .unwrap_or(self.rest().len());
        if plain > 0 {
            let span = self.advance(start, plain);
            return self.builder.text(span);
        }
        let (length, text) = match self.rest().as_bytes() {
            [b'\r' | b'\n', ..] => return self.white_space(),
            [b'%', ..] => (self.rest().find(is_line_end).unwrap_or(self.rest().len()), "%"),
            [b'`', b'`', ..] => (2, "“"),
            [b'\'', b'\'', ..] => (2, "”"),
            [b'$', b'$', ..] => (2, "$$"),
            [b'~', ..] => (1, " "),
            _ => (1, &self.rest()[..1]),
        };
        let span = self.advance(start, length);
        match text {
            "%" => self.builder.comment(span),
            "\\" => self.command(start),
            "$" | "$$" => self.math(start, text, length == 2),
            "{" => {
                self.groups.push(false);
                self.builder.open(span);
            }
            "}" => {
                if self.groups.pop() == Some(true) {
                    self.skip_group(b'{', b'}');
                }
                self.builder.close(Span::new(start, self.at));
            }
            _ => self.builder.replaced(span, text),
        }
    }
}

pub fn read(source: &str, builder: &mut Builder<'_>) {
    let body =
        source.find("\\begin{document}").unwrap_or(source.len() - source.trim_start_matches(BOM).len());
    // The preamble is not prose, but its comments may switch rules off.
    let preamble = crate::text::lines(&source[..body]).map(|line| line.trimmed(source));
    preamble.filter(|line| line.of(source).starts_with('%')).for_each(|line| builder.comment(line));
    let mut reader = Reader { source, at: body, builder, groups: Vec::new(), unclosed_until: 0 };
    while reader.at < source.len() {
        reader.step();
    }
}
