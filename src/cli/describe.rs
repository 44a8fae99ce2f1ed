//! Lets the close reading's training see each sentence just as the product will show it.

use std::io::{self, BufRead, Write};
use std::process::ExitCode;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::close;
use crate::language::{Language, Relation};
use crate::model::Models;

#[derive(Deserialize)]
struct Given {
    text: String,
    opens_paragraph: bool,
}

/// One line of input.
#[derive(Deserialize)]
struct Passage {
    language: Language,
    sentences: Vec<Given>,
}

fn describe(Passage { language, sentences }: &Passage) -> Value {
    let given: Vec<(&str, bool)> =
        sentences.iter().map(|given| (&*given.text, given.opens_paragraph)).collect();
    let (parsed, scores) = Models::Default.get(*language).score_text(*language, &given);
    let row = |index: usize| {
        let connective = parsed[index].cues.connective;
        let [relation, phrase_key] = close::connective_rows(connective);
        let clashes =
            Relation::ALL.map(|other| connective.is_some_and(|found| found.relation.clashes_with(other)));
        json!({
            "body": close::body(&sentences[index].text, &parsed[index]), "relation": relation, "clashes": clashes,
            "phrase": connective.map(|found| found.phrase), "phrase_key": phrase_key, "quick": close::told(&scores[index]),
        })
    };
    (0..parsed.len()).map(row).collect()
}

pub fn run() -> Result<ExitCode> {
    for line in io::stdin().lock().lines() {
        let passage: Passage = serde_json::from_str(&line?)?;
        anyhow::ensure!(!passage.sentences.is_empty(), "a passage has no sentences");
        writeln!(io::stdout(), "{}", describe(&passage))?;
    }
    Ok(ExitCode::SUCCESS)
}
