"""Our speed beside the peers', measured in one run. It needs `pip install genoxide`, and an idle machine.

Usage: python benchmarks/speed.py [robots] [core] [start] [scale]
"""

import itertools
import os
import statistics
import sys
import tempfile
import time
import unittest.mock
from collections.abc import Callable, Sequence
from pathlib import Path

import genoxide
import peer_robots
from measuring import neatarena, print_table

from neatarena import lab, neat
from neatarena.lab.xor import XOR

PEER_SECONDS = 4
CASES = [((0.0, 0.0), 0.0), ((0.0, 1.0), 1.0), ((1.0, 0.0), 1.0), ((1.0, 1.0), 0.0)]


def evolve(folder: Path, *words: object) -> dict[str, float]:
    return neatarena(folder, "evolve", *words, "--seed", 1, "--json")


def robots(folder: Path) -> None:
    def row(preset: str, *overrides: str) -> Sequence[object]:
        peer = peer_robots.ticks_per_second(lab.load_config(preset, overrides), PEER_SECONDS)
        one, two = (evolve(folder, preset, *overrides, "--workers", workers) for workers in (1, 2))
        rates = [run["ticks"] / run["seconds"] for run in (one, two)]
        cells = [f"{rate:,.0f} (**{rate / peer:.0f}x**)" for rate in rates]
        return f"`{' '.join([preset, *overrides])}`", f"{peer:,.0f}", *cells, f"{one['megabytes']:.0f}"

    evolve(folder, "light-seeking", "generations=1")  # so that no row pays for compiling
    tasks = [["light-seeking"], ["paper-light-seeking"], ["paper-coevolution"]]
    tasks += [["maze", "generations=20"], ["coevolution", "generations=15"], ["duel", "generations=6"]]
    print_table(
        ("ticks a second", "neat-python + pymunk", "one core", "two cores", "MB"), (row(*task) for task in tasks)
    )


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def peer_xor(network: genoxide.neat.Network) -> float:
    evaluator = network.feed_forward()
    return 4 - sum((evaluator.activate(inputs)[0] - wanted) ** 2 for inputs, wanted in CASES)


def our_xor(genome: neat.Genome) -> float:
    network = genome.network()
    return 4 - sum((network(inputs)[0] - wanted) ** 2 for inputs, wanted in CASES)


def core(_: Path) -> None:
    """Both sides use Stanley's rates, which are their defaults. Each figure is the best of three."""

    def row(name: str, count: int, peer: Callable[[], object], ours: Callable[[], object]) -> Sequence[object]:
        ours()
        theirs, own = (min(seconds(work) for _ in range(3)) / count * 1000 for work in (peer, ours))
        return name, f"{theirs:.3g}", f"{own:.3g}", f"**{theirs / own:.2g}x**"

    def generations(size: int, name: str, peer_fitness: Callable[..., float], fitness: object) -> Sequence[object]:
        return row(
            f"{name}, population {size:,}",
            30,
            lambda: genoxide.Neat(2, 1, population_size=size, seed=1).run(peer_fitness, generations=30),
            lambda: neat.evolve(fitness, 2, 1, neat.Settings(population=size), generations=30, seed=1),
        )

    def solve_peer() -> None:
        for seed in range(20):
            genoxide.Neat(2, 1, seed=seed).run(peer_xor, target=3.9, generations=300)

    preset = lab.load_config("xor")
    rows = [generations(size, "a generation of XOR", peer_xor, XOR) for size in (150, 1000, 10_000)]
    rows += [generations(1000, "the same with a Python function for each genome", peer_xor, our_xor)]
    rows += [
        row(
            "solving XOR, each with its own settings",
            20,
            solve_peer,
            lambda: [neat.evolve(XOR, 2, 1, preset, target=-0.1, seed=seed) for seed in range(20)],
        )
    ]
    print_table(("milliseconds", "genoxide", "neatarena", "ratio"), rows)


def start(folder: Path) -> None:
    commands = [["--help"], ["list"], ["evolve", "paper-light-seeking", "generations=1", "champion.test_trials=1"]]
    walls = [statistics.median(neatarena(folder, *words)["wall"] for _ in range(5)) for words in commands]
    rows = [(f"`{' '.join(words[:3])}`", f"{wall:.2f}") for words, wall in zip(commands, walls, strict=True)]
    with unittest.mock.patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder / "no cache")):
        rows.append(("the same, the very first time", f"{neatarena(folder, *commands[-1])['wall']:.0f}"))
    print_table(("command", "seconds"), rows)


def scale(folder: Path) -> None:
    def row(*words: str) -> Sequence[object]:
        run = evolve(folder, *words)
        return f"`{' '.join(words)}`", f"{run['seconds']:.2f}", f"{run['megabytes']:.0f}"

    sizes = [["paper-xor", f"population={size}", "species.target=10", "generations=30"] for size in (10_000, 100_000)]
    lengths = [["paper-xor", f"generations={count}"] for count in (1000, 10_000)]
    print_table(("run", "seconds", "MB"), itertools.starmap(row, sizes + lengths))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (robots, core, start, scale)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))
