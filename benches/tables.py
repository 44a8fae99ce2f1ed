"""What the benchmarks share: the binary, sizes, timing a command, and Markdown tables."""

import subprocess
import time
from collections.abc import Iterable
from pathlib import Path

BINARY = str(Path("target/release/tsunagari").resolve())
SERVE = [BINARY, "serve"]
KB, MB = 1000, 1_000_000


def command_ms(command: list[str], file: Path, runs: int) -> float:
    """The best of so many runs."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        done = subprocess.run(
            [*command, file], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False
        )
        assert done.returncode in (0, 1), done.stderr
        times.append((time.perf_counter() - start) * 1e3)
    return min(times)


def header(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n|{'---|' * len(names)}")


def row(name: str, values: Iterable[float]) -> None:
    print(
        f"| {name} | {' | '.join(f'{v:,.0f}' if v >= 20 else f'{v:.2g}' if v < 1 else f'{v:.1f}' for v in values)} |",
        flush=True,
    )
