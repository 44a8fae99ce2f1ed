"""Gradient steps. Each step's windows are shared between two threads, which wait for nothing else."""

import math
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from random import Random

import torch
from examples import OUTPUTS, UNLABELLED, Example
from figures import Result, result, summary
from head import Logits
from network import THREADS, Network
from planting import JUMBLED_ODDS
from torch import Tensor
from torch.nn import functional

ENCODER_RATE, HEAD_RATE = 9e-5, 8e-4
# Each layer learns this much more slowly than the one above it.
LAYER_DECAY = 0.88
WARM_UP_STEPS = 60
DISTRUST_SHARE = 0.2
OUTPUT_WEIGHTS = {"break": 1.0, "stray": 1.0, "moved": 1.5, "gap": 1.5, "doubt": 1.0}
MARK_WEIGHT, POINTER_WEIGHT = 1.0, 0.4
# Most sentences have no connective, and which one fits matters more than whether there is one.
RELATION_WEIGHT, CHOICE_WEIGHT, ADVICE_WEIGHT = 0.5, 1.0, 0.6
USUAL_SENTENCES = 14


@dataclass(frozen=True)
class Manner:
    windows_per_step: int = 6
    # The quick scores are hidden from this share of the windows that the quick network was trained on.
    familiar_distrust: float = DISTRUST_SHARE
    wording_weight: float = 0.0

    def trust(self, example: Example, rng: Random) -> float:
        return float(rng.random() >= (self.familiar_distrust if example.familiar else DISTRUST_SHARE))


def loss(example: Example, logits: Logits, wording_weight: float) -> Tensor:
    outputs, relations, wording, pointers = logits
    if example.jumbled:
        outputs = outputs + torch.tensor([math.log(JUMBLED_ODDS.get(name, 1)) for name in OUTPUTS])
    weights = torch.from_numpy(example.weights) * torch.tensor(
        [OUTPUT_WEIGHTS.get(o, MARK_WEIGHT) for o in OUTPUTS]
    )
    targets, stated = torch.from_numpy(example.targets), torch.from_numpy(example.relations)
    total = functional.binary_cross_entropy_with_logits(outputs, targets, weights, reduction="sum")
    total += RELATION_WEIGHT * functional.cross_entropy(relations, stated, reduction="sum")
    choices = torch.where(stated > 0, stated - 1, UNLABELLED)
    total += CHOICE_WEIGHT * functional.cross_entropy(relations[:, 1:], choices, reduction="sum")
    total -= ADVICE_WEIGHT * (torch.from_numpy(example.advice) * relations[:, 1:].log_softmax(1)).sum()
    is_own_phrase = (stated > 0) & (stated == torch.from_numpy(example.connectives[:, 0]))
    total -= wording_weight * wording[is_own_phrase].sum()
    for row, pointer, partner in example.partners:
        total -= POINTER_WEIGHT * pointers[row, :, pointer].log_softmax(0)[partner]
    return total


def trained(network: Network) -> list[Tensor]:
    return [parameter for parameter in network.parameters() if parameter.requires_grad]


class Fitter:
    def __init__(self, network: Network, manner: Manner) -> None:
        self.network, self.manner, self.steps = network, manner, 0
        groups = [{"params": list(network.head.parameters()), "peak": HEAD_RATE, "weight_decay": 0.05}]
        for depth, layer in enumerate(reversed(network.upper.layers)):
            groups.append({"params": list(layer.parameters()), "peak": ENCODER_RATE * LAYER_DECAY**depth})
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-7, weight_decay=0.01, fused=True)

    def standardise(self, examples: list[Example]) -> None:
        with torch.no_grad():
            states = torch.cat([states[1:] for states, _ in self.network.working_copy().encode(examples)])
            self.network.head.centre.copy_(states.mean(0))
            self.network.head.spread.copy_(states.std(0) + 0.1)

    def fit(self, examples: list[Example], rates: tuple[float, float], rng: Random) -> None:
        """One pass, with the rate running from the first share of its peak to the second."""
        working, started = self.network.working_copy().train(), time.time()
        masters, copies = trained(self.network), trained(working)
        for master in masters:
            master.grad = torch.zeros_like(master)
        seen: list[Result] = []
        size = self.manner.windows_per_step

        def gradients(share: list[Example], trusts: list[float]) -> tuple[Tensor, ...]:
            torch.set_num_threads(1)
            pairs = list(zip(share, working(share, trusts), strict=True))
            seen.extend(result(*pair) for pair, trust in zip(pairs, trusts, strict=True) if trust)
            total = sum(loss(*pair, self.manner.wording_weight) / (USUAL_SENTENCES * size) for pair in pairs)
            found: tuple[Tensor, ...] = torch.autograd.grad(total, copies, materialize_grads=True)
            return found

        with ThreadPoolExecutor(THREADS) as pool:
            for start in range(0, len(examples) - size + 1, size):
                shares: list[list[Example]] = [[] for _ in range(THREADS)]
                for example in sorted(examples[start : start + size], key=lambda e: -len(e.tokens)):
                    min(shares, key=lambda share: sum(len(e.tokens) for e in share)).append(example)
                trusts = [[self.manner.trust(example, rng) for example in share] for share in shares]
                for master, *parts in zip(masters, *pool.map(gradients, shares, trusts), strict=True):
                    master.grad.copy_(sum(parts[1:], parts[0]))
                self.step(rates[0] + (rates[1] - rates[0]) * start / len(examples))
                with torch.no_grad():
                    for master, copy in zip(masters, copies, strict=True):
                        copy.copy_(master)
                if self.steps % 20 == 0:
                    print(f"{start}/{len(examples)} windows, {time.time() - started:.0f} s", file=sys.stderr)
        print(f"Before each was learned from:\n{summary(seen)}", file=sys.stderr)

    def step(self, rate: float) -> None:
        self.steps += 1
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * rate * min(1, self.steps / WARM_UP_STEPS)
        torch.nn.utils.clip_grad_norm_(trained(self.network), 3.0)
        self.optimizer.step()
