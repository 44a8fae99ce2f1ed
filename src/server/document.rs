//! One open document: the text that handlers store, and what its worker has made of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ropey::Rope;
use tokio::sync::watch;
use tower_lsp_server::ls_types::Uri;

use super::view::{Places, View};
use crate::project::Dismissal;
use crate::prose::Format;

#[derive(Clone, Default)]
pub struct Draft {
    pub text: Rope,
    pub version: i32,
    /// An edit was lost or could not be followed, and no whole text has come since.
    pub in_doubt: bool,
    /// Counts every reason to analyse again.
    pub revision: u64,
    /// The last revision that must be published even if warnings wait for a save.
    pub occasion: u64,
    /// For a document with no folder to keep them in.
    pub dismissals: Vec<(Dismissal, bool)>,
    /// The byte at which the last edit began.
    pub edited_at: usize,
    pub review: Places,
}

#[derive(Default)]
pub struct Outcome {
    pub revision: u64,
    pub view: Option<Arc<View>>,
    /// The close reading has nothing more to add.
    pub settled: bool,
    /// Why the settings, the model or the dismissals could not be loaded.
    pub problem: Option<String>,
}

pub struct Document {
    pub uri: Uri,
    pub path: Option<PathBuf>,
    pub format: Format,
    pub draft: watch::Sender<Draft>,
    pub outcome: watch::Sender<Outcome>,
    pub closed: AtomicBool,
}

impl Document {
    pub fn new(uri: Uri, path: Option<PathBuf>, format: Format, version: i32, text: &str) -> Self {
        let draft = Draft { text: Rope::from(text), version, revision: 1, occasion: 1, ..Draft::default() };
        Self {
            uri,
            path,
            format,
            draft: watch::Sender::new(draft),
            outcome: watch::Sender::default(),
            closed: false.into(),
        }
    }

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

    async fn view_when(&self, is_ready: fn(&Outcome) -> bool) -> Option<Arc<View>> {
        let (wanted, mut outcomes) = (self.draft.borrow().revision, self.outcome.subscribe());
        let outcome =
            outcomes.wait_for(|outcome| outcome.revision >= wanted && is_ready(outcome)).await.ok()?;
        outcome.view.clone().filter(|view| !view.in_doubt)
    }

    /// The analysis of the text as it is now, or of a later one. A text in doubt has none.
    pub async fn view(&self) -> Option<Arc<View>> {
        self.view_when(|_| true).await
    }

    /// The same, once the close reading has finished with it.
    pub async fn settled_view(&self) -> Option<Arc<View>> {
        self.view_when(|outcome| outcome.settled).await
    }

    pub fn is_current(&self, view: &View) -> bool {
        let draft = self.draft.borrow();
        draft.version == view.version && !draft.in_doubt
    }
}
