"""What every kind of problem must provide."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, Field, model_validator

from ...agents import Brain, Script
from ...neat import Examples, Genome, Genomes
from ...neat.genetics.activations import Activation
from ...neat.jit.compile import Array
from ...neat.sections import Rate, Section
from ...simulator import Scenario
from ..errors import InputError
from .evaluator import Evaluator, RunContext
from .fitness_function import BoutFitness
from .scorer import Progress, Scorer
from .variants import ByProblem, joined

MAX_TRIALS = 1_000_000
Trials = Annotated[int, Field(ge=1, le=10_000)]

PROBLEMS: dict[str, type["Problem"]] = {}
"""Every kind of problem, by name. Defining a subclass of `Problem` with a name of its own adds it."""


class Fitness(Section):
    measure: Literal["survival", "lights", "share", "wins", "squared_error", "rmse"] = "survival"
    """Robots: how long energy lasts, lights eaten, their share, or wins. XOR: 4 - Σ error², or 1 - RMSE."""
    trials: Trials = 3
    """Bouts for each genome, and in a contest for each opponent, from alternate sides."""
    draw: Rate = 0.5
    """wins: what a draw is worth."""
    light_bonus: Rate = 0.0
    """wins: the part of the fitness that goes by the share of lights eaten."""
    target: float | None = None
    """A champion with this fitness on its test trials has solved the task; null for none."""
    yardstick: Script = "forager"
    """The scripted driver against which a contest's champion gets its stored score."""


class Problem(ByProblem):
    """A task: what a network must do, and how that is scored. A champion's file holds it under `task`.

    A subclass gives its name as the default of `problem`. Its other fields are top-level keys of a config.
    """

    fitness: Fitness = Field(default_factory=Fitness)

    purpose: ClassVar[str]
    """What its networks do, as in "drives a robot". A champion can play any task with the same purpose."""
    measures: ClassVar[tuple[str, ...]]
    """The values of `fitness.measure` that can score it."""
    populations: ClassVar[int] = 1
    """How many populations evolve. Two play against each other."""
    has_trials: ClassVar[bool] = False
    """Whether a score depends on chance, and so is a mean over trials."""
    run_options: ClassVar[type[Section]] = Section
    """Further keys of a config, which shape a run but are no part of a champion's task."""

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        super().__pydantic_init_subclass__(**options)
        if "problem" in vars(cls).get("__annotations__", ()):
            PROBLEMS[cls.model_fields["problem"].default] = cls

    @classmethod
    def variants(cls) -> dict[str, Any]:
        return PROBLEMS

    @classmethod
    def with_all_keys(cls) -> type[BaseModel]:
        return _with_keys_of(*PROBLEMS.items())

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        if self.fitness.measure not in self.measures:
            raise ValueError(
                f"fitness.measure: {self.fitness.measure} cannot score the problem {self.problem}; "
                f"choose from {', '.join(self.measures)}"
            )
        return self

    @property
    @abstractmethod
    def input_names(self) -> tuple[str, ...]: ...

    @property
    @abstractmethod
    def output_names(self) -> tuple[str, ...]: ...

    @property
    @abstractmethod
    def fitness_range(self) -> tuple[float, float]:
        """The usual lowest fitness, and the highest."""

    @abstractmethod
    def scorer(self, workers: int | None = None, function: BoutFitness | None = None) -> Scorer:
        """What tests and refines its champions. `function` is a user's own fitness."""

    @abstractmethod
    def evaluator(self, run: RunContext) -> Evaluator:
        """What scores the generations of a run, and chooses its champion."""

    @property
    def scenario(self) -> Scenario | None:
        """The arena, the robot and the rules, if it is played in bouts."""
        return None

    @property
    def examples(self) -> Examples | None:
        """The inputs and the wanted outputs, if it is a table of them."""
        return None

    @property
    def default_opponent(self) -> Script | None:
        """Whom a champion plays for its stored score."""
        return None

    def brain(self, genome: Genome | Genomes) -> Brain:
        """A genome with the sensors that feed it."""
        return Brain(genome, ())

    def cross_play(
        self,
        brains: Sequence[Brain],
        trials: Array,
        workers: int | None,
        function: BoutFitness | None = None,
        progress: Progress | None = None,
    ) -> Array:
        """With two `populations`: element [i, j] is the share of the points that brain i takes from brain j."""
        raise NotImplementedError

    def lowest_fitness(self, output_activation: Activation) -> float:
        return self.fitness_range[0]

    def check_players(self, count: int) -> None:
        """Raises InputError unless this many can play it together."""
        if count != 1:
            raise InputError(f"the problem {self.problem} has no arena, so it has no opponents")

    def check_run_size(self, population: int, options: Any) -> None:
        """Raises ValueError if a generation would be too much work. `options` are its `run_options`."""

    def why_fitness_is_constant(self) -> str | None:
        """The key at fault and the cause, if the settings alone show that all genomes would be equally fit."""
        return None

    def scores_like(self, other: "Problem", by_function: bool = False) -> bool:
        """Whether a genome has the same fitness in both. A user's function replaces the whole `fitness` section."""
        ignored: Any = {"fitness": True if by_function else {"trials", "target", "yardstick"}}
        return self.model_dump(exclude=ignored) == other.model_dump(exclude=ignored)


@cache
def _with_keys_of(*problems: tuple[str, type[Problem]]) -> type[BaseModel]:
    return joined("AnyProblem", Section, (problem for _, problem in problems), [name for name, _ in problems])
