"""A user's problem that is one function of a genome."""

from typing import Any, ClassVar

import numpy as np

from ....neat import Genome, Genomes, plugins
from ....neat.jit.compile import Array
from ..base import Problem, RunOptions, generated_problem
from ..evaluator import DirectEvaluator, Evaluator, RunContext
from ..fitness_function import check_in_range
from ..scorer import DirectScorer
from .problem import EpisodeProblem
from .runner import Episode


class FunctionProblem(EpisodeProblem):
    """The base of a class that is made for one plug-in. Its function takes a genome and a `seed`."""

    is_generated = True

    @property
    def plugin(self) -> plugins.Plugin:
        return plugins.find("problem", self.problem)

    @property
    def input_names(self) -> tuple[str, ...]:
        return self.plugin.options["inputs"]

    @property
    def output_names(self) -> tuple[str, ...]:
        return self.plugin.options["outputs"]

    @property
    def fitness_range(self) -> tuple[float, float]:
        return self.plugin.options["range"]

    def episode(self, genome: Genome, seed: int) -> Episode:
        fitness = self.plugin.call(genome, shapes=((), (1,)), **{"seed": seed} if self.has_trials else {})
        check_in_range(self.plugin, fitness.ravel())
        return Episode(fitness.item())


class FixedFunctionProblem(FunctionProblem):
    """Its function takes no seed, so one call gives a genome's true fitness, and nothing has to be validated."""

    has_trials = False
    run_options: ClassVar[type[RunOptions]] = RunOptions
    config_defaults: ClassVar[dict[str, dict[str, Any]]] = {}

    def evaluator(self, run: RunContext) -> Evaluator:
        episodes, trial = self.scorer(run.workers, run.function), np.zeros(1, np.int64)

        def score(genomes: Genomes, activity: Array | None) -> Array:
            fitness = episodes.play(genomes, trial, activity)[:, 0]
            self._check_repeats(genomes[int(fitness.argmax())], fitness.max())
            return fitness

        return DirectEvaluator(DirectScorer(score), run)

    def _check_repeats(self, genome: Genome, fitness: float) -> None:
        """Otherwise the luckiest genome would become the champion, with a score that it cannot repeat."""
        if not np.isclose(again := self.episode(genome, 0).fitness, fitness, rtol=1e-9, atol=0):
            raise self.plugin.error(
                f"gave one genome first {fitness:g} and then {again:g}. If it involves chance, give it a parameter "
                "`seed`, and draw its random numbers from np.random.default_rng(seed)"
            )


def function_problem(plugin: plugins.Plugin) -> type[Problem]:
    return generated_problem(FunctionProblem if plugin.options["has_seed"] else FixedFunctionProblem, plugin.name)
