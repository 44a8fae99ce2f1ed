//! Cuts a section into windows that fit the encoder. The cuts follow from the text near them, so an
//! edit changes one or two windows, and never all that follow.

use std::ops::{Range, RangeInclusive};

use super::vocabulary::LONGEST_HEADING;

/// What the encoder's 512 tokens leave for sentences.
const ROOM: usize = 512 - LONGEST_HEADING - 1;
/// Short sentences could otherwise make a window of so many that their pairs are slow.
const LEAST_SIZE: usize = 8;
pub const MOST_LINES: usize = ROOM / LEAST_SIZE;
/// Context is read twice, so there is little: these tokens before a core, and one sentence after it.
const TOKENS_BEFORE: RangeInclusive<usize> = 48..=96;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cut {
    /// The sentences that are read.
    pub shown: Range<usize>,
    /// Those of them whose scores are kept.
    pub judged: Range<usize>,
}

impl Cut {
    pub fn shifted(self, by: usize) -> Self {
        let shift = |range: Range<usize>| range.start + by..range.end + by;
        Self { shown: shift(self.shown), judged: shift(self.judged) }
    }
}

/// Closes joints in the order of their `ranks`, wherever the two sides and their context fit.
fn cores(offsets: &[usize], ranks: &[u32]) -> Vec<Range<usize>> {
    let count = ranks.len();
    let mut joints: Vec<usize> = (1..count).collect();
    joints.sort_by_key(|&joint| ranks[joint]);
    // For the joint at each end of a core, the joint at its other end.
    let mut start_before: Vec<usize> = (0..=count).map(|joint| joint.saturating_sub(1)).collect();
    let mut end_after: Vec<usize> = (1..=count).collect();
    for joint in joints {
        let (start, end) = (start_before[joint], end_after[joint]);
        let first =
            offsets[start.saturating_sub(1)].min(offsets[start].saturating_sub(*TOKENS_BEFORE.start()));
        if offsets[count.min(end + 1)] - first <= ROOM {
            (end_after[start], start_before[end]) = (end, start);
        }
    }
    let core_from = |start: usize| end_after.get(start).map(|&end| start..end);
    std::iter::successors(core_from(0), |core| core_from(core.end)).collect()
}

/// Each sentence has a size in tokens, and a rank that is a hash of its text.
pub fn cut(sizes: &[usize], ranks: &[u32]) -> Vec<Cut> {
    let count = sizes.len();
    let mut offsets = vec![0; count + 1];
    sizes
        .iter()
        .enumerate()
        .for_each(|(index, size)| offsets[index + 1] = offsets[index] + size.max(&LEAST_SIZE));
    let in_context = |judged: Range<usize>| {
        let end = count.min(judged.end + 1);
        let earliest = offsets[judged.start].saturating_sub(*TOKENS_BEFORE.end());
        let earliest = earliest.max(offsets[end].saturating_sub(ROOM));
        Cut { shown: offsets.partition_point(|&offset| offset < earliest)..end, judged }
    };
    cores(&offsets, ranks).into_iter().map(in_context).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::close::vocabulary::LONGEST_SENTENCE;
    use crate::language::word_key;

    fn section(count: usize) -> (Vec<usize>, Vec<u32>) {
        let ranks: Vec<u32> = (0..count).map(|n| word_key(&format!("{n}番の文だ。"))).collect();
        (ranks.iter().map(|rank| 3 + (rank >> 7) as usize % (LONGEST_SENTENCE - 2)).collect(), ranks)
    }

    #[test]
    fn every_sentence_is_judged_once_beside_its_neighbours_in_a_window_that_fits() {
        for count in [1, 5, 13, 14, 500] {
            let (sizes, ranks) = section(count);
            let cuts = cut(&sizes, &ranks);
            assert!(cuts.iter().flat_map(|cut| cut.judged.clone()).eq(0..count));
            for Cut { shown, judged } in cuts {
                assert!(sizes[shown.clone()].iter().sum::<usize>() <= ROOM);
                assert!(shown.start < judged.start.max(1) && shown.end > judged.end.min(count - 1));
            }
        }
    }

    #[test]
    fn a_new_sentence_changes_only_the_windows_near_it() {
        let (sizes, ranks) = section(500);
        let contents = |sizes: &[usize], ranks: &[u32]| -> Vec<Vec<u32>> {
            cut(sizes, ranks).into_iter().map(|cut| ranks[cut.shown].to_vec()).collect()
        };
        let before = contents(&sizes, &ranks);
        let changed = (0..500).map(|at| {
            let (mut sizes, mut ranks) = (sizes.clone(), ranks.clone());
            sizes.insert(at, 30);
            ranks.insert(at, word_key(&format!("{at}番の前に足す。")));
            contents(&sizes, &ranks).iter().filter(|window| !before.contains(window)).count()
        });
        let changed: Vec<usize> = changed.collect();
        assert!(changed.iter().sum::<usize>() < 500 * 5 / 2 && changed.iter().all(|&count| count <= 8));
    }
}
