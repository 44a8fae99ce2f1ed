//! Reads a command and its arguments.

use std::sync::LazyLock;

use regex::Regex;

use super::names::{self, Command};
use super::{Group, Macro, Reader, closing};
use crate::prose::{scan, wording};

/// What a definition such as `\footnote{See #1}` amounts to, if it takes its argument out of the sentence.
fn wrapped_command(body: &str) -> Option<Command> {
    let body = body.trim_start_matches(['%', '~', ' ', '\t', '\r', '\n']);
    let command = names::command(&closing::control(body.starts_with('\\').then_some(body)?)[1..]);
    (matches!(command, Command::Note | Command::Citation) && body.contains("#1")).then_some(command)
}

impl<'a> Reader<'a, '_> {
    pub(super) fn command(&mut self) {
        let (start, control) = (self.at, closing::control(self.rest()));
        let name = &control[1..];
        self.at += control.len();
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return self.symbol(start, name);
        }
        self.at += usize::from(self.rest().starts_with('*'));
        match name {
            "begin" => self.begin(start),
            "end" => self.end(start),
            "par" => self.end_paragraph(start),
            "endinput" if self.conditionals == 0 && self.groups.is_empty() => self.at = self.source.len(),
            "ldots" | "dots" | "textellipsis" => self.builder.replaced(self.since(start), "…"),
            "quad" | "qquad" | "space" => self.builder.replaced(self.since(start), " "),
            "documentclass" => {
                self.carried.in_preamble = Some(true);
                if matches!(self.skip_argument(), Some("ltxdoc" | "l3doc" | "ltxguide")) {
                    self.carried.short_verbatim = Some(b'|');
                }
            }
            _ if name.ends_with("abstract") && self.reach_argument() => {
                self.start_part();
                self.open_group(start, Group::Unknown);
            }
            "let" => self.alias(start),
            "else" | "fi" => self.end_branch(start, name == "fi"),
            _ if closing::is_conditional(control, self.rest()) => self.conditional(start, name),
            _ => self.named(start, name),
        }
    }

    fn symbol(&mut self, start: usize, symbol: &str) {
        match symbol {
            "(" => self.math(start, "\\)", false),
            "[" => self.math(start, "\\]", true),
            "%" | "$" | "&" | "#" | "_" | "{" | "}" => self.builder.replaced(self.since(start), symbol),
            " " | "" | "," | ";" | ":" => self.builder.replaced(self.since(start), " "),
            "\\" => {
                self.at += usize::from(self.rest().starts_with('*'));
                self.skip_option();
                self.builder.tie(self.since(start));
                self.builder.line_break();
            }
            _ => self.builder.lead(self.since(start)),
        }
    }

    fn named(&mut self, start: usize, name: &'a str) {
        let command = match (names::command(name), self.carried.macros.get(name)) {
            (Command::Unknown, Some(Macro::Wraps(command))) => *command,
            (command, _) => command,
        };
        match command {
            Command::Heading => return self.heading(start),
            Command::Include => return self.include(start, name),
            Command::Verbatim => return self.verbatim(start, name),
            Command::Definition(arguments) => return self.definition(start, arguments),
            Command::Ruby => return self.wrapper(start, 0, Group::Ruby),
            Command::Wrapper(skipped) => return self.wrapper(start, skipped, Group::Known),
            Command::Unknown => return self.unknown(start, name),
            Command::ShortVerbatim => {
                while self.skip_option() {}
                let named = self.skip_argument().unwrap_or(self.rest()).trim_start_matches('\\');
                self.carried.short_verbatim = named.bytes().next().filter(|mark| b"|+!\"@".contains(mark));
            }
            Command::Declaration if name != "color" => {}
            Command::Layout if name.ends_with("indent") || name.ends_with("skip") => {}
            _ if name == "item" => {
                self.at = self.source.len() - scan::skip_blanks(self.rest()).len();
                self.skip_option();
            }
            _ if name == "color" => _ = self.skip_argument(),
            _ if matches!(name, "footnotemark" | "qed" | "qedhere") => _ = self.skip_option(),
            // A group that follows the last argument is the next sentence's.
            Command::Note | Command::Citation | Command::Atom => {
                self.skip_argument();
                if name.ends_with("cites") || matches!(name, "SI" | "qty") {
                    self.skip_arguments();
                }
            }
            _ => self.skip_arguments(),
        }
        let span = self.since(start);
        match command {
            Command::Divider => self.builder.divide(),
            Command::Block => self.builder.block(),
            Command::Note => self.builder.note(span),
            Command::Citation => self.builder.citation(span),
            Command::Atom => self.builder.atom(span, ""),
            Command::Declaration if !self.groups.is_empty() => self.builder.lead(span),
            Command::Declaration => self.doubt(start),
            _ => self.builder.tie(span),
        }
    }

    fn heading(&mut self, start: usize) {
        while self.skip_option() {}
        if self.reach_argument() {
            self.close_all(start);
            self.open_group(start, Group::Heading);
        } else {
            self.builder.tie(self.since(start));
        }
    }

    fn include(&mut self, start: usize, name: &str) {
        let folder = if name.ends_with("import") { self.skip_argument().unwrap_or("") } else { "" };
        let file = self.skip_argument().unwrap_or_else(|| {
            let rest = scan::skip_blanks(self.rest());
            let length = rest.find(|c: char| c.is_whitespace() || "\\%{}".contains(c)).unwrap_or(rest.len());
            self.at = self.source.len() - rest.len() + length;
            &rest[..length]
        });
        let (folder, file) = (folder.trim().trim_end_matches('/'), file.trim().trim_matches('"'));
        // A name with a macro in it is known only to TeX.
        if file.is_empty() || [folder, file].iter().any(|part| part.contains(['\\', '#'])) {
            return self.builder.block();
        }
        let extension = file.rsplit_once('.').map(|(_, extension)| extension);
        let is_named = name != "include"
            && extension.is_some_and(|end| end.bytes().all(|byte| byte.is_ascii_alphabetic()));
        let (slash, suffix) = (
            if folder.is_empty() { "" } else { "/" },
            if is_named || extension == Some("tex") { "" } else { ".tex" },
        );
        self.builder.include(self.since(start), format!("{folder}{slash}{file}{suffix}"));
    }

    fn verbatim(&mut self, start: usize, name: &str) {
        if name.ends_with("inline") {
            self.skip_option();
        }
        if name == "mintinline" {
            self.skip_argument();
        }
        match self.skip(closing::verbatim) {
            Some(_) if name.ends_with("url") => self.builder.reference(self.since(start), ""),
            Some(code) => self.builder.atom(self.since(start), code),
            None => self.doubt(start),
        }
    }

    fn skip_control(&mut self) -> Option<&'a str> {
        let rest = self.rest().trim_start_matches([' ', '=']);
        let name = rest.strip_prefix('\\')?;
        let letters = name.bytes().take_while(|&byte| byte.is_ascii_alphabetic() || byte == b'@').count();
        let length = closing::control(rest).len().max(1 + letters);
        self.at = self.source.len() - rest.len() + length;
        Some(&rest[1..length])
    }

    fn alias(&mut self, start: usize) {
        self.skip_control().and_then(|_| self.skip_control());
        self.builder.tie(self.since(start));
    }

    /// The body of a definition is neither prose nor structure.
    fn definition(&mut self, start: usize, arguments: usize) {
        const LONGEST_PARAMETERS: usize = 40;
        let name = self.skip_control().or_else(|| self.skip_argument()?.trim().strip_prefix('\\'));
        if self.rest().trim_start_matches([' ', '[']).starts_with('#') {
            self.at +=
                self.rest().bytes().take(LONGEST_PARAMETERS).position(|byte| byte == b'{').unwrap_or(0);
        }
        let body = (0..arguments).map(|_| self.skip_argument()).fold(None, |_, last| last).map(str::trim);
        let begun = |body: &'a str| {
            closing::environment_name(body.strip_prefix("\\begin")?).map(|(name, _)| names::environment(name))
        };
        let meaning = match body {
            Some("") => Some(Macro::Empty),
            Some("\\[") => Some(Macro::Begins(names::Environment::Formula)),
            Some(body) if body == "\\]" || body.contains("\\end{") && !body.contains("\\begin{") => {
                Some(Macro::Ends)
            }
            Some(body) if let Some(command) = wrapped_command(body) => Some(Macro::Wraps(command)),
            Some(body) if !body.contains("\\end{") => begun(body).map(Macro::Begins),
            _ => None,
        };
        self.carried.macros.extend(name.map(str::to_owned).zip(meaning));
        if body.is_none() && self.rest().starts_with('{') {
            self.recover(start)
        } else {
            self.builder.tie(self.since(start))
        }
    }

    fn conditional(&mut self, start: usize, name: &str) {
        if name == "iffalse" || name == "if" && scan::skip_blanks(self.rest()).starts_with('0') {
            match self.skip(closing::branch) {
                Some(hidden) if hidden.ends_with("\\fi") => return self.builder.tie(self.since(start)),
                Some(_) => {}
                None => return self.recover(start),
            }
        }
        self.builder.tie(self.since(start));
        self.builder.seal(start);
        self.conditionals += 1;
    }

    fn end_branch(&mut self, start: usize, is_last: bool) {
        self.builder.tie(self.since(start));
        if is_last && self.conditionals > 0 {
            self.conditionals -= 1;
            self.builder.unseal(self.at);
        }
    }

    fn wrapper(&mut self, start: usize, skipped: usize, group: Group) {
        while self.skip_option() {}
        if skipped > 0 && self.rest().starts_with('{') {
            self.skip(closing::verbatim);
        }
        if self.reach_argument() { self.open_group(start, group) } else { self.doubt(start) }
    }

    /// A parameter being set, as in `\looseness=-1` or `\vskip 2pt plus 1fil`.
    fn skip_value(&mut self) -> bool {
        static VALUE: LazyLock<Regex> = LazyLock::new(|| {
            let (number, unit) =
                (r"[-+]?[0-9]*\.?[0-9]+", r" ?(?:true)?(?:pt|em|ex|mm|cm|in|sp|bp|zw|zh|fill?)");
            let pattern = format!(
                r"^(?: ?= ?{number}(?:{unit}\b)?|-?[0-9]+\b| ?{number}{unit}\b)(?: (?:plus|minus) ?{number}{unit})*"
            );
            Regex::new(&pattern.replace(r"\b", r"(?-u:\b)")).expect("the pattern is valid")
        });
        let length = VALUE.find(self.rest()).map_or(0, |value| value.end());
        self.at += length;
        length > 0
    }

    fn unknown(&mut self, start: usize, name: &'a str) {
        let meaning = self.carried.macros.get(name).copied();
        if matches!(meaning, Some(Macro::Empty)) {
            self.skip_arguments();
            return self.builder.note(self.since(start));
        }
        if self.shorthand(start, name, meaning) {
            return;
        }
        if self.skip_value() {
            return self.builder.tie(self.since(start));
        }
        let after_name = self.at;
        while self.skip_option() {}
        let is_apart = self.builder.is_between_sentences();
        if self.rest().starts_with("{}") {
            self.at += "{}".len();
            self.builder.atom(self.since(start), name);
        } else if self.rest().starts_with('{') || (is_apart && self.reach_argument()) {
            if !(is_apart && self.skip_setting(start)) {
                self.open_group(start, Group::Unknown);
            }
        } else {
            // An option at the start of a line is a label, as after `\item`.
            if !(is_apart && scan::starts_line(self.source, start)) {
                self.at = after_name;
            }
            let next = scan::skip_blanks(&self.source[after_name..]);
            let is_braced = self.source[..start].ends_with('{') && next.starts_with('}');
            let in_sentence = next.starts_with("\\ ")
                || next.starts_with(['~', '\''])
                || wording::carries_on(if is_braced { scan::skip_blanks(&next[1..]) } else { next });
            let is_word =
                if is_apart { in_sentence } else { !scan::fills_line(self.source, self.since(start)) };
            if is_word { self.builder.atom(self.since(start), name) } else { self.doubt(start) }
        }
    }

    /// A command that fills its line and holds no sentence, such as `\affiliation{…}`.
    fn skip_setting(&mut self, start: usize) -> bool {
        let argument = self.at;
        if scan::starts_line(self.source, start) {
            self.skip_arguments();
        }
        let (arguments, after) = (&self.source[argument..self.at], scan::skip_blanks(self.rest()));
        let has_sentence = arguments.contains(['。', '．'])
            || [". ", ".}", ".\n", ".\r", "?}"].iter().any(|stop| arguments.contains(stop));
        let is_setting = self.at > argument
            && (after.starts_with('%') || scan::ends_line(self.source, self.at))
            && !has_sentence
            && !wording::carries_on(after.trim_start());
        if is_setting {
            self.builder.block()
        } else {
            self.at = argument
        }
        is_setting
    }
}
