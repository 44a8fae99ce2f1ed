//! Searches for the places where a sentence fits better than it does now.

use super::{Fix, trial};
use crate::analysis::Analysis;
use crate::config::Rule;
use crate::edits::{self, Place};
use crate::essay::Essay;
use crate::features::Placed;
use crate::messages::Message;
use crate::rules::{misplaced, quotation};
use crate::scores::{Scores, logit};
use crate::scoring::Scored;

const SEARCH_REACH: usize = 40;
/// Of the gaps within reach, so many get a first look, and so many of those a second.
const LONGLIST: usize = 16;
const SHORTLIST: usize = 6;
/// Each trial may take a close reading.
const MOST_TRIALS: usize = 4;
/// Sentences of context on each side, for the first look and for the second.
const GLANCE: usize = 2;
const STUDY: usize = 8;
/// How much the sentence that would follow counts, beside the moved one.
const FOLLOWER_WEIGHT: f32 = 0.3;
/// A follower's usual log-odds, for a place that has none.
const USUAL_FIT: f32 = 3.0;
/// What the close reading's pointing at a place adds to its merit.
const HOME_BONUS: f32 = 2.0;
/// The log-odds that a place must reach. A sentence foreign to the whole text goes only to a convincing one.
const LEAST_FIT: f32 = -0.5;
const LEAST_FIT_FOR_A_STRAY: f32 = 1.0;
const LEAST_GAIN_FOR_A_STRAY: f32 = 2.0;

/// A tangent slips just under the threshold in many places, and belongs in none of them.
const MOST_DOUBT: f32 = 0.3;

/// A gap between sentences, named by the one before it.
#[derive(Clone, Copy)]
struct Fit {
    after: usize,
    /// The log-odds that the sentence is sound there.
    soundness: f32,
    merit: f32,
    /// Between two paragraphs, whether it reads more like the start of the next than the end of the last.
    opens_next: bool,
}

fn fit(scored: &Scored, index: usize, after: usize, reach: usize) -> Fit {
    let near = scored.essay.prose.nearby(after, reach + 1);
    let context = near.start.max((after + 1).saturating_sub(reach))..near.end.min(after + 1 + reach);
    let at = after + 1 - context.start - usize::from(context.contains(&index) && index <= after);
    let mut run = scored.run_without(context, index);
    run.insert(at, Placed { opens_paragraph: false, ..scored.placed(index) });
    let score = |run: &[Placed<'_>]| scored.quick_scorer(index).score(run, at..run.len().min(at + 2));
    let mut scores = score(&run);
    let readiness = |place: usize| scores.get(place).and_then(|scores| scores.get(Rule::ParagraphBreak));
    let opens_next = run.get(at + 1).is_some_and(|next| next.opens_paragraph) && readiness(0) > readiness(1);
    if opens_next {
        (run[at].opens_paragraph, run[at + 1].opens_paragraph) = (true, false);
        scores = score(&run);
    }
    let soundness = |scores: &Scores| if scores.is_empty() { f32::MIN } else { -logit(scores.fault()) };
    let (own, follower) = (soundness(&scores[0]), scores.get(1).map_or(USUAL_FIT, soundness));
    Fit { after, soundness: own, merit: own + FOLLOWER_WEIGHT * follower, opens_next }
}

/// The places at a gap, the better first. Between two paragraphs there is one in each.
fn places_at(essay: &Essay, index: usize, fit: Fit) -> Vec<Place> {
    let next = fit.after + 1 + usize::from(fit.after + 1 == index);
    let ends_paragraph =
        next < essay.len() && essay.marks(next).opens_paragraph && !essay.marks(next).opens_section;
    match (ends_paragraph, fit.opens_next) {
        (true, true) => vec![Place::Before(next), Place::After(fit.after)],
        (true, false) => vec![Place::After(fit.after), Place::Before(next)],
        (false, _) => vec![Place::After(fit.after)],
    }
}

/// The gaps beside the sentences that are most like this one in meaning.
fn longlist(essay: &Essay, index: usize, gaps: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
    let meaning = essay.parsed(index).meaning();
    let likeness = |other: usize| -> f32 {
        essay.parsed(other).meaning().iter().zip(&meaning).map(|(theirs, own)| theirs * own).sum()
    };
    let beside =
        |after: usize| [after, after + 1].into_iter().filter(|&side| side != index && side < essay.len());
    let mut gaps: Vec<(usize, f32)> =
        gaps.map(|after| (after, beside(after).map(likeness).fold(f32::MIN, f32::max))).collect();
    gaps.sort_by(|a, b| b.1.total_cmp(&a.1));
    gaps.into_iter().map(|(after, _)| after)
}

/// Best first, where the sentence is likelier to be sound than it is now.
fn search(scored: &Scored, index: usize, rule: Rule) -> Vec<Place> {
    let (essay, home) = (&*scored.essay, misplaced::home(scored, index).filter(|_| rule == Rule::Misplaced));
    let is_another_place = |after: usize| after + 1 != index || essay.marks(index).opens_paragraph;
    let gaps = essay.prose.nearby(index, SEARCH_REACH);
    let gaps =
        gaps.filter(|&after| is_another_place(after) && edits::can_move(essay, index, Place::After(after)));
    let rank = |gaps: Vec<usize>, reach: usize| {
        let mut fits: Vec<Fit> = gaps.into_iter().map(|after| fit(scored, index, after, reach)).collect();
        fits.iter_mut().filter(|fit| Some(fit.after) == home).for_each(|fit| fit.merit += HOME_BONUS);
        fits.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        fits
    };
    let first = |count: usize, gaps: Vec<usize>| {
        let is_kept = |&(rank, after): &(usize, usize)| rank < count || Some(after) == home;
        gaps.into_iter().enumerate().filter(is_kept).map(|(_, after)| after).collect()
    };
    let glanced = rank(first(LONGLIST, longlist(essay, index, gaps).collect()), GLANCE);
    let shortlist = first(SHORTLIST, glanced.into_iter().map(|fit| fit.after).collect());
    let present = -logit(scored.quick_scores(index).likeliest_fault());
    let least = match rule {
        Rule::OffTopic => LEAST_FIT_FOR_A_STRAY.max(present + LEAST_GAIN_FOR_A_STRAY),
        // The quick scorer may see nothing wrong where the close reading does.
        _ if scored.is_read_closely(index) => LEAST_FIT,
        _ => LEAST_FIT.max(present),
    };
    let is_better = |fit: &Fit| fit.soundness > least || Some(fit.after) == home;
    let fits = rank(shortlist, STUDY).into_iter().filter(is_better);
    fits.flat_map(|fit| places_at(essay, index, fit)).collect()
}

fn title(essay: &Essay, index: usize, place: Place) -> Message {
    let continues = |sentence: usize| !essay.marks(sentence).opens_paragraph;
    match place {
        Place::After(other) if other == index + 1 && continues(other) => Message::new("swap-with-next"),
        Place::After(other) if other + 2 == index && continues(index) && continues(index - 1) => {
            Message::new("swap-with-previous")
        }
        Place::Before(other) if other + 1 == index && continues(index) => Message::new("swap-with-previous"),
        Place::After(other) => Message::new("move-after").with("opening", quotation(essay, other)),
        Place::Before(other) => Message::new("move-before").with("opening", quotation(essay, other)),
    }
}

/// The moves that leave the sentence with no warning.
pub fn moves(analysis: &Analysis, index: usize, rule: Rule) -> impl Iterator<Item = Fix> {
    let essay = &*analysis.essay;
    let possible = search(&analysis.scored, index, rule).into_iter();
    let possible = possible.filter_map(move |place| Some((place, edits::relocate(essay, index, place)?)));
    possible.take(MOST_TRIALS).filter_map(move |(place, edits)| {
        let next = match place {
            Place::After(other) => other + 1,
            Place::Before(other) => other,
        };
        let is_cured = trial::cures(analysis, &edits, next - usize::from(index < next), MOST_DOUBT);
        is_cured.then(|| Fix { title: title(essay, index, place), edits })
    })
}
