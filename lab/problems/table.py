"""Problems that are a table of inputs and the outputs wanted for them."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from ...agents import Brain, Driver
from ...neat import Examples, Genome, Genomes
from ...neat.genetics.activations import Activation
from ...neat.jit.compile import Array
from ...neat.pruning.minimize import ShrinkStep, shrink
from ...neat.tuning.freeze import Polisher
from ...neat.tuning.optimizers import Polished
from ..errors import InputError
from .base import Problem
from .evaluator import Evaluator, Rivals, RunContext
from .fitness_function import BoutFitness
from .scorer import Progress, Scorer


class TableProblem(Problem):
    """A subclass gives its name, its `purpose`, its `table`, and the names of the columns. Targets are from 0 to 1.

    With n targets, `squared_error` is n − Σ error², and `rmse` is 1 − √(Σ error² / n).
    """

    measures = ("squared_error", "rmse")
    table: ClassVar[Examples]
    columns: ClassVar[tuple[str, ...]]
    """The names of the inputs, then those of the outputs."""

    @property
    def examples(self) -> Examples:
        return self.table

    @property
    def input_names(self) -> tuple[str, ...]:
        return self.columns[: self.table.inputs.shape[1]]

    @property
    def output_names(self) -> tuple[str, ...]:
        return self.columns[self.table.inputs.shape[1] :]

    @property
    def fitness_range(self) -> tuple[float, float]:
        return 0.0, float(self.in_measure(np.array(0.0)))

    def lowest_fitness(self, output_activation: Activation) -> float:
        """Only a sigmoid is never more than 1 away from a target."""
        return 0.0 if output_activation == "sigmoid" else -math.inf

    def in_measure(self, fitness: Array) -> Array:
        """From the fitness of `Examples`, which is −Σ error², to that of `fitness.measure`."""
        count = self.table.targets.size
        return count + fitness if self.fitness.measure == "squared_error" else 1 - np.sqrt(-fitness / count)

    def from_measure(self, fitness: float) -> float:
        """The reverse, a hair higher so that rounding cannot leave a target just unmet."""
        count = self.table.targets.size
        if self.fitness.measure == "squared_error":
            return fitness - count + 1e-12
        return -count * float(np.square(max(1 - fitness, 0))) + 1e-12

    def scorer(self, workers: int | None = None, function: BoutFitness | None = None) -> Scorer:
        if function:
            raise InputError(f"a fitness function scores a robot's bouts, and the problem {self.problem} has none")
        return _TableScorer(self)

    def evaluator(self, run: RunContext) -> Evaluator:
        return _TableEvaluator(self, run)


class _TableScorer(Scorer):
    def __init__(self, problem: TableProblem) -> None:
        self._problem, self._table = problem, problem.table

    def test(self, players: Sequence[Driver], seed: int, trials: int) -> dict[str, Any]:
        (player,) = players
        assert isinstance(player, Brain) and isinstance(player.genome, Genome)
        return {"fitness": float(self._problem.in_measure(self._table.examine(player.genome))[0])}

    def polish(self, genome: Genome, steps: int, seed: int, progress: Progress | None) -> tuple[Genome, int]:
        polished = self._table.polish(genome, steps)
        return polished.genome, polished.evaluations

    def shrink(self, genome: Genome, seed: int, floor_for: Callable[[Array], Array]) -> Iterator[ShrinkStep]:
        def table_floor(fitness: Array) -> Array:
            return np.array([self._problem.from_measure(floor_for(self._problem.in_measure(fitness))[0])])

        for step in shrink(genome, self._table, table_floor):
            yield step._replace(fitness=float(self._problem.in_measure(np.array(step.fitness))))


class _TableEvaluator(Evaluator):
    def __init__(self, problem: TableProblem, run: RunContext) -> None:
        super().__init__(problem.scorer(run.workers, run.function), run)
        self._problem = problem

    def score(self, generation: int, genomes: Genomes, rivals: Rivals | None, activity: Array | None) -> Array:
        return self._problem.in_measure(self._problem.table.screen(genomes, activity))[:, None]

    def polisher(self, fitness: Array) -> Polisher | None:
        problem = self._problem
        target = problem.fitness.target if self.run.stop_when_solved else None
        if target is not None and fitness.max() >= target:
            return None

        def polish(genome: Genome, steps: int, limit: float) -> Polished:
            polished = problem.table.polish(
                genome, steps, math.inf if target is None else problem.from_measure(target), limit
            )
            return polished._replace(fitness=float(problem.in_measure(np.array(polished.fitness))))

        return polish
