mod closed_class;
mod cues;
mod opening;
mod split;
mod words;

use super::{Attachment, Boundary, Grammar, Morphology, Relation};

pub struct English;

impl Grammar for English {
    fn split(&self, paragraph: &str, sentences: &mut Vec<Boundary>) {
        split::split(paragraph, sentences);
    }

    fn parse(&self, sentence: &str) -> Morphology {
        words::parse(sentence)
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

    fn attachment(&self, phrase: &str, rest: &str) -> Attachment {
        opening::attachment(phrase, rest)
    }

    fn after_connective(&self, sentence: &str, passage: &[&str]) -> Option<String> {
        opening::uncapitalised(sentence, passage)
    }

    fn without_connective(&self, rest: &str) -> String {
        opening::capitalised(rest)
    }
}
