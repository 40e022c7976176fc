"""Two robots from two populations that evolve against each other."""

import itertools
from collections.abc import Sequence
from typing import Annotated, ClassVar, cast

import numpy as np
from pydantic import Field

from ....agents import Brain, Driver
from ....neat import Generation, Genome, Genomes, plugins
from ....neat.jit.compile import Array
from ....neat.jit.random import derive_seed
from ....neat.sections import Section
from ....simulator import trial_seeds
from ..base import RunOptions
from ..bout_scorer import BoutScorer
from ..evaluator import Evaluator, Rivals, RunContext, StoredChampion, Validation
from ..fitness_function import BoutFitness
from ..metrics import behaviour, points
from ..robots import RobotEvaluator, RobotProblem, RobotRunOptions
from ..scorer import Progress
from ..settings import DriverName
from .approach import approach

_PLAY_OFF_TRIALS = 96
_TACTICS_TRIALS = 1000


class Opponents(Section):
    """Whom each genome plays in a contest. Its opponents come from the other population, apart from any `drivers`."""

    species_champions: Annotated[int, Field(ge=1, le=100)] = 1
    """Each genome plays the best genome of each of this many species of the other population, as they were in the last
    generation. The species with the fittest genomes are taken first. At 1, it plays only the fittest genome."""
    hall_of_fame: Annotated[int, Field(ge=0, le=100)] = 0
    """Each genome also plays this many of the other population's champions from earlier generations. This keeps a
    population from forgetting how to beat old strategies. The run so far is cut into this many equal parts, and every
    generation draws one champion at random from each. Early generations have fewer.
    """
    drivers: Annotated[tuple[DriverName, ...], Field(max_length=100)] = ()
    """Each genome also plays each of these drivers, which are scripted ones or plug-ins. Use this to evolve against a
    rival of your own."""


class ContestRunOptions(RobotRunOptions):
    opponents: Opponents = Field(default_factory=Opponents)
    """Whom each genome plays in a contest."""

    @property
    def opponent_count(self) -> int:
        return self.opponents.species_champions + self.opponents.hall_of_fame + len(self.opponents.drivers)

    @property
    def used_plugins(self) -> list[plugins.Plugin]:
        return plugins.of_users("driver", *self.opponents.drivers)


class Contest(RobotProblem):
    """A task for two robots in one arena. Two populations evolve, and each is scored in bouts against the other.

    It has the sections `arena`, `robot`, `rules` and `fitness` of a config. `lab.load_config("duel").task` gives one.
    """

    problem: str = "contest"

    measures = ("survival", "lights", "share", "wins")
    populations = 2
    run_options: ClassVar[type[RunOptions]] = ContestRunOptions

    @property
    def default_opponent(self) -> str:
        return self.fitness.yardstick

    def evaluator(self, run: RunContext) -> Evaluator:
        return _ContestEvaluator(self, run)

    def tactics(self, players: Sequence[Driver], seed: int, trials: int) -> dict[str, float]:
        if self.rules.on_contact != "fight":
            return {}
        return approach(self, players, trial_seeds(min(trials, _TACTICS_TRIALS), seed, "test"))

    def cross_play(
        self,
        brains: Sequence[Brain],
        trials: Array,
        workers: int | None,
        function: BoutFitness | None = None,
        progress: Progress | None = None,
    ) -> Array:
        return _cross_play(self.scorer(workers, function), brains, trials, progress)


class _ContestEvaluator(RobotEvaluator):
    def score(self, generation: int, genomes: Genomes, rivals: Rivals | None, activity: Array | None) -> Array:
        opponents: list[Driver] = [self.problem.brain(genome) for genome in self._opponents(generation, rivals)]
        opponents += self.run.options.opponents.drivers
        trials = self._trials(self.problem.fitness.trials, len(opponents), "training", generation)
        return self.bouts.play(self.problem.brain(genomes), trials, opponents, activity).fitness

    def _trials(self, count: int, opponents: int, purpose: str, generation: int) -> Array:
        """Each opponent is met on layouts of its own, so that a genome is scored on many."""
        return np.array([trial_seeds(count, self.run.seed, purpose, generation, at) for at in range(opponents)])

    def _opponents(self, generation: int, rivals: Rivals | None) -> list[Genome]:
        assert rivals
        settings = self.run.options.opponents
        opponents = rivals.leaders[: settings.species_champions]
        # The last generation's champion is among the leaders already.
        earlier = generation - 2
        places = min(settings.hall_of_fame, earlier)
        for place in range(places):
            # One from each equal part of the run so far, so that chance leaves no part out.
            first, end = place * earlier // places, (place + 1) * earlier // places
            drawn = first + derive_seed(self.run.seed, "hall of fame", generation, place) % (end - first)
            opponents.append(self.run.archive.best_of(1 + drawn, rivals.population).genome)
        return opponents

    def validate(self, generation: Generation, rivals: Rivals | None) -> Validation:
        genome = generation.best
        if len(self.candidates_of(generation)) > 1:
            # The champion enters the hall of fame, so the scripted drivers must have no say in its choice.
            opponents = [self.problem.brain(each) for each in self._opponents(generation.number, rivals)]
            layouts = max(1, _PLAY_OFF_TRIALS // (2 * len(opponents)))
            trials = self._trials(2 * layouts, len(opponents), "averaging", generation.number)
            genome, _ = self.best_or_average(generation, trials, opponents)
        drivers, brain, trials = self.problem.reference_drivers, self.problem.brain(genome), self.validation_trials
        bouts = self.bouts.play(brain, trials, drivers)
        score = float(bouts.fitness.reshape(len(drivers), -1)[drivers.index(self.problem.fitness.yardstick)].mean())
        shares = points(self.bouts.results(bouts, brain, trials, drivers).reshape(len(drivers), -1)).tolist()
        metrics = behaviour(bouts.own)
        columns = {f"vs_{name}": share for name, share in zip(drivers, shares, strict=True)}
        columns |= {name: metrics[name] for name in ("lights", "spinning", "idle", "forced_stalls")}
        return Validation(genome, score, columns)

    def choose_champion(self, since: int) -> StoredChampion:
        settings, last = self.settings, self.run.archive.last_generation()
        # Denser towards the end, where the strongest is likely to be.
        ages = np.linspace(0, 1, max(1, settings.finalists // 2)) ** 2 * (last - since)
        generations = sorted({last - round(age) for age in ages}, reverse=True)
        finalists = [self.run.archive.best_of(generation, side) for generation in generations for side in (0, 1)]
        trials = trial_seeds(settings.final_trials, self.run.seed, "final")
        matrix = _cross_play(self.bouts, [self.problem.brain(entry.genome) for entry in finalists], trials)
        return finalists[int(matrix.sum(axis=1).argmax())]

    def champion_of(self, generation: int) -> StoredChampion:
        """The winner of a play-off between the two populations' champions."""
        both = [self.run.archive.best_of(generation, population) for population in (0, 1)]
        trials = trial_seeds(_PLAY_OFF_TRIALS, self.run.seed, "play-off")
        matrix = _cross_play(self.bouts, [self.problem.brain(each.genome) for each in both], trials)
        return both[int(matrix[1, 0] > 0.5)]


def _cross_play(scorer: BoutScorer, brains: Sequence[Brain], trials: Array, progress: Progress | None = None) -> Array:
    matrix = np.full((len(brains), len(brains)), 0.5)
    for index in range(len(brains) - 1):
        batches = itertools.groupby(brains[index + 1 :], lambda brain: brain.sensors)
        shares = np.concatenate([_points_against(scorer, list(batch), brains[index], trials) for _, batch in batches])
        matrix[index + 1 :, index], matrix[index, index + 1 :] = shares, 1 - shares
        if progress:
            progress(1 - (1 - (index + 1) / (len(brains) - 1)) ** 2)
    return matrix


def _points_against(scorer: BoutScorer, players: list[Brain], opponent: Brain, trials: Array) -> Array:
    """The players have equal sensors."""
    batch = Brain(Genomes.of([cast(Genome, player.genome) for player in players]), players[0].sensors)
    return points(scorer.results(scorer.play(batch, trials, [opponent]), batch, trials, [opponent], by_function=True))
