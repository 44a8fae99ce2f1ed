//! Tests that need the crate's insides, and are compiled into it. They supply their own scores.

mod close_reading;
#[path = "../common/mod.rs"]
mod common;
mod editing;
mod edits;
mod exact_rules;
mod fixes;
mod incremental;
mod layering;
mod learned_rules;
mod limits;
mod lost_edits;
mod pages;
mod paper_model;
mod paragraphs;
mod protocol;
mod review;
mod scorers;
mod support;
mod word_comments;
