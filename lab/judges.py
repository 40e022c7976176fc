"""How each problem scores a generation and chooses its champion. `contest.py` has the third judge."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..agents import Brain, Driver
from ..neat import Generation, Genome, Genomes
from ..neat.compiling import Array
from ..neat.freezing import Polisher
from ..simulator import trial_seeds
from .behaviour import behaviour
from .config import Config
from .scoring import BoutFitness, ScoredBouts, Scorer
from .store import Entry, Row, Store
from .xor import polish_xor, xor_fitness


class Assessment(NamedTuple):
    merit: float
    """A fitness that can be compared between generations, and with the task's target."""
    genome: Genome
    """The generation's champion, whose merit that is."""
    columns: Row
    """What the problem adds to the history."""


class Judge(ABC):
    def __init__(self, config: Config, store: Store, workers: int | None, fitness: BoutFitness | None) -> None:
        self.config, self.store, self.seed = config, store, config.seed or 0
        self.scorer = Scorer(config.task, workers, fitness)

    @abstractmethod
    def score(self, generation: int, genomes: Genomes, rivals: "Rivals", activity: Array | None) -> Array:
        """The fitness of each genome in each of its bouts. It is selected by the mean of its row."""

    @abstractmethod
    def assess(self, generation: Generation, rivals: "Rivals") -> Assessment:
        """Choose a generation's champion, and measure it on trials that it was not trained on."""

    @abstractmethod
    def choose_champion(self, since: int) -> Entry:
        """The best of the stored generations from `since` on."""

    def repeats_merit(self, generation: int) -> bool:
        """Whether a stored generation's merit still holds, where merits choose the champion."""
        return True

    def polisher(self, fitness: Array) -> Polisher | None:
        """How the best genomes of a frozen generation with this fitness descend a gradient, if they can."""
        return None

    def _champion_of(
        self, generation: Generation, trials: Array, opponents: Sequence[Driver] = ()
    ) -> tuple[Genome, ScoredBouts]:
        """The best genome, or its averaged copy if that does better on these trials, with its bouts."""
        candidates, selection = [generation.best], self.config.selection
        # The best genome is partly just the luckiest, and averaging over its relatives cancels luck.
        if selection.inherit == "average":
            candidates.append(generation.consensus(selection.survival))
        bouts = self.scorer.play(self._brain(Genomes.of(candidates)), trials, opponents)
        winner = int(bouts.fitness.mean(axis=1).argmax())
        return candidates[winner], ScoredBouts(*(array[winner : winner + 1] for array in bouts))

    def _brain(self, genome: Genome | Genomes) -> Brain:
        return Brain(genome, self.config.robot.sensors)

    @property
    def _validation_trials(self) -> Array:
        return trial_seeds(self.config.champion.validation_trials, self.seed, "validation")


class Rivals(NamedTuple):
    """The other population of a contest."""

    population: int
    leaders: Genomes
    """The best genome of each species in its last generation, the fittest first."""


class XorJudge(Judge):
    def score(self, generation: int, genomes: Genomes, rivals: Rivals, activity: Array | None) -> Array:
        return xor_fitness(genomes, self.config.fitness.measure, activity)[:, None]

    def polisher(self, fitness: Array) -> Polisher | None:
        target = self.config.fitness.target if self.config.stop_when_solved else None
        if target is not None and fitness.max() >= target:
            return None
        return partial(polish_xor, measure=self.config.fitness.measure, target=target)

    def assess(self, generation: Generation, rivals: Rivals) -> Assessment:
        return Assessment(generation.best_fitness, generation.best, {})

    def choose_champion(self, since: int) -> Entry:
        return self.store.most_promising(1, since)[0]


class SoloJudge(Judge):
    def score(self, generation: int, genomes: Genomes, rivals: Rivals, activity: Array | None) -> Array:
        trials = trial_seeds(self.config.fitness.trials, self.seed, "training", generation)
        return self.scorer.play(self._brain(genomes), trials, activity=activity).fitness

    def assess(self, generation: Generation, rivals: Rivals) -> Assessment:
        genome, bouts = self._champion_of(generation, self._validation_trials)
        merit, conduct = float(bouts.fitness.mean()), behaviour(bouts.own)
        return Assessment(
            merit,
            genome,
            {"validation_fitness": merit} | {name: conduct[name] for name in ("lights", "spinning", "idle")},
        )

    def repeats_merit(self, generation: int) -> bool:
        bouts = self.scorer.play(self._brain(self.store.best_of(generation).genome), self._validation_trials)
        return math.isclose(bouts.fitness.mean(), self.store.merit_of(generation), rel_tol=1e-6)

    def choose_champion(self, since: int) -> Entry:
        finalists = self.store.most_promising(self.config.champion.finalists, since)
        genomes = Genomes.of([entry.genome for entry in finalists])
        trials = trial_seeds(self.config.champion.final_trials, self.seed, "final")
        fitness = self.scorer.play(self._brain(genomes), trials).fitness.mean(axis=1)
        return finalists[np.lexsort((genomes.link_counts, -fitness))[0]]
