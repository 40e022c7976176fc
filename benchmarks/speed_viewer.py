"""The viewer's frame times, the time until its window has drawn something, and the time to save each kind of file.

A frame's time covers events, simulation, drawing and the copy to the display, but not the sleep between frames.
"""

import contextlib
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from math import inf
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml
from measuring import neatarena, print_table

from neatarena import lab
from neatarena.lab.champions.file import Origin
from neatarena.lab.champions.score import tested_champion
from neatarena.neat import Genome, Link, Node
from neatarena.viewer.control.session import Session
from neatarena.viewer.model.race import pruning_against_none
from neatarena.viewer.model.sources import open_replay
from neatarena.viewer.window.app import App
from neatarena.viewer.window.main.screen import MainScreen

SIZE = 1280, 800
FRAMES = 240
SMALL_RUN = {
    "preset": "light-seeking",
    "population": 4,
    "fitness": {"trials": 1},
    "champion": {"validation_trials": 1, "final_trials": 1, "test_trials": 1},
}

FIRST_FRAME = """
from neatarena.viewer.window.app import App
from neatarena.cli.app import main

def until_shown(app, seconds, frame=App.frame):
    frame(app, seconds)
    if not app.waiting:
        print("shown", flush=True)
        app.running = False

App.frame = until_shown
main()
"""


class FrameTimes(NamedTuple):
    """In milliseconds."""

    median: float
    high: float
    """95% of the frames are quicker."""
    longest: float


def frame_times(folder: Path) -> dict[str, FrameTimes]:
    large, crowded, draw = large_run(folder), crowded_run(folder), random.Random(1)
    with App(SIZE) as app, contextlib.chdir(folder):
        app.evolve("light-seeking", partial(lab.Run.create, "light-seeking", seed=1, generations=10**6))
        times = {"`light-seeking` evolving at full speed, with ghosts": timed_frames(app, keep_up_with_evolution)}
    with App(SIZE) as app, contextlib.chdir(folder):
        app.race("maze", pruning_against_none(lab.load_config("maze", {"seed": 1, "generations": 10**6})))
        times["two runs of `maze` racing at full speed, with ghosts"] = timed_frames(app, keep_up_with_evolution)
    for name, source, act in (
        ("64 robots and 64 pucks", swarm_run(folder), lambda session: None),
        ("a map of 1,000 walls", walled_run(folder), lambda session: None),
        ("200 lights, 100 walls and 32 sensors", crowded, lambda session: None),
        ("a recurrent brain of 200 nodes", large, lambda session: None),
        (
            "the same, asking for a random generation on every frame",
            large,
            lambda session: session.pick_generation(draw.randint(1, 300)),
        ),
    ):
        with App(SIZE) as app:
            app.open(partial(open_replay, source))
            times[name] = timed_frames(app, act)
    return times


def first_frames(folder: Path) -> dict[str, float]:
    """Seconds from the start of the process until the gallery or a network is shown: the median of 3."""
    commands = {
        "the gallery": [],
        "`watch light-seeking`": ["watch", "light-seeking"],
        "`replay light-seeking`": ["replay", "light-seeking"],
        "`watch` on 10,000 generations": ["watch", str(long_run(folder))],
    }
    return {name: statistics.median(first_frame(folder, words) for _ in range(3)) for name, words in commands.items()}


def save_costs(folder: Path) -> dict[str, dict[str, float]]:
    """The seconds and the peak memory of each whole command."""
    large, commands = large_run(folder), {}
    for ticks in (50, 500):
        rules = {"max_ticks": ticks, "on_stall": "bump", "energy": {"per_tick": 0}}
        task = config(folder / f"{ticks}.yaml", **SMALL_RUN, rules=rules, arena={"lights": {"count": 40}})
        for kind in ("gif", "mp4"):
            words = ["replay", "light-seeking", "--task", task, "--speed", 5, "--save", f"film.{kind}"]
            commands[f"{kind.upper()} of {ticks} ticks at 5×"] = words
    commands["GIF of those 500 ticks with 200 nodes"] = ["replay", large, *words[2:-1], "film.gif"]
    commands["the longest GIF, of 20 seconds"] = [*words[:4], "--speed", 1, "--save", "film.gif"]
    for kind in ("c", "svg"):
        commands[f"`export` of 200 nodes as {kind.upper()}"] = ["export", large, "--out", f"brain.{kind}"]
    commands["`report` on 10,000 generations"] = ["report", long_run(folder)]
    return {name: neatarena(folder, *words, "--force") for name, words in commands.items()}


def timed_frames(app: App, act: Callable[[Session], object]) -> FrameTimes:
    """Run the app's own loop, and call `act` at the start of each frame that shows something."""
    frame, times = app.frame, []

    def timed(seconds: float) -> None:
        if app.waiting or not isinstance(app.screen, MainScreen):
            return frame(seconds)
        began = time.perf_counter()
        act(app.screen.session)
        frame(seconds)
        times.append(1000 * (time.perf_counter() - began))
        app.running = len(times) < FRAMES

    app.frame = timed
    app.run("run this under xvfb-run")
    return FrameTimes(*np.percentile(times, [50, 95, 100]).tolist())


def keep_up_with_evolution(session: Session) -> None:
    """A new generation is shown after 40 ticks, before the first ghosts run out of energy."""
    assert session.run_control
    if session.run_control.settings.pace != inf:
        session.run_control.adjust(pace=inf)
    if session.playhead.time > 40 and not session.jobs.busy("playback"):
        session.pick_generation(session.run_control.generations)


def first_frame(folder: Path, words: list[str]) -> float:
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", FIRST_FRAME, *words], stdout=subprocess.PIPE, cwd=folder) as program:
        assert program.stdout and program.stdout.readline().strip() == b"shown"
        seconds = time.perf_counter() - began
        program.communicate()
    return seconds


def config(path: Path, **settings: object) -> Path:
    path.write_text(yaml.safe_dump(settings))
    return path.resolve()


def evolved(task: Path, generations: int, start_from: lab.Champion | None = None) -> Path:
    """A run beside its config, made only once."""
    run = task.with_suffix("")
    if not run.exists():
        lab.evolve(task, seed=1, generations=generations, workers=1, out=run, start_from=start_from)
    return run


def long_run(folder: Path) -> Path:
    settings = {"population": 30, "species": {"target": 5}, "mutation": {"add_node": 0.002, "add_link": 0.01}}
    return evolved(config(folder / "long.yaml", preset="xor", stop_when_solved=False, **settings), 10_000)


def crowded_run(folder: Path) -> Path:
    walls = [[x, y, x + 0.6, y + 0.4] for x in range(1, 20, 2) for y in range(1, 20, 2)]
    sensors = [{"kind": "light", "angle": 18 * at, "view": 40} for at in range(20)]
    sensors += [{"kind": "range", "angle": 30 * at, "range": 2} for at in range(12)]
    arena = {"size": [20, 20], "walls": walls, "lights": {"count": 200}}
    rules = {"on_stall": "bump", "energy": {"per_tick": 0}}
    task = config(folder / "crowded.yaml", **SMALL_RUN, arena=arena, robot={"sensors": sensors}, rules=rules)
    return evolved(task, 10)


def swarm_run(folder: Path) -> Path:
    arena = {"size": [20, 20], "pucks": [{"circle": 0.15, "count": 64}]}
    return evolved(
        config(folder / "swarm.yaml", **SMALL_RUN | {"preset": "collect"}, arena=arena, robot={"count": 64}), 3
    )


def walled_run(folder: Path) -> Path:
    walls = [[x, y, x + 0.3 * (x % 2), y + 0.3 * (1 - x % 2)] for x in range(1, 41) for y in range(1, 26)]
    arena = {"size": [42, 27], "walls": walls, "lights": {"count": 40}}
    return evolved(config(folder / "walled.yaml", **SMALL_RUN | {"preset": "maze"}, arena=arena), 3)


def large_run(folder: Path) -> Path:
    mutation = {"add_node": 0.01, "add_link": 0.01}
    task = config(folder / "large.yaml", **SMALL_RUN, mutation=mutation, pruning={"strategy": "none"})
    return evolved(task, 300, tangled_champion(lab.load_config(task).task, 200))


def tangled_champion(task: lab.Problem, hidden: int) -> lab.Champion:
    """Each hidden node has two links in and one out that leads towards an output."""
    inputs, outputs, draw = len(task.input_names), len(task.output_names), random.Random(1)
    ids = range(inputs + outputs + hidden)
    pairs: set[tuple[int, int]] = set()
    for node in ids[inputs + outputs :]:
        pairs |= {(source, node) for source in draw.sample(ids, 2)} | {(node, draw.choice(ids[inputs:node]))}
    nodes = [Node(node, 0.0, "tanh") for node in ids[inputs:]]
    links = [Link(*pair, draw.gauss(0, 1), True, number) for number, pair in enumerate(sorted(pairs))]
    return tested_champion(Genome.build(inputs, outputs, nodes, links, True), task, task.scorer(), Origin(), 0, 1)


def frames(folder: Path) -> None:
    rows = ([scene, *(f"{each:.1f}" for each in times)] for scene, times in frame_times(folder).items())
    print_table(["milliseconds a frame", "median", "95% under", "longest"], rows)


def windows(folder: Path) -> None:
    rows = ([what, f"{took:.1f}"] for what, took in first_frames(folder).items())
    print_table(["until it is on show", "seconds"], rows)


def saves(folder: Path) -> None:
    rows = ([what, f"{cost['wall']:.1f}", f"{cost['megabytes']:.0f}"] for what, cost in save_costs(folder).items())
    print_table(["from start to exit", "seconds", "MB"], rows)
