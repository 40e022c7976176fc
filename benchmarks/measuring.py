"""What the benchmarks share: running our command, and printing a table."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

# A child's peak memory counts its parent's at the fork, so a small process stands between us and the command.
LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def neatarena(folder: Path, *words: object) -> dict[str, Any]:
    """A command's JSON figures, if any, with its `wall` seconds and peak `megabytes` (Unix only)."""
    line = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "neatarena.cli", *map(str, words)]
    *printed, usage = subprocess.check_output(line, cwd=folder, text=True).splitlines()
    wall, peak = map(float, usage.split())
    figures = json.loads(printed[0]) if "--json" in words else {}
    return figures | {"wall": wall, "megabytes": peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)}


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def least_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """Of processor time."""

    def once() -> float:
        began = time.process_time()
        work()
        return time.process_time() - began

    return min(once() for _ in range(repeats))


def print_table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (heading, ["---"] * len(heading)):
        print(f"| {' | '.join(row)} |")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
