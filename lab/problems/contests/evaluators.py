"""Scoring the two populations of a contest, and choosing their champions."""

import itertools
from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np

from ....agents import Brain, Driver
from ....neat import Generation, Genome, Genomes
from ....neat.jit.compile import Array
from ....neat.jit.random import derive_seed
from ....simulator import trial_seeds
from ..bout_scorer import BoutScorer, ScoredBouts
from ..evaluator import Evaluator, Rivals, RunContext, StoredChampion, Validation
from ..metrics import behaviour, points, success
from ..robots import RobotEvaluator, RobotProblem
from ..scorer import Progress

_PLAY_OFF_TRIALS = 96
_BEHAVIOUR = ("lights", "spinning", "idle", "forced_stalls")


class ContestEvaluator(RobotEvaluator):
    """For equal sides, where one of these serves both populations, and the run has one champion."""

    def _rival_brain(self, genome: Genome) -> Brain:
        return self.problem.brain(genome)

    def score(self, generation: int, genomes: Genomes, rivals: Rivals | None, activity: Array | None) -> Array:
        opponents: list[Driver] = [self._rival_brain(genome) for genome in self._opponents(generation, rivals)]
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

    def _best_of(self, generation: Generation, rivals: Rivals | None) -> Genome:
        if len(self.candidates_of(generation)) == 1:
            return generation.best
        # The champion enters the hall of fame, so the scripted drivers must have no say in its choice.
        opponents = [self._rival_brain(each) for each in self._opponents(generation.number, rivals)]
        layouts = max(1, _PLAY_OFF_TRIALS // (2 * len(opponents)))
        trials = self._trials(2 * layouts, len(opponents), "averaging", generation.number)
        return self.best_or_average(generation, trials, opponents)[0]

    def validate(self, generation: Generation, rivals: Rivals | None) -> Validation:
        genome = self._best_of(generation, rivals)
        drivers, brain, trials = self.problem.reference_drivers, self.problem.brain(genome), self.validation_trials
        bouts = self.bouts.play(brain, trials, drivers)
        score = float(bouts.fitness.reshape(len(drivers), -1)[drivers.index(self.problem.fitness.yardstick)].mean())
        shares = points(self.bouts.results(bouts, brain, trials, drivers).reshape(len(drivers), -1)).tolist()
        metrics = behaviour(bouts.own)
        columns = {f"vs_{name}": share for name, share in zip(drivers, shares, strict=True)}
        columns |= {name: metrics[name] for name in _BEHAVIOUR}
        return Validation(genome, score, columns)

    def _final_generations(self, since: int) -> list[int]:
        """They are denser towards the end, where the strongest champion is likely to be."""
        last = self.run.archive.last_generation()
        ages = np.linspace(0, 1, max(1, self.settings.finalists // 2)) ** 2 * (last - since)
        return sorted({last - round(age) for age in ages}, reverse=True)

    def choose_champion(self, since: int) -> StoredChampion:
        generations = self._final_generations(since)
        finalists = [self.run.archive.best_of(generation, side) for generation in generations for side in (0, 1)]
        trials = trial_seeds(self.settings.final_trials, self.run.seed, "final")
        matrix = cross_play(self.bouts, [self.problem.brain(entry.genome) for entry in finalists], trials)
        return finalists[int(matrix.sum(axis=1).argmax())]

    def champion_of(self, generation: int) -> StoredChampion:
        """The winner of a play-off between the two populations' champions."""
        both = [self.run.archive.best_of(generation, population) for population in (0, 1)]
        trials = trial_seeds(_PLAY_OFF_TRIALS, self.run.seed, "play-off")
        matrix = cross_play(self.bouts, [self.problem.brain(each.genome) for each in both], trials)
        return both[int(matrix[1, 0] > 0.5)]


class SideEvaluator(ContestEvaluator):
    """For one population of a contest with unequal sides. Its `problem` is the contest as that population sees it."""

    def __init__(self, problem: RobotProblem, run: RunContext, first: "SideEvaluator | None" = None) -> None:
        super().__init__(problem, run)
        self._population = int(first is not None)
        self._other = first or SideEvaluator(problem.task_of(1), run, self)

    @property
    def sides(self) -> Sequence[Evaluator]:
        return (self._other, self) if self._population else (self, self._other)

    def _rival_brain(self, genome: Genome) -> Brain:
        return self._other.problem.brain(genome)

    def validate(self, generation: Generation, rivals: Rivals | None) -> Validation:
        genome = self._best_of(generation, rivals)
        bouts = self.bouts.play(self.problem.brain(genome), self.validation_trials, [self.problem.fitness.yardstick])
        score, metrics = float(bouts.fitness.mean()), behaviour(bouts.own)
        columns = {"validation_fitness": score} | {name: metrics[name] for name in _BEHAVIOUR}
        return Validation(genome, score, columns | success(self.problem, bouts.own))

    def choose_champion(self, since: int) -> StoredChampion:
        """The finalist with the highest mean fitness against the other side's finalists."""
        finalists, rivals = (
            [self.run.archive.best_of(generation, population) for generation in self._final_generations(since)]
            for population in (self._population, 1 - self._population)
        )
        brain = self.problem.brain(Genomes.of([each.genome for each in finalists]))
        trials = trial_seeds(self.settings.final_trials, self.run.seed, "final")
        fitness = self.bouts.play(brain, trials, [self._rival_brain(each.genome) for each in rivals]).fitness
        return finalists[int(fitness.mean(axis=1).argmax())]

    def champion_of(self, generation: int) -> StoredChampion:
        return self.run.archive.best_of(generation, self._population)


def bouts_against(
    scorer: BoutScorer, brains: Sequence[Brain], rivals: Sequence[Brain], trials: Array
) -> Iterator[ScoredBouts]:
    """The bouts of all the brains against each rival in turn."""
    batches = _batches(brains)
    for rival in rivals:
        played = [scorer.play(batch, trials, [rival]) for batch in batches]
        yield ScoredBouts(*map(np.vstack, zip(*played, strict=True)))


def cross_play(scorer: BoutScorer, brains: Sequence[Brain], trials: Array, progress: Progress | None = None) -> Array:
    matrix = np.full((len(brains), len(brains)), 0.5)
    for index in range(len(brains) - 1):
        later = _batches(brains[index + 1 :])
        shares = np.concatenate([_points_against(scorer, batch, brains[index], trials) for batch in later])
        matrix[index + 1 :, index], matrix[index, index + 1 :] = shares, 1 - shares
        if progress:
            progress(1 - (1 - (index + 1) / (len(brains) - 1)) ** 2)
    return matrix


def _batches(brains: Sequence[Brain]) -> list[Brain]:
    """Neighbours with equal sensors are joined, since they can play together."""
    groups = itertools.groupby(brains, lambda brain: (brain.sensors, brain.genome.shape))
    return [Brain(Genomes.of([cast(Genome, brain.genome) for brain in group]), key[0]) for key, group in groups]


def _points_against(scorer: BoutScorer, batch: Brain, opponent: Brain, trials: Array) -> Array:
    return points(scorer.results(scorer.play(batch, trials, [opponent]), batch, trials, [opponent], by_function=True))
