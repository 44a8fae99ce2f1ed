//! Runs commands. All run here, so that an editor with no plugin has them too.

mod dismissals;

pub use dismissals::file_dismissals;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tokio::task::spawn_blocking;
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::{self as lsp, MessageType, TextEdit, Uri};

use super::calls::{self, Call};
use super::document::Document;
use super::documents::Documents;
use super::view::View;
use crate::analysis::Report;
use crate::messages::Message;
use crate::project::Dismissal;
use crate::rules::paragraph_break;
use crate::text::{Edit, excerpt};
use crate::{edits, feedback, flow_map};

const OPENING_COLUMNS: usize = 40;

/// `None` stands for edits that no longer fit the text.
async fn apply(
    client: &Client,
    document: &Document,
    view: &View,
    edits: Option<Vec<TextEdit>>,
) -> Result<Value> {
    ensure!(view.preferences.applies_edits, view.say(&Message::new("cannot-apply-edits")));
    // A double click runs a command twice, and the second may come before or after the first one's edit.
    if edits.as_ref().is_some_and(Vec::is_empty)
        || document.ask_to_edit(Some(view.version)) == Some(view.version)
    {
        return Ok(Value::Null);
    }
    let applied = match edits.filter(|_| document.is_current(view)) {
        Some(edits) => client.apply_edit(view.workspace_edit(edits)).await.is_ok_and(|answer| answer.applied),
        None => false,
    };
    if !applied {
        document.ask_to_edit(None);
    }
    ensure!(applied, view.say(&Message::new("stale-advice")));
    Ok(Value::Null)
}

fn passage(view: &View, range: lsp::Range) -> Result<Range<usize>> {
    let sentences = view.nearest_passage(range);
    ensure!(!sentences.is_empty(), view.say(&Message::new("no-sentences")));
    Ok(sentences)
}

fn describe_passage(view: &View, range: lsp::Range) -> Result<Value> {
    let (essay, sentences) = (&view.analysis.essay, passage(view, range)?);
    let breaks = sentences.clone().skip(1).filter(|&index| essay.marks(index).opens_paragraph).count();
    let opening = excerpt(essay.prose.text(sentences.start), OPENING_COLUMNS);
    Ok(json!({ "range": view.range_of(&sentences), "opening": opening, "paragraphs": breaks + 1 }))
}

fn divide(view: &View, range: lsp::Range, count: Option<usize>) -> Result<Vec<Edit>> {
    let analysis = &view.analysis;
    let breaks =
        paragraph_break::propose(&analysis.scored, passage(view, range)?, count, &analysis.project.settings)?;
    let edits = if breaks.is_empty() { Vec::new() } else { edits::new_paragraphs(&analysis.essay, &breaks) };
    ensure!(!edits.is_empty(), view.say(&Message::new("nothing-to-divide")));
    Ok(edits)
}

async fn review(client: &Client, document: &Document, view: &View, hide: bool) -> Value {
    let (places, prose) =
        (if hide { Vec::new() } else { view.analysis.review() }, &view.analysis.essay.prose);
    let named = |place: &Report| (prose.text(place.sentence).to_owned(), Arc::clone(&place.finding));
    document.edit(|draft| draft.review = places.iter().map(named).collect());
    document.refresh();
    if places.is_empty() && !hide {
        client.show_message(MessageType::INFO, view.say(&Message::new("review-empty"))).await;
    }
    let listed = |place: &Report| {
        let (range, message) = (view.range(view.analysis.span(place)), view.say(&place.finding.message));
        json!({ "range": range, "rule": place.finding.rule, "message": message, "excerpt": prose.text(place.sentence) })
    };
    places.iter().map(listed).collect()
}

fn draw_flow_map(view: &View, title: &str) -> String {
    // The page is drawn at each pause in typing, and the editor has the fixes.
    let remarks = feedback::at_a_glance(&view.analysis);
    let locate = |offset: usize| (view.position(offset).line, view.position(offset).character);
    flow_map::render(&view.analysis, &remarks, title, view.locale, Some(&locate))
}

async fn off_thread<T: Send + 'static>(
    view: &Arc<View>,
    work: impl FnOnce(&View) -> T + Send + 'static,
) -> Result<T> {
    let view = Arc::clone(view);
    Ok(spawn_blocking(move || work(&view)).await?)
}

pub async fn run(client: &Client, documents: &Documents, uri: &Uri, call: Call) -> Result<Value> {
    let document = documents.get(uri).context("the document is not open")?;
    let is_of_whole_text = matches!(call, Call::FlowMap {} | Call::Review { hide: false });
    let view = if is_of_whole_text { document.settled_view().await } else { document.view().await };
    if document.closed.load(Ordering::Relaxed) {
        return Ok(Value::Null);
    }
    let view = view.context("the document could not be checked")?;
    match call {
        Call::ApplyAdvice { rule, joints } => {
            let edits =
                off_thread(&view, move |view| calls::advised_edits(&view.analysis.essay, rule, &joints))
                    .await?;
            apply(client, &document, &view, edits.map(|edits| view.text_edits(&edits))).await
        }
        Call::ApplyFix { version, edits } => {
            apply(client, &document, &view, (version == view.version).then_some(edits)).await
        }
        Call::Divide { range, count } => {
            let edits = off_thread(&view, move |view| divide(view, range, count)).await??;
            apply(client, &document, &view, Some(view.text_edits(&edits))).await
        }
        Call::Passage { range } => describe_passage(&view, range),
        Call::Dismiss { rule, sentence, dismissed } => {
            dismissals::set(documents, &document, Dismissal { rule, sentence }, dismissed).await?;
            Ok(Value::Null)
        }
        Call::Dismissed {} => off_thread(&view, dismissals::list).await,
        Call::Review { hide } => Ok(review(client, &document, &view, hide).await),
        Call::FlowMap {} => {
            let title = document.name();
            off_thread(&view, move |view| draw_flow_map(view, &title).into()).await
        }
    }
}
