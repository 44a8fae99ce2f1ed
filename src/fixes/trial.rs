//! Applies a fix to a copy, and reads the result as the writer's editor would.

use std::sync::atomic::AtomicBool;

use crate::analysis::Analysis;
use crate::edits::Excerpt;
use crate::scores::Score;
use crate::text::Edit;

/// Sentences on each side of the edits that are read with them: all of an essay, and in a book far
/// more than sways a score.
const MARGIN: usize = 200;

/// Whether the sentence that the edits leave at `index` has no warning, and no more than `most_doubt`.
pub fn cures(analysis: &Analysis, edits: &[Edit], index: usize, most_doubt: f32) -> bool {
    let Some(excerpt) = Excerpt::around(&analysis.essay, edits, MARGIN) else { return false };
    let (format, index) = (analysis.essay.syntax.format, index - excerpt.first_sentence);
    Analysis::new(excerpt.after, format, &analysis.project, Some(analysis), &AtomicBool::new(false))
        .map(|edited| edited.settled(index..index + 1, |_| {}))
        .is_ok_and(|edited| {
            let is_sound = index < edited.essay.len()
                && edited.scored.scores(index).get(Score::Doubt) <= Some(most_doubt);
            is_sound && edited.all_warnings().iter().all(|warning| warning.sentence != index)
        })
}
