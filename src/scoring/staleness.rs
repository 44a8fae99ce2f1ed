//! Which sentences' scores changed, and so which findings must be made again.

use crate::essay::{Alignment, Essay};

pub struct Staleness {
    pub alignment: Alignment,
    /// In sentences, to the nearest one that was scored again.
    distances: Vec<u32>,
}

/// For each place, how far it is to the nearest marked one. No distance is measured across a barrier,
/// which stands just before its place.
fn distances(marked: impl Iterator<Item = bool>, is_barrier: impl Fn(usize) -> bool) -> Vec<u32> {
    let mut distances: Vec<u32> = marked.map(|marked| if marked { 0 } else { u32::MAX }).collect();
    let open = (1..distances.len()).filter(|&index| !is_barrier(index));
    for index in open.clone() {
        distances[index] = distances[index].min(distances[index - 1].saturating_add(1));
    }
    for index in open.rev() {
        distances[index - 1] = distances[index - 1].min(distances[index].saturating_add(1));
    }
    distances
}

impl Staleness {
    pub(super) fn everywhere(count: usize) -> Self {
        Self { alignment: Alignment::all_new(count), distances: vec![0; count] }
    }

    /// A sentence is scored again if a disturbed one, in its section, is within its scorer's `reach`.
    pub(super) fn after_edit(
        alignment: Alignment,
        new: &Essay,
        old: &Essay,
        reach: impl Fn(usize) -> usize,
    ) -> Self {
        let disturbed = (0..new.len()).map(|index| alignment.is_disturbed(index, &new.prose, &old.prose));
        let to_disturbance = distances(disturbed, |index| new.marks(index).opens_section);
        let in_reach =
            |(index, distance): (usize, u32)| distance != u32::MAX && distance as usize <= reach(index);
        let rescored = to_disturbance.into_iter().enumerate().map(in_reach);
        Self { distances: distances(rescored, |_| false), alignment }
    }

    /// The text is as it was, and these sentences have new scores.
    pub(super) fn after_late_scores(rescored: Vec<bool>) -> Self {
        Self {
            alignment: Alignment::unchanged(rescored.len()),
            distances: distances(rescored.into_iter(), |_| false),
        }
    }

    pub(super) fn set_rescored(&mut self, rescored: Vec<bool>) {
        self.distances = distances(rescored.into_iter(), |_| false);
    }

    /// Whether a sentence is within `margin` of one that was scored again.
    pub fn is_stale(&self, index: usize, margin: usize) -> bool {
        self.distances[index] as usize <= margin
    }

    pub fn stale(&self, margin: usize) -> impl Iterator<Item = usize> {
        (0..self.distances.len()).filter(move |&index| self.is_stale(index, margin))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prose::Format;

    #[test]
    fn an_edit_makes_only_its_surroundings_stale() {
        let text: String = (0..100).map(|n| format!("これは{n}番の文だ。")).collect();
        let read = |text: String, old| Essay::new(text, Format::Markdown.into(), old, &false.into()).unwrap();
        let (old, _) = read(text.clone(), None);
        let (new, alignment) = read(text.replace("は50番", "は五十番"), Some(&old));
        assert!((0..100).filter(|&index| alignment.origin(index).is_none()).eq([50]));
        assert!(Staleness::after_edit(alignment, &new, &old, |_| 3).stale(0).eq(46..=54));
    }
}
