use std::sync::LazyLock;

use super::closed_class::Closed;
use crate::language::cues::{ConnectiveTable, Connectives};
use crate::language::{Cues, Deixis, Relation, SentenceType};
use crate::text::Span;

const CONNECTIVES: ConnectiveTable = [
    (
        Relation::Addition,
        "and|also|moreover|furthermore|in addition,|additionally|besides,|similarly|likewise|plus,|further,|then|next,|finally|lastly",
    ),
    (
        Relation::Consequence,
        "so,|therefore|thus|hence|consequently|as a result,|accordingly|for this reason|because of this,|that is why",
    ),
    (
        Relation::Contrast,
        "but|however,|yet|nevertheless|nonetheless|still,|even so,|unfortunately|despite this,",
    ),
    (
        Relation::Comparison,
        "in contrast,|by contrast|on the other hand|conversely|instead,|on the contrary|alternatively|otherwise|or",
    ),
    (Relation::Shift, "meanwhile|now,|anyway|by the way,|incidentally|today,|later,"),
    (
        Relation::Restatement,
        "in other words|that is,|in short,|in conclusion|in sum,|in summary|overall,|ultimately|to sum up",
    ),
    (Relation::Example, "for example|for instance|specifically|in particular,|to illustrate,"),
    (Relation::Supplement, "of course|admittedly|granted,|to be sure,|naturally,"),
    (Relation::Reason, "after all,|this is because|that is because"),
    (Relation::Emphasis, "in fact|indeed|actually|above all,|rather,|importantly|clearly,"),
];

pub fn read(lower_case: &str, spans: &[Span], words: &[(&str, Closed)]) -> Cues {
    static LISTED: LazyLock<Connectives> = LazyLock::new(|| Connectives::new(&CONNECTIVES));
    let connective = LISTED.opening(lower_case, &spans[..spans.len().min(10)]);
    let body = &words[connective.map_or(0, |connective| connective.tokens.into())..];
    let (first, first_class) = body.first().copied().unwrap_or(("", Closed::Open));
    let has = |wanted: &[&str]| body.iter().any(|(word, _)| wanted.contains(word));
    let sentence_type = if has(&["?", "!"]) {
        SentenceType::Other
    } else if has(&["should", "must", "may", "might", "think", "believe", "seems", "probably", "perhaps"]) {
        SentenceType::Judgement
    } else if has(&["is", "are"]) {
        SentenceType::Assertion
    } else {
        SentenceType::Statement
    };
    let anaphor = match first {
        "that" | "those" | "such" => Some(Deixis::Far),
        "this" | "these" => Some(Deixis::Near),
        "it" | "its" | "he" | "his" | "she" | "her" | "they" | "their" => Some(Deixis::Middle),
        _ => None,
    };
    let (topic_marker, subject_marker) = (first_class == Closed::Definite, first_class == Closed::Indefinite);
    Cues { connective, anaphor, topic_marker, subject_marker, sentence_type, ..Cues::default() }
}
