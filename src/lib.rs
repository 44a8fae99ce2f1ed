pub mod features;
pub mod files;
pub mod language;
pub mod model;
pub mod prose;
pub mod text;
pub mod training;
