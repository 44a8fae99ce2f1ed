//! The map from text without markup back to its source, and the markup that each sentence owns.

use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Copied byte for byte.
    Verbatim,
    Replaced,
    /// A displayed formula that a sentence runs through.
    Formula,
    // The rest have no text of their own.
    Open,
    Close,
    /// It belongs to the text after it.
    Lead,
    /// It belongs to the text before it.
    Note,
    /// A note that could also be the subject of the next sentence.
    Citation,
    /// A note that runs to the end of its line.
    LineComment,
    /// A comment on a line of its own, which may be about either neighbour.
    Remark,
    /// It holds the text on both sides in place.
    Tie,
}

/// A stretch of the source, and the text that it became.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub text: Span,
    pub source: Span,
    pub kind: Kind,
    /// How much markup is open where it starts.
    pub depth: u32,
}

impl Piece {
    fn is_markup(&self) -> bool {
        !matches!(self.kind, Kind::Verbatim | Kind::Replaced | Kind::Formula)
    }
}

fn source_between(first: &Piece, last: &Piece, text: Span) -> Span {
    let inset = |piece: &Piece, bytes: usize| if piece.kind == Kind::Verbatim { bytes } else { 0 };
    Span::new(
        first.source.start + inset(first, text.start - first.text.start),
        last.source.end - inset(last, last.text.end - text.end),
    )
}

pub fn locate(pieces: &[Piece], text: Span) -> Span {
    let last = pieces.partition_point(|piece| piece.text.start < text.end).saturating_sub(1);
    let first = pieces[..last].partition_point(|piece| piece.text.end <= text.start);
    source_between(&pieces[first], &pieces[last], text)
}

/// A sentence in the source, with the markup that it owns.
pub struct Extent {
    pub span: Span,
    pub enclosed: bool,
    pub tied: bool,
    pub ends_line: bool,
    pub has_formula: bool,
}

/// Shares out a paragraph's pieces among its sentences. Walking on from the last sentence beats
/// searching, when a book is one paragraph.
pub struct Owners<'a> {
    /// From the piece that holds the start of the next sentence.
    pieces: &'a [Piece],
    /// What stands before that piece, and the last sentence does not own.
    unowned: &'a [Piece],
    /// It is not clear who owns the citation that stands there.
    disputed: bool,
}

fn count_before(pieces: &[Piece], offset: usize) -> usize {
    pieces.iter().take_while(|piece| piece.text.end <= offset).count()
}

/// Divides what stands before a sentence into the part that is nobody's, and the part that opens it.
fn split_lead(unowned: &[Piece]) -> (&[Piece], &[Piece]) {
    let floor = unowned.iter().rposition(|piece| piece.kind == Kind::Tie).map_or(0, |tie| tie + 1);
    let leads = |piece: &Piece| matches!(piece.kind, Kind::Open | Kind::Lead | Kind::Citation);
    unowned.split_at(unowned[floor..].iter().position(leads).map_or(unowned.len(), |lead| floor + lead))
}

/// How many of the pieces after a stop belong to its sentence, and the depth that they leave.
fn count_trailing(gap: &[Piece], mut depth: u32) -> (usize, u32) {
    let mut owned = 0;
    for (index, piece) in gap.iter().enumerate() {
        match piece.kind {
            Kind::Tie => break,
            Kind::Close if piece.depth <= depth + 1 => (owned, depth) = (index + 1, piece.depth - 1),
            Kind::Note | Kind::Citation | Kind::LineComment if piece.depth <= depth => owned = index + 1,
            _ => {}
        }
    }
    (owned, depth)
}

impl<'a> Owners<'a> {
    pub fn new(pieces: &'a [Piece], first_sentence: usize) -> Self {
        let (unowned, pieces) = pieces.split_at(count_before(pieces, first_sentence));
        Self { pieces, unowned, disputed: false }
    }

    /// `next` is where the following sentence starts, if the paragraph has one.
    pub fn take(&mut self, text: Span, next: Option<usize>, next_lacks_subject: impl Fn() -> bool) -> Extent {
        let pieces = self.pieces;
        // Most sentences lie inside one stretch of plain text, with the next.
        if let [holder, ..] = pieces
            && self.unowned.is_empty()
            && holder.kind == Kind::Verbatim
            && next.is_some_and(|next| next < holder.text.end)
        {
            let (span, enclosed) = (source_between(holder, holder, text), holder.depth > 0);
            return Extent { span, enclosed, tied: enclosed, ends_line: false, has_formula: false };
        }
        let own = &pieces[..pieces.iter().take_while(|piece| piece.text.start < text.end).count()];
        let (first, last) = (&own[0], own.len() - 1);
        let passed = last + count_before(&pieces[last..], next.unwrap_or(usize::MAX));
        let gap = &pieces[own.len()..passed.max(own.len())];
        let subject =
            gap.iter().position(|piece| piece.kind == Kind::Citation).filter(|_| next_lacks_subject());
        let (owned, depth) = count_trailing(&gap[..subject.unwrap_or(gap.len())], own[last].depth);

        let (loose, lead) = split_lead(self.unowned);
        let mut span = source_between(first, &own[last], text);
        span.start = lead.first().map_or(span.start, |piece| piece.source.start);
        span.end = gap[..owned].last().map_or(span.end, |piece| piece.source.end);
        let enclosed =
            self.disputed || lead.first().unwrap_or(first).depth > 0 || loose.iter().any(Piece::is_markup);

        *self = Self { pieces: &pieces[passed..], unowned: &gap[owned..], disputed: subject.is_some() };
        let left = if next.is_some() { split_lead(self.unowned).0 } else { self.unowned };
        let holds = |kind: Kind| own.iter().any(|piece| piece.kind == kind);
        let has_formula = holds(Kind::Formula);
        Extent {
            span,
            enclosed,
            tied: depth > 0 || has_formula || holds(Kind::Tie) || left.iter().any(Piece::is_markup),
            ends_line: gap[..owned].last().is_some_and(|piece| piece.kind == Kind::LineComment),
            has_formula,
        }
    }
}
