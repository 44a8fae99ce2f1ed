//! The map from text without markup back to its source.

use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Copied byte for byte.
    Verbatim,
    Replaced,
    /// Markup with no text of its own.
    Open,
    Close,
    Note,
}

/// A stretch of the source, and the text that it became.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub text: Span,
    pub source: Span,
    pub kind: Kind,
    /// How much inline markup is open where it starts.
    pub depth: u32,
}

/// The first and last of the pieces that hold some text.
fn holders(pieces: &[Piece], text: Span) -> (usize, usize) {
    let last = pieces.partition_point(|piece| piece.text.start < text.end).saturating_sub(1);
    (pieces[..last].partition_point(|piece| piece.text.end <= text.start), last)
}

fn source_between(first: &Piece, last: &Piece, text: Span) -> Span {
    let inset = |piece: &Piece, bytes: usize| if piece.kind == Kind::Verbatim { bytes } else { 0 };
    Span::new(
        first.source.start + inset(first, text.start - first.text.start),
        last.source.end - inset(last, last.text.end - text.end),
    )
}

pub fn locate(pieces: &[Piece], text: Span) -> Span {
    let (first, last) = holders(pieces, text);
    source_between(&pieces[first], &pieces[last], text)
}

/// Also takes in the markup that opens before the text, and the markup and notes that follow it.
/// The flag tells whether the result starts inside other markup.
pub fn locate_with_markup(pieces: &[Piece], text: Span, source: &str) -> (Span, bool) {
    let (first, last) = holders(pieces, text);
    let (mut span, mut depth) = (source_between(&pieces[first], &pieces[last], text), pieces[first].depth);
    for piece in
        pieces[..first].iter().rev().take_while(|p| p.kind == Kind::Open && p.text.start == text.start)
    {
        (span.start, depth) = (piece.source.start, piece.depth);
    }
    for piece in pieces[last + 1..]
        .iter()
        .take_while(|p| matches!(p.kind, Kind::Close | Kind::Note) && p.text.end == text.end)
    {
        if source.get(span.end..piece.source.start).is_some_and(|gap| gap.trim().is_empty()) {
            span.end = piece.source.end;
        }
    }
    (span, depth > 0)
}
