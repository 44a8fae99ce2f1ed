//! Tokens, content words and their roles. The only user of lindera.

use std::cell::RefCell;
use std::sync::LazyLock;

use lindera::{mode::Mode, segmenter::Segmenter, worker::SegmentWorker};

use crate::language::{
    Language, Lexicon, Morphology, Role, Status, Token, TokenClass, Word, combine, word_key,
};
use crate::text::Span;

pub(super) struct Morpheme<'a> {
    pub span: Span,
    pub lemma: &'a str,
    pub class: TokenClass,
    pub part: &'a str,
    pub detail: &'a str,
    form: &'a str,
}

static SEGMENTER: LazyLock<Segmenter> = LazyLock::new(|| {
    Segmenter::new(Mode::Normal, tsunagari_ipadic::load().expect("the embedded dictionary is valid"), None)
});

thread_local! {
    static WORKER: RefCell<SegmentWorker> = RefCell::new(SEGMENTER.new_worker());
}

fn classify(part: &str, detail: &str, lemma: &str) -> TokenClass {
    match (part, detail) {
        ("記号", _) => TokenClass::Punctuation,
        ("名詞", _) if !lemma.chars().any(char::is_alphanumeric) => TokenClass::Punctuation,
        ("名詞", "固有名詞") => TokenClass::Name,
        ("名詞", "代名詞") if lemma.starts_with(['こ', 'そ', 'あ', 'ど']) => TokenClass::Function,
        ("名詞", "代名詞") => TokenClass::Pronoun,
        ("名詞", "数") => TokenClass::Number,
        ("名詞", "形容動詞語幹" | "ナイ形容詞語幹") => TokenClass::Adjective,
        ("名詞", "一般" | "サ変接続" | "副詞可能") => TokenClass::Noun,
        (_, "自立") if matches!(lemma, "する" | "ある" | "なる" | "いる" | "いう" | "できる" | "ない") => {
            TokenClass::Function
        }
        ("動詞", "自立") => TokenClass::Verb,
        ("形容詞", "自立") => TokenClass::Adjective,
        ("副詞", _) => TokenClass::Adverb,
        _ => TokenClass::Function,
    }
}

fn morphemes(sentence: &str) -> Vec<Morpheme<'_>> {
    let dictionary = &SEGMENTER.dictionary;
    WORKER.with_borrow_mut(|worker| {
        let tokens = worker.segment(sentence).unwrap_or_default();
        let read = |token: &lindera::token::Token<'_>| {
            let span = Span::new(token.byte_start, token.byte_end);
            let id = token.word_id.id() as usize;
            let mut fields = if token.word_id.is_unknown() {
                dictionary.unknown_word_details_iter(id)
            } else {
                dictionary.word_details_iter(id)
            };
            let [part, detail, _, _, _, form, base] = std::array::from_fn(|_| fields.next().unwrap_or("*"));
            let lemma = if base == "*" { span.of(sentence) } else { base };
            Morpheme { span, lemma, class: classify(part, detail, lemma), part, detail, form }
        };
        tokens.iter().map(read).collect()
    })
}

/// The role that the particles after a noun phrase give it.
fn role(after: &[Morpheme<'_>]) -> Role {
    let bound = |m: &&Morpheme<'_>| {
        m.part == "名詞"
            || m.part == "接頭詞"
            || m.detail == "括弧閉"
            || matches!(m.lemma, "・" | "など" | "だけ" | "のみ")
    };
    match after.iter().find(|morpheme| !bound(morpheme)).map(|m| (m.lemma, m.detail)) {
        Some(("は", "係助詞")) => Role::Topic,
        Some(("が", "格助詞") | ("も", "係助詞")) => Role::Subject,
        Some(("を", "格助詞")) => Role::Object,
        _ => Role::Other,
    }
}

fn status(before: &[Morpheme<'_>], after: &[Morpheme<'_>]) -> Status {
    let outside = |morpheme: &&Morpheme<'_>| morpheme.part != "名詞" && !morpheme.detail.starts_with("括弧");
    match (before.iter().rfind(outside).map(|m| m.lemma), after.iter().find(outside).map(|m| m.lemma)) {
        (
            Some(
                "この" | "その" | "こうした" | "そうした" | "こういう" | "そういう" | "こんな" | "そんな"
                | "同",
            ),
            _,
        ) => Status::Pointed,
        (_, Some("という")) => Status::Introduced,
        (_, Some("も")) => Status::Definite,
        _ => Status::Unmarked,
    }
}

fn modifier(before: &[Morpheme<'_>]) -> u32 {
    match before {
        [.., word, link] if matches!(link.lemma, "の" | "だ") && word.class.is_content() => {
            word_key(word.lemma)
        }
        [.., word] if word.class.is_content() => word_key(word.lemma),
        _ => 0,
    }
}

fn add_fragments(word: &str, fragments: &mut Vec<u32>) {
    let mut previous = 0;
    for character in word.chars().map(|c| c.to_ascii_lowercase()) {
        match character {
            'ぁ'..='ゖ' => {}
            '一'..='\u{9FFF}' => fragments.push(combine(0, character.into())),
            _ if previous != 0 => fragments.push(combine(previous, character.into())),
            _ => {}
        }
        previous = character.into();
    }
}

pub fn parse(sentence: &str) -> Morphology {
    /// Bounds the search for a particle, so that a run of nouns costs linear time.
    const LONGEST_COMPOUND: usize = 8;
    let morphemes = morphemes(sentence);
    let lexicon = Lexicon::of(Language::Japanese);
    let mut found = Morphology { cues: super::cues::read(sentence, &morphemes), ..Morphology::default() };
    found.tokens.reserve_exact(morphemes.len());
    let connective = found.cues.connective.map_or(0, |connective| usize::from(connective.tokens));
    for (index, morpheme) in morphemes.iter().enumerate() {
        let class = if index < connective && morpheme.class.is_content() {
            TokenClass::Function
        } else {
            morpheme.class
        };
        let key = word_key(morpheme.lemma);
        // An auxiliary's form carries its meaning: だ, だろ, なら.
        let inflected = morpheme.part == "助動詞" && morpheme.form != "基本形";
        found
            .tokens
            .push(Token { key: if inflected { word_key(morpheme.span.of(sentence)) } else { key }, class });
        if class.is_content() {
            let mut word = Word::new(key, class, morpheme.span, lexicon.entry(key));
            if morpheme.part == "名詞" {
                let after = &morphemes[index + 1..morphemes.len().min(index + LONGEST_COMPOUND)];
                word.role = role(after);
                word.status = status(&morphemes[index.saturating_sub(LONGEST_COMPOUND)..index], after);
                word.modifier = modifier(&morphemes[..index]);
            }
            found.words.push(word);
            if class != TokenClass::Number {
                add_fragments(morpheme.lemma, &mut found.fragments);
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{Deixis, Language, Relation, SentenceType};

    #[test]
    fn particles_give_roles() {
        let sentence = "兄は公園で猫が魚を食べるのを見た。";
        let roles: Vec<_> = Language::Japanese
            .parse(sentence)
            .nouns()
            .map(|word| (word.span().of(sentence), word.role))
            .collect();
        assert_eq!(
            roles,
            [("兄", Role::Topic), ("公園", Role::Other), ("猫", Role::Subject), ("魚", Role::Object)]
        );
    }

    #[test]
    fn cues_come_from_both_ends() {
        let cues = parse("しかし、その店は閉まっているのです。").cues;
        assert_eq!(cues.connective.map(|c| (c.relation, c.phrase)), Some((Relation::Contrast, "しかし")));
        assert_eq!(
            (cues.anaphor, cues.sentence_type, cues.polite),
            (Some(Deixis::Middle), SentenceType::Assertion, true)
        );
        assert!(parse("またたびが好きだ。").cues.connective.is_none());
    }
}
