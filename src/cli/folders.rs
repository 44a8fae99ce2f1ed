//! Finds the documents in a folder, including those that cannot be read.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::outputs::{self, INDEX, Output};
use crate::prose::Format;
use crate::{config, files};

const WORD_PROCESSORS: &str = "pdf doc docm dot dotx odt fodt ott rtf pages epub jtd wpd wps xps gdoc";
/// Given by name, these are read as plain text.
const OTHER_MARKUP: &str = "rst adoc asciidoc org textile wiki mdown mkd rnw html htm xhtml ipynb";

fn has_extension(path: &Path, extensions: &str) -> bool {
    path.extension().is_some_and(|own| extensions.split(' ').any(|known| own.eq_ignore_ascii_case(known)))
}

pub fn is_unreadable(path: &Path) -> bool {
    has_extension(path, WORD_PROCESSORS)
}

/// A commented copy in an earlier report's folder below `root`, edited since or not.
fn is_handed_back(root: &Path, path: &Path) -> bool {
    let mut folders = path.ancestors().skip(1).take_while(|&folder| folder != root);
    Output::at(&outputs::page_for(path)).is_some()
        && folders.any(|folder| Output::at(&folder.join(INDEX)) == Some(Output::Index))
}

/// Anything but our own files and the system's. A photograph of an essay must not go unmentioned.
pub fn may_be_handed_in(root: &Path, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // Word keeps a lock file, ~$name.docx, beside a document that is open.
    !name.starts_with("~$")
        && ![config::FILE_NAME, "Thumbs.db", "desktop.ini"].contains(&&*name)
        && (Format::of_path(path).is_some() || Output::at(path).is_none())
        && !is_handed_back(root, path)
}

fn is_document(path: &Path) -> bool {
    Format::of_path(path).is_some() || is_unreadable(path) || has_extension(path, OTHER_MARKUP)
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
        for entry in files::walk(path, |file| is_document(file) && may_be_handed_in(path, file)) {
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
