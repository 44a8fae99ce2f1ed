"""Plays an editor to a language server, and times its answers. Linux only: it reads /proc."""

import json
import random
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

Json = dict[str, Any]
CAPABILITIES: Json = {
    "workspace": {"applyEdit": True, "inlayHint": {"refreshSupport": True}},
    "textDocument": {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}},
}


def position(text: str, offset: int) -> Json:
    start = text.rfind("\n", 0, offset) + 1
    return {"line": text.count("\n", 0, start), "character": len(text[start:offset].encode("utf-16-le")) // 2}


class Editor:
    def __init__(self, command: list[str], folder: Path) -> None:
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.folder = folder
        self.texts: dict[str, str] = {}
        self.sent = self.arrived = 0.0
        self.version = 0
        self.request("initialize", {"rootUri": folder.as_uri(), "capabilities": CAPABILITIES})
        self.send({"method": "initialized", "params": {}})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def send(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0"} | message, ensure_ascii=False).encode()
        if "method" in message:
            self.sent = time.perf_counter()
        self.input.write(f"Content-Length: {len(body)}\r\n\r\n".encode() + body)
        self.input.flush()

    def receive(self, wanted: Callable[[Json], bool]) -> Json:
        while True:
            headers = dict(line.lower().split(b":", 1) for line in iter(self.output.readline, b"\r\n"))
            body = self.output.read(int(headers[b"content-length"]))
            self.arrived = time.perf_counter()
            message: Json = json.loads(body)
            if {"id", "method"} <= message.keys():
                settings: list[Json] | None = (
                    [{"harper-ls": {}}] if message["method"] == "workspace/configuration" else None
                )
                self.send({"id": message["id"], "result": settings})
            elif wanted(message):
                return message

    @property
    def waited_ms(self) -> float:
        return (self.arrived - self.sent) * 1e3

    def request(self, method: str, params: Json) -> Any:
        self.send({"id": 1, "method": method, "params": params})
        return self.receive(lambda message: message.get("id") == 1)["result"]

    def diagnostics(self, uri: str) -> list[Json]:
        def is_current(message: Json) -> bool:
            params = message.get("params", {})
            return bool(params.get("uri") == uri and params.get("version", self.version) == self.version)

        found: list[Json] = self.receive(is_current)["params"]["diagnostics"]
        return found

    def settled_ms(self, uri: str) -> float:
        """From now until the close reading of a document is over, which a review waits for."""
        self.request("workspace/executeCommand", {"command": "tsunagari.review", "arguments": [{"uri": uri}]})
        return self.waited_ms

    def open(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text, encoding="utf-8")
        uri = (self.folder / name).as_uri()
        self.texts[uri] = text
        self.version += 1
        document = {"uri": uri, "languageId": "markdown", "version": self.version, "text": text}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": document}})
        return uri

    def close(self, uri: str) -> None:
        del self.texts[uri]
        self.send({"method": "textDocument/didClose", "params": {"textDocument": {"uri": uri}}})

    def type(self, uri: str, keys: int, whole_text: bool = False, seconds_between: float = 0) -> list[float]:
        """Changes letters in place, so that its size holds. Returns each key's wait, sorted."""
        rng, waits, cursor = random.Random(self.version), [], 0
        for key in range(keys):
            text = self.texts[uri]
            cursor = rng.randrange(len(text) - 20) if key % 10 == 0 else cursor + 1
            while not text[cursor % len(text)].isalpha():
                cursor += 1
            cursor %= len(text)
            letters = "etaoin" if text[cursor].isascii() else "のにはをが日本"
            typed = rng.choice(letters.replace(text[cursor], ""))
            self.texts[uri] = text[:cursor] + typed + text[cursor + 1 :]
            replaced = {"start": position(text, cursor), "end": position(text, cursor + 1)}
            change = {"text": self.texts[uri]} if whole_text else {"range": replaced, "text": typed}
            self.version += 1
            document = {"uri": uri, "version": self.version}
            self.send(
                {
                    "method": "textDocument/didChange",
                    "params": {"textDocument": document, "contentChanges": [change]},
                }
            )
            self.diagnostics(uri)
            waits.append(self.waited_ms)
            time.sleep(seconds_between)
        return sorted(waits)

    def megabytes(self, field: str) -> float:
        status = dict(
            line.split(":") for line in Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        )
        return int(status[field].split()[0]) / 1024

    def cpu_ms(self) -> float:
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6
