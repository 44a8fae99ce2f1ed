//! The rules' names and their settings, from one list.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Off,
    Hint,
    #[serde(alias = "on")]
    Information,
    Warning,
    Error,
}

macro_rules! rules {
    ($($variant:ident $field:ident $name:literal $level:ident $english:literal $japanese:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Rule {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn summary(self) -> &'static str {
                match self { $(Self::$variant => $english,)* }
            }
        }

        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct Levels {
            $(
                #[serde(rename = $name)]
                #[schemars(description = $english, extend("x-ja" = $japanese))]
                $field: Level,
            )*
        }

        impl Default for Levels {
            fn default() -> Self {
                Self { $($field: Level::$level,)* }
            }
        }

        impl Levels {
            pub fn of(&self, rule: Rule) -> Level {
                match rule { $(Rule::$variant => self.$field,)* }
            }
        }
    };
}

rules! {
    OffTopic off_topic "off-topic" Information
        "A sentence that leaves the subject of its passage." "前後の話題から外れた文。"
    Misplaced misplaced "misplaced" Information
        "A sentence that belongs somewhere else in the text." "別の位置にあるべき文。"
    MissingLink missing_link "missing-link" Information
        "A jump from one sentence to the next." "前の文からの飛躍。"
    WrongConnective wrong_connective "wrong-connective" Information
        "A connective whose relation does not hold." "文と文の関係に合わない接続語。"
    MissingConnective missing_connective "missing-connective" Information
        "A turn in the argument with no signal." "接続語のない話の転換。"
    Contradiction contradiction "contradiction" Information
        "A sentence that conflicts with an earlier one." "前の内容と食い違う文。"
    DanglingReference dangling_reference "dangling-reference" Information
        "A reference back to something that has not been said." "指す先のない「この計画」「後者」など。"
    BrokenSequence broken_sequence "broken-sequence" Information
        "A numbered series with an item missing." "項目の欠けた列挙。"
    RepeatedConnective repeated_connective "repeated-connective" Information
        "The same connective on neighbouring sentences." "隣り合う文での同じ接続語。"
    RepeatedSentence repeated_sentence "repeated-sentence" Information
        "A sentence that adds nothing to an earlier one." "前の文の繰り返しになっている文。"
    TermDrift term_drift "term-drift" Off
        "One thing called by two synonyms within a passage." "同じものを指す語のゆれ。"
    ParagraphBreak paragraph_break "paragraph-break" Hint
        "A place to start a new paragraph." "段落を分ける位置の提案。"
    ParagraphJoin paragraph_join "paragraph-join" Hint
        "A short paragraph that continues the one before it." "前の段落とつなげる提案。"
}

impl Rule {
    /// Advice is shown as lenses, and is not a warning.
    pub fn is_advice(self) -> bool {
        matches!(self, Self::ParagraphBreak | Self::ParagraphJoin)
    }

    /// These are one verdict under several names, and an edit nearby can change which it gets.
    pub fn is_learned_warning(self) -> bool {
        !self.is_advice()
            && !matches!(self, Self::BrokenSequence | Self::RepeatedConnective | Self::TermDrift)
    }
}
