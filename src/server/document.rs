//! One open document: the text that handlers store, and what its worker has made of it.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use percent_encoding::percent_decode_str;
use ropey::Rope;
use tokio::sync::watch;
use tower_lsp_server::ls_types::Uri;

use super::view::{Places, View};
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
    /// The version that the editor was last asked to change.
    asked_to_edit: Mutex<Option<i32>>,
}

/// Neovim's unnamed buffer is `file://`, with no path. `Uri::to_file_path` loses a network share's host.
pub fn file_path(uri: &Uri) -> Option<PathBuf> {
    let host =
        uri.authority().map(|authority| authority.host()).filter(|host| !["", "localhost"].contains(host));
    let escaped = host.map_or_else(|| uri.path().to_string(), |host| format!("//{host}{}", uri.path()));
    let path = percent_decode_str(&escaped).decode_utf8_lossy();
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    let path = PathBuf::from(path.get(usize::from(has_drive)..)?);
    (uri.scheme().as_str() == "file" && path.is_absolute()).then_some(path)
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
            asked_to_edit: Mutex::default(),
        }
    }

    pub fn folder(&self) -> Option<&Path> {
        self.path.as_deref()?.parent()
    }

    /// The file's name, or the editor's for a document with no file.
    pub fn name(&self) -> String {
        let last = self.uri.path().as_str().rsplit('/').next().unwrap_or_default();
        percent_decode_str(last).decode_utf8_lossy().into_owned()
    }

    /// Records the version that the editor is being asked to change, and returns the one on record before.
    pub fn ask_to_edit(&self, version: Option<i32>) -> Option<i32> {
        std::mem::replace(&mut self.asked_to_edit.lock().unwrap_or_else(PoisonError::into_inner), version)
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
