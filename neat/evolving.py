"""A whole evolution in one call, for the user's own problem."""

import itertools
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arguments import check_type, checked_count, checked_number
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
    """The fittest of all the genomes that were scored."""
    fitness: float
    generations: int
    evaluations: int
    solved: bool
    seed: int
    """Pass it to `evolve` to repeat the run."""


def evolve(
    fitness: Callable[[Genome], float] | Batch | Examples,
    inputs: int,
    outputs: int,
    settings: Settings | None = None,
    *,
    generations: int = 100,
    target: float | None = None,
    seed: int | None = 0,
    executor: Executor | None = None,
    observer: Callable[[Generation], None] | None = None,
) -> Result:
    """Maximise a fitness, until it reaches `target` or `generations` have been scored.

    A function of one genome runs on `executor`, if one is given. The result does not depend on that.
    With `seed=None`, a new seed is drawn, and the result gives it.
    """
    _check_callers(fitness, executor, observer)
    generations = checked_count("generations", generations)
    goal = np.inf if target is None else checked_number("target", target)
    population = Population(inputs, outputs, settings, seed=seed)
    by_saliency = population.settings.pruning.choose == "saliency"
    if by_saliency and not isinstance(fitness, Examples):
        raise ValueError(
            "pruning.choose: saliency must measure what each node does, which it cannot see inside a fitness "
            'function; set pruning.choose to "magnitude" or "random", or give the problem as neat.Examples'
        )
    best, best_fitness, evaluations = population.ask()[0], -np.inf, 0
    for _ in range(generations):
        genomes = population.ask()
        if isinstance(fitness, Examples):
            activity = genomes.new_activity() if by_saliency else None
            scores = fitness.screen(genomes, activity)
            polish = None if scores.max() >= goal else partial(fitness.polish, target=goal)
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
        if best_fitness >= goal:
            break
    return Result(best, best_fitness, population.generation, evaluations, bool(best_fitness >= goal), population.seed)


def _check_callers(fitness: object, executor: object, observer: object) -> None:
    if not isinstance(fitness, Examples):
        function = fitness.fitness if isinstance(fitness, Batch) else fitness
        check_type("fitness", function, Callable, "a function, a neat.Batch of a function, or neat.Examples")
    if observer is not None:
        check_type("observer", observer, Callable, "a function")
    if executor is not None:
        if isinstance(executor, type) or not hasattr(executor, "map"):
            raise ValueError(f"executor must be one such as ProcessPoolExecutor(), not {executor!r:.60}")
        if isinstance(fitness, Batch | Examples):
            raise ValueError("an executor needs a function of one genome")


def minimize(genome: Genome, examples: Examples, least_fitness: float) -> Genome:
    """The smallest genome that cutting and polishing lead to, with at least this fitness, or else the same one."""
    check_type("genome", genome, Genome, "a neat.Genome")
    check_type("examples", examples, Examples, "neat.Examples")
    floor = np.array([checked_number("least_fitness", least_fitness)])
    stages = shrink(genome, examples, lambda _: floor)
    return list(itertools.takewhile(lambda stage: stage.as_fit, stages))[-1].genome
