//! Text to the encoder's tokens. `models/scripts/close_reading/vocabulary.py` does the same in training.

use anyhow::{Result, anyhow};
use tokenizers::{EncodeOptions, Token, Tokenizer};

use crate::language::{Language, Parsed};

const START: u32 = 0;
pub const END: u32 = 2;
const UNKNOWN: u32 = 3;
const MASK: u32 = 4;
/// A longer sentence keeps its start and its end.
const SENTENCE_START_TOKENS: usize = 46;
const SENTENCE_END_TOKENS: usize = 32;
const HEADING_TOKENS: usize = 14;
#[cfg(test)]
pub const LONGEST_SENTENCE: usize = 2 + SENTENCE_START_TOKENS + SENTENCE_END_TOKENS;
pub const LONGEST_HEADING: usize = 2 + HEADING_TOKENS;

/// A sentence as the encoder is shown it: in one spelling, and with no trace of an opening connective.
pub fn body(sentence: &str, parsed: &Parsed) -> String {
    let rest = &sentence[parsed.cues.connective.map_or(0, |connective| connective.span.end)..];
    let normal = parsed.language.normalize(rest);
    let mut body =
        normal.trim_start_matches([',', '、', ' ']).split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some(first) = body.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    body
}

pub struct Vocabulary(Tokenizer);

impl Vocabulary {
    pub fn parse(json: &str) -> Result<Self> {
        tokenizers::from_str(json).map(Self).map_err(|error| anyhow!(error))
    }

    fn tokens(&self, text: &str, language: Language) -> Vec<u32> {
        let (spelt, mut tokens) =
            (format!("{}{}", language.pick("", "▁"), text.replace(' ', "▁")), Vec::new());
        self.0.encode_into(&spelt, &EncodeOptions::default(), &mut tokens).expect("any text has tokens");
        tokens.into_iter().map(Token::id).collect()
    }

    /// Every sentence opens with a slot for a connective, whether or not its writer used one.
    pub fn sentence(&self, sentence: &str, parsed: &Parsed) -> Box<[u32]> {
        let mut tokens = self.tokens(&body(sentence, parsed), parsed.language);
        if tokens.len() > SENTENCE_START_TOKENS + SENTENCE_END_TOKENS {
            tokens.drain(SENTENCE_START_TOKENS..tokens.len() - SENTENCE_END_TOKENS);
        }
        let comma = self.0.token_to_id(parsed.language.pick("、", ",")).unwrap_or(UNKNOWN);
        [MASK, comma].into_iter().chain(tokens).collect()
    }

    /// What opens a window.
    pub fn heading(&self, heading: Option<&str>, language: Language) -> Vec<u32> {
        let Some(heading) = heading else { return vec![START] };
        let opening = &heading[..heading.floor_char_boundary(20 * HEADING_TOKENS)];
        let tokens = self.tokens(&language.normalize(opening), language).into_iter().take(HEADING_TOKENS);
        [START].into_iter().chain(tokens).chain([END]).collect()
    }
}
