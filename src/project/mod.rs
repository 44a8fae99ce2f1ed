//! What applies to one document: its settings, its models and its dismissals.

mod dismissals;
mod layers;

pub use dismissals::{Dismissal, Dismissals, FILE_NAME as DISMISSALS_FILE};
pub use layers::Layers;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use globset::GlobSet;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::close;
use crate::config::{self, Depth, Settings};
use crate::files;
use crate::model::Models;
use crate::scoring::Scorers;

const LARGEST_SETTINGS_BYTES: usize = 1_000_000;

#[derive(Clone, Default)]
pub struct Project {
    pub settings: Arc<Settings>,
    pub scorers: Scorers,
    pub dismissals: Arc<Dismissals>,
    /// Paths and globs in the settings start here.
    root: PathBuf,
    ignored: Arc<GlobSet>,
    /// Of the editor's settings that were left out.
    complaints: Arc<[String]>,
    /// What `settings` was made from, to tell when it is out of date.
    made_from: Option<(String, Value, Value)>,
}

/// An error is one line, which names the file and the line.
fn parse_toml<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let line = error
            .span()
            .map_or(0, |span| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count());
        anyhow!("{}:{}: {}", path.display(), line + 1, error.message())
    })
}

fn read_text(path: &Path, limit: usize) -> Result<String> {
    let read = || Ok::<_, anyhow::Error>(String::from_utf8(files::read_bytes(path, limit)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn find_settings_file(folder: &Path) -> Option<PathBuf> {
    folder.ancestors().map(|ancestor| ancestor.join(config::FILE_NAME)).find(|file| file.exists())
}

impl Project {
    /// Brings everything up to date for a document in `folder`. What fails to load stays as it was.
    pub fn refresh(&mut self, folder: Option<&Path>, layers: &Layers) -> Result<()> {
        let settings = self.refresh_settings(folder, layers);
        let models =
            Models::named(&self.settings.model, &self.root).map(|models| self.scorers.quick = models);
        self.scorers.close = (self.settings.depth == Depth::Close).then(close::built_in);
        #[cfg(test)]
        if let Some(supplied) = &layers.scorers {
            if self.scorers.quick == Models::Default {
                self.scorers.quick = supplied.quick.clone();
            }
            self.scorers.close = self.scorers.close.take().and(supplied.close.clone());
        }
        let dismissals = folder.map_or(Ok(()), |folder| Dismissals::refresh(&mut self.dismissals, folder));
        settings.and(models.context("cannot use the `model` setting")).and(dismissals)?;
        ensure!(self.complaints.is_empty(), self.complaints.join("; "));
        Ok(())
    }

    fn refresh_settings(&mut self, folder: Option<&Path>, layers: &Layers) -> Result<()> {
        let file = folder.and_then(find_settings_file);
        let text =
            file.as_deref().map_or(Ok(String::new()), |file| read_text(file, LARGEST_SETTINGS_BYTES))?;
        let root = file
            .as_deref()
            .and_then(Path::parent)
            .or(layers.workspace_of(folder))
            .or(folder)
            .unwrap_or(Path::new(""));
        let unchanged = |(known, editor, flags): &(String, Value, Value)| {
            (known, editor, flags) == (&text, &layers.editor, &layers.flags)
        };
        if self.root == root && self.made_from.as_ref().is_some_and(unchanged) {
            return Ok(());
        }
        let name = file.as_deref().unwrap_or(Path::new(config::FILE_NAME));
        parse_toml::<Settings>(&text, name)?;
        let merged = layers.merge(&parse_toml(&text, name)?)?;
        (self.settings, self.ignored) = (Arc::new(merged.settings), Arc::new(merged.ignored));
        (self.root, self.complaints) = (root.to_owned(), merged.complaints.into());
        self.made_from = Some((text, layers.editor.clone(), layers.flags.clone()));
        Ok(())
    }

    /// Whether nothing has been loaded anew since `earlier` was cloned from this.
    pub fn is_same(&self, earlier: &Self) -> bool {
        Arc::ptr_eq(&self.settings, &earlier.settings)
            && Arc::ptr_eq(&self.dismissals, &earlier.dismissals)
            && self.scorers == earlier.scorers
    }

    /// A glob that matches a folder covers everything in it.
    pub fn ignores(&self, path: &Path) -> bool {
        path.strip_prefix(&self.root)
            .is_ok_and(|relative| relative.ancestors().any(|part| self.ignored.is_match(part)))
    }
}
