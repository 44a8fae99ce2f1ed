//! Findings that the writer has dismissed, kept by sentence in a file beside the documents.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use foldhash::HashMap;
use same_file::Handle;
use serde::Deserialize;
use toml_edit::{ArrayOfTables, DocumentMut, Item, RawString, Table, value};
use unicode_normalization::UnicodeNormalization;

use crate::config::{Rule, Version};
use crate::files;

pub const FILE_NAME: &str = ".tsunagari-dismissed.toml";
const LARGEST_FILE_BYTES: usize = 8_000_000;
const NEW_FILE: &str =
    "# Findings dismissed in this folder. Delete an entry to see its finding again.\nversion = 1\n";
const ENTRIES: &str = "dismissed";
const PUNCTUATION: &str = ",;:!?'\"()[]‘’“”‐–—―、。・「」『』〈〉《》【】〔〕";

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dismissal {
    pub rule: Rule,
    pub sentence: String,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Stored {
    #[serde(rename = "version")]
    _version: Version,
    dismissed: Vec<Dismissal>,
}

impl Default for Stored {
    fn default() -> Self {
        Self { _version: Version(1), dismissed: Vec::new() }
    }
}

/// Wrapping or punctuating a sentence anew, or saving it in another normal form, does not bring its
/// finding back. A decimal point or a minus sign is no punctuation.
fn key(sentence: &str) -> String {
    let characters: Vec<char> = sentence.nfkc().collect();
    let is_digit = |place: usize| characters.get(place).is_some_and(char::is_ascii_digit);
    let counts = |&(place, &character): &(usize, &char)| match character {
        '.' => is_digit(place.wrapping_sub(1)) && is_digit(place + 1),
        '-' => is_digit(place + 1),
        _ => !character.is_whitespace() && !PUNCTUATION.contains(character),
    };
    characters.iter().enumerate().filter(counts).map(|(_, character)| character).collect()
}

impl Dismissal {
    pub fn is_on(&self, sentence: &str) -> bool {
        key(&self.sentence) == key(sentence)
    }

    pub fn quotes(&self, words: &str) -> bool {
        Some(key(words)).is_some_and(|words| !words.is_empty() && key(&self.sentence).contains(&words))
    }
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
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// The rules that were dismissed on a sentence.
    pub fn on(&self, sentence: &str) -> &[Rule] {
        let found = (!self.is_empty()).then(|| self.rules.get(&key(sentence))).flatten();
        found.map_or(&[], Vec::as_slice)
    }

    pub fn covers(&self, rule: Rule, sentence: &str) -> bool {
        self.on(sentence).iter().any(|&known| covers(known, rule))
    }

    /// In memory only, which is all that a document with no folder has.
    pub fn set(&mut self, dismissal: &Dismissal, dismissed: bool) {
        let key = key(&dismissal.sentence);
        let mut rules = self.rules.remove(&key).unwrap_or_default();
        rules.retain(|&known| !covers(known, dismissal.rule));
        rules.extend(dismissed.then_some(dismissal.rule));
        self.rules.extend((!rules.is_empty()).then_some((key, rules)));
    }

    /// A folder's documents come one after another, and share what was parsed for the first.
    fn parse(file_text: String, path: &Path) -> Result<Arc<Self>> {
        static LAST: Mutex<Option<Arc<Dismissals>>> = Mutex::new(None);
        let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = last().clone().filter(|known| known.file_text == file_text) {
            return Ok(known);
        }
        let stored: Stored = super::parse_toml(&file_text, path)?;
        let mut fresh = Self { rules: HashMap::default(), file_text };
        stored.dismissed.iter().for_each(|dismissal| fresh.set(dismissal, true));
        Ok(Arc::clone(last().insert(Arc::new(fresh))))
    }

    pub(super) fn refresh(current: &mut Arc<Self>, folder: &Path) -> Result<()> {
        let path = folder.join(FILE_NAME);
        let file_text = read(&path)?;
        if file_text != current.file_text {
            *current = Self::parse(file_text, &path)?;
        }
        Ok(())
    }

    /// Those in the file beside a document.
    pub fn stored(document: &Path) -> Result<Vec<Dismissal>> {
        let path = document.with_file_name(FILE_NAME);
        Ok(super::parse_toml::<Stored>(&read(&path)?, &path)?.dismissed)
    }

    /// Reads, changes and replaces the file beside a document under a lock, so that two editors lose nothing.
    pub fn store(document: &Path, dismissal: &Dismissal, dismissed: bool) -> Result<()> {
        let path = document.with_file_name(FILE_NAME);
        let _lock = Lock::take(&path).with_context(|| format!("cannot write {}", path.display()))?;
        let text = Some(read(&path)?).filter(|text| !text.is_empty()).unwrap_or(NEW_FILE.to_owned());
        let stored: Stored = super::parse_toml(&text, &path)?;
        let is_same =
            |known: &Dismissal| covers(known.rule, dismissal.rule) && known.is_on(&dismissal.sentence);
        let same: Vec<usize> =
            (0..stored.dismissed.len()).filter(|&place| is_same(&stored.dismissed[place])).collect();
        let mut file: DocumentMut = text.parse()?;
        if !dismissed {
            same.into_iter().rev().for_each(|place| remove_entry(&mut file, place));
        } else if same.is_empty() {
            add_entry(&mut file, dismissal);
        }
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let edited: String = file.to_string().lines().flat_map(|line| [line, line_end]).collect();
        files::write_quoting(&path, edited.as_bytes(), dismissed.then_some(document).as_slice())
    }
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or("")
}

fn add_entry(file: &mut DocumentMut, dismissal: &Dismissal) {
    let mut entry =
        Table::from_iter([("rule", value(dismissal.rule.name())), ("sentence", value(&dismissal.sentence))]);
    if let Some(inline) = file.get_mut(ENTRIES).and_then(Item::as_array_mut) {
        return inline.push(entry.into_inline_table());
    }
    // Comments at the end of the file stay with what they followed.
    entry.decor_mut().set_prefix(format!("{}\n", raw(Some(file.trailing()))));
    file.set_trailing("");
    let entries = file.entry(ENTRIES).or_insert(ArrayOfTables::new().into());
    entries.as_array_of_tables_mut().expect("the file was read as a list of entries").push(entry);
}

/// The comments above an entry may be about more than it, so they stay.
fn remove_entry(file: &mut DocumentMut, place: usize) {
    let Some(entries) = file[ENTRIES].as_array_of_tables_mut() else {
        file[ENTRIES].as_array_mut().map(|inline| inline.remove(place));
        return;
    };
    let above = |entry: &Table| raw(entry.decor().prefix()).to_owned();
    let comments = entries.get(place).map(above).filter(|text| text.contains('#')).unwrap_or_default();
    entries.remove(place);
    match entries.get_mut(place) {
        Some(next) => {
            let prefix = comments + &above(next);
            next.decor_mut().set_prefix(prefix);
        }
        None => file.set_trailing(comments + raw(Some(file.trailing()))),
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
                &folder.path().join("essay.md"),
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
    fn punctuation_does_not_count_but_numbers_do() {
        assert_eq!(key("雨だが、「傘」はない。"), key("雨だが傘はない…！"));
        assert_eq!(key("Well, it's a well-known fact."), key("Well — it’s a “well known” fact!"));
        assert!(key("It rose 3.5%.") != key("It rose 35%.") && key("It is -5.") != key("It is 5."));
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
            Dismissals::store(
                &folder.path().join("essay.md"),
                &Dismissal { rule: Rule::OffTopic, sentence: "x".into() },
                true
            )
            .is_err()
        );
        assert_eq!(fs::read_to_string(&path).unwrap(), "<<<<<<< ours");
    }

    #[test]
    fn comments_and_line_ends_outlive_a_dismissal_and_its_undoing() {
        let tables = "# Ours\nversion = 1 # keep\n\n# Agreed in class\n[[dismissed]]\nrule = 'off-topic' # why\nsentence = '雨だ。'\n# The end\n";
        let inline = "# Ours\ndismissed = [{ rule = 'off-topic', sentence = '雨だ。' }] # Agreed in class\n";
        for original in [tables, &tables.replace('\n', "\r\n"), inline] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join(FILE_NAME);
            fs::write(&path, original).unwrap();
            let store = |sentence: &str, dismissed: bool| {
                let dismissal = Dismissal { rule: Rule::OffTopic, sentence: sentence.into() };
                Dismissals::store(&folder.path().join("essay.md"), &dismissal, dismissed).unwrap();
                assert_eq!(load(folder.path()).covers(Rule::OffTopic, sentence), dismissed);
                fs::read_to_string(&path).unwrap()
            };
            assert!(store("\"雪\"だ。", true).contains("# Agreed in class"));
            assert_eq!(store("\"雪\"だ。", false).trim_end(), original.trim_end());
            assert!(store("雨だ。", false).contains("# Agreed in class"));
        }
    }

    #[cfg(unix)]
    #[test]
    fn the_file_is_as_private_as_the_most_private_essay_that_it_quotes() {
        use std::os::unix::fs::PermissionsExt;

        for modes in [&[0o600][..], &[0o644, 0o600], &[0o600, 0o644]] {
            let folder = tempfile::tempdir().unwrap();
            for &mode in modes {
                let essay = folder.path().join(format!("{mode}.md"));
                File::create(&essay).unwrap().set_permissions(fs::Permissions::from_mode(mode)).unwrap();
                let dismissal = Dismissal { rule: Rule::OffTopic, sentence: mode.to_string() };
                Dismissals::store(&essay, &dismissal, true).unwrap();
            }
            assert_eq!(
                fs::metadata(folder.path().join(FILE_NAME)).unwrap().permissions().mode() & 0o777,
                0o600
            );
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_link_out_of_the_folder_is_refused() {
        let (folder, outside) = (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
        std::os::unix::fs::symlink(outside.path(), folder.path().join(FILE_NAME)).unwrap();
        assert!(
            Dismissals::store(
                &folder.path().join("essay.md"),
                &Dismissal { rule: Rule::OffTopic, sentence: "x".into() },
                true
            )
            .is_err()
        );
        assert_eq!(fs::read_to_string(outside.path()).unwrap(), "");
    }
}
