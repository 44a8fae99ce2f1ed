//! The loss on one batch of windows, and its gradients.

use ndarray::s;
use rand::prelude::*;

use super::backward::Gradients;
use super::knob;
use super::parameters::Parameters;
use crate::features::Slot;
use crate::model::architecture::{self, INPUT_WIDTH, KEYS, QUERIES};
use crate::model::graph::{Graph, Matrix, from_rows, row, row_mut};
use crate::model::logistic;
use crate::model::network::{look_up, pool, softmax};
use crate::training::Random;
use crate::training::planting::{Label, Line, Pool, Window};

pub const SENTENCES: usize = 320;
const SENTENCES_PER_FAULT: f64 = 7.0;
const HIDDEN_CONNECTIVES: f64 = 0.15;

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
        let mut window = pool.faulty_window(knob("SPF", SENTENCES_PER_FAULT as f32).into(), rng);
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
    let weight = knob("AUX", 0.1);
    for window in windows {
        for (index, line) in window.lines.iter().enumerate() {
            let follows =
                |other: &Line<'_>| line.origin.is_some_and(|origin| other.origin == Some(origin + 1));
            if let Some(next) = window.lines.iter().position(follows) {
                let mut own = row(&logits, first + index).to_vec();
                own[first + index] = f32::MIN;
                cross_entropy(&own, first + next, weight, row_mut(&mut slopes, first + index));
            }
        }
        first += window.lines.len();
    }
    gradient.slice_mut(s![.., QUERIES]).assign(&slopes.dot(&keys));
    gradient.slice_mut(s![.., KEYS]).assign(&slopes.t().dot(&queries));
}

fn dropout(mut rng: Random) -> impl FnMut(usize, usize) -> Matrix {
    let dropped = (knob("DROP", 0.1) * 256.0) as u8;
    move |rows, width| {
        let mut bytes = vec![0; rows * width];
        rng.fill_bytes(&mut bytes);
        let kept = 256.0 / (256.0 - f32::from(dropped));
        from_rows(rows, width, |index, out| {
            out.extend(bytes[index * width..][..width].iter().map(|&byte| f32::from(byte >= dropped) * kept))
        })
    }
}

pub fn learn(parameters: &Parameters, passages: &Pool<'_>, mut rng: Random) -> Update {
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
    let rates = [knob("CDROP", 0.2), knob("FDROP", 0.1)];
    for both in &mut selected {
        both.iter_mut().zip(rates).for_each(|(indices, rate)| indices.retain(|_| rng.random::<f32>() > rate));
    }

    let mut graph = Graph::new(&parameters.layers);
    graph.noise = Some(Box::new(dropout(rng)));
    let input = graph.input(from_rows(slots.len(), INPUT_WIDTH, |index, out| {
        pool(&parameters.embeddings, 1.0, &selected[index], slots[index].reading, out)
    }));
    let encoded = architecture::encode(&mut graph, input);
    let outputs = architecture::judge(&mut graph, encoded, &slots, 0..slots.len());

    let mut gradients = Gradients::new(&graph);
    let mut loss = 0.0;
    let break_weight = knob("BRK", 0.5);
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
            slopes[0] = break_weight * (logistic(logits[0]) - f32::from(line.opens_paragraph));
        }
        if let Some(relation) = line.hidden_relation {
            cross_entropy(&logits[1..], relation as usize, 1.0, &mut slopes[1..]);
        }
    }
    next_sentence_gradient(graph.value(encoded), &windows, gradients.of(encoded));
    let layers = gradients.propagate();
    Update { layers, selected, inputs: std::mem::take(gradients.of(input)), loss: loss / lines.len() as f32 }
}
