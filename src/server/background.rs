//! The close reading of one version of a text, a little at a time and off the async thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::sync::{Semaphore, watch};
use tokio::task::spawn_blocking;

use super::documents::{Documents, Notice};
use super::view::View;
use crate::analysis::Report;
use crate::messages::Message;
use crate::scoring::Unread;

/// After this long, a turn ends with the window that it is on.
const TURN: Duration = Duration::from_millis(100);
/// Fewer windows are over before a progress bar could be read.
const FEWEST_WINDOWS_FOR_PROGRESS: usize = 6;

/// Dropping it stops the work.
pub struct CloseReading {
    view: Arc<View>,
    /// The next to read is last.
    unread: Vec<Unread>,
    windows: usize,
    turns: Arc<Semaphore>,
    percentage: watch::Sender<u32>,
    cancelled: Arc<AtomicBool>,
}

impl Drop for CloseReading {
    fn drop(&mut self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}

fn furthest_first(view: &View, edited_at: usize) -> Vec<Unread> {
    let essay = &view.analysis.essay;
    let edited = essay.prose.sentences.partition_point(|sentence| sentence.span.end < edited_at);
    let distance =
        |unread: &Unread| edited.abs_diff(edited.clamp(unread.sentences().start, unread.sentences().end - 1));
    let mut unread = view.analysis.scored.unread(0..essay.len());
    unread.sort_by_key(|unread| std::cmp::Reverse(distance(unread)));
    unread
}

/// The view with some more windows read, and whether that changed its paragraph advice.
fn take_turn(view: &View, unread: &mut Vec<Unread>, cancelled: &AtomicBool) -> (Arc<View>, bool) {
    let started = Instant::now();
    let windows = std::iter::from_fn(|| (started.elapsed() < TURN).then(|| unread.pop()).flatten());
    let readings = windows.map_while(|window| view.analysis.scored.read(&window, cancelled)).collect();
    let next = view.with_analysis(view.analysis.with_readings(readings));
    let place = |report: &Report| (report.sentence, report.finding.rule);
    let has_new_advice = !view.analysis.advice().map(place).eq(next.analysis.advice().map(place));
    (Arc::new(next), has_new_advice)
}

impl CloseReading {
    pub async fn start(documents: &Documents, view: Arc<View>, edited_at: usize) -> Result<Self> {
        let subject = Arc::clone(&view);
        let unread = spawn_blocking(move || furthest_first(&subject, edited_at)).await?;
        let (percentage, shown) = watch::channel(0);
        if unread.len() >= FEWEST_WINDOWS_FOR_PROGRESS {
            documents.notify(Notice::Progress(view.say(&Message::new("close-reading")), shown));
        }
        let (turns, cancelled) = (Arc::clone(&documents.turns), Arc::default());
        Ok(Self { view, windows: unread.len(), unread, turns, percentage, cancelled })
    }

    /// `None` when every window has been read.
    pub async fn next(&mut self) -> Result<Option<(Arc<View>, bool)>> {
        if self.unread.is_empty() {
            return Ok(None);
        }
        let turn = Arc::clone(&self.turns).acquire_owned().await?;
        let (view, cancelled) = (Arc::clone(&self.view), Arc::clone(&self.cancelled));
        let mut unread = std::mem::take(&mut self.unread);
        let job = spawn_blocking(move || {
            let _turn = turn;
            (take_turn(&view, &mut unread, &cancelled), unread)
        });
        let ((view, has_new_advice), unread) = job.await?;
        let done = 100 - (100 * unread.len() / self.windows) as u32;
        self.percentage.send_if_modified(|percentage| std::mem::replace(percentage, done) != done);
        (self.view, self.unread) = (Arc::clone(&view), unread);
        Ok(Some((view, has_new_advice)))
    }
}
