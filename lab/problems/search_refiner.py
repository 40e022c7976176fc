"""Measuring and polishing a genome where there is no gradient. Its trials are not those of a stored score."""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...neat import Genome, Genomes, search
from ...neat.jit.compile import Array, Records
from ...neat.jit.random import derive_seed
from ...simulator import trial_seeds

_SEARCH_SIZE = 24
BATCHES_BETWEEN_CHECKS = 10
_REPAIR_BATCHES = 30


class TrialCounts(NamedTuple):
    """How many trials a genome plays: to be judged, to be compared with other cuts, and in a step of the search."""

    precise: int
    screening: int
    search: int


BOUT_TRIALS = TrialCounts(precise=2000, screening=128, search=32)
NO_CHANCE = TrialCounts(precise=1, screening=1, search=1)
"""Where all trials are alike, a single one gives a genome's true fitness."""


class SearchRefiner:
    """What `neat`'s `shrink` needs of a problem, with CMA-ES as the way to improve weights.

    `fitness(genomes, trials, activity)` shares the trials out among its opponents, and fills `activity` if it is given.
    It returns each genome's mean fitness against each opponent, in the shape (genomes, opponents).
    A problem with no opponents returns one column.
    """

    def __init__(
        self, fitness: Callable[[Genomes, Array, Array | None], Array], seed: int, trials: TrialCounts = BOUT_TRIALS
    ) -> None:
        self._trials = trials
        self._fitness, self._seed, self._draws = fitness, seed, itertools.count()
        self.evaluations = 0
        # With single trials, a repair is very little work.
        self.repairs = 8 if trials == NO_CHANCE else 2

    def _play(self, genomes: Genomes, trials: Array, activity: Array | None = None) -> Array:
        self.evaluations += len(genomes)
        return self._fitness(genomes, trials, activity)

    def _new_trials(self, count: int) -> Array:
        return trial_seeds(count, self._seed, "refining", next(self._draws))

    def screen(self, genomes: Genomes, trials: int | None = None) -> Array:
        return self._play(genomes, self._new_trials(trials or self._trials.screening)).mean(axis=1)

    def precise_fitness(self, genome: Genome) -> Array:
        return self._play(Genomes.of([genome]), trial_seeds(self._trials.precise, self._seed, "examining"))[0]

    def activity(self, genome: Genome) -> Records:
        genomes = Genomes.of([genome])
        activity = genomes.new_activity()
        self._play(genomes, self._new_trials(self._trials.search), activity)
        return activity

    def repair(self, genome: Genome, floor: Array) -> tuple[Genome, Array]:
        improvements = self.improvements(genome, _REPAIR_BATCHES)
        best, fitness = next(improvements)
        while not (fitness >= floor).all() and (improved := next(improvements, None)):
            best, fitness = improved
        return best, fitness

    def improvements(self, genome: Genome, batches: int) -> Iterator[tuple[Genome, Array]]:
        """The best so far and its precise fitness: first the genome as it is, then after every few batches."""
        best = genome, self.precise_fitness(genome)
        yield best
        seed = derive_seed(self._seed, "search", next(self._draws))

        def screen_batch(genomes: Genomes) -> Array:
            """With no chance, the best of a batch was not just lucky, and may pass a gap that the centre does not."""
            nonlocal best
            scores = self.screen(genomes, self._trials.search)
            if self._trials == NO_CHANCE and scores.max() > best[1].mean():
                best = genomes[int(scores.argmax())], scores.max(keepdims=True)
            return scores

        guesses = search(genome, screen_batch, _SEARCH_SIZE, seed)
        for guess in itertools.islice(guesses, BATCHES_BETWEEN_CHECKS - 1, batches, BATCHES_BETWEEN_CHECKS):
            fitness = self.precise_fitness(guess)
            if fitness.sum() > best[1].sum():
                best = guess, fitness
            yield best
