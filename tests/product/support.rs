use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use tsunagari::analysis::Analysis;
use tsunagari::project::Project;
use tsunagari::prose::{Format, Prose};

pub const BINARY: &str = env!("CARGO_BIN_EXE_tsunagari");
pub const JAPANESE: &str = include_str!("../../samples/library.md");
pub const ENGLISH: &str = include_str!("../../samples/bicycles.md");
pub const STRAY: &str = "サッカーの試合では、後半に交代した選手が決勝のゴールを決めた。";

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 300,
        ..Config::default()
    }
}

pub fn analyse(text: &str, format: Format) -> Analysis {
    Analysis::once(text.to_owned(), format, &Project::default()).unwrap()
}

pub fn sentences(prose: &Prose) -> Vec<String> {
    (0..prose.sentences.len()).map(|index| prose.text(index).to_owned()).collect()
}

/// A sample's paragraphs, as lists of sentences.
pub fn paragraphs(sample: &str) -> Vec<Vec<String>> {
    let prose = Prose::parse(sample, Format::Markdown.into());
    prose.paragraphs().map(|paragraph| sentences(&prose)[paragraph].to_vec()).collect()
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path().join(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(arguments.split(' ')).current_dir(self.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn pipe(&self, arguments: &str, input: &str) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
        Run {
            code: status.code().unwrap(),
            out: String::from_utf8(stdout).unwrap(),
            err: String::from_utf8(stderr).unwrap(),
        }
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, "")
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn rows(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn fails_with(&self, cause: &str) {
        assert!(self.code == 2 && self.err.contains(cause), "{self:?}");
    }
}

pub fn docx(body: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("word/document.xml", zip::write::SimpleFileOptions::default()).unwrap();
    write!(archive, r#"<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>"#).unwrap();
    archive.finish().unwrap().into_inner()
}
