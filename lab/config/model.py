"""Everything that decides a run: a search, a problem, and how long to go on."""

from functools import cache
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, create_model, model_validator

from ...neat import Settings
from ...neat.genetics.arrays import Shape
from ...neat.population import check_size
from ...neat.sections import PositiveCount, Section
from ..problems.base import PROBLEMS, Fitness, Problem, RunOptions, with_keys_of_all
from ..problems.evaluator import ChampionArchive, Evaluator, RunContext
from ..problems.fitness_function import BoutFitness
from ..problems.variants import ByProblem, fields_of
from .genome_data import GenomeData

Seed = Annotated[int, Field(ge=0, lt=2**63)]


class Change(Section):
    generation: PositiveCount
    """The first generation to be scored and bred with these settings."""
    set: dict[str, Any]


class Config(Settings, ByProblem):
    """The settings of a run. Beside those here, it has the keys of its problem, such as `arena` and `robot`."""

    fitness: Fitness = Field(default_factory=Fitness)
    preset: str | None = None
    """The preset that gives every setting which is left out."""
    seed: Seed | None = None
    """Equal settings and seed give equal results; null draws a new one."""
    generations: PositiveCount = 100
    """The run stops after this many."""
    stop_when_solved: bool = True
    """Stop sooner, once the champion reaches fitness.target on its test trials."""
    custom_fitness: bool = False
    """Selection goes by a Python function that is passed to lab.evolve and lab.resume."""
    ancestor: GenomeData | None = None
    """The first generation is this genome and its mutants, as `evolve --from` sets it; null starts afresh."""
    changes: tuple[Change, ...] = ()
    """Settings that change midway, each as {generation: N, set: {...}}."""

    @classmethod
    def variants(cls) -> dict[str, Any]:
        return {name: _config_for(problem) for name, problem in PROBLEMS.items()}

    @classmethod
    def with_all_keys(cls) -> type[BaseModel]:
        return _config_with_keys_of(tuple(PROBLEMS.values()))

    @classmethod
    def with_defaults(cls, data: dict[str, Any]) -> dict[str, Any]:
        return PROBLEMS[cls.model_fields["problem"].default].with_defaults(data)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        # A config has its problem's fields but not its validators, so the problem is validated here.
        problem = PROBLEMS[self.problem]
        task = problem.model_validate(self._values_for(problem))
        task.check_run_size(self.population, self._run_options)
        if self.species.grouping == "linked" and self.population > 10_000:
            raise ValueError("species.grouping: linked compares all pairs, so its population limit is 10,000")
        inputs, outputs, _ = shape = self.shape
        if self.ancestor and self.ancestor.built.shape != shape:
            raise ValueError("ancestor: its inputs, outputs or recurrence are not those of this config")
        if self.ancestor:
            check_size(self.population, inputs + len(self.ancestor.nodes), len(self.ancestor.links))
        else:
            check_size(self.population, inputs + outputs, inputs * outputs)
        return self

    @property
    def task(self) -> Problem:
        """The part of the config that a champion keeps: what is played, and how it is scored."""
        problem = PROBLEMS[self.problem]
        return problem.model_construct(**self._values_for(problem))

    @property
    def shape(self) -> Shape:
        task = self.task
        return Shape(len(task.input_names), len(task.output_names), self.network.recurrent)

    def evaluator(self, archive: ChampionArchive, workers: int | None, function: BoutFitness | None) -> Evaluator:
        """What scores a run with these settings. `archive` holds the champions of its generations."""
        run = RunContext(self.seed or 0, self, self._run_options, self.stop_when_solved, archive, workers, function)
        return self.task.evaluator(run)

    def cheapest(self) -> Self:
        """Returns a config whose first generation is very little work, but calls the same compiled code as this one."""
        tiny = {"population": 2, "changes": (), "fitness": self.fitness.model_copy(update={"trials": 1})}
        if self.freeze.plateau is not None or self.freeze.generation is not None:
            tiny["freeze"] = self.freeze.model_copy(update={"generation": 1, "steps": 1})
        return self.model_copy(update=tiny | self._run_options.cheapest())

    def as_data(self) -> dict[str, Any]:
        """As plain dicts, lists and numbers."""
        return self.model_dump(mode="json")

    @property
    def _run_options(self) -> RunOptions:
        options = PROBLEMS[self.problem].run_options
        return options.model_construct(**self._values_for(options))

    def _values_for(self, model: type[BaseModel]) -> dict[str, Any]:
        return {name: getattr(self, name) for name in model.model_fields}

    def __reduce__(self) -> tuple[Any, tuple[dict[str, Any]]]:
        """Its class is made at run time, so pickle could not find it by name."""
        return Config.model_validate, (self.as_data(),)


@cache
def _config_for(problem: type[Problem]) -> type[Config]:
    """The subclass of `Config` that has one problem's keys."""
    return create_model("Config", __base__=Config, **fields_of([problem, problem.run_options]))


@cache
def _config_with_keys_of(problems: tuple[type[Problem], ...]) -> type[BaseModel]:
    return with_keys_of_all(Config, [part for problem in problems for part in (problem, problem.run_options)])
