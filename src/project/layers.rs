//! Lays the editor's settings, the file's and the flags over the defaults.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use globset::{Glob, GlobSet};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::config::Settings;
#[cfg(test)]
use crate::scoring::Scorers;

/// Language clients keep their own `trace.server` in the server's section.
const CLIENTS_OWN: &str = "trace";

/// Settings from outside the file.
#[derive(Clone, Default)]
pub struct Layers {
    /// The editor's. The file wins over them, since an editor sends its defaults too.
    pub editor: Value,
    /// The command line's, which win over the file.
    pub flags: Value,
    pub workspaces: Vec<PathBuf>,
    /// Stand in for the default model and the built-in close reading, where the settings choose those.
    #[cfg(test)]
    pub scorers: Option<Scorers>,
}

pub struct Merged {
    pub settings: Settings,
    pub ignored: GlobSet,
    /// What was wrong with each of the editor's settings that was left out.
    pub complaints: Vec<String>,
}

fn overlay(base: &mut Value, top: &Value) {
    match top {
        Value::Null => {}
        Value::Object(entries) if base.is_object() => {
            entries.iter().for_each(|(key, value)| overlay(&mut base[key], value))
        }
        _ => *base = top.clone(),
    }
}

fn read(merged: &Value) -> Result<(Settings, GlobSet)> {
    let settings = Settings::deserialize(merged)?;
    let globs = settings.ignore.iter().map(|pattern| Glob::new(pattern.trim_end_matches('/')));
    let ignored = globs.collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
    Ok((settings, ignored.context("the `ignore` setting is not valid")?))
}

/// Each setting of a layer by itself, with its dotted name.
fn one_by_one(layer: &Value, defaults: &Value) -> Vec<(String, Value)> {
    let mut settings = Vec::new();
    for (key, value) in layer.as_object().into_iter().flatten().filter(|(key, _)| *key != CLIENTS_OWN) {
        if value.is_object() && defaults[key].is_object() {
            let inner = one_by_one(value, &defaults[key]).into_iter();
            settings.extend(inner.map(|(name, setting)| (format!("{key}.{name}"), json!({ key: setting }))));
        } else if !value.is_null() {
            settings.push((key.clone(), json!({ key: value })));
        }
    }
    settings
}

impl Layers {
    /// The innermost that holds `folder`, or else the first.
    pub(super) fn workspace_of(&self, folder: Option<&Path>) -> Option<&Path> {
        let holders =
            self.workspaces.iter().filter(|root| folder.is_some_and(|folder| folder.starts_with(root)));
        holders.max().or(self.workspaces.first()).map(PathBuf::as_path)
    }

    pub(super) fn merge(&self, file: &Value) -> Result<Merged> {
        let (mut merged, mut complaints) = (serde_json::to_value(Settings::default())?, Vec::new());
        for (name, setting) in one_by_one(&self.editor, &merged) {
            match read(&setting) {
                Ok(_) => overlay(&mut merged, &setting),
                Err(error) => complaints.push(format!(
                    "the editor's setting `tsunagari.{name}` was not used: {}",
                    error.root_cause()
                )),
            }
        }
        overlay(&mut merged, file);
        overlay(&mut merged, &self.flags);
        let (settings, ignored) = read(&merged)?;
        Ok(Merged { settings, ignored, complaints })
    }
}
