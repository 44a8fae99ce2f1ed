//! Lines a document's sentences up with those of its last version, to find what can be kept.

use foldhash::HashMap;

use crate::language::Language;
use crate::prose::Prose;

pub struct Alignment {
    /// For each sentence, the index in the last version of one with the same text.
    origins: Vec<Option<u32>>,
    /// The number of sentences in the last version.
    old_count: usize,
}

fn content(prose: &Prose, index: usize) -> (&str, Language) {
    (prose.text(index), prose.sentences[index].language)
}

impl Alignment {
    /// For a document with no last version.
    pub fn all_new(count: usize) -> Self {
        Self { origins: vec![None; count], old_count: 0 }
    }

    pub fn unchanged(count: usize) -> Self {
        Self { origins: (0..count as u32).map(Some).collect(), old_count: count }
    }

    /// An edit usually leaves a long start and a long end alone. Only the middle is looked up by text.
    pub fn between(new: &Prose, old: &Prose) -> Self {
        let (new_count, old_count) = (new.sentences.len(), old.sentences.len());
        let is_same = |index: usize, origin: usize| content(new, index) == content(old, origin);
        let shorter = new_count.min(old_count);
        let same_start = (0..shorter).take_while(|&index| is_same(index, index)).count();
        let same_end = (1..=shorter - same_start)
            .take_while(|&back| is_same(new_count - back, old_count - back))
            .count();
        let old_middle: HashMap<(&str, Language), usize> =
            (same_start..old_count - same_end).map(|origin| (content(old, origin), origin)).collect();

        let mut origins: Vec<Option<u32>> = (0..same_start as u32).map(Some).collect();
        for index in same_start..new_count - same_end {
            // Among sentences that are alike, the one that continues a run keeps its neighbours.
            let continuing = origins.last().copied().flatten().map(|last| last as usize + 1);
            let origin = continuing
                .filter(|&origin| origin < old_count && is_same(index, origin))
                .or_else(|| old_middle.get(&content(new, index)).copied());
            origins.push(origin.map(|origin| origin as u32));
        }
        origins.extend(((old_count - same_end) as u32..old_count as u32).map(Some));
        Self { origins, old_count }
    }

    pub fn origin(&self, index: usize) -> Option<usize> {
        self.origins[index].map(|origin| origin as usize)
    }

    /// Where a sentence would have stood, going by the one before it, and going by the one after it.
    /// The text's two ends count as neighbours.
    pub fn expected_origins(&self, index: usize) -> [Option<usize>; 2] {
        let by_previous = if index == 0 { Some(0) } else { self.origin(index - 1).map(|origin| origin + 1) };
        let next =
            if index + 1 == self.origins.len() { Some(self.old_count) } else { self.origin(index + 1) };
        [by_previous, next.and_then(|origin| origin.checked_sub(1))]
    }

    /// Whether a sentence is new, or has other marks or other neighbours than it had.
    pub fn is_disturbed(&self, index: usize, new: &Prose, old: &Prose) -> bool {
        let Some(origin) = self.origin(index) else { return true };
        let has_new_marks = |index: usize, origin: usize| {
            new.sentences.get(index).map(|s| s.marks) != old.sentences.get(origin).map(|s| s.marks)
        };
        self.expected_origins(index) != [Some(origin); 2]
            || has_new_marks(index, origin)
            || has_new_marks(index + 1, origin + 1)
    }
}
