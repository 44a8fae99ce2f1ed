//! Words for the writer. The wording is in `locales/`, and is looked up only when a message is shown.

use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};

type Catalogue = FluentBundle<FluentResource>;

/// The language of messages, which need not be that of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Locale {
    Japanese,
    English,
}

impl Locale {
    /// From a tag such as `ja-JP`. English stands in for languages that have no catalogue.
    pub fn of_tag(tag: &str) -> Self {
        if tag.starts_with(Self::Japanese.tag()) { Self::Japanese } else { Self::English }
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::Japanese => "ja",
            Self::English => "en",
        }
    }

    fn source(self) -> &'static str {
        match self {
            Self::Japanese => include_str!("../../locales/ja.ftl"),
            Self::English => include_str!("../../locales/en.ftl"),
        }
    }

    fn parse_catalogue(self) -> Catalogue {
        let mut catalogue = Catalogue::new_concurrent(vec![self.tag().parse().expect("the tag is valid")]);
        // Terminals and editors would draw the isolation marks.
        catalogue.set_use_isolating(false);
        let resource = FluentResource::try_new(self.source().to_owned()).expect("the catalogue is valid");
        catalogue.add_resource(resource).expect("no id is used twice");
        catalogue
    }

    fn catalogue(self) -> &'static Catalogue {
        static JAPANESE: LazyLock<Catalogue> = LazyLock::new(|| Locale::Japanese.parse_catalogue());
        static ENGLISH: LazyLock<Catalogue> = LazyLock::new(|| Locale::English.parse_catalogue());
        match self {
            Self::Japanese => &JAPANESE,
            Self::English => &ENGLISH,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Text(String),
    Number(usize),
    Message(Message),
}

impl From<String> for Argument {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Argument {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<usize> for Argument {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

impl From<Message> for Argument {
    fn from(message: Message) -> Self {
        Self::Message(message)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    id: &'static str,
    arguments: Vec<(&'static str, Argument)>,
}

impl Message {
    /// Write the id as a literal in the call, where the catalogues' test looks for it.
    pub fn new(id: &'static str) -> Self {
        Self { id, arguments: Vec::new() }
    }

    pub fn with(mut self, name: &'static str, value: impl Into<Argument>) -> Self {
        self.arguments.push((name, value.into()));
        self
    }

    pub fn render(&self, locale: Locale) -> String {
        let catalogue = locale.catalogue();
        let pattern = catalogue.get_message(self.id).and_then(|message| message.value());
        let mut arguments = FluentArgs::with_capacity(self.arguments.len());
        for (name, argument) in &self.arguments {
            let value: FluentValue<'_> = match argument {
                Argument::Text(text) => text.as_str().into(),
                Argument::Number(number) => (*number).into(),
                Argument::Message(message) => message.render(locale).into(),
            };
            arguments.set(*name, value);
        }
        let pattern = pattern.expect("every id is in every catalogue");
        catalogue.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};
    use std::path::Path;

    use regex::Regex;

    use super::*;

    fn captures(pattern: &str, text: &str) -> BTreeSet<String> {
        Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
    }

    /// Each id, with the names of its arguments.
    fn entries(locale: Locale) -> BTreeMap<String, BTreeSet<String>> {
        let entry = Regex::new(r"(?m)^([a-z-]+) *=(.*(?:\n .*)*)").unwrap();
        let entries = entry.captures_iter(locale.source());
        entries.map(|found| (found[1].to_owned(), captures(r"\$([a-z]+)", &found[2]))).collect()
    }

    #[test]
    fn the_catalogues_have_the_same_ids_and_arguments() {
        assert_eq!(entries(Locale::Japanese), entries(Locale::English));
        for locale in [Locale::Japanese, Locale::English] {
            assert!(entries(locale).keys().all(|id| locale.catalogue().has_message(id)));
        }
    }

    #[test]
    fn the_source_uses_exactly_the_ids_and_arguments_of_the_catalogues() {
        let source: String = ignore::Walk::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("src"))
            .map(|entry| entry.unwrap().into_path())
            .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
            .map(|path| std::fs::read_to_string(path).unwrap())
            .collect();
        let (ids, arguments): (BTreeSet<_>, Vec<_>) = entries(Locale::English).into_iter().unzip();
        assert_eq!(captures(r#"Message::new\(\s*"([^"]*)""#, &source), ids);
        assert_eq!(captures(r#"\.with\(\s*"([^"]*)""#, &source), arguments.into_iter().flatten().collect());
    }

    #[test]
    fn arguments_are_put_in_as_they_are() {
        let phrase = Message::new("one-phrase").with("first", "{ $phrases }");
        let message = Message::new("missing-connective").with("phrases", phrase).render(Locale::English);
        assert!(message.contains("“{ $phrases }”"), "{message}");
        let repeat = |distance: usize| Message::new("repeated-sentence").with("distance", distance);
        assert_eq!(repeat(1).render(Locale::Japanese), "直前の文とほぼ同じ内容です。");
        assert_eq!(repeat(3).render(Locale::Japanese), "3文前とほぼ同じ内容です。");
    }
}
