//! A paragraph to its sentences, and a sentence to its words, roles and cues.

mod brackets;
mod cues;
mod detect;
mod english;
mod japanese;
mod lexicon;
mod normalize;
mod stops;
mod token;

pub use cues::{Attachment, Connective, Cues, Deixis, Relation, SentenceType};
pub use detect::detect;
pub use lexicon::{Entry, Lexicon, VECTOR_WIDTH, WordVector};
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

    pub fn parse(self, sentence: &str) -> Parsed {
        let normal = normalize::Normalized::new(sentence, self);
        let mut parsed = self.grammar().parse(&normal.text);
        let numbers = parsed.words.iter().filter(|word| word.class == TokenClass::Number);
        parsed.year = numbers.filter_map(|number| year(&normal.text, number.span())).next();
        for word in &mut parsed.words {
            word.relocate(|span| normal.original(span));
        }
        parsed.cues.relocate(|span| normal.original(span));
        parsed.characters = normal.text.chars().count();
        parsed
    }
}

fn year(sentence: &str, number: Span) -> Option<u16> {
    let earliest = if sentence[number.end..].starts_with('年') { 500 } else { 1200 };
    number.of(sentence).parse().ok().filter(|year| (earliest..2100).contains(year))
}

/// All that a language must supply. Features, models, training and the server are shared.
pub trait Grammar: Sync {
    fn split(&self, paragraph: &str, sentences: &mut Vec<Boundary>);

    /// The sentence is in NFKC, with 、。 as its punctuation if it is Japanese.
    fn parse(&self, sentence: &str) -> Parsed;

    /// The connective to suggest for a relation, if one can be put in without changing other words.
    fn connective(&self, relation: Relation, polite: bool) -> Option<&'static str>;

    /// Nouns that name no subject, and so explain nothing to a writer.
    fn vague_nouns(&self) -> &'static str;

    /// How a listed connective is joined to the `rest` of its sentence.
    fn attachment(&self, phrase: &str, rest: &str) -> Attachment;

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

#[derive(Clone, Debug, Default)]
pub struct Parsed {
    pub tokens: Vec<Token>,
    /// The content words, in order.
    pub words: Vec<Word>,
    /// Keys of the pieces of content words, which related words share: kanji, or a stem's first letters.
    pub fragments: Vec<u32>,
    pub cues: Cues,
    pub characters: usize,
    /// The first that it names.
    pub year: Option<u16>,
}

impl Parsed {
    pub fn nouns(&self) -> impl Iterator<Item = &Word> {
        self.words.iter().filter(|word| word.class.is_noun())
    }

    pub fn has_word(&self, key: u32) -> bool {
        self.words.iter().any(|word| word.key == key)
    }

    /// The sentence as if its opening connective had not been written.
    pub fn without_connective(&self) -> Option<Self> {
        let connective = self.cues.connective?;
        let mut bare = self.clone();
        bare.tokens.drain(..usize::from(connective.tokens));
        bare.characters -= usize::from(connective.characters);
        bare.cues.connective = None;
        Some(bare)
    }
}
