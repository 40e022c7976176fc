"""A Gymnasium environment as a problem. Gymnasium itself is imported only when one is used."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import Field, ValidationError, WrapValidator, model_validator

from ....neat import Genome
from ....neat.jit.compile import Array
from ....neat.plugins import Plugin
from ....neat.sections import PositiveCount
from .problem import EpisodeProblem
from .runner import Episode

if TYPE_CHECKING:
    from .environment import Environment


def _refuse_text(value: Any, check: Callable[[Any], Any]) -> Any:
    try:
        return check(value)
    except ValidationError:
        raise ValueError(
            "should be a number, true or false. For any other value, call gymnasium.register with an id of your own "
            "and kwargs=, in a --plugin FILE"
        ) from None


Option = Annotated[int | float | bool, WrapValidator(_refuse_text)]


class Gym(EpisodeProblem):
    """A network reads an environment's observations, and its outputs choose the actions."""

    problem: str = "gym"
    env: Annotated[str, Field(max_length=200)] = "CartPole-v1"
    """For the problem `gym` only: the id of a registered Gymnasium environment, such as `Acrobot-v1`. An id that names
    a module to import is refused. To add an environment, call `gymnasium.register` in a plug-in file.
    """
    env_options: Annotated[dict[str, Option], Field(max_length=100)] = Field(default_factory=dict)
    """For the problem `gym` only: keywords for the environment, as in `{g: 3.7}` for `Pendulum-v1`. Their values can
    only be numbers, true or false, since text could name code to run.
    """
    max_steps: PositiveCount | None = None
    """For the problem `gym` only: an episode is cut off after this many steps. With null, the limit is the
    environment's own, or 1,000 if it has none.
    """

    purpose = "acts in a Gymnasium environment"
    measures = ("return",)

    @classmethod
    def with_defaults(cls, data: dict[str, Any]) -> dict[str, Any]:
        """The target is the environment's own threshold, unless one is given or the environment is changed."""
        data = super().with_defaults(data)
        name, fitness = data.get("env", cls.model_fields["env"].default), data["fitness"]
        is_standard = not data.get("env_options") and not data.get("max_steps")
        if is_standard and isinstance(name, str) and isinstance(fitness, dict) and "target" not in fitness:
            return data | {"fitness": fitness | {"target": _environments().threshold_of(name)}}
        return data

    @model_validator(mode="after")
    def _can_be_made(self) -> Self:
        _ = self.environment
        return self

    @property
    def environment(self) -> "Environment":
        return _environments().find(self.env, self.env_options, self.max_steps)

    @property
    def input_names(self) -> tuple[str, ...]:
        return self.environment.input_names

    @property
    def output_names(self) -> tuple[str, ...]:
        return self.environment.actions.names

    @property
    def network_defaults(self) -> dict[str, Any]:
        return {"output_activation": self.environment.actions.best_activation}

    @property
    def used_plugins(self) -> list[Plugin]:
        return [self.environment.plugin]

    @property
    def title(self) -> str:
        return self.env

    def key_that_changes_network(self, other: Any) -> tuple[str, ...] | None:
        return ("env",) if other.env != self.env else super().key_that_changes_network(other)

    def episode(self, genome: Genome, seed: int) -> Episode:
        return self.environment.play(genome, seed)

    def inputs_in_trial(self, genome: Genome, trial: int) -> Array:
        return self.environment.observations(genome, trial)

    def output_usage(self, genome: Genome) -> str:
        return self.environment.actions.usage(genome)


def _environments() -> Any:
    try:
        from . import environment
    except ModuleNotFoundError as error:
        raise ValueError(
            f'problem: gym needs {error.name}; run `pip install ".[gym]"` in the neatarena folder'
        ) from None
    return environment
