//! The essay's outline as document symbols: headings, and under each its paragraphs by their opening words.
#![expect(deprecated, reason = "a symbol cannot be built without its `deprecated` field")]

use std::ops::Range;

use tower_lsp_server::ls_types::{
    self as lsp, DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation, SymbolKind,
};

use crate::essay::Essay;
use crate::server::view::{View, without_icons};
use crate::text::{Span, excerpt, lines};

const NAME_COLUMNS: usize = 40;
/// Editors ask after every edit, so a book's outline has its headings alone.
const MOST_PARAGRAPHS: usize = 2000;

fn symbol(name: &str, kind: SymbolKind, range: lsp::Range, selection_range: lsp::Range) -> DocumentSymbol {
    let name = without_icons(name);
    DocumentSymbol {
        name,
        kind,
        range,
        selection_range,
        detail: None,
        tags: None,
        deprecated: None,
        children: None,
    }
}

/// A heading is known without its markup. Its line is the shortest above its text that has all its characters.
fn heading_line(essay: &Essay, heading: &str, first: usize) -> Option<Span> {
    let above = if first == 0 { Span::new(0, essay.span(0).start) } else { essay.gap(first) };
    let lines = lines(above.of(&essay.source)).map(|line| line.shifted(above.start).trimmed(&essay.source));
    let spells_it = |line: &Span| {
        let mut written = line.of(&essay.source).chars();
        heading
            .chars()
            .filter(|character| character.is_alphanumeric())
            .all(|wanted| written.any(|found| found == wanted))
    };
    lines.filter(|line| !line.is_empty()).filter(spells_it).min_by_key(|line| line.len())
}

fn nested(view: &View) -> Vec<DocumentSymbol> {
    let (essay, prose) = (&view.analysis.essay, &view.analysis.essay.prose);
    let paragraphs: Vec<Range<usize>> = prose.paragraphs().collect();
    let paragraph = |sentences: &Range<usize>| {
        let (name, opening) =
            (excerpt(prose.text(sentences.start), NAME_COLUMNS), essay.span(sentences.start));
        symbol(&name, SymbolKind::STRING, view.range_of(sentences), view.range(opening))
    };
    let section = |own: &[Range<usize>]| {
        let (first, last) = (own[0].start, own[own.len() - 1].end - 1);
        let children = own.iter().filter(|_| paragraphs.len() <= MOST_PARAGRAPHS).map(paragraph).collect();
        let Some(heading) = prose.heading(first) else { return children };
        let line = heading_line(essay, heading, first).unwrap_or(Span::at(essay.span(first).start));
        let whole = view.range(Span::new(line.start, essay.span(last).end));
        let heading =
            symbol(&excerpt(heading, 2 * NAME_COLUMNS), SymbolKind::NAMESPACE, whole, view.range(line));
        vec![DocumentSymbol { children: Some(children), ..heading }]
    };
    // By address, since two headings may have the same words.
    let heading = |sentences: &Range<usize>| prose.heading(sentences.start).map(str::as_ptr);
    paragraphs.chunk_by(|a, b| heading(a) == heading(b)).flat_map(section).collect()
}

pub fn symbols(view: &View) -> DocumentSymbolResponse {
    let outline = if view.analysis.project.settings.outline { nested(view) } else { Vec::new() };
    if view.preferences.nests_symbols {
        return outline.into();
    }
    let flat = |symbol: &DocumentSymbol, container: Option<&DocumentSymbol>| SymbolInformation {
        name: symbol.name.clone(),
        kind: symbol.kind,
        location: Location::new(view.uri.clone(), symbol.range),
        container_name: container.map(|container| container.name.clone()),
        tags: None,
        deprecated: None,
    };
    let mut symbols = Vec::new();
    for parent in &outline {
        symbols.push(flat(parent, None));
        symbols.extend(parent.children.iter().flatten().map(|child| flat(child, Some(parent))));
    }
    symbols.into()
}
