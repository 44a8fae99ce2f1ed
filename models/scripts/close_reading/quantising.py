"""Linear layers in integers. A few of XLM-R's columns are far larger than the rest, so each input is
centred and evened out first, and each weight's rounding error is made up for by the weights after it."""

from typing import Any

import torch
from examples import Example
from network import Network
from torch import Tensor, nn

# Seven bits: without VNNI, x86 sums pairs of products in 16 bits, which eight would overflow.
LARGEST_WEIGHT = 63
# How much of a column's range moves from the input into the weights.
SMOOTHING = 0.6
DAMPING = 0.01
BLOCK = 128


class IntegerProduct(torch.autograd.Function):
    """Only its ONNX form is ever run. Tracing needs no more than the shape."""

    @staticmethod
    def forward(_: Any, inputs: Tensor, weight: Tensor, scale: Tensor) -> Tensor:
        return inputs @ (weight * scale)

    @staticmethod
    def symbolic(graph: Any, inputs: Any, weight: Any, scale: Any) -> Any:
        integers, step, zero = graph.op("DynamicQuantizeLinear", inputs, outputs=3)
        no_offset = graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8))
        product = graph.op("Cast", graph.op("MatMulInteger", integers, weight, zero, no_offset), to_i=1)
        return graph.op("Mul", product, graph.op("Mul", step, scale)).setType(
            inputs.type().with_sizes([None, None])
        )


def rounded(weight: Tensor, scale: Tensor, covariance: Tensor) -> Tensor:
    """Frantar et al.'s GPTQ, for a weight with a row for each input."""
    damped = covariance + DAMPING * covariance.diagonal().mean() * torch.eye(len(covariance))
    factor = torch.linalg.cholesky(torch.cholesky_inverse(torch.linalg.cholesky(damped)), upper=True)
    steps = weight / scale
    for start in range(0, len(steps), BLOCK):
        end = start + BLOCK
        errors = torch.zeros_like(steps[start:end])
        for row in range(start, end):
            whole = steps[row].round().clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT)
            errors[row - start] = (steps[row] - whole) / factor[row, row]
            steps[row + 1 : end] -= factor[row, row + 1 : end].unsqueeze(1) * errors[row - start]
            steps[row] = whole
        steps[end:] -= factor[start:end, end:].T @ errors
    return steps.to(torch.int8)


class IntegerLinear(nn.Module):
    def __init__(self, layer: nn.Linear, inputs: Tensor) -> None:
        super().__init__()
        weight, centre = layer.weight.T, inputs.mean(0)
        # Centring a wide input would cost a pass over it, and gain little.
        self.is_centred = layer.in_features <= layer.out_features
        spread = (inputs - centre * self.is_centred).abs().amax(0).clamp(min=0.05)
        smoothing = spread**SMOOTHING / weight.abs().amax(1) ** (1 - SMOOTHING)
        smoothed = weight * smoothing.unsqueeze(1)
        scale = smoothed.abs().amax(0) / LARGEST_WEIGHT
        evened = (inputs - centre) / smoothing
        integers = rounded(smoothed, scale, evened.T @ evened / len(evened))
        kept = 0.0 if self.is_centred else (centre / smoothing) @ (integers * scale)
        buffers = {
            "centre": centre,
            "evening": 1 / smoothing,
            "weight": integers.contiguous(),
            "scale": scale,
        }
        for name, value in (buffers | {"bias": layer.bias + centre @ weight - kept}).items():
            self.register_buffer(name, value)

    def forward(self, inputs: Tensor) -> Tensor:
        evened = (inputs - self.centre if self.is_centred else inputs) * self.evening
        return IntegerProduct.apply(evened, self.weight, self.scale) + self.bias


class IntegerEmbedding(nn.Module):
    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        centre = table.weight.mean(0)
        scale = (table.weight - centre).abs().amax(1, keepdim=True) / 127
        self.register_buffer("centre", centre)
        self.register_buffer("scale", scale)
        self.register_buffer("weight", ((table.weight - centre) / scale).round().to(torch.int8))

    def forward(self, rows: Tensor) -> Tensor:
        return self.weight[rows].float() * self.scale[rows] + self.centre


@torch.no_grad()
def quantise(network: Network, examples: list[Example]) -> None:
    """Replaces the encoder's layers, fitting each to what it receives on these examples."""
    working = network.working_copy()
    received: dict[str, list[Tensor]] = {}
    for name, module in working.named_modules():
        if isinstance(module, nn.Linear) and not name.startswith("head."):
            seen = received.setdefault(name, [])
            module.register_forward_pre_hook(lambda _, inputs, seen=seen: seen.append(inputs[0]))
    for example in examples:
        working.encode([example])
    for name, seen in received.items():
        network.set_submodule(name, IntegerLinear(network.get_submodule(name), torch.cat(seen).float()))
    network.lower.words = IntegerEmbedding(network.lower.words)
    network.lower.positions = IntegerEmbedding(network.lower.positions)
