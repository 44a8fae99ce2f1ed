//! The few matrix operations that the network is made of. Each is recorded, so that training can
//! run the same forward pass backwards.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, linalg::general_mat_mul, s};

pub type Matrix = Array2<f32>;

#[derive(Clone, Copy, Debug)]
pub struct Node(pub usize);

/// Which input rows make up each output row: `width` of them, with `None` for zeros.
#[derive(Clone, Debug)]
pub struct Picks {
    pub rows: Vec<Option<u32>>,
    pub width: usize,
}

impl Picks {
    pub fn new(outputs: Range<usize>, width: usize, pick: impl Fn(usize, usize) -> Option<usize>) -> Self {
        let places = outputs.flat_map(|output| (0..width).map(move |place| (output, place)));
        Self {
            rows: places.map(|(output, place)| pick(output, place).map(|row| row as u32)).collect(),
            width,
        }
    }

    /// (place in `rows`, input row) for the rows that are there.
    pub fn present(&self) -> impl Iterator<Item = (usize, usize)> {
        self.rows.iter().enumerate().filter_map(|(place, row)| Some((place, (*row)? as usize)))
    }
}

pub enum Operation {
    Input,
    /// The layer's last row is its bias.
    Linear {
        input: Node,
        layer: usize,
        rectified: bool,
    },
    Add(Node, Node),
    Mask(Node, Matrix),
    Join(Vec<Node>),
    Columns(Node, Range<usize>),
    /// Lays the picked rows side by side.
    Gather(Node, Picks),
    /// Their elementwise maximum, and at least 0.
    Max(Node, Picks),
    /// Dot products, a head at a time, of the queries of one picked row with the keys of the next.
    Heads {
        queries: Node,
        keys: Node,
        pairs: Picks,
    },
}

pub const HEAD_WIDTH: usize = 8;

pub struct Graph<'a> {
    pub layers: &'a [Matrix],
    pub steps: Vec<(Operation, Matrix)>,
    /// Makes dropout masks during training.
    pub noise: Option<Box<dyn FnMut(usize, usize) -> Matrix + 'a>>,
}

pub fn flat(matrix: &Matrix) -> &[f32] {
    matrix.as_slice().expect("matrices are contiguous")
}

pub fn flat_mut(matrix: &mut Matrix) -> &mut [f32] {
    matrix.as_slice_mut().expect("matrices are contiguous")
}

pub fn row(matrix: &Matrix, index: usize) -> &[f32] {
    &flat(matrix)[index * matrix.ncols()..][..matrix.ncols()]
}

pub fn row_mut(matrix: &mut Matrix, index: usize) -> &mut [f32] {
    let width = matrix.ncols();
    &mut flat_mut(matrix)[index * width..][..width]
}

pub fn weights(layer: &Matrix) -> ArrayView2<'_, f32> {
    layer.slice(s![..-1, ..])
}

/// Builds a matrix a row at a time, with no zeroing beforehand.
pub fn from_rows(rows: usize, width: usize, mut append: impl FnMut(usize, &mut Vec<f32>)) -> Matrix {
    let mut values = Vec::with_capacity(rows * width);
    (0..rows).for_each(|index| append(index, &mut values));
    Matrix::from_shape_vec((rows, width), values).expect("every row has the stated width")
}

impl<'a> Graph<'a> {
    pub fn new(layers: &'a [Matrix]) -> Self {
        Self { layers, steps: Vec::new(), noise: None }
    }

    pub fn value(&self, node: Node) -> &Matrix {
        &self.steps[node.0].1
    }

    fn record(&mut self, operation: Operation, value: Matrix) -> Node {
        self.steps.push((operation, value));
        Node(self.steps.len() - 1)
    }

    pub fn input(&mut self, value: Matrix) -> Node {
        self.record(Operation::Input, value)
    }

    pub fn linear(&mut self, input: Node, layer: usize, rectified: bool) -> Node {
        let (values, parameters) = (self.value(input), &self.layers[layer]);
        let bias = row(parameters, parameters.nrows() - 1);
        let mut output = from_rows(values.nrows(), bias.len(), |_, out| out.extend_from_slice(bias));
        general_mat_mul(1.0, values, &weights(parameters), 1.0, &mut output);
        if rectified {
            output.mapv_inplace(|value| if value > 0.0 { value } else { 0.0 });
        }
        self.record(Operation::Linear { input, layer, rectified }, output)
    }

    pub fn add(&mut self, first: Node, second: Node) -> Node {
        let sum = self.value(first) + self.value(second);
        self.record(Operation::Add(first, second), sum)
    }

    pub fn dropout(&mut self, input: Node) -> Node {
        let (rows, width) = self.value(input).dim();
        let Some(noise) = &mut self.noise else { return input };
        let mask = noise(rows, width);
        let masked = self.value(input) * &mask;
        self.record(Operation::Mask(input, mask), masked)
    }

    pub fn join(&mut self, parts: &[Node]) -> Node {
        let width = parts.iter().map(|&part| self.value(part).ncols()).sum();
        let joined = from_rows(self.value(parts[0]).nrows(), width, |index, out| {
            parts.iter().for_each(|&part| out.extend_from_slice(row(self.value(part), index)));
        });
        self.record(Operation::Join(parts.to_vec()), joined)
    }

    pub fn columns(&mut self, input: Node, range: Range<usize>) -> Node {
        let values = self.value(input);
        let part = from_rows(values.nrows(), range.len(), |index, out| {
            out.extend_from_slice(&row(values, index)[range.clone()])
        });
        self.record(Operation::Columns(input, range), part)
    }

    pub fn gather(&mut self, input: Node, picks: Picks) -> Node {
        let values = self.value(input);
        let gathered =
            from_rows(picks.rows.len() / picks.width, picks.width * values.ncols(), |index, out| {
                for picked in &picks.rows[index * picks.width..][..picks.width] {
                    match picked {
                        Some(picked) => out.extend_from_slice(row(values, *picked as usize)),
                        None => out.resize(out.len() + values.ncols(), 0.0),
                    }
                }
            });
        self.record(Operation::Gather(input, picks), gathered)
    }

    pub fn max(&mut self, input: Node, picks: Picks) -> Node {
        let values = self.value(input);
        let mut greatest = Matrix::zeros((picks.rows.len() / picks.width, values.ncols()));
        for (place, picked) in picks.present() {
            for (best, &value) in
                row_mut(&mut greatest, place / picks.width).iter_mut().zip(row(values, picked))
            {
                *best = if value > *best { value } else { *best };
            }
        }
        self.record(Operation::Max(input, picks), greatest)
    }

    pub fn heads(&mut self, queries: Node, keys: Node, pairs: Picks) -> Node {
        let count = self.value(queries).ncols() / HEAD_WIDTH;
        let mut products = Matrix::zeros((pairs.rows.len() / 2, count));
        for (index, pair) in pairs.rows.as_chunks().0.iter().enumerate() {
            let &[Some(earlier), Some(later)] = pair else { continue };
            let (query, key) =
                (row(self.value(queries), earlier as usize), row(self.value(keys), later as usize));
            // A head's columns are `count` apart, so that all heads are summed at once.
            let sums = row_mut(&mut products, index);
            for (query, key) in query.chunks_exact(count).zip(key.chunks_exact(count)) {
                sums.iter_mut().zip(query.iter().zip(key)).for_each(|(sum, (q, k))| *sum += q * k);
            }
        }
        self.record(Operation::Heads { queries, keys, pairs }, products)
    }
}
