//! Tells a table of data from one that only frames a passage, as a form does.

use std::ops::Range;

use crate::prose::DocxParagraph as Kind;

const FEWEST_SENTENCES_IN_A_PASSAGE: usize = 5;

/// A place in the document.
#[derive(Clone, Copy)]
struct Edge {
    line: usize,
    sentences_before: usize,
}

#[derive(Default)]
pub struct Tables {
    sentences: usize,
    /// For each open table, where its cells start.
    open: Vec<Vec<Edge>>,
    /// The lines of the cells that hold data, and the first line of each that holds a passage.
    data: Vec<Range<usize>>,
    passages: Vec<usize>,
}

impl Tables {
    pub fn start(&mut self) {
        self.open.push(Vec::new());
    }

    pub fn start_cell(&mut self, line: usize) {
        if let Some(cells) = self.open.last_mut() {
            cells.push(Edge { line, sentences_before: self.sentences });
        }
    }

    /// Counts a paragraph's sentences, roughly.
    pub fn see(&mut self, paragraph: &str) {
        let ends_sentence = |word: &&str| {
            word.strip_suffix('.').is_some_and(|word| word.len() > 1 && word.ends_with(char::is_lowercase))
        };
        if !self.open.is_empty() {
            self.sentences +=
                paragraph.matches(['。', '．']).count() + paragraph.split(' ').filter(ends_sentence).count();
        }
    }

    /// A single cell is only a frame.
    pub fn end(&mut self, line: usize) {
        let Some(mut edges) = self.open.pop().filter(|cells| cells.len() > 1) else { return };
        edges.push(Edge { line, sentences_before: self.sentences });
        for &[start, end] in edges.array_windows() {
            if end.sentences_before - start.sentences_before < FEWEST_SENTENCES_IN_A_PASSAGE {
                self.data.push(start.line..end.line);
            } else {
                self.passages.push(start.line);
            }
        }
    }

    pub fn mark(mut self, lines: &mut [(Kind, String)]) {
        self.data.sort_by_key(|cell| cell.start);
        let mut marked = 0;
        for cell in self.data {
            (cell.start.max(marked)..cell.end).for_each(|line| lines[line].0 = Kind::Cell);
            marked = marked.max(cell.end);
        }
        for first in self.passages {
            if lines[first].0 == Kind::Prose {
                lines[first].0 = Kind::Passage;
            }
        }
    }
}
