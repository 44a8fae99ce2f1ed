#!/usr/bin/env python3
"""Prints the later tables of docs/performance.md, on Japanese text.
Run it from the repository's root, on an idle machine.

    benches/details.py JAPANESE_CORPUS [SECTION ...]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from corpus import sections, text_of_size
from editor import Editor, Json
from tables import BINARY, KB, MB, SERVE, command_ms, header, row

DEPTHS = {"close": "close", "commands": "quick", "stages": "quick", "requests": "quick", "endurance": "close"}


def p95(waits: list[float]) -> float:
    return waits[len(waits) * 95 // 100]


class Bench:
    def __init__(self, corpus: Path, folder: Path) -> None:
        self.prose, self.folder = sections(corpus), folder

    def japanese(self, size: int) -> str:
        return text_of_size(self.prose, size)

    def time_commands(self, commands: list[str], sizes: list[int], runs: int) -> None:
        for size in sizes:
            (self.folder / f"{size}.md").write_text(self.japanese(size), encoding="utf-8")
        for arguments in commands:
            command = [BINARY, *arguments.split()]
            row(f"`{arguments}`", [command_ms(command, self.folder / f"{size}.md", runs) for size in sizes])

    def close(self) -> None:
        header("At default depth, ms", "3 KB", "10 KB", "100 KB")
        self.time_commands(["check", "review"], [3 * KB, 10 * KB, 100 * KB], 1)

    def commands(self) -> None:
        header("At quick depth, ms", "10 KB", "100 KB", "1 MB", "10 MB")
        commands = ["check", "check --format json", "scores --format json", "report"]
        self.time_commands(commands, [10 * KB, 100 * KB, MB, 10 * MB], 2)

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
            editor.settled_ms(uri := editor.open("essay.md", small))

            def heap_after_typing(bursts: int) -> float:
                for _ in range(bursts):
                    editor.type(uri, 5)
                    editor.settled_ms(uri)
                editor.type(uri, 10_000)
                editor.settled_ms(uri)
                return editor.megabytes("RssAnon")

            heaps = [heap_after_typing(30), heap_after_typing(30)]
            row("Heap over a second 10,000 keys and 30 pauses, MB", heaps)
            alone = p95(editor.type(uri, 300))

            def heap_after_closing() -> float:
                for number in range(1000):
                    editor.diagnostics(other := editor.open(f"{number}.md", small))
                    editor.close(other)
                editor.settled_ms(uri)
                return editor.megabytes("RssAnon")

            heaps = [heap_after_closing() for _ in range(4)]
            row("Heap over a further 3,000 documents closed in mid-reading, MB", [heaps[0], heaps[-1]])
            time.sleep(12)
            before = editor.cpu_ms()
            time.sleep(3)
            row("Processor time over 3 idle seconds, ms", [0, editor.cpu_ms() - before])

            def key_to_settled() -> float:
                return sorted(editor.type(uri, 1)[0] + editor.settled_ms(uri) for _ in range(5))[2]

            before = key_to_settled()
            editor.open("book.md", self.japanese(10 * MB))
            row("Key p95 as a 10 MB book is opened beside it, ms", [alone, p95(editor.type(uri, 100))])
            time.sleep(8)
            row("A key to settled while the book is being read, ms", [before, key_to_settled()])


def main(corpus: str, *chosen: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(corpus), Path(folder))
        for name in chosen or DEPTHS:
            Path(folder, "tsunagari.toml").write_text(f'depth = "{DEPTHS[name]}"\n', encoding="utf-8")
            getattr(bench, name)()


if __name__ == "__main__":
    main(*sys.argv[1:])
