//! One test binary, so that the embedded dictionary and models are linked once.

mod client;
mod command_line;
mod editing;
mod fixes;
mod formats;
mod incremental;
mod limits;
mod protocol;
mod rules;
mod settings;
mod silence;
mod support;
mod training;
mod writing;
