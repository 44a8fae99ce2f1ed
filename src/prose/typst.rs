//! Typst. Code is not run: a call is read as prose, a note or a block by its name and its place.

use typst_syntax::{SyntaxKind, SyntaxNode};

use super::Builder;
use crate::text::{BOM, Span, count_line_ends};

fn children(node: &SyntaxNode, start: usize) -> impl Iterator<Item = (&SyntaxNode, Span)> {
    node.children().scan(start, |end, child| {
        *end += child.len();
        Some((child, Span::new(*end - child.len(), *end)))
    })
}

fn child(node: &SyntaxNode, span: Span, kind: SyntaxKind) -> Option<(&SyntaxNode, Span)> {
    children(node, span.start).find(|(child, _)| child.kind() == kind)
}

struct Reader<'a, 'b> {
    source: &'a str,
    builder: &'a mut Builder<'b>,
}

impl Reader<'_, '_> {
    fn wrapped(&mut self, whole: Span, body: Option<(&SyntaxNode, Span)>) {
        let Some((markup, inside)) = body else { return self.builder.atom(whole, "") };
        self.builder.open(Span::new(whole.start, inside.start));
        self.markup(markup, inside.start);
        self.builder.close(Span::new(inside.end, whole.end));
    }

    fn fills_its_line(&self, span: Span) -> bool {
        let after = self.source[span.end..].trim_start_matches([' ', '\t']);
        self.builder.pending().trim_start().is_empty()
            && (after.is_empty() || after.starts_with(['\r', '\n', '<']))
    }

    fn call(&mut self, node: &SyntaxNode, span: Span, whole: Span) {
        let name = node.children().next().map_or("", |callee| callee.leaf_text().as_str());
        let block = child(node, span, SyntaxKind::Args).and_then(|(arguments, span)| {
            children(arguments, span.start)
                .filter(|(n, _)| n.kind() == SyntaxKind::ContentBlock)
                .nth(usize::from(name == "ruby"))
        });
        match name {
            "footnote" | "cite" | "label" | "super" | "h" | "v" | "linebreak" => self.builder.note(whole),
            "heading" | "title" | "pagebreak" | "outline" => self.builder.heading(),
            "parbreak" => self.builder.end_paragraph(),
            "figure" | "table" | "grid" | "image" | "quote" | "list" | "enum" | "terms" | "bibliography" => {
                self.builder.block()
            }
            _ if self.fills_its_line(whole) && !matches!(name, "emph" | "strong" | "text" | "par") => {
                self.builder.block()
            }
            _ => self.wrapped(whole, block.and_then(|(block, span)| child(block, span, SyntaxKind::Markup))),
        }
    }

    fn markup(&mut self, markup: &SyntaxNode, start: usize) {
        let mut hash = None;
        for (node, span) in children(markup, start) {
            let (whole, text) =
                (Span::new(hash.take().unwrap_or(span.start), span.end), span.of(self.source));
            match node.kind() {
                SyntaxKind::Hash => hash = Some(span.start),
                SyntaxKind::Text | SyntaxKind::Error => self.builder.lines(span),
                SyntaxKind::Space if count_line_ends(text) > 0 => self.builder.line_break(),
                SyntaxKind::Space => self.builder.text(span),
                SyntaxKind::Parbreak => self.builder.end_paragraph(),
                SyntaxKind::SmartQuote => self.builder.text(span),
                SyntaxKind::Escape => self.builder.replaced(span, &text[1..]),
                SyntaxKind::Shorthand => self.builder.replaced(span, if text == "~" { " " } else { text }),
                SyntaxKind::Strong | SyntaxKind::Emph => {
                    self.wrapped(span, child(node, span, SyntaxKind::Markup))
                }
                SyntaxKind::ContentBlock => self.wrapped(whole, child(node, span, SyntaxKind::Markup)),
                SyntaxKind::LineComment | SyntaxKind::BlockComment => self.builder.comment(span),
                SyntaxKind::Label | SyntaxKind::Ref | SyntaxKind::Linebreak | SyntaxKind::Semicolon => {
                    self.builder.note(span)
                }
                SyntaxKind::Heading => self.builder.heading(),
                SyntaxKind::ListItem | SyntaxKind::EnumItem | SyntaxKind::TermItem => self.builder.block(),
                SyntaxKind::FuncCall => self.call(node, span, whole),
                SyntaxKind::LetBinding
                | SyntaxKind::SetRule
                | SyntaxKind::ShowRule
                | SyntaxKind::ModuleImport => self.builder.heading(),
                SyntaxKind::Raw if text.starts_with("```") => self.builder.block(),
                _ if self.fills_its_line(whole) => self.builder.block(),
                SyntaxKind::Raw | SyntaxKind::Equation => self.builder.atom(span, text),
                _ => self.builder.atom(whole, ""),
            }
        }
    }
}

/// The parser limits nesting, which bounds the recursion here.
pub fn read(source: &str, builder: &mut Builder<'_>) {
    let body = source.trim_start_matches(BOM);
    Reader { source, builder }.markup(&typst_syntax::parse(body), source.len() - body.len());
}
