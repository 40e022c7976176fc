"""A whole evolution in one call, for the user's own problem."""

import itertools
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .examples import Examples
from .genome import Genome, Genomes
from .population import Generation, Population
from .settings import Settings
from .shrinking import shrink


class Batch(NamedTuple):
    """Marks a function that takes all of a generation's `Genomes` and returns a fitness for each."""

    fitness: Callable[[Genomes], ArrayLike]


@dataclass(frozen=True)
class Result:
    genome: Genome
    fitness: float
    generations: int
    evaluations: int
    solved: bool


def evolve(
    fitness: Callable[[Genome], float] | Batch | Examples,
    inputs: int,
    outputs: int,
    settings: Settings | None = None,
    *,
    generations: int = 100,
    target: float | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    observer: Callable[[Generation], None] | None = None,
) -> Result:
    """Maximise a fitness, until it reaches `target` or `generations` have been scored.

    A function of one genome runs on `executor`, if one is given. The result does not depend on that.
    """
    if generations < 1:
        raise ValueError("generations must be at least 1")
    if executor and isinstance(fitness, Batch | Examples):
        raise ValueError("an executor needs a function of one genome")
    population, goal = Population(inputs, outputs, settings, seed=seed), np.inf if target is None else target
    best, best_fitness, evaluations = population.ask()[0], -np.inf, 0
    while population.generation < generations and best_fitness < goal:
        genomes = population.ask()
        if isinstance(fitness, Examples):
            activity = genomes.new_activity() if population.settings.pruning.choose == "saliency" else None
            scores = fitness.screen(genomes, activity)
            polish = None if scores.max() >= goal else lambda genome, steps: fitness.polish(genome, steps, goal)
            generation = population.tell(scores, activity, polish)
        elif isinstance(fitness, Batch):
            generation = population.tell(fitness.fitness(genomes))
        elif executor:
            generation = population.tell(list(executor.map(fitness, genomes, chunksize=1 + len(genomes) // 32)))
        else:
            generation = population.tell(list(map(fitness, genomes)))
        evaluations += generation.evaluations
        if generation.best_fitness > best_fitness:
            best, best_fitness = generation.best, generation.best_fitness
        if observer:
            observer(generation)
    return Result(best, best_fitness, population.generation, evaluations, bool(best_fitness >= goal))


def minimize(genome: Genome, examples: Examples, least_fitness: float) -> Genome:
    """The smallest genome that cutting and polishing lead to, with at least this fitness, or else the same one."""
    stages = shrink(genome, examples, lambda _: np.array([least_fitness]))
    return list(itertools.takewhile(lambda stage: stage.as_fit, stages))[-1].genome
