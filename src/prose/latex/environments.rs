//! Reads an environment, or passes over it.

use super::names::{self, Environment};
use super::{Macro, Reader, closing};
use crate::prose::scan;
use crate::text::Span;

/// An `\end` looks no further out than this for its `\begin`.
const DEEPEST_MISMATCH: usize = 16;

impl<'a> Reader<'a, '_> {
    fn environment_name(&mut self) -> Option<&'a str> {
        let (name, length) = closing::environment_name(self.rest())?;
        self.at += length;
        Some(name)
    }

    pub(super) fn begin(&mut self, start: usize) {
        let Some(name) = self.environment_name() else { return self.doubt(start) };
        let kind = names::environment(name);
        let body = match kind {
            Environment::Document => {
                self.close_all(start);
                self.builder.divide();
                return self.end_preamble();
            }
            Environment::Verbatim => self.skip(|ahead| scan::past(ahead, &format!("\\end{{{name}}}"))),
            Environment::Formula | Environment::Block => self.skip(|ahead| closing::environment(ahead, name)),
            _ => {
                self.skip_arguments();
                return self.enter(start, name, kind);
            }
        };
        match body {
            None => self.recover(start),
            Some(body) if kind == Environment::Formula => self.builder.formula(self.since(start), body),
            Some(_) if name == "comment" => self.builder.tie(self.since(start)),
            Some(_) => self.builder.block(),
        }
    }

    fn end_preamble(&mut self) {
        if self.carried.in_preamble.replace(false) != Some(false) {
            self.builder.restart();
        }
    }

    /// Some classes take the abstract before `\begin{document}`.
    pub(super) fn start_part(&mut self) {
        if self.carried.in_preamble == Some(true) {
            self.end_preamble();
        }
        self.builder.heading("");
    }

    fn enter(&mut self, start: usize, name: &'a str, kind: Environment) {
        self.carried.environments.push((name.to_owned(), kind));
        match kind {
            Environment::Part => self.start_part(),
            Environment::Layout if name == "subequations" => self.builder.tie(self.since(start)),
            Environment::Layout => self.builder.block(),
            _ => self.builder.enter_aside(),
        }
        if kind == Environment::Sealed {
            self.builder.seal(start);
        }
    }

    fn leave(&mut self, span: Span) {
        match self.carried.environments.pop() {
            Some((_, Environment::Part)) => self.builder.divide(),
            Some((name, _)) if name == "subequations" => self.builder.tie(span),
            Some((_, Environment::Layout)) | None => self.builder.block(),
            Some((_, Environment::Sealed)) => {
                self.builder.leave_aside();
                self.builder.unseal(span.end);
            }
            Some(_) => self.builder.leave_aside(),
        }
    }

    pub(super) fn end(&mut self, start: usize) {
        let name = self.environment_name();
        if name == Some("document") {
            self.at = self.source.len();
        }
        let mut open = self.carried.environments.iter().rev().take(DEEPEST_MISMATCH);
        match open.position(|(open, _)| Some(open.as_str()) == name) {
            Some(inner) => (0..=inner).for_each(|_| self.leave(self.since(start))),
            None if name == Some("document") => {}
            None => self.builder.block(),
        }
    }

    /// What is still open at a heading was left open by mistake, or holds whole sections.
    pub(super) fn close_all(&mut self, offset: usize) {
        self.end_paragraph(offset);
        while let Some(group) = self.groups.pop() {
            self.end_group(Some(group), Span::at(offset));
        }
        while !self.carried.environments.is_empty() {
            self.leave(Span::at(offset));
        }
        (0..std::mem::take(&mut self.conditionals)).for_each(|_| self.builder.unseal(offset));
    }

    /// Reads a pair of macros that stand for an environment, such as `\be … \ee`. They are often
    /// defined in another file, so their names have to tell.
    pub(super) fn shorthand(&mut self, start: usize, name: &'a str, meaning: Option<Macro>) -> bool {
        const LONGEST_SHORTHAND: usize = 6;
        let closer = match name.strip_prefix("begin").or_else(|| name.strip_prefix("start")) {
            Some(stem) => format!("\\{}{stem}", if name.starts_with('b') { "end" } else { "stop" }),
            None if name.starts_with('b') && name.len() <= LONGEST_SHORTHAND => format!("\\e{}", &name[1..]),
            None => String::new(),
        };
        let kind = match meaning {
            Some(Macro::Begins(kind)) => kind,
            Some(Macro::Ends) => {
                self.leave(self.since(start));
                return true;
            }
            _ if closer.is_empty() => return false,
            _ => Environment::Formula,
        };
        if !matches!(kind, Environment::Formula | Environment::Block | Environment::Verbatim) {
            self.enter(start, "", Environment::Sealed);
            return true;
        }
        let (rest, macros) = (self.rest(), &self.carried.macros);
        let ends =
            |command: &str| command == closer || matches!(macros.get(&command[1..]), Some(Macro::Ends));
        let search = |ahead: &str| closing::command(ahead, kind == Environment::Formula, ends);
        let Some(length) = self.lookahead.find(rest, search) else { return false };
        let body = rest[..length].rsplit_once('\\').map_or("", |(body, _)| body);
        if meaning.is_none() && body.contains("\\item") {
            self.carried.macros.insert(rest[body.len() + 1..length].to_owned(), Macro::Ends);
            self.carried.macros.insert(name.to_owned(), Macro::Begins(Environment::Sealed));
            self.enter(start, "", Environment::Sealed);
            return true;
        }
        self.at += length;
        if kind == Environment::Formula {
            self.builder.formula(self.since(start), body)
        } else {
            self.builder.block()
        }
        true
    }
}
