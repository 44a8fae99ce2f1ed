mod cues;
mod split;
mod words;

use super::{Boundary, Grammar, Parsed, Relation};

pub struct Japanese;

impl Grammar for Japanese {
    fn split(&self, paragraph: &str, sentences: &mut Vec<Boundary>) {
        split::split(paragraph, sentences);
    }

    fn parse(&self, sentence: &str) -> Parsed {
        words::parse(sentence)
    }

    fn connective(&self, relation: Relation, polite: bool) -> Option<&'static str> {
        Some(match relation {
            Relation::Addition => "さらに",
            Relation::Consequence if polite => "ですから",
            Relation::Consequence => "そのため",
            Relation::Contrast => "しかし",
            Relation::Comparison => "一方",
            Relation::Shift => "ところで",
            Relation::Restatement => "つまり",
            Relation::Example => "たとえば",
            Relation::Supplement => "ただし",
            Relation::Emphasis => "むしろ",
            // なぜなら needs から at the other end of the sentence.
            Relation::Reason => return None,
        })
    }
}
