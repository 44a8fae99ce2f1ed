//! Where the text stands in a Word document's XML, and how to put a mark between two of its characters.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::text::{Edit, Span};

/// A run that is in no other run, or a formula.
pub struct Run {
    pub whole: Span,
    /// Its start tag and its properties, which each part needs if it is split.
    pub head: Span,
}

/// A stretch of the text that was read.
pub struct Piece {
    pub text: Span,
    pub run: usize,
    /// The start tag of its text element and its own XML, if the run can be split there.
    pub written: Option<(Span, Span)>,
}

#[derive(Default)]
pub struct Anchors {
    pub runs: Vec<Run>,
    pub pieces: Vec<Piece>,
    /// The pieces that each earlier comment is on, by its id.
    pub comments: BTreeMap<String, Range<usize>>,
}

/// A place in the XML for a mark.
#[derive(Clone, Copy)]
pub struct Cut {
    pub at: usize,
    /// The head of the run and the start tag of the text element that it falls inside.
    pub inside: Option<(Span, Span)>,
}

impl Anchors {
    fn cut(&self, index: usize, offset: usize, is_end: bool) -> Cut {
        let piece = &self.pieces[index];
        let run = &self.runs[piece.run];
        let offset = offset.clamp(piece.text.start, piece.text.end) - piece.text.start;
        let (edge, neighbour) =
            if is_end { (piece.text.len(), index + 1) } else { (0, index.wrapping_sub(1)) };
        let is_at_edge =
            offset == edge && self.pieces.get(neighbour).is_none_or(|other| other.run != piece.run);
        match piece.written.filter(|_| !is_at_edge) {
            Some((tag, xml)) => {
                // An entity is longer than its character, and is never cut.
                let at = if offset == piece.text.len() { xml.end } else { xml.start + offset };
                Cut { at, inside: Some((run.head, tag)) }
            }
            None => Cut { at: if is_end { run.whole.end } else { run.whole.start }, inside: None },
        }
    }

    pub fn pieces_in(&self, span: Span) -> Range<usize> {
        let first = self.pieces.partition_point(|piece| piece.text.end <= span.start);
        first..self.pieces.partition_point(|piece| piece.text.start < span.end)
    }

    /// The cuts before and after a span of the text.
    pub fn around(&self, span: Span) -> Option<[Cut; 2]> {
        let pieces = Some(self.pieces_in(span)).filter(|pieces| !pieces.is_empty())?;
        Some([self.cut(pieces.start, span.start, false), self.cut(pieces.end - 1, span.end, true)])
    }
}

/// The qualified name in a start tag.
pub fn tag_name(tag: &str) -> &str {
    tag[1..].split(|c: char| c.is_whitespace() || matches!(c, '>' | '/')).next().unwrap_or_default()
}

/// Puts each mark at its cut, in the order given. `renumber` gives a copied head ids of its own.
pub fn insertions(
    xml: &str,
    marks: Vec<(Cut, String)>,
    mut renumber: impl FnMut(&str) -> String,
) -> Vec<Edit> {
    let mut by_place: BTreeMap<usize, (Cut, String)> = BTreeMap::new();
    for (cut, mark) in marks {
        by_place.entry(cut.at).or_insert((cut, String::new())).1 += &mark;
    }
    let (mut edits, mut last_tag) = (Vec::new(), None);
    for (Cut { at, inside }, marks) in by_place.into_values() {
        let Some((head, tag)) = inside else {
            edits.push(Edit::new(Span::at(at), marks));
            continue;
        };
        let (run, text) = (tag_name(head.of(xml)), tag_name(tag.of(xml)));
        // A space that was inside the text may now be at its edge.
        let preserving = format!(r#"<{text} xml:space="preserve">"#);
        let split = format!("</{text}></{run}>{marks}{}{preserving}", renumber(head.of(xml)));
        edits.push(Edit::new(Span::at(at), split));
        if last_tag.replace(tag.start) != Some(tag.start) {
            edits.push(Edit::new(tag, preserving));
        }
    }
    edits
}
