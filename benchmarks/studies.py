"""The figures in docs/studies.md. Run it on an idle machine, from any folder but the checkout's root.

python studies.py paper|pruning [KEY=VALUE ...]   time and memory of a built-in study, kept in studies/NAME
python studies.py workers                         two workers against one
python studies.py memory                          memory over 10,000 short runs
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

LIGHT_SEEKING = "task: paper-light-seeking\nseeds: 16\narms: [none, stagprune]\n"
SHORT_RUNS = "task: paper-xor\nseeds: 5000\nset: {population: 10, generations: 5}\narms: [none, random]\n"


def measure(*words: object) -> tuple[float, list[float]]:
    """The whole command's seconds, and the resident MB of all its processes together, five times a second."""
    began, memory = time.perf_counter(), []
    process = psutil.Popen(
        [sys.executable, "-m", "neatarena.cli", "study", *map(str, words)], stdout=subprocess.DEVNULL
    )
    while True:
        with contextlib.suppress(psutil.NoSuchProcess):
            memory.append(sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]) / 1e6)
        with contextlib.suppress(psutil.TimeoutExpired):
            if status := process.wait(0.2):
                sys.exit(status)
            return time.perf_counter() - began, memory


def measure_text(text: str, workers: int) -> tuple[float, list[float]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "study.yaml")
        path.write_text(text)
        return measure(path, "--out", Path(folder, "out"), "--workers", workers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["paper", "pruning", "workers", "memory"])
    arguments, rest = parser.parse_known_args()
    if arguments.what == "workers":
        one, two = (measure_text(LIGHT_SEEKING, workers)[0] for workers in (1, 2))
        print(f"one worker {one:.1f} s, two {two:.1f} s: {one / two:.2f} times as fast")
    elif arguments.what == "memory":
        seconds, memory = measure_text(SHORT_RUNS, workers=2)
        tenths = ", ".join(f"{memory[len(memory) * tenth // 10]:.0f}" for tenth in range(1, 10))
        print(f"{seconds:.0f} s; MB at each tenth of that time: {tenths}; peak, with the report, {max(memory):.0f}")
    else:
        seconds, memory = measure(arguments.what, "--workers", 2, *rest)
        print(f"{seconds:.0f} s, peak {max(memory):.0f} MB")


if __name__ == "__main__":
    main()
