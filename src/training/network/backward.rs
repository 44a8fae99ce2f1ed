//! Gradients of the operations in `model::graph`.

use ndarray::{linalg::general_mat_mul, s};

use crate::model::graph::{Graph, Matrix, Node, Operation, flat, row, row_mut, weights};

fn accumulate(total: &mut [f32], values: &[f32]) {
    total.iter_mut().zip(values).for_each(|(total, value)| *total += value);
}

pub struct Gradients<'a> {
    graph: &'a Graph<'a>,
    nodes: Vec<Option<Matrix>>,
}

impl<'a> Gradients<'a> {
    pub fn new(graph: &'a Graph<'a>) -> Self {
        Self { graph, nodes: vec![None; graph.steps.len()] }
    }

    /// The loss's gradient with respect to a node, so far.
    pub fn of(&mut self, node: Node) -> &mut Matrix {
        self.nodes[node.0].get_or_insert_with(|| Matrix::zeros(self.graph.value(node).dim()))
    }

    /// Returns the layers' gradients, and leaves the inputs' in place.
    pub fn propagate(&mut self) -> Vec<Matrix> {
        let mut layers: Vec<Matrix> =
            self.graph.layers.iter().map(|layer| Matrix::zeros(layer.dim())).collect();
        for (index, (operation, output)) in self.graph.steps.iter().enumerate().rev() {
            if let Some(gradient) = self.nodes[index].take_if(|_| !matches!(operation, Operation::Input)) {
                self.step(operation, output, gradient, &mut layers);
            }
        }
        layers
    }

    fn step(&mut self, operation: &Operation, output: &Matrix, mut gradient: Matrix, layers: &mut [Matrix]) {
        let graph = self.graph;
        match operation {
            Operation::Input => {}
            &Operation::Linear { input, layer, rectified } => {
                if rectified {
                    gradient.zip_mut_with(output, |slope, &value| {
                        *slope = if value > 0.0 { *slope } else { 0.0 }
                    });
                }
                let bias = layers[layer].nrows() - 1;
                (0..gradient.nrows())
                    .for_each(|index| accumulate(row_mut(&mut layers[layer], bias), row(&gradient, index)));
                general_mat_mul(
                    1.0,
                    &graph.value(input).t(),
                    &gradient,
                    1.0,
                    &mut layers[layer].slice_mut(s![..-1, ..]),
                );
                general_mat_mul(1.0, &gradient, &weights(&graph.layers[layer]).t(), 1.0, self.of(input));
            }
            &Operation::Add(first, second) => {
                *self.of(first) += &gradient;
                *self.of(second) += &gradient;
            }
            Operation::Mask(input, mask) => *self.of(*input) += &(gradient * mask),
            Operation::Join(parts) => {
                let mut start = 0;
                for &part in parts {
                    let total = self.of(part);
                    (0..gradient.nrows())
                        .for_each(|index| accumulate(row_mut(total, index), &row(&gradient, index)[start..]));
                    start += total.ncols();
                }
            }
            Operation::Columns(input, range) => {
                let total = self.of(*input);
                (0..gradient.nrows()).for_each(|index| {
                    accumulate(&mut row_mut(total, index)[range.clone()], row(&gradient, index))
                });
            }
            Operation::Gather(input, picks) => {
                let total = self.of(*input);
                let width = total.ncols();
                picks.present().for_each(|(place, picked)| {
                    accumulate(row_mut(total, picked), &flat(&gradient)[place * width..])
                });
            }
            Operation::Max(input, picks) => {
                let total = self.of(*input);
                for (place, picked) in picks.present() {
                    let winners =
                        row(graph.value(*input), picked).iter().zip(row(output, place / picks.width));
                    for ((total, &slope), (value, best)) in row_mut(total, picked)
                        .iter_mut()
                        .zip(row(&gradient, place / picks.width))
                        .zip(winners)
                    {
                        *total += if value == best { slope } else { 0.0 };
                    }
                }
            }
            Operation::Heads { queries, keys, pairs } => {
                for (index, pair) in pairs.rows.as_chunks().0.iter().enumerate() {
                    let &[Some(earlier), Some(later)] = pair else { continue };
                    let slopes = row(&gradient, index);
                    for ((node, own), (other, theirs)) in
                        [((*queries, earlier), (*keys, later)), ((*keys, later), (*queries, earlier))]
                    {
                        let totals = row_mut(self.of(node), own as usize).chunks_exact_mut(slopes.len());
                        for (totals, values) in
                            totals.zip(row(graph.value(other), theirs as usize).chunks_exact(slopes.len()))
                        {
                            totals
                                .iter_mut()
                                .zip(values.iter().zip(slopes))
                                .for_each(|(total, (value, slope))| *total += value * slope);
                        }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::graph::Picks;

    fn loss(graph: &mut Graph<'_>, input: &Matrix) -> (Node, Node) {
        let input = graph.input(input.clone());
        let hidden = graph.linear(input, 0, true);
        let (queries, keys) = (graph.columns(hidden, 0..16), graph.columns(hidden, 16..32));
        let heads =
            graph.heads(queries, keys, Picks::new(0..3, 2, |row, end| Some(row + end).filter(|&r| r < 3)));
        let greatest = graph.max(heads, Picks::new(0..3, 2, |row, n| Some((row + n) % 3)));
        let sum = graph.add(heads, greatest);
        let near = graph.gather(sum, Picks::new(0..3, 2, |row, n| row.checked_sub(n)));
        let all = graph.join(&[near, input]);
        (input, graph.linear(all, 1, false))
    }

    #[test]
    fn gradients_match_finite_differences() {
        let fill = |rows, columns| {
            Matrix::from_shape_fn((rows, columns), |(r, c)| ((r * 37 + c * 11) as f32).sin() * 0.7)
        };
        let (layers, input) = ([fill(5, 32), fill(9, 1)], fill(3, 4));
        let total = |layers: &[Matrix], input: &Matrix| {
            let mut graph = Graph::new(layers);
            let (_, output) = loss(&mut graph, input);
            graph.value(output).sum()
        };
        let mut graph = Graph::new(&layers);
        let (input_node, output) = loss(&mut graph, &input);
        let mut gradients = Gradients::new(&graph);
        gradients.of(output).fill(1.0);
        let by_layer = gradients.propagate();
        for (place, slope) in by_layer[0].indexed_iter() {
            let mut nudged = layers.clone();
            nudged[0][place] += 1e-3;
            assert!(
                ((total(&nudged, &input) - total(&layers, &input)) / 1e-3 - slope).abs() < 0.02,
                "{place:?}"
            );
        }
        for (place, slope) in gradients.of(input_node).indexed_iter() {
            let mut nudged = input.clone();
            nudged[place] += 1e-3;
            assert!(
                ((total(&layers, &nudged) - total(&layers, &input)) / 1e-3 - slope).abs() < 0.02,
                "{place:?}"
            );
        }
    }
}
