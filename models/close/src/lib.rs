//! The files that `models/scripts/close_reading` writes, embedded in the binary. Weights are borrowed in place.

use rten::{LoadError, Model, ModelOptions, include_external_data, op_registry};

pub static MANIFEST: &str = include_str!("../manifest.json");
pub static TOKENIZER: &str = include_str!("../tokenizer.json");
/// The embeddings and the layers that are not trained, then the layers that are.
pub static ENCODER: [&[u8]; 2] =
    [include_bytes!("../lower.safetensors"), include_bytes!("../upper.safetensors")];

/// From the encoder's account of a window, its connectives and its facts, to scores, relations and partners.
pub fn head() -> Result<Model, LoadError> {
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
        Mul,
        Not,
        Pad,
        Reciprocal,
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
    options.external_data_static("head.data", include_external_data!("../head.data"));
    options.load_static_slice(include_bytes!("../head.onnx"))
}
