//! Surface signs of how a sentence attaches to the one before it.

use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Addition,
    Consequence,
    Contrast,
    Comparison,
    Shift,
    Restatement,
    Example,
    Supplement,
    Reason,
    Emphasis,
}

impl Relation {
    pub const ALL: [Self; 10] = [
        Self::Addition,
        Self::Consequence,
        Self::Contrast,
        Self::Comparison,
        Self::Shift,
        Self::Restatement,
        Self::Example,
        Self::Supplement,
        Self::Reason,
        Self::Emphasis,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Addition => "addition",
            Self::Consequence => "consequence",
            Self::Contrast => "contrast",
            Self::Comparison => "comparison",
            Self::Shift => "shift",
            Self::Restatement => "restatement",
            Self::Example => "example",
            Self::Supplement => "supplement",
            Self::Reason => "reason",
            Self::Emphasis => "emphasis",
        }
    }

    /// Whether writers use the connectives of one for the other.
    pub fn is_like(self, other: Self) -> bool {
        let is_opposition =
            |relation| matches!(relation, Self::Contrast | Self::Comparison | Self::Supplement);
        self == other || is_opposition(self) && is_opposition(other)
    }

    /// Whether its connectives are wrong where the other holds. とくに and "in fact" are often plain adverbs.
    pub fn clashes_with(self, other: Self) -> bool {
        self != Self::Emphasis && !self.is_like(other)
    }
}

/// Each relation's connectives, separated by `|`.
pub(super) type ConnectiveTable = [(Relation, &'static str); Relation::ALL.len()];

#[derive(Clone, Copy, Debug)]
pub struct Connective {
    pub relation: Relation,
    /// Its listed spelling.
    pub phrase: &'static str,
    pub span: Span,
    /// Its length, with the comma after it.
    pub tokens: u8,
    pub characters: u8,
}

/// How a listed connective is joined to its sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attachment {
    /// The sentence stands without it: "However, we left."
    Detachable,
    /// The sentence may need it: "Hence the name."
    Bound,
    /// It is no connective here: "Thus far", その結果を.
    Literal,
}

/// The series of a demonstrative: あ, こ or そ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deixis {
    Far,
    Near,
    Middle,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SentenceType {
    Statement,
    Judgement,
    Assertion,
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cues {
    pub connective: Option<Connective>,
    /// A demonstrative or pronoun that opens the sentence, after any connective.
    pub anaphor: Option<Deixis>,
    /// は. In English, a definite subject.
    pub topic_marker: bool,
    /// が. In English, an indefinite subject.
    pub subject_marker: bool,
    pub has_subject: bool,
    pub sentence_type: SentenceType,
    /// It ends in です or ます.
    pub polite: bool,
}

impl Cues {
    pub(super) fn relocate(&mut self, original: impl Fn(Span) -> Span) {
        if let Some(connective) = &mut self.connective {
            connective.span = original(connective.span);
        }
    }
}

/// A language's connectives, longest first.
pub(super) struct Connectives(Vec<(&'static str, Relation)>);

impl Connectives {
    pub fn new(table: &ConnectiveTable) -> Self {
        let mut phrases: Vec<(&str, Relation)> =
            table.iter().flat_map(|&(relation, list)| list.split('|').map(move |p| (p, relation))).collect();
        phrases.sort_by_key(|(phrase, _)| std::cmp::Reverse(phrase.len()));
        Self(phrases)
    }

    /// The connective that opens a sentence whose tokens have these spans. A phrase listed with a
    /// final comma counts only before a comma, since without one it means something else.
    pub fn opening(&self, sentence: &str, tokens: &[Span]) -> Option<Connective> {
        self.0.iter().find_map(|&(listed, relation)| {
            sentence
                .as_bytes()
                .get(..listed.len())
                .filter(|start| start.eq_ignore_ascii_case(listed.as_bytes()))?;
            let phrase = listed.trim_end_matches([',', '、']);
            let mut count = 1 + tokens.iter().position(|token| token.end == phrase.len())?;
            count += usize::from(matches!(tokens.get(count)?.of(sentence), "," | "、"));
            let characters = sentence[..tokens.get(count)?.start].chars().count();
            let span = Span::new(0, phrase.len());
            Some(Connective {
                relation,
                phrase,
                span,
                tokens: count as u8,
                characters: characters.min(255) as u8,
            })
        })
    }
}
