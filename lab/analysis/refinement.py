"""Making a finished champion fitter or smaller."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...neat import Genome
from ...neat.jit.compile import Array
from ..arguments import FitnessFunction, PositiveCount, ProgressFunction, Seed, Share, checked
from ..champions.file import Champion
from ..champions.score import tested_champion
from ..problems.fitness_function import BoutFitness, function_needed
from ..problems.scorer import Scorer
from ..runs.lookup import ChampionLike, load_champion


class Point(NamedTuple):
    """On the curve of fitness against size."""

    hidden: int
    links: int
    fitness: float
    as_fit: bool


@dataclass(frozen=True)
class Refinement:
    before: Champion
    after: Champion
    """Scored on the same trials as before."""
    evaluations: int | None = None
    curve: tuple[Point, ...] = ()


@checked
def polish(
    source: ChampionLike,
    steps: PositiveCount = 200,
    seed: Seed = 0,
    workers: PositiveCount | None = None,
    progress: ProgressFunction | None = None,
    fitness: FitnessFunction | None = None,
) -> Refinement:
    """Improve the weights alone: by exact gradients for XOR, by CMA-ES for robots. The result is never worse.

    A champion that was evolved with a `fitness` function needs it here too.
    """
    champion, scorer = _with_scorer(source, workers, fitness, "polish")
    genome, evaluations = scorer.polish(champion.genome, steps, seed, progress)
    before, after = _rescored(champion, champion.genome, None, scorer), _rescored(champion, genome, "polish", scorer)
    assert before.fitness is not None and after.fitness is not None
    return Refinement(before, after if after.fitness > before.fitness else before, evaluations)


@checked
def minimize(
    source: ChampionLike,
    tolerance: Share = 0.005,
    seed: Seed = 0,
    workers: PositiveCount | None = None,
    progress: ProgressFunction | None = None,
    fitness: FitnessFunction | None = None,
) -> Refinement:
    """Cut nodes and links, polishing as needed, while no more than a share `tolerance` of the fitness is lost.

    A champion that had reached its task's target stays above it. One that was evolved with a `fitness` function
    needs it here too.
    """
    champion, scorer = _with_scorer(source, workers, fitness, "minimize")
    target = champion.task.fitness.target

    def floor_for(fitness: Array) -> Array:
        floor = fitness - tolerance * np.abs(fitness)
        if target is not None and fitness[0] >= target:
            floor[0] = max(floor[0], target)
        return floor

    genome, curve = champion.genome, []
    for step in scorer.shrink(genome, seed, floor_for):
        genome = step.genome if step.as_fit else genome
        curve.append(Point(step.genome.hidden_count, step.genome.link_count, step.fitness, step.as_fit))
        if progress:
            progress(1 - step.genome.link_count / max(champion.genome.link_count, 1))
    before, after = _rescored(champion, champion.genome, None, scorer), _rescored(champion, genome, "minimize", scorer)
    return Refinement(before, after, curve=tuple(curve))


def _with_scorer(
    source: ChampionLike, workers: int | None, fitness: BoutFitness | None, call: str
) -> tuple[Champion, Scorer]:
    champion = load_champion(source, fitness)
    if champion.origin.custom_fitness and not fitness:
        raise function_needed("this champion", call)
    return champion, champion.task.scorer(workers, fitness)


def _rescored(champion: Champion, genome: Genome, edit: str | None, scorer: Scorer) -> Champion:
    edits = (*champion.origin.edits, edit) if edit else champion.origin.edits
    origin = champion.origin.model_copy(update={"edits": edits, "custom_fitness": scorer.function is not None})
    return tested_champion(genome, champion.task, scorer, origin, champion.score.seed, champion.score.trials)
