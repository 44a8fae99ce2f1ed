//! Findings that the writer has dismissed, kept by sentence in a file beside the documents.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use foldhash::HashMap;
use same_file::Handle;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::config::{Rule, Version};
use crate::files;

pub const FILE_NAME: &str = ".tsunagari-dismissed.toml";
const LARGEST_FILE_BYTES: usize = 8_000_000;
const HEADER: &str = "# Findings dismissed in this folder. Delete an entry to see its finding again.\n";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dismissal {
    pub rule: Rule,
    pub sentence: String,
}

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Stored {
    version: Version,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    dismissed: Vec<Dismissal>,
}

impl Default for Stored {
    fn default() -> Self {
        Self { version: Version(1), dismissed: Vec::new() }
    }
}

/// Wrapping a sentence anew, or saving it in another normal form, does not bring its finding back.
fn key(sentence: &str) -> String {
    sentence.nfkc().filter(|character| !character.is_whitespace()).collect()
}

fn covers(dismissed: Rule, rule: Rule) -> bool {
    dismissed == rule || dismissed.is_learned_warning() && rule.is_learned_warning()
}

#[derive(Clone, Debug, Default)]
pub struct Dismissals {
    rules: HashMap<String, Vec<Rule>>,
    file_text: String,
}

impl Dismissals {
    pub fn covers(&self, rule: Rule, sentence: &str) -> bool {
        !self.rules.is_empty()
            && self
                .rules
                .get(&key(sentence))
                .is_some_and(|rules| rules.iter().any(|&known| covers(known, rule)))
    }

    /// In memory only, which is all that a document with no folder has.
    pub fn set(&mut self, dismissal: &Dismissal, dismissed: bool) {
        let rules = self.rules.entry(key(&dismissal.sentence)).or_default();
        rules.retain(|&known| !covers(known, dismissal.rule));
        rules.extend(dismissed.then_some(dismissal.rule));
    }

    pub(super) fn refresh(current: &mut Arc<Self>, folder: &Path) -> Result<()> {
        let path = folder.join(FILE_NAME);
        let file_text = read(&path)?;
        if file_text != current.file_text {
            let stored: Stored = super::parse_toml(&file_text, &path)?;
            let mut fresh = Self { rules: HashMap::default(), file_text };
            stored.dismissed.iter().for_each(|dismissal| fresh.set(dismissal, true));
            *current = Arc::new(fresh);
        }
        Ok(())
    }

    /// Reads, changes and replaces the file under a lock, so that two editors lose nothing.
    pub fn store(folder: &Path, dismissal: &Dismissal, dismissed: bool) -> Result<()> {
        let path = folder.join(FILE_NAME);
        let _lock = Lock::take(&path).with_context(|| format!("cannot write {}", path.display()))?;
        let mut stored: Stored = super::parse_toml(&read(&path)?, &path)?;
        let sentence = key(&dismissal.sentence);
        stored
            .dismissed
            .retain(|known| !(covers(known.rule, dismissal.rule) && key(&known.sentence) == sentence));
        stored.dismissed.extend(dismissed.then(|| dismissal.clone()));
        files::write_atomically(&path, format!("{HEADER}{}", toml::to_string(&stored)?).as_bytes())
    }
}

/// Held on a file of its own, because on Windows a lock on the real one would bar its readers.
struct Lock {
    path: PathBuf,
    _handle: Handle,
}

impl Lock {
    fn take(guarded: &Path) -> Result<Self> {
        let path = guarded.with_extension("lock");
        // A link from someone else's repository could point anywhere.
        for file in [guarded, &path] {
            ensure!(
                fs::symlink_metadata(file).ok().is_none_or(|found| found.is_file()),
                "{} is not a regular file",
                file.display()
            );
        }
        loop {
            let file = File::options().append(true).read(true).create(true).open(&path)?;
            file.lock()?;
            let handle = Handle::from_file(file)?;
            // The last holder removes the file, and a lock on a removed file guards nothing.
            if Handle::from_path(&path).is_ok_and(|current| current == handle) {
                return Ok(Self { path, _handle: handle });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // One left behind is harmless: the next writer takes it over.
        let _ = fs::remove_file(&self.path);
    }
}

fn read(path: &Path) -> Result<String> {
    if path.exists() { super::read_text(path, LARGEST_FILE_BYTES) } else { Ok(String::new()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(folder: &Path) -> Arc<Dismissals> {
        let mut dismissals = Arc::default();
        Dismissals::refresh(&mut dismissals, folder).unwrap();
        dismissals
    }

    #[test]
    fn writers_at_the_same_time_lose_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let dismiss = |n| {
            Dismissals::store(
                folder.path(),
                &Dismissal { rule: Rule::OffTopic, sentence: format!("文{n}。") },
                true,
            )
        };
        std::thread::scope(|scope| {
            (0..4).for_each(|t| drop(scope.spawn(move || (0..8).for_each(|n| dismiss(t * 8 + n).unwrap()))))
        });
        assert!((0..32).all(|n| load(folder.path()).covers(Rule::Misplaced, &format!("文 {n}。"))));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn version_1_opens_and_a_broken_file_is_never_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(FILE_NAME);
        fs::write(&path, "version = 1\n\n[[dismissed]]\nrule = \"term-drift\"\nsentence = \"雨だ。\"\n")
            .unwrap();
        assert!(
            load(folder.path()).covers(Rule::TermDrift, "雨だ。")
                && !load(folder.path()).covers(Rule::OffTopic, "雨だ。")
        );
        fs::write(&path, "<<<<<<< ours").unwrap();
        assert!(
            Dismissals::store(folder.path(), &Dismissal { rule: Rule::OffTopic, sentence: "x".into() }, true)
                .is_err()
        );
        assert_eq!(fs::read_to_string(&path).unwrap(), "<<<<<<< ours");
    }

    #[cfg(unix)]
    #[test]
    fn a_link_out_of_the_folder_is_refused() {
        let (folder, outside) = (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
        std::os::unix::fs::symlink(outside.path(), folder.path().join(FILE_NAME)).unwrap();
        assert!(
            Dismissals::store(folder.path(), &Dismissal { rule: Rule::OffTopic, sentence: "x".into() }, true)
                .is_err()
        );
        assert_eq!(fs::read_to_string(outside.path()).unwrap(), "");
    }
}
