//! A paragraph to its sentences, and a sentence to its words, roles and cues.

mod bloom;
mod brackets;
mod cues;
mod detect;
mod english;
mod japanese;
mod lexicon;
mod normalize;
mod parsed;
mod stops;
mod token;

pub use bloom::Bloom;
pub use cues::{Attachment, Connective, Cues, Deixis, Relation, SentenceType};
pub use detect::detect;
pub use lexicon::{Entry, Lexicon, UNIT_LENGTH, VECTOR_WIDTH};
pub use parsed::{Morphology, Parsed};
pub use stops::is_pictograph;
pub use token::{Role, Status, Token, TokenClass, Word, combine, word_key};

use serde::{Deserialize, Serialize};

use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Language {
    #[serde(rename = "ja")]
    Japanese,
    #[serde(rename = "en")]
    English,
}

impl Language {
    pub const ALL: [Self; 2] = [Self::Japanese, Self::English];

    pub fn grammar(self) -> &'static dyn Grammar {
        self.pick::<&dyn Grammar>(&japanese::Japanese, &english::English)
    }

    pub fn pick<T>(self, japanese: T, english: T) -> T {
        match self {
            Self::Japanese => japanese,
            Self::English => english,
        }
    }

    /// In NFKC, with 、。 as its punctuation if it is Japanese.
    pub fn normalize(self, sentence: &str) -> String {
        normalize::Normalized::new(sentence, self).text.into_owned()
    }

    pub fn parse(self, sentence: &str) -> Parsed {
        Parsed::new(self, sentence)
    }
}

/// All that a language must supply. Features, models, training and the server are shared.
pub trait Grammar: Sync {
    fn split(&self, paragraph: &str, sentences: &mut Vec<Boundary>);

    /// The sentence is in NFKC, with 、。 as its punctuation if it is Japanese.
    fn parse(&self, sentence: &str) -> Morphology;

    /// The connective to suggest for a relation, if one can be put in without changing other words.
    fn connective(&self, relation: Relation, polite: bool) -> Option<&'static str>;

    /// How a listed connective is joined to the `rest` of its sentence.
    fn attachment(&self, phrase: &str, rest: &str) -> Attachment;

    /// The term that a sentence sets out to explain, where its wording shows that.
    fn defined_term<'a>(&self, _sentence: &'a str) -> Option<&'a str> {
        None
    }

    /// How a sentence's first word is spelt once a connective stands before it, if the passage tells.
    fn after_connective(&self, sentence: &str, _passage: &[&str]) -> Option<String> {
        Some(first_word(sentence).to_owned())
    }

    /// How the first word of the `rest` of a sentence is spelt once its connective has gone.
    fn without_connective(&self, rest: &str) -> String {
        first_word(rest).to_owned()
    }
}

/// The letters that a text starts with.
pub fn first_word(text: &str) -> &str {
    text.split(|character: char| !character.is_alphabetic()).next().unwrap_or("")
}

/// One sentence of a paragraph.
#[derive(Clone, Copy, Debug)]
pub struct Boundary {
    pub span: Span,
    /// It ends in a stop.
    pub finished: bool,
    /// It is dialogue, or lies partly inside a quotation that spans several sentences.
    pub quoted: bool,
    /// It starts inside a quotation.
    pub enclosed: bool,
}
