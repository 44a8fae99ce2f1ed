//! The network's hand-made inputs. Nothing here looks further than `REACH` sentences.

use std::ops::Range;

use ndarray::Array2;

use super::grid::{Grid, Roles};
use super::similarity::{self, AFTER, BEFORE, Matched, PAIR_WIDTH, Profile};
use super::{Placed, chains, concatenated, surface};
use crate::language::{Role, TokenClass, VECTOR_WIDTH};

pub const REACH: usize = 10;
/// Chains are rebuilt for each joint, from this many sentences on each side.
const CHAIN_REACH: usize = 3;
/// The grid has transitions into a sentence from each of this many before it.
const GRID_REACH: usize = 2;
/// The sizes of the blocks, on each side of a sentence, whose meaning it is compared with.
const BLOCKS: [usize; 3] = [2, 4, REACH];
const COSINES_PER_BLOCK: usize = 6;
/// A column for each says whether the section ends within that many sentences.
const EDGE_DISTANCES: [usize; 5] = [0, 1, 2, 4, 7];

const TRANSITIONS: usize = Roles::WithTopic.count().pow(2);
/// A word's nearest repeat is nowhere, 1 sentence away, 2, 3 or 4, or further.
const REPEAT_BINS: usize = 5;
/// A word's best match is unrelated, loosely related, closely related, or the same word.
const CLOSENESS_BINS: usize = 4;
const LOOSE_COSINE: f32 = 0.42;
const CLOSE_COSINE: f32 = 0.6;
/// Repeats of nouns that weigh more than this are counted apart from those of other words.
const TELLING_WEIGHT: f32 = 0.45;

/// Gains bring each column to about the size of 1. Trained models depend on their exact values.
mod gain {
    pub const TRANSITION: f32 = 3.0;
    pub const CUE: f32 = 0.7;
    pub const BLOCK_COSINE: f32 = 2.0;
    pub const MASS: f32 = 0.5;
    pub const WORD_WEIGHT: f32 = 2.0;
}

pub const MOST_MENTIONS: usize = 16;
/// Every `Role` but `Absent`, and every `Status`.
const ROLES: usize = 4;
const STATUSES: usize = 4;
/// The columns of `mention` that are not one of a set.
const MENTION_MEASURES: usize = 9;
pub const MENTION_WIDTH: usize = 2 * REPEAT_BINS + ROLES + STATUSES + MENTION_MEASURES;

/// The groups of columns in a sentence's row.
pub const GRID: Range<usize> = 0..GRID_REACH * TRANSITIONS;
pub const CUES: Range<usize> = after(GRID, surface::PARAMETERS);
pub const REPEATS: Range<usize> = after(CUES, 2 * REPEAT_BINS.pow(2) + CLOSENESS_BINS.pow(2));
pub const TOPICS: Range<usize> = after(REPEATS, COSINES_PER_BLOCK * BLOCKS.len());
const EDGES: Range<usize> = after(TOPICS, 2 * EDGE_DISTANCES.len());
const MASS: usize = EDGES.end;
pub const ROW_WIDTH: usize = MASS + 1;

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
pub fn describe(slots: &[Placed<'_>], sections: &[Range<usize>], wanted: Range<usize>) -> Context {
    let mut profiles: Vec<Profile<'_>> = slots.iter().map(|slot| Profile::new(slot.parsed)).collect();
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
            grid(&slots[near(GRID_REACH).start..=index], &mut row[GRID]);
            let window = near(CHAIN_REACH);
            cues(&slots[window.clone()], index - window.start, &mut row[CUES]);
        }
        repeats(&profiles[index], &mut row[REPEATS]);
        for (size, values) in BLOCKS.into_iter().zip(row[TOPICS].as_chunks_mut().0) {
            *values = topics(&totals, index, near(size));
        }
        let (before, beyond) = (index - near(REACH).start, near(REACH).end - index - 1);
        for (count, values) in [before, beyond].into_iter().zip(row[EDGES].as_chunks_mut().0) {
            *values = EDGE_DISTANCES.map(|distance| f32::from(count <= distance));
        }
        row[MASS] = gain::MASS * profiles[index].mass.ln_1p();
    }
    Context { pairs, rows, mentions: mentions.into(), mentions_of }
}

fn repeat_bins(word: &Matched) -> [usize; 2] {
    word.repeat.map(|distance| match distance {
        0..=2 => distance.into(),
        3 | 4 => 3,
        _ => 4,
    })
}

fn one_of<const COUNT: usize>(chosen: usize) -> [f32; COUNT] {
    std::array::from_fn(|column| f32::from(column == chosen))
}

/// How a word is presented, beside where it was last mentioned and where it is next. A thing that
/// is presented as known but has not been mentioned is the plainest sign of a missing step.
fn mention(word: &Matched, place: usize, words: usize) -> [f32; MENTION_WIDTH] {
    let measures: [f32; MENTION_MEASURES] = [
        f32::from(word.class == TokenClass::Name),
        f32::from(word.class == TokenClass::Pronoun),
        f32::from(place == 0),
        gain::WORD_WEIGHT * word.weight,
        word.closest[BEFORE],
        word.closest[AFTER],
        place as f32 / words as f32,
        word.adjoining[BEFORE],
        word.adjoining[AFTER],
    ];
    concatenated(&[
        repeat_bins(word).map(one_of::<REPEAT_BINS>).as_flattened(),
        &one_of::<ROLES>(word.role as usize - Role::Other as usize),
        &one_of::<STATUSES>(word.status as usize),
        &measures,
    ])
}

/// Transitions into the last sentence, from each of the two before it.
fn grid(segment: &[Placed<'_>], values: &mut [f32]) {
    let grid = Grid::of_nouns(segment.iter().map(|slot| slot.parsed));
    let target = segment.len() - 1;
    for (source, shares) in (0..target).rev().zip(values.chunks_mut(TRANSITIONS)) {
        grid.add_transitions(&[source, target], Roles::WithTopic, gain::TRANSITION, shares);
    }
}

fn cues(window: &[Placed<'_>], index: usize, values: &mut [f32]) {
    let points = chains::points(&chains::of_nouns(window.iter().map(|slot| slot.parsed)), window.len());
    let parameters =
        surface::parameters(&window[index - 1].parsed.cues, &window[index].parsed.cues, points[index]);
    for (value, parameter) in values.iter_mut().zip(parameters) {
        *value = gain::CUE * parameter.sqrt();
    }
}

/// How much of the sentence repeats, or resembles, words at each distance before and after it.
fn repeats(profile: &Profile<'_>, values: &mut [f32]) {
    let (exact, soft) = values.split_at_mut(2 * REPEAT_BINS.pow(2));
    for word in &profile.words {
        let [before, beyond] = repeat_bins(word);
        let telling = usize::from(word.class.is_noun() && word.weight > TELLING_WEIGHT);
        exact[(telling * REPEAT_BINS + before) * REPEAT_BINS + beyond] += word.weight;
        let closeness = |side: usize| match (word.repeat[side], word.closest[side]) {
            (1.., _) => 3,
            (_, CLOSE_COSINE..) => 2,
            (_, LOOSE_COSINE..) => 1,
            _ => 0,
        };
        soft[closeness(BEFORE) * CLOSENESS_BINS + closeness(AFTER)] += word.weight;
    }
    values.iter_mut().for_each(|value| *value = value.sqrt());
}

type Total = [i32; VECTOR_WIDTH];

/// Whole numbers, so that a block's sum does not depend on where the totals start.
fn running_totals(profiles: &[Profile<'_>]) -> Vec<Total> {
    /// A sentence counts by the root of its mass, in steps of one over this.
    const WEIGHT_STEPS: f32 = 4.0;
    let mut totals = vec![[0_i32; VECTOR_WIDTH]; profiles.len() + 1];
    for (index, profile) in profiles.iter().enumerate() {
        let weight = (WEIGHT_STEPS * profile.mass.sqrt()) as i32;
        totals[index + 1] = std::array::from_fn(|axis| {
            totals[index][axis].wrapping_add(weight * i32::from(profile.meaning[axis]))
        });
    }
    totals
}

/// Cosines between the sentence and the blocks before and after it, and across the joint before it.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn topics(totals: &[Total], index: usize, block: Range<usize>) -> [f32; COSINES_PER_BLOCK] {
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
    let [left_squared, own_squared, right_squared] = [&left, &own, &right].map(|vector| dot(vector, vector));
    let (left_own, own_right, left_right) = (dot(&left, &own), dot(&own, &right), dot(&left, &right));
    let cosine = |product: f32, first_squared: f32, second_squared: f32| {
        gain::BLOCK_COSINE * product / (first_squared.max(0.0) * second_squared.max(0.0)).sqrt().max(1.0)
    };
    let with_left = cosine(left_own, left_squared, own_squared);
    let with_right = cosine(own_right, own_squared, right_squared);
    let without_it = cosine(left_right, left_squared, right_squared);
    // These two compare with a sum of vectors, whose products follow from those of its parts.
    let across_joint =
        cosine(left_own + left_right, left_squared, own_squared + 2.0 * own_right + right_squared);
    let with_both =
        cosine(left_own + own_right, own_squared, left_squared + 2.0 * left_right + right_squared);
    [with_left, with_right, without_it, across_joint, with_both, with_both - without_it]
}
