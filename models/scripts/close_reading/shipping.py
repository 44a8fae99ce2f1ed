"""The network to and from the files that ship: the encoder's weights, and the head as an ONNX graph."""

import io
import re
import zlib
from pathlib import Path

import onnx
import torch
from encoder import FROZEN_LAYERS, Weights
from examples import Example
from head import Head
from naming import named
from network import Network
from onnx import numpy_helper
from quantising import in_floats
from safetensors.torch import load_file, save
from torch import Tensor, nn

OPSET = 20
# Below this size, a constant stays in the graph.
SMALLEST_EXTERNAL_BYTES = 512


class NamedHead(nn.Module):
    def __init__(self, head: Head) -> None:
        super().__init__()
        self.module = head

    def forward(self, rows: Tensor, pairs: Tensor, connectives: Tensor, facts: Tensor) -> tuple[Tensor, ...]:
        return named(self.module(rows, pairs, connectives, facts), connectives, facts)


def renumbered(weights: Weights, by: int) -> Weights:
    """The files number the layers of both halves as one."""
    return {
        re.sub(r"\d+", lambda number: str(int(number[0]) + by), name): one for name, one in weights.items()
    }


def write_encoder(lower: Weights, upper: Weights, folder: Path) -> None:
    (folder / "lower.safetensors").write_bytes(save(lower))
    (folder / "upper.safetensors").write_bytes(save(renumbered(upper, FROZEN_LAYERS)))


@torch.no_grad()
def write_witness(network: Network, example: Example, folder: Path) -> None:
    """What the encoder makes of one window, for the product's tests to compare with."""
    ((rows, pairs),) = network.encode([example])
    lengths = torch.from_numpy(example.owners[:-1]).bincount()
    parts = {"tokens": torch.from_numpy(example.tokens), "lengths": lengths, "rows": rows, "pairs": pairs}
    witness = {f"witness.{name}": value.float().contiguous() for name, value in parts.items()}
    (folder / "witness.safetensors").write_bytes(save(witness))


@torch.no_grad()
def write_head(network: Network, example: Example, folder: Path) -> None:
    told = map(torch.from_numpy, (example.connectives, example.facts))
    axes = {
        "rows": {0: "rows"},
        "pairs": {0: "rows", 1: "rows"},
        "connectives": {0: "rows"},
        "facts": {0: "rows"},
    }
    buffer, weights = io.BytesIO(), folder / "head.data"
    torch.onnx.export(
        NamedHead(network.head).eval(),
        (*network.encode([example])[0], *told),
        buffer,
        input_names=list(axes),
        output_names=["scores", "relations", "partners"],
        dynamic_axes=axes,
        opset_version=OPSET,
        dynamo=False,
    )
    weights.unlink(missing_ok=True)
    onnx.save_model(
        onnx.load_from_string(buffer.getvalue()),
        folder / "head.onnx",
        save_as_external_data=True,
        location=weights.name,
        size_threshold=SMALLEST_EXTERNAL_BYTES,
    )
    weights.chmod((folder / "head.onnx").stat().st_mode)


def write_checksums(folder: Path) -> None:
    """The build checks them."""
    names = ["lower.safetensors", "upper.safetensors", "head.onnx", "head.data"]
    lines = [f"{zlib.crc32((folder / name).read_bytes()):08x} {name}\n" for name in names]
    (folder / "checksums.txt").write_text("".join(lines))


def read_head(folder: Path) -> Weights:
    graph = onnx.load(folder / "head.onnx").graph
    found = {one.name: torch.tensor(numpy_helper.to_array(one)) for one in graph.initializer}
    # The exporter transposes some linear layers' weights, and leaves their name on the node that uses them.
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1].startswith("onnx::") and node.input[1] in found:
            found[f"module.{node.name.split('/')[2]}.weight"] = found.pop(node.input[1]).T
    return {name.removeprefix("module."): value for name, value in found.items()}


def restore(network: Network, folder: Path) -> None:
    """The parts that are trained."""
    upper = renumbered(in_floats(load_file(folder / "upper.safetensors")), -FROZEN_LAYERS)
    for number, layer in enumerate(network.upper.layers):
        layer.resize(len(upper[f"layers.{number}.widen.bias"]))
    network.upper.load_state_dict(upper)
    # The layer for wording only helps training, and is not shipped.
    network.head.load_state_dict(network.head.state_dict() | read_head(folder))
