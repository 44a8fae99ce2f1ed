"""The head's logits as the scores that the product's rules read."""

import torch
from examples import OUTPUTS
from head import HIDDEN, shifted
from torch import Tensor

# Each rule, with the outputs that speak for it and the share of each that counts.
RULES = {
    "off-topic": {"stray": 1.0, "tangent": 1.0},
    "misplaced": {"moved": 0.8, "out-of-order": 0.5},
    "missing-link": {"gap": 0.4, "leap": 0.7},
    "wrong-connective": {"wrong-connective": 1.0},
    "missing-connective": {"missing-connective": 1.0},
    "dangling-reference": {"unclear-reference": 1.0},
    "contradiction": {"contradiction": 1.0},
    "repeated-sentence": {"redundant": 1.0},
}
SCORES = [*RULES, "paragraph-break", "doubt", "alarm"]
# The rules that examples.POINTERS point for, and how sure each must be of the other sentence.
POINTED = {"misplaced": 0.3, "repeated-sentence": 0.2, "contradiction": 0.2}


def scores(logits: Tensor) -> Tensor:
    probabilities = logits.sigmoid()

    def of(output: str) -> Tensor:
        return probabilities[:, OUTPUTS.index(output)].unsqueeze(1)

    def either(shares: dict[str, float]) -> Tensor:
        total = torch.zeros_like(of("doubt"))
        for output, share in shares.items():
            total = total + (1 - total) * share * of(output)
        return total

    # The sentence after an intruder seems not to follow, through no fault of its own.
    intrusion = either({"stray": 1.0, "moved": 0.5})
    alarm = torch.maximum(of("doubt"), of("stray")) * (1 - (shifted(intrusion, -1) - intrusion).relu())
    return torch.cat([*map(either, RULES.values()), of("break"), of("doubt"), alarm], 1)


def partners(pointers: Tensor) -> Tensor:
    """For each row and pointer, the row that it points to, or 0 if it is unsure."""
    rows = torch.ones_like(pointers[:, 0, 0]).cumsum(0)
    is_later = (rows.unsqueeze(0) > rows.unsqueeze(1)).float().unsqueeze(2)
    looks_back = torch.tensor([float(rule != "misplaced") for rule in POINTED])
    shares, places = (pointers + HIDDEN * is_later * looks_back).softmax(1).max(1)
    return (places * (shares > torch.tensor(list(POINTED.values()))).long()).int()


def named(logits: Tensor, relations: Tensor, pointers: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    return scores(logits), relations[:, 1:].softmax(1), partners(pointers)
