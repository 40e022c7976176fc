"""The table in docs/novelty.md: how many evaluations each search needs to solve Lehman and Stanley's mazes.

Usage: python benchmarks/novelty.py [SEARCH ...] [--seeds FIRST LAST] [--limit EVALUATIONS] [--workers N]
It imports neat-python, so the checkout's own `neat/` must not be on the path: run it as a script.
"""

import argparse
import statistics
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import neat as neat_python
import numpy as np
from measuring import print_table
from peer_robots import peer_config

from neatarena import lab
from neatarena.neat import Genome, Genomes, Link, Node
from neatarena.neat.archive.novelty import novelty_of

MAZES = "medium-maze", "hard-maze"
PEER_TANH_SLOPE = 2.5
"""neat-python's tanh is tanh(2.5 x)."""


class Solved(NamedTuple):
    evaluations: int
    """All of the generation that reached the goal count."""
    links: int
    minimized_links: int | None = None


def ours(overrides: dict[str, Any], minimize: bool, maze: str, limit: int, seed: int) -> Solved | None:
    config = lab.load_config(maze, overrides)
    with tempfile.TemporaryDirectory() as folder:
        run = lab.evolve(config, seed=seed, generations=limit // config.population, workers=1, out=folder)
    if not run.solved:
        return None
    small = lab.minimize(run.champion, workers=1).after if minimize else None
    assert not small or small.solved
    return Solved(run.evaluations, run.champion.genome.link_count, small.genome.link_count if small else None)


def peer(maze: str, limit: int, seed: int) -> Solved | None:
    """neat-python breeds at its stock rates. The simulator, the archive and the measure of novelty are ours."""
    config = lab.load_config(maze, {"population": 150})
    population, task, scorer = neat_python.Population(peer_config(config, seed)), config.task, config.task.scorer(1)
    visited, evaluations, solved = np.zeros((0, 2)), 0, None

    def score(members: Sequence[tuple[int, Any]], _: Any) -> None:
        nonlocal visited, evaluations, solved
        genomes = Genomes.of([converted(genome, *config.shape[:2]) for _, genome in members])
        bouts = scorer.play(task.brain(genomes), np.zeros(1, np.int64))
        own, arrived = bouts.own[:, 0], bouts.fitness[:, 0] >= task.fitness.target
        evaluations += len(genomes)
        if arrived.any():
            solved = Solved(evaluations, int(genomes.link_counts[arrived].min()))
        places = np.c_[own["x"], own["y"]]
        for (_, genome), novelty in zip(members, novelty_of(places, visited, config.diversity.neighbours), strict=True):
            genome.fitness = float(novelty)
        visited = np.concatenate([visited, places])

    while not solved and evaluations + config.population <= limit:
        population.run(score, 1)
    return solved


def converted(genome: Any, inputs: int, outputs: int) -> Genome:
    """neat-python numbers inputs from -1 down, and outputs from 0 up. Its nodes with no incoming link stay at 0."""
    enabled = [gene for gene in genome.connections.values() if gene.enabled]
    fed = {gene.key[1] for gene in enabled}

    def id_of(key: int) -> int:
        return -1 - key if key < 0 else inputs + key

    nodes = [Node(id_of(key), PEER_TANH_SLOPE * gene.bias * (key in fed), "tanh") for key, gene in genome.nodes.items()]
    links = [Link(*map(id_of, gene.key), PEER_TANH_SLOPE * gene.weight) for gene in enabled]
    return Genome.build(inputs, outputs, nodes, links, recurrent=True)


SEARCHES = {
    "novelty": partial(ours, {}, True),
    "map-elites": partial(ours, {"selection.objective": "map-elites"}, False),
    "fitness": partial(ours, {"selection.objective": "fitness"}, False),
    "classic-novelty": partial(ours, {"algorithm": "classic"}, False),
    "neat-python": peer,
}


def row(maze: str, search: str, runs: Sequence[Solved | None]) -> Sequence[object]:
    start, solved = (f"`{maze}`", search), [run for run in runs if run]
    if not solved:
        return *start, f"0 of {len(runs)}", "", "", "", ""
    evaluations, links, minimized = zip(*solved, strict=True)
    means = (f"{average(evaluations):,.0f}" for average in (statistics.mean, statistics.median))
    sizes = (f"{statistics.mean(each):.1f} ({max(each)})" if None not in each else "" for each in (links, minimized))
    return *start, f"{len(solved)} of {len(runs)}", *means, *sizes


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("searches", nargs="*", metavar="SEARCH", help=f"any of {', '.join(SEARCHES)}; by default all")
    parser.add_argument("--seeds", nargs=2, type=int, default=(1, 40), metavar=("FIRST", "LAST"))
    parser.add_argument("--limit", type=int, default=100_000, metavar="EVALUATIONS")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    seeds = range(options.seeds[0], options.seeds[1] + 1)
    heading = "maze", "search", "solved", "mean evaluations", "median", "mean links (most)", "after `minimize`"
    with ProcessPoolExecutor(options.workers) as pool:
        cases = [(maze, name) for name in options.searches or SEARCHES for maze in MAZES]
        results = (list(pool.map(partial(SEARCHES[name], maze, options.limit), seeds)) for maze, name in cases)
        print_table(heading, (row(*case, runs) for case, runs in zip(cases, results, strict=True)))
