#!/usr/bin/env python3
"""Prints the share of real documents' prose that is read, and judged, for docs/formats.md. It needs pandoc.

benches/prose_read.py DEPTH FOLDER...
"""

import json
import re
import subprocess
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tables import BINARY, header, row

PANDOC_FORMATS = {".md": "commonmark_x", ".qmd": "commonmark_x", ".tex": "latex", ".docx": "docx"}
BLOCKS = re.compile(
    r"(?ms)^//(list|cmd|image).*?^//\}|^```.*?^```|^#(figure|img|tbl)\(\n.*?^\)|^(=|// |#import)[^\n]*"
)
INLINES = re.compile(r"@<\w+>\{.*?\}|`.*?`|\$.*?\$|@[\w:-]+|#\w+\(.*?\)")
STOP = re.compile(r"[。．]|[a-z)]{2}[.?!](\s|$)|[ぁ-ん]\.")
BETWEEN_PHRASES = re.compile(r"(?:https?|ftp):\S+|[。．、，\n]|[.,?!:] ")
SHORTEST_PHRASE_BYTES = 20


def words(inlines: list[Any]) -> str:
    """With a line break wherever there is markup."""

    def of(inline: Any) -> str:
        match inline["t"]:
            case "Str":
                return str(inline["c"])
            case "Space" | "SoftBreak":
                return " "
            case "Emph" | "Strong" | "Underline":
                return f"\n{words(inline['c'])}\n"
            case "Link" | "Span" | "Quoted":
                return f"\n{words(inline['c'][1])}\n"
        return "\n"

    return "".join(map(of, inlines))


def paragraphs_in(blocks: list[Any]) -> Iterator[str]:
    for block in blocks:
        inner: list[Any] = []
        match block["t"]:
            case "Para" | "Plain":
                yield words(block["c"])
            case "Div" if "thebibliography" not in block["c"][0][1]:
                inner = [block["c"][1]]
            case "BulletList":
                inner = block["c"]
            case "OrderedList":
                inner = block["c"][1]
            case "DefinitionList":
                inner = [item for _, items in block["c"] for item in items]
        for item in inner:
            yield from paragraphs_in(item)


def paragraphs(file: Path) -> list[str]:
    """There are none in a file that pandoc cannot parse."""
    if file.suffix not in PANDOC_FORMATS:
        text = file.read_text(encoding="utf-8")
        blocks = re.split(r"\n\s*\n", text if file.suffix == ".txt" else BLOCKS.sub("", text))
        return [INLINES.sub("\n", block) for block in blocks]
    command = ["timeout", "8", "pandoc", "-f", PANDOC_FORMATS[file.suffix], "-t", "json", str(file)]
    done = subprocess.run(command, capture_output=True, check=False)
    return [] if done.returncode else list(paragraphs_in(json.loads(done.stdout)["blocks"]))


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).lower()


def is_in(phrase: str, text: str) -> bool:
    """Loosely, since pandoc expands macros and we do not."""
    length = 8 if phrase.isascii() else 4
    runs = [phrase[start : start + length] for start in range(len(phrase) - length + 1)]
    return 2 * sum(run in text for run in runs) > len(runs)


def percent_read(files: list[Path]) -> float:
    command = [BINARY, "scores", "--depth", "quick", "--format", "json", *map(str, files)]
    read: dict[Path, str] = defaultdict(str)
    for sentence in map(
        json.loads, subprocess.run(command, capture_output=True, check=False).stdout.splitlines()
    ):
        read[Path(sentence["path"])] += letters(sentence["text"])
    found = total = 0
    for file in files:
        prose = filter(STOP.search, paragraphs(file))
        for phrase in (letters(part) for paragraph in prose for part in BETWEEN_PHRASES.split(paragraph)):
            if len(phrase.encode()) >= SHORTEST_PHRASE_BYTES:
                total += len(phrase)
                found += len(phrase) * is_in(phrase, read[file])
    return 100 * found / total


def main(depth: str, *folders: str) -> None:
    header("Folder", "Files", "Sentences", "Prose read, %", "Judged, %", "Warnings per 100 judged")
    for folder in folders:
        files = sorted(Path(folder).iterdir())
        command = [BINARY, "check", "--depth", depth, "--format", "github", *map(str, files)]
        summary = subprocess.run(command, capture_output=True, text=True, check=False).stderr
        counts = re.search(r"(?s)Warnings: (\d+).*judged: (\d+) of (\d+)", summary)
        assert counts, summary
        warnings, judged, sentences = map(int, counts.groups())
        row(
            folder,
            [len(files), sentences, percent_read(files), 100 * judged / sentences, 100 * warnings / judged],
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
