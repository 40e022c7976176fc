"""The viewer's frame times, and the time until its window has drawn something.

    xvfb-run -a -s "-screen 0 1280x800x24" python benchmarks/viewer.py [SCENE ...]

A frame's time covers events, simulation, drawing and the copy to the display, but not the sleep that holds
the rate at 60 a second. Run it once before measuring, so that the engine is compiled.
"""

import contextlib
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from math import inf
from pathlib import Path

import numpy as np

from neatarena import lab
from neatarena.lab.champion import Origin
from neatarena.lab.evaluation import crowned
from neatarena.neat import Genome, Link, Node
from neatarena.simulator import Simulator
from neatarena.viewer.model.opening import open_replay
from neatarena.viewer.model.theatre import Theatre
from neatarena.viewer.window.app import App
from neatarena.viewer.window.stage import Stage

SIZE = 1280, 800
SECONDS = 10
LONG_RUN = Path(tempfile.gettempdir()) / "neatarena-viewer-benchmark"
"""Kept from one measurement to the next."""

FIRST_FRAME = """
from neatarena.viewer.window.app import App
from neatarena.cli.app import main

def first_frame(app, seconds, frame=App.frame):
    frame(app, seconds)
    print("drawn", flush=True)
    app.running = False

App.frame = first_frame
main()
"""


def measure(name: str, app: App, act: Callable[[Theatre], object], waiting: bool = False) -> None:
    """Run the app's own loop. With `waiting`, time the frames before there is anything on show."""
    frame, times, ghosts = app.frame, [], []

    def timed(seconds: float) -> None:
        theatre = app.screen.theatre if isinstance(app.screen, Stage) and app.screen.theatre.shows else None
        start = time.perf_counter()
        if theatre:
            act(theatre)
        frame(seconds)
        if bool(theatre) != waiting:
            times.append(1000 * (time.perf_counter() - start))
        if theatre and (paths := theatre.show.ghosts) is not None:
            ghosts.append(np.isfinite(paths[:, int(theatre.playhead.time), 0]).sum())
        app.running = not theatre if waiting else len(times) < 60 * SECONDS

    app.frame = timed
    app.run("run this under xvfb-run")
    median, high = np.percentile(times, [50, 95])
    figures = f"median {median:.1f} ms, 95% under {high:.1f} ms, longest {max(times):.0f} ms, {len(times)} frames"
    print(f"{name}: {figures}" + (f", a median of {np.median(ghosts):.0f} ghosts" if ghosts else ""))


def live() -> None:
    """A new generation comes on after 40 ticks, before the first ghosts run out of energy."""

    def keep_crowded(theatre: Theatre) -> None:
        assert theatre.campaign
        if theatre.campaign.orders.pace != inf:
            theatre.campaign.order(pace=inf)
        if theatre.playhead.time > 40 and not theatre.jobs.busy("show"):
            theatre.pick_generation(theatre.campaign.generations)

    with App(SIZE) as app:
        app.evolve("light-seeking", partial(lab.Run.create, "light-seeking", seed=1, generations=10**6))
        measure("evolving at full speed", app, keep_crowded)


def large() -> None:
    if not LONG_RUN.exists():
        settings = {"population": 4, "fitness.trials": 1, "champion.validation_trials": 1, "pruning.strategy": "random"}
        settings |= {"mutation.add_node": 0.002, "mutation.add_link": 0.002}
        lab.evolve("light-seeking", settings, seed=1, generations=5000, out=LONG_RUN, start_from=tangled_champion())
    for name, act in {
        "playing": lambda theatre: None,
        "scrubbing": lambda theatre: theatre.pick_generation(random.randint(1, 5000)),
    }.items():
        with App(SIZE) as app:
            app.open(partial(open_replay, f"{LONG_RUN}@5000"))
            measure(f"{lab.load_champion(f'{LONG_RUN}@5000').genome}, 5,000 generations, {name}", app, act)


def tangled_champion(hidden: int = 215) -> lab.Champion:
    """Each hidden node has two links in and one out."""
    task, draw = lab.load_config("light-seeking").task, random.Random(1)
    inputs, outputs = len(task.input_names), len(task.output_names)
    inner = list(range(inputs + outputs, inputs + outputs + hidden))
    pairs = set()
    for at, node in enumerate(inner):
        pairs |= {(source, node) for source in draw.sample([*range(inputs), *inner[:at]], 2)}
        pairs.add((node, draw.choice([*inner[at + 1 :], *range(inputs, inputs + outputs)])))
    nodes = [Node(node, 0.0, "tanh") for node in range(inputs, inner[-1] + 1)]
    links = [Link(*pair, draw.gauss(0, 1), True, number) for number, pair in enumerate(sorted(pairs))]
    return crowned(Genome.build(inputs, outputs, nodes, links), task, Origin(), 0, 1, Simulator(task))


def start() -> None:
    for words in ([], ["watch", "light-seeking"], ["replay", "forager"]):
        seconds = []
        for _ in range(3):
            began = time.perf_counter()
            with subprocess.Popen([sys.executable, "-c", FIRST_FRAME, *words], stdout=subprocess.PIPE) as program:
                assert program.stdout and program.stdout.readline() == b"drawn\n"
                seconds.append(time.perf_counter() - began)
                program.communicate()
        print(f"{' '.join(['neatarena', *words])}: first frame after {statistics.median(seconds):.2f} s, median of 3")


def compiling() -> None:
    """In a new process, with an empty cache."""
    if "NUMBA_CACHE_DIR" not in os.environ:
        environment = os.environ | {"NUMBA_CACHE_DIR": str(Path("cache").resolve())}
        subprocess.run([sys.executable, __file__, "compiling"], env=environment, check=True)
        return
    with App(SIZE) as app:
        app.open(partial(open_replay, "forager"))
        measure("while the engine compiles", app, lambda theatre: None, waiting=True)


if __name__ == "__main__":
    scenes = {scene.__name__: scene for scene in (start, live, large, compiling)}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name in sys.argv[1:] or scenes:
            scenes[name]()
