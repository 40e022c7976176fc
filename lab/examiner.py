"""Measuring and polishing a robot's brain, on trials apart from those of its stored score."""

import itertools
from collections.abc import Iterator

from ..agents import Brain, Driver
from ..neat import Genome, Genomes, search
from ..neat.compiling import Array, Records
from ..neat.streams import derive_seed
from ..simulator import trial_seeds
from .champion import Champion
from .scoring import Scorer

_SCREENING_TRIALS = 128
_CAREFUL_TRIALS = 2000
_SEARCH_TRIALS = 32
_SEARCH_SIZE = 24
BATCHES_BETWEEN_CHECKS = 10
_REPAIR_BATCHES = 30


class RobotExaminer:
    """A contestant plays both its yardstick and its own former self, so that it cannot learn to beat just one."""

    repairs = 2

    def __init__(self, champion: Champion, seed: int, scorer: Scorer) -> None:
        self._task, self._seed, self._draws = champion.task, seed, itertools.count()
        self._scorer = scorer
        self.evaluations = 0
        contest = self._task.problem == "contest"
        self._opponents: list[Driver] = [self._task.fitness.yardstick, champion.brain] if contest else []

    def _play(self, genomes: Genomes, trials: Array, activity: Records = None) -> Array:
        """Mean fitness (genomes, opponents). The trials are shared out among the opponents."""
        self.evaluations += len(genomes)
        trials = trials.reshape(max(len(self._opponents), 1), -1)
        bouts = self._scorer.play(Brain(genomes, self._task.robot.sensors), trials, self._opponents, activity)
        return bouts.fitness.reshape(len(genomes), len(trials), -1).mean(axis=2)

    def _new_trials(self, count: int) -> Array:
        return trial_seeds(count, self._seed, "refining", next(self._draws))

    def screen(self, genomes: Genomes, trials: int = _SCREENING_TRIALS) -> Array:
        return self._play(genomes, self._new_trials(trials)).mean(axis=1)

    def examine(self, genome: Genome) -> Array:
        return self._play(Genomes.of([genome]), trial_seeds(_CAREFUL_TRIALS, self._seed, "examining"))[0]

    def activity(self, genome: Genome) -> Records:
        genomes = Genomes.of([genome])
        activity = genomes.new_activity()
        self._play(genomes, self._new_trials(_SEARCH_TRIALS), activity)
        return activity

    def repair(self, genome: Genome, floor: Array) -> tuple[Genome, Array]:
        for best in self.improvements(genome, _REPAIR_BATCHES):
            if (best[1] >= floor).all():
                break
        return best  # pyright: ignore[reportPossiblyUnboundVariable]

    def improvements(self, genome: Genome, batches: int) -> Iterator[tuple[Genome, Array]]:
        """The best so far and its careful fitness: first the genome as it is, then after every few batches."""
        best = genome, self.examine(genome)
        yield best
        seed = derive_seed(self._seed, "search", next(self._draws))
        guesses = search(genome, lambda genomes: self.screen(genomes, _SEARCH_TRIALS), _SEARCH_SIZE, seed)
        for guess in itertools.islice(guesses, BATCHES_BETWEEN_CHECKS - 1, batches, BATCHES_BETWEEN_CHECKS):
            fitness = self.examine(guess)
            if fitness.sum() > best[1].sum():
                best = guess, fitness
            yield best
