"""The "Studies" table in docs/performance.md. Run it on an idle Linux machine, outside the checkout's root.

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
from typing import NamedTuple

import psutil

LIGHT_SEEKING = "task: paper-light-seeking\nseeds: 12\narms: [none, stagprune]\n"
SHORT_RUNS = "task: paper-xor\nseeds: 5000\nset: {population: 10, generations: 5}\narms: [none, random]\n"


class Cost(NamedTuple):
    """Of a whole command, its start and its report included."""

    seconds: float
    cpu: float
    other_cpu: float
    """Seconds that other programs took meanwhile. Unless they are few, `seconds` says little."""
    memory: list[float]
    """Resident MB of all its processes together, twice a second."""

    def __str__(self) -> str:
        cpu = f"{self.cpu:.0f} s of CPU; other programs {self.other_cpu:.0f} s"
        return f"{self.seconds:.1f} s ({cpu}), peak {max(self.memory):.0f} MB"


def clocks() -> tuple[float, float, float]:
    own, machine = psutil.Process().cpu_times(), psutil.cpu_times()
    ours = own.children_user + own.children_system
    return time.perf_counter(), ours, machine.user + machine.nice + machine.system - ours


def measure(*words: object) -> Cost:
    began, memory = clocks(), []
    command = [sys.executable, "-m", "neatarena.cli", "study", *map(str, words)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while True:
        with contextlib.suppress(psutil.NoSuchProcess):
            memory.append(sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]) / 1e6)
        with contextlib.suppress(psutil.TimeoutExpired):
            if status := process.wait(0.5):
                sys.exit(status)
            seconds, cpu, other_cpu = (now - then for now, then in zip(clocks(), began, strict=True))
            return Cost(seconds, cpu, other_cpu, memory)


def measure_text(text: str, workers: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "study.yaml")
        path.write_text(text)
        return measure(path, "--out", Path(folder, "out"), "--workers", workers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["paper", "pruning", "workers", "memory"])
    arguments, rest = parser.parse_known_args()
    if arguments.what == "workers":
        one, two = (measure_text(LIGHT_SEEKING, workers) for workers in (1, 2))
        print(f"one worker: {one}\ntwo workers: {two}\n{one.seconds / two.seconds:.2f} times as fast")
    elif arguments.what == "memory":
        cost = measure_text(SHORT_RUNS, workers=2)
        tenths = ", ".join(f"{cost.memory[len(cost.memory) * tenth // 10]:.0f}" for tenth in range(1, 10))
        print(f"{cost}\nMB at each tenth of that time: {tenths}")
    else:
        print(measure(arguments.what, "--workers", 2, *rest))


if __name__ == "__main__":
    main()
