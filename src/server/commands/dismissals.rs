//! Dismisses findings, lists the dismissals, and files those that were made before a document had a folder.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

use super::off_thread;
use crate::messages::Message;
use crate::project::{Dismissal, Dismissals};
use crate::server::document::Document;
use crate::server::documents::Documents;
use crate::server::view::View;

/// Those on the document's sentences, in order. A sentence that is repeated counts once.
fn in_document(view: &View, dismissals: &Dismissals) -> Vec<(usize, Dismissal)> {
    let essay = &view.analysis.essay;
    let on = |index: usize| {
        let sentence = essay.prose.text(index);
        dismissals
            .on(sentence)
            .iter()
            .map(move |&rule| (index, Dismissal { rule, sentence: sentence.to_owned() }))
    };
    let mut seen = foldhash::HashSet::default();
    (0..essay.len())
        .flat_map(on)
        .filter(|(index, found)| seen.insert((found.rule, essay.prose.text(*index))))
        .collect()
}

pub fn list(view: &View) -> Value {
    let listed = |(index, Dismissal { rule, sentence }): (usize, Dismissal)| {
        let message = view.say(&Message::new("rule-name").with("rule", rule.name()));
        json!({ "range": view.range(view.analysis.essay.span(index)), "rule": rule, "message": message, "excerpt": sentence })
    };
    in_document(view, &view.analysis.project.dismissals).into_iter().map(listed).collect()
}

fn set_unfiled(documents: &Documents, dismissal: &Dismissal, dismissed: bool) {
    documents.unfiled.send_modify(|unfiled| Arc::make_mut(unfiled).set(dismissal, dismissed));
}

pub async fn set(
    documents: &Documents,
    document: &Document,
    dismissal: Dismissal,
    dismissed: bool,
) -> Result<()> {
    match document.path.clone().filter(|_| document.folder().is_some()) {
        Some(path) => spawn_blocking(move || Dismissals::store(&path, &dismissal, dismissed)).await??,
        None => set_unfiled(documents, &dismissal, dismissed),
    }
    documents.refresh_all();
    Ok(())
}

/// To the server, Save As is one document closed and another saved. The dismissals follow their sentences.
pub async fn file_dismissals(documents: &Documents, saved: &Document) -> Result<()> {
    let unfiled = Arc::clone(&documents.unfiled.borrow());
    if unfiled.is_empty() || saved.folder().is_none() {
        return Ok(());
    }
    let Some(view) = saved.view().await else { return Ok(()) };
    for (_, dismissal) in off_thread(&view, move |view| in_document(view, &unfiled)).await? {
        set(documents, saved, dismissal.clone(), true).await?;
        set_unfiled(documents, &dismissal, false);
    }
    Ok(())
}
