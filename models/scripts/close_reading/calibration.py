"""Thresholds for warnings, set on held-out text with the integer encoder that ships."""

import sys
from dataclasses import dataclass
from pathlib import Path

import naming
import numpy as np
import onnxruntime
import torch
from examples import OUTPUTS, Example
from figures import Result
from head import Head
from numpy.typing import NDArray

# At each sensitivity: the share of published sentences that may get a warning, and the share of
# warnings on marked essays that must be right.
BUDGETS = {"low": (0.001, 0.85), "normal": (0.0035, 0.7), "high": (0.012, 0.5)}
# A warning is given only under a name that is at least this likely.
LEAST_RULE_SCORE = {"low": 0.3, "normal": 0.2, "high": 0.1}
# A rule that is right less often than this, in enough tries, speaks only in the review.
LEAST_RULE_PRECISION, FEWEST_TRIES = 0.5, 8


@torch.no_grad()
def read(folder: Path, head: Head, examples: list[Example]) -> list[Result]:
    lower, upper = (onnxruntime.InferenceSession(folder / f"{name}.onnx") for name in ("lower", "upper"))
    results = []
    for example in examples:
        positions = np.arange(len(example.tokens), dtype=np.int32)
        (states,) = lower.run(None, {"tokens": example.tokens, "positions": positions})
        members = (example.owners[:, None] == np.arange(len(example.facts))).astype(np.float32)
        inputs = [
            *upper.run(None, {"states": states, "members": members}),
            example.connectives,
            example.facts,
        ]
        logits, relations, _ = head.eval()(*map(torch.from_numpy, inputs))
        results.append((example, logits.numpy(), relations.numpy()))
    return results


@dataclass
class Sentences:
    alarms: NDArray[np.float32]
    # The likeliest of naming.RULES, and its score.
    rules: NDArray[np.int64]
    rule_scores: NDArray[np.float32]
    faulty: NDArray[np.bool_]

    @staticmethod
    def of(results: list[Result]) -> "Sentences":
        """Neither the heading nor the first sentence."""
        inputs = [map(torch.from_numpy, (*logits, example.connectives)) for example, *logits in results]
        scores = np.concatenate([naming.scores(*given).numpy()[2:] for given in inputs])
        faulty = np.concatenate(
            [example.targets[2:, OUTPUTS.index("doubt")] > 0 for example, _, _ in results]
        )
        by_rule = scores[:, : len(naming.RULES)]
        return Sentences(scores[:, naming.SCORES.index("alarm")], by_rule.argmax(1), by_rule.max(1), faulty)

    def warned(self, alarm: float, rule_score: float) -> NDArray[np.bool_]:
        return (self.alarms > alarm) & (self.rule_scores >= rule_score)


def thresholds(published: list[Result], marked: list[Result]) -> dict[str, dict[str, float]]:
    sound, essays = Sentences.of(published), Sentences.of(marked)
    chosen = {}
    for sensitivity, (false_alarms, precision) in BUDGETS.items():
        least = LEAST_RULE_SCORE[sensitivity]
        alarm = next(
            float(alarm)
            for alarm in np.arange(20, 100) / 100
            if sound.warned(alarm, least).mean() <= false_alarms
            and essays.faulty[essays.warned(alarm, least)].mean() >= precision
        )
        warned, chosen[sensitivity] = essays.warned(alarm, least), {"alarm": alarm}
        for number, rule in enumerate(naming.RULES):
            right = essays.faulty[warned & (essays.rules == number)]
            print(
                f"{sensitivity}, over {alarm}: {rule} is right {right.sum()} times in {len(right)}",
                file=sys.stderr,
            )
            if len(right) < FEWEST_TRIES or right.mean() >= LEAST_RULE_PRECISION:
                chosen[sensitivity][rule] = least
    return chosen
