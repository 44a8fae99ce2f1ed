//! `--output essay.odt` is a slip that would cost the essay, so only our own files are replaced.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::{files, flow_map};

pub const INDEX: &str = "index.html";
const TELLING_BYTES: u64 = 16_000;
/// A safetensors archive starts with its header's length, and then the header.
const MODEL_HEADER: &[u8] = br#"{"__metadata__":{"tsunagari":"#;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Report,
    Index,
    /// A Word file with our comments, which nobody has edited since.
    Copy,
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
        match String::from_utf8_lossy(&start) {
            start if flow_map::is_index(&start) => Some(Self::Index),
            start if flow_map::is_page(&start) => Some(Self::Report),
            start => (start.starts_with("PK") && files::is_untouched_copy(path)).then_some(Self::Copy),
        }
    }
}

pub fn refuse_to_replace_a_document(output: &Path) -> Result<()> {
    ensure!(
        !output.exists() || Output::at(output).is_some(),
        "{} was not written by Tsunagari, or has been edited since, and will not be overwritten",
        output.display()
    );
    Ok(())
}

/// The extension stays in the name, so that essay.md and essay.docx each have a page.
pub fn page_for(essay: &Path) -> PathBuf {
    essay.with_added_extension("html")
}

/// Writes a page or a copy that quotes these documents.
pub fn write(output: &Path, kind: Output, bytes: &[u8], quoted: &[&Path]) -> Result<()> {
    refuse_to_replace_a_document(output)?;
    let (replaced, name) = (Output::at(output), output.display());
    ensure!(replaced != Some(Output::Model), "{name} is a model, and will not be overwritten");
    ensure!(
        replaced != Some(Output::Copy) || kind == Output::Copy,
        "{name} is a Word file, and will not be overwritten"
    );
    let is_output = |document: &&Path| same_file::is_same_file(output, document).unwrap_or(false);
    ensure!(!quoted.iter().any(is_output), "the output is the document itself");
    files::write_quoting(output, bytes, quoted)
}
