"""The network as three ONNX graphs, each with its weights in a file beside it."""

import io
from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from encoder import Window
from examples import Example
from naming import named
from network import Network
from torch import Tensor, nn

OPSET = 20
# Below this size, a constant stays in the graph.
SMALLEST_EXTERNAL_BYTES = 512


class Part(nn.Module):
    def __init__(self, module: nn.Module, run: Callable[..., tuple[Tensor, ...]]) -> None:
        super().__init__()
        self.module, self.run = module, run

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return self.run(*inputs)


def write(part: Part, inputs: dict[str, Tensor], outputs: list[str], file: Path) -> tuple[Tensor, ...]:
    """Returns what the part makes of these inputs, for the next part to be traced on."""
    axes = {"members": {0: "tokens", 1: "rows"}, "pairs": {0: "rows", 1: "rows"}}
    axes |= {name: {0: "tokens"} for name in ("tokens", "positions", "states")}
    axes |= {name: {0: "rows"} for name in ("sentences", "connectives", "facts")}
    buffer = io.BytesIO()
    torch.onnx.export(
        part.eval(),
        tuple(inputs.values()),
        buffer,
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes={name: axes[name] for name in inputs},
        opset_version=OPSET,
        dynamo=False,
    )
    weights = file.with_suffix(".data")
    weights.unlink(missing_ok=True)
    onnx.save_model(
        onnx.load_from_string(buffer.getvalue()),
        file,
        save_as_external_data=True,
        location=weights.name,
        size_threshold=SMALLEST_EXTERNAL_BYTES,
    )
    weights.chmod(file.stat().st_mode)
    return part.run(*inputs.values())


@torch.no_grad()
def export(network: Network, example: Example, folder: Path) -> None:
    tokens = torch.from_numpy(example.tokens)
    members = (torch.from_numpy(example.owners).unsqueeze(1) == torch.arange(len(example.facts))).float()
    whole = slice(None)
    lower = Part(network.lower, lambda *ids: (network.lower(*ids, [Window(whole, members)]),))
    upper = Part(network.upper, lambda states, members: network.upper(states, [Window(whole, members)])[0])
    positions = torch.arange(len(tokens), dtype=torch.int32)
    (states,) = write(lower, {"tokens": tokens, "positions": positions}, ["states"], folder / "lower.onnx")
    names = ["sentences", "pairs"]
    encoded = write(upper, {"states": states, "members": members}, names, folder / "upper.onnx")
    told = {"connectives": torch.from_numpy(example.connectives), "facts": torch.from_numpy(example.facts)}
    inputs = dict(zip(names, encoded, strict=True)) | told
    head = Part(network.head, lambda *given: named(network.head(*given), given[2]))
    write(head, inputs, ["scores", "relations", "partners"], folder / "head.onnx")
