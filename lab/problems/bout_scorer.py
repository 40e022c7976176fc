"""Playing bouts and giving each a fitness, by the task's measure or by a user's function."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...agents import Brain, Driver
from ...neat import Genome, Genomes
from ...neat.jit.compile import Array
from ...simulator import Scenario, Simulator, trial_seeds
from .fitness_function import BoutFitness, Results, checked_fitness
from .metrics import behaviour
from .scorer import Scorer
from .search_refiner import SearchRefiner


class ScoredBouts(NamedTuple):
    """Each array has the shape (players, bouts)."""

    own: Array
    rival: Array
    fitness: Array


class BoutScorer(Scorer):
    """`measure` gives the task's own fitness, and `yardstick` is a contest's scripted opponent."""

    def __init__(
        self,
        scenario: Scenario,
        measure: BoutFitness,
        yardstick: str | None,
        workers: int | None,
        function: BoutFitness | None,
        own_measure: bool,
    ) -> None:
        self.judges_by_fitness = own_measure or function is not None
        """Whether, between champions, a bout goes to the fitter robot instead of to the winner by the rules."""
        self._scenario, self._measure, self.function = scenario, measure, function
        self._yardstick = yardstick
        self._simulator = Simulator(scenario, workers)

    @property
    def ticks(self) -> int:
        return self._simulator.ticks

    def play(
        self, players: Driver, trials: Array, opponents: Sequence[Driver] = (), activity: Array | None = None
    ) -> ScoredBouts:
        """The arguments are those of `Simulator.play`."""
        results = self._results(players, trials, opponents, activity)
        fitness = checked_fitness(self.function, results) if self.function else self._measure(results)
        return ScoredBouts(results.own, results.rival, fitness)

    def _results(
        self, players: Driver, trials: Array, opponents: Sequence[Driver], activity: Array | None = None
    ) -> Results:
        played = self._simulator.play(players, trials, opponents, activity=activity)

        def record(trace: str) -> Array:
            frames = self._scenario.rules.max_ticks + 1
            again = self._simulator.play(
                players, trials, opponents, frames=frames, readings=trace == "readings", motors=trace == "motors"
            )
            return getattr(again, trace)

        return Results(played.own, played.rival, *(partial(record, trace) for trace in ("paths", "readings", "motors")))

    def test(self, players: Sequence[Driver], seed: int, trials: int) -> dict[str, Any]:
        player, *opponents = players
        results = self._results(player, trial_seeds(trials, seed, "test"), opponents)
        own, rival = results.own, results.rival
        fitness = self._measure(results)
        figures: dict[str, Any] = {"fitness": float(fitness.mean()), **behaviour(own)}
        figures["fitness_error"] = float(fitness.std() / np.sqrt(trials))
        if self.function:
            figures["custom_fitness"] = float(checked_fitness(self.function, results).mean())
        figures["lights_error"] = float(own["lights"].std() / np.sqrt(trials))
        if self._scenario.extra_measures.goal:
            figures["success"] = float(own["goal_reached"].mean())
        if opponents:
            losses, draws, wins = np.bincount(own["result"][0] + 1, minlength=3).tolist()
            figures |= {"wins": wins, "draws": draws, "losses": losses}
            figures["opponent_lights"] = float(rival["lights"].mean())
        else:
            del figures["forced_stalls"]
        return figures

    def typical_trial(self, players: Sequence[Driver], seed: int, trials: int) -> int:
        player, *opponents = players
        fitness = self.play(player, trial_seeds(trials, seed, "test"), opponents).fitness[0]
        return int(fitness.argsort(kind="stable")[trials // 2])

    def refiner(self, genome: Genome, seed: int) -> SearchRefiner:
        """In a contest, variants play both the scripted opponent and the original, so as not to fit just one."""
        sensors = self._scenario.robot.sensors
        opponents: list[Driver] = []
        if self._yardstick:
            opponents += [self._yardstick, Brain(genome, sensors)]

        def fitness(genomes: Genomes, trials: Array, activity: Array | None) -> Array:
            trials = trials.reshape(max(len(opponents), 1), -1)
            bouts = self.play(Brain(genomes, sensors), trials, opponents, activity)
            return bouts.fitness.reshape(len(genomes), len(trials), -1).mean(axis=2)

        return SearchRefiner(fitness, seed)
