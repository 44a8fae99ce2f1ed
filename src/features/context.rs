//! The network's hand-made inputs. Nothing here looks further than `REACH` sentences.

use std::ops::Range;

use ndarray::Array2;

use super::grid::{Grid, Roles};
use super::similarity::{self, Matched, PAIR_WIDTH, Profile};
use super::{Slot, chains, surface};
use crate::language::{TokenClass, VECTOR_WIDTH};

pub const REACH: usize = 10;
/// Chains are rebuilt for each joint, from this many sentences on each side.
const CHAIN_REACH: usize = 3;
const BLOCKS: [usize; 3] = [2, 4, REACH];

const TRANSITIONS: usize = Roles::WithTopic.count().pow(2);
const REPEAT_BINS: usize = 5;
const CLOSENESS_BINS: usize = 4;
pub const MOST_MENTIONS: usize = 16;
pub const MENTION_WIDTH: usize = 2 * REPEAT_BINS + 17;

/// The groups of columns in a sentence's row.
pub const GRID: Range<usize> = 0..2 * TRANSITIONS;
pub const CUES: Range<usize> = after(GRID, surface::PARAMETERS);
pub const REPEATS: Range<usize> = after(CUES, 2 * REPEAT_BINS.pow(2) + CLOSENESS_BINS.pow(2));
pub const TOPICS: Range<usize> = after(REPEATS, 6 * BLOCKS.len());
const PLACE: Range<usize> = after(TOPICS, 11);
pub const ROW_WIDTH: usize = PLACE.end;

const fn after(previous: Range<usize>, width: usize) -> Range<usize> {
    previous.end..previous.end + width
}

pub struct Context {
    /// Row `REACH × i + d − 1` compares slot `i` with slot `i + d`.
    pub pairs: Array2<f32>,
    /// A row per slot.
    pub rows: Array2<f32>,
    /// A row for each noun or pronoun of those slots, and the rows that belong to each slot.
    pub mentions: Array2<f32>,
    pub mentions_of: Vec<Range<usize>>,
}

pub fn pair_row(earlier: usize, later: usize) -> usize {
    REACH * earlier + later - earlier - 1
}

/// Fills only the `wanted` rows, and the pairs that they are in.
pub fn describe(slots: &[Slot<'_>], sections: &[Range<usize>], wanted: Range<usize>) -> Context {
    let mut profiles: Vec<Profile<'_>> = slots.iter().map(|slot| Profile::new(slot.reading)).collect();
    let mut pairs = Array2::zeros((wanted.end * REACH, PAIR_WIDTH));
    for earlier in 0..wanted.end {
        for later in wanted.start.max(earlier + 1)..sections[earlier].end.min(earlier + REACH + 1) {
            let (head, tail) = profiles.split_at_mut(later);
            let values = similarity::compare(&mut head[earlier], &mut tail[0], (later - earlier) as u8);
            pairs.row_mut(pair_row(earlier, later)).assign(&ndarray::aview1(&values));
        }
    }
    let totals = running_totals(&profiles);
    let mut rows = Array2::zeros((wanted.len(), ROW_WIDTH));
    let (mut mentions, mut mentions_of) =
        (Vec::<[f32; MENTION_WIDTH]>::new(), Vec::with_capacity(wanted.len()));
    for (index, mut row) in wanted.zip(rows.rows_mut()) {
        let (words, first) = (&profiles[index].words, mentions.len());
        let named = words
            .iter()
            .enumerate()
            .filter(|(_, word)| word.class.is_noun() || word.class == TokenClass::Pronoun);
        mentions.extend(named.take(MOST_MENTIONS).map(|(place, word)| mention(word, place, words.len())));
        mentions_of.push(first..mentions.len());
        let row = row.as_slice_mut().expect("rows are contiguous");
        let near = |reach: usize| {
            sections[index].start.max(index.saturating_sub(reach))..sections[index].end.min(index + reach + 1)
        };
        if index > sections[index].start {
            grid(&slots[near(2).start..=index], &mut row[GRID]);
            let window = near(CHAIN_REACH);
            cues(&slots[window.clone()], index - window.start, &mut row[CUES]);
        }
        repeats(&profiles[index], &mut row[REPEATS]);
        for (size, values) in BLOCKS.into_iter().zip(row[TOPICS].as_chunks_mut().0) {
            *values = topics(&totals, index, near(size));
        }
        let (before, beyond) = (index - near(REACH).start, near(REACH).end - index - 1);
        for (count, values) in [before, beyond].into_iter().zip(row[PLACE].as_chunks_mut().0) {
            *values = [count == 0, count <= 1, count <= 2, count <= 4, count <= 7].map(f32::from);
        }
        row[PLACE.end - 1] = 0.5 * profiles[index].mass.ln_1p();
    }
    Context { pairs, rows, mentions: mentions.into(), mentions_of }
}

fn repeat_bins(word: &Matched) -> [usize; 2] {
    word.repeat.map(|distance| [0, 1, 2, 3, 3].get(usize::from(distance)).copied().unwrap_or(REPEAT_BINS - 1))
}

/// How a word is presented, beside where it was last mentioned and where it is next. A thing that
/// is presented as known but has not been mentioned is the plainest sign of a missing step.
fn mention(word: &Matched, place: usize, words: usize) -> [f32; MENTION_WIDTH] {
    let mut values = [0.0; MENTION_WIDTH];
    let [before, beyond] = repeat_bins(word);
    for column in [
        before,
        REPEAT_BINS + beyond,
        2 * REPEAT_BINS + word.role as usize - 1,
        2 * REPEAT_BINS + 4 + word.status as usize,
    ] {
        values[column] = 1.0;
    }
    let kind = [word.class == TokenClass::Name, word.class == TokenClass::Pronoun, place == 0].map(f32::from);
    let rest = [
        kind,
        [2.0 * word.weight, word.closest[0], word.closest[1]],
        [place as f32 / words as f32, word.adjoining[0], word.adjoining[1]],
    ];
    values[2 * REPEAT_BINS + 8..].copy_from_slice(rest.as_flattened());
    values
}

/// Transitions into the last sentence, from each of the two before it.
fn grid(segment: &[Slot<'_>], values: &mut [f32]) {
    let grid = Grid::of_nouns(segment.iter().map(|slot| &slot.reading.parsed));
    let target = segment.len() - 1;
    for (source, shares) in (0..target).rev().zip(values.chunks_mut(TRANSITIONS)) {
        grid.add_transitions(&[source, target], Roles::WithTopic, 3.0, shares);
    }
}

fn cues(window: &[Slot<'_>], index: usize, values: &mut [f32]) {
    let points = chains::points(&chains::of_nouns(window.iter().map(|slot| slot.reading)), window.len());
    let parameters = surface::parameters(
        &window[index - 1].reading.parsed.cues,
        &window[index].reading.parsed.cues,
        points[index],
    );
    for (value, parameter) in values.iter_mut().zip(parameters) {
        *value = 0.7 * parameter.sqrt();
    }
}

/// How much of the sentence repeats, or resembles, words at each distance before and after it.
fn repeats(profile: &Profile<'_>, values: &mut [f32]) {
    let (exact, soft) = values.split_at_mut(2 * REPEAT_BINS.pow(2));
    for word in &profile.words {
        let [before, beyond] = repeat_bins(word);
        let telling = usize::from(word.class.is_noun() && word.weight > 0.45);
        exact[(telling * REPEAT_BINS + before) * REPEAT_BINS + beyond] += word.weight;
        let closeness = |side: usize| match (word.repeat[side], word.closest[side]) {
            (1.., _) => 3,
            (_, 0.6..) => 2,
            (_, 0.42..) => 1,
            _ => 0,
        };
        soft[closeness(0) * CLOSENESS_BINS + closeness(1)] += word.weight;
    }
    values.iter_mut().for_each(|value| *value = value.sqrt());
}

type Total = [i32; VECTOR_WIDTH];

/// Whole numbers, so that a block's sum does not depend on where the totals start.
fn running_totals(profiles: &[Profile<'_>]) -> Vec<Total> {
    let mut totals = vec![[0_i32; VECTOR_WIDTH]; profiles.len() + 1];
    for (index, profile) in profiles.iter().enumerate() {
        let weight = (4.0 * profile.mass.sqrt()) as i32;
        totals[index + 1] = std::array::from_fn(|axis| {
            totals[index][axis].wrapping_add(weight * i32::from(profile.meaning[axis]))
        });
    }
    totals
}

/// Cosines between the sentence and the blocks before and after it, and across the joint before it.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn topics(totals: &[Total], index: usize, block: Range<usize>) -> [f32; 6] {
    const LANES: usize = 8;
    let sum = |from: usize, to: usize| -> [f32; VECTOR_WIDTH] {
        std::array::from_fn(|axis| totals[to][axis].wrapping_sub(totals[from][axis]) as f32)
    };
    let dot = |a: &[f32; VECTOR_WIDTH], b: &[f32; VECTOR_WIDTH]| {
        let mut lanes = [0.0; LANES];
        for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
            lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
        }
        lanes.iter().sum::<f32>()
    };
    let (left, own, right) = (sum(block.start, index), sum(index, index + 1), sum(index + 1, block.end));
    let [ll, oo, rr, lo, or, lr] =
        [(&left, &left), (&own, &own), (&right, &right), (&left, &own), (&own, &right), (&left, &right)]
            .map(|(a, b)| dot(a, b));
    let cosine = |product: f32, first: f32, second: f32| {
        2.0 * product / (first.max(0.0) * second.max(0.0)).sqrt().max(1.0)
    };
    let around = cosine(lo + or, oo, ll + 2.0 * lr + rr);
    [
        cosine(lo, ll, oo),
        cosine(or, oo, rr),
        cosine(lr, ll, rr),
        cosine(lo + lr, ll, oo + 2.0 * or + rr),
        around,
        around - cosine(lr, ll, rr),
    ]
}
