//! Finds the documents in a folder, including those that cannot be read.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::outputs::Output;
use crate::files;
use crate::prose::Format;

const WORD_PROCESSORS: &str = "pdf doc docm dot dotx odt fodt ott rtf pages epub jtd wpd wps xps gdoc";
/// Given by name, these are read as plain text.
const OTHER_MARKUP: &str = "rst adoc asciidoc org textile wiki mdown mkd rnw html htm xhtml ipynb";

fn has_extension(path: &Path, extensions: &str) -> bool {
    path.extension().is_some_and(|own| extensions.split(' ').any(|known| own.eq_ignore_ascii_case(known)))
}

pub fn is_unreadable(path: &Path) -> bool {
    has_extension(path, WORD_PROCESSORS)
}

fn is_document(path: &Path) -> bool {
    // Word keeps a lock file, ~$name.docx, beside a document that is open.
    !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"~$"))
        && (Format::of_path(path).is_some()
            || is_unreadable(path)
            || has_extension(path, OTHER_MARKUP) && Output::at(path).is_none())
}

#[derive(Default)]
pub struct Found {
    pub documents: Vec<Result<PathBuf>>,
    /// In formats that we do not read.
    pub unread: Vec<PathBuf>,
}

impl Found {
    pub fn add(&mut self, path: &Path) {
        if !path.is_dir() {
            return self.documents.push(Ok(path.to_owned()));
        }
        let known = self.documents.len();
        for entry in files::walk(path, is_document) {
            match entry {
                Ok(file) if Format::of_path(&file).is_none() => self.unread.push(file),
                entry => self.documents.push(entry),
            }
        }
        if self.documents.len() == known {
            self.documents.push(Err(anyhow!("{} has no documents to check", path.display())));
        }
    }
}
