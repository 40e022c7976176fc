"""How each problem scores a generation and chooses its champion. `contest.py` has the third judge."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..agents import Brain
from ..neat import Generation, Genome, Genomes
from ..neat.compiling import Array
from ..neat.freezing import Polisher
from ..simulator import Results, Simulator, trial_seeds
from .behaviour import behaviour
from .config import Config
from .store import Entry, Row, Store
from .xor import polish_xor, xor_fitness

BoutFitness = Callable[[Results], Array]
"""Gives a fitness for each bout, in the shape of `results.own`: (genomes, bouts)."""


class Assessment(NamedTuple):
    merit: float
    """A fitness that can be compared between generations."""
    genome: Genome
    """The generation's champion, whose merit that is."""
    columns: Row
    """What the problem adds to the history."""


class Judge(ABC):
    def __init__(self, config: Config, store: Store, workers: int | None, fitness: BoutFitness | None) -> None:
        self.config, self.store, self.seed = config, store, config.seed or 0
        self.simulator = Simulator(config, workers)
        self._custom_fitness = fitness

    @abstractmethod
    def score(self, generation: int, genomes: Genomes, rivals: "Rivals", activity: Array | None) -> Array:
        """The fitness by which each genome is selected."""

    @abstractmethod
    def assess(self, generation: Generation) -> Assessment:
        """A closer look at a generation's best genome, which never affects selection."""

    @abstractmethod
    def choose_champion(self, since: int) -> Entry:
        """The best of the stored generations from `since` on."""

    def polisher(self, fitness: Array) -> Polisher | None:
        """How the best genomes of a frozen generation with this fitness descend a gradient, if they can."""
        return None

    def _champion_of(self, generation: Generation) -> Genome:
        """The best genome is partly just the luckiest, so where breeding averages, the champion does too."""
        selection = self.config.selection
        return generation.consensus(selection.survival) if selection.inherit == "average" else generation.best

    def _brain(self, genome: Genome | Genomes) -> Brain:
        return Brain(genome, self.config.robot.sensors)

    def _fitness(self, results: Results) -> Array:
        if not self._custom_fitness:
            return self.config.bout_fitness(results.own).mean(axis=1)
        fitness = np.asarray(self._custom_fitness(results), np.float64)
        if fitness.shape != results.own.shape:
            raise ValueError(f"the fitness function must return the shape {results.own.shape}, not {fitness.shape}")
        return fitness.mean(axis=1)


class Rivals(NamedTuple):
    """The other population of a contest."""

    population: int
    leaders: Genomes
    """The best genome of each species in its last generation, the fittest first."""


class XorJudge(Judge):
    def score(self, generation: int, genomes: Genomes, rivals: Rivals, activity: Array | None) -> Array:
        return xor_fitness(genomes, self.config.fitness.measure, activity)

    def polisher(self, fitness: Array) -> Polisher | None:
        target = self.config.fitness.target if self.config.stop_when_solved else None
        if target is not None and fitness.max() >= target:
            return None
        return lambda genome, steps: polish_xor(genome, steps, self.config.fitness.measure, target)

    def assess(self, generation: Generation) -> Assessment:
        return Assessment(generation.best_fitness, generation.best, {})

    def choose_champion(self, since: int) -> Entry:
        return self.store.most_promising(1, since)[0]


class SoloJudge(Judge):
    def score(self, generation: int, genomes: Genomes, rivals: Rivals, activity: Array | None) -> Array:
        trials = trial_seeds(self.config.fitness.trials, self.seed, "training", generation)
        return self._fitness(self.simulator.play(self._brain(genomes), trials, activity=activity))

    def assess(self, generation: Generation) -> Assessment:
        trials = trial_seeds(self.config.champion.validation_trials, self.seed, "validation")
        genome = self._champion_of(generation)
        results = self.simulator.play(self._brain(genome), trials)
        merit, conduct = float(self._fitness(results)[0]), behaviour(results.own)
        return Assessment(
            merit,
            genome,
            {"validation_fitness": merit} | {name: conduct[name] for name in ("lights", "spinning", "idle")},
        )

    def choose_champion(self, since: int) -> Entry:
        finalists = self.store.most_promising(self.config.champion.finalists, since)
        genomes = Genomes.of([entry.genome for entry in finalists])
        trials = trial_seeds(self.config.champion.final_trials, self.seed, "final")
        fitness = self._fitness(self.simulator.play(self._brain(genomes), trials))
        return finalists[np.lexsort((genomes.link_counts, -fitness))[0]]
