"""How well logits rank the targets, by source."""

from collections import defaultdict

import numpy as np
from examples import OUTPUTS, Example
from head import Logits
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

FEWEST_POSITIVES = 12
ESSAYS = ("school_model", "edits_model", "draft", "learner", "rambling", "halting", "denials")

# An example, with its logits for OUTPUTS and for the relations.
Result = tuple[Example, NDArray[np.float32], NDArray[np.float32]]


def result(example: Example, logits: Logits) -> Result:
    return example, logits[0].detach().numpy(), logits[1].detach().numpy()


def genre(example: Example) -> str:
    name = example.source if example.source in ESSAYS else "jumbled" if example.jumbled else "planted"
    return f"{example.language} {name}"


def summary(results: list[Result]) -> str:
    by_genre: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        by_genre[genre(result[0])].append(result)
    lines = []
    for name, chosen in sorted(by_genre.items()):
        targets = np.concatenate([example.targets for example, *_ in chosen]) > 0
        known = np.concatenate([example.weights for example, *_ in chosen]) > 0
        logits = np.concatenate([logits for _, logits, *_ in chosen])
        cells = [
            f"{output} {roc_auc_score(targets[known[:, n], n], logits[known[:, n], n]):.3f}"
            for n, output in enumerate(OUTPUTS)
            if targets[known[:, n], n].sum() >= FEWEST_POSITIVES
        ]
        stated = np.concatenate([example.relations for example, *_ in chosen])
        guessed = np.concatenate([relations[:, 1:].argmax(1) + 1 for _, _, relations in chosen])
        lines.append(f"  {name}: relation {np.mean((guessed == stated)[stated > 0]):.3f}, {', '.join(cells)}")
    return "\n".join(lines)
