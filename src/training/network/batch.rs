//! The loss on one batch of windows, and its gradients.

use ndarray::s;
use rand::prelude::*;

use super::backward::Gradients;
use super::parameters::Parameters;
use crate::features::{Slot, context};
use crate::model::architecture::{self, INPUT_WIDTH, KEYS, Layer, QUERIES};
use crate::model::graph::{Graph, Matrix, from_rows, row, row_mut};
use crate::model::logistic;
use crate::model::network::{look_up, pool, softmax};
use crate::training::Random;
use crate::training::planting::Pool;
use crate::training::window::{Label, Line, Window};

const SENTENCES: usize = 320;
const SENTENCES_PER_FAULT: f64 = 7.0;
const HIDDEN_CONNECTIVES: f64 = 0.15;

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

fn draw<'a>(pool: &Pool<'a>, rng: &mut Random) -> Vec<Window<'a>> {
    let (mut windows, mut sentences) = (Vec::new(), 0);
    while sentences < SENTENCES {
        let mut window = pool.faulty_window(SENTENCES_PER_FAULT, rng);
        for index in 1..window.lines.len() {
            if window.is_plain(index)
                && window.lines[index - 1].label == Label::Sound
                && rng.random_bool(HIDDEN_CONNECTIVES)
            {
                window.hide_connective(index);
            }
        }
        sentences += window.lines.len();
        windows.push(window);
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

pub fn learn(parameters: &Parameters, passages: &Pool<'_>, dropout: f32, mut rng: Random) -> Update {
    let windows = draw(passages, &mut rng);
    let lines: Vec<(&Window<'_>, usize)> =
        windows.iter().flat_map(|window| (0..window.lines.len()).map(move |index| (window, index))).collect();
    let slot = |&(window, index): &(&'_ Window<'_>, usize)| {
        (index == 0, window.paragraphed && window.lines[index].opens_paragraph)
    };
    let slots: Vec<Slot<'_>> = lines
        .iter()
        .map(|line| Slot {
            reading: &line.0.lines[line.1].reading,
            opens_section: slot(line).0,
            opens_paragraph: slot(line).1,
        })
        .collect();
    let mut selected: Vec<[Vec<u32>; 2]> =
        slots.iter().map(|slot| look_up(&parameters.keys, slot.reading)).collect();
    for both in &mut selected {
        both.iter_mut()
            .zip(KEY_DROPOUT)
            .for_each(|(indices, multiple)| indices.retain(|_| rng.random::<f32>() > multiple * dropout));
    }

    let mut graph = Graph::new(&parameters.layers);
    graph.noise = Some(Box::new(masks(dropout, rng)));
    let input = graph.input(from_rows(slots.len(), INPUT_WIDTH, |index, out| {
        pool(&parameters.embeddings, 1.0, &selected[index], slots[index].reading, out)
    }));
    let encoded = architecture::encode(&mut graph, input);
    let outputs = architecture::judge(&mut graph, encoded, &slots, 0..slots.len());

    let spacings = graph.linear(outputs.pairs, Layer::Spacing as usize, false);

    let mut gradients = Gradients::new(&graph);
    for (place, &(window, index)) in lines.iter().enumerate() {
        for (distance, later) in (1..=context::REACH).zip(&window.lines[index + 1..]) {
            let pair = context::pair_row(place, place + distance);
            let truth = spacing(&window.lines[index], later);
            cross_entropy(
                row(graph.value(spacings), pair),
                truth,
                SPACING_WEIGHT,
                row_mut(gradients.of(spacings), pair),
            );
        }
    }
    let mut loss = 0.0;
    for (place, &(window, index)) in lines.iter().enumerate().filter(|(_, (_, index))| *index > 0) {
        let line = &window.lines[index];
        if line.label != Label::Unclear {
            let logits = row(graph.value(outputs.verdict), place);
            loss += cross_entropy(
                logits,
                line.label as usize,
                1.0,
                row_mut(gradients.of(outputs.verdict), place),
            );
        }
        let (logits, slopes) =
            (row(graph.value(outputs.joint), place), row_mut(gradients.of(outputs.joint), place));
        if line.label == Label::Sound
            && window.lines[index - 1].origin.map(|origin| origin + 1) == line.origin
        {
            slopes[0] = BREAK_WEIGHT * (logistic(logits[0]) - f32::from(line.opens_paragraph));
        }
        if let Some(relation) = line.hidden_relation {
            cross_entropy(&logits[1..], relation as usize, 1.0, &mut slopes[1..]);
        }
    }
    next_sentence_gradient(graph.value(encoded), &windows, gradients.of(encoded));
    let layers = gradients.propagate();
    Update { layers, selected, inputs: std::mem::take(gradients.of(input)), loss: loss / lines.len() as f32 }
}
