//! Runs the three graphs in the binary: the encoder's lower and upper layers, then the head.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use anyhow::Result;
use rten::{Model, Value, ValueOrView, ValueView};
use tsunagari_close::Graphs;

use super::manifest::MANIFEST;
use super::vocabulary::{END, Vocabulary};
use super::{CloseReader, Verdict, Window, connective_rows};
use crate::config::Sensitivity;
use crate::language::{Language, Parsed, Relation, word_key};
use crate::scores::Scores;

/// The encoder sees neither paragraphs nor connectives, so after many edits, and for most fixes, only
/// the head runs again. A window's states take about 200 KB.
const REMEMBERED_WINDOWS: usize = 32;

/// Each sentence's states, and each pair's features.
type States = Arc<[Value; 2]>;

static GRAPHS: LazyLock<Graphs> = LazyLock::new(|| {
    let load_all = || {
        yield_to_typing();
        tsunagari_close::load().expect("the embedded graphs are valid")
    };
    // While it waited for rten's threads, one of rayon's would take up other work that needs this lock.
    std::thread::spawn(load_all).join().expect("the graphs load")
});

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::parse(tsunagari_close::TOKENIZER).expect("the embedded vocabulary is valid")
});

/// Lowers the priority of the encoder's threads. Only Linux gives a thread a niceness of its own.
fn yield_to_typing() {
    #[cfg(target_os = "linux")]
    rten::thread_pool().run(|| rayon::broadcast(|_| rustix::process::nice(10)));
}

fn run<const N: usize>(graph: &Model, inputs: Vec<ValueView<'_>>) -> Result<[Value; N]> {
    let inputs = graph.input_ids().iter().copied().zip(inputs.into_iter().map(ValueOrView::from));
    Ok(graph.run_n(inputs.collect(), graph.output_ids().try_into()?, None)?)
}

/// `rows` are the heading's tokens, then each sentence's.
fn encode(rows: &[&[u32]], cancelled: &AtomicBool) -> Result<Option<States>> {
    static RECENT: Mutex<VecDeque<(Vec<i32>, States)>> = Mutex::new(VecDeque::new());
    let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    let tokens: Vec<i32> = rows.concat().into_iter().chain([END]).map(|token| token as i32).collect();
    let known = recent().iter().find(|(known, _)| *known == tokens).map(|(_, states)| Arc::clone(states));
    if known.is_some() {
        return Ok(known);
    }
    let (count, positions): (usize, Vec<i32>) = (tokens.len(), (0..tokens.len() as i32).collect());
    let ids = [&tokens, &positions].map(|ids| ValueView::from_shape([count], ids));
    let [lower] = run(&GRAPHS.lower, ids.into_iter().collect::<Result<_, _>>()?)?;
    if cancelled.load(Ordering::Relaxed) {
        return Ok(None);
    }
    let mut members = vec![0.0_f32; count * rows.len()];
    let owners = rows.iter().enumerate().flat_map(|(row, tokens)| std::iter::repeat_n(row, tokens.len()));
    owners.enumerate().for_each(|(token, row)| members[token * rows.len() + row] = 1.0);
    let members = ValueView::from_shape([count, rows.len()], &members)?;
    let states = Arc::new(run(&GRAPHS.upper, vec![lower.as_view(), members])?);
    let mut recent = recent();
    recent.truncate(REMEMBERED_WINDOWS - 1);
    recent.push_front((tokens, Arc::clone(&states)));
    Ok(Some(states))
}

fn judge(window: &Window<'_>, [sentences, pairs]: &[Value; 2]) -> Result<Vec<Verdict>> {
    // The heading's row comes first.
    let (lines, rows) = (&window.lines, window.lines.len() + 1);
    let connectives = [None].into_iter().chain(lines.iter().map(|line| line.connective));
    let connectives: Vec<i32> = connectives.flat_map(connective_rows).collect();
    let facts = [Default::default()].into_iter().chain(lines.iter().map(|line| window.facts(line)));
    let facts: Vec<f32> = facts.flatten().collect();
    let inputs = vec![
        sentences.as_view(),
        pairs.as_view(),
        ValueView::from_shape([rows, 2], &connectives)?,
        ValueView::from_shape([rows, facts.len() / rows], &facts)?,
    ];
    let [scores, relations, partners] = run(&GRAPHS.head, inputs)?;
    let (scores, relations) = (scores.into_shape_vec::<f32, 2>()?.1, relations.into_shape_vec::<f32, 2>()?.1);
    let partners = partners.into_shape_vec::<i32, 2>()?.1;
    let verdict = |row: usize| {
        let scores = &scores[row * MANIFEST.scores.len()..];
        let partners = MANIFEST.pointers.iter().zip(&partners[row * MANIFEST.pointers.len()..]);
        let key = |partner: i32| Some(word_key(lines.get((partner as usize).checked_sub(1)?)?.text));
        Verdict {
            scores: MANIFEST.scores.iter().copied().zip(scores.iter().copied()).collect(),
            relations: relations.as_chunks::<{ Relation::ALL.len() }>().0[row],
            partners: partners.filter_map(|(&rule, &partner)| Some((rule, key(partner)?))).collect(),
        }
    };
    Ok((1..rows).map(verdict).collect())
}

struct BuiltIn;

/// The close reading in the binary. Nothing of it is loaded until a window is read.
pub fn built_in() -> Arc<dyn CloseReader> {
    static SHARED: LazyLock<Arc<dyn CloseReader>> = LazyLock::new(|| Arc::new(BuiltIn));
    Arc::clone(&SHARED)
}

impl CloseReader for BuiltIn {
    fn tokens(&self, sentence: &str, parsed: &Parsed) -> Box<[u32]> {
        VOCABULARY.sentence(sentence, parsed)
    }

    fn read(&self, window: &Window<'_>, cancelled: &AtomicBool) -> Option<Vec<Verdict>> {
        let heading = VOCABULARY.heading(window.heading, window.language);
        let rows: Vec<&[u32]> =
            [&heading[..]].into_iter().chain(window.lines.iter().map(|line| line.tokens)).collect();
        let read = || encode(&rows, cancelled)?.map(|states| judge(window, &states)).transpose();
        read().expect("a window fits the graphs")
    }

    fn thresholds(&self, language: Language, sensitivity: Sensitivity) -> Scores {
        MANIFEST.thresholds[&language][&sensitivity].iter().map(|(&score, &least)| (score, least)).collect()
    }
}
