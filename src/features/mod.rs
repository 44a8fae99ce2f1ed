//! What the models see. Training and serving run the same code, and so do the papers' models.

pub mod chains;
pub mod context;
pub mod grid;
pub mod segment;
pub mod similarity;
pub mod surface;
pub mod wording;

use crate::language::Parsed;

/// A sentence in its place. Features are computed over runs of these, which may be hypothetical.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    pub parsed: &'a Parsed,
    /// What the scorer made of it on its own. Training works that out itself, and leaves this empty.
    pub encoding: &'a [f32],
    pub opens_section: bool,
    pub opens_paragraph: bool,
}

/// Groups of columns, side by side. Together they must fill the row.
#[inline(always)]
fn concatenated<const WIDTH: usize>(groups: &[&[f32]]) -> [f32; WIDTH] {
    let (mut row, mut filled) = ([0.0; WIDTH], 0);
    for group in groups {
        row[filled..][..group.len()].copy_from_slice(group);
        filled += group.len();
    }
    assert_eq!(filled, WIDTH);
    row
}

/// For each slot, the slots of its section.
pub fn sections(slots: &[Placed<'_>]) -> Vec<std::ops::Range<usize>> {
    let mut ranges = Vec::with_capacity(slots.len());
    for section in slots.chunk_by(|_, next| !next.opens_section) {
        let range = ranges.len()..ranges.len() + section.len();
        ranges.resize(range.end, range);
    }
    ranges
}
