//! Takes the text out of a Word document, in the form that `prose::docx` reads.

mod anchors;
mod comments;
mod package;
mod styles;
mod tables;

pub use comments::{Comment, with_comments};
pub use package::is_untouched_copy;

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::prose::{DOCX_BOX, DOCX_BREAK, DOCX_RAISED, DocxParagraph as Kind, is_worth_reporting};
use crate::text::{Span, is_line_end};
use anchors::{Anchors, Piece, Run};
use package::Package;
use styles::{Properties, Styles};
use tables::Tables;

fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    let mut attributes = element.attributes();
    let found = attributes
        .with_checks(false)
        .map_while(Result::ok)
        .find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(unescape(&found.value).ok()?.into_owned())
}

/// Older versions of Word write ruby as a field: `EQ \o\ad(\s\up 9(reading),base)`.
fn ruby_base(instruction: &str) -> Option<&str> {
    let (_, overlaid) = instruction.trim().strip_prefix("EQ")?.split_once("\\o")?;
    let (_, base) = overlaid.strip_suffix(')')?.rsplit_once([',', ';'])?;
    Some(base)
}

#[derive(Default)]
struct Paragraph {
    properties: Properties,
    text: String,
    /// Its mark is deleted or hidden, so it runs on into the next.
    runs_on: bool,
    has_picture: bool,
    formula: Option<String>,
}

#[derive(Default)]
struct Body {
    styles: Styles,
    /// One for each paragraph of the file.
    lines: Vec<(Kind, String)>,
    paragraph: Paragraph,
    /// The line that the paragraph carries on.
    carried: Option<usize>,
    run: Option<Properties>,
    /// The instructions of the open fields, until they come to their results.
    fields: Vec<Option<String>>,
    tables: Tables,
    /// The lines that have a text box with prose in it.
    boxed: BTreeSet<usize>,
    /// Until the end, a piece's text is counted from the start of its line.
    anchors: Anchors,
    /// The line of each piece, for the paragraphs that have ended.
    piece_lines: Vec<usize>,
    /// Ruby puts runs inside a run.
    open_runs: usize,
}

impl Body {
    fn write(&mut self, text: &str) {
        self.write_from(text, None);
    }

    /// `written` is the start tag of the text's element, and the text's own XML.
    fn write_from(&mut self, text: &str, written: Option<(Span, Span)>) {
        let (plain, line) = (Properties::default(), &mut self.paragraph.text);
        let run = self.run.as_ref().unwrap_or(&plain);
        if let Some(Some(instruction)) = self.fields.last_mut() {
            return instruction.push_str(text);
        }
        if self.styles.is_hidden(run, &self.paragraph.properties) {
            return;
        }
        // Letters are raised in 1st and in Mlle, but after a stop they too are a note mark.
        let is_mark =
            !text.contains(|c: char| c.is_ascii_alphabetic()) || !line.ends_with(char::is_alphanumeric);
        let [open, close] = DOCX_RAISED;
        let is_note = self.styles.is_raised(run) && is_mark && !text.trim().is_empty();
        line.extend(is_note.then_some(open));
        let start = line.len();
        line.extend(text.chars().map(|c| if is_line_end(c) { ' ' } else { c }));
        if let Some(run) = self.anchors.runs.len().checked_sub(1).filter(|_| !text.is_empty()) {
            let written = written.filter(|_| self.open_runs == 1);
            self.anchors.pieces.push(Piece { text: Span::new(start, line.len()), run, written });
        }
        line.extend(is_note.then_some(close));
    }

    /// Notes where runs and comments stand. `span` is that of the event.
    fn locate(&mut self, event: &Event<'_>, span: Span) {
        let Anchors { runs, pieces, comments } = &mut self.anchors;
        let has_text = pieces.last().is_some_and(|piece| piece.run + 1 == runs.len());
        match event {
            Event::Start(element) => match (element.local_name().as_ref(), self.open_runs) {
                ("r", outer) => {
                    runs.extend((outer == 0).then_some(Run { whole: span, head: span }));
                    self.open_runs += 1;
                }
                ("commentRangeStart", _) => {
                    comments.extend(attribute(element, "id").map(|id| (id, pieces.len()..pieces.len())))
                }
                ("commentRangeEnd", _) => {
                    let comment = attribute(element, "id").and_then(|id| comments.get_mut(&id));
                    comment.into_iter().for_each(|place| place.end = pieces.len());
                }
                _ => {}
            },
            Event::End(element) => match (element.local_name().as_ref(), runs.last_mut()) {
                ("r", Some(run)) => {
                    (run.whole.end, self.open_runs) = (span.end, self.open_runs.saturating_sub(1))
                }
                // Properties out of place, after some text, must not bring that text into each part.
                ("rPr", Some(run)) if self.open_runs == 1 && !has_text => run.head.end = span.end,
                _ => {}
            },
            _ => {}
        }
    }

    fn field(&mut self, element: &BytesStart<'_>) {
        match attribute(element, "fldCharType").as_deref() {
            Some("begin") => self.fields.push(Some(String::new())),
            Some("separate") => self.fields.last_mut().into_iter().for_each(|field| *field = None),
            _ => {
                let instruction = self.fields.pop().flatten().unwrap_or_default();
                ruby_base(&instruction).into_iter().for_each(|base| self.write(base));
            }
        }
    }

    fn start(&mut self, element: &BytesStart<'_>, in_mark: bool) {
        match element.local_name().as_ref() {
            "r" => self.run = Some(Properties::default()),
            "tab" | "ptab" => self.write(" "),
            "br" | "cr" => self.write(DOCX_BREAK),
            "noBreakHyphen" => self.write("-"),
            "fldChar" => self.field(element),
            "tbl" => self.tables.start(),
            "tc" => self.tables.start_cell(self.lines.len()),
            _ if in_mark => {
                let mut mark = Properties::default();
                mark.see(element);
                self.paragraph.runs_on |= self.styles.is_hidden(&mark, &Properties::default());
            }
            _ => self.run.as_mut().unwrap_or(&mut self.paragraph.properties).see(element),
        }
    }

    fn end_paragraph(&mut self) {
        let Paragraph { properties, text, runs_on, has_picture, formula } =
            std::mem::take(&mut self.paragraph);
        // An instruction left open must not swallow the rest of the file.
        self.fields.clear();
        let is_bare = text.trim_matches(|c: char| c == 'x' || !c.is_alphabetic()).is_empty();
        let line = match formula {
            Some(formula) if is_bare => (Kind::Formula, formula),
            _ if has_picture && text.trim().is_empty() => (Kind::Block, text),
            _ if text.trim().is_empty() => (Kind::Prose, String::new()),
            _ => (self.styles.kind(&properties), text),
        };
        self.tables.see(&line.1);
        let carried = self.carried.filter(|&first| self.lines[first].0 != Kind::Heading);
        let (pieces, known) = (&mut self.anchors.pieces, self.piece_lines.len());
        if line.0 == Kind::Formula || line.1.trim().is_empty() {
            pieces.truncate(known);
        }
        let before = carried.map_or(0, |first| self.lines[first].1.len());
        pieces[known..].iter_mut().for_each(|piece| piece.text = piece.text.shifted(before));
        self.piece_lines.resize(pieces.len(), carried.unwrap_or(self.lines.len()));
        match carried {
            Some(first) => {
                self.lines[first].1 += &line.1;
                self.lines.push(Default::default());
                self.carried = runs_on.then_some(first);
            }
            None => {
                self.carried = (runs_on && !line.1.is_empty()).then_some(self.lines.len());
                self.lines.push(line);
            }
        }
    }

    fn read(&mut self, xml: &str) -> Result<()> {
        let mut reader = quick_xml::Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        // The properties of the paragraph mark are written as a run's are.
        let (mut in_text, mut in_mark) = (false, false);
        let mut text_tag = Span::at(0);
        ensure_whole(xml)?;
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader.read_event()?;
            let own = Span::new(start, reader.buffer_position() as usize);
            self.locate(&event, own);
            match event {
                Event::Start(element) => match element.local_name().as_ref() {
                    "t" | "instrText" => {
                        text_tag = own;
                        in_text = !self.fields.is_empty() || element.local_name().as_ref() == "t"
                    }
                    "rPr" => in_mark = self.run.is_none(),
                    // Ruby, pictures, tracked deletions, superseded formatting and newer alternatives.
                    name @ ("rt" | "drawing" | "pict" | "object" | "txbxContent" | "del" | "moveFrom"
                    | "pPrChange" | "rPrChange" | "tabs" | "sdtPr" | "sdtEndPr" | "Choice") => {
                        self.paragraph.runs_on |= in_mark && matches!(name, "del" | "moveFrom");
                        self.paragraph.has_picture |= matches!(name, "drawing" | "pict" | "object");
                        let span = reader.read_to_end(element.name())?;
                        let inside = &xml[span.start as usize..span.end as usize];
                        if !matches!(name, "del" | "moveFrom") && has_boxed_prose(inside)? {
                            self.boxed.insert(self.lines.len());
                        }
                    }
                    name @ ("oMath" | "oMathPara") => {
                        let span = reader.read_to_end(element.name())?;
                        if name == "oMathPara" {
                            self.paragraph.formula =
                                Some(characters(&xml[span.start as usize..span.end as usize])?);
                        }
                        let whole = Span::new(start, reader.buffer_position() as usize);
                        self.anchors.runs.extend((self.open_runs == 0).then_some(Run { whole, head: own }));
                        self.write("x");
                    }
                    _ => self.start(&element, in_mark),
                },
                Event::End(element) => match element.local_name().as_ref() {
                    "t" | "instrText" => in_text = false,
                    "rPr" => in_mark = false,
                    "r" => self.run = None,
                    "p" => self.end_paragraph(),
                    "tbl" => self.tables.end(self.lines.len()),
                    _ => {}
                },
                Event::Text(content) if in_text => self.write_from(&content, Some((text_tag, own))),
                Event::CData(content) if in_text => self.write(&content),
                Event::GeneralRef(_) if in_text => {
                    self.write_from(&unescape(own.of(xml))?, Some((text_tag, own)))
                }
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }
}

/// The characters of a formula or a comment, with no spaces.
fn characters(xml: &str) -> Result<String> {
    let (mut reader, mut text) = (quick_xml::Reader::from_str(xml), String::new());
    loop {
        match reader.read_event()? {
            Event::Text(content) => text.extend(content.split_whitespace()),
            Event::GeneralRef(entity) => {
                text.extend(unescape(&format!("&{};", &*entity))?.split_whitespace())
            }
            Event::Eof => return Ok(text),
            _ => {}
        }
    }
}

/// The parser takes the end of a part for the end of whatever is open there.
fn ensure_whole(xml: &str) -> Result<()> {
    let mut reader = quick_xml::Reader::from_str(xml);
    loop {
        match reader.read_event()? {
            Event::Start(element) => {
                _ = reader.read_to_end(element.name()).context("its text is damaged or cut short")?
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// Whether a drawing has a text box with prose in it.
fn has_boxed_prose(xml: &str) -> Result<bool> {
    if !xml.contains("txbxContent") {
        return Ok(false);
    }
    let (mut reader, mut paragraph, mut in_text) = (quick_xml::Reader::from_str(xml), String::new(), false);
    loop {
        match reader.read_event()? {
            Event::Start(element) => in_text = element.local_name().as_ref() == "t",
            Event::Text(content) if in_text => paragraph += &content,
            Event::End(element) => {
                in_text = false;
                if element.local_name().as_ref() == "p" && is_worth_reporting(&std::mem::take(&mut paragraph))
                {
                    return Ok(true);
                }
            }
            Event::Eof => return Ok(false),
            _ => {}
        }
    }
}

struct Document {
    /// The name of the part that holds the body.
    main: String,
    xml: String,
    text: String,
    anchors: Anchors,
}

impl Document {
    fn read(package: &mut Package<'_>) -> Result<Self> {
        let main = package.related("", "officeDocument")?.unwrap_or_else(|| "word/document.xml".to_owned());
        let xml = package.part(&main)?.with_context(|| format!("it has no {main}"))?;
        let styles = package.related(&main, "styles")?.unwrap_or_else(|| "word/styles.xml".to_owned());
        let mut body =
            Body { styles: Styles::parse(&package.part(&styles)?.unwrap_or_default())?, ..Body::default() };
        body.read(&xml)?;
        body.tables.mark(&mut body.lines);
        let (mut text, mut starts, mut anchors) = (String::new(), Vec::new(), body.anchors);
        for (number, (kind, line)) in body.lines.iter().enumerate() {
            text += kind.prefix(line);
            starts.push(text.len());
            // A line that happens to end in the mark is set off from it by a space.
            let unmarked = if line.ends_with(DOCX_BOX) { " " } else { "" };
            text.extend([
                line.as_str(),
                if body.boxed.contains(&number) { DOCX_BOX } else { unmarked },
                "\n",
            ]);
        }
        anchors.pieces.truncate(body.piece_lines.len());
        for (piece, line) in anchors.pieces.iter_mut().zip(body.piece_lines) {
            piece.text = piece.text.shifted(starts[line]);
        }
        Ok(Self { main, xml, text, anchors })
    }
}

/// A line for each paragraph, so that a line number is a paragraph number.
pub fn paragraphs(bytes: &[u8]) -> Result<String> {
    Ok(Document::read(&mut Package::open(bytes)?)?.text)
}
