#!/usr/bin/env python3
"""Prints the tables of docs/performance.md. Run it from the repository's root, on an idle machine.

    benches/compare.py JAPANESE_CORPUS ENGLISH_CORPUS [SECTION ...]

It needs `harper-ls`, and `textlint` with its ja-technical-writing preset, on the PATH.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from corpus import sections, text_of_size
from editor import Editor, Json

BINARY = str(Path("target/release/tsunagari").resolve())
SERVE = [BINARY, "serve"]
KB, MB = 1000, 1_000_000
AT_DEFAULT_DEPTH = ["keys", "close"]


def p95(waits: list[float]) -> float:
    return waits[len(waits) * 95 // 100]


def header(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n|{'---|' * len(names)}")


def row(name: str, values: Iterable[float]) -> None:
    print(
        f"| {name} | {' | '.join(f'{v:,.0f}' if v >= 20 else f'{v:.2g}' if v < 1 else f'{v:.1f}' for v in values)} |",
        flush=True,
    )


class Bench:
    def __init__(self, japanese: Path, english: Path, folder: Path) -> None:
        self.prose = {"Japanese": sections(japanese), "English": sections(english)}
        self.folder = folder

    def japanese(self, size: int) -> str:
        return text_of_size(self.prose["Japanese"], size)

    def keys(self) -> None:
        header("Server and text", "Key p50, ms", "Key p95, ms", "Start to diagnostics, ms", "Peak memory, MB")
        cases = [("harper-ls", "English", size, "\n\n") for size in (10 * KB, 100 * KB)]
        sizes = [(10 * KB, "\n\n"), (100 * KB, "\n\n"), (MB, "\n\n"), (MB, " ")]
        cases += [
            ("tsunagari", language, size, separator) for language in self.prose for size, separator in sizes
        ]
        for server, language, size, separator in cases:
            peer, text = server == "harper-ls", text_of_size(self.prose[language], size, separator)
            with Editor([server, "--stdio"] if peer else SERVE, self.folder) as editor:
                editor.diagnostics(uri := editor.open("essay.md", text))
                start = (editor.arrived - editor.started) * 1e3
                waits = editor.type(uri, 20 if peer and size > 10 * KB else 300, whole_text=peer)
                name = f"{server}, {language} {size // KB:,} KB{', one line' * (separator == ' ')}"
                row(name, [waits[len(waits) // 2], p95(waits), start, editor.megabytes("VmHWM")])

    def command_ms(self, command: list[str], size: int, runs: int) -> float:
        (essay := self.folder / "essay.md").write_text(self.japanese(size), encoding="utf-8")
        times = []
        for _ in range(runs):
            start = time.perf_counter()
            done = subprocess.run(
                [*command, str(essay)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False
            )
            assert done.returncode in (0, 1), done.stderr
            times.append((time.perf_counter() - start) * 1e3)
        return min(times)

    def close(self) -> None:
        header("Command, on Japanese, ms", "3 KB", "10 KB", "100 KB")
        for arguments in ["check", "check --format json", "review"]:
            command = [BINARY, *arguments.split()]
            row(f"`{arguments}`", [self.command_ms(command, size * KB, 1) for size in (3, 10, 100)])

    def commands(self) -> None:
        header("Command, on Japanese, ms", "10 KB", "100 KB", "1 MB", "10 MB")
        sizes = [10 * KB, 100 * KB, MB, 10 * MB]
        for arguments in ["check", "check --format json", "scores --format json", "report"]:
            row(f"`{arguments}`", [self.command_ms([BINARY, *arguments.split()], size, 3) for size in sizes])
        opening = []
        for size in sizes:
            with Editor(SERVE, self.folder) as editor:
                editor.diagnostics(editor.open("essay.md", self.japanese(size)))
                opening.append(editor.waited_ms)
        row("Opening in the server", opening)

    def textlint(self) -> None:
        header("Command, on Japanese, ms", "10 KB", "100 KB", "1 MB")
        command = ["textlint", "--no-textlintrc", "--preset", "ja-technical-writing"]
        row("textlint", [self.command_ms(command, size, 1) for size in (10 * KB, 100 * KB, MB)])

    def stages(self) -> None:
        (essay := self.folder / "essay.md").write_text(self.japanese(MB), encoding="utf-8")
        lines = subprocess.check_output(["cargo", "bench", "-q", "--bench", "stages", "--", essay], text=True)
        header("Stage, on 1 MB of Japanese and one core", "ms")
        for stage, milliseconds in map(str.split, lines.splitlines()):
            row(stage, [float(milliseconds)])

    def requests(self) -> None:
        header(
            "Slowest answer at 100 KB, ms",
            "Key",
            "Lenses",
            "Hints",
            "Hover",
            "Highlight",
            "Actions",
            "Dismissal",
            "Flow map",
        )
        for extension in ["md", "txt", "mdx", "tex", "typ", "re"]:
            with Editor(SERVE, self.folder) as editor:
                found = editor.diagnostics(uri := editor.open(f"essay.{extension}", self.japanese(100 * KB)))
                answers = [self.requests_at(editor, uri, diagnostic["range"]) for diagnostic in found]
                row(f".{extension}", [editor.type(uri, 50)[-1], *map(max, zip(*answers, strict=True))])
                (self.folder / ".tsunagari-dismissed.toml").unlink()

    def requests_at(self, editor: Editor, uri: str, place: Json) -> list[float]:
        whole = {"start": {"line": 0, "character": 0}, "end": {"line": MB, "character": 0}}
        waits = []
        for method in ["codeLens", "inlayHint", "hover", "documentHighlight", "codeAction"]:
            params = {
                "position": place["start"],
                "range": whole if method == "inlayHint" else place,
                "context": {"diagnostics": []},
            }
            result = editor.request(f"textDocument/{method}", {"textDocument": {"uri": uri}} | params)
            waits.append(editor.waited_ms)
        dismissal = next(action["command"] for action in result if "command" in action)
        for command in [dismissal, {"command": "tsunagari.flowMap", "arguments": [{"uri": uri}]}]:
            editor.request("workspace/executeCommand", command)
            waits.append(editor.waited_ms)
        return waits

    def endurance(self) -> None:
        header("Endurance", "Before", "After")
        small = self.japanese(10 * KB)
        with Editor(SERVE, self.folder) as editor:
            editor.diagnostics(uri := editor.open("essay.md", small))
            alone, before = p95(editor.type(uri, 1000)), editor.megabytes("RssAnon")
            editor.type(uri, 50_000)
            halfway = editor.megabytes("RssAnon")
            row("Heap over the first 50,000 edits, MB", [before, halfway])
            editor.type(uri, 50_001)
            row("Heap over the next 50,000, MB", [halfway, editor.megabytes("RssAnon")])
            before = editor.megabytes("RssAnon")
            for number in range(1000):
                editor.diagnostics(other := editor.open(f"{number}.md", small))
                editor.close(other)
            row("Heap over 1,000 documents opened and closed, MB", [before, editor.megabytes("RssAnon")])
            for number in range(200):
                editor.diagnostics(editor.open(f"{number}.md", small))
            row("Key p95 as 200 more documents are opened, ms", [alone, p95(editor.type(uri, 300))])
            time.sleep(15)
            before = editor.cpu_ms()
            time.sleep(5)
            row("CPU time over 5 idle seconds, ms", [0, editor.cpu_ms() - before])
            editor.open("book.md", self.japanese(10 * MB))
            row("Key p95 while a 10 MB document is opening, ms", [alone, p95(editor.type(uri, 100))])


def main(japanese: str, english: str, *chosen: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(japanese), Path(english), Path(folder))
        for name in chosen or [*AT_DEFAULT_DEPTH, "commands", "textlint", "stages", "requests", "endurance"]:
            depth = "close" if name in AT_DEFAULT_DEPTH else "quick"
            Path(folder, "tsunagari.toml").write_text(f'depth = "{depth}"\n', encoding="utf-8")
            getattr(bench, name)()


if __name__ == "__main__":
    main(*sys.argv[1:])
