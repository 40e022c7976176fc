"""A champion: a genome with its task and score, as one self-contained, versioned file."""

import json
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, SerializeAsAny, model_validator

from ...agents import Brain
from ...neat import Genome
from ...neat.files import readable_json
from ...neat.genetics.genome_data import GenomeData
from ...neat.sections import Count, Section
from ..config.messages import validated
from ..config.model import Seed
from ..config.parse import Document
from ..errors import InputError, from_a_newer_release
from ..io.files import PathLike, read_bytes, unused_path, write_atomically
from ..plugins.changes import Digests, changed_since, warn_of_changes
from ..problems.base import MAX_TRIALS, Problem
from ..problems.settings import DriverName
from .versions import fits_version_1, task_data

FORMAT = "neatarena champion"
VERSION = 2
MAX_BYTES = 10_000_000


class Score(Section):
    """A champion's mean result on its test trials, with all that is needed to play them again."""

    fitness: float
    """The mean fitness by the task's `fitness.measure`."""
    custom_fitness: float | None = None
    """The mean fitness by the user's function on the same bouts, or None if there was no function."""
    lights: float | None = None
    """The mean number of lights eaten in a bout, or None for a task with no robot."""
    seed: Seed = 0
    """The seed of the trials. With `trials` and `opponent`, it says exactly which bouts were played."""
    trials: Annotated[int, Field(ge=1, le=MAX_TRIALS)] = 1
    opponent: DriverName | None = None


class Engine(Section):
    """The software that worked out a score. The same versions on the same platform repeat it exactly."""

    neatarena: str
    pymunk: str
    platform: str

    @classmethod
    @cache
    def current(cls) -> Self:
        system = f"{platform.system()} {platform.machine()}"
        return cls(neatarena=version("neatarena"), pymunk=version("pymunk"), platform=system)


class Origin(Section):
    """Where a champion came from: its run's preset and seed, and its generation and population."""

    preset: str | None = None
    seed: Seed | None = None
    generation: Count = 0
    population: Count = 0
    custom_fitness: bool = False
    """Whether it was chosen by a user's fitness function instead of the task's measure."""
    edits: tuple[str, ...] = ()
    """What was done to it after evolution, such as `minimize`."""


class OtherSide(Section):
    """The champion of the other side of a contest. Its task follows from that of the champion that holds it."""

    origin: Origin
    score: Score
    network: GenomeData = Field(alias="genome")


class Champion(Section):
    """A genome with its task and its score. It holds everything in a `champion.json`, and needs no other file.

    `load_champion` reads one, and `Summary.champion` is that of a finished run.

    ```python
    champion = lab.load_champion("maze")
    print(champion.fitness, champion.genome.hidden_count)
    champion.save("my-copy.json")
    ```
    """

    format: Literal["neatarena champion"] = FORMAT
    """Marks the file as a champion."""
    version: Annotated[Literal[1, 2], AfterValidator(lambda _: VERSION)] = VERSION
    """The newest version of the file format. A champion that uses nothing newer is saved in version 1."""
    engine: Engine = Field(default_factory=Engine.current)
    """The versions of neatarena and pymunk, and the platform, that worked out its score."""
    plugins: Digests = Field(default_factory=dict)
    """A hash of the code of each plug-in behind it, under its kind and name, as in `"sensor north"`."""
    origin: Origin = Field(default_factory=Origin)
    """Where it came from: the run's `preset` and `seed`, its `generation` and `population`, and any later `edits`."""
    score: Score
    """Its mean `fitness` and `lights` on its test trials, with the `seed`, `trials` and `opponent` behind them."""
    task: SerializeAsAny[Problem]
    """What it was evolved to do, and how that is scored."""
    network: GenomeData = Field(alias="genome")
    """Its genome in the form that the file holds. Use `genome` to work with it."""
    other_side: OtherSide | None = None
    """In a contest with unequal sides, the other side's champion as the file holds it. Use `rival` to work with it."""

    @model_validator(mode="after")
    def _fits_its_task(self) -> Self:
        if self.other_side and not self.task.side_names:
            raise ValueError("other_side: its task does not have unequal sides")
        for key, champion in (("genome", self), ("other_side.genome", self.rival)):
            if champion:
                expected = len(champion.task.input_names), len(champion.task.output_names)
                if champion.genome.shape[:2] != expected:
                    raise ValueError(f"{key}: its task needs {expected[0]} inputs and {expected[1]} outputs")
        return self

    @property
    def side(self) -> str | None:
        """In a contest with unequal sides, the name of its side, such as `"prey"`. For any other task, None."""
        return names[0] if (names := self.task.side_names) else None

    @property
    def rival(self) -> Self | None:
        """In a contest with unequal sides, the champion of the other side. For any other task, None."""
        if not self.other_side:
            return None
        return self.model_copy(update=dict(self.other_side) | {"task": self.task.task_of(1)}).with_rival(self)

    def with_rival(self, rival: "Champion | None") -> Self:
        """Returns it with a champion of the other side, which its file then holds too."""
        other = rival and OtherSide(origin=rival.origin, score=rival.score, genome=rival.network)
        return self.model_copy(update={"other_side": other})

    @property
    def genome(self) -> Genome:
        """Its nodes and links. `champion.genome.network()` gives a function from inputs to outputs."""
        return self.network.built

    @property
    def brain(self) -> Brain:
        """Its genome together with its sensors, ready to drive a robot in a bout."""
        return self.task.brain(self.genome)

    @property
    def fitness(self) -> float | None:
        """Its stored score: by the user's fitness function if one chose it, and otherwise by the task's measure.

        It is None if a function chose it, but it was scored without that function.
        """
        return self.score.custom_fitness if self.origin.custom_fitness else self.score.fitness

    @property
    def solved(self) -> bool:
        """Whether `fitness` reaches the task's `fitness.target`. It is False if the task has no target."""
        target = self.task.fitness.target
        return target is not None and self.fitness is not None and self.fitness >= target

    @property
    def changed_plugins(self) -> list[str]:
        """The kind and name of each plug-in whose code has changed since the champion was scored."""
        return changed_since(self.plugins)

    def to_json(self) -> str:
        """Returns the text of its file."""
        data = self.model_dump(mode="json", by_alias=True) | {"task": task_data(self.task)}
        if not self.other_side:
            del data["other_side"]
        if not self.plugins:
            del data["plugins"]
            data["version"] = 1 if fits_version_1("task", data["task"]) else VERSION
        return readable_json(data) + "\n"

    def save(self, path: PathLike, overwrite: bool = False) -> None:
        """Write it to a JSON file. Raises InputError if `path` exists, unless `overwrite` is true."""
        write_atomically(unused_path(path, overwrite), self.to_json())

    def _repr_html_(self) -> str:
        from ..notebook import champion_html

        return champion_html(self)


def read_champion(path: Path) -> Champion:
    content = read_bytes(path, MAX_BYTES)
    try:
        data = json.loads(content)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not a champion file, or a damaged one: {error.msg}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path} is not a champion file") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(f"{path} is not a champion file")
    if isinstance(data.get("version"), int) and data["version"] > VERSION:
        raise from_a_newer_release(path, data["version"])
    champion = validated(Champion, Document(data, {(): str(path)}))
    warn_of_changes(champion.plugins, path)
    return champion
