//! The scorers that the settings choose.

use std::sync::Arc;

use crate::close::CloseReader;
use crate::language::Language;
use crate::model::{Models, Scorer};

#[derive(Clone, Default)]
pub struct Scorers {
    pub quick: Models,
    pub close: Option<Arc<dyn CloseReader>>,
}

impl PartialEq for Scorers {
    fn eq(&self, other: &Self) -> bool {
        let address = |scorers: &Self| scorers.close.as_ref().map(|reader| Arc::as_ptr(reader).cast::<()>());
        self.quick == other.quick && address(self) == address(other)
    }
}

impl Scorers {
    pub fn quick(&self, language: Language) -> &dyn Scorer {
        self.quick.get(language)
    }

    /// The papers' methods stand alone.
    pub fn close(&self, language: Language) -> Option<&dyn CloseReader> {
        self.close.as_deref().filter(|_| !self.quick.is_paper(language))
    }
}
