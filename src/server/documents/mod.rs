//! The open documents, and what they share.

mod turns;

pub use turns::{Precedence, Turns};

use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use serde::{Deserialize, Serialize};
use tokio::sync::{mpsc, watch};
use tower_lsp_server::ls_types::{PublishDiagnosticsParams, Uri};

use super::document::Document;
use super::view::{Preferences, View};
use crate::project::{Dismissals, Layers};

/// For a status bar.
#[derive(Serialize, Deserialize)]
pub struct Status {
    pub uri: Uri,
    pub version: i32,
    /// The pieces of paragraph advice, unless the document could not be checked.
    pub advice: Option<usize>,
    /// The close reading is at work.
    pub reading: bool,
}

/// One queue carries all that the server says unasked, so it arrives in order.
pub enum Notice {
    Diagnostics(PublishDiagnosticsParams),
    Problem(String),
    Status(Status),
    /// Lenses and hints changed, though the text did not.
    Refresh,
    /// Long work has begun. It has a title, and a percentage that is dropped when the work ends.
    Progress(String, watch::Receiver<u32>),
}

pub struct Documents {
    open: DashMap<Uri, Arc<Document>>,
    pub preferences: OnceLock<Preferences>,
    pub layers: watch::Sender<Arc<Layers>>,
    /// The dismissals of documents that have no folder to keep them in.
    pub unfiled: watch::Sender<Arc<Dismissals>>,
    pub turns: Turns,
    notices: mpsc::UnboundedSender<Notice>,
}

impl Documents {
    pub fn new(layers: Layers, notices: mpsc::UnboundedSender<Notice>) -> Self {
        Self {
            open: DashMap::new(),
            preferences: OnceLock::new(),
            layers: watch::Sender::new(Arc::new(layers)),
            unfiled: watch::Sender::default(),
            turns: Turns::default(),
            notices,
        }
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

    pub fn open(&self, document: Arc<Document>) {
        self.close(&document.uri);
        self.open.insert(document.uri.clone(), document);
    }

    pub fn close(&self, uri: &Uri) {
        if let Some((uri, document)) = self.open.remove(uri) {
            tracing::info!("closed");
            document.closed.store(true, Ordering::Relaxed);
            document.refresh();
            self.notify(Notice::Diagnostics(PublishDiagnosticsParams::new(uri, Vec::new(), None)));
        }
    }
}
