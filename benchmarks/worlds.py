"""How well the default search does on the tasks of docs/tasks.md. These are seeds 1 to 5; it was developed on others.

Usage: python benchmarks/worlds.py [CASE ...], with the names in CASES; by default all. Each run uses all cores.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from blinding import with_fixed_input
from measuring import print_table

from neatarena import lab
from neatarena.simulator import Measures, Simulator, trial_seeds

Figures = dict[str, float]

SEEDS = range(1, 6)
TRIALS = 1000


def success(run: Path, seed: int) -> Figures:
    result = lab.evaluate(run, trials=TRIALS, seed=seed)
    return {"% success": 100 * result.success, "fitness": result.fitness, "links": result.links}


def roaming(run: Path, seed: int) -> Figures:
    champion = lab.load_champion(run)
    simulator = Simulator(champion.task, measures=Measures(area=True))
    own = simulator.play(champion.brain, trial_seeds(TRIALS, seed, "test")).own
    return success(run, seed) | {"metres driven": own["distance"].mean(), "m² covered": own["area"].mean()}


def blinding(run: Path, seed: int) -> Figures:
    """The battery sensor is stuck at 0, as the window blinds it, or at a half, which is about its usual reading."""
    champion = lab.load_champion(run)
    battery = champion.task.input_names.index("battery")
    stuck = [with_fixed_input(champion.genome, battery, reading) for reading in (0, 0.5)]
    empty, half = lab.score(stuck, champion.task, TRIALS, seed)
    return success(run, seed) | {"fitness if the battery reads 0": empty, "if it reads 0.5": half}


def progress(run: Path, seed: int) -> Figures:
    """A side's points are 100 × its fitness. Its champion and its own generation 5 meet the other's generation 5."""
    figures = {}
    for side, other in (("predator", "prey"), ("prey", "predator")):
        last, early = (
            100 * lab.evaluate(player, vs=f"{run}:{other}@5", trials=TRIALS, seed=seed).fitness
            for player in (f"{run}:{side}", f"{run}:{side}@5")
        )
        figures |= {f"{side}'s gain in points": last - early, f"{side}'s points": last}
    return figures


CASES: dict[str, tuple[str, dict[str, Any], Callable[[Path, int], Figures], str]] = {
    "obstacles": ("obstacles", {}, roaming, "95%, and it roams"),
    "t-maze": ("t-maze", {}, success, "98%"),
    "t-maze-no-memory": ("t-maze", {"network.recurrent": False}, success, "under 60%"),
    "homing": ("homing", {}, blinding, "90%, and blinding costs fitness"),
    "track": ("track", {}, success, "90% on new tracks"),
    "collect": ("collect", {}, success, "70% of the pucks"),
    "predator-prey": ("predator-prey", {}, progress, "each gains 20 points"),
}


def measured(case: str, seed: int) -> Figures:
    preset, settings, measure, _ = CASES[case]
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        lab.evolve(preset, settings, seed=seed, out=folder)
        seconds = time.perf_counter() - began
        return measure(Path(folder), 1000 + seed) | {"seconds": seconds}


def row(case: str) -> tuple[str, str, str]:
    runs = [measured(case, seed) for seed in SEEDS]
    columns = {name: [run[name] for run in runs] for name in runs[0]}
    figures = (
        f"{name}: {statistics.median(each):.3g} ({min(each):.3g} to {max(each):.3g})" for name, each in columns.items()
    )
    return f"`{case}`", CASES[case][-1], "; ".join(figures)


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(CASES):
        sys.exit(f"no case is named {', '.join(unknown)}; choose from {', '.join(CASES)}")
    print_table(("case", "target", "median (range)"), map(row, sys.argv[1:] or CASES))
