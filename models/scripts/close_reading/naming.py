"""The head's logits as the scores that the product's rules read."""

import torch
from examples import OUTPUTS
from head import HIDDEN, JAPANESE, QUICK_BREAK, QUICK_VERDICTS, Logits, shifted
from product import RELATIONS
from torch import Tensor

# Each rule, with the outputs that speak for it and the share of each that counts.
RULES = {
    "off-topic": {"stray": 1.0, "tangent": 0.7},
    "misplaced": {"moved": 0.8, "plain-disorder": 0.8},
    "missing-link": {"gap": 0.5, "leap": 0.9},
    "wrong-connective": {"surprise": 1.0},
    "missing-connective": {"missing-connective": 1.0},
    "dangling-reference": {"unclear-reference": 1.0},
    "contradiction": {"contradiction": 1.0},
    "repeated-sentence": {"redundant": 1.0},
}
# Real writers' faults are subtler than the ones that we wrote, and the planted tasks notice some of them.
DOUBT = {"doubt": 0.7, "stray": 0.7, "moved": 1.0, "gap": 1.0, "surprise": 0.7, "leap": 0.5}
ALARM = {"other-doubt": 1.0, "stray": 1.0, "moved": 0.7, "slip": 1.0}
# The head can be surer of a plain fault's kind than that there is one.
ALARM |= {"leap": 0.3, "contradiction": 0.35, "missing-connective": 0.3, "plain-disorder": 0.4}
# The quick network has read far more planted faults, so its log-odds have this share in the first outputs.
QUICK_SHARES = {"break": 0.3, "stray": 0.35, "moved": 0.45, "gap": 0.4}
# A stated relation with this negative log probability is as likely to be wrong as right.
EVEN_SURPRISE = 3.8
# Most learners' essays have at least this mean doubt, and published prose a third of it.
LOOSE_DOUBT = 0.1
TIGHTNESS_WEIGHT = 2.5
# How far an unlikely connective of each relation counts towards a warning. Some, such as "after all", are
# used too loosely. A reason or an example is hard to tell without its connective, which the encoder lacks.
STRICTNESS = {
    "ja": dict.fromkeys(RELATIONS, 1.0) | {"reason": 0.0, "example": 0.8},
    "en": dict.fromkeys(RELATIONS, 0.0) | {"consequence": 1.0, "contrast": 1.0, "example": 1.0},
}
SCORES = [*RULES, "paragraph-break", "doubt", "alarm"]
# The rules that examples.POINTERS point for, and how sure each must be of the other sentence.
POINTED = {"misplaced": 0.3, "repeated-sentence": 0.2, "contradiction": 0.2}


def tightness(logits: Tensor) -> Tensor:
    """For each row, the log of how much less doubtful the other sentences are than a learner's, or 0."""
    doubts = logits[:, OUTPUTS.index("doubt")].unsqueeze(1).sigmoid()
    # The heading and the first sentence follow from nothing.
    counted = (torch.ones_like(doubts).cumsum(0) > 2).float()
    # One loose sentence is added, so that a short window says little.
    mean = ((doubts * counted).sum() - doubts * counted + LOOSE_DOUBT) / (counted.sum() - counted + 1)
    return (LOOSE_DOUBT / mean).log().relu()


def surprise(logits: Tensor, relations: Tensor, connectives: Tensor, prior: Tensor | float) -> Tensor:
    """That a connective is wrong, or 0 where there is none. It goes by how unlikely the relation was,
    since the head's own verdict, which adds one at most, has mostly seen connectives that we changed."""
    verdict = logits[:, OUTPUTS.index("wrong-connective")].unsqueeze(1).sigmoid()
    is_stated = (connectives[:, :1] == torch.arange(1, len(RELATIONS))).float()
    odds = prior + verdict - relations[:, 1:].log_softmax(1) - EVEN_SURPRISE
    return (is_stated * odds.sigmoid()).sum(1, keepdim=True)


def strictness(connectives: Tensor, is_japanese: Tensor) -> Tensor:
    is_stated = (connectives[:, :1] == torch.arange(len(RELATIONS))).float()
    japanese, english = (torch.tensor(list(STRICTNESS[language].values())) for language in ("ja", "en"))
    return (is_stated * (is_japanese * japanese + (1 - is_japanese) * english)).sum(1, keepdim=True)


def with_quick(logits: Tensor, facts: Tensor) -> Tensor:
    quick = torch.cat([facts[:, QUICK_BREAK], facts[:, QUICK_VERDICTS]], 1)
    # A sentence that the quick network did not score is told 0.
    shares = torch.tensor(list(QUICK_SHARES.values())) * (quick != 0).float()
    own = logits[:, : len(QUICK_SHARES)]
    return torch.cat([own + shares * (quick - own), logits[:, len(QUICK_SHARES) :]], 1)


def scores(logits: Tensor, relations: Tensor, connectives: Tensor, facts: Tensor) -> Tensor:
    # An unlikely connective is more often meant, and less often a slip, where the rest hangs together.
    unlikely, slip = (
        surprise(logits, relations, connectives, prior)
        for prior in (0.0, -TIGHTNESS_WEIGHT * tightness(logits))
    )
    slip = slip * strictness(connectives, facts[:, JAPANESE])
    outputs = dict(zip(OUTPUTS, with_quick(logits, facts).sigmoid().split(1, 1), strict=True))
    outputs |= {"surprise": unlikely, "slip": slip, "other-doubt": outputs["doubt"] * (1 - unlikely)}
    # Where it is unsure, it only blurs what the planted task knows.
    outputs["plain-disorder"] = outputs["out-of-order"] * outputs["out-of-order"]

    def either(shares: dict[str, float]) -> Tensor:
        total = torch.zeros_like(slip)
        for output, share in shares.items():
            total = total + (1 - total) * share * outputs[output]
        return total

    # The sentence after an intruder seems not to follow, through no fault of its own.
    intrusion = either({"stray": 1.0, "moved": 0.5})
    alarm = either(ALARM) * (1 - (shifted(intrusion, -1) - intrusion).relu())
    return torch.cat([*map(either, RULES.values()), outputs["break"], either(DOUBT), alarm], 1)


def partners(pointers: Tensor) -> Tensor:
    """For each row and pointer, the row that it points to, or 0 if it is unsure."""
    rows = torch.ones_like(pointers[:, 0, 0]).cumsum(0)
    is_later = (rows.unsqueeze(0) > rows.unsqueeze(1)).float().unsqueeze(2)
    looks_back = torch.tensor([float(rule != "misplaced") for rule in POINTED])
    shares, places = (pointers + HIDDEN * is_later * looks_back).softmax(1).max(1)
    return (places * (shares > torch.tensor(list(POINTED.values()))).long()).int()


def named(outputs: Logits, connectives: Tensor, facts: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    logits, relations, _, pointers = outputs
    return (
        scores(logits, relations, connectives, facts),
        relations[:, 1:].softmax(1),
        partners(pointers),
    )
