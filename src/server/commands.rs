//! Runs commands. All run here, so that an editor with no plugin has them too.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::{MessageType, Uri};

use super::calls::{Call, find_joint};
use super::document::Document;
use super::documents::Documents;
use super::view::View;
use crate::analysis::Report;
use crate::config::Rule;
use crate::messages::Message;
use crate::project::{Dismissal, Dismissals};
use crate::rules::paragraph_break;
use crate::text::Edit;
use crate::{edits, feedback, flow_map};

async fn apply(client: &Client, document: &Document, view: &View, edits: Option<Vec<Edit>>) -> Result<Value> {
    let stale = || view.say(&Message::new("stale-advice"));
    let edits = edits.filter(|_| document.is_current(view)).with_context(stale)?;
    ensure!(client.apply_edit(view.workspace_edit(&edits)).await?.applied, stale());
    Ok(Value::Null)
}

pub async fn run(client: &Client, documents: &Documents, uri: &Uri, call: Call) -> Result<Value> {
    let document = documents.get(uri).context("the document is not open")?;
    let is_of_whole_text = matches!(call, Call::FlowMap {} | Call::Review { hide: false });
    let view = if is_of_whole_text { document.settled_view().await } else { document.view().await };
    let view = view.context("the document could not be checked")?;
    let essay = &view.analysis.essay;
    match call {
        Call::ApplyAdvice { rule, joint, offset } => {
            let make = if rule == Rule::ParagraphJoin { edits::join } else { edits::new_paragraph };
            let edits = find_joint(essay, joint, offset).and_then(|index| make(essay, index));
            apply(client, &document, &view, edits).await
        }
        Call::Divide { range, count } => {
            let breaks = paragraph_break::propose(
                &view.analysis.scored,
                view.passage(range),
                count,
                &view.analysis.project.settings,
            )?;
            ensure!(!breaks.is_empty(), view.say(&Message::new("nothing-to-divide")));
            apply(client, &document, &view, Some(edits::new_paragraphs(essay, &breaks))).await
        }
        Call::Dismiss { rule, sentence, dismissed } => {
            let dismissal = Dismissal { rule, sentence };
            match document.path.clone().filter(|_| document.folder().is_some()) {
                Some(path) => {
                    tokio::task::spawn_blocking(move || Dismissals::store(&path, &dismissal, dismissed))
                        .await??
                }
                None => document.edit(|draft| draft.dismissals.push((dismissal, dismissed))),
            }
            documents.refresh_all();
            Ok(Value::Null)
        }
        Call::Review { hide } => {
            let places = if hide { Vec::new() } else { view.analysis.review() };
            let named =
                |place: &Report| (essay.prose.text(place.sentence).to_owned(), Arc::clone(&place.finding));
            document.edit(|draft| draft.review = places.iter().map(named).collect());
            document.refresh();
            if places.is_empty() && !hide {
                client.show_message(MessageType::INFO, view.say(&Message::new("review-empty"))).await;
            }
            let listed = |place: &Report| {
                let (range, message) =
                    (view.range(view.analysis.span(place)), view.say(&place.finding.message));
                json!({ "range": range, "rule": place.finding.rule, "message": message, "excerpt": essay.prose.text(place.sentence) })
            };
            Ok(places.iter().map(listed).collect())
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
                // The page is drawn at each pause in typing, and the editor has the fixes.
                let remarks = feedback::at_a_glance(&view.analysis);
                flow_map::render(
                    &view.analysis,
                    &remarks,
                    &title,
                    view.locale,
                    Some(&|offset| position(&view, offset)),
                )
            };
            Ok(Value::String(tokio::task::spawn_blocking(render).await?))
        }
    }
}
