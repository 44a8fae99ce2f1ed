//! The files that `models/scripts/close_reading` writes, embedded in the binary. Weights are borrowed in place.

use rten::{LoadError, Model, ModelOptions, include_external_data, op_registry};

pub static MANIFEST: &str = include_str!("../manifest.json");
pub static TOKENIZER: &str = include_str!("../tokenizer.json");

pub struct Graphs {
    /// Tokens and positions to each token's states.
    pub lower: Model,
    /// Those, and which sentence owns each token, to each sentence's states and each pair's features.
    pub upper: Model,
    /// Those, connectives and facts, to scores, relations and partners.
    pub head: Model,
}

pub fn load() -> Result<Graphs, LoadError> {
    // Naming the operators leaves the rest of rten out of the binary.
    let mut options = ModelOptions::with_ops(op_registry!(
        Abs,
        Add,
        ArgMax,
        Cast,
        Clip,
        Concat,
        ConstantOfShape,
        CumSum,
        Div,
        DynamicQuantizeLinear,
        Equal,
        Exp,
        Expand,
        Gather,
        Gelu,
        Gemm,
        Greater,
        LayerNormalization,
        Log,
        LogSoftmax,
        MatMul,
        MatMulInteger,
        Max,
        Mul,
        Neg,
        Not,
        Pad,
        ReduceL2,
        ReduceMax,
        ReduceMean,
        ReduceSum,
        Relu,
        Reshape,
        Shape,
        Sigmoid,
        Slice,
        Softmax,
        Split,
        Sub,
        Transpose,
        Unsqueeze
    ));
    options
        .external_data_static("lower.data", include_external_data!("../lower.data"))
        .external_data_static("upper.data", include_external_data!("../upper.data"))
        .external_data_static("head.data", include_external_data!("../head.data"));
    Ok(Graphs {
        lower: options.load_static_slice(include_bytes!("../lower.onnx"))?,
        upper: options.load_static_slice(include_bytes!("../upper.onnx"))?,
        head: options.load_static_slice(include_bytes!("../head.onnx"))?,
    })
}
