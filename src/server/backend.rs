//! The handlers. Those that change a document never await, so edits apply in the order sent.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde_json::Value;
use tokio::sync::mpsc;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, LanguageServer};

use super::calls::{self, Call};
use super::document::{Document, file_path};
use super::documents::{Documents, Notice};
use super::view::{Preferences, View};
use super::watcher::Watcher;
use super::{actions, commands, outbox, present, worker};
use crate::project::Layers;
use crate::prose::Format;

const SECTION: &str = "tsunagari";
const LONGEST_WAIT_FOR_HINTS: Duration = Duration::from_secs(5);

pub struct Backend {
    client: Client,
    documents: Arc<Documents>,
    watcher: Mutex<Watcher>,
}

fn format_of_language(id: &str) -> Option<Format> {
    Some(match id {
        "markdown" | "quarto" | "rmd" | "pandoc" => Format::Markdown,
        "mdx" | "markdown.mdx" => Format::Mdx,
        "latex" | "tex" | "plaintex" => Format::Latex,
        "typst" => Format::Typst,
        "review" => Format::Review,
        _ => return None,
    })
}

fn capabilities(preferences: Preferences) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..TextDocumentSyncOptions::default()
    };
    let kinds = vec![CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR_REWRITE];
    let hints = InlayHintOptions { resolve_provider: Some(true), ..InlayHintOptions::default() };
    let symbols = DocumentSymbolOptions {
        label: Some("Tsunagari".to_owned()),
        work_done_progress_options: WorkDoneProgressOptions::default(),
    };
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };
    ServerCapabilities {
        position_encoding: Some(preferences.encoding_kind()),
        text_document_sync: Some(sync.into()),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: Some(false) }),
        inlay_hint_provider: Some(OneOf::Right(InlayHintServerCapabilities::Options(hints))),
        document_symbol_provider: Some(OneOf::Right(symbols)),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            file_operations: None,
        }),
        hover_provider: Some(true.into()),
        document_highlight_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(
            CodeActionOptions { code_action_kinds: Some(kinds), ..CodeActionOptions::default() }.into(),
        ),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: calls::NAMES.map(String::from).into(),
            ..ExecuteCommandOptions::default()
        }),
        ..ServerCapabilities::default()
    }
}

impl Backend {
    pub fn new(client: Client, layers: Layers) -> Self {
        let (notices, queue) = mpsc::unbounded_channel();
        let documents = Arc::new(Documents::new(layers, notices));
        tokio::spawn(outbox::deliver(client.clone(), Arc::clone(&documents), queue));
        Self { client, watcher: Mutex::new(Watcher::new(Arc::clone(&documents))), documents }
    }

    /// An edit to this document could not be read. With no `uri`, it could have been to any.
    pub fn lose_edit(&self, uri: Option<&Uri>) {
        let documents =
            uri.map_or_else(|| self.documents.all(), |uri| Vec::from_iter(self.documents.get(uri)));
        documents.iter().for_each(|document| document.doubt());
    }

    fn set_editor_settings(&self, settings: &Value) {
        if self.documents.layers.borrow().editor != *settings {
            self.documents.layers.send_modify(|layers| Arc::make_mut(layers).editor = settings.clone());
            self.documents.refresh_all();
        }
    }

    async fn pull_editor_settings(&self) {
        let item = ConfigurationItem { scope_uri: None, section: Some(SECTION.to_owned()) };
        if self.documents.preferences().gives_configuration
            && let Ok([settings]) = self.client.configuration(vec![item]).await.as_deref()
            && !settings.is_null()
        {
            self.set_editor_settings(settings);
        }
    }

    fn show(&self, error: &anyhow::Error) {
        self.documents.notify(Notice::Problem(format!("{error:#}")));
    }

    fn follow_folders(&self) {
        self.watcher.lock().unwrap_or_else(PoisonError::into_inner).follow(&self.documents);
    }

    /// Answers off the async thread, where a slow answer or a panic holds up nothing else.
    async fn answer<T: Send + 'static>(
        &self,
        uri: &Uri,
        answer: impl FnOnce(&View) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(view) = self.documents.view(uri).await else { return Ok(None) };
        tokio::task::spawn_blocking(move || answer(&view)).await.map_err(|_| Error::internal_error())
    }
}

impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let preferences = *self.documents.preferences.get_or_init(|| Preferences::of(&params));
        let folders = params.workspace_folders.iter().flatten().map(|folder| &folder.uri);
        #[expect(deprecated, reason = "some clients name their folder in no other way")]
        let root = params.root_uri.iter().filter(|_| params.workspace_folders.is_none());
        let workspaces = folders.chain(root).filter_map(file_path).collect();
        self.documents.layers.send_modify(|layers| Arc::make_mut(layers).workspaces = workspaces);
        params
            .initialization_options
            .inspect(|options| self.set_editor_settings(options.get(SECTION).unwrap_or(options)));
        let capabilities = capabilities(preferences);
        let server_info =
            ServerInfo { name: SECTION.to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
        Ok(InitializeResult { capabilities, server_info: Some(server_info), ..InitializeResult::default() })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.pull_editor_settings().await;
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        match params.settings.get(SECTION) {
            Some(settings) => self.set_editor_settings(settings),
            None => self.pull_editor_settings().await,
        }
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let [added, removed] = [params.event.added, params.event.removed]
            .map(|folders| Vec::from_iter(folders.iter().filter_map(|folder| file_path(&folder.uri))));
        self.documents.layers.send_modify(|layers| {
            let workspaces = &mut Arc::make_mut(layers).workspaces;
            workspaces.retain(|folder| !removed.contains(folder));
            workspaces.extend(added);
        });
        self.follow_folders();
        self.documents.refresh_all();
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, language_id, version, text } = params.text_document;
        let path = file_path(&uri);
        // The name decides where it can, so that the editor and `check` read a file alike.
        let format = path.as_deref().and_then(Format::of_path).or(format_of_language(&language_id));
        let document = Arc::new(Document::new(uri, path, format.unwrap_or(Format::Plain), version, &text));
        tracing::info!(format = ?document.format, bytes = text.len(), "opened");
        self.documents.open(Arc::clone(&document));
        tokio::spawn(worker::work(Arc::clone(&self.documents), document));
        self.follow_folders();
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let Some(document) = self.documents.get(&params.text_document.uri) else { return };
        let (preferences, mut followed) = (self.documents.preferences(), true);
        document.edit(|draft| {
            draft.version = params.text_document.version;
            for change in params.content_changes {
                let text = &mut draft.text;
                // Our text cannot hold half a character. A whole text settles any doubt.
                followed =
                    change.range.is_none_or(|range| followed && !preferences.splits_a_character(text, range));
                draft.in_doubt &= change.range.is_some();
                let span = change.range.map(|range| preferences.span(text, range));
                let replaced = span.map_or(0..text.len_chars(), |span| {
                    text.byte_to_char(span.start)..text.byte_to_char(span.end)
                });
                draft.edited_at = span.map_or(draft.edited_at, |span| span.start);
                text.remove(replaced.clone());
                text.insert(replaced.start, &change.text);
            }
        });
        if !followed {
            document.doubt();
        }
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        let Some(document) = self.documents.get(&params.text_document.uri) else { return };
        document.refresh();
        if let Err(error) = commands::file_dismissals(&self.documents, &document).await {
            self.show(&error);
        }
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.documents.close(&params.text_document.uri);
        self.follow_folders();
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.answer(&params.text_document.uri, |view| Some(present::lenses(view))).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        // Helix cannot be told to ask again, and would keep the quick reading's marks until the next edit.
        if !self.documents.preferences().refreshes_hints
            && let Some(document) = self.documents.get(&params.text_document.uri)
        {
            let _ = tokio::time::timeout(LONGEST_WAIT_FOR_HINTS, document.settled_view()).await;
        }
        self.answer(&params.text_document.uri, move |view| Some(present::hints(view, params.range))).await
    }

    async fn inlay_hint_resolve(&self, hint: InlayHint) -> Result<InlayHint> {
        let Some((uri, call)) = present::call_of_hint(&hint) else { return Ok(hint) };
        let text_edits = self.answer(&uri, move |view| present::hint_edits(view, &call)).await?;
        Ok(InlayHint { text_edits, ..hint })
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.answer(&params.text_document.uri, |view| Some(present::symbols(view))).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let at = params.text_document_position_params;
        self.answer(&at.text_document.uri, move |view| present::hover(view, at.position)).await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        let at = params.text_document_position_params;
        self.answer(&at.text_document.uri, move |view| present::highlights(view, at.position)).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        // An editor asks for `source.fixAll` on saving, and waits for the answer.
        if ![CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR_REWRITE]
            .iter()
            .any(|kind| actions::wants(&params, kind))
        {
            return Ok(Some(Vec::new()));
        }
        self.answer(&params.text_document.uri.clone(), move |view| Some(actions::at(view, &params))).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let (uri, call) = Call::parse(&params.command, &params.arguments)
            .map_err(|error| Error::invalid_params(format!("{error:#}")))?;
        let result = commands::run(&self.client, &self.documents, &uri, call).await;
        Ok(result.map_err(|error| self.show(&error)).ok())
    }
}
