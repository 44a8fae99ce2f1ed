//! The close reading in the binary: the encoder, then the head.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use anyhow::Result;
use rten::{Model, Value, ValueOrView, ValueView};

use super::encoder::{Encoded, Encoder};
use super::manifest::MANIFEST;
use super::vocabulary::Vocabulary;
use super::{CloseReader, Verdict, Window, connective_rows};
use crate::config::Sensitivity;
use crate::language::{Language, Parsed, Relation, word_key};
use crate::scores::Scores;

/// The encoder sees neither paragraphs nor connectives, so after many edits, and for most fixes, only
/// the head runs again. A window's states take about 200 KB.
const REMEMBERED_WINDOWS: usize = 32;

static ENCODER: LazyLock<Encoder> = LazyLock::new(|| {
    on_own_threads(|| {
        // Only Linux gives a thread a niceness of its own.
        #[cfg(target_os = "linux")]
        rayon::broadcast(|_| rustix::process::nice(10));
        Encoder::load(&tsunagari_close::ENCODER).expect("the embedded weights are valid")
    })
});

static HEAD: LazyLock<Model> =
    LazyLock::new(|| on_own_threads(tsunagari_close::head).expect("the embedded graph is valid"));

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::parse(tsunagari_close::TOKENIZER).expect("the embedded vocabulary is valid")
});

/// Runs work on rten's threads, which yield to typing. The caller sleeps: one of rayon's threads would
/// otherwise take up more windows while it waited, and hold the memory or the locks of them all.
fn on_own_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let waited = std::thread::scope(|scope| scope.spawn(|| rten::thread_pool().run(work)).join());
    waited.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// `rows` are the heading's tokens, then each sentence's.
fn encode(rows: &[&[u32]], cancelled: &AtomicBool) -> Option<Arc<Encoded>> {
    static RECENT: Mutex<VecDeque<(Vec<u32>, Arc<Encoded>)>> = Mutex::new(VecDeque::new());
    let (recent, tokens) = (|| RECENT.lock().unwrap_or_else(PoisonError::into_inner), rows.concat());
    let known = recent().iter().find(|(known, _)| *known == tokens).map(|(_, encoded)| Arc::clone(encoded));
    if known.is_some() {
        return known;
    }
    let encoder = &*ENCODER;
    let encoded = Arc::new(on_own_threads(|| encoder.encode(rows, cancelled))?);
    let mut recent = recent();
    recent.truncate(REMEMBERED_WINDOWS - 1);
    recent.push_front((tokens, Arc::clone(&encoded)));
    Some(encoded)
}

fn run_head(inputs: [ValueView<'_>; 4]) -> Result<[Value; 3]> {
    let head = &*HEAD;
    let inputs = head.input_ids().iter().copied().zip(inputs.map(ValueOrView::from)).collect();
    on_own_threads(|| Ok(head.run_n(inputs, head.output_ids().try_into()?, None)?))
}

fn judge(window: &Window<'_>, encoded: &Encoded) -> Result<Vec<Verdict>> {
    // The heading's row comes first.
    let (lines, rows) = (&window.lines, window.lines.len() + 1);
    let connectives = [None].into_iter().chain(lines.iter().map(|line| line.connective));
    let connectives: Vec<i32> = connectives.flat_map(connective_rows).collect();
    let facts = [Default::default()].into_iter().chain(lines.iter().map(|line| window.facts(line)));
    let facts: Vec<f32> = facts.flatten().collect();
    let inputs = [
        ValueView::from_shape([rows, encoded.rows.len() / rows], &encoded.rows)?,
        ValueView::from_shape([rows, rows, encoded.pairs.len() / (rows * rows)], &encoded.pairs)?,
        ValueView::from_shape([rows, 2], &connectives)?,
        ValueView::from_shape([rows, facts.len() / rows], &facts)?,
    ];
    let [scores, relations, partners] = run_head(inputs)?;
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
        encode(&rows, cancelled).map(|encoded| judge(window, &encoded).expect("a window fits the head"))
    }

    fn thresholds(&self, language: Language, sensitivity: Sensitivity) -> Scores {
        MANIFEST.thresholds[&language][&sensitivity].iter().map(|(&score, &least)| (score, least)).collect()
    }
}
