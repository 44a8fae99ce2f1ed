//! Analyses and servers that run on supplied scorers.

use serde_json::{Value, json};

use super::common::client::Client;
use super::common::{JAPANESE, REPEAT};
use super::scorers::{Quick, STRAY};
use crate::analysis::{Analysis, Report};
use crate::messages::Locale;
use crate::project::{Layers, Project};
use crate::prose::Format;
use crate::scores::Scores;
use crate::scoring::Scorers;
use crate::{fixes, server, text};

pub const URI: &str = "untitled:essay";

/// The Japanese fixture, with a learned fault in place of its exact one.
pub fn with_stray() -> String {
    JAPANESE.replace(REPEAT, STRAY)
}

pub fn project(scorers: Scorers, settings: Value) -> Project {
    let mut project = Project::default();
    project.refresh(None, &Layers { flags: settings, scorers: Some(scorers), ..Layers::default() }).unwrap();
    project
}

fn analyse_as(text: &str, format: Format, scorers: Scorers) -> Analysis {
    Analysis::once(text.to_owned(), format, &project(scorers, Value::Null)).unwrap()
}

pub fn analyse(text: &str, format: Format) -> Analysis {
    analyse_as(text, format, Quick::usual().alone())
}

pub fn analyse_by(scorers: Scorers, markdown: &str) -> Analysis {
    analyse_as(markdown, Format::Markdown, scorers)
}

pub fn all_scores(analysis: &Analysis) -> Vec<Scores> {
    (0..analysis.essay.len()).map(|index| analysis.scored.scores(index)).collect()
}

/// Each fix's title, and the text that it leaves.
pub fn fixed(analysis: &Analysis, report: &Report) -> Vec<(String, String)> {
    let outcome = |fix: fixes::Fix| {
        (fix.title.render(Locale::English), text::apply(&analysis.essay.source, &fix.edits))
    };
    fixes::of(analysis, report).into_iter().map(outcome).collect()
}

impl Client {
    /// The server runs on a thread of its own, until the client is dropped.
    pub fn scored_by(scorers: Scorers, mut initialize: Value) -> Self {
        let ((input, to_server), (from_server, output)) =
            (std::io::pipe().unwrap(), std::io::pipe().unwrap());
        let layers = Layers { scorers: Some(scorers), ..Layers::default() };
        std::thread::spawn(|| server::serve_on(input, output, layers));
        initialize.as_object_mut().unwrap().entry("capabilities").or_insert(json!({}));
        Self::over(to_server, from_server, initialize)
    }

    pub fn start_with(initialize: Value) -> Self {
        Self::scored_by(Quick::usual().alone(), initialize)
    }

    pub fn start() -> Self {
        Self::start_with(json!({}))
    }

    /// Takes in all that has been published so far. One queue carries every document's diagnostics.
    pub fn catch_up(&mut self) {
        // An old one may have been published again, and would answer too soon.
        self.open(&format!("untitled:barrier-{}", self.shown.len()), "");
    }

    /// The diagnostics on show once the close reading has finished, which the flow map waits for.
    pub fn settled(&mut self, uri: &str) -> Vec<Value> {
        self.command("flowMap", uri);
        self.catch_up();
        self.shown[uri].clone()
    }
}

pub fn codes(diagnostics: &[Value]) -> Vec<&str> {
    diagnostics.iter().map(|diagnostic| diagnostic["code"].as_str().unwrap_or("notice")).collect()
}
