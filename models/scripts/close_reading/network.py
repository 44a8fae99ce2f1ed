"""The whole network, run on several windows at once."""

import copy
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import torch
from encoder import Lower, Upper, Weights, Window
from examples import Example
from head import Head, Logits
from torch import Tensor, nn
from vocabulary import PAD

# Few distinct shapes mean few matrix kernels to compile.
PADDED_TO = 16
THREADS = 2

T = TypeVar("T")


def side_by_side(work: Callable[[Example], T], examples: list[Example]) -> list[T]:
    with ThreadPoolExecutor(THREADS, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        return list(pool.map(work, examples))


def pack(examples: list[Example], precision: torch.dtype) -> tuple[Tensor, Tensor, list[Window]]:
    tokens, positions, windows, start = [], [], [], 0
    for example in examples:
        length = len(example.tokens)
        spare = -length % PADDED_TO
        tokens.append(np.pad(example.tokens, (0, spare), constant_values=PAD))
        positions.append(np.arange(length + spare))
        owners = torch.from_numpy(np.pad(example.owners, (0, spare), constant_values=-1))
        members = (owners.unsqueeze(1) == torch.arange(len(example.facts))).to(precision)
        padding = torch.tensor([0.0] * length + [-1e4] * spare, dtype=precision)
        windows.append(Window(slice(start, start + length + spare), members, padding))
        start += length + spare
    return torch.from_numpy(np.concatenate(tokens)), torch.from_numpy(np.concatenate(positions)), windows


class Network(nn.Module):
    def __init__(self, weights: Weights, rows: list[int]) -> None:
        super().__init__()
        self.lower, self.upper, self.head = Lower(weights, rows).requires_grad_(False), Upper(weights), Head()

    def working_copy(self) -> "Network":
        """With the encoder in bfloat16, which is four times as fast where the processor has it."""
        working: Network = copy.deepcopy(self)
        working.lower.bfloat16()
        working.upper.bfloat16()
        return working

    def encode(self, examples: list[Example]) -> list[tuple[Tensor, Tensor]]:
        tokens, positions, windows = pack(examples, self.upper.layers[0].first_norm.weight.dtype)
        encoded = self.upper(self.lower(tokens, positions, windows), windows)
        return [(sentences.float(), pairs.float()) for sentences, pairs in encoded]

    def inputs_of_linears(self, half: str, examples: list[Example]) -> Weights:
        """What each linear layer of the lower or upper half receives."""
        working = self.working_copy()
        received: dict[str, list[Tensor]] = {}
        for name, module in working.get_submodule(half).named_modules():
            if isinstance(module, nn.Linear):
                seen = received.setdefault(name, [])
                module.register_forward_pre_hook(lambda _, inputs, seen=seen: seen.append(inputs[0]))
        for example in examples:
            working.encode([example])
        return {name: torch.cat(seen) for name, seen in received.items()}

    def forward(self, examples: list[Example], trusts: list[float]) -> list[Logits]:
        return [
            self.head(*encoded, torch.from_numpy(e.connectives), torch.from_numpy(e.facts), e.familiar, trust)
            for e, encoded, trust in zip(examples, self.encode(examples), trusts, strict=True)
        ]
