//! The commands that lenses and actions carry, and their arguments.

use std::cell::LazyCell;

use anyhow::{Context, Result};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp_server::ls_types::{self as lsp, Command, TextEdit, Uri};

use super::view::View;
use crate::analysis::Report;
use crate::config::Rule;
use crate::edits;
use crate::essay::Essay;
use crate::language::{combine, word_key};
use crate::messages::Message;
use crate::text::{Edit, excerpt};

pub const NAMES: [&str; 8] = [
    "tsunagari.applyAdvice",
    "tsunagari.applyFix",
    "tsunagari.dismiss",
    "tsunagari.dismissed",
    "tsunagari.divide",
    "tsunagari.flowMap",
    "tsunagari.passage",
    "tsunagari.review",
];

/// A command's name, and its one argument less the document's `uri`.
#[derive(Serialize, Deserialize)]
#[serde(tag = "command", content = "argument")]
pub enum Call {
    #[serde(rename = "tsunagari.applyAdvice")]
    ApplyAdvice { rule: Rule, joints: Vec<Joint> },
    #[serde(rename = "tsunagari.applyFix")]
    ApplyFix { version: i32, edits: Vec<TextEdit> },
    #[serde(rename = "tsunagari.dismiss")]
    Dismiss { rule: Rule, sentence: String, dismissed: bool },
    #[serde(rename = "tsunagari.dismissed")]
    Dismissed {},
    #[serde(rename = "tsunagari.divide")]
    Divide { range: lsp::Range, count: Option<usize> },
    #[serde(rename = "tsunagari.flowMap")]
    FlowMap {},
    #[serde(rename = "tsunagari.passage")]
    Passage { range: lsp::Range },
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

    pub fn into_command(self, view: &View, title: &Message) -> Command {
        let mut call = json!(self);
        call["argument"]["uri"] = json!(view.uri);
        Command::new(
            view.title(title),
            call["command"].as_str().unwrap_or_default().to_owned(),
            Some(vec![call["argument"].take()]),
        )
    }
}

/// Named by the sentences on its two sides, since the text may change before a lens is run.
#[derive(Serialize, Deserialize)]
pub struct Joint {
    key: u32,
    offset: usize,
}

fn joint_key(essay: &Essay, index: usize) -> u32 {
    combine(word_key(essay.prose.text(index - 1)), word_key(essay.prose.text(index)))
}

/// The sentence after each joint. One that has moved is found only if no other is like it.
fn find_joints(essay: &Essay, joints: &[Joint]) -> Option<Vec<usize>> {
    let unique = LazyCell::new(|| {
        let mut unique: HashMap<u32, Option<usize>> = HashMap::default();
        for index in 1..essay.len() {
            unique.entry(joint_key(essay, index)).and_modify(|known| *known = None).or_insert(Some(index));
        }
        unique
    });
    let find = |&Joint { key, offset }: &Joint| {
        let is_it =
            |&index: &usize| index > 0 && essay.span(index).start == offset && joint_key(essay, index) == key;
        essay.prose.at(offset).filter(is_it).or_else(|| *unique.get(&key)?)
    };
    joints.iter().map(find).collect()
}

/// `None` if the advice no longer applies, and no edits if it has been taken already.
pub fn advised_edits(essay: &Essay, rule: Rule, joints: &[Joint]) -> Option<Vec<Edit>> {
    let (mut sentences, is_join) = (find_joints(essay, joints)?, rule == Rule::ParagraphJoin);
    sentences.retain(|&index| essay.marks(index).opens_paragraph == is_join);
    let can_break = || {
        sentences.is_sorted_by(|a, b| a < b)
            && sentences.iter().all(|&index| edits::can_open_paragraph(essay, index))
    };
    match sentences[..] {
        [] => Some(Vec::new()),
        [index] if is_join => edits::join(essay, index),
        _ => can_break().then(|| edits::new_paragraphs(essay, &sentences)).filter(|edits| !edits.is_empty()),
    }
}

/// Takes several pieces of advice, all of one rule.
pub fn apply_advice(view: &View, reports: &[&Report], title: &Message) -> Command {
    let essay = &view.analysis.essay;
    let joint = |report: &&Report| Joint {
        key: joint_key(essay, report.sentence),
        offset: essay.span(report.sentence).start,
    };
    Call::ApplyAdvice { rule: reports[0].finding.rule, joints: reports.iter().map(joint).collect() }
        .into_command(view, title)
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
