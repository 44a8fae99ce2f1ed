#!/usr/bin/env python3
"""Prints the first table of docs/performance.md: Tsunagari beside its peers, in one run.
Run it from the repository's root, on an idle machine.

    benches/goals.py JAPANESE_CORPUS ENGLISH_CORPUS

It needs `harper-ls`, and `textlint` with its ja-technical-writing preset, on the PATH, and the
packages in benches/requirements.txt.
"""

import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from corpus import sections, text_of_size
from editor import Editor
from stock import Stock
from tables import BINARY, KB, MB, SERVE, command_ms, header, row

HARPER = ["harper-ls", "--stdio"]
TEXTLINT = ["textlint", "--no-textlintrc", "--preset", "ja-technical-writing"]
ESSAYS, ESSAY_SIZE = 12, 3 * KB
EXTENSIONS = ["md", "txt", "mdx", "tex", "typ", "re"]
# Longer than the server's pause, so that each key arrives while the close reading is at work.
KEY_SECONDS = 0.28


@dataclass
class Typing:
    start_ms: float
    key_ms: float
    megabytes: float


def compared(work: str, ours: float, peer: float) -> None:
    row(work, [ours, peer, peer / ours])


class Goals:
    def __init__(self, japanese: Path, english: Path, folder: Path) -> None:
        self.prose = {"Japanese": sections(japanese), "English": sections(english)}
        self.folder = folder

    def harper(self, size: int, keys: int) -> Typing:
        with Editor(HARPER, self.folder) as editor:
            editor.diagnostics(uri := editor.open("essay.md", text_of_size(self.prose["English"], size)))
            start = (editor.arrived - editor.started) * 1e3
            return Typing(start, median(editor.type(uri, keys, whole_text=True)), editor.megabytes("VmHWM"))

    def essays(self, language: str, stock: Stock) -> None:
        """The two take turns. The first essay warms both up."""
        prose, ours, theirs = self.prose[language], [], []
        with Editor(SERVE, self.folder) as editor:
            for number in range(ESSAYS + 1):
                text = text_of_size(prose[20 * number :], ESSAY_SIZE)
                ours.append(editor.settled_ms(editor.open(f"{number}.md", text)))
                theirs.append(stock.reading_ms(text))
                # onnxruntime's threads spin for a while.
                time.sleep(0.3)
        work = f"Close reading of a 3 KB essay, {language}, against onnxruntime, ms"
        compared(work, sum(ours[1:]) / ESSAYS, sum(theirs[1:]) / ESSAYS)

    def start(self, language: str, harper: Typing) -> None:
        with Editor(SERVE, self.folder) as editor:
            editor.settled_ms(editor.open("essay.md", text_of_size(self.prose[language], ESSAY_SIZE)))
            waited = (editor.arrived - editor.started) * 1e3
        compared(
            f"Start to settled at 3 KB, {language}, against harper-ls's start, ms", waited, harper.start_ms
        )

    def typing(self, language: str, size: int, harper: Typing) -> None:
        case = f"at {size // KB} KB, {language}, against harper-ls"
        with Editor(SERVE, self.folder) as editor:
            editor.settled_ms(uri := editor.open("essay.md", text_of_size(self.prose[language], size)))
            keys = editor.type(uri, 20, seconds_between=KEY_SECONDS)
            compared(f"A key to its diagnostics {case}, ms", median(keys), harper.key_ms)
            if size > 10 * KB:
                editor.settled_ms(uri)
                waits = [editor.type(uri, 1)[0] + editor.settled_ms(uri) for _ in range(9)]
                compared(f"A key to settled {case}'s key, ms", median(waits), harper.key_ms)
            compared(f"Peak memory {case}, MB", editor.megabytes("VmHWM"), harper.megabytes)

    def book(self, extension: str, harper: Typing) -> None:
        with Editor(SERVE, self.folder) as editor:
            editor.diagnostics(
                uri := editor.open(f"book.{extension}", text_of_size(self.prose["Japanese"], MB))
            )
            work = f"A key at 1 MB of .{extension}, against harper-ls at 10 KB, ms"
            compared(work, median(editor.type(uri, 100)), harper.key_ms)

    def command(self, size: int) -> None:
        (essay := self.folder / "essay.md").write_text(
            text_of_size(self.prose["Japanese"], size), encoding="utf-8"
        )
        ours = command_ms([BINARY, "check", "--depth", "quick"], essay, 3)
        compared(
            f"`check --depth quick` at {size // KB:,} KB, against textlint, ms",
            ours,
            command_ms(TEXTLINT, essay, 2),
        )


def main(japanese: str, english: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        goals, stock = Goals(Path(japanese), Path(english), Path(folder)), Stock()
        small, large = goals.harper(10 * KB, 100), goals.harper(100 * KB, 7)
        header("Work", "Tsunagari", "Peer", "Ratio")
        for language in goals.prose:
            goals.essays(language, stock)
            goals.start(language, small)
            goals.typing(language, 10 * KB, small)
            goals.typing(language, 100 * KB, large)
        for extension in EXTENSIONS:
            goals.book(extension, small)
        for size in (10 * KB, MB):
            goals.command(size)


if __name__ == "__main__":
    main(*sys.argv[1:])
