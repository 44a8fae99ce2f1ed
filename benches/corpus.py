"""Reads the corpus format that `tsunagari train` takes."""

import json
import lzma
import random
from pathlib import Path


def sections(folder: Path) -> list[list[str]]:
    """The paragraphs of every section, in a fixed random order."""
    found: list[list[str]] = []
    for file in sorted(folder.glob("*.jsonl.xz")):
        with lzma.open(file, "rt", encoding="utf-8") as lines:
            found += [section["paragraphs"] for line in lines for section in json.loads(line)["sections"]]
    random.Random(7).shuffle(found)
    return [[" ".join(paragraph.split()) for paragraph in section] for section in found]


def text_of_size(source: list[list[str]], size: int, separator: str = "\n\n") -> str:
    chosen = []
    for paragraph in (paragraph for section in source for paragraph in section):
        if paragraph.endswith(("。", ".")) and paragraph[0].isalpha():
            chosen.append(paragraph)
            size -= len(paragraph.encode())
        if size <= 0:
            return separator.join(chosen)
    raise SystemExit("the corpus is smaller than the size asked for")
