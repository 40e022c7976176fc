"""The one generation loop, which the library and the commands share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from numpy.typing import ArrayLike

from .archive.behaviours import Behaviours
from .generation import Generation
from .genetics.genome import Genomes
from .jit.compile import Array
from .population import Population
from .tuning.freeze import Polisher

Report = TypeVar("Report")


class GenerationLoop(ABC, Generic[Report]):
    """Scores and breeds populations in step. A subclass says how to score, what to keep, and when to stop.

    Iterating over it evolves to the end, and gives what `record` returned for each population in each generation.
    """

    def __init__(self, populations: Sequence[Population]) -> None:
        self.populations = populations

    @property
    @abstractmethod
    def finished(self) -> bool: ...

    @abstractmethod
    def score(self, population: int, genomes: Genomes, activity: Array | None) -> ArrayLike:
        """A fitness for each genome. If `activity` is given, scoring must fill it."""

    def polisher(self, fitness: ArrayLike) -> Polisher | None:
        """The function that tunes weights for the `freeze` settings, or None if the problem has no gradient."""
        return None

    def behaviours(self, population: int) -> Behaviours | None:
        """What the genomes that `score` was last given did, for novelty search and MAP-Elites."""
        return None

    @abstractmethod
    def record(self, population: int, generation: Generation) -> Report:
        """Keep what matters of a generation that has been scored and bred."""

    def step(self) -> list[Report]:
        """One generation. All populations are scored before any breeds, so that none meets a newer rival."""
        scored = []
        for index, population in enumerate(self.populations):
            genomes = population.ask()
            activity = genomes.new_activity() if population.wants_activity else None
            scored.append((self.score(index, genomes, activity), activity))
        return [self.breed(index, fitness, activity) for index, (fitness, activity) in enumerate(scored)]

    def breed(self, population: int, fitness: ArrayLike, activity: Array | None) -> Report:
        polish, behaviours = self.polisher(fitness), self.behaviours(population)
        return self.record(population, self.populations[population].tell(fitness, activity, polish, behaviours))

    def __iter__(self) -> Iterator[list[Report]]:
        while not self.finished:
            yield self.step()
