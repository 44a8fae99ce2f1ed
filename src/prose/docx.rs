//! The text of a Word document: a line for each paragraph, prefixed if it is not prose.

use super::Builder;
use crate::text;

pub const DOCX_HEADING: &str = "§ ";
pub const DOCX_BLOCK: &str = "• ";

pub fn read(source: &str, builder: &mut Builder<'_>) {
    for line in text::lines(source) {
        match line.of(source) {
            text if let Some(heading) = text.strip_prefix(DOCX_HEADING) => builder.heading(heading),
            text if text.starts_with(DOCX_BLOCK) => builder.block(),
            _ => builder.text(line),
        }
        builder.end_paragraph();
    }
}
