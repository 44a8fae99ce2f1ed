//! Commands. All run here, so that an editor with no plugin has them too.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::{self as lsp, Command, Uri};

use super::documents::{Document, Documents};
use super::view::View;
use crate::analysis::Report;
use crate::config::Rule;
use crate::essay::Essay;
use crate::language::{combine, word_key};
use crate::messages::Message;
use crate::project::{Dismissal, Dismissals};
use crate::rules::paragraph_break;
use crate::text::{Edit, Span, excerpt};
use crate::{fixes, flow_map};

pub const NAMES: [&str; 4] =
    ["tsunagari.applyAdvice", "tsunagari.dismiss", "tsunagari.divide", "tsunagari.flowMap"];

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

fn find_joint(essay: &Essay, joint: u32, offset: usize) -> Option<usize> {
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

/// The sentences in a selection, or the one under a cursor.
pub fn selection(view: &View, range: lsp::Range) -> Range<usize> {
    let (span, prose) = (view.span(range), &view.analysis.essay.prose);
    match prose.at(span.start) {
        Some(index) if span.len() < 2 => index..index + 1,
        _ if span.len() < 2 => 0..0,
        _ => prose.touching(Span::new(span.start + 1, span.end - 1)),
    }
}

/// A selection of several sentences, or else the paragraph around the one.
pub fn passage(view: &View, range: lsp::Range) -> Range<usize> {
    let selected = selection(view, range);
    if selected.len() == 1 { view.analysis.essay.prose.paragraph(selected.start) } else { selected }
}

async fn apply(client: &Client, document: &Document, view: &View, edits: Option<Vec<Edit>>) -> Result<Value> {
    let stale = || view.say(&Message::new("stale-advice"));
    let edits = edits.filter(|_| document.is_current(view)).with_context(stale)?;
    ensure!(client.apply_edit(view.workspace_edit(&edits)).await?.applied, stale());
    Ok(Value::Null)
}

pub async fn run(client: &Client, documents: &Documents, uri: &Uri, call: Call) -> Result<Value> {
    let document = documents.get(uri).context("the document is not open")?;
    let view = document.view().await.context("the document could not be checked")?;
    let essay = &view.analysis.essay;
    match call {
        Call::ApplyAdvice { rule, joint, offset } => {
            let make = if rule == Rule::ParagraphJoin { fixes::join } else { fixes::new_paragraph };
            let fix = find_joint(essay, joint, offset).and_then(|index| make(essay, index));
            apply(client, &document, &view, fix.map(|fix| fix.edits)).await
        }
        Call::Divide { range, count } => {
            let breaks = paragraph_break::propose(
                essay,
                passage(&view, range),
                count,
                &view.analysis.project.settings,
            )?;
            ensure!(!breaks.is_empty(), view.say(&Message::new("nothing-to-divide")));
            apply(client, &document, &view, Some(fixes::breaks(essay, &breaks))).await
        }
        Call::Dismiss { rule, sentence, dismissed } => {
            let dismissal = Dismissal { rule, sentence };
            match document.path.clone().filter(|_| document.folder().is_some()) {
                Some(path) => {
                    tokio::task::spawn_blocking(move || Dismissals::store(&path, &dismissal, dismissed))
                        .await??
                }
                None => document.dismiss_in_memory(dismissal, dismissed),
            }
            documents.refresh_all();
            Ok(Value::Null)
        }
        Call::FlowMap {} => {
            let title = document
                .path
                .as_deref()
                .and_then(|path| path.file_name())
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            let view = Arc::clone(&view);
            let position =
                |view: &View, offset: usize| (view.position(offset).line, view.position(offset).character);
            let render = move || {
                flow_map::render(&view.analysis, &title, view.locale, Some(&|offset| position(&view, offset)))
            };
            Ok(Value::String(tokio::task::spawn_blocking(render).await?))
        }
    }
}
