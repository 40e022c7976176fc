"""One robot, alone in its arena."""

import math
from typing import Self

from pydantic import model_validator

from ...neat import Generation, Genomes
from ...neat.jit.compile import Array
from ...simulator import trial_seeds
from .evaluator import Evaluator, Rivals, RunContext, StoredChampion, Validation
from .metrics import behaviour, success
from .robots import SHARE_MEASURES, RobotEvaluator, RobotProblem


class Solo(RobotProblem):
    """A task for one robot that is alone in its arena, such as light seeking.

    It has the sections `arena`, `robot`, `rules` and `fitness` of a config. `lab.load_config("maze").task` gives one.
    """

    problem: str = "solo"

    measures = ("survival", "lights", "share", *SHARE_MEASURES)

    @model_validator(mode="after")
    def _has_one_side(self) -> Self:
        if self.rival_robot or self.aim == "catch":
            key = "rival_robot" if self.rival_robot else "rules.on_contact"
            raise ValueError(f"{key}: this needs a second side; add `problem: contest`")
        return self

    def evaluator(self, run: RunContext) -> Evaluator:
        return _SoloEvaluator(self, run)


class _SoloEvaluator(RobotEvaluator):
    def score(self, generation: int, genomes: Genomes, rivals: Rivals | None, activity: Array | None) -> Array:
        trials = trial_seeds(self.problem.fitness.trials, self.run.seed, "training", generation)
        return self.bouts.play(self.problem.brain(genomes), trials, activity=activity).fitness

    def validate(self, generation: Generation, rivals: Rivals | None) -> Validation:
        genome, bouts = self.best_or_average(generation, self.validation_trials)
        score, metrics = float(bouts.fitness.mean()), behaviour(bouts.own)
        columns = {"validation_fitness": score} | {name: metrics[name] for name in ("lights", "spinning", "idle")}
        return Validation(genome, score, columns | success(self.problem, bouts.own))

    def repeats_validation(self, generation: int) -> bool:
        archive = self.run.archive
        bouts = self.bouts.play(self.problem.brain(archive.best_of(generation).genome), self.validation_trials)
        return math.isclose(bouts.fitness.mean(), archive.validation_score_of(generation), rel_tol=1e-6)

    def choose_champion(self, since: int) -> StoredChampion:
        trials = trial_seeds(self.settings.final_trials, self.run.seed, "final")
        return self.winner_of_final(
            self.settings.finalists, since, lambda genomes: self.bouts.play(self.problem.brain(genomes), trials).fitness
        )
