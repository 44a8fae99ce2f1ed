//! Sends what the server says unasked.

use std::sync::Arc;

use tokio::sync::{mpsc, watch};
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::{MessageType, ProgressToken, notification};

use super::documents::{Documents, Notice, Status};
use super::view::Preferences;
use crate::text::error_line;

impl notification::Notification for Status {
    type Params = Self;
    const METHOD: &'static str = "tsunagari/status";
}

async fn refresh(client: Client, preferences: Preferences) {
    if preferences.refreshes_lenses {
        let _ = client.code_lens_refresh().await;
    }
    if preferences.refreshes_hints {
        let _ = client.inlay_hint_refresh().await;
    }
}

async fn show_progress(
    client: Client,
    token: ProgressToken,
    title: String,
    mut percentage: watch::Receiver<u32>,
) {
    if client.create_work_done_progress(token.clone()).await.is_ok() {
        let progress = client.progress(token, title).with_percentage(0).begin().await;
        while percentage.changed().await.is_ok() {
            let done = *percentage.borrow_and_update();
            progress.report(done).await;
        }
        progress.finish().await;
    }
}

pub async fn deliver(
    client: Client,
    documents: Arc<Documents>,
    mut notices: mpsc::UnboundedReceiver<Notice>,
) {
    let mut tokens = (0..).map(|number: u64| ProgressToken::String(format!("tsunagari/{number}")));
    while let Some(notice) = notices.recv().await {
        match notice {
            Notice::Diagnostics(params) => {
                client.send_notification::<notification::PublishDiagnostics>(params).await
            }
            Notice::Status(status) => client.send_notification::<Status>(status).await,
            Notice::Problem(problem) => {
                tracing::info!("showed a problem");
                // VS Code makes a link of `[text](target)` in a message.
                let message = format!("Tsunagari: {}", error_line(&problem).replace("](", "] ("));
                client.show_message(MessageType::WARNING, message).await
            }
            // These wait for answers, which must not hold up the queue.
            Notice::Refresh => _ = tokio::spawn(refresh(client.clone(), documents.preferences())),
            Notice::Progress(title, percentage) => {
                if let Some(token) = tokens.next().filter(|_| documents.preferences().shows_progress) {
                    tokio::spawn(show_progress(client.clone(), token, title, percentage));
                }
            }
        }
    }
}
