//! Searches for the places where a sentence fits better than it does now.

use super::edits::{self, Place};
use super::{Fix, relocate};
use crate::essay::Essay;
use crate::messages::Message;
use crate::model::{Placed, Scores, logit};
use crate::text::excerpt;

const SEARCH_REACH: usize = 40;
const SHORTLIST: usize = 10;
const MOST_MOVES: usize = 3;
/// Sentences of context on each side, for the first look at every place and then for the shortlist.
const GLANCE: usize = 2;
const STUDY: usize = 8;
/// How much the sentence that would follow counts, beside the moved one.
const FOLLOWER_WEIGHT: f32 = 0.3;
/// A follower's usual log-odds, for a place that has none.
const USUAL_FIT: f32 = 3.0;
/// A paragraph's first sentence is seldom the one that was misplaced.
const OPENING_COST: f32 = 2.0;
const QUOTED_COLUMNS: usize = 20;

/// The log-odds that the sentence is sound at a place, and the place's merit overall.
fn fit(essay: &Essay, index: usize, place: Place, reach: usize) -> (f32, f32) {
    let (anchor, next) = match place {
        Place::After(other) => (other, other + 1),
        Place::Before(other) => (other, other),
    };
    let near = essay.prose.nearby(anchor, reach + 1);
    let context = near.start.max(next.saturating_sub(reach))..near.end.min(next + reach);
    let at = next - context.start - usize::from(context.contains(&index) && index < next);
    let mut run = essay.run_without(context, index);
    let opens_paragraph = matches!(place, Place::Before(_)) && std::mem::take(&mut run[at].opens_paragraph);
    run.insert(at, Placed { opens_paragraph, ..essay.placed(index) });
    let scores = essay.model(index).score(&run, at..run.len().min(at + 2));
    let soundness = |scores: Scores| -logit(scores.fault());
    let own = scores[0].map_or(f32::MIN, soundness);
    let follower = scores.get(1).copied().flatten().map_or(USUAL_FIT, soundness);
    (
        own,
        own + FOLLOWER_WEIGHT * follower - if matches!(place, Place::Before(_)) { OPENING_COST } else { 0.0 },
    )
}

fn title(essay: &Essay, index: usize, place: Place) -> Message {
    let quote = |other: usize| {
        excerpt(essay.prose.text(other), essay.language(other).pick(QUOTED_COLUMNS, QUOTED_COLUMNS + 10))
    };
    match (place, is_swap(essay, index, place)) {
        (Place::After(other), true) if other > index => Message::new("swap-with-next"),
        (_, true) => Message::new("swap-with-previous"),
        (Place::After(other), false) => Message::new("move-after").with("opening", quote(other)),
        (Place::Before(other), false) => Message::new("move-before").with("opening", quote(other)),
    }
}

fn is_swap(essay: &Essay, index: usize, place: Place) -> bool {
    let continues = |sentence: usize| !essay.marks(sentence).opens_paragraph;
    match place {
        Place::After(other) => {
            other == index + 1 && continues(other)
                || other + 2 == index && continues(index) && continues(index - 1)
        }
        Place::Before(other) => other + 1 == index && continues(index),
    }
}

/// Up to three moves, and a swap with a neighbour, where the sentence is likelier to be sound than
/// it is now. `least_fit` is a further bar, in log-odds.
pub fn moves(essay: &Essay, index: usize, least_fit: f32) -> Vec<Fix> {
    let Some(present) = essay.scores[index].map(|scores| -logit(scores.alarm())) else { return Vec::new() };
    let others = essay.prose.nearby(index, SEARCH_REACH).filter(|&other| other != index);
    let after = others
        .clone()
        .filter(|&other| other + 1 != index || essay.marks(index).opens_paragraph)
        .map(Place::After);
    let before = others
        .filter(|&other| essay.marks(other).opens_paragraph && !essay.marks(other).opens_section)
        .map(Place::Before);
    let rank = |places: Vec<Place>, reach: usize| {
        let judge = |place: Place| {
            let (sound, merit) = fit(essay, index, place, reach);
            (place, sound, merit)
        };
        let mut ranked: Vec<(Place, f32, f32)> = places.into_iter().map(judge).collect();
        ranked.sort_by(|a, b| b.2.total_cmp(&a.2));
        ranked
    };
    let glanced =
        rank(after.chain(before).filter(|&place| edits::can_move(essay, index, place)).collect(), GLANCE)
            .into_iter()
            .enumerate();
    let shortlist = glanced
        .filter(|&(rank, (place, ..))| rank < SHORTLIST || is_swap(essay, index, place))
        .map(|(_, (place, ..))| place);
    let mut found: Vec<Fix> = Vec::new();
    for (place, fit, _) in rank(shortlist.collect(), STUDY) {
        let wanted = fit > present.max(least_fit)
            && (found.len() < MOST_MOVES || found.len() == MOST_MOVES && is_swap(essay, index, place));
        let fix = || relocate(essay, index, place, title(essay, index, place));
        found.extend(wanted.then(fix).flatten());
    }
    found
}
