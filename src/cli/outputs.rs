//! `--output essay.odt` is a slip that would cost the essay, so only our own files are replaced.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::flow_map;

const TELLING_BYTES: u64 = 16_000;
/// A safetensors archive starts with its header's length, and then the header.
const MODEL_HEADER: &[u8] = br#"{"__metadata__":{"tsunagari":"#;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Report,
    Model,
}

impl Output {
    /// What a file is, if we wrote it.
    pub fn at(path: &Path) -> Option<Self> {
        let mut start = Vec::new();
        path.is_file().then(|| File::open(path))?.ok()?.take(TELLING_BYTES).read_to_end(&mut start).ok()?;
        if start.get(size_of::<u64>()..)?.starts_with(MODEL_HEADER) {
            return Some(Self::Model);
        }
        flow_map::is_page(&String::from_utf8_lossy(&start)).then_some(Self::Report)
    }
}

pub fn refuse_to_replace_a_document(output: &Path) -> Result<()> {
    ensure!(
        !output.exists() || Output::at(output).is_some(),
        "{} is not a report or a model that Tsunagari wrote, and will not be overwritten",
        output.display()
    );
    Ok(())
}
