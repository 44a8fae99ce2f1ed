#!/usr/bin/env python3
"""Sets our paragraph breaks beside NLTK's TextTiling, on English passages with their breaks removed.

    benches/texttiling.py ENGLISH_CORPUS

It needs the Python packages nltk and wordfreq.
"""

import json
import subprocess
import sys
from itertools import accumulate
from pathlib import Path

from corpus import sections
from nltk.tokenize import TextTilingTokenizer
from wordfreq import top_n_list

BINARY = "target/release/tsunagari"
PASSAGES = 300


def rows(command: str, text: str) -> list[dict[str, str]]:
    done = subprocess.run(
        [BINARY, command, "--format", "json"], input=text, capture_output=True, text=True, check=False
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def tile(sentences: list[str], starts: list[int], width: int, blocks: int) -> set[int]:
    """TextTiling can break only between paragraphs, so each sentence is given as one."""
    tiler = TextTilingTokenizer(w=width, k=blocks, stopwords=top_n_list("en", 150))
    tiles = tiler.tokenize("\n\n".join(sentences))
    return {
        starts[count]
        for count in accumulate(len(tile.strip().split("\n\n")) for tile in tiles[:-1])
        if count < len(starts)
    }


def main(corpus: str) -> None:
    suitable = [s for s in sections(Path(corpus)) if 4 <= len(s) <= 12 and 2500 <= len("".join(s)) <= 7000]
    totals: dict[str, list[int]] = {}
    for paragraphs in suitable[:PASSAGES]:
        wall = " ".join(paragraphs)
        wanted = set(accumulate(len(paragraph.encode()) + 1 for paragraph in paragraphs[:-1]))
        sentences = rows("scores", wall)
        texts, starts = [row["text"] for row in sentences], [int(row["start"]) for row in sentences]
        for name, found in {
            "Tsunagari": {
                int(row["start"]) for row in rows("check", wall) if row["rule"] == "paragraph-break"
            },
            "TextTiling, its defaults (w = 20, k = 10)": tile(texts, starts, 20, 10),
            "TextTiling, finer (w = 10, k = 6)": tile(texts, starts, 10, 6),
        }.items():
            counts = [len(found & wanted), len(found), len(wanted)]
            totals[name] = [a + b for a, b in zip(totals.get(name, [0, 0, 0]), counts, strict=True)]
    print(
        f"| Method, on {min(len(suitable), PASSAGES)} passages | Precision | Recall | F |\n|---|---|---|---|"
    )
    for name, (hits, proposed, real) in totals.items():
        print(f"| {name} | {hits / proposed:.3f} | {hits / real:.3f} | {2 * hits / (proposed + real):.3f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
