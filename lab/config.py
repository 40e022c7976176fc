"""Everything that decides a run."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from ..neat import Settings
from ..neat.genes import Shape
from ..neat.population import MAX_FIRST_LINKS
from ..neat.sections import PositiveCount, Section
from .genome_data import GenomeData
from .task import Task, Trials, unused_sections

MAX_BOUTS = 20_000_000
"""In one generation."""

Seed = Annotated[int, Field(ge=0, lt=2**63)]


class ChampionSettings(Section):
    validation_trials: Trials = 32
    """Each generation's champion plays these common trials; in a contest, against each scripted driver."""
    finalists: Annotated[int, Field(ge=1, le=1000)] = 16
    """The best of those, or in a contest a sample of them, meet in a final."""
    final_trials: Trials = 500
    """Trials in the final, which chooses the champion; in a contest, for each pair."""
    test_trials: Trials = 1000
    """Further trials, on which nothing is chosen, for the champion's stored score."""


class Opponents(Section):
    species_champions: Annotated[int, Field(ge=1, le=100)] = 1
    """Each genome meets the best of this many species of the other population's last generation."""
    hall_of_fame: Annotated[int, Field(ge=0, le=100)] = 0
    """It also meets this many of that population's earlier champions."""


class Change(Section):
    generation: PositiveCount
    """The first generation to be scored and bred with these settings."""
    set: dict[str, Any]


class Config(Settings, Task):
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
    champion: ChampionSettings = Field(default_factory=ChampionSettings)
    opponents: Opponents = Field(default_factory=Opponents)
    ancestor: GenomeData | None = None
    """The first generation is this genome and its mutants, as `evolve --from` sets it; null starts afresh."""
    changes: tuple[Change, ...] = ()
    """Settings that change midway, each as {generation: N, set: {...}}."""

    @model_validator(mode="after")
    def _is_of_a_workable_size(self) -> Self:
        opponents = self.opponents.species_champions + self.opponents.hall_of_fame if self.problem == "contest" else 1
        if self.problem != "xor" and self.population * self.fitness.trials * opponents > MAX_BOUTS:
            raise ValueError(f"fitness.trials: a generation would be over the limit of {MAX_BOUTS:,} bouts")
        if self.species.grouping == "linked" and self.population > 10_000:
            raise ValueError("species.grouping: linked compares all pairs, so its population limit is 10,000")
        shape = self.shape
        if self.ancestor and self.ancestor.built.shape != shape:
            raise ValueError("ancestor: its inputs, outputs or recurrence are not those of this config")
        if (
            self.population * (len(self.ancestor.links) if self.ancestor else shape.inputs * shape.outputs)
            > MAX_FIRST_LINKS
        ):
            raise ValueError(f"population: the first generation would be over the limit of {MAX_FIRST_LINKS:,} links")
        return self

    @property
    def shape(self) -> Shape:
        return Shape(len(self.input_names), len(self.output_names), self.network.recurrent)

    @property
    def task(self) -> Task:
        return Task.model_construct(**{name: getattr(self, name) for name in Task.model_fields})

    def as_data(self) -> dict[str, Any]:
        """Plain data, without the sections that the problem does not use."""
        return self.model_dump(mode="json", exclude=unused_sections(self.problem))
