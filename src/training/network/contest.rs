//! Decides, on held-out prose, whether further training improved on the model that it started from.

use rayon::prelude::*;

use super::calibration::{SENTENCES_PER_FAULT, window_count};
use super::evaluation::rank_of_hidden_relation;
use crate::model::{Model, Scorer};
use crate::training::corpus::Passage;
use crate::training::metrics::Outcomes;
use crate::training::planting::Pool;
use crate::training::progress::Progress;
use crate::training::trials;
use crate::training::window::{Label, Window};

const MOST_CONNECTIVES: usize = 3000;

fn outcome(improved: bool) -> &'static str {
    if improved { "the adapted network is kept" } else { "no gain is shown, so the built-in network is kept" }
}

/// Whether `adapted` tells planted faults from sound sentences better than `start` does.
pub fn finds_more_faults(start: &Model, adapted: &Model, unseen: &Pool<'_>, seed: u64) -> bool {
    let windows = window_count(unseen);
    let progress = Progress::start("Comparing with the built-in model on held-out faults", 2 * windows);
    let [before, after] = [start, adapted].map(|model| {
        let cases = trials::run(seed ^ 0xC0DE, 0..windows, &progress, |rng| {
            let window = unseen.faulty_window(SENTENCES_PER_FAULT, rng);
            let labelled =
                window.score(model).into_iter().map(|(index, scores)| (scores, window.lines[index].label));
            labelled
                .filter(|&(_, label)| label != Label::Unclear)
                .map(|(scores, label)| (scores.fault(), label != Label::Sound))
                .collect()
        });
        cases.into_iter().collect::<Outcomes>().auc()
    });
    progress.say(&format!("AUC {before:.3} before, {after:.3} after: {}", outcome(after > before)));
    after > before
}

/// McNemar's test, at two standard deviations: the cases that only the one, or only the other, gets right.
fn is_beyond_chance(gained: usize, lost: usize) -> bool {
    gained > lost && (gained - lost).pow(2) > 4 * (gained + lost)
}

/// Whether `adapted` names more hidden connectives than `start`. They are scarce, so each is asked
/// once, and a lead that chance could explain does not count.
pub fn names_more_connectives(start: &Model, adapted: &Model, unseen: &Pool<'_>) -> bool {
    let places: Vec<(&Passage, usize)> = unseen
        .passages()
        .flat_map(|passage| (1..passage.len()).map(move |index| (passage, index)))
        .filter(|&(passage, index)| passage.parsed[index].cues.connective.is_some())
        .collect();
    let stride = places.len().div_ceil(MOST_CONNECTIVES).max(1);
    let progress = Progress::start(
        "Comparing with the built-in model on held-out connectives",
        places.len().div_ceil(stride),
    );
    let ask = |&(passage, index): &(&Passage, usize)| {
        progress.advance(1);
        let first = index.saturating_sub(start.reach());
        let window = Window::new(passage, 0, first..passage.len().min(index + start.reach() + 1));
        let is_right = |model| Some(rank_of_hidden_relation(model, &window, index - first)?.1 == 0);
        Some((is_right(start)?, is_right(adapted)?))
    };
    let answers: Vec<(bool, bool)> = places.par_iter().step_by(stride).filter_map(ask).collect();
    let count = |wanted: (bool, bool)| answers.iter().filter(|&&answer| answer == wanted).count();
    let (both, gained, lost) = (count((true, true)), count((false, true)), count((true, false)));
    let improved = is_beyond_chance(gained, lost);
    progress.say(&format!(
        "Of {}, {} right before, {} after: {}",
        answers.len(),
        both + lost,
        both + gained,
        outcome(improved)
    ));
    improved
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_lead_is_put_down_to_chance() {
        let leads = [(0, 0), (3, 0), (55, 45), (10, 40), (5, 0), (65, 35)];
        assert_eq!(
            leads.map(|(gained, lost)| is_beyond_chance(gained, lost)),
            [false, false, false, false, true, true]
        );
    }
}
