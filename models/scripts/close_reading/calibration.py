"""Thresholds for warnings, set on held-out text."""

import sys
from dataclasses import dataclass

import naming
import numpy as np
import torch
from examples import OUTPUTS, Example
from figures import Result, result
from network import Network, side_by_side
from numpy.typing import NDArray

# At each sensitivity: what is added to the least alarm, the share of published sentences that may get a
# warning, and the share of each rule's warnings on marked essays that must be right.
BUDGETS = {"low": (0.15, 0.002, 0.8), "normal": (0.0, 0.006, 0.65), "high": (-0.15, 0.018, 0.5)}
# The Japanese essays are a model's, and on real ones fewer warnings are right.
EXTRA_PRECISION = {"ja": 0.1, "en": 0.0}
# Half of these are on a marked sentence at best. Held to more, the rule would miss even plain faults.
SPARED_PRECISION = {("en", "wrong-connective"): 0.1}
LEAST_ALARMS = {"ja": 0.55, "en": 0.5}
# Each learned rule's part of the false alarms. The exact rules use the rest, and those not named next to none.
FALSE_ALARM_PARTS = {
    "ja": {"off-topic": 0.35, "wrong-connective": 0.33},
    "en": {"off-topic": 0.78, "misplaced": 0.01, "repeated-sentence": 0.01},
}
USUAL_PART = 0.05
# A warning is given only under a name that is at least this likely.
LEAST_RULE_PERCENT = 20


def read(network: Network, examples: list[Example]) -> list[Result]:
    working = network.working_copy().eval()

    @torch.no_grad()
    def one(example: Example) -> Result:
        return result(example, working([example], [1.0])[0])

    return side_by_side(one, examples)


def is_questionable(example: Example, relations: NDArray[np.float32]) -> NDArray[np.bool_]:
    return np.asarray(example.clashes[np.arange(len(relations)), relations[:, 1:].argmax(1)])


@dataclass
class Sentences:
    alarms: NDArray[np.float32]
    # The likeliest of naming.RULES, and its score.
    rules: NDArray[np.int64]
    rule_scores: NDArray[np.float32]
    faulty: NDArray[np.bool_]

    @staticmethod
    def of(results: list[Result]) -> "Sentences":
        """Those that have a label: near the start of an excerpt, a sound sentence may lack its context."""
        inputs = [
            map(torch.from_numpy, (*logits, example.connectives, example.facts))
            for example, *logits in results
        ]
        doubt = OUTPUTS.index("doubt")
        known = np.concatenate([example.weights[:, doubt] > 0 for example, *_ in results])
        faulty = np.concatenate([example.targets[:, doubt] > 0 for example, *_ in results])[known]
        scores = np.concatenate([naming.scores(*given).numpy() for given in inputs])[known]
        questionable = np.concatenate([is_questionable(example, found) for example, _, found in results])
        scores[:, naming.SCORES.index("wrong-connective")] *= questionable[known]
        by_rule = scores[:, : len(naming.RULES)]
        return Sentences(scores[:, naming.SCORES.index("alarm")], by_rule.argmax(1), by_rule.max(1), faulty)

    def warned(self, rule: str, alarm: float, least: float) -> NDArray[np.bool_]:
        is_named: NDArray[np.bool_] = self.rules == list(naming.RULES).index(rule)
        return is_named & (self.alarms > alarm) & (self.rule_scores >= least)


def thresholds(language: str, published: list[Result], marked: list[Result]) -> dict[str, dict[str, float]]:
    """A rule that meets its budget at no threshold gets none, and speaks only in the review."""
    sound, essays = Sentences.of(published), Sentences.of(marked)
    chosen = {}
    for sensitivity, (caution, false_alarms, precision) in BUDGETS.items():
        alarm = round(LEAST_ALARMS[language] + caution, 2)
        chosen[sensitivity] = {"alarm": alarm}
        for rule in naming.RULES:
            part = FALSE_ALARM_PARTS[language].get(rule, USUAL_PART)
            least_right = precision + EXTRA_PRECISION[language] - SPARED_PRECISION.get((language, rule), 0)
            for least in (percent / 100 for percent in range(LEAST_RULE_PERCENT, 100)):
                right, wrong = (
                    essays.faulty[essays.warned(rule, alarm, least)],
                    sound.warned(rule, alarm, least),
                )
                if wrong.mean() <= part * false_alarms and right.sum() >= least_right * len(right):
                    chosen[sensitivity][rule] = least
                    figures = f"right {right.sum()} times in {len(right)}, {wrong.mean():.2%} of published sentences"
                    print(f"{sensitivity}, {rule} from {least}: {figures}", file=sys.stderr)
                    break
    return chosen
