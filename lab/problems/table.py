"""Problems that are a table of inputs and the outputs wanted for them."""

import math
from collections.abc import Callable, Iterator
from typing import ClassVar, Self

import numpy as np
from pydantic import model_validator

from ...neat import Examples, Genome, Genomes, plugins
from ...neat.genetics.activations import Activation
from ...neat.jit.compile import Array
from ...neat.pruning.minimize import ShrinkStep, shrink
from ...neat.tuning.freeze import Polisher
from ...neat.tuning.optimizers import Polished
from .base import Problem, generated_problem
from .evaluator import DirectEvaluator, Evaluator, RunContext
from .fitness_function import BoutFitness
from .scorer import DirectScorer, Progress


class TableProblem(Problem):
    """A problem that is a table of inputs and the outputs wanted for them, such as XOR. Wanted outputs are from 0 to 1.

    With n wanted outputs in the whole table, the measure `squared_error` is n − Σ error², and `rmse` is 1 − √(Σ error²
    ÷ n). Defining a subclass in a plug-in file adds a problem, as `lab.problem` does with a `neat.Examples`. A config
    with `problem: and` then runs this one:

    ```python
    class And(lab.TableProblem):
        problem: str = "and"

        columns = ("a", "b", "a and b")
        table = neat.Examples([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
    ```
    """

    measures = ("squared_error", "rmse")
    table: ClassVar[Examples]
    """The rows of inputs, and the outputs wanted for each row."""
    columns: ClassVar[tuple[str, ...]]
    """The names of the inputs, then those of the outputs."""

    @model_validator(mode="after")
    def _names_every_column(self) -> Self:
        count = self.table.inputs.shape[1] + self.table.targets.shape[1]
        if len(self.columns) != count:
            raise ValueError(f"problem: the table of {self.problem} has {count} columns, but {len(self.columns)} names")
        return self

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
        """A sigmoid's output is never more than 1 away from a target. Other outputs can be any distance away."""
        return 0.0 if output_activation == "sigmoid" else -math.inf

    def in_measure(self, fitness: Array) -> Array:
        """Converts the fitness that `Examples` gives, which is −Σ error², to that of `fitness.measure`."""
        count = self.table.targets.size
        return count + fitness if self.fitness.measure == "squared_error" else 1 - np.sqrt(-fitness / count)

    def from_measure(self, fitness: float) -> float:
        """The reverse of `in_measure`. It adds 1e-12, so that rounding cannot leave a target just unmet."""
        count = self.table.targets.size
        if self.fitness.measure == "squared_error":
            return fitness - count + 1e-12
        return -count * float(np.square(max(1 - fitness, 0))) + 1e-12

    def score(self, genomes: Genomes, activity: Array | None) -> Array:
        with plugins.find("problem", self.problem).guard():
            return self.in_measure(self.table.screen(genomes, activity))

    def scorer(self, workers: int | None = None, function: BoutFitness | None = None) -> DirectScorer:
        self._refuse_function(function)
        return _TableScorer(self)

    def evaluator(self, run: RunContext) -> Evaluator:
        return _TableEvaluator(self, run)


class _TableScorer(DirectScorer):
    """A table has exact gradients, which improve weights far faster than a search does."""

    def __init__(self, problem: TableProblem) -> None:
        super().__init__(problem.score)
        self._problem, self._table = problem, problem.table

    def polish(self, genome: Genome, steps: int, seed: int, progress: Progress | None) -> tuple[Genome, int]:
        polished = self._table.polish(genome, steps)
        return polished.genome, polished.evaluations

    def shrink(self, genome: Genome, seed: int, floor_for: Callable[[Array], Array]) -> Iterator[ShrinkStep]:
        def table_floor(fitness: Array) -> Array:
            return np.array([self._problem.from_measure(floor_for(self._problem.in_measure(fitness))[0])])

        for step in shrink(genome, self._table, table_floor):
            yield step._replace(fitness=float(self._problem.in_measure(np.array(step.fitness))))


class _TableEvaluator(DirectEvaluator):
    def __init__(self, problem: TableProblem, run: RunContext) -> None:
        super().__init__(problem.scorer(run.workers, run.function), run)
        self._problem = problem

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


class _ExamplesProblem(TableProblem):
    is_generated = True


def examples_problem(plugin: plugins.Plugin) -> type[Problem]:
    """The problem for a plug-in that is a `neat.Examples`."""
    problem = generated_problem(_ExamplesProblem, plugin.name)
    problem.table, problem.columns = plugin.code, plugin.options["inputs"] + plugin.options["outputs"]
    if problem.table.targets.min() < 0 or problem.table.targets.max() > 1:
        problem.config_defaults = {"network": {"output_activation": "identity"}}
    return problem
