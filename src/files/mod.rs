//! Reading and writing users' files.

mod docx;
mod encoding;
mod write;

pub use docx::{Comment, is_untouched_copy};
pub use write::{create_folder, write_atomically, write_quoting};

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE};

use crate::prose::Format;

pub const LARGEST_DOCUMENT_BYTES: usize = 20_000_000;

pub fn read_limited(reader: impl Read, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= limit, "it is larger than the limit of {} MB", limit / 1_000_000);
    Ok(bytes)
}

/// For paths that settings name: a pipe or a device there could block for ever.
pub fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>> {
    ensure!(fs::metadata(path)?.is_file(), "it is not a regular file");
    read_limited(File::open(path)?, limit)
}

/// With `..` taken out, so that its ancestors are the folders that really hold it.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let resolved = path.parent().and_then(|folder| fs::canonicalize(folder).ok()).zip(path.file_name());
    Ok(resolved.map(|(folder, name)| folder.join(name)).unwrap_or(path))
}

/// The files below a folder that `wanted` accepts, in order, less hidden and git-ignored ones.
/// A broken link is among them, so that it fails to open instead of going unnoticed.
pub fn walk(folder: &Path, wanted: impl Fn(&Path) -> bool) -> impl Iterator<Item = Result<PathBuf>> {
    ignore::WalkBuilder::new(folder).sort_by_file_name(Ord::cmp).build().filter_map(
        move |entry| match entry {
            Ok(entry) => ((entry.path().is_file() || !entry.path().exists()) && wanted(entry.path()))
                .then(|| Ok(entry.into_path())),
            Err(error) => Some(Err(error.into())),
        },
    )
}

/// A document's text, and how it was saved.
pub struct Decoded {
    /// With its BOM, if it had one.
    pub text: String,
    encoding: &'static Encoding,
    original: Vec<u8>,
}

impl Decoded {
    pub fn read(path: &Path, format: Format, encoding: Option<&'static Encoding>) -> Result<Self> {
        Self::new(read_limited(File::open(path)?, LARGEST_DOCUMENT_BYTES)?, format, encoding)
    }

    pub fn new(original: Vec<u8>, format: Format, encoding: Option<&'static Encoding>) -> Result<Self> {
        if format == Format::Docx {
            return Ok(Self { text: docx::paragraphs(&original)?, encoding: UTF_8, original });
        }
        let encoding = encoding.unwrap_or_else(|| encoding::detect(&original));
        let (text, malformed) = encoding.decode_without_bom_handling(&original);
        // Editors shift to JIS-Roman for plain ASCII, though it has ¥ and ‾ in place of \ and ~.
        let text =
            if encoding == ISO_2022_JP { text.replace('¥', "\\").replace('‾', "~").into() } else { text };
        if text.contains('\0') {
            bail!(
                "it is a binary file, not text (for UTF-16 with no byte order mark, pass --encoding utf-16le)"
            );
        }
        if malformed {
            let (line, column) = encoding::first_error(&original, encoding).unwrap_or_default();
            bail!(
                "it is not valid {} at line {line}, column {column}; repair it there, or name its encoding with --encoding",
                encoding.name()
            );
        }
        Ok(Self { text: text.into_owned(), encoding, original })
    }

    /// A copy of the .docx that this was read from.
    pub fn with_comments(&self, comments: &[Comment]) -> Result<Vec<u8>> {
        docx::with_comments(&self.original, comments)
    }

    pub fn is_unchanged(&self, path: &Path) -> bool {
        read_bytes(path, LARGEST_DOCUMENT_BYTES).is_ok_and(|bytes| bytes == self.original)
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        match self.encoding {
            encoding if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            encoding => encoding.encode(text).0.into_owned(),
        }
    }

    /// An edited text as bytes in the same encoding, provided that the rest keeps its exact bytes.
    pub fn saved_as(&self, edited: &str) -> Result<Vec<u8>> {
        let bytes = self.encode(edited);
        let survives = self.encode(&self.text) == self.original
            && self.encoding.decode_without_bom_handling(&bytes).0 == edited;
        ensure!(
            survives,
            "saving it again as {} would change other bytes, so it was left alone",
            self.encoding.name()
        );
        Ok(bytes)
    }
}
