"""Making a finished champion fitter or smaller."""

from collections.abc import Callable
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

TOLERANCE = 0.005


class Point(NamedTuple):
    """One network that `minimize` tried: its size, its fitness, and whether that is within the tolerance."""

    hidden: int
    links: int
    fitness: float
    as_fit: bool


@dataclass(frozen=True)
class Refinement:
    """What `polish` and `minimize` return. Neither writes a file, so call `after.save(path)` to keep the result."""

    before: Champion
    """The champion as it was, scored again on its test trials."""
    after: Champion
    """The new champion, scored on the same trials."""
    evaluations: int | None = None
    """From `polish`, how many times a genome was scored or a gradient was worked out. From `minimize`, None."""
    curve: tuple[Point, ...] = ()
    """From `minimize`, the networks on the way down, largest first. It goes on past `after`, to show what more cuts
    would cost.

    Each has `hidden`, `links`, `fitness`, and `as_fit`, which says whether it is within the tolerance.
    """


@checked
def polish(
    source: ChampionLike,
    steps: PositiveCount = 200,
    seed: Seed = 0,
    workers: PositiveCount | None = None,
    progress: ProgressFunction | None = None,
    fitness: FitnessFunction | None = None,
) -> Refinement:
    """Improve a champion's weights and biases, leaving its nodes and links as they are. Returns a `Refinement`.

    A table such as XOR is polished by following its gradient. Any other task uses CMA-ES, a search that tries batches
    of random changes. If the result scores no better on the test trials, the champion is returned unchanged.

    - `source` is a champion, in any form that `load_champion` takes.
    - `steps` is the most gradient steps, or the number of batches of the search.
    - `seed` decides the random choices of the search.
    - `workers` is how many threads play the bouts. With None, all cores are used.
    - `progress` is called now and then during a search with the share of the work that is done, from 0 to 1.
    - `fitness` is your own function for scoring bouts. A champion that was evolved with one needs it here.

    Raises InputError if the champion cannot be found, or if its fitness function is missing.
    """
    champion, scorer = _with_scorer(source, workers, fitness, "polish")
    genome, evaluations = scorer.polish(champion.genome, steps, seed, progress)
    before, after = _rescored(champion, champion.genome, None, scorer), _rescored(champion, genome, "polish", scorer)
    assert before.fitness is not None and after.fitness is not None
    return Refinement(before, after if after.fitness > before.fitness else before, evaluations)


@checked
def minimize(
    source: ChampionLike,
    tolerance: Share = TOLERANCE,
    seed: Seed = 0,
    workers: PositiveCount | None = None,
    progress: ProgressFunction | None = None,
    fitness: FitnessFunction | None = None,
) -> Refinement:
    """Remove nodes and links from a champion for as long as it stays about as fit. Returns a `Refinement`.

    `tolerance` is the share of its fitness that may be lost. At 0.005, a fitness of 6 may fall to 5.97. If the champion
    reaches its task's target, no cut may take it below that. Weights are polished after a cut where that helps. The
    other arguments and the errors are those of `polish`.

    ```python
    result = lab.minimize("my-run")
    print(result.before.genome.link_count, result.after.genome.link_count)
    result.after.save("small.json")
    ```
    """
    champion, scorer = _with_scorer(source, workers, fitness, "minimize")
    genome, curve = champion.genome, []
    for step in scorer.shrink(genome, seed, floor_within(tolerance, champion.task.fitness.target)):
        genome = step.genome if step.as_fit else genome
        curve.append(Point(step.genome.hidden_count, step.genome.link_count, step.fitness, step.as_fit))
        if progress:
            progress(1 - step.genome.link_count / max(champion.genome.link_count, 1))
    before, after = _rescored(champion, champion.genome, None, scorer), _rescored(champion, genome, "minimize", scorer)
    return Refinement(before, after, curve=tuple(curve))


def floor_within(tolerance: float, target: float | None) -> Callable[[Array], Array]:
    """A function from a champion's fitness to the lowest that minimizing may leave."""

    def floor_for(fitness: Array) -> Array:
        floor = fitness - tolerance * np.abs(fitness)
        if target is not None and fitness[0] >= target:
            floor[0] = max(floor[0], target)
        return floor

    return floor_for


def _with_scorer(
    source: ChampionLike, workers: int | None, fitness: BoutFitness | None, call: str
) -> tuple[Champion, Scorer]:
    champion = load_champion(source, fitness)
    if champion.origin.custom_fitness and not fitness:
        raise function_needed("this champion", call)
    scorer = champion.task.scorer(workers, fitness)
    scorer.rival = champion.rival.brain if champion.rival else None
    return champion, scorer


def _rescored(champion: Champion, genome: Genome, edit: str | None, scorer: Scorer) -> Champion:
    edits = (*champion.origin.edits, edit) if edit else champion.origin.edits
    origin = champion.origin.model_copy(update={"edits": edits, "custom_fitness": scorer.function is not None})
    tested = tested_champion(genome, champion.task, scorer, origin, champion.score.seed, champion.score.trials)
    return tested.with_rival(champion.rival)
