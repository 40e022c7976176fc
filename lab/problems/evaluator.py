"""Scoring the generations of a run on a problem, and choosing its champion."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from ...neat import Generation, Genome, Genomes, Settings
from ...neat.jit.compile import Array
from ...neat.tuning.freeze import Polisher
from .fitness_function import BoutFitness
from .scorer import DirectScorer, Scorer

_PRICE_OF_DOUBLING = 0.01
"""A champion with twice the links must be fitter by this share of all that its run has gained."""


class StoredChampion(NamedTuple):
    """A population's champion in one generation."""

    generation: int
    population: int
    genome: Genome


class ChampionArchive(Protocol):
    """The champions of a run's generations so far."""

    def last_generation(self) -> int: ...

    def best_of(self, generation: int, population: int = 0) -> StoredChampion: ...

    def validation_score_of(self, generation: int) -> float: ...

    def best_by_validation(self, count: int, since: int) -> list[StoredChampion]: ...

    def best_of_each_size(self, since: int) -> list[StoredChampion]: ...


class RunContext(NamedTuple):
    """What an evaluator may know of its run."""

    seed: int
    search: Settings
    options: Any
    """The values of the problem's `run_options`."""
    stop_when_solved: bool
    archive: ChampionArchive
    workers: int | None
    function: BoutFitness | None
    measures: tuple[str, ...] = ()
    """The fields of `Results.own` that the search needs, beside those for fitness."""


class Rivals(NamedTuple):
    """The other population of a contest."""

    population: int
    leaders: Genomes
    """The best genome of each species in its last generation, the fittest first."""


class Validation(NamedTuple):
    genome: Genome
    """The generation's champion."""
    score: float
    """Its fitness, measured so that it can be compared with other generations and with the task's target."""
    columns: dict[str, float]
    """What the problem adds to the history."""


class Evaluator(ABC):
    """Scores the generations of one run, and chooses each generation's champion and the run's."""

    def __init__(self, scorer: Scorer, run: RunContext) -> None:
        self.scorer, self.run = scorer, run

    @property
    def sides(self) -> Sequence["Evaluator"]:
        """One for each side that has a champion of its own. Unless a contest's sides are unequal, just this one."""
        return (self,)

    def of_population(self, population: int) -> "Evaluator":
        return self.sides[population % len(self.sides)]

    @property
    def ticks(self) -> int:
        """How many ticks all sides have simulated."""
        return sum(side.scorer.ticks for side in self.sides)

    @abstractmethod
    def score(self, generation: int, genomes: Genomes, rivals: Rivals | None, activity: Array | None) -> Array:
        """The fitness of each genome in each trial, as (genomes, trials). Selection goes by the mean of a row."""

    def polisher(self, fitness: Array) -> Polisher | None:
        """How the best genomes of a frozen generation with this fitness descend a gradient, if they can."""
        return None

    def validate(self, generation: Generation, rivals: Rivals | None) -> Validation:
        """Choose a generation's champion. Where no chance is involved, that is its fittest genome."""
        return Validation(generation.best, generation.best_fitness, {})

    def candidates_of(self, generation: Generation) -> Sequence[Genome]:
        """The best genome is partly just the luckiest, so an average over its relatives may do better."""
        selection = self.run.search.selection
        if selection.inherit == "average":
            return generation.best, generation.consensus(selection.survival)
        return generation.finalists or (generation.best,)

    def repeats_validation(self, generation: int) -> bool:
        """Whether a stored generation's validation score still holds, where such scores choose the champion."""
        return True

    def champion_of(self, generation: int) -> StoredChampion:
        """The best of a stored generation, over all populations."""
        return self.run.archive.best_of(generation)

    def choose_champion(self, since: int) -> StoredChampion:
        """The best of the stored generations from `since` on."""
        return self.run.archive.best_by_validation(1, since)[0]

    def winner_of_final(self, count: int, since: int, play: Callable[[Genomes], Array]) -> StoredChampion:
        """Among up to `count` finalists. `play` gives their fitness in the same trials, as (genomes, trials)."""
        archive, search = self.run.archive, self.run.search
        finalists, prefers_small = archive.best_by_validation(count, since), search.algorithm == "auto"
        if prefers_small:
            front = _ever_smaller(archive.best_of_each_size(since))[: (count + 1) // 2]
            finalists = list({each.genome: each for each in front + finalists}.values())[:count]
        genomes = Genomes.of([finalist.genome for finalist in finalists])
        fitness, sizes = play(genomes), genomes.link_counts
        means = fitness.mean(axis=1)
        if prefers_small and np.ptp(fitness, axis=1).any():
            means = less_price_of_size(means, sizes, max(means.max() - archive.validation_score_of(since), 0.0))
        return finalists[np.lexsort((sizes, -means))[0]]

    @property
    def test_trials(self) -> int:
        """How many trials give a champion its stored score."""
        return 1


def less_price_of_size(scores: Array, links: Array, gained: float) -> Array:
    """`gained` is by how much the score has risen in the run."""
    return scores - _PRICE_OF_DOUBLING * gained * np.array([math.log2(max(size, 1)) for size in links.tolist()])


def _ever_smaller(champions: list[StoredChampion]) -> list[StoredChampion]:
    """Those that are smaller than every one before them."""
    sizes = np.array([each.genome.link_count for each in champions])
    return [champions[index] for index in np.flatnonzero(sizes == np.minimum.accumulate(sizes))]


class DirectEvaluator(Evaluator):
    """For a problem with no bouts and no chance, where each genome has a single trial."""

    def __init__(self, scorer: DirectScorer, run: RunContext) -> None:
        super().__init__(scorer, run)
        self._score = scorer.score

    def repeats_validation(self, generation: int) -> bool:
        archive = self.run.archive
        (fitness,) = self._score(Genomes.of([archive.best_of(generation).genome]), None)
        return math.isclose(fitness, archive.validation_score_of(generation), rel_tol=1e-6)

    def score(self, generation: int, genomes: Genomes, rivals: Rivals | None, activity: Array | None) -> Array:
        return self._score(genomes, activity)[:, None]
