//! Finds where a construct ends, as TeX would: comments, escapes and `\verb` hide what is in them.

use crate::prose::scan::{Found, line_length, starts_blank_line};

/// The control word or symbol at the start of the text, with its backslash.
pub fn control(text: &str) -> &str {
    let letters = text.bytes().skip(1).take_while(u8::is_ascii_alphabetic).count();
    let symbol = text[1..].chars().next().filter(|c| !matches!(c, '\r' | '\n')).map_or(0, char::len_utf8);
    &text[..1 + letters.max(symbol)]
}

/// Text between two of any mark, or in braces.
pub fn verbatim(text: &str) -> Found {
    let mark = text.chars().next().ok_or(0_usize)?;
    let (closing, mut depth) = (if mark == '{' { '}' } else { mark }, 1);
    for (at, c) in text.char_indices().skip(1) {
        depth += if c == closing { -1 } else { i32::from(c == mark) };
        if depth == 0 {
            return Ok(at + c.len_utf8());
        } else if matches!(c, '\r' | '\n') {
            return Err(at);
        }
    }
    Err(text.len())
}

/// Shows `closes` each mark, and the text from there, until it returns the length of a closing one.
fn search(text: &str, in_paragraph: bool, mut closes: impl FnMut(&str, &str) -> Option<usize>) -> Found {
    let is_mark = |byte: &u8| matches!(byte, b'\\' | b'%' | b'{' | b'}' | b']' | b'$' | b'\r' | b'\n');
    let mut at = 0;
    while let Some(plain) = text.as_bytes()[at..].iter().position(is_mark) {
        at += plain;
        let rest = &text[at..];
        let mark = if rest.starts_with('\\') { control(rest) } else { &rest[..1] };
        at += match mark {
            "%" => line_length(rest),
            "\r" | "\n" if in_paragraph && starts_blank_line(rest) => return Err(at),
            "\\verb" | "\\url" | "\\href" => {
                mark.len() + verbatim(&rest[mark.len()..]).unwrap_or_else(|line| line)
            }
            _ if let Some(length) = closes(mark, rest) => return Ok(at + length),
            _ => mark.len(),
        };
    }
    Err(text.len())
}

/// Up to a mark that is outside any braces opened on the way.
pub fn mark(text: &str, closing: &str, in_paragraph: bool) -> Found {
    let mut depth = 0;
    search(text, in_paragraph, |mark, rest| {
        let closes = depth <= 0 && rest.starts_with(closing) && mark.len() <= closing.len();
        depth += i32::from(mark == "{") - i32::from(mark == "}");
        closes.then_some(closing.len())
    })
}

/// The name in braces after `\begin` or `\end`, and the length up to its end.
pub fn environment_name(text: &str) -> Option<(&str, usize)> {
    let inside = text.trim_start_matches(' ').strip_prefix('{')?;
    let name = &inside[..inside.find(|c: char| !c.is_alphanumeric() && !"*-_@".contains(c))?];
    inside[name.len()..].starts_with('}').then(|| (name, text.len() - inside.len() + name.len() + 1))
}

pub fn environment(text: &str, name: &str) -> Found {
    let mut depth = 1;
    search(text, false, |mark, rest| {
        let step = i32::from(mark == "\\begin") - i32::from(mark == "\\end");
        let named = (step != 0).then(|| environment_name(&rest[mark.len()..]));
        let (_, length) = named.flatten().filter(|(found, _)| *found == name)?;
        depth += step;
        (depth == 0).then_some(mark.len() + length)
    })
}

/// Whether a command is one that `\fi` closes. Others of the same look take arguments.
pub fn is_conditional(command: &str, after: &str) -> bool {
    command.starts_with("\\if") && command != "\\iff" && (command == "\\iffalse" || !after.starts_with('{'))
}

/// Up to the `\else` or `\fi` that ends a branch.
pub fn branch(text: &str) -> Found {
    let mut depth = 1;
    search(text, false, |mark, rest| {
        depth += i32::from(is_conditional(mark, &rest[mark.len()..])) - i32::from(mark == "\\fi");
        (depth == 0 || depth == 1 && mark == "\\else").then_some(mark.len())
    })
}

pub fn command(text: &str, in_paragraph: bool, closes: impl Fn(&str) -> bool) -> Found {
    search(text, in_paragraph, |mark, _| (mark.starts_with('\\') && closes(mark)).then_some(mark.len()))
}
