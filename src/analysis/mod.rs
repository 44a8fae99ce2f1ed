//! A document to its report: the findings that its settings, comments and dismissals let through.

mod coverage;
mod directives;

pub use coverage::{Coverage, Unjudged};

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use crate::config::{Level, Rule};
use crate::essay::{Essay, Reuse};
use crate::language::Language;
use crate::messages::{Locale, Message};
use crate::project::Project;
use crate::prose::{Format, LONGEST_SENTENCE_BYTES, Syntax};
use crate::rules::{DETECTORS, Finding, paragraph_break, paragraph_join};
use crate::text::Span;
use directives::Directives;

/// A finding on a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub sentence: usize,
    pub finding: Arc<Finding>,
}

pub struct Analysis {
    pub essay: Essay,
    pub project: Project,
    /// For each detector, all that it found, in order. This is what the next analysis reuses.
    detected: [Vec<Report>; DETECTORS.len()],
    directives: Directives,
    /// Only lenses need it, so a keystroke's diagnostics do not wait for it.
    advice: OnceLock<Vec<Report>>,
}

fn detect(
    essay: &Essay,
    project: &Project,
    reuse: &Reuse,
    previous: Option<&Analysis>,
) -> [Vec<Report>; DETECTORS.len()] {
    let settings = &project.settings;
    let previous = previous.filter(|previous| previous.project.settings == *settings);
    // Most sentences are far from the edit and had no finding, and are passed over once for all detectors.
    let mut had_finding = vec![false; previous.map_or(0, |previous| previous.essay.len())];
    previous
        .iter()
        .flat_map(|previous| previous.detected.iter().flatten())
        .for_each(|report| had_finding[report.sentence] = true);
    let widest = DETECTORS.iter().map(|detector| detector.margin).max().unwrap_or(0);
    let matters = |&sentence: &usize| {
        previous.is_none()
            || reuse.is_stale(sentence, widest)
            || reuse.origin(sentence).is_some_and(|origin| had_finding[origin])
    };
    let sentences: Vec<usize> = (0..essay.len()).filter(matters).collect();
    std::array::from_fn(|number| {
        let detector = &DETECTORS[number];
        if detector.rules.iter().all(|&rule| settings.rules.of(rule) == Level::Off) {
            return Vec::new();
        }
        let find = |sentence: usize| match previous.filter(|_| !reuse.is_stale(sentence, detector.margin)) {
            Some(previous) => {
                let known = &previous.detected[number];
                let place =
                    known.binary_search_by_key(&reuse.origin(sentence)?, |report| report.sentence).ok()?;
                Some(Arc::clone(&known[place].finding))
            }
            None if !essay.marks(sentence).is_plain() => None,
            None => (detector.detect)(essay, sentence, settings).map(Arc::new),
        };
        sentences.iter().filter_map(|&sentence| Some(Report { sentence, finding: find(sentence)? })).collect()
    })
}

impl Analysis {
    pub fn new(
        source: String,
        format: Format,
        project: &Project,
        previous: Option<&Self>,
        cancelled: &AtomicBool,
    ) -> Result<Self> {
        let syntax = Syntax {
            format,
            language: project.settings.language.forced(),
            newline: project.settings.newline,
        };
        let (essay, reuse) =
            Essay::new(source, syntax, &project.models, previous.map(|previous| &previous.essay), cancelled)?;
        let detected = detect(&essay, project, &reuse, previous);
        Ok(Self {
            directives: Directives::of(&essay),
            essay,
            project: project.clone(),
            detected,
            advice: OnceLock::new(),
        })
    }

    pub fn once(source: String, format: Format, project: &Project) -> Result<Self> {
        Self::new(source, format, project, None, &AtomicBool::new(false))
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
            self.detected.iter().flatten().filter(|report| self.is_on(report)).collect();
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
            let (essay, settings) = (&self.essay, &self.project.settings);
            let advise = |paragraph: std::ops::Range<usize>| {
                let join = paragraph_join::advise(essay, paragraph.clone(), settings)
                    .map(|finding| (paragraph.start, finding));
                let breaks = paragraph_break::advise(essay, paragraph, settings).into_iter();
                join.into_iter()
                    .chain(breaks.map(|sentence| (sentence, paragraph_break::finding(essay, sentence))))
            };
            let reports = essay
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
        self.essay.prose.overlong.iter().map(overlong).chain(mistakes)
    }

    /// The language of messages: the setting, else the editor's, else the document's.
    pub fn locale(&self, client: Option<Locale>) -> Locale {
        let of = |language: Language| language.pick(Locale::Japanese, Locale::English);
        let setting = self.project.settings.locale.forced().map(of);
        setting.or(client).unwrap_or_else(|| of(self.essay.main_language()))
    }
}
