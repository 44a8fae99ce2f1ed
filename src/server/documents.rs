//! The open documents. Handlers store text without waiting; a worker per document analyses the
//! newest text, so edits that arrive meanwhile are coalesced.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use anyhow::Result;
use dashmap::DashMap;
use ropey::Rope;
use tokio::sync::{mpsc, watch};
use tower_lsp_server::ls_types::{PublishDiagnosticsParams, Uri};

use super::present;
use super::view::{Preferences, View};
use crate::analysis::Analysis;
use crate::config::Run;
use crate::project::{Dismissal, Layers, Project};
use crate::prose::Format;

/// One queue carries all that the server says unasked, so it arrives in order.
pub enum Notice {
    Diagnostics(PublishDiagnosticsParams),
    Problem(String),
    /// Lenses and hints changed, though the text did not.
    Refresh,
}

#[derive(Clone, Default)]
pub struct Draft {
    pub text: Rope,
    pub version: i32,
    /// An edit was lost or could not be followed, and no whole text has come since.
    pub in_doubt: bool,
    /// Counts every reason to analyse again.
    revision: u64,
    /// The last revision that must be published even if warnings wait for a save.
    occasion: u64,
    /// For a document with no folder to keep them in.
    dismissals: Vec<(Dismissal, bool)>,
}

#[derive(Default)]
struct Outcome {
    revision: u64,
    view: Option<Arc<View>>,
    /// Why the settings, the model or the dismissals could not be loaded.
    problem: Option<String>,
}

pub struct Document {
    uri: Uri,
    pub path: Option<PathBuf>,
    format: Format,
    draft: watch::Sender<Draft>,
    outcome: watch::Sender<Outcome>,
    closed: AtomicBool,
}

impl Document {
    pub fn folder(&self) -> Option<&Path> {
        self.path.as_deref()?.parent()
    }

    pub fn edit(&self, change: impl FnOnce(&mut Draft)) {
        self.draft.send_modify(|draft| {
            change(draft);
            draft.revision += 1;
        });
    }

    /// Analyses and publishes again, after a save or a change of settings.
    pub fn refresh(&self) {
        self.edit(|draft| draft.occasion = draft.revision + 1);
    }

    pub fn doubt(&self) {
        tracing::warn!("an edit was lost, so a document's text is in doubt");
        self.edit(|draft| draft.in_doubt = true);
        self.refresh();
    }

    pub fn dismiss_in_memory(&self, dismissal: Dismissal, dismissed: bool) {
        self.edit(|draft| draft.dismissals.push((dismissal, dismissed)));
    }

    /// The analysis of the text as it is now, or of a later one. A text in doubt has none.
    pub async fn view(&self) -> Option<Arc<View>> {
        let wanted = self.draft.borrow().revision;
        let view =
            self.outcome.subscribe().wait_for(|outcome| outcome.revision >= wanted).await.ok()?.view.clone();
        view.filter(|view| !view.in_doubt)
    }

    pub fn is_current(&self, view: &View) -> bool {
        let draft = self.draft.borrow();
        draft.version == view.version && !draft.in_doubt
    }
}

pub struct Documents {
    open: DashMap<Uri, Arc<Document>>,
    pub preferences: OnceLock<Preferences>,
    pub layers: watch::Sender<Arc<Layers>>,
    notices: mpsc::UnboundedSender<Notice>,
}

/// What a worker carries from one analysis to the next.
#[derive(Clone, Default)]
struct Memory {
    project: Project,
    view: Option<Arc<View>>,
}

impl Documents {
    pub fn new(notices: mpsc::UnboundedSender<Notice>) -> Self {
        Self { open: DashMap::new(), preferences: OnceLock::new(), layers: watch::Sender::default(), notices }
    }

    pub fn preferences(&self) -> Preferences {
        self.preferences.get().copied().unwrap_or_default()
    }

    pub fn notify(&self, notice: Notice) {
        // The queue closes only as the server ends.
        let _ = self.notices.send(notice);
    }

    pub fn get(&self, uri: &Uri) -> Option<Arc<Document>> {
        self.open.get(uri).map(|document| Arc::clone(&document))
    }

    pub async fn view(&self, uri: &Uri) -> Option<Arc<View>> {
        self.get(uri)?.view().await
    }

    pub fn all(&self) -> Vec<Arc<Document>> {
        self.open.iter().map(|document| Arc::clone(&document)).collect()
    }

    pub fn refresh_all(&self) {
        self.all().iter().for_each(|document| document.refresh());
    }

    pub fn open(self: &Arc<Self>, uri: Uri, path: Option<PathBuf>, format: Format, version: i32, text: &str) {
        tracing::info!(?format, bytes = text.len(), "opened");
        let draft = watch::Sender::new(Draft {
            text: Rope::from(text),
            version,
            in_doubt: false,
            revision: 1,
            occasion: 1,
            dismissals: Vec::new(),
        });
        let document = Arc::new(Document {
            uri: uri.clone(),
            path,
            format,
            draft,
            outcome: watch::Sender::default(),
            closed: AtomicBool::new(false),
        });
        self.close(&uri);
        self.open.insert(uri, Arc::clone(&document));
        tokio::spawn(Arc::clone(self).work(document));
    }

    pub fn close(&self, uri: &Uri) {
        if let Some((uri, document)) = self.open.remove(uri) {
            tracing::info!("closed");
            document.closed.store(true, Ordering::Relaxed);
            document.refresh();
            self.notify(Notice::Diagnostics(PublishDiagnosticsParams::new(uri, Vec::new(), None)));
        }
    }

    /// Runs off the async thread. The error is why the text itself cannot be checked.
    fn analyse(
        &self,
        document: &Document,
        draft: &Draft,
        memory: &mut Memory,
    ) -> (Result<()>, Option<String>) {
        let started = Instant::now();
        let layers = Arc::clone(&self.layers.borrow());
        let problem =
            memory.project.refresh(document.folder(), &layers).err().map(|error| format!("{error:#}"));
        for (dismissal, dismissed) in &draft.dismissals {
            Arc::make_mut(&mut memory.project.dismissals).set(dismissal, *dismissed);
        }
        let ignored = document.path.as_deref().is_some_and(|path| memory.project.ignores(path));
        let source = if ignored { String::new() } else { String::from(&draft.text) };
        let previous = memory.view.take();
        let analysis = Analysis::new(
            source,
            document.format,
            &memory.project,
            previous.as_ref().map(|view| &view.analysis),
            &document.closed,
        );
        let view = |analysis: Analysis| {
            let (version, sentences) = (draft.version, analysis.essay.len());
            tracing::debug!(version, sentences, took = ?started.elapsed(), "analysed");
            let mut view =
                View::new(document.uri.clone(), version, draft.text.clone(), analysis, self.preferences());
            view.in_doubt = draft.in_doubt;
            view
        };
        (analysis.map(|analysis| memory.view = Some(Arc::new(view(analysis)))), problem)
    }

    async fn work(self: Arc<Self>, document: Arc<Document>) {
        let (mut drafts, mut memory, mut published) = (document.draft.subscribe(), Memory::default(), 0);
        while !document.closed.load(Ordering::Relaxed) {
            let draft = drafts.borrow_and_update().clone();
            let (revision, version, occasion) = (draft.revision, draft.version, draft.occasion);
            let (documents, subject, mut working) =
                (Arc::clone(&self), Arc::clone(&document), memory.clone());
            let job = tokio::task::spawn_blocking(move || {
                (documents.analyse(&subject, &draft, &mut working), working)
            });
            let failed = |_| {
                ((Err(anyhow::anyhow!("the analysis failed; please report this")), None), Memory::default())
            };
            let ((result, problem), next) = job.await.unwrap_or_else(failed);
            let before = std::mem::replace(&mut memory, next);
            if document.closed.load(Ordering::Relaxed) {
                break;
            }
            let is_newest = drafts.borrow().revision == revision;
            if is_newest && (memory.project.settings.run == Run::Live || occasion > published) {
                let diagnostics = result.map_or_else(
                    |error| vec![present::refusal(&error)],
                    |()| memory.view.as_deref().map(present::diagnostics).unwrap_or_default(),
                );
                self.notify(Notice::Diagnostics(PublishDiagnosticsParams::new(
                    document.uri.clone(),
                    diagnostics,
                    Some(version),
                )));
                published = revision;
            }
            // Many documents share one broken file, and one message is enough.
            let is_known = |problem: &String| {
                self.all().iter().any(|other| other.outcome.borrow().problem.as_ref() == Some(problem))
            };
            problem
                .iter()
                .filter(|problem| !is_known(problem))
                .for_each(|problem| self.notify(Notice::Problem(problem.clone())));
            if before.view.is_some() && !before.project.is_same(&memory.project) {
                self.notify(Notice::Refresh);
            }
            let outdated = (
                before,
                document.outcome.send_replace(Outcome { revision, view: memory.view.clone(), problem }),
            );
            // Freeing a large analysis takes a while, so the diagnostics go out first.
            tokio::task::yield_now().await;
            drop(outdated);
            let _ = drafts.changed().await;
        }
        document.outcome.send_replace(Outcome { revision: u64::MAX, ..Outcome::default() });
    }
}
