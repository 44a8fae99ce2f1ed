//! Lays the strongest lexical chains out in a few lanes beside the sentences.

use maud::{Markup, html};

use crate::essay::Essay;
use crate::features::chains::{self, Chain, SHORTEST_GAP};
use crate::text::{Span, printable};

const LANES: usize = 5;
const FEWEST_SENTENCES: usize = 2;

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
    cells: [Cell; LANES],
    /// The words to mark in the sentence, with their lanes.
    words: Vec<(Span, usize)>,
}

pub struct Lanes(Vec<Row>);

fn letter(lane: usize) -> char {
    char::from(b'A' + lane as u8)
}

fn mentions(chain: &Chain) -> Vec<usize> {
    chain.members.chunk_by(|a, b| a.sentence == b.sentence).map(|members| members[0].sentence).collect()
}

impl Lanes {
    pub fn of(essay: &Essay) -> Self {
        let word = |member: &chains::Member| &essay.parsed(member.sentence).words[member.word];
        let strength =
            |chain: &Chain| word(&chain.members[0]).weight().sqrt() * (mentions(chain).len() - 1) as f32;
        let chains = chains::of_nouns((0..essay.len()).map(|index| essay.parsed(index)));
        let mut ranked: Vec<(f32, &Chain)> = chains
            .iter()
            .filter(|chain| mentions(chain).len() >= FEWEST_SENTENCES)
            .map(|chain| (strength(chain), chain))
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut rows = vec![Row::default(); essay.len()];
        for (_, chain) in ranked {
            let Some(lane) = (0..LANES)
                .find(|&lane| rows[chain.sentences()].iter().all(|row| row.cells[lane] == Cell::Empty))
            else {
                continue;
            };
            for &[from, to] in mentions(chain).array_windows() {
                let between = if to - from > SHORTEST_GAP { Cell::Paused } else { Cell::Running };
                rows[from + 1..to].iter_mut().for_each(|row| row.cells[lane] = between);
                rows[to].cells[lane] = Cell::Mention;
            }
            rows[*chain.sentences().start()].cells[lane] = Cell::Start;
            rows[*chain.sentences().end()].cells[lane] = Cell::End;
            chain
                .members
                .iter()
                .for_each(|member| rows[member.sentence].words.push((word(member).span(), lane)));
        }
        rows.iter_mut().for_each(|row| row.words.sort_by_key(|(span, _)| span.start));
        Self(rows)
    }

    pub fn cells(&self, index: usize) -> Markup {
        html! {
            span.lanes aria-hidden="true" {
                @for (lane, cell) in self.0[index].cells.iter().enumerate() {
                    @let name = letter(lane);
                    @match cell {
                        Cell::Empty => { i {} }
                        Cell::Running => { i class={ (name) " on" } {} }
                        Cell::Paused => { i class={ (name) " on paused" } {} }
                        Cell::Start => { i class={ (name) " on start" } { b { (name) } } }
                        Cell::Mention => { i class={ (name) " on" } { b { (name) } } }
                        Cell::End => { i class={ (name) " on end" } { b { (name) } } }
                    }
                }
            }
        }
    }

    /// The word that starts a topic carries its lane's letter.
    pub fn sentence(&self, index: usize, sentence: &str) -> Markup {
        let (row, mut written, mut named) = (&self.0[index], 0, [false; LANES]);
        let mut marked = Vec::new();
        for &(span, lane) in &row.words {
            if span.start >= written {
                let starts = row.cells[lane] == Cell::Start && !std::mem::replace(&mut named[lane], true);
                marked.push((&sentence[written..span.start], span.of(sentence), lane, starts));
                written = span.end;
            }
        }
        html! {
            @for (before, word, lane, starts) in marked {
                (printable(before))
                u class={ (letter(lane)) @if starts { " first" } } { (printable(word)) }
            }
            (printable(&sentence[written..]))
        }
    }
}
