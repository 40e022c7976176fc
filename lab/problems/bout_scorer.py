"""Playing bouts and giving each a fitness, by the task's measure or by a user's function."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from ...agents import Brain, Driver
from ...neat import Genome, Genomes
from ...neat.jit.compile import Array
from ...simulator import Measures, Scenario, Simulator, trial_seeds
from .fitness_function import BoutFitness, Results, checked_fitness
from .metrics import behaviour, success
from .scorer import Scorer
from .search_refiner import NO_CHANCE, SearchRefiner

_TRIALS_FOR_CHANCE = 512


class ScoredBouts(NamedTuple):
    """Each array has the shape (players, bouts)."""

    own: Array
    rival: Array
    fitness: Array


class RobotTask(Protocol):
    """What a scorer needs of a problem with robots."""

    @property
    def scenario(self) -> Scenario: ...

    @property
    def default_opponent(self) -> str | None: ...

    @property
    def has_own_fitness(self) -> bool: ...

    @property
    def side_names(self) -> tuple[str, str] | None: ...

    def fitness_of(self, results: Results) -> Array: ...

    def for_testing(self) -> "RobotTask": ...


class BoutScorer(Scorer):
    def __init__(self, task: RobotTask, workers: int | None, function: BoutFitness | None) -> None:
        self._task, self._scenario, self._measure, self.function = task, task.scenario, task.fitness_of, function
        self._simulator, self._workers = Simulator(task.scenario, workers), workers
        self._tester = None if (tested := task.for_testing()) is task else BoutScorer(tested, workers, function)
        """It plays the test trials, if those have arenas of their own."""

    def take_measures(self, measures: Measures) -> None:
        """These replace the scenario's own. Call it before any bout is played."""
        self._simulator = Simulator(self._scenario, self._workers, measures)

    @property
    def ticks(self) -> int:
        return self._simulator.ticks + (self._tester.ticks if self._tester else 0)

    def play(
        self, players: Driver, trials: Array, opponents: Sequence[Driver] = (), activity: Array | None = None
    ) -> ScoredBouts:
        """The arguments are those of `Simulator.play`."""
        self.last_results = results = self._results(players, trials, opponents, activity)
        fitness = checked_fitness(self.function, results) if self.function else self._measure(results)
        return ScoredBouts(results.own, results.rival, fitness)

    def results(
        self, bouts: ScoredBouts, players: Driver, trials: Array, opponents: Sequence[Driver], by_function: bool = False
    ) -> Array:
        """1, 0 or -1 for each win, draw or loss in `bouts`, which `play` gave for the same arguments.

        If the task has a fitness of the user's own, the fitter robot wins, and otherwise the rules decide. With
        `by_function`, so does the robot that the user's function scores higher. Unequal sides always go by the rules,
        since their fitness cannot be compared.
        """
        if self._task.side_names or not (self._task.has_own_fitness or (by_function and self.function)):
            return bouts.own["result"]
        # Trials come in pairs that differ only in who starts where, so these are the same bouts from the other seat.
        opposed = [self.play(each, trials ^ 1, [players]).fitness.reshape(len(bouts.own), -1) for each in opponents]
        return np.sign(bouts.fitness - np.hstack(opposed)).astype(np.int64)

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

        traces = (partial(record, trace) for trace in ("paths", "readings", "motors"))
        return Results(played.own, played.rival, *traces, members=played.members)

    def test(self, players: Sequence[Driver], seed: int, trials: int) -> dict[str, Any]:
        if self._tester:
            return self._tester.test(players, seed, trials)
        player, *opponents = players
        seeds = trial_seeds(trials, seed, "test")
        results = self._results(player, seeds, opponents)
        own, rival = results.own, results.rival
        fitness = selected_by = self._measure(results)
        figures: dict[str, Any] = {"fitness": float(fitness.mean()), **behaviour(own)}
        figures["fitness_error"] = float(fitness.std() / np.sqrt(trials))
        if self.function:
            selected_by = checked_fitness(self.function, results)
            figures["custom_fitness"] = float(selected_by.mean())
        figures["lights_error"] = float(own["lights"].std() / np.sqrt(trials))
        figures |= {"lights_in_arena": self._scenario.arena.food} | success(self._scenario, own)
        if opponents:
            (result,) = self.results(ScoredBouts(own, rival, selected_by), player, seeds, opponents)
            losses, draws, wins = np.bincount(result + 1, minlength=3).tolist()
            figures |= {"wins": wins, "draws": draws, "losses": losses}
            figures["opponent_lights"] = float(rival["lights"].mean())
        else:
            del figures["forced_stalls"]
        return figures

    def fitness_in(self, players: Sequence[Driver], trial: int) -> float:
        return float(self.play(players[0], np.array([trial]), players[1:]).fitness[0, 0])

    def typical_trial(self, players: Sequence[Driver], seed: int, trials: int) -> int:
        if self._tester:
            return self._tester.typical_trial(players, seed, trials)
        player, *opponents = players
        fitness = self.play(player, trial_seeds(trials, seed, "test"), opponents).fitness[0]
        return int(fitness.argsort(kind="stable")[trials // 2])

    def refiner(self, genome: Genome, seed: int) -> SearchRefiner:
        """In a contest, variants also play a champion, so as not to fit just the scripted opponent.

        That champion is the original, or if the sides are unequal, the other side's.
        """
        sensors, yardstick = self._scenario.robot.sensors, self._task.default_opponent
        champion = self.rival if self._task.side_names else Brain(genome, sensors)
        opponents: list[Driver] = [each for each in (yardstick, champion) if each] if yardstick else []

        def fitness(genomes: Genomes, trials: Array, activity: Array | None) -> Array:
            trials = trials.reshape(max(len(opponents), 1), -1)
            bouts = self.play(Brain(genomes, sensors), trials, opponents, activity)
            return bouts.fitness.reshape(len(genomes), len(trials), -1).mean(axis=2)

        if not opponents and self._has_no_chance(Brain(genome, sensors), seed):
            return SearchRefiner(fitness, seed, NO_CHANCE)
        return SearchRefiner(fitness, seed)

    def _has_no_chance(self, brain: Brain, seed: int) -> bool:
        """Whether a moving robot does exactly the same in many trials, so that one is as good as all."""
        own = self._simulator.play(brain, trial_seeds(_TRIALS_FOR_CHANCE, seed, "chance")).own[0]
        return bool(own["distance"][0] > 0 and (own == own[0]).all())
