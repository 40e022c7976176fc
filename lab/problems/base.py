"""What every kind of problem must provide."""

import inspect
import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, Self, SupportsIndex, TypeVar

import numpy as np
from pydantic import BaseModel, Field, create_model, model_validator

from ...agents import Brain, Driver
from ...neat import Examples, Genome, Genomes, plugins
from ...neat.genetics.activations import Activation
from ...neat.jit.compile import Array
from ...neat.sections import Section
from ...simulator import Scenario
from ..errors import InputError, suggestion
from .evaluator import DirectEvaluator, Evaluator, RunContext
from .fitness_function import BoutFitness
from .scorer import DirectScorer, Progress, Scorer
from .settings import Fitness
from .variants import ByProblem, choice, fields_of

MAX_TRIALS = 1_000_000


@cache
def _class_of(plugin: plugins.Plugin) -> type["Problem"]:
    """A plug-in that is not itself a class comes with the function that makes one for it."""
    return plugin.details(plugin) if plugin.details else plugin.code


PROBLEMS = plugins.Registered("problem", _class_of)
"""Every kind of problem, by name. Defining a subclass of `Problem` with a name of its own adds it."""


class RunOptions(Section):
    """Keys of a config that a kind of problem needs during a run, but that a champion's file does not keep."""

    def cheapest(self) -> dict[str, Any]:
        """New values for those keys that make a generation as little work as possible."""
        return {}

    @property
    def used_plugins(self) -> list[plugins.Plugin]:
        return []


class Problem(ByProblem):
    """A task: what a network must do, and how that is scored. `Config.task` and `Champion.task` each give one.

    `lab.problem` makes a problem from one function. Write a subclass instead if yours needs settings of its own, or
    can score a whole generation at once. Defining it in a plug-in file adds it. Give its name as the default of
    `problem`, name its inputs and outputs, and write `score`. Any other field becomes a top-level key of a config, and
    needs a default. If the wanted outputs can be listed, subclass `TableProblem` instead.

    ```python
    import numpy as np


    class Echo(lab.Problem):
        problem: str = "echo"
        gain: float = 0.5

        @property
        def input_names(self):
            return ("x",)

        @property
        def output_names(self):
            return ("y",)

        def score(self, genomes, activity):
            x = np.linspace(0, 1, 5)[:, None]
            errors = genomes.predict(x, activity) - self.gain * x
            return 1 / (1 + np.square(errors).sum(axis=(1, 2)))
    ```
    """

    fitness: Fitness = Field(default_factory=Fitness)
    """How a genome is scored, and the score at which the task counts as solved."""

    purpose: ClassVar[str]
    """What its networks do, as in "drives a robot". A champion can play any task with the same purpose.

    If a subclass gives none, it is "solves NAME", with the name of the problem."""
    measures: ClassVar[tuple[str, ...]] = ("score",)
    """The values that `fitness.measure` can have for this problem. The first is the default."""
    populations: ClassVar[int] = 1
    """How many populations evolve: 1, or 2 that play against each other."""
    has_trials: ClassVar[bool] = False
    """Whether a score depends on chance, so that fitness is a mean over several trials."""
    run_options: ClassVar[type[RunOptions]] = RunOptions
    """The model of any further keys of a config, which a run needs but a champion's file does not keep."""
    config_defaults: ClassVar[dict[str, dict[str, Any]]] = {}
    """Its own defaults for keys of a config, by section, as in `{"network": {"recurrent": True}}`."""
    is_generated: ClassVar[bool] = False
    """Whether the class is made for a plug-in that is registered already."""

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        super().__pydantic_init_subclass__(**options)
        # A base class such as `TableProblem` gives no name of its own, and is not a kind of problem.
        if "problem" in inspect.get_annotations(cls):
            name = cls.model_fields["problem"].default
            cls.purpose = getattr(cls, "purpose", f"solves {name}")
            if cls.is_generated:
                return
            built_in = cls.__module__.startswith(f"{__package__}.")
            plugins.register("problem", name, cls, built_in=built_in)
            for measure in cls.measures if built_in else ():
                plugins.register("fitness", measure, cls, built_in=True)

    @classmethod
    def variants(cls) -> Mapping[str, Any]:
        return PROBLEMS

    @classmethod
    def with_all_keys(cls) -> type[BaseModel]:
        return _with_keys_of(tuple(PROBLEMS.values()))

    @classmethod
    def with_defaults(cls, data: dict[str, Any]) -> dict[str, Any]:
        fitness = data.get("fitness", {})
        if isinstance(fitness, dict):
            return data | {"fitness": {"measure": cls.measures[0]} | fitness}
        return data

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        self.check_fitness()
        return self

    def check_fitness(self) -> None:
        """Raises ValueError, with the key at fault first, unless the section `fitness` can score it."""
        measure, known = self.fitness.measure, self.known_measures()
        if self.fitness.goal and not self.scenario:
            raise ValueError(f"fitness.goal: the problem {self.problem} has no arena")
        if measure not in known:
            if measure not in plugins.names("fitness"):
                raise plugins.missing("fitness", measure, known, key="fitness.measure")
            raise ValueError(
                f"fitness.measure: {measure} cannot score the problem {self.problem}; {suggestion(measure, known)}"
            )

    @classmethod
    def known_measures(cls) -> list[str]:
        """`measures`, and any loaded plug-ins that can score it."""
        return list(cls.measures)

    @property
    def reference_drivers(self) -> list[str]:
        """The drivers that its champions are compared with."""
        return []

    @property
    def used_plugins(self) -> list[plugins.Plugin]:
        """The plug-ins that its scores depend on."""
        return plugins.of_users("problem", self.problem)

    @property
    @abstractmethod
    def input_names(self) -> tuple[str, ...]:
        """A name for each input of a network, in order."""

    @property
    @abstractmethod
    def output_names(self) -> tuple[str, ...]:
        """A name for each output of a network, in order."""

    @property
    def fitness_range(self) -> tuple[float, float]:
        """The lowest and the highest fitness, by default 0 and 1. Studies and `pruning.scale_rates` use them.

        An end that is not known is infinite, and they then go by the fitness that they have seen.
        """
        return 0.0, 1.0

    @property
    def has_own_fitness(self) -> bool:
        """Whether the user has said what fitness is, instead of choosing a built-in measure."""
        return False

    @property
    def counts_lights(self) -> bool:
        """Whether its fitness comes down to eating lights."""
        return False

    @property
    def has_goal(self) -> bool:
        """Whether every bout has a goal zone, or a point as `fitness.goal`."""
        return False

    @property
    def most_lights(self) -> float:
        """The most that can be eaten in a bout. It is infinite if they come back."""
        return 0

    @property
    def has_known_range(self) -> bool:
        """Whether both ends of `fitness_range` are finite."""
        return all(map(math.isfinite, self.fitness_range))

    def score(self, genomes: Genomes, activity: Array | None) -> Array:
        """Returns a fitness within `fitness_range` for each genome, which must be the same on every call.

        Pass `activity` on to `genomes.predict`, which records in it how active each node was, for pruning to use.
        Problems that are played in bouts write their own `scorer` and `evaluator` instead of this.
        """
        raise NotImplementedError(f"the problem {self.problem} has no method `score`")

    def scorer(self, workers: int | None = None, function: BoutFitness | None = None) -> Scorer:
        """Returns what tests and refines champions, on `workers` threads. `function` is a user's fitness function."""
        self._refuse_function(function)
        return DirectScorer(self._checked_score)

    def evaluator(self, run: RunContext) -> Evaluator:
        """Returns what scores the generations of a run, and chooses its champion."""
        self._refuse_function(run.function)
        return DirectEvaluator(DirectScorer(self._checked_score), run)

    def _refuse_function(self, function: BoutFitness | None) -> None:
        if function:
            raise InputError(f"a fitness function scores a robot's bouts, and the problem {self.problem} has none")

    def _checked_score(self, genomes: Genomes, activity: Array | None) -> Array:
        plugin = plugins.find("problem", self.problem)
        with plugin.guard():
            fitness = np.asarray(self.score(genomes, activity), np.float64)
        low, high = self.fitness_range
        if fitness.shape != (len(genomes),) or not (np.isfinite(fitness) & (fitness >= low) & (fitness <= high)).all():
            raise plugin.error(
                f"must score each genome with one number in its fitness_range, which is {low:g} to {high:g}"
            )
        return fitness

    @property
    def scenario(self) -> Scenario | None:
        """The arena, the robot and the rules, or None if the problem is not played in bouts."""
        return None

    @property
    def examples(self) -> Examples | None:
        """The inputs and the wanted outputs, or None if the problem is not a table of them."""
        return None

    @property
    def default_opponent(self) -> str | None:
        """The driver that a champion plays for its stored score, or None if it has no opponent."""
        return None

    @property
    def side_names(self) -> tuple[str, str] | None:
        """In a contest whose sides are unequal, their names, its own first. For any other task, None."""
        return None

    def task_of(self, population: int) -> Self:
        """Returns the task as a population sees it. For population 1 of unequal sides, the sides are exchanged."""
        return self

    @property
    def side_tasks(self) -> list[Self]:
        """The task of each side that has a champion of its own. Unless its sides are unequal, that is just itself."""
        return [self.task_of(population) for population in range(2 if self.side_names else 1)]

    def for_testing(self) -> Self:
        """Returns the task on which champions are tested. It differs only if the arena has `test_variants`."""
        return self

    def settings_for_noise(self, noise: float) -> dict[str, Any]:
        """The settings that give each of its sensors at least this much noise. They are empty if it has no sensors."""
        return {}

    @property
    def network_defaults(self) -> dict[str, Any]:
        """The keys of `network` that suit it. The `auto` algorithm uses them unless the config says otherwise."""
        return {}

    @property
    def title(self) -> str:
        """A short name for the task, which the window and the reports show."""
        return self.problem

    def output_usage(self, genome: Genome) -> str:
        """Sentences on how this genome's outputs are used, which exported code repeats. It may be empty."""
        return ""

    def inputs_in_trial(self, genome: Genome, trial: int) -> Array | None:
        """What the network reads, step by step, in one trial, for the window to show. None if that is not known."""
        return None

    def brain(self, genome: Genome | Genomes) -> Brain:
        """Returns the genome together with the sensors, if any, that give it its inputs."""
        return Brain(genome, ())

    def cross_play(
        self,
        brains: Sequence[Brain],
        trials: Array,
        workers: int | None,
        function: BoutFitness | None = None,
        progress: Progress | None = None,
    ) -> Array:
        """Play every pair of brains on the trials with the given seeds. Only a problem with two populations has this.

        Returns a matrix whose element [i, j] is the share of the points that brain i takes from brain j.
        """
        raise NotImplementedError

    def bouts_against(
        self,
        brains: Sequence[Brain],
        rivals: Sequence[Brain],
        trials: Array,
        workers: int | None,
        function: BoutFitness | None = None,
    ) -> Iterator[tuple[Array, Array]]:
        """For each rival in turn, the fitness and the result of the brains' bouts against it, as (brains, trials)."""
        raise NotImplementedError

    def tactics(self, players: Sequence[Driver], seed: int, trials: int) -> dict[str, float]:
        """Further fields of an `Evaluation`, which take bouts of their own to measure."""
        return {}

    def lowest_fitness(self, output_activation: Activation) -> float:
        """The lowest fitness that a network with this activation on its outputs can have."""
        return self.fitness_range[0]

    def check_players(self, count: int) -> None:
        """Raises InputError unless `count` players can play one bout together."""
        if count != 1:
            raise InputError(f"the problem {self.problem} has no arena, so it has no opponents")

    def check_run_size(self, population: int, options: Any) -> None:
        """Raises ValueError if one generation of `population` genomes, with these `run_options`, is too much work."""

    def why_fitness_is_constant(self) -> str | None:
        """Returns the key at fault and the reason if every genome would have the same fitness, or else None."""
        return None

    def key_that_changes_network(self, other: "Problem") -> tuple[str, ...] | None:
        """The setting that gives `other` different inputs or outputs than this task has, or None if they match.

        Such a setting cannot change during a run.
        """
        if (self.input_names, self.output_names) == (other.input_names, other.output_names):
            return None
        differing = (name for name, value in self if name != "fitness" and value != getattr(other, name))
        return (next(differing, "fitness"),)

    def scores_like(self, other: "Problem", by_function: bool = False) -> bool:
        """Whether each genome's fitness is the same in this task as in `other`, when it trains.

        With `by_function`, a user's function gives the fitness, so the `fitness` sections are not compared.
        """
        keys = True if by_function else {"trials", "target", "yardstick"}
        ignored: Any = {"fitness": keys, "rival_fitness": keys, "arena": {"test_variants"}}
        return self.model_dump(exclude=ignored) == other.model_dump(exclude=ignored)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """Another process has no module from which pickle could import the class of a plug-in."""
        if plugins.of_users("problem", self.problem):
            return Problem.model_validate, (self.model_dump(),)
        return super().__reduce_ex__(protocol)


Base = TypeVar("Base", bound=Problem)


def generated_problem(base: type[Base], name: str) -> type[Base]:
    return create_model(base.__name__, __base__=base, __module__=base.__module__, problem=(str, name))


def with_keys_of_all(base: type[Section], parts: Sequence[type[BaseModel]]) -> type[BaseModel]:
    """A subclass of `base` with the keys of `parts`, which lists every problem and every measure as a choice."""

    def measures() -> list[str]:
        built_in = [measure for problem in PROBLEMS.values() for measure in problem.measures]
        return built_in + [measure for problem in PROBLEMS.values() for measure in problem.known_measures()]

    fitness = create_model(
        "Fitness", __base__=Fitness, __doc__=Fitness.__doc__, measure=choice(Fitness, "measure", measures)
    )
    fields = fields_of(parts) | {
        "problem": choice(ByProblem, "problem", PROBLEMS.keys),
        "fitness": (fitness, Problem.model_fields["fitness"]),
    }
    if "rival_fitness" in fields:
        fields["rival_fitness"] = fitness | None, fields["rival_fitness"][1]
    return create_model(base.__name__, __base__=base, __doc__=base.__doc__, **fields)


@cache
def _with_keys_of(problems: tuple[type[Problem], ...]) -> type[BaseModel]:
    return with_keys_of_all(Section, problems)
