"""What all problems with episodes share: their trials, their validation, and the choice of their champion."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from ....agents import Brain, Driver
from ....neat import Generation, Genome, Genomes
from ....neat.jit.compile import Array
from ....simulator import trial_seeds
from ..base import Problem, RunOptions
from ..evaluator import Evaluator, Rivals, RunContext, StoredChampion, Validation
from ..fitness_function import BoutFitness
from ..robots import ChampionSettings, RobotRunOptions
from ..scorer import Scorer
from ..search_refiner import SearchRefiner, TrialCounts
from .runner import Episode, EpisodeRunner

FEW_TRIALS = {"validation_trials": 10, "finalists": 8, "final_trials": 30, "test_trials": 100}
"""An episode in Python costs about a hundred times as much as a bout, so a champion plays fewer."""
_REFINING_TRIALS = TrialCounts(precise=100, screening=10, search=3)


class EpisodeProblem(Problem):
    """With `has_trials`, an episode depends on its seed. Without, each genome plays a single one."""

    has_trials = True
    run_options: ClassVar[type[RunOptions]] = RobotRunOptions
    config_defaults: ClassVar[dict[str, dict[str, Any]]] = {"champion": FEW_TRIALS}

    @abstractmethod
    def episode(self, genome: Genome, seed: int) -> Episode: ...

    @property
    def fitness_range(self) -> tuple[float, float]:
        return -math.inf, math.inf

    @property
    def has_own_fitness(self) -> bool:
        return True

    def scorer(self, workers: int | None = None, function: BoutFitness | None = None) -> "EpisodeScorer":
        self._refuse_function(function)
        return EpisodeScorer(self, workers)

    def evaluator(self, run: RunContext) -> Evaluator:
        return _TrialEvaluator(self, run)


class EpisodeScorer(Scorer):
    def __init__(self, problem: EpisodeProblem, workers: int | None) -> None:
        self._runner, self._has_trials = EpisodeRunner(problem, workers), problem.has_trials

    @property
    def ticks(self) -> int:
        return self._runner.steps

    def play(self, genomes: Genomes, trials: Array, activity: Array | None = None) -> Array:
        """The fitness of each genome in each trial, as (genomes, trials)."""
        return self._runner.play(genomes, trials if self._has_trials else trials[:1], activity)

    def test(self, players: Sequence[Driver], seed: int, trials: int) -> dict[str, Any]:
        (player,), steps_before = players, self.ticks
        assert isinstance(player, Brain) and isinstance(player.genome, Genome)
        fitness = self.play(Genomes.of([player.genome]), trial_seeds(trials, seed, "test"))
        return {
            "fitness": float(fitness.mean()),
            "fitness_error": float(fitness.std() / math.sqrt(fitness.size)) if self._has_trials else None,
            "ticks": (self.ticks - steps_before) / fitness.size or None,
        }

    def refiner(self, genome: Genome, seed: int) -> SearchRefiner:
        def fitness(genomes: Genomes, trials: Array, activity: Array | None) -> Array:
            return self.play(genomes, trials, activity).mean(axis=1, keepdims=True)

        return SearchRefiner(fitness, seed, _REFINING_TRIALS)


class _TrialEvaluator(Evaluator):
    """Training, validation, the final and the test each have episodes of their own."""

    def __init__(self, problem: EpisodeProblem, run: RunContext) -> None:
        self._episodes, self._trials = problem.scorer(run.workers, run.function), problem.fitness.trials
        super().__init__(self._episodes, run)
        self._settings: ChampionSettings = run.options.champion

    @property
    def test_trials(self) -> int:
        return self._settings.test_trials

    def score(self, generation: int, genomes: Genomes, rivals: Rivals | None, activity: Array | None) -> Array:
        return self._episodes.play(genomes, trial_seeds(self._trials, self.run.seed, "training", generation), activity)

    def _means(self, genomes: Sequence[Genome], trials: int, purpose: str) -> Array:
        return self._episodes.play(Genomes.of(genomes), trial_seeds(trials, self.run.seed, purpose)).mean(axis=1)

    def validate(self, generation: Generation, rivals: Rivals | None) -> Validation:
        candidates = self.candidates_of(generation)
        scores = self._means(candidates, self._settings.validation_trials, "validation")
        best = float(scores.max())
        return Validation(candidates[int(scores.argmax())], best, {"validation_fitness": best})

    def repeats_validation(self, generation: int) -> bool:
        archive = self.run.archive
        (score,) = self._means([archive.best_of(generation).genome], self._settings.validation_trials, "validation")
        return math.isclose(score, archive.validation_score_of(generation), rel_tol=1e-6)

    def choose_champion(self, since: int) -> StoredChampion:
        trials = trial_seeds(self._settings.final_trials, self.run.seed, "final")
        return self.winner_of_final(self._settings.finalists, since, lambda each: self._episodes.play(each, trials))
