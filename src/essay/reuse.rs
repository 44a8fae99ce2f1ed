//! Lines a document's sentences up with those of its last version, to find what can be kept.

use foldhash::HashMap;

use crate::language::Language;
use crate::prose::Prose;

pub struct Reuse {
    origins: Vec<Option<u32>>,
    /// In sentences, to the nearest one that must be scored again.
    distances: Vec<u32>,
}

fn content(prose: &Prose, index: usize) -> (&str, Language) {
    (prose.text(index), prose.sentences[index].language)
}

fn align(new: &Prose, old: &Prose) -> Vec<Option<u32>> {
    let (new_count, old_count) = (new.sentences.len(), old.sentences.len());
    let same = |index: usize, origin: usize| content(new, index) == content(old, origin);
    let head = (0..new_count.min(old_count)).take_while(|&index| same(index, index)).count();
    let tail = (1..=new_count.min(old_count) - head)
        .take_while(|&back| same(new_count - back, old_count - back))
        .count();
    let middle: HashMap<(&str, Language), usize> =
        (head..old_count - tail).map(|origin| (content(old, origin), origin)).collect();
    let mut origins: Vec<Option<u32>> = (0..head as u32).map(Some).collect();
    for index in head..new_count - tail {
        let following = origins.last().copied().flatten().map(|last| last as usize + 1);
        let origin = following
            .filter(|&origin| origin < old_count && same(index, origin))
            .or_else(|| middle.get(&content(new, index)).copied());
        origins.push(origin.map(|origin| origin as u32));
    }
    origins.extend(((old_count - tail) as u32..old_count as u32).map(Some));
    origins
}

/// For each place, how far it is to the nearest marked one, with no barrier before or between.
fn distances(marked: &[bool], is_barrier: impl Fn(usize) -> bool) -> Vec<u32> {
    let mut distances: Vec<u32> = marked.iter().map(|&marked| if marked { 0 } else { u32::MAX }).collect();
    for index in (1..marked.len()).filter(|&index| !is_barrier(index)) {
        distances[index] = distances[index].min(distances[index - 1].saturating_add(1));
    }
    for index in (1..marked.len()).rev().filter(|&index| !is_barrier(index)) {
        distances[index - 1] = distances[index - 1].min(distances[index].saturating_add(1));
    }
    distances
}

impl Reuse {
    pub(super) fn new(new: &Prose, old: Option<&Prose>, reach: impl Fn(Language) -> usize) -> Self {
        let count = new.sentences.len();
        let Some(old) = old else { return Self { origins: vec![None; count], distances: vec![0; count] } };
        let origins = align(new, old);
        // A sentence is unchanged if it is marked as it was, and has the neighbours that it had.
        let unchanged = |index: usize| {
            let origin = origins[index]?;
            let before = if index == 0 { origin == 0 } else { origins[index - 1]? + 1 == origin };
            let after =
                origins.get(index + 1).copied().unwrap_or(Some(old.sentences.len() as u32))? == origin + 1;
            Some(before && after && new.sentences[index].marks == old.sentences[origin as usize].marks)
        };
        let remarked = |index: usize| {
            origins[index]
                .is_some_and(|origin| new.sentences[index].marks != old.sentences[origin as usize].marks)
        };
        let changed: Vec<bool> = (0..count)
            .map(|index| unchanged(index) != Some(true) || index + 1 < count && remarked(index + 1))
            .collect();
        let to_change = distances(&changed, |index| new.sentences[index].marks.opens_section);
        let in_reach = |(distance, sentence): (&u32, &crate::prose::Sentence)| {
            *distance != u32::MAX && *distance as usize <= reach(sentence.language)
        };
        let stale: Vec<bool> = to_change.iter().zip(&new.sentences).map(in_reach).collect();
        Self { origins, distances: distances(&stale, |_| false) }
    }

    /// The index, in the last version, of a sentence with the same text.
    pub fn origin(&self, index: usize) -> Option<usize> {
        self.origins[index].map(|origin| origin as usize)
    }

    /// Whether a sentence is within `margin` of one that is scored again.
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
        let parse = |text: &str| Prose::parse(text, Format::Markdown.into());
        let reuse = Reuse::new(&parse(&text.replace("は50番", "は五十番")), Some(&parse(&text)), |_| 3);
        assert_eq!((0..100).filter(|&index| reuse.origin(index).is_none()).collect::<Vec<_>>(), [50]);
        assert_eq!(reuse.stale(0).collect::<Vec<_>>(), (46..=54).collect::<Vec<_>>());
    }
}
