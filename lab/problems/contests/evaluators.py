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
from ..evaluator import Evaluator, Rivals, RunContext, StoredChampion, Validation, less_price_of_size
from ..metrics import behaviour, points, success
from ..robots import RobotEvaluator, RobotProblem
from ..scorer import Progress

_PLAY_OFF_TRIALS = 96
_CANDIDATES_FOR_A_PLACE, _SCREENING_TRIALS = 3, 8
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
        # The last generation's champion is among the leaders already.
        places = min(settings.hall_of_fame, generation - 2)
        earlier = self._hall_of_fame(generation, rivals.population, places) if places > 0 else []
        return rivals.leaders[: settings.species_champions] + earlier

    def _hall_of_fame(self, generation: int, population: int, places: int) -> list[Genome]:
        """One from each equal part of the run so far, so that chance leaves no part out."""
        ends = [place * (generation - 2) // places for place in range(places + 1)]
        return self._one_from_each(ends, generation, population)

    def _one_from_each(self, ends: list[int], generation: int, population: int) -> list[Genome]:
        """A random champion from each span of generations. A span begins after one of the `ends`, and has the next."""
        drawn = (
            first + 1 + derive_seed(self.run.seed, "hall of fame", generation, place) % (end - first)
            for place, (first, end) in enumerate(itertools.pairwise(ends))
        )
        return [self.run.archive.best_of(each, population).genome for each in drawn]

    def _best_of(self, generation: Generation, rivals: Rivals | None) -> Genome:
        if len(candidates := self.candidates_of(generation)) == 1:
            return candidates[0]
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
        return self._winner(finalists, matrix.sum(axis=1))

    def _winner(self, finalists: list[StoredChampion], scores: Array) -> StoredChampion:
        if self.run.search.algorithm == "auto":
            links = np.array([each.genome.link_count for each in finalists])
            scores = less_price_of_size(scores, links, float(np.ptp(scores)))
        return finalists[int(scores.argmax())]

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

    def _hall_of_fame(self, generation: int, population: int, places: int) -> list[Genome]:
        """Those of some candidates against which this side's champion has the most varied results.

        One side often runs far ahead, and nothing is learnt from an opponent that is never beaten, or always.
        """
        ends = [0, *_ever_further_apart(generation - 2, _CANDIDATES_FOR_A_PLACE * places)]
        candidates = self._one_from_each(ends, generation, population)
        champion = self.problem.brain(self.run.archive.best_of(generation - 1, self._population).genome)
        trials = self._trials(_SCREENING_TRIALS, len(candidates), "screening", generation)
        fitness = self.bouts.play(champion, trials, [self._rival_brain(each) for each in candidates]).fitness
        variety = fitness.reshape(len(candidates), -1).std(axis=1)
        return [candidates[index] for index in np.argsort(-variety, kind="stable")[:places]]

    def validate(self, generation: Generation, rivals: Rivals | None) -> Validation:
        genome = self._best_of(generation, rivals)
        bouts = self.bouts.play(self.problem.brain(genome), self.validation_trials, [self.problem.fitness.yardstick])
        score, metrics = float(bouts.fitness.mean()), behaviour(bouts.own)
        columns = {"validation_fitness": score} | {name: metrics[name] for name in _BEHAVIOUR}
        return Validation(genome, score, columns | success(self.problem, bouts.own))

    def choose_champion(self, since: int) -> StoredChampion:
        """The finalist with the highest mean fitness against the other side's champions, both early and late."""
        late, best_of = self._final_generations(since), self.run.archive.best_of
        early = [since - 1 + each for each in _ever_further_apart(late[0] - since + 1, len(late))]
        finalists = [best_of(generation, self._population) for generation in late]
        rivals = [best_of(generation, 1 - self._population) for generation in sorted({*early, *late})]
        brain = self.problem.brain(Genomes.of([each.genome for each in finalists]))
        trials = trial_seeds(self.settings.final_trials, self.run.seed, "final")
        fitness = self.bouts.play(brain, trials, [self._rival_brain(each.genome) for each in rivals]).fitness
        return self._winner(finalists, fitness.mean(axis=1))

    def champion_of(self, generation: int) -> StoredChampion:
        return self.run.archive.best_of(generation, self._population)


def _ever_further_apart(last: int, count: int) -> list[int]:
    """Up to `count` generations, like 2, 4, 8, that end with `last`. Behaviour changes fastest early in a run."""
    generations = [0]
    while generations[-1] < last:
        generations.append(max(generations[-1] + 1, round(last ** (len(generations) / count))))
    return generations[1:]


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
