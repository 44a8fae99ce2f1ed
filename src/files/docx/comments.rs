//! Adds comments to a copy of a Word document. Only what must change is rewritten.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use foldhash::HashMap;
use quick_xml::escape::escape;
use quick_xml::events::Event;
use quick_xml::name::QName;
use regex::{Captures, Regex};

use super::anchors::{self, Anchors, tag_name};
use super::package::{Package, relationships_of, resolve};
use super::{Document, attribute, characters};
use crate::text::{self, Span};

const AUTHOR: &str = "Tsunagari";
const CONTENT_TYPES: &str = "[Content_Types].xml";
const COMMENTS_TYPE: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
/// The namespaces of the markup and of its relationships.
const TRANSITIONAL: [&str; 2] = [
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
];
const STRICT: [&str; 2] = [
    "http://purl.oclc.org/ooxml/wordprocessingml/main",
    "http://purl.oclc.org/ooxml/officeDocument/relationships",
];

/// Comments, bookmarks and tracked changes are numbered in one series.
static ID: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(<[^<>]*:id=["'])(\d+)"#).expect("the pattern is valid"));

pub struct Comment {
    /// In the text that was read from the document.
    pub span: Span,
    pub paragraphs: Vec<String>,
}

/// The root element's start tag.
fn root(xml: &str) -> Result<Span> {
    let mut reader = quick_xml::Reader::from_str(xml);
    loop {
        let start = reader.buffer_position() as usize;
        match reader.read_event()? {
            Event::Start(_) | Event::Empty(_) => {
                return Ok(Span::new(start, reader.buffer_position() as usize));
            }
            Event::Eof => anyhow::bail!("one of its parts is empty"),
            _ => {}
        }
    }
}

/// A part with more children at the end of its root.
fn appended(xml: &str, children: &str) -> Result<String> {
    let tag = root(xml)?;
    let end_tag = format!("</{}", tag_name(tag.of(xml)));
    if tag.of(xml).ends_with("/>") {
        return Ok(format!("{}>{children}{end_tag}>", &xml[..tag.end - "/>".len()]));
    }
    let mut reader = quick_xml::Reader::from_str(&xml[tag.start..]);
    reader.read_event()?;
    let inside = reader.read_to_end(QName(tag_name(tag.of(xml)))).context("one of its parts is damaged")?;
    let (before, after) = xml.split_at(tag.start + inside.end as usize);
    Ok([before, children, after].concat())
}

/// Each comment's id, by its characters.
fn earlier_comments(xml: &str) -> Result<HashMap<String, Vec<String>>> {
    let (mut reader, mut ids) = (quick_xml::Reader::from_str(xml), HashMap::<_, Vec<_>>::default());
    loop {
        match reader.read_event()? {
            Event::Start(element) if element.local_name().as_ref() == "comment" => {
                let inner = reader.read_to_end(element.name())?;
                let said = characters(&xml[inner.start as usize..inner.end as usize])?;
                ids.entry(said).or_default().extend(attribute(&element, "id"));
            }
            Event::Eof => return Ok(ids),
            _ => {}
        }
    }
}

impl Comment {
    /// The same words on the same place. Its author and id may change when Word saves the file.
    fn is_among(&self, earlier: &HashMap<String, Vec<String>>, anchors: &Anchors) -> bool {
        let said: String = self.paragraphs.iter().flat_map(|text| text.split_whitespace()).collect();
        let own = anchors.pieces_in(self.span);
        let mut places = earlier.get(&said).into_iter().flatten().filter_map(|id| anchors.comments.get(id));
        places.any(|place| place.start < own.end && own.start < place.end)
    }

    fn element(&self, id: u64, binding: &str) -> String {
        let paragraph = |(place, text): (usize, &String)| {
            let mark = if place == 0 { "<w:r><w:annotationRef/></w:r>" } else { "" };
            // XML cannot hold these two, even escaped.
            let text = escape(text.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}"));
            format!(r#"<w:p>{mark}<w:r><w:t xml:space="preserve">{text}</w:t></w:r></w:p>"#)
        };
        let body: String = self.paragraphs.iter().enumerate().map(paragraph).collect();
        format!(r#"<w:comment{binding} w:id="{id}" w:author="{AUTHOR}" w:initials="T">{body}</w:comment>"#)
    }
}

/// Names a new comments part, and returns the parts that must mention it.
fn register(
    package: &mut Package<'_>,
    main: &str,
    relations: &str,
) -> Result<(String, Vec<(String, String)>)> {
    let (list, folder) = (relationships_of(main), main.rsplit_once('/').map_or("", |(folder, _)| folder));
    let mut open = |name: &str, root: &str, namespace: &str| {
        let empty = || format!(r#"<{root} xmlns="{PACKAGE}/{namespace}"/>"#);
        package.part(name).map(|xml| xml.unwrap_or_else(empty))
    };
    let (related, types) =
        (open(&list, "Relationships", "relationships")?, open(CONTENT_TYPES, "Types", "content-types")?);
    let numbered = (1..).map(|number| format!("comments{number}.xml"));
    let mut names = std::iter::once("comments.xml".to_owned()).chain(numbered);
    let is_free =
        |file: &String| !package.has(&resolve(folder, file)) && !types.contains(&format!("/{file}"));
    let file = names.find(is_free).expect("the names are endless");
    let mut ids = (related.matches(" Id=").count() + 1..).map(|number| format!("rId{number}"));
    let id = ids.find(|id| !related.contains(id)).expect("the ids are endless");
    let part = resolve(folder, &file);
    let relationship = format!(
        r#"<Relationship xmlns="{PACKAGE}/relationships" Id="{id}" Type="{relations}/comments" Target="{file}"/>"#
    );
    let kind = format!(
        r#"<Override xmlns="{PACKAGE}/content-types" PartName="/{}" ContentType="{COMMENTS_TYPE}"/>"#,
        escape(&part)
    );
    let changed = vec![
        (list, appended(&related, &relationship)?),
        (CONTENT_TYPES.to_owned(), appended(&types, &kind)?),
    ];
    Ok((part, changed))
}

/// A comment that the document already has is not added again.
pub fn with_comments(original: &[u8], comments: &[Comment]) -> Result<Vec<u8>> {
    let mut package = Package::open(original)?;
    let Document { main, xml, anchors, text: original_text } = Document::read(&mut package)?;
    let [markup, relations] = if root(&xml)?.of(&xml).contains(STRICT[0]) { STRICT } else { TRANSITIONAL };
    let (part, mut changed) = match package.related(&main, "comments")? {
        Some(part) => (part, Vec::new()),
        None => register(&mut package, &main, relations)?,
    };
    let bound = format!(r#" xmlns:w="{markup}""#);
    let listed = package.part(&part)?.unwrap_or_else(|| format!("<w:comments{bound}/>"));
    let binding = |xml: &str| root(xml).map(|tag| if tag.of(xml).contains(&bound) { "" } else { &*bound });
    let (in_body, in_list, earlier) = (binding(&xml)?, binding(&listed)?, earlier_comments(&listed)?);

    let ids = ID.captures_iter(&xml).chain(ID.captures_iter(&listed));
    let mut last_id = ids.filter_map(|found| found[2].parse::<u32>().ok()).max().map_or(0, u64::from);
    let mut new_id = || {
        last_id += 1;
        last_id
    };
    let mut fresh: Vec<&Comment> = comments.iter().filter(|new| !new.is_among(&earlier, &anchors)).collect();
    if fresh.is_empty() {
        return package.copy_with(Vec::new());
    }
    fresh.sort_by_key(|comment| comment.span.start);
    let (mut marks, mut elements) = (Vec::new(), String::new());
    for comment in fresh {
        let ([start, end], id) = (anchors.around(comment.span).context("a comment is on no text")?, new_id());
        let reference = format!(r#"<w:r{in_body}><w:commentReference w:id="{id}"/></w:r>"#);
        marks.push((start, format!(r#"<w:commentRangeStart{in_body} w:id="{id}"/>"#)));
        marks.push((end, format!(r#"<w:commentRangeEnd{in_body} w:id="{id}"/>{reference}"#)));
        elements += &comment.element(id, in_list);
    }
    let renumber = |head: &str| {
        ID.replace_all(head, |found: &Captures<'_>| format!("{}{}", &found[1], new_id())).into_owned()
    };
    changed.push((main, text::apply(&xml, &anchors::insertions(&xml, marks, renumber))));
    changed.push((part, appended(&listed, &elements)?));
    let copy = package.copy_with(changed)?;
    let is_intact = super::paragraphs(&copy).is_ok_and(|text| text == original_text);
    ensure!(is_intact, "its markup is irregular, and comments would damage its text");
    Ok(copy)
}
