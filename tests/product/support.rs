//! Runs the binary. Unless a test asks for the defaults, no warning depends on the shipped weights.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tsunagari::prose::Format;
use tsunagari::{Analysis, Project};

pub use crate::common::client::{Client, range, uri};
pub use crate::common::*;

pub const BINARY: &str = env!("CARGO_BIN_EXE_tsunagari");
/// Settings under which only the exact rules warn.
pub const EXACT: &str =
    "depth = 'quick'\nrules.off-topic = 'off'\nrules.misplaced = 'off'\nrules.missing-link = 'off'\n";

/// The quick reading.
pub fn analyse(text: &str, format: Format) -> Analysis {
    Analysis::once(text.to_owned(), format, &Project::default()).unwrap()
}

impl Client {
    pub fn start() -> Self {
        let mut command = Command::new(BINARY);
        command.args(["serve", "--stdio"]);
        Self::start_as(command, &toml::from_str(EXACT).unwrap())
    }

    pub fn start_as(mut command: Command, settings: &Value) -> Self {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let initialize = json!({ "capabilities": {}, "initializationOptions": settings });
        let mut client =
            Self::over(process.stdin.take().unwrap(), process.stdout.take().unwrap(), initialize);
        client.process = Some(process);
        client
    }
}

impl Folder {
    pub fn new() -> Self {
        Self::under_settings(EXACT)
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
