//! Each document's worker analyses its newest text, so edits that arrive meanwhile are coalesced. It
//! publishes the quick reading at once, and then reads closely until the next edit.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use futures::future::{Either, select};
use tokio::task::spawn_blocking;
use tower_lsp_server::ls_types::{Diagnostic, PublishDiagnosticsParams};

use super::background::{CloseReading, SMALLEST_BOOK_BYTES, giving_way};
use super::document::{Document, Draft, Outcome};
use super::documents::{Documents, Notice, Precedence, Status};
use super::present;
use super::view::View;
use crate::analysis::Analysis;
use crate::config::Run;
use crate::project::Project;

/// How long typing must rest before the close reading starts.
const PAUSE: Duration = Duration::from_millis(250);
/// Long enough for a closed document's cancelled work to end, and let go of it.
const WINDING_DOWN: Duration = Duration::from_secs(2);
const PANICKED: &str = "the analysis failed; please report this";

/// What the quick reading made of a draft.
struct Checked {
    project: Project,
    /// The error is why the text itself cannot be checked.
    view: Result<Arc<View>>,
    /// Why the settings, the model or the dismissals could not be loaded.
    problem: Option<String>,
}

/// Runs off the async thread.
fn check(
    documents: &Documents,
    document: &Document,
    draft: &Draft,
    mut project: Project,
    last: Option<&View>,
) -> Checked {
    let (started, layers) = (Instant::now(), Arc::clone(&documents.layers.borrow()));
    let problem = project.refresh(document.folder(), &layers).err().map(|error| format!("{error:#}"));
    if document.folder().is_none() {
        project.dismissals = Arc::clone(&documents.unfiled.borrow());
    }
    let is_ignored = document.path.as_deref().is_some_and(|path| project.ignores(path));
    let source = if is_ignored { String::new() } else { String::from(&draft.text) };
    let new_bytes = source.len().saturating_sub(last.map_or(0, |view| view.analysis.essay.source.len()));
    let analysis = giving_way(new_bytes, || {
        Analysis::new(source, document.format, &project, last.map(|view| &view.analysis), &document.closed)
    });
    let view = analysis.map(|analysis| {
        let (version, sentences) = (draft.version, analysis.essay.len());
        tracing::debug!(version, sentences, took = ?started.elapsed(), "analysed");
        let mut view =
            View::new(document.uri.clone(), version, draft.text.clone(), analysis, documents.preferences());
        (view.in_doubt, view.review) = (draft.in_doubt, draft.review.clone());
        Arc::new(view)
    });
    Checked { project, view, problem }
}

struct Worker {
    documents: Arc<Documents>,
    document: Arc<Document>,
    project: Project,
    view: Option<Arc<View>>,
    /// The last revision whose diagnostics went out, and what they were.
    published: (u64, Vec<Diagnostic>),
}

impl Worker {
    fn publish(&mut self, draft: &Draft, diagnostics: Vec<Diagnostic>) {
        let params = PublishDiagnosticsParams::new(
            self.document.uri.clone(),
            diagnostics.clone(),
            Some(draft.version),
        );
        self.documents.notify(Notice::Diagnostics(params));
        self.published = (draft.revision, diagnostics);
    }

    /// Many documents share one broken file, and one message is enough.
    fn report(&self, problem: &String) {
        if self.documents.all().iter().all(|other| other.outcome.borrow().problem.as_ref() != Some(problem)) {
            self.documents.notify(Notice::Problem(problem.clone()));
        }
    }

    async fn send_status(&self, draft: &Draft, reading: bool) {
        if self.documents.preferences().shows_status {
            let view = self.view.clone().filter(|view| !view.in_doubt);
            let advice =
                spawn_blocking(move || view.map(|view| view.analysis.advice().count())).await.ok().flatten();
            let status = Status { uri: self.document.uri.clone(), version: draft.version, advice, reading };
            self.documents.notify(Notice::Status(status));
        }
    }

    async fn read_quickly(&mut self, draft: &Draft) {
        let (documents, document) = (Arc::clone(&self.documents), Arc::clone(&self.document));
        let (copy, project, last) = (draft.clone(), self.project.clone(), self.view.clone());
        let job = spawn_blocking(move || check(&documents, &document, &copy, project, last.as_deref()));
        let panicked =
            |_| Checked { project: self.project.clone(), view: Err(anyhow!(PANICKED)), problem: None };
        let Checked { project, view, problem } = job.await.unwrap_or_else(panicked);
        if self.document.closed.load(Ordering::Relaxed) {
            return;
        }
        let is_newest = self.document.draft.borrow().revision == draft.revision;
        if is_newest && (project.settings.run == Run::Live || draft.occasion > self.published.0) {
            let refusal = |error| vec![present::refusal(error)];
            self.publish(draft, view.as_deref().map_or_else(refusal, present::diagnostics));
        }
        problem.iter().for_each(|problem| self.report(problem));
        if self.view.is_some() && !self.project.is_same(&project) {
            self.documents.notify(Notice::Refresh);
        }
        (self.project, self.view) = (project, view.ok());
        let outcome = Outcome { revision: draft.revision, view: self.view.clone(), settled: false, problem };
        let outdated = self.document.outcome.send_replace(outcome);
        // Freeing a large analysis takes a while, so the diagnostics go out first.
        tokio::task::yield_now().await;
        drop(outdated);
    }

    /// Whatever it has published stands if it is dropped half way.
    async fn read_closely(&mut self, draft: &Draft, precedence: Precedence) -> Result<()> {
        let Some(view) = self.view.clone().filter(|_| self.project.scorers.close.is_some()) else {
            return Ok(());
        };
        if draft.occasion < draft.revision {
            tokio::time::sleep(PAUSE).await;
        }
        let mut reading = CloseReading::start(&self.documents, view, draft.edited_at, precedence).await?;
        while !reading.is_finished() {
            self.send_status(draft, true).await;
            let (view, has_new_advice) = reading.next().await?;
            let diagnostics = present::diagnostics(&view);
            if self.published.0 == draft.revision && self.published.1 != diagnostics {
                self.publish(draft, diagnostics);
            }
            self.document.outcome.send_modify(|outcome| outcome.view = Some(Arc::clone(&view)));
            self.view = Some(view);
            if has_new_advice {
                self.documents.notify(Notice::Refresh);
            }
        }
        Ok(())
    }

    async fn settle(&mut self, draft: &Draft, precedence: Precedence) {
        if self.read_closely(draft, precedence).await.is_err() && self.published.0 == draft.revision {
            self.publish(draft, [self.published.1.clone(), vec![present::failed_close_reading()]].concat());
        }
        self.document.outcome.send_modify(|outcome| outcome.settled = true);
        tracing::debug!(version = draft.version, "settled");
        self.send_status(draft, false).await;
    }
}

pub async fn work(documents: Arc<Documents>, document: Arc<Document>) {
    let mut drafts = document.draft.subscribe();
    let (project, published) = (Project::default(), (0, Vec::new()));
    let mut worker = Worker { documents, document: Arc::clone(&document), project, view: None, published };
    while !document.closed.load(Ordering::Relaxed) {
        let draft = drafts.borrow_and_update().clone();
        let precedence = worker.documents.turns.claim_precedence();
        worker.read_quickly(&draft).await;
        if document.closed.load(Ordering::Relaxed) {
            break;
        }
        // An edit is looked for first, so nothing is published for a text that has been replaced.
        if let Either::Right(((), next_edit)) =
            select(pin!(drafts.changed()), pin!(worker.settle(&draft, precedence))).await
        {
            let _ = next_edit.await;
        }
    }
    let last =
        document.outcome.send_replace(Outcome { revision: u64::MAX, settled: true, ..Outcome::default() });
    let is_a_book = document.draft.borrow().text.len_bytes() >= SMALLEST_BOOK_BYTES;
    if is_a_book {
        spawn_blocking(move || drop((worker, last, document, drafts)));
        tokio::time::sleep(WINDING_DOWN).await;
        // The allocator returns memory to the system only as it works, and the server may now be idle.
        spawn_blocking(|| mimalloc::collect(true));
    }
}
