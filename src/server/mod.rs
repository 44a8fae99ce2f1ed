//! The protocol. The only user of tower-lsp, tokio and dashmap.

mod actions;
mod backend;
mod commands;
mod documents;
mod log;
mod parent;
mod present;
mod repair;
mod transport;
mod view;
mod watcher;

use std::process::ExitCode;

use anyhow::Result;
use tower_lsp_server::LspService;

/// Serves on standard input and output until `exit`, or until the editor goes away.
pub fn serve() -> Result<ExitCode> {
    log::start();
    parent::exit_with_parent();
    // One thread, so that what a handler does between two awaits is atomic.
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let code = runtime.block_on(async {
        let (service, socket) = LspService::new(backend::Backend::new);
        transport::run(service, socket).await
    });
    tracing::info!("stopped");
    runtime.shutdown_background();
    Ok(code)
}
