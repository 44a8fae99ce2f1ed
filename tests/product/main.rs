//! Drives the binary from outside. One test binary, so that the dictionary and models are linked once.

mod command_line;
#[path = "../common/mod.rs"]
mod common;
mod continuous_integration;
mod formats;
mod includes;
mod limits;
mod process;
mod review;
mod settings;
mod shipped;
mod silence;
mod support;
mod teaching;
mod training;
mod writing;
