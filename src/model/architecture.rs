//! The default model's shape: a sentence encoder, a comparison of each pair of nearby sentences,
//! and convolutions along the text.

use std::ops::Range;

use super::graph::{Graph, HEAD_WIDTH, Matrix, Node, Picks, from_rows};
use crate::features::context::{self, pair_row};
use crate::features::similarity::PAIR_WIDTH;
use crate::features::{self, Placed};
use crate::language::{Relation, VECTOR_WIDTH};

pub const EMBEDDING_WIDTH: usize = 64;
/// Pooled content embeddings, pooled form embeddings, and the mean word vector.
pub const INPUT_WIDTH: usize = 2 * EMBEDDING_WIDTH + VECTOR_WIDTH;
const SENTENCE_WIDTH: usize = 96;
pub const HEADS: usize = 12;
const PAIR_HIDDEN: usize = 48;
const WIDTH: usize = 128;

/// The columns of an encoded sentence.
const SENTENCE: Range<usize> = 0..SENTENCE_WIDTH;
pub const QUERIES: Range<usize> = SENTENCE.end..SENTENCE.end + HEADS * HEAD_WIDTH;
pub const KEYS: Range<usize> = QUERIES.end..QUERIES.end + HEADS * HEAD_WIDTH;
pub const ENCODED_WIDTH: usize = KEYS.end;

/// How many of a sentence's own columns each of its pairs sees.
const SUMMARY_WIDTH: usize = 8;
const MENTION_HIDDEN: usize = 32;
/// How two sentences stood in the original: 1, 2, 3 or 4, or more apart; in reverse; or in different texts.
pub const SPACINGS: usize = 6;
const LAYOUT_WIDTH: usize = 4;
/// The pairs that a sentence sees one by one, as offsets from it. The last is its two neighbours.
const NEAR_PAIRS: [(isize, isize); 5] = [(-2, 0), (-1, 0), (0, 1), (0, 2), (-1, 1)];
const CONVOLUTIONS: usize = 3;
/// A sentence's scores depend on nothing further away than this.
pub const REACH: usize = context::REACH + CONVOLUTIONS;

/// Sound, off-topic, misplaced, missing-link.
pub const VERDICTS: usize = 4;

#[derive(Clone, Copy)]
pub enum Layer {
    Sentence,
    Attention,
    Pair,
    Spacing,
    Mention,
    Mix,
    FirstConvolution,
    FirstProjection,
    SecondConvolution,
    SecondProjection,
    Joint,
    LayoutConvolution,
    Verdict,
}

/// Each layer's name, inputs and outputs, in the order of `Layer`.
pub const LAYERS: [(&str, usize, usize); 13] = [
    ("sentence", INPUT_WIDTH, SENTENCE_WIDTH),
    ("attention", INPUT_WIDTH + SENTENCE_WIDTH, 2 * HEADS * HEAD_WIDTH),
    ("pair", PAIR_WIDTH + HEADS + 2 * SUMMARY_WIDTH, PAIR_HIDDEN),
    ("spacing", PAIR_HIDDEN, SPACINGS),
    ("mention", context::MENTION_WIDTH, MENTION_HIDDEN),
    (
        "mix",
        context::ROW_WIDTH + MENTION_HIDDEN + SENTENCE_WIDTH + (NEAR_PAIRS.len() + 2) * PAIR_HIDDEN,
        WIDTH,
    ),
    ("first-convolution", 3 * WIDTH, WIDTH),
    ("first-projection", WIDTH, WIDTH),
    ("second-convolution", 3 * WIDTH, WIDTH),
    ("second-projection", WIDTH, WIDTH),
    ("joint", WIDTH, 1 + Relation::ALL.len()),
    ("layout-convolution", 3 * (WIDTH + LAYOUT_WIDTH), WIDTH / 2),
    ("verdict", WIDTH / 2 + WIDTH, VERDICTS),
];

pub fn encode(graph: &mut Graph<'_>, input: Node) -> Node {
    let input = graph.dropout(input);
    let sentence = graph.linear(input, Layer::Sentence as usize, true);
    let both = graph.join(&[input, sentence]);
    let attention = graph.linear(both, Layer::Attention as usize, false);
    let sentence = graph.dropout(sentence);
    graph.join(&[sentence, attention])
}

/// Logits, a row for each wanted slot.
pub struct Outputs {
    pub verdict: Node,
    /// A paragraph break, then each relation. These do not see the existing paragraphs.
    pub joint: Node,
    /// Not logits: what the network made of each pair, in the rows of `context::pair_row`.
    pub pairs: Node,
}

fn widened(range: &Range<usize>, by: usize, limit: usize) -> Range<usize> {
    range.start.saturating_sub(by)..limit.min(range.end + by)
}

/// `encoded` has a row for each slot.
pub fn judge(graph: &mut Graph<'_>, encoded: Node, slots: &[Placed<'_>], wanted: Range<usize>) -> Outputs {
    let sections = features::sections(slots);
    let rows = widened(&wanted, CONVOLUTIONS, slots.len());
    let neighbour = |slot: usize, offset: isize| {
        slot.checked_add_signed(offset).filter(|other| sections[slot].contains(other))
    };
    let context = context::describe(slots, &sections, rows.clone());
    let pairs = compare(graph, encoded, context.pairs, neighbour);

    let pair = |slot: usize, (from, to): (isize, isize)| {
        Some(pair_row(neighbour(slot, from)?, neighbour(slot, to)?))
    };
    let near =
        graph.gather(pairs, Picks::new(rows.clone(), NEAR_PAIRS.len(), |slot, n| pair(slot, NEAR_PAIRS[n])));
    let far = context::REACH - 2;
    let behind = graph.max(pairs, Picks::new(rows.clone(), far, |slot, n| pair(slot, (-3 - n as isize, 0))));
    let ahead = graph.max(pairs, Picks::new(rows.clone(), far, |slot, n| pair(slot, (0, 3 + n as isize))));
    let sentences = graph.columns(encoded, SENTENCE);
    let own = graph.gather(sentences, Picks::new(rows.clone(), 1, |slot, _| Some(slot)));
    let described = graph.input(context.rows);
    let mentions = graph.input(context.mentions);
    let mentions = graph.linear(mentions, Layer::Mention as usize, false);
    let mentions = graph.max(
        mentions,
        Picks::new(0..rows.len(), context::MOST_MENTIONS, |row, n| context.mentions_of[row].clone().nth(n)),
    );
    let all = graph.join(&[described, mentions, own, near, behind, ahead]);
    let mut state = graph.linear(all, Layer::Mix as usize, true);

    let three = |outputs: &Range<usize>| {
        Picks::new(outputs.clone(), 3, |slot, n| {
            Some(neighbour(slot, n as isize - 1).filter(|row| rows.contains(row))? - rows.start)
        })
    };
    for (convolution, projection) in [
        (Layer::FirstConvolution, Layer::FirstProjection),
        (Layer::SecondConvolution, Layer::SecondProjection),
    ] {
        let window = graph.gather(state, three(&rows));
        let hidden = graph.linear(window, convolution as usize, true);
        let change = graph.linear(hidden, projection as usize, false);
        state = graph.add(state, change);
    }
    let layout = graph.input(layout(slots, &sections, rows.clone()));
    let placed = graph.join(&[state, layout]);
    let window = graph.gather(placed, three(&wanted));
    let hidden = graph.linear(window, Layer::LayoutConvolution as usize, true);
    let state = graph.gather(state, Picks::new(wanted, 1, |slot, _| Some(slot - rows.start)));
    let both = graph.join(&[hidden, state]);
    Outputs {
        pairs,
        verdict: graph.linear(both, Layer::Verdict as usize, false),
        joint: graph.linear(state, Layer::Joint as usize, false),
    }
}

fn compare(
    graph: &mut Graph<'_>,
    encoded: Node,
    matches: Matrix,
    neighbour: impl Fn(usize, isize) -> Option<usize>,
) -> Node {
    let distance = |pair: usize| pair % context::REACH + 1;
    let count = matches.nrows();
    let ends = Picks::new(0..count, 2, |pair, end| {
        neighbour(pair / context::REACH, (end * distance(pair)) as isize)
    });
    let (queries, keys) = (graph.columns(encoded, QUERIES), graph.columns(encoded, KEYS));
    let learned = graph.heads(queries, keys, ends.clone());
    let summaries = graph.columns(encoded, 0..SUMMARY_WIDTH);
    let summaries = graph.gather(summaries, ends);
    let matches = graph.input(matches);
    let all = graph.join(&[matches, learned, summaries]);
    graph.linear(all, Layer::Pair as usize, true)
}

/// Where paragraphs start and end. In a wall of text, any joint might be a break left unmarked.
fn layout(slots: &[Placed<'_>], sections: &[Range<usize>], rows: Range<usize>) -> Matrix {
    from_rows(rows.len(), LAYOUT_WIDTH, |index, out| {
        let (slot, section) = (rows.start + index, &sections[rows.start + index]);
        let breaks = |at: usize| section.start < at && at < section.end && slots[at].opens_paragraph;
        let any_within = |reach: usize| (slot.saturating_sub(reach - 1)..=slot + reach).any(breaks);
        out.extend(
            [breaks(slot), breaks(slot + 1), any_within(4), any_within(context::REACH)].map(f32::from),
        );
    })
}
