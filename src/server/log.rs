//! The log, on standard error. People attach it to reports, so it holds counts and times, and
//! neither the writer's text nor the names of files.

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

const LEVEL_VARIABLE: &str = "TSUNAGARI_LOG";

pub fn start() {
    let setting = std::env::var(LEVEL_VARIABLE).ok().map(|level| level.parse::<LevelFilter>());
    let level =
        setting.as_ref().and_then(|parsed| parsed.as_ref().ok()).map_or(LevelFilter::WARN, |level| *level);
    // Libraries' events quote the messages that they handle.
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).log_internal_errors(false);
    tracing_subscriber::registry().with(ours).with(lines).init();
    // So does a panic's message, when a string is sliced in the wrong place.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(at = panic.location().map(ToString::to_string), "panicked");
    }));
    if let Some(Err(_)) = setting {
        tracing::warn!("{LEVEL_VARIABLE} must be off, error, warn, info, debug or trace");
    }
    tracing::info!(version = env!("CARGO_PKG_VERSION"), "started");
}
