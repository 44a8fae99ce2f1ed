//! From the paths on the command line to analysed documents.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;
use rayon::prelude::*;
use ropey::Rope;
use serde_json::{Value, json};

use super::folders::{self, Found};
use super::includes::Follower;
use super::progress::Progress;
use crate::analysis::{Analysis, Report};
use crate::config::{Depth, LanguageChoice, Sensitivity};
use crate::feedback;
use crate::files::{self, Decoded, LARGEST_DOCUMENT_BYTES};
use crate::messages::{Locale, Message};
use crate::model::Models;
use crate::project::{Layers, Project};
use crate::prose::Format;
use crate::text::{BOM, PositionEncoding};

const STANDARD_INPUT: &str = "-";
pub const UNSUPPORTED: &str = "its format is not supported; save it as .docx, .md or .txt";
pub const NO_PROSE: &str = "has no sentences of Japanese or English prose";
/// Files analysed side by side before their output is written.
const FILES_AT_ONCE: usize = 32;

/// Flags that override `tsunagari.toml`.
#[derive(clap::Args)]
#[group(id = "options")]
pub struct Options {
    /// `default`, `paper`, or the path of a model file
    #[arg(long)]
    model: Option<String>,
    /// How readily the model warns
    #[arg(long, value_enum)]
    sensitivity: Option<Sensitivity>,
    /// quick uses the small network alone; close, the default, also reads with the encoder
    #[arg(long, value_enum)]
    depth: Option<Depth>,
    /// The language of the text
    #[arg(long, value_enum)]
    language: Option<LanguageChoice>,
    /// The language of messages
    #[arg(long, value_enum)]
    locale: Option<LanguageChoice>,
    /// The markup, if the file's name does not tell
    #[arg(long, value_enum)]
    input_format: Option<Format>,
    /// The encoding, such as shift_jis or utf-16le, instead of detecting it
    #[arg(long, value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    #[arg(skip)]
    pub progress: Progress,
}

fn encoding(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).context("it is not the name of an encoding")
}

pub struct Input {
    /// As it was given.
    pub path: PathBuf,
    pub decoded: Decoded,
    pub analysis: Analysis,
    pub locale: Locale,
    /// Nothing said what its format is, so it was read as plain text.
    pub format_is_assumed: bool,
    lines: Rope,
}

impl Input {
    pub fn name(&self) -> std::borrow::Cow<'_, str> {
        self.path.to_string_lossy()
    }

    /// What was not checked, which must not pass for clean.
    pub fn omissions(&self) -> Vec<String> {
        let (essay, name) = (&self.analysis.essay, self.name());
        let notice = |(offset, message): (usize, Message)| {
            format!("{name}:{}: {}", self.line_and_column(offset).0, message.render(self.locale))
        };
        let nothing = essay.is_empty().then(|| format!("{name}: nothing to check: it {NO_PROSE}"));
        feedback::omissions(&self.analysis).map(notice).chain(nothing).collect()
    }

    pub fn is_standard_input(&self) -> bool {
        self.path == Path::new(STANDARD_INPUT)
    }

    /// Counting from 1, in characters. In a .docx, the line is the paragraph.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let position = PositionEncoding::Utf32.position(&self.lines, offset);
        let bom = position.line == 0 && position.column > 0 && self.decoded.text.starts_with(BOM);
        (position.line + 1, position.column + 1 - usize::from(bom))
    }

    /// The keys that a finding and a place to reread both have.
    pub fn json(&self, report: &Report) -> Value {
        let (finding, span) = (&report.finding, self.analysis.span(report));
        let (line, column) = self.line_and_column(span.start);
        json!({
            "path": self.name(), "start": span.start, "end": span.end, "line": line, "column": column,
            "rule": finding.rule, "message": finding.message.render(self.locale),
            "excerpt": self.analysis.essay.prose.text(report.sentence),
        })
    }
}

impl Options {
    fn layers(&self) -> Result<Layers> {
        let model = match self.model.as_deref() {
            Some(path) if !matches!(path, "default" | "paper") => {
                Some(std::path::absolute(path)?.to_string_lossy().into_owned())
            }
            name => name.map(str::to_owned),
        };
        let flags = json!({ "model": model, "sensitivity": self.sensitivity, "depth": self.depth, "language": self.language, "locale": self.locale });
        Ok(Layers { flags, ..Layers::default() })
    }

    /// `None` if the settings say to ignore the file.
    fn project(&self, path: &Path) -> Result<Option<Project>> {
        let absolute = files::absolute(path)?;
        let mut project = Project::default();
        project.refresh(absolute.parent(), &self.layers()?)?;
        Ok((!project.ignores(&absolute)).then_some(project))
    }

    /// `None` if the settings say to ignore the file.
    pub fn read(&self, path: &Path) -> Result<Option<Input>> {
        let Some(project) = self.project(path)? else { return Ok(None) };
        let piped = path == Path::new(STANDARD_INPUT);
        let known = self.input_format.or(Format::of_path(path));
        let format = known.unwrap_or(Format::Plain);
        let read = || -> Result<Input> {
            ensure!(known.is_some() || !folders::is_unreadable(path), UNSUPPORTED);
            let decoded = if piped {
                Decoded::new(files::read_limited(io::stdin(), LARGEST_DOCUMENT_BYTES)?, format, self.encoding)
            } else {
                Decoded::read(path, format, self.encoding)
            }?;
            let quick = Analysis::new(decoded.text.clone(), format, &project, None, &AtomicBool::new(false))?;
            let analysis = self.progress.settle(quick, path);
            Ok(Input {
                path: path.to_owned(),
                lines: Rope::from(decoded.text.as_str()),
                locale: analysis.locale(None),
                format_is_assumed: known.is_none(),
                decoded,
                analysis,
            })
        };
        read().map(Some).with_context(|| format!("cannot check {}", path.display()))
    }

    pub fn read_named(&self, path: &Path) -> Result<Input> {
        self.read(path)?.context("the `ignore` setting covers this file")
    }

    pub fn ignores(&self, path: &Path) -> Result<bool> {
        Ok(self.project(path)?.is_none())
    }

    /// Holds a model file in memory for a whole run, and reports a broken one once.
    pub fn hold_model(&self) -> Result<Option<Models>> {
        self.model.as_deref().map(|name| Models::named(name, &std::env::current_dir()?)).transpose()
    }

    /// Hands what `work` makes of each document to `emit`, in order. A document that fails is
    /// reported, and the rest go on. Returns whether any failed.
    pub fn for_each<T: Send>(
        &self,
        paths: &[PathBuf],
        work: impl Fn(&Input) -> Result<T> + Sync,
        mut emit: impl FnMut(T) -> Result<()>,
    ) -> Result<bool> {
        ensure!(
            !paths.is_empty() || !io::stdin().is_terminal(),
            "name some files or folders, or pipe text in"
        );
        let _model = self.hold_model()?;
        let mut found = Found::default();
        paths.iter().for_each(|path| found.add(path));
        found.documents.extend(paths.is_empty().then(|| Ok(STANDARD_INPUT.into())));
        for path in found.unread.iter().filter(|path| !matches!(self.project(path), Ok(None))) {
            super::note(&format!("{}: not read: {UNSUPPORTED}", path.display()));
        }
        let found = Follower::expand(found.documents, self.encoding);
        found.notes.iter().for_each(|note| super::note(note));
        self.progress.expect(found.documents.iter().flatten());
        let (mut found, mut complaints) =
            (found.documents.into_iter().peekable(), foldhash::HashSet::default());
        while found.peek().is_some() {
            let batch: Vec<Result<PathBuf>> = found.by_ref().take(FILES_AT_ONCE).collect();
            let done: Vec<Result<Option<T>>> = batch
                .into_par_iter()
                .map(|path| self.read(&path?)?.as_ref().map(&work).transpose())
                .collect();
            self.progress.hide();
            for result in done {
                match result {
                    Ok(output) => output.map_or(Ok(()), &mut emit)?,
                    Err(error) if complaints.insert(format!("{error:#}")) => super::complain(&error),
                    Err(_) => {}
                }
            }
        }
        Ok(!complaints.is_empty())
    }
}
