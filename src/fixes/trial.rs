//! Applies a fix to a copy, and reads the result as the writer's editor would.

use std::sync::atomic::AtomicBool;

use crate::analysis::Analysis;
use crate::edits::Excerpt;
use crate::text::Edit;

/// Sentences on each side of the edits that are read with them: all of an essay, and in a book far
/// more than sways a score.
const MARGIN: usize = 200;

/// Whether the sentence that the edits leave at `index` has no warning.
pub fn cures(analysis: &Analysis, edits: &[Edit], index: usize) -> bool {
    let Some(excerpt) = Excerpt::around(&analysis.essay, edits, MARGIN) else { return false };
    let (format, index) = (analysis.essay.syntax.format, index - excerpt.first_sentence);
    Analysis::new(excerpt.after, format, &analysis.project, Some(analysis), &AtomicBool::new(false))
        .map(|edited| edited.settled(index..index + 1, |_| {}))
        .is_ok_and(|edited| edited.all_warnings().iter().all(|warning| warning.sentence != index))
}
