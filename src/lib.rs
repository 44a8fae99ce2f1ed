//! A language server that helps people write essays that hang together. See docs/architecture.md.

pub mod analysis;
pub mod cli;
pub mod close;
pub mod config;
pub mod edits;
pub mod essay;
pub mod features;
pub mod files;
pub mod fixes;
pub mod flow_map;
pub mod language;
pub mod messages;
pub mod model;
pub mod project;
pub mod prose;
pub mod rules;
pub mod scores;
pub mod scoring;
pub mod server;
pub mod text;
pub mod training;
