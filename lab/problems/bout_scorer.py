"""Playing bouts and giving each a fitness, by the task's measure or by a user's function."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...agents import Brain, Driver, Script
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
    """`measure` gives the task's own fitness for an array of outcomes. `yardstick` is a contest's scripted opponent."""

    def __init__(
        self,
        scenario: Scenario,
        measure: Callable[[Array], Array],
        yardstick: Script | None,
        workers: int | None,
        function: BoutFitness | None,
    ) -> None:
        self._scenario, self._measure, self.function = scenario, measure, function
        self._yardstick: Script | None = yardstick
        self._simulator = Simulator(scenario, workers)

    @property
    def ticks(self) -> int:
        return self._simulator.ticks

    def play(
        self, players: Driver, trials: Array, opponents: Sequence[Driver] = (), activity: Array | None = None
    ) -> ScoredBouts:
        """The arguments are those of `Simulator.play`."""
        own, rival, _ = self._simulator.play(players, trials, opponents, activity=activity)
        if not self.function:
            return ScoredBouts(own, rival, self._measure(own))
        frames = self._scenario.rules.max_ticks + 1
        batch = Results(own, rival, lambda: self._simulator.play(players, trials, opponents, frames=frames).paths)
        return ScoredBouts(own, rival, checked_fitness(self.function, batch))

    def test(self, players: Sequence[Driver], seed: int, trials: int) -> dict[str, Any]:
        player, *opponents = players
        own, rival, fitness = self.play(player, trial_seeds(trials, seed, "test"), opponents)
        figures: dict[str, Any] = {"fitness": float(self._measure(own).mean()), **behaviour(own)}
        if self.function:
            figures["custom_fitness"] = float(fitness.mean())
        figures["lights_error"] = float(own["lights"].std() / np.sqrt(trials))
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
