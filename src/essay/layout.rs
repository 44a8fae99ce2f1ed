//! The habits of a document's writer, which every fix must keep.

use super::Essay;
use crate::language::Language;
use crate::prose::Format;
use crate::text::{BOM, WIDE_SPACE, count_line_ends, is_line_end};

/// A habit shows within this many sentences.
const SAMPLE: usize = 1000;

pub struct Layout {
    line_end: &'static str,
    blank_line: bool,
    indent: String,
    sentence_per_line: bool,
    two_spaces: bool,
    japanese_comma: &'static str,
}

fn mostly(votes: impl Iterator<Item = bool>) -> Option<bool> {
    let (ayes, all) = votes.fold((0, 0), |(ayes, all), vote| (ayes + usize::from(vote), all + 1));
    (all > 0).then_some(ayes * 2 > all)
}

fn opens_with_quotation(text: &str) -> bool {
    text.starts_with(['「', '『'])
}

fn indent(essay: &Essay, index: usize) -> &str {
    let before = &essay.source[..essay.span(index).start];
    let line = before.trim_end_matches([' ', '\t', WIDE_SPACE]);
    let starts_line = line.is_empty() || line.ends_with(is_line_end) || line.ends_with(BOM);
    if starts_line { &before[line.len()..] } else { "" }
}

impl Layout {
    pub(super) fn of(essay: &Essay) -> Self {
        let (source, sample) = (essay.source.as_str(), 0..essay.len().min(SAMPLE));
        let line_end = match source.find(is_line_end).map(|offset| &source.as_bytes()[offset..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        };
        let gaps = |between_paragraphs: bool| {
            let joints = sample.clone().filter(move |&index| {
                let marks = essay.marks(index);
                !marks.opens_section
                    && !marks.after_block
                    && !marks.aside
                    && marks.opens_paragraph == between_paragraphs
                    && (between_paragraphs || !essay.marks(index - 1).ends_line)
            });
            joints.map(|index| essay.gap(index).of(source))
        };
        let openers = sample.clone().filter(|&index| {
            essay.marks(index).opens_paragraph
                && !essay.marks(index).aside
                && !opens_with_quotation(essay.prose.text(index))
        });
        let indents = openers.map(|index| indent(essay, index));
        let indented = mostly(indents.clone().map(|indent| !indent.is_empty())) == Some(true);
        let indent =
            indents.into_iter().find(|indent| indented && !indent.is_empty()).unwrap_or("").to_owned();
        let plain = essay.syntax.format == Format::Plain;
        let blank_line = mostly(gaps(true).map(|gap| count_line_ends(gap) > 1))
            .unwrap_or(!(plain && indent.starts_with(WIDE_SPACE)));
        let count = |mark: char| {
            sample.clone().map(|index| essay.prose.text(index).matches(mark).count()).sum::<usize>()
        };
        Self {
            line_end,
            blank_line: blank_line || !plain && !indent.starts_with(WIDE_SPACE),
            indent,
            sentence_per_line: mostly(gaps(false).map(|gap| gap.contains(is_line_end))) == Some(true),
            two_spaces: mostly(gaps(false).filter(|gap| gap.starts_with(' ')).map(|gap| gap == "  "))
                == Some(true),
            japanese_comma: if count('，') + count('．') > count('、') + count('。') / 4 {
                "，"
            } else {
                "、"
            },
        }
    }

    /// What goes before a sentence that is to open a paragraph. Dialogue takes no indent.
    pub fn paragraph_separator(&self, sentence: &str) -> String {
        let indent = if opens_with_quotation(sentence) && self.indent.starts_with(WIDE_SPACE) {
            ""
        } else {
            &self.indent
        };
        self.line_end.repeat(1 + usize::from(self.blank_line)) + indent
    }

    pub fn line_end(&self) -> &'static str {
        self.line_end
    }

    pub fn sentence_separator(&self, language: Language) -> &'static str {
        if self.sentence_per_line {
            self.line_end
        } else {
            language.pick("", if self.two_spaces { "  " } else { " " })
        }
    }

    pub fn comma(&self, language: Language) -> &'static str {
        language.pick(self.japanese_comma, ", ")
    }
}
