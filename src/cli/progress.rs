//! A bar on the terminal while the close reading works through the documents.

use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::analysis::Analysis;
use crate::scoring::Unread;

/// Shorter work needs no bar, and gives no sound estimate.
const PATIENCE: Duration = Duration::from_secs(2);
const LONG_WAIT: Duration = Duration::from_secs(60);

/// It counts the documents' bytes, which are known before any is read.
pub struct Progress {
    bar: ProgressBar,
    advice: Once,
}

impl Default for Progress {
    fn default() -> Self {
        let style = ProgressStyle::with_template("Reading closely {wide_bar} {percent}%, {eta} left");
        let bar = ProgressBar::hidden().with_style(style.expect("the template is valid"));
        Self { bar: bar.with_finish(ProgressFinish::AndClear), advice: Once::new() }
    }
}

fn size(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| metadata.len())
}

impl Progress {
    pub fn expect<'a>(&self, paths: impl Iterator<Item = &'a PathBuf>) {
        self.bar.set_length(paths.map(|path| size(path)).sum());
    }

    fn advance(&self, bytes: u64) {
        self.bar.inc(bytes);
        let elapsed = self.bar.elapsed();
        if elapsed < PATIENCE {
            return;
        }
        if self.bar.is_hidden() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        let whole =
            elapsed.as_secs_f64() * self.bar.length().unwrap_or(0) as f64 / self.bar.position().max(1) as f64;
        if whole > LONG_WAIT.as_secs_f64() {
            let note = format!(
                "the close reading will take about {:.0} min; --depth quick takes seconds, and finds less",
                (whole / 60.0).ceil()
            );
            self.advice.call_once(|| self.note(&note));
        }
    }

    /// Reads all of a document closely.
    pub fn settle(&self, analysis: Analysis, path: &Path) -> Analysis {
        // Standard input has no size until it has been read.
        let (sentences, bytes) = (
            analysis.essay.len(),
            if size(path) > 0 { size(path) } else { analysis.essay.source.len() as u64 },
        );
        if self.bar.length().unwrap_or(0) < bytes {
            self.bar.set_length(bytes);
        }
        analysis.settled(0..sentences, |window: &Unread| {
            self.advance(bytes * window.sentences().len() as u64 / sentences as u64)
        })
    }

    pub fn note(&self, message: &str) {
        self.bar.suspend(|| super::note(message));
    }

    /// Clears the way for output. The bar comes back with the next window.
    pub fn hide(&self) {
        self.bar.set_draw_target(ProgressDrawTarget::hidden());
    }
}
