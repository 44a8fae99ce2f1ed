"""All of xlm-roberta-base in int8 on onnxruntime, which the close reading is timed against."""

import tempfile
import time
from pathlib import Path

import numpy as np
import onnxruntime
import torch
import transformers
from onnxruntime.quantization import quantize_dynamic

PRETRAINED = "FacebookAI/xlm-roberta-base"
GRAPH = Path("target/xlm-roberta-base-int8.onnx")
MOST_TOKENS = 510


class States(torch.nn.Module):
    """The exporter would pass each of the model's optional arguments by position."""

    def __init__(self) -> None:
        super().__init__()
        self.model = transformers.AutoModel.from_pretrained(
            PRETRAINED, add_pooling_layer=False, attn_implementation="eager"
        )

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        return self.model(input_ids=tokens).last_hidden_state


def export() -> None:
    with tempfile.TemporaryDirectory() as folder:
        floats, sample = Path(folder, "floats.onnx"), torch.full((1, 8), 5)
        axes = {"input_ids": {1: "tokens"}}
        torch.onnx.export(
            States().eval(), (sample,), floats, input_names=list(axes), dynamic_axes=axes, dynamo=False
        )
        quantize_dynamic(floats, GRAPH)


class Stock:
    def __init__(self) -> None:
        if not GRAPH.exists():
            export()
        self.session = onnxruntime.InferenceSession(GRAPH)
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(PRETRAINED)

    def reading_ms(self, text: str) -> float:
        """Each token is read once, in as few windows as will hold them."""
        start = time.perf_counter()
        tokens = self.tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"]
        for window in np.array_split(tokens, -(-len(tokens) // MOST_TOKENS)):
            ids = [self.tokenizer.bos_token_id, *window, self.tokenizer.eos_token_id]
            self.session.run(None, {"input_ids": np.array([ids], np.int64)})
        return (time.perf_counter() - start) * 1e3
