//! A document to its report: the findings that its settings, comments and dismissals let through.

mod coverage;
mod detection;
mod directives;
mod review;

pub use coverage::{Coverage, Unjudged};
pub use detection::Report;

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use rayon::prelude::*;

use crate::config::{Level, Rule};
use crate::essay::Essay;
use crate::language::Language;
use crate::messages::{Locale, Message};
use crate::project::Project;
use crate::prose::{self, Format, LONGEST_SENTENCE_BYTES, Syntax};
use crate::rules::{paragraph_break, paragraph_join};
use crate::scoring::{Reading, Scored, Staleness, Unread};
use crate::text::Span;
use detection::Detected;
use directives::Directives;

pub struct Analysis {
    pub essay: Arc<Essay>,
    pub scored: Scored,
    pub project: Project,
    detected: Detected,
    directives: Directives,
    /// Only lenses need it, so a keystroke's diagnostics do not wait for it.
    advice: OnceLock<Vec<Report>>,
}

impl Analysis {
    /// The quick reading. It takes what it can from `previous`, with the close reading's verdicts.
    pub fn new(
        source: String,
        format: Format,
        project: &Project,
        previous: Option<&Self>,
        cancelled: &AtomicBool,
    ) -> Result<Self> {
        let settings = &project.settings;
        let syntax = Syntax { format, language: settings.language.forced(), newline: settings.newline };
        let scored = Scored::new(source, syntax, &project.scorers, previous.map(|p| &p.scored), cancelled)?;
        Ok(Self::of(scored, project, previous))
    }

    fn of((scored, staleness): (Scored, Staleness), project: &Project, previous: Option<&Self>) -> Self {
        let known = previous.filter(|previous| previous.project.settings == project.settings);
        Self {
            essay: Arc::clone(&scored.essay),
            detected: Detected::new(
                &scored,
                &project.settings,
                &staleness,
                known.map(|known| &known.detected),
            ),
            directives: Directives::of(&scored.essay),
            scored,
            project: project.clone(),
            advice: OnceLock::new(),
        }
    }

    /// The same text, with late scores taken in.
    pub fn with_readings(&self, readings: Vec<Reading>) -> Self {
        Self::of(self.scored.with_readings(readings), &self.project, Some(self))
    }

    /// Reads these sentences closely before it returns, and calls `on_read` after each window.
    pub fn settled(self, sentences: Range<usize>, on_read: impl Fn(&Unread) + Sync) -> Self {
        let read =
            |unread: &Unread| self.scored.read(unread, &AtomicBool::new(false)).inspect(|_| on_read(unread));
        let readings: Vec<Reading> = self.scored.unread(sentences).par_iter().filter_map(read).collect();
        if readings.is_empty() { self } else { self.with_readings(readings) }
    }

    /// Both readings, of all of a text.
    pub fn once(source: String, format: Format, project: &Project) -> Result<Self> {
        Ok(Self::new(source, format, project, None, &AtomicBool::new(false))?.settled(0..usize::MAX, |_| {}))
    }

    pub fn level(&self, rule: Rule) -> Level {
        self.project.settings.rules.of(rule)
    }

    fn applies(&self, rule: Rule, sentence: usize) -> bool {
        self.level(rule) != Level::Off && !self.directives.silences(rule, sentence)
    }

    fn is_on(&self, report: &Report) -> bool {
        self.applies(report.finding.rule, report.sentence)
            && report.finding.holds_in_source(&self.essay, report.sentence)
    }

    pub fn is_dismissed(&self, report: &Report) -> bool {
        self.project.dismissals.covers(report.finding.rule, self.essay.prose.text(report.sentence))
    }

    /// At most one for each sentence, in order, with those that were dismissed.
    pub fn all_warnings(&self) -> Vec<&Report> {
        let mut warnings: Vec<&Report> =
            self.detected.reports().filter(|report| self.is_on(report)).collect();
        warnings.sort_by_key(|report| report.sentence);
        warnings.dedup_by_key(|report| report.sentence);
        warnings
    }

    pub fn warnings(&self) -> impl Iterator<Item = &Report> {
        self.all_warnings().into_iter().filter(|report| !self.is_dismissed(report))
    }

    /// In order, with what was dismissed.
    pub fn all_advice(&self) -> &[Report] {
        self.advice.get_or_init(|| {
            let (scored, settings) = (&self.scored, &self.project.settings);
            let advise = |paragraph: Range<usize>| {
                let join = paragraph_join::advise(scored, paragraph.clone(), settings)
                    .map(|finding| (paragraph.start, finding));
                let breaks = paragraph_break::advise(scored, paragraph, settings).into_iter();
                join.into_iter()
                    .chain(breaks.map(|sentence| (sentence, paragraph_break::finding(scored, sentence))))
            };
            let reports = self
                .essay
                .prose
                .paragraphs()
                .flat_map(advise)
                .map(|(sentence, finding)| Report { sentence, finding: Arc::new(finding) });
            reports.filter(|report| self.is_on(report)).collect()
        })
    }

    pub fn advice(&self) -> impl Iterator<Item = &Report> {
        self.all_advice().iter().filter(|report| !self.is_dismissed(report))
    }

    /// Warnings and advice together, in order.
    pub fn reports(&self) -> Vec<&Report> {
        let mut reports: Vec<&Report> = self.advice().chain(self.warnings()).collect();
        reports.sort_by_key(|report| report.sentence);
        reports
    }

    /// What to underline.
    pub fn span(&self, report: &Report) -> Span {
        report.finding.phrase.map_or(self.essay.span(report.sentence), |phrase| {
            self.essay.prose.locate(report.sentence, phrase)
        })
    }

    pub fn related(&self, report: &Report) -> impl Iterator<Item = usize> {
        report.finding.related.iter().map(|&offset| report.sentence.saturating_add_signed(offset))
    }

    /// What the writer would wrongly take to have been checked, or switched off, and where it starts.
    pub fn notices(&self) -> impl Iterator<Item = (usize, Message)> {
        let overlong = |span: &Span| {
            (span.start, Message::new("overlong-sentence").with("limit", LONGEST_SENTENCE_BYTES))
        };
        let mistakes = self.directives.mistakes.iter().map(|(span, message)| (span.start, message.clone()));
        let left_open = self.skipped(prose::Unread::LeftOpen).map(|start| (start, Message::new("left-open")));
        self.essay.prose.overlong.iter().map(overlong).chain(left_open).chain(mistakes)
    }

    fn skipped(&self, reason: prose::Unread) -> impl Iterator<Item = usize> {
        self.essay
            .prose
            .skipped
            .iter()
            .filter(move |skipped| skipped.reason == reason)
            .map(|skipped| skipped.span.start)
    }

    /// The first text of each kind that is left alone on purpose. In an editor this would only nag.
    pub fn passed_over(&self) -> impl Iterator<Item = (usize, Message)> {
        let kinds = [
            (prose::Unread::OtherLanguage, Message::new("other-language")),
            (prose::Unread::NoStop, Message::new("no-stop")),
            (prose::Unread::Boxed, Message::new("boxed-prose")),
        ];
        kinds.into_iter().filter_map(|(reason, message)| {
            Some((self.skipped(reason).next()?, message.with("count", self.skipped(reason).count())))
        })
    }

    /// The language of messages: the setting, else the editor's, else the document's.
    pub fn locale(&self, client: Option<Locale>) -> Locale {
        let of = |language: Language| language.pick(Locale::Japanese, Locale::English);
        let setting = self.project.settings.locale.forced().map(of);
        setting.or(client).unwrap_or_else(|| of(self.essay.main_language()))
    }
}
