//! The report on a folder: an index, a page for each essay, and a commented copy of each Word file.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::inputs::{NO_PROSE, Options, UNSUPPORTED};
use super::outputs::{self, INDEX, Output};
use super::report::Marked;
use super::{FAILURE, folders};
use crate::flow_map::index::{self, Entry};
use crate::messages::Locale;
use crate::prose::Format;
use crate::{feedback, files};

enum Outcome {
    Read { entry: Box<Entry>, locale: Locale, is_written: bool },
    Unread { reason: String, is_error: bool },
    Ignored,
}

struct Class<'a> {
    folder: &'a Path,
    output: &'a Path,
    options: &'a Options,
}

impl Class<'_> {
    fn name<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(self.folder).unwrap_or(path)
    }

    /// An essay, and the folders that may be what keeps it private.
    fn guards<'p>(&self, path: &'p Path) -> Vec<&'p Path> {
        path.ancestors().take(self.name(path).components().count() + 1).collect()
    }

    fn write(&self, name: &Path, kind: Output, bytes: &[u8], essay: &Path) -> Result<()> {
        let target = self.output.join(name);
        files::create_folder(target.parent().unwrap_or(self.output), self.folder)?;
        outputs::write(&target, kind, bytes, &self.guards(essay))
    }

    fn mark(&self, path: &Path) -> Result<Outcome> {
        if self.options.ignores(path)? {
            return Ok(Outcome::Ignored);
        }
        if Format::of_path(path).is_none() {
            return Ok(Outcome::Unread { reason: UNSUPPORTED.to_owned(), is_error: false });
        }
        let Some(input) = self.options.read(path)? else { return Ok(Outcome::Ignored) };
        if input.analysis.essay.is_empty() {
            return Ok(Outcome::Unread { reason: format!("it {NO_PROSE}"), is_error: false });
        }
        let (marked, name) = (Marked::new(&input), self.name(path));
        let mut entry = Entry::new(name, &input.analysis, &marked.remarks);
        let page = outputs::page_for(name);
        let paged = self.write(&page, Output::Report, marked.page().as_bytes(), path);
        let copied = (input.analysis.essay.syntax.format == Format::Docx)
            .then(|| self.write(name, Output::Copy, &marked.commented_copy()?, path));
        (entry.page, entry.has_copy) = (paged.is_ok().then_some(page), matches!(copied, Some(Ok(()))));
        let failures = [Some(paged), copied].into_iter().flatten().filter_map(Result::err);
        entry.notes.extend(failures.map(|error| format!("{error:#}")));
        let is_written = entry.notes.is_empty();
        entry
            .notes
            .extend(feedback::omissions(&input.analysis).map(|(_, message)| message.render(input.locale)));
        Ok(Outcome::Read { entry: Box::new(entry), locale: input.locale, is_written })
    }

    /// Every file that may be somebody's essay, and the errors met in looking.
    fn find(&self) -> Result<(Vec<PathBuf>, Vec<anyhow::Error>)> {
        let (folder, output) = (fs::canonicalize(self.folder)?, fs::canonicalize(self.output).ok());
        ensure!(
            !output.as_ref().is_some_and(|output| folder.starts_with(output)),
            "the essays are in the output folder; name another"
        );
        let is_in_output = |path: &PathBuf| {
            output.as_ref().is_some_and(|output| folder.join(self.name(path)).starts_with(output))
        };
        let (mut paths, mut errors) = (Vec::new(), Vec::new());
        for found in files::walk(self.folder, |path| folders::may_be_handed_in(self.folder, path)) {
            found.map_or_else(|error| errors.push(error), |path| paths.push(path));
        }
        ensure!(
            Output::at(&self.output.join(INDEX)) == Some(Output::Index) || !paths.iter().any(is_in_output),
            "{} holds files of the class; name a new folder for the output",
            self.output.display()
        );
        paths.retain(|path| !is_in_output(path));
        ensure!(!paths.is_empty(), "{} has no documents to check", self.folder.display());
        Ok((paths, errors))
    }

    fn mark_all(&self, paths: &[PathBuf]) -> Vec<Outcome> {
        let done = AtomicUsize::new(0);
        let mark = |path: &PathBuf| {
            let outcome = self.mark(path).unwrap_or_else(|error| {
                // The outermost cause only names the file.
                let causes = error.chain().skip(usize::from(error.chain().len() > 1));
                Outcome::Unread {
                    reason: Vec::from_iter(causes.map(|cause| cause.to_string())).join(": "),
                    is_error: true,
                }
            });
            let said: String = match &outcome {
                Outcome::Read { entry, .. } => entry.notes.iter().flat_map(|note| [": ", note]).collect(),
                Outcome::Unread { reason, .. } => format!(": not read: {reason}"),
                Outcome::Ignored => ": ignored".to_owned(),
            };
            let count = done.fetch_add(1, Ordering::Relaxed) + 1;
            self.options.progress.note(&format!(
                "[{count}/{}] {}{said}",
                paths.len(),
                self.name(path).display()
            ));
            outcome
        };
        self.options.progress.expect(paths.iter().filter(|path| Format::of_path(path).is_some()));
        let outcomes = paths.par_iter().map(mark).collect();
        self.options.progress.hide();
        outcomes
    }
}

pub fn run(folder: &Path, output: &Path, options: &Options) -> Result<ExitCode> {
    let (class, index_path) = (Class { folder, output, options }, output.join(INDEX));
    let (_model, (paths, errors)) = (options.hold_model()?, class.find()?);
    let title = fs::canonicalize(folder)?.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let write_index =
        |page: String, guards: &[&Path]| outputs::write(&index_path, Output::Index, page.as_bytes(), guards);
    outputs::refuse_to_replace_a_document(&index_path)?;
    files::create_folder(output, folder).with_context(|| format!("cannot write {}", output.display()))?;
    if !index_path.exists() {
        // Marks the folder as output, even if this run is interrupted.
        write_index(index::render(&title, &[], &[], Locale::English), &[folder])?;
    }
    errors.iter().for_each(super::complain);
    let mut unread: Vec<_> = errors.iter().map(|error| (folder.to_owned(), format!("{error:#}"))).collect();
    let (mut entries, mut in_japanese, mut failed) = (Vec::new(), 0, !errors.is_empty());
    for (path, outcome) in paths.iter().zip(class.mark_all(&paths)) {
        match outcome {
            Outcome::Read { entry, locale, is_written } => {
                entries.push(*entry);
                in_japanese += usize::from(locale == Locale::Japanese);
                failed |= !is_written;
            }
            Outcome::Unread { reason, is_error } => {
                unread.push((class.name(path).to_owned(), reason));
                failed |= is_error;
            }
            Outcome::Ignored => {}
        }
    }
    let locale = if 2 * in_japanese > entries.len() { Locale::Japanese } else { Locale::English };
    let guards: Vec<&Path> = paths.iter().flat_map(|path| class.guards(path)).collect();
    write_index(index::render(&title, &entries, &unread, locale), &guards)?;
    super::note(&format!(
        "Read: {}. Not read: {}. Open {}",
        entries.len(),
        unread.len(),
        index_path.display()
    ));
    Ok(ExitCode::from(FAILURE * u8::from(failed || entries.is_empty())))
}
