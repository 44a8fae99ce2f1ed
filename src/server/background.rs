//! The close reading of one version of a text, a little at a time and off the async thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::ThreadPoolBuilder;
use tokio::sync::watch;
use tokio::task::spawn_blocking;

use super::documents::{Documents, Notice, Precedence, Turns};
use super::view::View;
use crate::analysis::Report;
use crate::messages::Message;
use crate::scoring::{Reading, Unread};

/// After this long, a turn ends with the window that it is on.
const TURN: Duration = Duration::from_millis(100);
/// Taking in a turn's readings is work on the whole text, so a book's turns are longer: this many times that work.
const TURN_PER_INTAKE: u32 = 10;
/// A document with more to read gives way to the others.
const MOST_WINDOWS_WITH_PRECEDENCE: usize = 64;
pub const SMALLEST_BOOK_BYTES: usize = 2_000_000;
/// Cut into windows between two looks at whether the work is still wanted.
const SENTENCES_AT_ONCE: usize = 2000;
/// Fewer windows are over before a progress bar could be read.
const FEWEST_WINDOWS_FOR_PROGRESS: usize = 6;

/// Dropping it stops the work.
pub struct CloseReading {
    view: Arc<View>,
    /// The next to read is last.
    unread: Vec<Unread>,
    windows: usize,
    turns: Turns,
    precedence: Option<Precedence>,
    turn_length: Duration,
    percentage: watch::Sender<u32>,
    cancelled: Arc<AtomicBool>,
}

impl Drop for CloseReading {
    fn drop(&mut self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}

/// Runs work on all of a text. A book's gets threads of its own, so that an essay's does not queue behind it.
pub fn giving_way<T: Send>(bytes: usize, work: impl FnOnce() -> T + Send) -> T {
    let lower_priority = |_| {
        // Only Linux gives a thread a niceness of its own.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(10);
    };
    // Threads that stayed would hold on to the book's memory after it was closed.
    match (bytes >= SMALLEST_BOOK_BYTES)
        .then(|| ThreadPoolBuilder::new().start_handler(lower_priority).build())
    {
        Some(Ok(pool)) => pool.install(work),
        _ => work(),
    }
}

fn furthest_first(view: &View, edited_at: usize, cancelled: &AtomicBool) -> Vec<Unread> {
    let essay = &view.analysis.essay;
    let (mut unread, mut start) = (Vec::new(), 0);
    for section in essay.prose.sections().take_while(|_| !cancelled.load(Ordering::Relaxed)) {
        if section.end - start >= SENTENCES_AT_ONCE || section.end == essay.len() {
            unread.extend(view.analysis.scored.unread(start..section.end));
            start = section.end;
        }
    }
    let edited = essay.prose.sentences.partition_point(|sentence| sentence.span.end < edited_at);
    let distance =
        |unread: &Unread| edited.abs_diff(edited.clamp(unread.sentences().start, unread.sentences().end - 1));
    unread.sort_by_key(|unread| std::cmp::Reverse(distance(unread)));
    unread
}

/// The view with some more windows read, and whether that changed its paragraph advice.
fn take_in(view: &View, readings: Vec<Reading>) -> (Arc<View>, bool) {
    let next = view.with_analysis(view.analysis.with_readings(readings));
    let place = |report: &Report| (report.sentence, report.finding.rule);
    let has_new_advice = !view.analysis.advice().map(place).eq(next.analysis.advice().map(place));
    (Arc::new(next), has_new_advice)
}

impl CloseReading {
    pub async fn start(
        documents: &Documents,
        view: Arc<View>,
        edited_at: usize,
        precedence: Precedence,
    ) -> Result<Self> {
        let (percentage, shown) = watch::channel(0);
        let mut reading = Self {
            view: Arc::clone(&view),
            unread: Vec::new(),
            windows: 0,
            turns: documents.turns.clone(),
            precedence: None,
            turn_length: TURN,
            percentage,
            cancelled: Arc::default(),
        };
        let (cancelled, bytes) = (Arc::clone(&reading.cancelled), view.analysis.essay.source.len());
        reading.unread =
            spawn_blocking(move || giving_way(bytes, || furthest_first(&view, edited_at, &cancelled)))
                .await?;
        reading.windows = reading.unread.len();
        reading.precedence = (reading.windows <= MOST_WINDOWS_WITH_PRECEDENCE).then_some(precedence);
        if reading.windows >= FEWEST_WINDOWS_FOR_PROGRESS {
            documents.notify(Notice::Progress(reading.view.say(&Message::new("close-reading")), shown));
        }
        Ok(reading)
    }

    pub fn is_finished(&self) -> bool {
        self.unread.is_empty()
    }

    async fn take_turn(&mut self) -> Result<Vec<Reading>> {
        let turn = self.turns.wait(self.precedence.as_ref()).await?;
        let (view, cancelled, length) =
            (Arc::clone(&self.view), Arc::clone(&self.cancelled), self.turn_length);
        let (mut unread, gives_way) =
            (std::mem::take(&mut self.unread), self.precedence.is_none().then(|| self.turns.clone()));
        let job = spawn_blocking(move || {
            let (_turn, started) = (turn, Instant::now());
            let goes_on = || {
                started.elapsed() < length
                    && !cancelled.load(Ordering::Relaxed)
                    && !gives_way.as_ref().is_some_and(Turns::is_claimed)
            };
            let windows = std::iter::from_fn(|| goes_on().then(|| unread.pop()).flatten());
            (windows.map_while(|window| view.analysis.scored.read(&window, &cancelled)).collect(), unread)
        });
        let readings;
        (readings, self.unread) = job.await?;
        Ok(readings)
    }

    /// The view after another turn, and whether that changed its paragraph advice.
    pub async fn next(&mut self) -> Result<(Arc<View>, bool)> {
        let readings = self.take_turn().await?;
        let (view, started) = (Arc::clone(&self.view), Instant::now());
        let (view, has_new_advice) = spawn_blocking(move || take_in(&view, readings)).await?;
        (self.view, self.turn_length) = (Arc::clone(&view), TURN.max(TURN_PER_INTAKE * started.elapsed()));
        let done = 100 - (100 * self.unread.len() / self.windows) as u32;
        self.percentage.send_if_modified(|percentage| std::mem::replace(percentage, done) != done);
        Ok((view, has_new_advice))
    }
}
