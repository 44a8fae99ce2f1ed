//! Follows a LaTeX or Typst main file to the files that it brings in.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use encoding_rs::Encoding;
use foldhash::HashSet;

use crate::files::Decoded;
use crate::prose::{Format, Prose};

pub struct Follower {
    encoding: Option<&'static Encoding>,
    /// Files that will be checked, and those of them whose includes have been looked for.
    listed: HashSet<PathBuf>,
    followed: HashSet<PathBuf>,
    pub documents: Vec<Result<PathBuf>>,
    pub notes: Vec<String>,
}

impl Follower {
    /// The documents, each followed by those that it brings in and that are not listed already.
    pub fn expand(documents: Vec<Result<PathBuf>>, encoding: Option<&'static Encoding>) -> Self {
        let listed = documents.iter().flatten().filter_map(|path| fs::canonicalize(path).ok()).collect();
        let mut follower =
            Self { encoding, listed, followed: HashSet::default(), documents: Vec::new(), notes: Vec::new() };
        for document in documents {
            let main = document.as_ref().ok().cloned();
            follower.documents.push(document);
            main.and_then(|main| follower.follow(&main));
        }
        follower
    }

    /// The paths that a file names, from the working folder. A file that cannot be read is reported later.
    fn named_by(&mut self, file: &Path, main: &Path, format: Format) -> Option<Vec<PathBuf>> {
        let real =
            fs::canonicalize(file).ok().filter(|real| real.is_file() && !self.followed.contains(real))?;
        let text = Decoded::read(file, format, self.encoding).ok()?.text;
        // A LaTeX chapter's paths start from its main file's folder, which it does not name.
        if format == Format::Latex && file == main && !text.contains("\\begin{document}") {
            return None;
        }
        self.followed.insert(real);
        let (root, own) = (main.parent()?, file.parent()?);
        let resolve = |path: &str| match (format, path.strip_prefix('/')) {
            (Format::Typst, Some(from_root)) => root.join(from_root),
            (Format::Typst, None) => own.join(path),
            _ => root.join(path),
        };
        Some(
            Prose::parse(&text, format.into())
                .includes
                .iter()
                .map(|include| resolve(&include.path))
                .collect(),
        )
    }

    fn follow(&mut self, main: &Path) -> Option<()> {
        let format =
            Format::of_path(main).filter(|format| matches!(format, Format::Latex | Format::Typst))?;
        let tree = fs::canonicalize(std::path::absolute(main).ok()?.parent()?).ok()?;
        let mut waiting: Vec<PathBuf> = self.named_by(main, main, format)?.into_iter().rev().collect();
        while let Some(path) = waiting.pop() {
            match fs::canonicalize(&path) {
                // Figures and bibliographies are brought in too.
                _ if Format::of_path(&path) != Some(format) => {}
                Ok(real) if real.starts_with(&tree) && real.is_file() => {
                    waiting.extend(self.named_by(&path, main, format).into_iter().flatten().rev());
                    self.documents.extend(self.listed.insert(real).then_some(Ok(path)));
                }
                _ => self.notes.push(format!(
                    "{}: not read: it is no file inside the folder of {}",
                    path.display(),
                    main.display()
                )),
            }
        }
        Some(())
    }
}
