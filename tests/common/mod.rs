//! What `tests/product` and `tests/library` share.
#![allow(dead_code, reason = "each of the two uses only a part")]

pub mod client;

use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};
use tsunagari::prose::{Format, Prose};

/// Each has one overlong paragraph, and one fault that an exact rule finds: a repeated sentence.
pub const JAPANESE: &str = include_str!("../fixtures/library.md");
pub const ENGLISH: &str = include_str!("../fixtures/bicycles.md");
/// The fault in `JAPANESE`, at line 5, column 70.
pub const REPEAT: &str = "つまり図書館では、だれでも無料で本を読むことができる。";

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 300,
        ..Config::default()
    }
}

pub fn sentences(prose: &Prose) -> Vec<String> {
    (0..prose.sentences.len()).map(|index| prose.text(index).to_owned()).collect()
}

/// A fixture's paragraphs, as lists of sentences.
pub fn paragraphs(sample: &str) -> Vec<Vec<String>> {
    let prose = Prose::parse(sample, Format::Markdown.into());
    prose.paragraphs().map(|paragraph| sentences(&prose)[paragraph].to_vec()).collect()
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A temporary folder, inside another that can hold settings for it.
pub struct Folder {
    path: PathBuf,
    _outer: tempfile::TempDir,
}

impl Folder {
    pub fn under_settings(settings: &str) -> Self {
        let outer = tempfile::tempdir().unwrap();
        let path = outer.path().join("folder");
        std::fs::create_dir(&path).unwrap();
        std::fs::write(outer.path().join("tsunagari.toml"), settings).unwrap();
        Self { path, _outer: outer }
    }

    pub fn with_defaults() -> Self {
        Self::under_settings("")
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path.join(name)).unwrap()
    }
}
