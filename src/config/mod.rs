//! Settings and their defaults. The JSON schema, and from it the editors' settings, come from here.

mod rule;

pub use rule::{Level, Levels, Rule};

use std::num::NonZeroU16;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::language::Language;

pub const FILE_NAME: &str = "tsunagari.toml";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// The version of the settings format.
    #[schemars(extend("x-ja" = "設定ファイルの形式の版。"))]
    pub version: Version,
    /// How readily the model warns. Higher finds more, with more false alarms.
    #[schemars(extend("x-ja" = "指摘の出やすさ。高いほど多く見つけますが、誤った指摘も増えます。"))]
    pub sensitivity: Sensitivity,
    /// close reads the text again with the encoder after a pause. quick uses the small network alone.
    #[schemars(extend("x-ja" = "close では入力が止まったあとに精読します。quick では小さなモデルだけを使います。"))]
    pub depth: Depth,
    pub paragraph_length: ParagraphLength,
    /// When warnings are updated: as you type, or on saving.
    #[schemars(extend("x-ja" = "指摘を更新するタイミング。入力のたびか、保存したときか。"))]
    pub run: Run,
    /// Show paragraph advice as code lenses.
    #[schemars(extend("x-ja" = "段落の提案をコードレンズで表示します。"))]
    pub lenses: bool,
    /// Mark each proposed break with a ¶ inlay hint.
    #[schemars(extend("x-ja" = "段落を分ける位置を ¶ で示します。"))]
    pub hints: bool,
    /// List headings and paragraphs in the editor's outline.
    #[schemars(extend("x-ja" = "見出しと段落をエディターのアウトラインに表示します。"))]
    pub outline: bool,
    /// The language of the text. By default, each paragraph's is detected.
    #[schemars(extend("x-ja" = "本文の言語。auto では段落ごとに判定します。"))]
    pub language: LanguageChoice,
    /// The language of messages. By default the editor's, or else the text's.
    #[schemars(extend("x-ja" = "メッセージの言語。auto ではエディターの言語、なければ本文の言語です。"))]
    pub locale: LanguageChoice,
    /// What a newline means in plain text. By default it is worked out for each file.
    #[schemars(extend("x-ja" = "プレーンテキストでの改行の意味。auto ではファイルごとに判定します。"))]
    pub newline: Newline,
    /// default, paper, or the path of a model made by tsunagari train.
    #[schemars(extend("x-ja" = "default、paper、または tsunagari train で作ったモデルのパス。"))]
    pub model: String,
    /// Globs of files to leave alone.
    #[schemars(extend("x-ja" = "検査しないファイルのパターン（glob）。"))]
    pub ignore: Vec<String>,
    pub rules: Levels,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: Version(1),
            sensitivity: Sensitivity::Normal,
            depth: Depth::Close,
            paragraph_length: ParagraphLength::default(),
            run: Run::Live,
            lenses: true,
            hints: true,
            outline: true,
            language: LanguageChoice::Auto,
            locale: LanguageChoice::Auto,
            newline: Newline::Auto,
            model: "default".to_owned(),
            ignore: Vec::new(),
            rules: Levels::default(),
        }
    }
}

/// Shared by the settings file and the dismissals file, which are both at their first version.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u32")]
pub struct Version(pub u32);

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        if version == 1 {
            Ok(Self(version))
        } else {
            Err(format!("format version {version} needs a newer Tsunagari"))
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Depth {
    Quick,
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Sensitivity {
    Low,
    Normal,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Run {
    Live,
    Save,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Newline {
    #[default]
    Auto,
    Paragraph,
    Sentence,
    Wrap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum LanguageChoice {
    Auto,
    Ja,
    En,
}

impl LanguageChoice {
    pub fn forced(self) -> Option<Language> {
        match self {
            Self::Auto => None,
            Self::Ja => Some(Language::Japanese),
            Self::En => Some(Language::English),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ParagraphLength {
    /// The length that proposed Japanese paragraphs aim at, in characters.
    #[schemars(extend("x-ja" = "日本語の段落の長さの目安（文字数）。"))]
    ja: NonZeroU16,
    /// The length that proposed English paragraphs aim at, in characters.
    #[schemars(extend("x-ja" = "英語の段落の長さの目安（文字数）。"))]
    en: NonZeroU16,
}

impl Default for ParagraphLength {
    fn default() -> Self {
        Self { ja: const { NonZeroU16::new(220).unwrap() }, en: const { NonZeroU16::new(550).unwrap() } }
    }
}

impl ParagraphLength {
    pub fn of(self, language: Language) -> f32 {
        language.pick(self.ja, self.en).get().into()
    }
}

pub fn schema() -> schemars::Schema {
    let settings =
        schemars::generate::SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<Settings>()
}
