"""What the benchmarks share: running our command, and printing a table."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any


def neatarena(folder: Path, *words: object) -> dict[str, Any]:
    """A command's JSON figures, if any, with its `wall` seconds and peak `megabytes` (Unix only)."""
    line = [sys.executable, "-m", "neatarena.cli", *map(str, words)]
    began = time.perf_counter()
    process = subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    printed = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise RuntimeError(f"{' '.join(line)} failed")
    figures = json.loads(printed) if "--json" in words else {}
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return figures | {"wall": time.perf_counter() - began, "megabytes": megabytes}


def print_table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (heading, ["---"] * len(heading)):
        print(f"| {' | '.join(row)} |")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
