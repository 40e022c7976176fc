"""Kill `evolve`, `watch` and `study` at random moments, go on as a user would, and compare with an unbroken run.

python benchmarks/kills.py [--kills 100] [--seed 1]      (Unix only)
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from measuring import print_table

COMMAND = [sys.executable, "-m", "neatarena.cli"]
# The viewer takes SDL's dummy driver for no display, and would save a film instead of opening its window.
WINDOW = "import pygame; pygame.display.get_driver = lambda: 'unseen'; from neatarena.cli.app import main; main()"
ENVIRONMENT = os.environ | {"SDL_VIDEODRIVER": "dummy", "DISPLAY": "unused"}

SMALL = "population=20 fitness.trials=2 champion.validation_trials=2 champion.final_trials=10 champion.test_trials=20"
CONTEST = f"coevolution {SMALL} --seed=1 --generations=35"
NOVELTY = "hard-maze population=20 --seed=1 --generations=150"
ELITES = f"obstacles {SMALL} selection.objective=map-elites diversity.behaviour=links --seed=1 --generations=60"
SOLO = f"light-seeking {SMALL} --seed=1 --generations=2"
STUDY = "{task: paper-xor, seeds: 6, arms: [stagprune], set: {population: 50, generations: 40}}"
RUN_FILES = ("champion.json", "history.csv", "config.yaml")


class Subject(NamedTuple):
    name: str
    share: int
    """Of the kills."""
    start: list[str]
    unseen: list[str]
    """The same work with no window."""
    go_on: str
    store: str
    results: tuple[str, ...]
    """The first is written last."""


def subjects() -> list[Subject]:
    evolve, novelty, elites, evolve_solo = (
        [*COMMAND, "evolve", *run.split()] for run in (CONTEST, NOVELTY, ELITES, SOLO)
    )
    study, watch = [*COMMAND, "study", "study.yaml"], ["watch", *SOLO.split(), "--size=640x400"]
    run = "resume", "run.sqlite", RUN_FILES
    return [
        Subject("evolve", 5, evolve, evolve, *run),
        Subject("evolve, by novelty", 2, novelty, novelty, *run),
        Subject("evolve, a map of elites", 2, elites, elites, *run),
        Subject("watch, in a window", 4, [sys.executable, "-c", WINDOW, *watch], evolve_solo, *run),
        Subject("watch, to a film", 2, [*COMMAND, *watch], evolve_solo, *run),
        Subject("study", 5, study, study, "study", "study.sqlite", ("runs.csv", "report.html")),
    ]


def wait_for(moment: str, subject: Subject, folder: Path, span: float, chance: random.Random) -> None:
    """Writes take milliseconds, so three of the four moments are found by watching the folder."""
    store, last, versions = folder / subject.store, subject.results[0], set()
    commits, end = chance.randint(2, 4), time.monotonic() + (chance.uniform(0, span) if moment == "any" else 3 * span)
    delay = chance.uniform(0, 0.01 if moment == "start" else 0.001)
    while time.monotonic() < end:
        with suppress(FileNotFoundError):
            versions.add(store.stat().st_mtime_ns)
        ending = (folder / f".{last}.part").exists() or (folder / last).exists()
        if {"start": folder.exists(), "checkpoint": len(versions) > commits or ending, "end": ending}.get(moment):
            break
        time.sleep(0.0005)
    time.sleep(delay)


def survivors(group: int) -> list[psutil.Process]:
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.NoSuchProcess, ProcessLookupError):
            if os.getpgid(process.pid) == group and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def run(line: list[str], folder: Path) -> str:
    """Returns what went wrong, if anything."""
    done = subprocess.run([*line, "--workers=1"], cwd=folder.parent, capture_output=True, text=True, check=False)
    return done.stderr.strip().splitlines()[-1] if done.returncode else ""


def trial(subject: Subject, moment: str, folder: Path, span: float, chance: random.Random) -> tuple[bool, str]:
    """Whether the command was still at work when it was killed, and what then went wrong, if anything."""
    out = f"--out={folder.name}"
    quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    line = [*subject.start, out, "--workers=1"]
    with subprocess.Popen(line, cwd=folder.parent, env=ENVIRONMENT, start_new_session=True, **quiet) as process:
        wait_for(moment, subject, folder, span, chance)
        chance.choice([os.kill, os.killpg])(process.pid, signal.SIGKILL)
    hit, deadline = process.returncode == -signal.SIGKILL, time.monotonic() + 30
    while survivors(process.pid):
        if time.monotonic() > deadline:
            os.killpg(process.pid, signal.SIGKILL)
            return hit, "a child process lived on"
        time.sleep(0.05)
    began = (folder / subject.store).exists()
    return hit, run([*COMMAND, subject.go_on, folder.name] if began else [*subject.unseen, out], folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options, rows, faults = parser.parse_args(), [], 0
    chance, shares = random.Random(options.seed), sum(subject.share for subject in subjects())
    for subject in subjects():
        with tempfile.TemporaryDirectory() as scratch:
            (Path(scratch) / "study.yaml").write_text(STUDY)
            for name in ("compiling", "unbroken"):
                unbroken, began = Path(scratch) / name, time.monotonic()
                if error := run([*subject.unseen, f"--out={name}"], unbroken):
                    sys.exit(error)
            span, kills, same, tries = time.monotonic() - began, Counter[str](), 0, 0
            span += 3 * (subject.start != subject.unseen)  # a window's pace is slow
            while kills.total() < round(options.kills * subject.share / shares):
                moment = ("any", "start", "checkpoint", "end", "any")[kills.total() % 5]
                folder = Path(scratch) / f"killed-{(tries := tries + 1)}"
                hit, error = trial(subject, moment, folder, span, chance)
                for name in () if error else subject.results:
                    if (folder / name).read_bytes() != (unbroken / name).read_bytes():
                        error = f"{name} differs"
                if error:
                    print(f"{subject.name}, {moment}: {error}", file=sys.stderr)
                kills[moment] += hit
                same, faults = same + (hit and not error), faults + bool(error)
        rows.append([subject.name, *(kills[moment] for moment in ("start", "checkpoint", "end", "any")), same])
    print_table(["command", "at the start", "in a checkpoint", "in the last write", "at any time", "same bytes"], rows)
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
