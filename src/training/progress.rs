//! How far a stage has come: a bar on a terminal, and lines in a log.

use std::io::{self, Read};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const LEAST_TIME_BETWEEN_LINES: Duration = Duration::from_secs(2);

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A point in a stage.
#[derive(Clone, Copy, Default)]
struct Reached {
    percent: u64,
    elapsed: Duration,
}

impl Reached {
    /// Often enough to show life, and at most a hundred times in a stage.
    fn is_news_after(self, last: Self) -> bool {
        self.percent > last.percent && self.elapsed >= last.elapsed + LEAST_TIME_BETWEEN_LINES
    }
}

pub struct Progress {
    bar: ProgressBar,
    last_logged: Mutex<Reached>,
}

impl Progress {
    pub fn start(stage: &str, length: usize) -> Self {
        eprintln!("{stage}");
        let style =
            ProgressStyle::with_template("{wide_bar} {percent}% {eta}").expect("the template is valid");
        let bar = ProgressBar::new(length as u64).with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar, last_logged: Mutex::default() }
    }

    pub fn advance(&self, amount: usize) {
        self.bar.inc(amount as u64);
        if self.bar.is_hidden() {
            let mut last = self.last_logged.lock().unwrap_or_else(PoisonError::into_inner);
            let percent = 100 * self.bar.position() / self.bar.length().unwrap_or(0).max(1);
            let now = Reached { percent: percent.min(100), elapsed: self.bar.elapsed() };
            if now.is_news_after(*last) {
                eprintln!("  {}%", now.percent);
                *last = now;
            }
        }
    }

    pub fn say(&self, line: &str) {
        self.bar.suspend(|| eprintln!("  {line}"));
    }

    /// Advances by each byte that is read.
    pub fn counting<'a>(&'a self, reader: impl Read + 'a) -> impl Read + 'a {
        Counting { reader, progress: self }
    }
}

struct Counting<'a, R> {
    reader: R,
    progress: &'a Progress,
}

impl<R: Read> Read for Counting<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect(|&count| self.progress.advance(count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_gets_a_line_once_both_time_and_work_have_moved_on() {
        let at = |percent, seconds| Reached { percent, elapsed: Duration::from_secs(seconds) };
        let news = [at(11, 7), at(90, 6), at(10, 60)].map(|now| now.is_news_after(at(10, 5)));
        assert_eq!(news, [true, false, false]);
    }
}
