"""Linear layers in integers. A few of XLM-R's columns are far larger than the rest, so each input is
centred and evened out first, and each weight's rounding error is made up for by the weights after it."""

import torch
from encoder import Weights
from examples import Example
from network import Network
from torch import Tensor, nn

# Seven bits: without VNNI, x86 sums pairs of products in 16 bits, which eight would overflow.
LARGEST_WEIGHT = 63
# How much of a column's range moves from the input into the weights.
SMOOTHING = 0.6
DAMPING = 0.01
BLOCK = 128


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


def integer_linear(layer: nn.Linear, inputs: Tensor) -> Weights:
    weight, centre = layer.weight.T, inputs.mean(0)
    spread = (inputs - centre).abs().amax(0).clamp(min=0.05)
    smoothing = spread**SMOOTHING / weight.abs().amax(1) ** (1 - SMOOTHING)
    smoothed = weight * smoothing.unsqueeze(1)
    scale = smoothed.abs().amax(0) / LARGEST_WEIGHT
    evened = (inputs - centre) / smoothing
    integers = rounded(smoothed, scale, evened.T @ evened / len(evened))
    outputs = {"scale": scale, "total": integers.sum(0) * scale, "bias": layer.bias + centre @ weight}
    return {"centre": centre, "evening": 1 / smoothing, "weight": integers.T} | outputs


def integer_embedding(table: nn.Embedding) -> Weights:
    centre = table.weight.mean(0)
    scale = (table.weight - centre).abs().amax(1, keepdim=True) / 127
    return {
        "centre": centre,
        "scale": scale,
        "weight": ((table.weight - centre) / scale).round().to(torch.int8),
    }


def in_floats(found: Weights) -> Weights:
    """Undoes `integer_linear`."""
    weights = dict(found)
    for layer in (name.removesuffix(".evening") for name in found if name.endswith(".evening")):
        centre, evening, scale, _ = (
            weights.pop(f"{layer}.{p}") for p in ("centre", "evening", "scale", "total")
        )
        weights[f"{layer}.weight"] = found[f"{layer}.weight"] * scale.unsqueeze(1) * evening
        weights[f"{layer}.bias"] = found[f"{layer}.bias"] - weights[f"{layer}.weight"] @ centre
    return weights


@torch.no_grad()
def quantised(network: Network, half: str, examples: list[Example]) -> Weights:
    """The lower or upper half of the encoder, with each layer fitted to what it receives on these examples."""
    received, original = network.inputs_of_linears(half, examples), network.get_submodule(half)
    weights: Weights = original.state_dict()
    for name, module in original.named_modules():
        if isinstance(module, nn.Linear):
            parts = integer_linear(module, received.pop(name).float())
        else:
            parts = integer_embedding(module) if isinstance(module, nn.Embedding) else {}
        weights |= {f"{name}.{part}": value.contiguous() for part, value in parts.items()}
    return weights
