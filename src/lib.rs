//! A language server that helps people write essays that hang together. See docs/architecture.md.
//!
//! What is public is there for the binary, the benchmark and the fuzzer, and is no stable interface.

mod analysis;
pub mod cli;
mod close;
mod config;
mod edits;
mod essay;
mod features;
mod feedback;
pub mod files;
mod fixes;
mod flow_map;
mod language;
mod messages;
mod model;
mod project;
pub mod prose;
mod rules;
mod scores;
mod scoring;
mod server;
pub mod text;
mod training;

pub use analysis::Analysis;
pub use features::Placed;
pub use language::Language;
pub use project::Project;

// `tests/common` is compiled both here and outside, and names the crate alike in both.
#[cfg(test)]
extern crate self as tsunagari;

#[cfg(test)]
#[path = "../tests/library/mod.rs"]
mod tests;
