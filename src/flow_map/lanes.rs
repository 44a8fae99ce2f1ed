//! Lays the strongest lexical chains out in a few lanes beside the sentences.

use std::fmt::{self, Write};

use super::text;
use crate::essay::Essay;
use crate::features::chains::{self, Chain, SHORTEST_GAP};
use crate::text::Span;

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
        let chains = chains::of_nouns((0..essay.len()).map(|index| essay.reading(index)));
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

    pub fn write_cells(&self, out: &mut String, index: usize) -> fmt::Result {
        out.push_str(r#"<span class="lanes" aria-hidden="true">"#);
        for (lane, cell) in self.0[index].cells.iter().enumerate() {
            let name = letter(lane);
            match cell {
                Cell::Empty => out.write_str("<i></i>"),
                Cell::Running => write!(out, r#"<i class="{name} on"></i>"#),
                Cell::Paused => write!(out, r#"<i class="{name} on paused"></i>"#),
                Cell::Start => write!(out, r#"<i class="{name} on start"><b>{name}</b></i>"#),
                Cell::Mention => write!(out, r#"<i class="{name} on"><b>{name}</b></i>"#),
                Cell::End => write!(out, r#"<i class="{name} on end"><b>{name}</b></i>"#),
            }?;
        }
        out.write_str("</span>")
    }

    /// The word that starts a topic carries its lane's letter.
    pub fn write_sentence(&self, out: &mut String, index: usize, sentence: &str) -> fmt::Result {
        let (row, mut written, mut named) = (&self.0[index], 0, [false; LANES]);
        for &(span, lane) in &row.words {
            if span.start >= written {
                let starts = row.cells[lane] == Cell::Start && !std::mem::replace(&mut named[lane], true);
                let class = if starts { " first" } else { "" };
                write!(
                    out,
                    r#"{}<u class="{}{class}">{}</u>"#,
                    text(&sentence[written..span.start]),
                    letter(lane),
                    text(span.of(sentence))
                )?;
                written = span.end;
            }
        }
        out.write_str(&text(&sentence[written..]))
    }
}
