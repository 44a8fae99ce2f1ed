//! The scorers that the settings choose.

use std::sync::Arc;

use crate::close::CloseReader;
use crate::language::Language;
use crate::model::{Models, Scorer, trace};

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

    /// How far on each side of an edit the quick scores are always worked out again.
    pub(super) fn reach_of_an_edit(&self, language: Language) -> usize {
        if self.quick.paper(language).is_some() { trace::REACH } else { self.quick(language).reach() }
    }

    /// The papers' methods stand alone.
    pub fn close(&self, language: Language) -> Option<&dyn CloseReader> {
        self.close.as_deref().filter(|_| self.quick.paper(language).is_none())
    }
}
