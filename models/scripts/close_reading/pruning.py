"""Fewer feed-forward units in the trained layers. Those that go are the ones that the others can best
stand in for, and the rest are refitted to give what all gave (Hassibi and Stork's brain surgeon)."""

import torch
from encoder import Layer
from examples import Example
from network import Network
from torch import Tensor

DAMPING = 1e-3
UNITS_PER_CUT = 48


def cut(layer: Layer, activations: Tensor, units: int) -> None:
    mean = activations.mean(0)
    covariance = torch.cov(activations.T).double()
    covariance += DAMPING * covariance.diagonal().mean() * torch.eye(len(covariance))
    inverse, weight, kept = covariance.inverse(), layer.narrow.weight.double(), torch.arange(len(mean))
    while len(kept) > units:
        costs = weight.square().sum(0) / inverse.diagonal()
        gone, rest = costs.argsort().tensor_split([min(UNITS_PER_CUT, len(kept) - units)])
        stand_ins = torch.linalg.solve(inverse[gone][:, gone], inverse[gone][:, rest])
        weight = weight[:, rest] - weight[:, gone] @ stand_ins
        inverse, kept = inverse[rest][:, rest] - inverse[rest][:, gone] @ stand_ins, kept[rest]
    bias = layer.narrow.bias + layer.narrow.weight @ mean - weight.float() @ mean[kept]
    widen = {name: value[kept] for name, value in layer.widen.state_dict().items()}
    layer.resize(units)
    layer.widen.load_state_dict(widen)
    layer.narrow.load_state_dict({"weight": weight, "bias": bias})


@torch.no_grad()
def prune(network: Network, units: int, examples: list[Example]) -> None:
    received = network.inputs_of_linears("upper", examples)
    for number, layer in enumerate(network.upper.layers):
        cut(layer, received.pop(f"layers.{number}.narrow").float(), units)
