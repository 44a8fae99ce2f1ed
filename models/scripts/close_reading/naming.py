"""The head's logits as the scores that the product's rules read."""

import torch
from examples import OUTPUTS
from head import HIDDEN, QUICK_BREAK, QUICK_VERDICTS, Logits, shifted
from product import RELATIONS
from torch import Tensor

# Each rule, with the outputs that speak for it and the share of each that counts.
RULES = {
    "off-topic": {"stray": 1.0, "tangent": 0.8},
    "misplaced": {"moved": 0.8, "out-of-order": 0.5},
    "missing-link": {"gap": 0.4, "leap": 0.9},
    "wrong-connective": {"surprise": 1.0},
    "missing-connective": {"missing-connective": 1.0},
    "dangling-reference": {"unclear-reference": 1.0},
    "contradiction": {"contradiction": 1.0},
    "repeated-sentence": {"redundant": 1.0},
}
# Real writers' faults are subtler than the ones that we wrote, and the planted tasks notice some of them.
DOUBT = {"doubt": 0.8, "stray": 0.7, "moved": 0.7, "gap": 0.7, "surprise": 1.0}
ALARM = {"doubt": 1.0, "stray": 1.0, "moved": 0.7, "surprise": 1.0}
# The quick network has read far more planted faults, so its log-odds have this share in the first outputs.
QUICK_SHARES = {"break": 0.2, "stray": 0.2, "moved": 0.4, "gap": 0.4}
# A stated relation with this negative log probability is as likely to be wrong as right.
EVEN_SURPRISE = 3.8
SCORES = [*RULES, "paragraph-break", "doubt", "alarm"]
# The rules that examples.POINTERS point for, and how sure each must be of the other sentence.
POINTED = {"misplaced": 0.3, "repeated-sentence": 0.2, "contradiction": 0.2}


def surprise(logits: Tensor, relations: Tensor, connectives: Tensor) -> Tensor:
    """That a connective is wrong, or 0 where there is none. It goes by how unlikely the relation was,
    since the head's own verdict, which adds one at most, has mostly seen connectives that we changed."""
    verdict = logits[:, OUTPUTS.index("wrong-connective")].unsqueeze(1).sigmoid()
    is_stated = (connectives[:, :1] == torch.arange(1, len(RELATIONS))).float()
    return (is_stated * (verdict - relations[:, 1:].log_softmax(1) - EVEN_SURPRISE).sigmoid()).sum(
        1, keepdim=True
    )


def with_quick(logits: Tensor, facts: Tensor) -> Tensor:
    quick = torch.cat([facts[:, QUICK_BREAK], facts[:, QUICK_VERDICTS]], 1)
    # A sentence that the quick network did not score is told 0.
    shares = torch.tensor(list(QUICK_SHARES.values())) * (quick != 0).float()
    own = logits[:, : len(QUICK_SHARES)]
    return torch.cat([own + shares * (quick - own), logits[:, len(QUICK_SHARES) :]], 1)


def scores(logits: Tensor, relations: Tensor, wording: Tensor, connectives: Tensor, facts: Tensor) -> Tensor:
    probabilities = torch.cat(
        [with_quick(logits, facts).sigmoid(), surprise(logits, relations, connectives)], 1
    )

    def of(output: str) -> Tensor:
        return probabilities[:, [*OUTPUTS, "surprise"].index(output)].unsqueeze(1)

    def either(shares: dict[str, float]) -> Tensor:
        total = torch.zeros_like(of("doubt"))
        for output, share in shares.items():
            total = total + (1 - total) * share * of(output)
        return total

    # The sentence after an intruder seems not to follow, through no fault of its own.
    intrusion = either({"stray": 1.0, "moved": 0.5})
    alarm = either(ALARM) * (1 - (shifted(intrusion, -1) - intrusion).relu())
    return torch.cat([*map(either, RULES.values()), of("break"), either(DOUBT), alarm], 1)


def partners(pointers: Tensor) -> Tensor:
    """For each row and pointer, the row that it points to, or 0 if it is unsure."""
    rows = torch.ones_like(pointers[:, 0, 0]).cumsum(0)
    is_later = (rows.unsqueeze(0) > rows.unsqueeze(1)).float().unsqueeze(2)
    looks_back = torch.tensor([float(rule != "misplaced") for rule in POINTED])
    shares, places = (pointers + HIDDEN * is_later * looks_back).softmax(1).max(1)
    return (places * (shares > torch.tensor(list(POINTED.values()))).long()).int()


def named(outputs: Logits, connectives: Tensor, facts: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    logits, relations, wording, pointers = outputs
    return (
        scores(logits, relations, wording, connectives, facts),
        relations[:, 1:].softmax(1),
        partners(pointers),
    )
