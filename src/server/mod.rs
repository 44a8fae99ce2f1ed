//! The protocol. The only user of tower-lsp, tokio and dashmap.

mod actions;
mod backend;
mod background;
mod calls;
mod commands;
mod document;
mod documents;
mod log;
mod outbox;
mod parent;
mod present;
mod repair;
mod transport;
mod view;
mod watcher;
mod worker;

use std::io::{self, Read, Write};
use std::process::ExitCode;

use anyhow::Result;
use tower_lsp_server::LspService;

use crate::project::Layers;

/// Serves on standard input and output until `exit`, or until the editor goes away.
pub fn serve() -> Result<ExitCode> {
    log::start();
    parent::exit_with_parent();
    serve_on(io::stdin(), io::stdout(), Layers::default())
}

pub fn serve_on(
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
    layers: Layers,
) -> Result<ExitCode> {
    // One thread, so that what a handler does between two awaits is atomic.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let code = runtime.block_on(async {
        let (service, socket) = LspService::new(|client| backend::Backend::new(client, layers));
        transport::run(service, socket, input, output).await
    });
    tracing::info!("stopped");
    runtime.shutdown_background();
    Ok(code)
}
