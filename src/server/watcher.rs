//! Notices changes to settings and dismissals. Editors cannot be relied on to: Neovim on Linux watches no files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use super::documents::Documents;
use crate::{config, project};

pub struct Watcher {
    /// Without one, changes are still read at the next edit.
    watcher: Option<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
}

impl Watcher {
    pub fn new(documents: Arc<Documents>) -> Self {
        let is_ours =
            |path: &PathBuf| path.ends_with(config::FILE_NAME) || path.ends_with(project::DISMISSALS_FILE);
        let on_event = move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| event.paths.iter().any(is_ours)) {
                documents.refresh_all();
            }
        };
        // Reading the files must not count as changing them.
        let changes = notify::Config::default().with_event_kinds(notify::EventKindMask::CORE);
        Self { watcher: RecommendedWatcher::new(on_event, changes).ok(), folders: BTreeSet::new() }
    }

    /// Watches each open document's folder, and those above it as far as any that is a workspace or has settings.
    pub fn follow(&mut self, documents: &Documents) {
        let Some(watcher) = &mut self.watcher else { return };
        let (layers, open) = (Arc::clone(&documents.layers.borrow()), documents.all());
        let is_a_root = |folder: &&Path| {
            layers.workspaces.iter().any(|root| root == folder) || folder.join(config::FILE_NAME).exists()
        };
        let mut folders = BTreeSet::new();
        for own in BTreeSet::from_iter(open.iter().filter_map(|document| document.folder())) {
            let top = own.ancestors().filter(is_a_root).last().unwrap_or(own);
            folders.extend(own.ancestors().take_while(|folder| folder.starts_with(top)).map(Path::to_owned));
        }
        self.folders.difference(&folders).for_each(|folder| _ = watcher.unwatch(folder));
        folders
            .difference(&self.folders)
            .for_each(|folder| _ = watcher.watch(folder, RecursiveMode::NonRecursive));
        self.folders = folders;
    }
}
