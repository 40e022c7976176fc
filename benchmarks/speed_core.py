"""NEAT without robots, beside genoxide. It and our `classic` algorithm both default to Stanley's rates.

The rows for `auto` time the default search, which does other work in a generation, against the same runs of genoxide.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import genoxide
import numpy as np
from measuring import print_table, seconds

from neatarena import lab, neat
from neatarena.lab.problems.xor import Xor
from neatarena.neat.settings import Algorithm

CASES = [((0.0, 0.0), 0.0), ((0.0, 1.0), 1.0), ((1.0, 0.0), 1.0), ((1.0, 1.0), 0.0)]
GENERATIONS = 30
XOR = Xor.table
SIZES = 150, 1000, 10_000
LARGE_SIZES = 6000, 25_000, 100_000
ALGORITHMS: tuple[Algorithm, ...] = "classic", "auto"


def peer_xor(network: genoxide.neat.Network) -> float:
    evaluator = network.feed_forward()
    return 4 - sum((evaluator.activate(inputs)[0] - wanted) ** 2 for inputs, wanted in CASES)


def our_xor(genome: neat.Genome) -> float:
    network = genome.network()
    return 4 - sum((network(inputs)[0] - wanted) ** 2 for inputs, wanted in CASES)


def peer_runs(size: int, fitness: Callable[..., Any], batch: bool = False) -> None:
    for seed in seeds_for(size):
        genoxide.Neat(2, 1, population_size=size, seed=seed).run(fitness, generations=GENERATIONS, batch=batch)


def our_runs(algorithm: Algorithm, size: int, fitness: Any) -> None:
    settings = neat.Settings(algorithm=algorithm, population=size)
    for seed in seeds_for(size):
        neat.evolve(fitness, 2, 1, settings, generations=GENERATIONS, seed=seed, progress=False)


def seeds_for(size: int) -> range:
    """Enough runs to time a small population well."""
    return range(1, 1 + max(1, 4000 // size))


def without_fitness(runs: Callable[[Callable[..., Any]], None], fitness: Callable[..., Any]) -> float:
    """The seconds that runs spend outside their fitness function."""
    inside = 0.0

    def timed(generation: Any) -> Any:
        nonlocal inside
        began = time.perf_counter()
        scores = fitness(generation)
        inside += time.perf_counter() - began
        return scores

    return seconds(lambda: runs(timed)) - inside


def row(name: str, count: int, peer: Callable[[], float], ours: Callable[[], float]) -> Sequence[object]:
    """Each side gives its seconds for `count` repeats. They take turns, and the best of five counts."""
    theirs, own = np.min([(peer(), ours()) for _ in range(5)], axis=0) / count * 1e6
    return name, f"{theirs:,.{int(theirs < 100)}f}", f"{own:,.{int(own < 100)}f}", f"**{theirs / own:.1f}x**"


def generations(name: str, size: int, peer: Callable[[], float], ours: Callable[[], float]) -> Sequence[object]:
    return row(f"{name}, population {size:,}", GENERATIONS * len(seeds_for(size)), peer, ours)


def breeding(algorithm: Algorithm, size: int) -> Sequence[object]:
    def peer() -> float:
        return without_fitness(partial(peer_runs, size, batch=True), lambda networks: list(map(peer_xor, networks)))

    def ours() -> float:
        return without_fitness(lambda fitness: our_runs(algorithm, size, neat.Batch(fitness)), XOR.screen)

    return generations(f"`{algorithm}`: breeding and speciation", size, peer, ours)


def whole(algorithm: Algorithm, name: str, size: int, fitness: Any) -> Sequence[object]:
    peer, ours = partial(peer_runs, size, peer_xor), partial(our_runs, algorithm, size, fitness)
    return generations(f"`{algorithm}`: {name}", size, partial(seconds, peer), partial(seconds, ours))


def solving(name: str, settings: neat.Settings) -> Sequence[object]:
    seeds = range(1, 21)

    def peer() -> float:
        return seconds(lambda: [genoxide.Neat(2, 1, seed=n).run(peer_xor, target=3.9, generations=300) for n in seeds])

    def ours() -> float:
        return seconds(lambda: [neat.evolve(XOR, 2, 1, settings, target=-0.1, seed=seed) for seed in seeds])

    return row(name, len(seeds), peer, ours)


def one_call() -> Sequence[object]:
    def calls(network: Callable[..., Any]) -> Callable[[], float]:
        return lambda: seconds(lambda: [network((0.0, 1.0))[0] for _ in range(100_000)])

    peer = genoxide.Neat(2, 1, seed=1).run(peer_xor, generations=GENERATIONS).best_genome.feed_forward()
    ours = neat.evolve(XOR, 2, 1, neat.Settings(algorithm="classic"), generations=GENERATIONS, seed=1).genome.network()
    return row("one call of a network from Python", 100_000, calls(peer.activate), calls(ours))


def rows() -> Iterator[Sequence[object]]:
    for algorithm in ALGORITHMS:
        yield from (breeding(algorithm, size) for size in SIZES)
        yield from (whole(algorithm, "a generation of XOR as `Examples`", size, XOR) for size in SIZES)
        yield from (whole(algorithm, "a generation with a Python function", size, our_xor) for size in SIZES[:2])
    yield solving("`classic`: solving XOR, with our `xor` preset", lab.load_config("xor"))
    yield solving("`auto`: solving XOR, with no settings", neat.Settings())
    yield one_call()


def core(_: Path) -> None:
    print_table(("microseconds", "genoxide", "neatarena", "ratio"), rows())


def populations(folder: Path) -> None:
    """Whole runs of `paper-xor`, saving included. It has no limit on species, so they grow with the population."""

    def ours(size: int) -> float:
        changes = {"population": size, "generations": GENERATIONS}
        return lab.evolve("paper-xor", changes, seed=1, out=folder / f"paper-xor {size}").seconds

    def row(size: int) -> Sequence[object]:
        own, theirs = ours(size), seconds(partial(peer_runs, size, peer_xor))
        per_genome = f"{own / size / GENERATIONS * 1e6:.1f}"
        return f"{size:,} genomes", f"{theirs:.1f}", f"{own:.2f}", f"**{theirs / own:.1f}x**", per_genome

    heading = f"seconds for {GENERATIONS} generations", "genoxide", "`paper-xor`", "ratio", "microseconds for a genome"
    print_table(heading, map(row, LARGE_SIZES))
