"""Making a finished champion fitter or smaller."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..neat import Genome
from ..neat.compiling import Array
from ..neat.shrinking import shrink
from .arguments import checked
from .champion import Champion
from .evaluation import crowned
from .examiner import BATCHES_BETWEEN_CHECKS, RobotExaminer
from .matchups import ChampionLike, load_champion
from .scoring import BoutFitness, Scorer, function_needed
from .xor import XOR, as_measure, from_measure

Progress = Callable[[float], None]
"""Takes the share of the work that is done."""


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
    steps: int = 200,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress | None = None,
    fitness: BoutFitness | None = None,
) -> Refinement:
    """Improve the weights alone: by exact gradients for XOR, by CMA-ES for robots. The result is never worse.

    A champion that was evolved with a `fitness` function needs it here too.
    """
    champion, scorer = _with_scorer(source, workers, fitness, "polish")
    if champion.task.problem == "xor":
        genome, _, evaluations = XOR.polish(champion.genome, steps)
    else:
        examiner, genome = RobotExaminer(champion, seed, scorer), champion.genome
        for check, best in enumerate(examiner.improvements(genome, steps)):
            genome = best[0]
            if progress:
                progress(check * BATCHES_BETWEEN_CHECKS / steps)
        evaluations = examiner.evaluations
    before, after = _rescored(champion, champion.genome, None, scorer), _rescored(champion, genome, "polish", scorer)
    assert before.fitness is not None and after.fitness is not None
    return Refinement(before, after if after.fitness > before.fitness else before, evaluations)


@checked
def minimize(
    source: ChampionLike,
    tolerance: float = 0.005,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress | None = None,
    fitness: BoutFitness | None = None,
) -> Refinement:
    """Cut nodes and links, polishing as needed, while no more than a share `tolerance` of the fitness is lost.

    A champion that had reached its task's target stays above it. One that was evolved with a `fitness` function
    needs it here too.
    """
    champion, scorer = _with_scorer(source, workers, fitness, "minimize")
    settings, is_xor = champion.task.fitness, champion.task.problem == "xor"

    def shown(fitness: float) -> float:
        return float(as_measure(np.array(fitness), settings.measure)) if is_xor else fitness

    def floor_for(fitness: Array) -> Array:
        start = np.array([shown(each) for each in fitness])
        floor = start - tolerance * np.abs(start)
        if settings.target is not None and start[0] >= settings.target:
            floor[0] = max(floor[0], settings.target)
        return np.array([from_measure(floor[0], settings.measure)]) if is_xor else floor

    genome, curve = champion.genome, []
    for stage in shrink(genome, XOR if is_xor else RobotExaminer(champion, seed, scorer), floor_for):
        genome = stage.genome if stage.as_fit else genome
        curve.append(Point(stage.genome.hidden_count, stage.genome.link_count, shown(stage.fitness), stage.as_fit))
        if progress:
            progress(1 - stage.genome.link_count / max(champion.genome.link_count, 1))
    before, after = _rescored(champion, champion.genome, None, scorer), _rescored(champion, genome, "minimize", scorer)
    return Refinement(before, after, curve=tuple(curve))


def _with_scorer(
    source: ChampionLike, workers: int | None, fitness: BoutFitness | None, call: str
) -> tuple[Champion, Scorer]:
    champion = load_champion(source, fitness)
    if champion.origin.custom_fitness and not fitness:
        raise function_needed("this champion", call)
    return champion, Scorer(champion.task, workers, fitness)


def _rescored(champion: Champion, genome: Genome, edit: str | None, scorer: Scorer) -> Champion:
    edits = (*champion.origin.edits, edit) if edit else champion.origin.edits
    origin = champion.origin.model_copy(update={"edits": edits, "custom_fitness": scorer.function is not None})
    return crowned(genome, scorer, origin, champion.score.seed, champion.score.trials)
