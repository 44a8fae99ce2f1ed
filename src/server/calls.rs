//! The commands that lenses and actions carry, and their arguments.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp_server::ls_types::{self as lsp, Command, Uri};

use super::view::View;
use crate::analysis::Report;
use crate::config::Rule;
use crate::essay::Essay;
use crate::language::{combine, word_key};
use crate::messages::Message;
use crate::text::excerpt;

pub const NAMES: [&str; 5] = [
    "tsunagari.applyAdvice",
    "tsunagari.dismiss",
    "tsunagari.divide",
    "tsunagari.flowMap",
    "tsunagari.review",
];

/// A command's name, and its one argument less the document's `uri`.
#[derive(Serialize, Deserialize)]
#[serde(tag = "command", content = "argument")]
pub enum Call {
    #[serde(rename = "tsunagari.applyAdvice")]
    ApplyAdvice { rule: Rule, joint: u32, offset: usize },
    #[serde(rename = "tsunagari.dismiss")]
    Dismiss { rule: Rule, sentence: String, dismissed: bool },
    #[serde(rename = "tsunagari.divide")]
    Divide { range: lsp::Range, count: Option<usize> },
    #[serde(rename = "tsunagari.flowMap")]
    FlowMap {},
    #[serde(rename = "tsunagari.review")]
    Review {
        #[serde(default)]
        hide: bool,
    },
}

impl Call {
    pub fn parse(name: &str, arguments: &[Value]) -> Result<(Uri, Self)> {
        let argument = arguments.first().context("the command needs one argument, an object with a `uri`")?;
        let call = Self::deserialize(json!({ "command": name, "argument": argument }))?;
        Ok((Uri::deserialize(&argument["uri"]).context("`uri` is missing or not valid")?, call))
    }

    fn into_command(self, view: &View, title: &Message) -> Command {
        let mut call = json!(self);
        call["argument"]["uri"] = json!(view.uri);
        Command::new(
            view.title(title),
            call["command"].as_str().unwrap_or_default().to_owned(),
            Some(vec![call["argument"].take()]),
        )
    }
}

/// Names a joint by the sentences on its two sides, since the text may change before a lens is run.
fn joint_key(essay: &Essay, index: usize) -> u32 {
    combine(word_key(essay.prose.text(index - 1)), word_key(essay.prose.text(index)))
}

pub fn find_joint(essay: &Essay, joint: u32, offset: usize) -> Option<usize> {
    let matches = |index: &usize| *index > 0 && joint_key(essay, *index) == joint;
    essay.prose.at(offset).filter(|&index| essay.span(index).start == offset).filter(matches).or_else(|| {
        let mut found = (1..essay.len()).filter(matches);
        found.next().filter(|_| found.next().is_none())
    })
}

pub fn apply_advice(view: &View, report: &Report) -> Command {
    let (essay, index) = (&view.analysis.essay, report.sentence);
    Call::ApplyAdvice {
        rule: report.finding.rule,
        joint: joint_key(essay, index),
        offset: essay.span(index).start,
    }
    .into_command(view, &report.finding.message)
}

pub fn dismiss(view: &View, report: &Report, dismissed: bool) -> Command {
    let (rule, sentence) = (report.finding.rule, view.analysis.essay.prose.text(report.sentence));
    let opening = excerpt(sentence, 16);
    let title = match (dismissed, rule.is_advice()) {
        (true, false) => Message::new("dismiss-warning"),
        (true, true) => Message::new("dismiss-advice").with("opening", opening),
        (false, _) => Message::new("undo-dismissal").with("opening", opening),
    };
    Call::Dismiss { rule, sentence: sentence.to_owned(), dismissed }.into_command(view, &title)
}

pub fn toggle_review(view: &View) -> Command {
    let hide = !view.review.is_empty();
    Call::Review { hide }
        .into_command(view, &if hide { Message::new("review-hide") } else { Message::new("review-show") })
}
