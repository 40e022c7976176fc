"""What each part of the default search is worth: the same tasks again and again, with one part switched off.

Usage: python benchmarks/ablation.py [PART ...], with the names in PARTS; by default all. The seeds are 1 to 10.
"""

import itertools
import statistics
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import partial
from unittest.mock import patch

import control
import numpy as np
from measuring import print_table
from search import SMALL_BUDGET, poles_without_velocities, robot

from neatarena import neat

AUTO = "neatarena.neat.auto."
PARTS = {
    "nothing": nullcontext,
    "measuring inputs": partial(patch, AUTO + "measuring.MeasuringSearch._measure_inputs", lambda *_: None),
    "measuring them again": partial(patch, AUTO + "search.measures_inputs", lambda generation: generation == 1),
    "measuring noise": partial(patch, AUTO + "search.AutoSearch._measure_noise", lambda *_: False),
    "correlations": partial(patch, AUTO + "gaussian._SHAPE_RATE", 0.0),
    "varied steps": partial(patch, AUTO + "lineage.STEP_VARIETY", 0.0),
    "widening": partial(patch, AUTO + "rounds.REFRESH", 0.0),
    "second chances": partial(patch, AUTO + "rounds.Rounds.survivor", lambda *_: None),
    "restarts": partial(patch, AUTO + "challengers.RESTART_CHANCE", 0.0),
    "rates": partial(patch, AUTO + "challengers.Challengers._can_sense_rates", False),
    "memories": partial(patch, AUTO + "growth._MEMORY_CHANCE", 0.0),
    "pruning": partial(patch, AUTO + "challengers.Challengers.smaller", lambda *_: []),
}


def light(seed: int) -> dict[str, float]:
    figures = robot(None, SMALL_BUDGET, seed)
    return {"lights": figures["lights"], "their links": figures["links"]}


def t_maze(seed: int) -> dict[str, float]:
    few = {"validation_trials": 8, "finalists": 2, "final_trials": 16, "test_trials": 1}
    return {"T-maze, % right": robot("t-maze", {"generations": 24, "champion": few}, seed, 400)["% success"]}


def blind_poles(seed: int) -> dict[str, float]:
    return {"% of blind poles solved": 100 * poles_without_velocities(seed, generations=40)["solved"]}


def pendulum(seed: int) -> dict[str, float]:
    fitness = neat.Batch(partial(control.pendulum, np.random.default_rng(seed)))
    genome = neat.evolve(fitness, 3, 1, generations=39, seed=seed, progress=False).genome
    return {"Pendulum": np.mean(fitness.fitness(neat.Genomes.of([genome] * 20)))}


def fitted(rows: np.ndarray, wanted: np.ndarray, seed: int) -> float:
    """The sum of the squared errors, from fitness values alone and so with no gradient."""
    fitness = neat.Batch(lambda genomes: -np.square(genomes.predict(rows)[:, :, 0] - wanted).sum(axis=1))
    return -neat.evolve(fitness, rows.shape[1], 1, seed=seed, progress=False).fitness


def curves(seed: int) -> dict[str, float]:
    x, bits = np.linspace(0, 10, 40), np.array(list(itertools.product((0.0, 1.0), repeat=4)))
    sine = fitted(1000 * x[:, None], 0.5 + 0.4 * np.sin(x), seed)
    return {"error on a sine": sine, "error on parity": fitted(bits, bits.sum(axis=1) % 2, seed)}


TASKS: tuple[Callable[[int], dict[str, float]], ...] = light, t_maze, blind_poles, pendulum, curves


def figures_without(part: str, seed: int) -> dict[str, float]:
    with PARTS[part]():
        return {name: figure for task in TASKS for name, figure in task(seed).items()}


def means_without(pool: ProcessPoolExecutor, part: str) -> dict[str, str]:
    runs = list(pool.map(partial(figures_without, part), range(1, 11)))
    columns = {name: [run[name] for run in runs] for name in runs[0]}
    return {"without": part} | {
        name: f"{statistics.mean(each):.3g} ± {statistics.stdev(each) / len(each) ** 0.5:.2g}"
        for name, each in columns.items()
    }


if __name__ == "__main__":
    with ProcessPoolExecutor() as processes:
        rows = (means_without(processes, part) for part in sys.argv[1:] or PARTS)
        first = next(rows)
        print_table(list(first), (list(row.values()) for row in itertools.chain([first], rows)))
