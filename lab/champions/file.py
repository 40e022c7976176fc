"""A champion: a genome with its task and score, as one self-contained, versioned file."""

import json
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SerializeAsAny, model_validator

from ...agents import Brain, Script
from ...neat import Genome
from ...neat.sections import Count, Section
from ..config.genome_data import GenomeData
from ..config.messages import validated
from ..config.model import Seed
from ..config.parse import Document
from ..errors import InputError, from_a_newer_release
from ..io.files import PathLike, read_bytes, unused_path, write_whole
from ..problems.base import MAX_TRIALS, Problem

FORMAT = "neatarena champion"
VERSION = 1
MAX_BYTES = 10_000_000


class Score(Section):
    fitness: float
    """By the task's own measure."""
    custom_fitness: float | None = None
    """By the user's fitness function, on the same bouts, if one was given."""
    lights: float | None = None
    seed: Seed = 0
    """With `trials` and `opponent`, this names the very bouts behind the fitness."""
    trials: Annotated[int, Field(ge=1, le=MAX_TRIALS)] = 1
    opponent: Script | None = None


class Engine(Section):
    """Scores repeat exactly on the engine that stored them."""

    neatarena: str
    pymunk: str
    platform: str

    @classmethod
    @cache
    def current(cls) -> Self:
        system = f"{platform.system()} {platform.machine()}"
        return cls(neatarena=version("neatarena"), pymunk=version("pymunk"), platform=system)


class Origin(Section):
    preset: str | None = None
    seed: Seed | None = None
    generation: Count = 0
    population: Count = 0
    custom_fitness: bool = False
    """Whether it was chosen by a user's fitness function instead of the task's measure."""
    edits: tuple[str, ...] = ()
    """What was done to it after evolution, such as `minimize`."""


class Champion(Section):
    format: Literal["neatarena champion"] = FORMAT
    version: Literal[1] = VERSION
    engine: Engine = Field(default_factory=Engine.current)
    origin: Origin = Field(default_factory=Origin)
    score: Score
    task: SerializeAsAny[Problem]
    network: GenomeData = Field(alias="genome")

    @model_validator(mode="after")
    def _fits_its_task(self) -> Self:
        expected = len(self.task.input_names), len(self.task.output_names)
        if self.genome.shape[:2] != expected:
            raise ValueError(f"genome: its task needs {expected[0]} inputs and {expected[1]} outputs")
        return self

    @property
    def genome(self) -> Genome:
        return self.network.built

    @property
    def brain(self) -> Brain:
        return self.task.brain(self.genome)

    @property
    def fitness(self) -> float | None:
        """Its score by what it was chosen for. None if that was a function, and it was scored without it."""
        return self.score.custom_fitness if self.origin.custom_fitness else self.score.fitness

    @property
    def solved(self) -> bool:
        """Whether `fitness` reaches its task's target."""
        target = self.task.fitness.target
        return target is not None and self.fitness is not None and self.fitness >= target

    def to_json(self) -> str:
        return _readable(self.model_dump(mode="json", by_alias=True), "") + "\n"

    def save(self, path: PathLike, overwrite: bool = False) -> None:
        write_whole(unused_path(path, overwrite), self.to_json())


def _readable(value: Any, indent: str) -> str:
    """JSON with each gene, sensor or small section on one line."""
    line = json.dumps(value)
    if len(indent + line) <= 120 or not isinstance(value, dict | list):
        return line
    inner = indent + "  "
    if isinstance(value, list):
        items = [inner + _readable(item, inner) for item in value]
    else:
        items = [f"{inner}{json.dumps(name)}: {_readable(item, inner)}" for name, item in value.items()]
    return line[0] + "\n" + ",\n".join(items) + "\n" + indent + line[-1]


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
    return validated(Champion, Document(data, {(): str(path)}))
