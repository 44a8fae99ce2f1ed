//! Tokens, stems and roles. Roles are guessed from word order and function words.

use rust_stemmers::{Algorithm, Stemmer};

use super::closed_class::{self, Closed};
use crate::language::{Language, Lexicon, Morphology, Role, Status, Token, TokenClass, Word, word_key};
use crate::text::Span;

const FRAGMENT_LETTERS: usize = 4;

/// Common verb forms that no ending gives away.
const IRREGULAR_VERBS: [&str; 30] = [
    "said", "made", "took", "came", "went", "gave", "found", "thought", "told", "became", "began", "brought",
    "wrote", "saw", "knew", "got", "kept", "held", "grew", "felt", "built", "bought", "ate", "ran", "make",
    "get", "give", "take", "become", "know",
];

fn tokenize(sentence: &str) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    let mut in_word = false;
    for (offset, character) in sentence.char_indices() {
        let end = offset + character.len_utf8();
        let negation =
            character == '\'' && sentence[..offset].ends_with('n') && sentence[end..].starts_with('t');
        let clitic =
            character == '\'' && in_word && !negation && sentence[end..].starts_with(char::is_alphabetic);
        let letter = character.is_alphanumeric() || negation;
        match spans.last_mut() {
            Some(last) if letter && in_word => last.end = end,
            _ if character != ' ' => spans.push(Span::new(offset, end)),
            _ => {}
        }
        in_word = letter || clitic;
    }
    spans
}

/// What has been read of the current clause.
#[derive(Default)]
struct Clause {
    has_verb: bool,
    has_subject: bool,
    in_prepositional_phrase: bool,
    /// That of the noun phrase being read.
    status: Status,
}

impl Clause {
    fn role(&self) -> Role {
        match (self.in_prepositional_phrase, self.has_verb) {
            (true, _) => Role::Other,
            (false, true) => Role::Object,
            (false, false) => Role::Subject,
        }
    }

    fn classify(&self, word: &str, capitalised: bool, previous: (&str, Closed), next: Closed) -> TokenClass {
        let ends_in =
            |endings: &[&str]| word.len() > 4 && endings.iter().any(|ending| word.ends_with(ending));
        let in_noun_phrase = matches!(previous.1, Closed::Definite | Closed::Indefinite);
        let takes_object = matches!(next, Closed::Definite | Closed::Indefinite | Closed::Personal);
        let expects_verb = self.has_subject && !self.has_verb;
        let after_modal = matches!(
            previous.0,
            "will" | "would" | "can" | "could" | "should" | "may" | "might" | "must" | "not"
        );
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            TokenClass::Number
        } else if capitalised {
            TokenClass::Name
        } else if ends_in(&["ly"]) && !matches!(word, "family" | "supply" | "assembly") {
            TokenClass::Adverb
        } else if !in_noun_phrase
            && (after_modal
                || ends_in(&["ed"])
                || IRREGULAR_VERBS.contains(&word)
                || takes_object && (expects_verb || previous.0 == "to")
                || expects_verb && previous.1 == Closed::Personal
                || previous.1 == Closed::Auxiliary && ends_in(&["ing"]))
        {
            TokenClass::Verb
        } else if ends_in(&["ous", "ful", "ive", "able", "ible", "less", "ical", "ed"]) {
            TokenClass::Adjective
        } else {
            TokenClass::Noun
        }
    }

    fn advance(&mut self, word: &str, closed: Closed, class: TokenClass) {
        self.status = match (word, closed) {
            ("this" | "these" | "those" | "such", _) => Status::Pointed,
            (_, Closed::Definite) => Status::Definite,
            (_, Closed::Indefinite) => Status::Introduced,
            _ if class.is_noun() || class == TokenClass::Adjective => self.status,
            _ => Status::Unmarked,
        };
        if closed == Closed::Linker || word == ";" {
            *self = Self::default();
        } else if closed == Closed::Auxiliary || class == TokenClass::Verb {
            (self.has_verb, self.in_prepositional_phrase) = (true, false);
        } else if closed == Closed::Preposition || word == "," {
            self.in_prepositional_phrase = word != "," || self.has_verb;
        } else if class.is_noun() || class == TokenClass::Pronoun {
            self.has_subject |= self.role() == Role::Subject;
        }
    }
}

/// Pronouns for one referent share a key.
fn referent(pronoun: &str) -> Option<&'static str> {
    Some(match pronoun {
        "i" | "me" | "my" => "i",
        "we" | "us" | "our" => "we",
        "you" | "your" => "you",
        "he" | "him" | "his" => "he",
        "she" | "her" => "she",
        "they" | "them" | "their" => "they",
        _ => return None,
    })
}

pub fn parse(sentence: &str) -> Morphology {
    let lower_case = sentence.to_ascii_lowercase();
    let spans = tokenize(&lower_case);
    let words: Vec<(&str, Closed)> =
        spans.iter().map(|span| span.of(&lower_case)).map(|w| (w, closed_class::of(w))).collect();
    let (lexicon, stemmer) = (Lexicon::of(Language::English), Stemmer::create(Algorithm::English));
    let mut found =
        Morphology { cues: super::cues::read(&lower_case, &spans, &words), ..Morphology::default() };
    found.tokens.reserve_exact(spans.len());
    let first = found.cues.connective.map_or(0, |connective| usize::from(connective.tokens));
    let mut clause = Clause::default();
    for (index, (&span, &(word, closed))) in spans.iter().zip(&words).enumerate() {
        let pronoun = referent(word).filter(|_| index >= first);
        let class = if pronoun.is_some() {
            TokenClass::Pronoun
        } else if !word.contains(char::is_alphanumeric) {
            TokenClass::Punctuation
        } else if closed != Closed::Open || index < first || word.starts_with('\'') {
            TokenClass::Function
        } else {
            let capitalised = index > first && span.of(sentence).starts_with(char::is_uppercase);
            let previous = if index > first { words[index - 1] } else { ("", Closed::Other) };
            clause.classify(
                word,
                capitalised,
                previous,
                words.get(index + 1).map_or(Closed::Other, |next| next.1),
            )
        };
        let key = word_key(word);
        found.tokens.push(Token { key, class });
        if class.is_content() {
            let stem = pronoun.map_or_else(|| stemmer.stem(word), Into::into);
            let mut content = Word::new(word_key(&stem), class, span, lexicon.entry(key));
            if class.is_noun() || pronoun.is_some() {
                (content.role, content.status) = (clause.role(), clause.status);
                content.modifier =
                    found.words.last().filter(|w| w.span().end + 1 == span.start).map_or(0, |w| w.key);
            }
            found.words.push(content);
            if pronoun.is_none() {
                found.fragments.push(word_key(&stem[..stem.floor_char_boundary(FRAGMENT_LETTERS)]));
            }
        }
        if index >= first {
            clause.advance(word, closed, class);
            clause.has_subject |= word == "it";
        }
    }
    found.cues.has_subject =
        found.words.iter().any(|word| word.class.is_noun() && word.role == Role::Subject);
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{Language, Relation};

    #[test]
    fn word_order_gives_roles() {
        let sentence = "However, in winter, the farmers planted trees near Kyoto.";
        let parsed = Language::English.parse(sentence);
        let roles: Vec<_> = parsed.nouns().map(|word| (word.span().of(sentence), word.role)).collect();
        assert_eq!(
            roles,
            [
                ("winter", Role::Other),
                ("farmers", Role::Subject),
                ("trees", Role::Object),
                ("Kyoto", Role::Other)
            ]
        );
        assert_eq!(parsed.cues.connective.map(|connective| connective.relation), Some(Relation::Contrast));
    }

    #[test]
    fn inflections_share_a_key() {
        assert!(Language::English.parse("Trees grow.").has_word(parse("A tree's bark.").words[0].key));
    }
}
