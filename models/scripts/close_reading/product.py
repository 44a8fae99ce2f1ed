"""What the product tells the close reading about each sentence, asked of the product itself."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from texts import Passage

RELATIONS = [
    "none",
    "addition",
    "consequence",
    "contrast",
    "comparison",
    "shift",
    "restatement",
    "example",
    "supplement",
    "reason",
    "emphasis",
]


@dataclass
class Description:
    # The sentence, normalised, without its opening connective.
    body: str
    # A place in RELATIONS.
    relation: int
    # For each relation but none, whether the connective is wrong if that one holds.
    clashes: list[bool]
    phrase: str | None
    phrase_key: int
    # The quick model's log-odds: off-topic, misplaced, missing-link, paragraph-break.
    quick: list[float]


def describe(binary: Path, passages: list[Passage]) -> list[list[Description]]:
    def line(passage: Passage) -> str:
        sentences = [{"text": s.text, "opens_paragraph": s.opens_paragraph} for s in passage.sentences]
        return json.dumps({"language": passage.language, "sentences": sentences}) + "\n"

    lines = "".join(map(line, passages))
    done = subprocess.run([binary, "describe"], input=lines, stdout=subprocess.PIPE, text=True, check=True)
    return [[Description(**row) for row in json.loads(rows)] for rows in done.stdout.split("\n")[:-1]]
