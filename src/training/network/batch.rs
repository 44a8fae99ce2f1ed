//! The loss on one batch of windows, and its gradients.

use ndarray::s;
use rand::prelude::*;

use super::backward::Gradients;
use super::parameters::Parameters;
use crate::features::{Placed, context};
use crate::model::architecture::{self, INPUT_WIDTH, KEYS, Layer, Outputs, QUERIES};
use crate::model::graph::{Graph, Matrix, from_rows, row, row_mut};
use crate::model::network::{look_up, pool, softmax};
use crate::scores::logistic;
use crate::training::Random;
use crate::training::metrics::mean;
use crate::training::planting::Pool;
use crate::training::window::{Label, Line, Window};

const SENTENCES: usize = 320;
const SENTENCES_PER_FAULT: f64 = 7.0;
/// The share of connectives that are hidden, and the same when they are the only task.
const HIDDEN_CONNECTIVES: f64 = 0.15;
const HIDDEN_WHEN_ALONE: f64 = 0.7;

/// Content keys and form keys are left out at these multiples of the dropout rate, or the network
/// learns small sources by heart.
const KEY_DROPOUT: [f32; 2] = [2.0, 0.75];

/// The weights of the other losses, beside the verdict's.
const BREAK_WEIGHT: f32 = 0.5;
const NEXT_SENTENCE_WEIGHT: f32 = 0.2;
const SPACING_WEIGHT: f32 = 0.15;

pub struct Update {
    pub layers: Vec<Matrix>,
    /// For each sentence, the embeddings that it used, and the gradient of its encoder input.
    pub selected: Vec<[Vec<u32>; 2]>,
    pub inputs: Matrix,
    pub loss: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Everything,
    Connectives,
}

fn draw<'a>(pool: &Pool<'a>, task: Task, rng: &mut Random) -> Vec<Window<'a>> {
    let (mut windows, mut sentences) = (Vec::new(), 0);
    while sentences < SENTENCES {
        let (mut window, hidden) = match task {
            Task::Everything => (pool.faulty_window(SENTENCES_PER_FAULT, rng), HIDDEN_CONNECTIVES),
            Task::Connectives => (pool.window(rng.random_range(9..=24), rng), HIDDEN_WHEN_ALONE),
        };
        for index in 1..window.lines.len() {
            if window.is_plain(index)
                && window.lines[index - 1].label == Label::Sound
                && rng.random_bool(hidden)
            {
                window.hide_connective(index);
            }
        }
        if task == Task::Everything
            || window.lines.iter().filter(|line| line.hidden_relation.is_some()).count() > 1
        {
            sentences += window.lines.len();
            windows.push(window);
        } else {
            // Counts a little, so that a corpus with no connectives still ends the batch.
            sentences += 1;
            windows.extend((sentences == SENTENCES).then_some(window));
        }
    }
    windows
}

/// Writes the gradient of the cross-entropy, and returns the loss.
fn cross_entropy(logits: &[f32], truth: usize, weight: f32, gradient: &mut [f32]) -> f32 {
    gradient.copy_from_slice(logits);
    softmax(gradient);
    let loss = -gradient[truth].max(1e-9).ln();
    gradient[truth] -= 1.0;
    gradient.iter_mut().for_each(|slope| *slope *= weight);
    loss
}

/// Asks each sentence to pick out the one that really follows it, from the whole batch. Every
/// sentence then teaches the encoder, and not only those beside a fault.
fn next_sentence_gradient(encoded: &Matrix, windows: &[Window<'_>], gradient: &mut Matrix) {
    let (queries, keys) = (encoded.slice(s![.., QUERIES]), encoded.slice(s![.., KEYS]));
    let logits = queries.dot(&keys.t());
    let mut slopes = Matrix::zeros(logits.dim());
    let mut first = 0;
    for window in windows {
        for (index, line) in window.lines.iter().enumerate() {
            let follows =
                |other: &Line<'_>| line.origin.is_some_and(|origin| other.origin == Some(origin + 1));
            if let Some(next) = window.lines.iter().position(follows) {
                let mut own = row(&logits, first + index).to_vec();
                own[first + index] = f32::MIN;
                cross_entropy(&own, first + next, NEXT_SENTENCE_WEIGHT, row_mut(&mut slopes, first + index));
            }
        }
        first += window.lines.len();
    }
    gradient.slice_mut(s![.., QUERIES]).assign(&slopes.dot(&keys));
    gradient.slice_mut(s![.., KEYS]).assign(&slopes.t().dot(&queries));
}

/// Every pair in a window is an example: two sentences three apart show what a skipped step looks like.
fn spacing(earlier: &Line<'_>, later: &Line<'_>) -> usize {
    match earlier.origin.zip(later.origin).map(|(from, to)| to.checked_sub(from)) {
        Some(Some(1)) => 0,
        Some(Some(2)) => 1,
        Some(Some(3 | 4)) => 2,
        Some(Some(_)) => 3,
        Some(None) => 4,
        None => 5,
    }
}

fn masks(dropout: f32, mut rng: Random) -> impl FnMut(usize, usize) -> Matrix {
    let dropped = (dropout * 256.0) as u8;
    move |rows, width| {
        let mut bytes = vec![0; rows * width];
        rng.fill_bytes(&mut bytes);
        let kept = 256.0 / (256.0 - f32::from(dropped));
        from_rows(rows, width, |index, out| {
            out.extend(bytes[index * width..][..width].iter().map(|&byte| f32::from(byte >= dropped) * kept))
        })
    }
}

/// A line of a batch: its window, and its index there.
type Place<'a> = (&'a Window<'a>, usize);

fn spacing_gradient(logits: &Matrix, lines: &[Place<'_>], gradient: &mut Matrix) {
    for (place, &(window, index)) in lines.iter().enumerate() {
        for (distance, later) in (1..=context::REACH).zip(&window.lines[index + 1..]) {
            let pair = context::pair_row(place, place + distance);
            cross_entropy(
                row(logits, pair),
                spacing(&window.lines[index], later),
                SPACING_WEIGHT,
                row_mut(gradient, pair),
            );
        }
    }
}

/// Returns the mean loss.
fn verdict_gradient(logits: &Matrix, lines: &[Place<'_>], gradient: &mut Matrix) -> f32 {
    let labels =
        lines.iter().enumerate().map(|(place, &(window, index))| (place, index, window.lines[index].label));
    let labelled = labels.filter(|&(_, index, label)| index > 0 && label != Label::Unclear);
    mean(labelled.map(|(place, _, label)| {
        cross_entropy(row(logits, place), label as usize, 1.0, row_mut(gradient, place))
    }))
}

fn break_gradient(logits: &Matrix, lines: &[Place<'_>], gradient: &mut Matrix) {
    for (place, &(window, index)) in lines.iter().enumerate().filter(|(_, (_, index))| *index > 0) {
        let line = &window.lines[index];
        if line.label == Label::Sound
            && window.lines[index - 1].origin.map(|origin| origin + 1) == line.origin
        {
            gradient[(place, 0)] =
                BREAK_WEIGHT * (logistic(logits[(place, 0)]) - f32::from(line.opens_paragraph));
        }
    }
}

/// Returns the mean loss.
fn relation_gradient(logits: &Matrix, lines: &[Place<'_>], gradient: &mut Matrix) -> f32 {
    let hidden = lines
        .iter()
        .enumerate()
        .filter_map(|(place, &(window, index))| Some((place, window.lines[index].hidden_relation?)));
    mean(hidden.map(|(place, relation)| {
        cross_entropy(&row(logits, place)[1..], relation as usize, 1.0, &mut row_mut(gradient, place)[1..])
    }))
}

pub fn learn(
    parameters: &Parameters,
    passages: &Pool<'_>,
    task: Task,
    dropout: f32,
    mut rng: Random,
) -> Update {
    let windows = draw(passages, task, &mut rng);
    let lines: Vec<Place<'_>> =
        windows.iter().flat_map(|window| (0..window.lines.len()).map(move |index| (window, index))).collect();
    let slots: Vec<Placed<'_>> = lines.iter().map(|&(window, index)| window.placed(index)).collect();
    let mut selected: Vec<[Vec<u32>; 2]> =
        slots.iter().map(|slot| look_up(&parameters.keys, slot.parsed)).collect();
    for (indices, multiple) in selected.iter_mut().flat_map(|both| both.iter_mut().zip(KEY_DROPOUT)) {
        indices.retain(|_| rng.random::<f32>() > multiple * dropout);
    }

    let mut graph = Graph::new(&parameters.layers);
    graph.noise = Some(Box::new(masks(dropout, rng)));
    let input = graph.input(from_rows(slots.len(), INPUT_WIDTH, |index, out| {
        pool(&parameters.embeddings, 1.0, &selected[index], slots[index].parsed, out)
    }));
    let encoded = architecture::encode(&mut graph, input);
    let Outputs { verdict, joint, pairs } = architecture::judge(&mut graph, encoded, &slots, 0..slots.len());
    let spacings = graph.linear(pairs, Layer::Spacing as usize, false);

    let mut gradients = Gradients::new(&graph);
    let mut loss = relation_gradient(graph.value(joint), &lines, gradients.of(joint));
    if task == Task::Everything {
        loss = verdict_gradient(graph.value(verdict), &lines, gradients.of(verdict));
        break_gradient(graph.value(joint), &lines, gradients.of(joint));
        spacing_gradient(graph.value(spacings), &lines, gradients.of(spacings));
        next_sentence_gradient(graph.value(encoded), &windows, gradients.of(encoded));
    }
    let layers = gradients.propagate();
    Update { layers, selected, inputs: std::mem::take(gradients.of(input)), loss }
}
