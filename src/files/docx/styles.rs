//! What a paragraph or a run is, by its own properties and by the styles that it inherits from.

use anyhow::Result;
use foldhash::HashMap;
use quick_xml::events::{BytesStart, Event};

use super::attribute;
use crate::prose::DocxParagraph as Kind;

/// Also ends a cycle.
const LONGEST_INHERITANCE: usize = 20;
const BODY_TEXT_LEVEL: &str = "9";

#[derive(Clone, Default)]
pub struct Properties {
    /// The style that it has, or is based on.
    parent: Option<String>,
    /// What a style's name says that it is for.
    named: Option<Kind>,
    outlined: Option<bool>,
    numbered: Option<bool>,
    hidden: Option<bool>,
    raised: Option<bool>,
}

/// Style ids are localised, but the built-in styles' names are not.
fn kind_named(name: &str) -> Option<Kind> {
    const HEADINGS: [&str; 5] = ["heading", "title", "subtitle", "author", "date"];
    const BLOCKS: [&str; 9] = [
        "quot",
        "引用",
        "caption",
        "bibliograph",
        "blocktext",
        "code",
        "preformatted",
        "verbatim",
        "tableof",
    ];
    let name = name.to_lowercase().replace(' ', "");
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    if HEADINGS.contains(&stem) {
        Some(Kind::Heading)
    } else if matches!(stem, "toc" | "index" | "contents" | "contentsheading")
        || BLOCKS.iter().any(|part| name.contains(part))
    {
        Some(Kind::Block)
    } else {
        // Word gives "List Paragraph" to any paragraph that was once indented.
        (name.starts_with("list") && stem != "listparagraph").then_some(Kind::Item)
    }
}

impl Properties {
    pub fn see(&mut self, element: &BytesStart<'_>) {
        let value = || attribute(element, "val");
        match element.local_name().as_ref() {
            "pStyle" | "rStyle" | "basedOn" => self.parent = value(),
            "name" => self.named = value().and_then(|name| kind_named(&name)),
            "outlineLvl" => self.outlined = Some(value().as_deref() != Some(BODY_TEXT_LEVEL)),
            "numId" => self.numbered = Some(value().as_deref() != Some("0")),
            "vanish" => self.hidden = Some(!matches!(value().as_deref(), Some("0" | "false" | "off"))),
            "vertAlign" => self.raised = Some(value().as_deref() == Some("superscript")),
            _ => {}
        }
    }
}

#[derive(Default)]
pub struct Styles(HashMap<String, Properties>);

impl Styles {
    pub fn parse(xml: &str) -> Result<Self> {
        let mut reader = quick_xml::Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        let (mut styles, mut open) = (Self::default(), None);
        loop {
            match reader.read_event()? {
                Event::Start(element) => match element.local_name().as_ref() {
                    "style" => open = attribute(&element, "styleId").map(|id| (id, Properties::default())),
                    "pPrChange" | "rPrChange" => _ = reader.read_to_end(element.name())?,
                    _ => open.iter_mut().for_each(|(_, style)| style.see(&element)),
                },
                Event::End(element) if element.local_name().as_ref() == "style" => {
                    styles.0.extend(open.take())
                }
                Event::Eof => return Ok(styles),
                _ => {}
            }
        }
    }

    fn inherited<T>(&self, own: &Properties, property: impl Fn(&Properties) -> Option<T>) -> Option<T> {
        std::iter::successors(Some(own), |child| self.0.get(child.parent.as_ref()?))
            .take(LONGEST_INHERITANCE)
            .find_map(property)
    }

    pub fn kind(&self, paragraph: &Properties) -> Kind {
        let undefined = paragraph.parent.as_ref().filter(|id| !self.0.contains_key(*id));
        let named = self.inherited(paragraph, |style| style.named).or_else(|| kind_named(undefined?));
        let outlined = self.inherited(paragraph, |style| style.outlined);
        let numbered = self.inherited(paragraph, |style| style.numbered);
        match (outlined, named) {
            (Some(true), _) | (None, Some(Kind::Heading)) => Kind::Heading,
            (_, Some(Kind::Block)) => Kind::Block,
            _ if numbered.unwrap_or(named == Some(Kind::Item)) => Kind::Item,
            _ => Kind::Prose,
        }
    }

    pub fn is_hidden(&self, run: &Properties, paragraph: &Properties) -> bool {
        [run, paragraph].into_iter().find_map(|own| self.inherited(own, |style| style.hidden)) == Some(true)
    }

    pub fn is_raised(&self, run: &Properties) -> bool {
        self.inherited(run, |style| style.raised) == Some(true)
    }
}
