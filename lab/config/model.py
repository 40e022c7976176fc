"""Everything that decides a run: a search, a problem, and how long to go on."""

from functools import cache
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, create_model, model_validator

from ...neat import Settings, plugins
from ...neat.genetics.arrays import Shape
from ...neat.genetics.genome_data import GenomeData
from ...neat.population import check_size
from ...neat.sections import PositiveCount, Section
from ...neat.settings import without_classic_keys
from ..behaviours import behaviour_plugins, check_behaviours, measures_needed
from ..problems.base import PROBLEMS, Problem, RunOptions, with_keys_of_all
from ..problems.evaluator import ChampionArchive, Evaluator, RunContext
from ..problems.fitness_function import BoutFitness
from ..problems.settings import Fitness
from ..problems.variants import ByProblem, fields_of

Seed = Annotated[int, Field(ge=0, lt=2**63)]


class Change(Section):
    """Settings that take new values partway through a run."""

    generation: PositiveCount
    """The first generation to be scored and bred with these settings."""
    set: dict[str, Any]
    """The keys that change, with their new values."""


class Config(Settings, ByProblem):
    """All the settings of a run. `load_config` makes one, and it cannot be changed afterwards.

    Each key of a config file is an attribute, as in `config.pruning.strategy`. It has the keys below, those of
    `neat.Settings`, and those of its kind of problem. For robots these are `arena`, `robot`, `rules` and `champion`,
    and in a contest also `opponents`. For a copy with other values, call `load_config(config, overrides)`.
    """

    fitness: Fitness = Field(default_factory=Fitness)
    """How a genome is scored, and the score at which the task counts as solved."""
    preset: str | None = None
    """The name of a built-in config to start from, such as `maze`. It gives the value of every setting that this file
    leaves out. With null, those settings take their defaults.
    """
    seed: Seed | None = None
    """The number from which all of the run's random choices follow. The same settings with the same seed give exactly
    the same results. With null, a seed is picked at random and written into the run's `config.yaml`.
    """
    generations: PositiveCount = 100
    """The most generations that the run has. In each one, every genome is scored and a new population is bred."""
    stop_when_solved: bool = True
    """If true, the run ends early once its champion reaches `fitness.target` on its test trials. It has no effect when
    there is no target.
    """
    custom_fitness: bool = False
    """Whether genomes are scored by your own Python function instead of `fitness.measure`. `lab.evolve` sets this when
    you pass it `fitness=`. No file holds the function, so `lab.resume` must be given it again.
    """
    ancestor: GenomeData | None = None
    """A genome to start from. The first generation is then this genome and mutated copies of it.
    `neatarena evolve --from CHAMPION` fills this in. With null, the run starts from random networks with no hidden
    nodes.
    """
    changes: tuple[Change, ...] = ()
    """Settings that take new values partway through the run, listed in order of generation. For example,
    `[{generation: 50, set: {pruning.strategy: random}}]` switches to random pruning from generation 50 on.
    `neatarena resume RUN KEY=VALUE` adds to this list.
    """

    @classmethod
    def variants(cls) -> dict[str, Any]:
        return {name: _config_for(problem) for name, problem in PROBLEMS.items()}

    @classmethod
    def with_all_keys(cls) -> type[BaseModel]:
        return _config_with_keys_of(tuple(PROBLEMS.values()))

    @classmethod
    def with_defaults(cls, data: dict[str, Any]) -> dict[str, Any]:
        problem = PROBLEMS[cls.model_fields["problem"].default]
        sections = {name: data.get(name, {}) for name in problem.config_defaults}
        filled = {
            name: problem.config_defaults[name] | given for name, given in sections.items() if isinstance(given, dict)
        }
        return problem.with_defaults(data | filled)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        # A config has its problem's fields but not its validators, so the problem is validated here.
        problem = PROBLEMS[self.problem]
        task = problem.model_validate(self._values_for(problem))
        task.check_run_size(self.population, self._run_options)
        check_behaviours(self, task)
        if self.species.grouping == "linked" and self.population > 10_000:
            raise ValueError(
                "species.grouping: linked compares every pair of genomes, so population can be at most 10,000"
            )
        for population, ancestor in enumerate(self.ancestors):
            inputs, outputs, _ = shape = self.shape_of(population)
            if ancestor and ancestor.built.shape != shape:
                key = "rival_ancestor" if population and task.side_names else "ancestor"
                raise ValueError(f"{key}: its numbers of inputs and outputs, and `recurrent`, must match this config")
            if ancestor:
                check_size(self.population, inputs + len(ancestor.nodes), len(ancestor.links))
            else:
                check_size(self.population, inputs + outputs, inputs * outputs)
        return self

    @property
    def task(self) -> Problem:
        """The part of the config that a champion's file keeps: what the network must do, and how that is scored."""
        problem = PROBLEMS[self.problem]
        return problem.model_construct(**self._values_for(problem))

    @property
    def used_plugins(self) -> list[plugins.Plugin]:
        """The plug-ins that these settings name: those of the task, and any behaviour or schedule."""
        options = self._run_options.used_plugins + behaviour_plugins(self)
        return list(
            dict.fromkeys(self.task.used_plugins + options + plugins.of_users("schedule", self.pruning.strategy))
        )

    @property
    def shape(self) -> Shape:
        """A network's number of inputs, its number of outputs, and whether it is recurrent."""
        return self.shape_of(0)

    def shape_of(self, population: int) -> Shape:
        """Returns the `shape` of one population's networks. It differs only between the unequal sides of a contest."""
        task = self.task.task_of(population)
        return Shape(len(task.input_names), len(task.output_names), self.network.recurrent)

    @property
    def ancestors(self) -> list[GenomeData | None]:
        """The genome that each population starts from, if any."""
        task = self.task
        return [self.ancestor, vars(self)["rival_ancestor"]] if task.side_names else [self.ancestor] * task.populations

    def evaluator(self, archive: ChampionArchive, workers: int | None, function: BoutFitness | None) -> Evaluator:
        """Returns what scores the generations of a run with these settings.

        `archive` holds the champions of its generations, `workers` is a number of threads, and `function` is a user's
        fitness function or None.
        """
        run = RunContext(self.seed or 0, self, self._run_options, self.stop_when_solved, archive, workers, function)
        return self.task.evaluator(run._replace(measures=measures_needed(self)))

    def cheapest(self) -> Self:
        """Returns a config whose first generation is very little work, but calls the same compiled code as this one."""
        tiny = {"population": 2, "changes": (), "fitness": self.fitness.model_copy(update={"trials": 1})}
        if self.freeze.plateau is not None or self.freeze.generation is not None:
            tiny["freeze"] = self.freeze.model_copy(update={"generation": 1, "steps": 1})
        return self.model_copy(update=tiny | self._run_options.cheapest())

    def as_data(self) -> dict[str, Any]:
        """Returns the settings as plain dicts, lists, texts and numbers, ready for JSON or YAML.

        With the `auto` algorithm, the settings that only `classic` has are left out.
        """
        data = self.model_dump(mode="json")
        return without_classic_keys(data) if self.algorithm == "auto" else data

    def as_given(self) -> dict[str, Any]:
        """`as_data` without the defaults that depend on other settings, so that overrides can still change them."""
        data = self.as_data()
        if "algorithm" not in self.model_fields_set:
            del data["algorithm"]
        for name, section in (("network", self.network), ("pruning", self.pruning)):
            data[name] = {key: value for key, value in data[name].items() if key in section.model_fields_set}
        return data

    def _network_defaults(self) -> dict[str, Any]:
        return self.task.network_defaults

    @property
    def _run_options(self) -> RunOptions:
        options = PROBLEMS[self.problem].run_options
        return options.model_construct(**self._values_for(options))

    def _values_for(self, model: type[BaseModel]) -> dict[str, Any]:
        return {name: getattr(self, name) for name in model.model_fields}

    def __reduce__(self) -> tuple[Any, tuple[dict[str, Any]]]:
        """Its class is made at run time, so pickle could not find it by name."""
        return Config.model_validate, (self.as_given(),)


@cache
def _config_for(problem: type[Problem]) -> type[Config]:
    """The subclass of `Config` that has one problem's keys."""
    return create_model("Config", __base__=Config, **fields_of([problem, problem.run_options]))


@cache
def _config_with_keys_of(problems: tuple[type[Problem], ...]) -> type[BaseModel]:
    return with_keys_of_all(Config, [part for problem in problems for part in (problem, problem.run_options)])
