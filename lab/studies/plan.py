"""A study with every setting worked out, so that it depends on no preset or other file."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_serializer, model_validator

from ...neat.plugins import Plugin
from ...neat.sections import Positive, Section
from ..config.load import as_of, plugins_of
from ..config.model import Config, Seed
from ..errors import InputError

MAX_RUNS = 100_000
MAX_ARMS = 500
"""In a whole study, counted for each task and each point of its grid."""
MAX_RETESTS = 20
"""For each task."""
RETESTED = ("fitness", "success")
"""The figures that a retest gives."""

FigureName = Literal["curves", "arena", "champions"]


def check_runs(count: int, place: str) -> None:
    if count > MAX_RUNS:
        raise InputError(f"{place}: the study would have {count:,} runs, and the limit is {MAX_RUNS:,}")


def retest_column(figure: str, retest: str) -> str:
    return f"{figure} with {retest}"


class Arm(Section):
    name: str
    point: dict[str, str] = Field(default_factory=dict)
    """Its value of each key of the grid."""
    config: Config
    retests: dict[str, Config] = Field(default_factory=dict)
    """By name, the configs on whose tasks its champions are scored too."""

    @field_serializer("config")
    def _as_data(self, config: Config) -> dict[str, Any]:
        return config.as_data()

    @field_serializer("retests")
    def _each_as_data(self, retests: dict[str, Config]) -> dict[str, Any]:
        return {name: config.as_data() for name, config in retests.items()}

    @property
    def configs(self) -> list[Config]:
        return [self.config, *self.retests.values()]

    @property
    def used_plugins(self) -> list[Plugin]:
        return [plugin for config in self.configs for plugin in plugins_of(config)]

    @property
    def final_config(self) -> Config:
        """With all of its `changes` made. Champions are scored under these settings."""
        return as_of(self.config, self.config.generations)


class Experiment(Section):
    """Arms that are compared with each other: those of one task, at one point of its grid."""

    task: str
    name: str
    seeds: Annotated[int, Field(ge=1, le=MAX_RUNS)]
    arms: Annotated[tuple[Arm, ...], Field(min_length=1)]
    """The control is the first."""
    equivalence: Positive
    """Two arms are as fit if they differ by less than this share of the range of fitness."""
    note: str = ""
    captions: dict[FigureName, str] = Field(default_factory=dict)
    retest_changes: dict[str, str] = Field(default_factory=dict)
    """By the name of each retest, its settings as a line for the report."""

    @property
    def config(self) -> Config:
        return self.arms[0].config

    @property
    def retests(self) -> list[str]:
        return list(self.arms[0].retests)

    @property
    def retest_columns(self) -> list[str]:
        return [retest_column(figure, retest) for retest in self.retests for figure in RETESTED]

    @property
    def has_cross_play(self) -> bool:
        """Whether the arms' champions play against each other."""
        return self.config.task.populations == 2


class Plan(Section):
    title: str
    first_seed: Seed
    experiments: Annotated[tuple[Experiment, ...], Field(min_length=1)]

    @model_validator(mode="after")
    def _is_of_a_workable_size(self) -> Self:
        check_runs(self.runs, "seeds")
        return self

    @property
    def runs(self) -> int:
        return sum(experiment.seeds * len(experiment.arms) for experiment in self.experiments)

    @property
    def used_plugins(self) -> list[Plugin]:
        arms = (arm for experiment in self.experiments for arm in experiment.arms)
        return list(dict.fromkeys(plugin for arm in arms for plugin in arm.used_plugins))

    def seeds_of(self, experiment: Experiment) -> range:
        return range(self.first_seed, self.first_seed + experiment.seeds)
