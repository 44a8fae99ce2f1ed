//! Takes the text out of a Word document, in the form that `prose::docx` reads.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use foldhash::HashMap;
use quick_xml::events::{BytesStart, Event};

use crate::prose::{DOCX_BLOCK, DOCX_HEADING};

const LARGEST_PART_BYTES: usize = 200_000_000;

type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

fn part(archive: &mut Archive<'_>, name: &str) -> Result<String> {
    let entry = archive.by_name(name).with_context(|| format!("it has no {name}"))?;
    ensure!(
        entry.size() <= LARGEST_PART_BYTES as u64,
        "it unpacks to more than the limit of {} MB",
        LARGEST_PART_BYTES / 1_000_000
    );
    Ok(String::from_utf8(super::read_limited(entry, LARGEST_PART_BYTES)?)?)
}

fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    let found =
        element.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(found.value.into_owned())
}

/// Style ids are localised, but the built-in styles' names are not.
fn style_names(xml: &str) -> Result<HashMap<String, String>> {
    let (mut reader, mut names, mut id) = (quick_xml::Reader::from_str(xml), HashMap::default(), None);
    loop {
        match reader.read_event()? {
            Event::Start(element) if element.local_name().as_ref() == "style" => {
                id = attribute(&element, "styleId")
            }
            Event::Empty(element) if element.local_name().as_ref() == "name" => {
                names.extend(id.take().zip(attribute(&element, "val")))
            }
            Event::Eof => return Ok(names),
            _ => {}
        }
    }
}

fn style_prefix(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    if starts(&["heading", "title", "subtitle", "author", "date"]) {
        Some(DOCX_HEADING)
    } else {
        (starts(&["list", "caption", "toc", "block", "source", "bibliography"]) || name.contains("quote"))
            .then_some(DOCX_BLOCK)
    }
}

/// A line for each paragraph, so that a line number is a paragraph number.
pub fn paragraphs(bytes: &[u8]) -> Result<String> {
    let mut archive =
        zip::ZipArchive::new(Cursor::new(bytes)).context("it is not a .docx file, or it has a password")?;
    let has_styles = archive.index_for_name("word/styles.xml").is_some();
    let styles =
        if has_styles { style_names(&part(&mut archive, "word/styles.xml")?)? } else { HashMap::default() };
    let xml = part(&mut archive, "word/document.xml")?;
    let mut reader = quick_xml::Reader::from_str(&xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut text, mut line, mut prefix) = (String::new(), String::new(), None);
    let (mut tables, mut in_text) = (0_usize, false);
    loop {
        match reader.read_event()? {
            Event::Start(element) => match element.local_name().as_ref() {
                // Ruby, text boxes, tracked deletions and superseded formatting.
                "rt" | "txbxContent" | "del" | "moveFrom" | "pPrChange" | "tabs" => {
                    reader.read_to_end(element.name())?;
                }
                "t" => in_text = true,
                "tab" | "br" | "cr" => line.push(' '),
                "noBreakHyphen" => line.push('-'),
                "tbl" => tables += 1,
                "numId" if attribute(&element, "val").as_deref() != Some("0") => {
                    prefix = prefix.or(Some(DOCX_BLOCK))
                }
                "pStyle" => {
                    prefix =
                        attribute(&element, "val").and_then(|id| style_prefix(styles.get(&id).unwrap_or(&id)))
                }
                _ => {}
            },
            Event::End(element) => match element.local_name().as_ref() {
                "t" => in_text = false,
                "tbl" => tables = tables.saturating_sub(1),
                "p" => {
                    text.push_str(prefix.take().or((tables > 0).then_some(DOCX_BLOCK)).unwrap_or(""));
                    text.extend(line.drain(..).map(|c| if crate::text::is_line_end(c) { ' ' } else { c }));
                    text.push('\n');
                }
                _ => {}
            },
            Event::Text(content) if in_text => line.push_str(&content),
            Event::GeneralRef(entity) if in_text => {
                line.push_str(&quick_xml::escape::unescape(&format!("&{};", &*entity))?)
            }
            Event::Eof => return Ok(text),
            _ => {}
        }
    }
}
