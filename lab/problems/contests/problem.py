"""Two robots from two populations that evolve against each other."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, model_validator

from ....agents import Brain, Driver
from ....neat import plugins
from ....neat.genetics.genome_data import GenomeData
from ....neat.jit.compile import Array
from ....neat.sections import Section
from ....simulator import trial_seeds
from ..base import Problem, RunOptions
from ..evaluator import Evaluator, RunContext
from ..fitness_function import BoutFitness
from ..robots import CHASE_MEASURES, SHARE_MEASURES, RobotProblem, RobotRunOptions
from ..scorer import Progress
from ..settings import SIDE_PATTERN, DriverName, Fitness
from .approach import approach
from .evaluators import ContestEvaluator, SideEvaluator, bouts_against, cross_play
from .flipping import flipped_arena

_TACTICS_TRIALS = 1000
_DEFAULT_SIDES = ("a", "b")
_OPPOSITES = {"catch": "escape", "escape": "catch"}

SideName = Annotated[str, Field(pattern=f"^{SIDE_PATTERN}$")]


class Opponents(Section):
    """Whom each genome plays in a contest. Its opponents come from the other population, apart from any `drivers`."""

    species_champions: Annotated[int, Field(ge=1, le=100)] = 1
    """Each genome plays the best genome of each of this many species of the other population, as they were in the last
    generation. The species with the fittest genomes are taken first. At 1, it plays only the fittest genome.
    With `algorithm: auto`, a population in a contest has only one species."""
    hall_of_fame: Annotated[int, Field(ge=0, le=100)] = 0
    """Each genome also plays this many of the other population's champions from earlier generations. This keeps a
    population from forgetting how to beat old strategies. The run so far is cut into this many equal parts, and every
    generation draws one champion at random from each. Early generations have fewer. With unequal sides, those are
    chosen that the side sometimes beats and sometimes does not.
    """
    drivers: Annotated[tuple[DriverName, ...], Field(max_length=100)] = ()
    """Each genome also plays each of these drivers, which are scripted ones or plug-ins. Use this to evolve against a
    rival of your own."""


class ContestRunOptions(RobotRunOptions):
    opponents: Opponents = Field(default_factory=Opponents)
    """Whom each genome plays in a contest."""
    rival_ancestor: GenomeData | None = None
    """Like `ancestor`, for the second side of a contest with unequal sides."""

    @property
    def opponent_count(self) -> int:
        return self.opponents.species_champions + self.opponents.hall_of_fame + len(self.opponents.drivers)

    @property
    def used_plugins(self) -> list[plugins.Plugin]:
        return plugins.of_users("driver", *self.opponents.drivers)


class Contest(RobotProblem):
    """A task for two robots in one arena. Two populations evolve, and each is scored in bouts against the other.

    It has the sections `arena`, `robot`, `rules` and `fitness` of a config. `lab.load_config("duel").task` gives one.
    If its sides are unequal, `robot` and `fitness` are those of the first side, and `task_of(1)` is the second's view.
    """

    problem: str = "contest"
    sides: tuple[SideName, SideName] | None = None
    """For a contest only: names for its two sides, as in [predator, prey]. Each side then has a champion of its own.
    With null, sides that differ in any way are named `a` and `b`."""
    rival_fitness: Fitness | None = None
    """How the second side of a contest is scored, with the same keys as `fitness`. Those that you leave out are copied
    from `fitness`, except for `target`. With null, both sides are scored alike."""

    measures = ("survival", "lights", "share", "wins", *SHARE_MEASURES, *CHASE_MEASURES)
    populations = 2
    run_options: ClassVar[type[RunOptions]] = ContestRunOptions

    @classmethod
    def with_defaults(cls, data: dict[str, Any]) -> dict[str, Any]:
        # A config has a scenario's fields, but not the validator that completes `rival_robot`.
        data = cls._completes_the_rival(super().with_defaults(data))  # pyright: ignore[reportCallIssue]
        match data["fitness"], data.get("rules"):
            case dict(fitness), {"on_contact": "catch" | "escape"}:
                data = data | {"fitness": {"yardstick": "hunter"} | fitness}
        match data["fitness"], data.get("rival_fitness"):
            case dict(fitness), dict(own):
                not_copied = ("target", "measure", "terms") if own.keys() & {"measure", "terms"} else ("target",)
                return data | {"rival_fitness": {key: fitness[key] for key in fitness if key not in not_copied} | own}
        return data

    @model_validator(mode="after")
    def _second_side_fits(self) -> Self:
        if self.sides and self.sides[0] == self.sides[1]:
            raise ValueError("sides: the two names must differ")
        try:
            self.model_copy(update={"fitness": self.rival_fitness or self.fitness}).check_fitness()
        except ValueError as error:
            raise type(error)(f"rival_{error}") from None
        return self

    @property
    def side_names(self) -> tuple[str, str] | None:
        return self.sides or (_DEFAULT_SIDES if self._sides_differ else None)

    @property
    def _sides_differ(self) -> bool:
        has_own_starts = any(layout.rival_starts for _, layout in self.arena.keyed_layouts())
        return bool(self.rival_fitness or self.rival_robot or has_own_starts or self.rules.on_contact in _OPPOSITES)

    @property
    def equal_sides(self) -> bool:
        return not self.side_names

    def task_of(self, population: int) -> Self:
        if not (population and (names := self.side_names)):
            return self
        contact = self.rules.on_contact
        changes: dict[str, Any] = {
            "sides": None if names[::-1] == _DEFAULT_SIDES and self._sides_differ else names[::-1],
            "arena": flipped_arena(self.arena, (self.robot.count, self.robot_of(1).count)),
            "rules": self.rules.model_copy(update={"on_contact": _OPPOSITES.get(contact, contact)}),
        }
        for name in ("robot", "fitness"):
            if rivals := getattr(self, f"rival_{name}"):
                changes |= {name: rivals, f"rival_{name}": getattr(self, name)}
        return self.model_copy(update=changes)

    @property
    def used_plugins(self) -> list[plugins.Plugin]:
        return list(dict.fromkeys(plugin for side in self.side_tasks for plugin in side.own_plugins))

    @property
    def reference_drivers(self) -> list[str]:
        return [self.fitness.yardstick] if self.side_names else super().reference_drivers

    @property
    def default_opponent(self) -> str:
        return self.fitness.yardstick

    def key_that_changes_network(self, other: Problem) -> tuple[str, ...] | None:
        if self.side_names != other.side_names:
            keys = ("sides", "rival_robot", "rival_fitness", "rules", "arena")
            return (next(key for key in keys if getattr(self, key) != getattr(other, key)),)
        if not self.side_names and self.reference_drivers != other.reference_drivers:
            return "fitness", "yardstick"  # the history has a column for each of those drivers
        if key := super().key_that_changes_network(other):
            return key
        key = RobotProblem.key_that_changes_network(self.task_of(1), other.task_of(1))
        return key and ("rival_robot", *key[1:])

    def why_fitness_is_constant(self) -> str | None:
        return next(filter(None, map(RobotProblem.why_fitness_is_constant, self.side_tasks)), None)

    def evaluator(self, run: RunContext) -> Evaluator:
        return SideEvaluator(self, run) if self.side_names else ContestEvaluator(self, run)

    def bouts_against(
        self,
        brains: Sequence[Brain],
        rivals: Sequence[Brain],
        trials: Array,
        workers: int | None,
        function: BoutFitness | None = None,
    ) -> Iterator[tuple[Array, Array]]:
        for bouts in bouts_against(self.for_testing().scorer(workers, function), brains, rivals, trials):
            yield bouts.fitness, bouts.own["result"]

    def tactics(self, players: Sequence[Driver], seed: int, trials: int) -> dict[str, float]:
        if self.rules.on_contact != "fight":
            return {}
        return approach(self.for_testing(), players, trial_seeds(min(trials, _TACTICS_TRIALS), seed, "test"))

    def cross_play(
        self,
        brains: Sequence[Brain],
        trials: Array,
        workers: int | None,
        function: BoutFitness | None = None,
        progress: Progress | None = None,
    ) -> Array:
        return cross_play(self.for_testing().scorer(workers, function), brains, trials, progress)
