mod closed_class;
mod cues;
mod split;
mod words;

use super::{Boundary, Grammar, Parsed, Relation};

pub struct English;

impl Grammar for English {
    fn split(&self, paragraph: &str, sentences: &mut Vec<Boundary>) {
        split::split(paragraph, sentences);
    }

    fn parse(&self, sentence: &str) -> Parsed {
        words::parse(sentence)
    }

    fn vague_nouns(&self) -> &'static str {
        "thing things way ways lot lots kind kinds part parts case example fact time times people person good bad new old great little \
         two three first second third last next different important able want think need see use going really"
    }

    fn connective(&self, relation: Relation, _polite: bool) -> Option<&'static str> {
        Some(match relation {
            Relation::Addition => "In addition",
            Relation::Consequence => "As a result",
            Relation::Contrast => "However",
            Relation::Comparison => "By contrast",
            Relation::Shift => "Meanwhile",
            Relation::Restatement => "In other words",
            Relation::Example => "For example",
            Relation::Supplement => "Of course",
            Relation::Reason => "After all",
            Relation::Emphasis => "In fact",
        })
    }

    fn after_connective(&self, first_word: &str, is_name: bool) -> String {
        let acronym = first_word.chars().skip(1).any(char::is_uppercase);
        if is_name || acronym || first_word == "I" {
            first_word.to_owned()
        } else {
            first_word.to_lowercase()
        }
    }
}
