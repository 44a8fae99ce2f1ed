//! Lays the strongest topics out in a few lanes beside the sentences.

use maud::{Markup, html};

use super::topics::Topic;
use crate::features::chains::SHORTEST_GAP;
use crate::text::{Span, printable};

const LANES: usize = 5;
/// Each topic has a letter of its own.
const LETTERS: usize = 26;
/// In an essay longer than this, two mentions do not make a lane.
const SHORT_ESSAY: usize = 25;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Cell {
    #[default]
    Empty,
    Start,
    Mention,
    End,
    Running,
    Paused,
}

#[derive(Clone, Default)]
struct Row {
    /// With the place of each lane's topic in the key.
    cells: [(Cell, usize); LANES],
    /// The words to mark in the sentence, with their lanes.
    words: Vec<(Span, usize)>,
}

pub struct Lanes<'a> {
    rows: Vec<Row>,
    /// The topics that are drawn, with their lanes.
    key: Vec<(&'a str, usize)>,
}

fn letter(place: usize) -> char {
    char::from(b'A' + place as u8)
}

impl<'a> Lanes<'a> {
    pub fn of(sentences: usize, topics: &'a [Topic]) -> Self {
        let (mut rows, mut key) = (vec![Row::default(); sentences], Vec::new());
        for topic in topics {
            let (mentions, place) = (topic.sentences(), key.len());
            let (first, last) = (mentions[0], mentions[mentions.len() - 1]);
            if place == LETTERS || mentions.len() == 2 && sentences > SHORT_ESSAY {
                continue;
            }
            let is_free =
                |&lane: &usize| rows[first..=last].iter().all(|row| row.cells[lane].0 == Cell::Empty);
            let Some(lane) = (0..LANES).find(is_free) else { continue };
            for &[from, to] in mentions.array_windows() {
                let between = if to - from > SHORTEST_GAP { Cell::Paused } else { Cell::Running };
                rows[from + 1..to].iter_mut().for_each(|row| row.cells[lane] = (between, place));
                rows[to].cells[lane] = (Cell::Mention, place);
            }
            rows[first].cells[lane] = (Cell::Start, place);
            rows[last].cells[lane] = (Cell::End, place);
            topic.mentions.iter().for_each(|&(index, span)| rows[index].words.push((span, lane)));
            key.push((topic.name.as_str(), lane));
        }
        rows.iter_mut().for_each(|row| row.words.sort_by_key(|(span, _)| span.start));
        Self { rows, key }
    }

    pub fn key(&self) -> Markup {
        html! {
            ul.legend.topics {
                @for (place, &(name, lane)) in self.key.iter().enumerate() {
                    li class={ (letter(lane)) " first" } data-letter=(letter(place)) { (name) }
                }
            }
        }
    }

    pub fn cells(&self, index: usize) -> Markup {
        let used = self.key.iter().map(|(_, lane)| lane + 1).max().unwrap_or(0);
        html! {
            span.lanes aria-hidden="true" {
                @for (lane, &(cell, place)) in self.rows[index].cells[..used].iter().enumerate() {
                    @let (colour, name) = (letter(lane), letter(place));
                    @match cell {
                        Cell::Empty => { i {} }
                        Cell::Running => { i class={ (colour) " on" } {} }
                        Cell::Paused => { i class={ (colour) " on paused" } {} }
                        Cell::Start => { i class={ (colour) " on start" } { b { (name) } } }
                        Cell::Mention => { i class={ (colour) " on" } { b { (name) } } }
                        Cell::End => { i class={ (colour) " on end" } { b { (name) } } }
                    }
                }
            }
        }
    }

    /// The word that starts a topic carries its letter.
    pub fn sentence(&self, index: usize, sentence: &str) -> Markup {
        let (row, mut written, mut named) = (&self.rows[index], 0, [false; LANES]);
        let mut marked = Vec::new();
        for &(span, lane) in &row.words {
            if span.start >= written {
                let starts = row.cells[lane].0 == Cell::Start && !std::mem::replace(&mut named[lane], true);
                marked.push((&sentence[written..span.start], span.of(sentence), lane, starts));
                written = span.end;
            }
        }
        html! {
            @for (before, word, lane, starts) in marked {
                (printable(before))
                u class={ (letter(lane)) @if starts { " first" } } data-letter=[starts.then(|| letter(row.cells[lane].1))] { (printable(word)) }
            }
            (printable(&sentence[written..]))
        }
    }
}
