"""A scored generation, and what any search must do to get from one to the next."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress

import numpy as np

from .archive.elites import Archive
from .arguments import checked_number
from .breeding.weights import average_into
from .genetics.activity import ACTIVITY
from .genetics.arrays import Shape
from .genetics.genome import Genome, Genomes
from .jit.compile import Array
from .jit.random import derive_seed, stream_of
from .settings import Settings
from .state import State
from .tuning.freeze import Polisher


@dataclass(frozen=True)
class Generation:
    """A generation that has been scored, as `Population.tell` returns it."""

    number: int
    """Which generation this is. The first is number 1."""
    genomes: Genomes
    """The genomes that were scored."""
    fitness: Array
    """The fitness of each genome, as an array of shape (genomes,)."""
    species: Array
    """A numpy structured array with one row for each species, so `species["size"]` gives all their sizes.

    - `id` is a number that the species keeps for life, and `size` is its number of members.
    - `best` and `mean` are the highest and the mean fitness of its members.
    - `age` counts the generations that it has bred, and `stagnant` those since its last progress.
    - `offspring` is its number of children in the next generation.
    - `growing` and `pruning` say whether those children could gain genes, and whether they could lose them.
    """
    leaders: Array
    """For each species, the index in `genomes` of its fittest member. The fittest of them comes first."""
    ranking: Array
    """The indices of all genomes, species by species, and within a species from the fittest down."""
    evaluations: int
    """The number of times that a genome was scored: once for each, plus those of any gradient descent."""
    noise: float = 0.0
    """The standard deviation of a genome's fitness from one scoring to the next, as the `auto` algorithm estimates it.
    It is 0 if fitness has always repeated exactly, with the `classic` algorithm, and in a `coevolving` population.
    """
    finalists: tuple[Genome, ...] = ()
    """With the `auto` algorithm, the genomes that are the most likely to do well if they are scored again: the leading
    species' best member (or `best`, if fitness has no noise), and from generation 2 on that species' average. A
    `coevolving` population gives only the last of these.
    """
    archive: Archive | None = None
    """With novelty search or MAP-Elites, all that has been found up to and including this generation."""

    @property
    def best(self) -> Genome:
        """The fittest genome of this generation."""
        return self.genomes[self.leaders.item(0)]

    @property
    def best_fitness(self) -> float:
        """The fitness of `best`."""
        return self.fitness.item(self.leaders.item(0))

    def consensus(self, share: float) -> Genome:
        """Return the best genome, with each weight and bias averaged over the fittest members of its species.

        `share` is the fraction of the species to average, from 0 to 1. With 0.25 and 10 members it is the best 3, since
        the count is rounded up. A member that lacks a gene counts with the average of the fitter ones. When fitness is
        noisy, the result often does better than the best genome, which may only have been lucky.
        """
        if not 0 <= checked_number("share", share) <= 1:
            raise ValueError(f"share must be from 0 to 1, not {share}")
        first = int((self.ranking == self.leaders[0]).argmax())
        size = self.species["size"][self.species["first"] == first][0]
        genes = self.best.genes
        average_into(genes, self.genomes.pool, self.ranking[first : first + math.ceil(size * share)], stream_of(0))
        return Genome(self.genomes.shape, genes, check=False)

    @property
    def pruning_share(self) -> float:
        """The fraction of the genomes, from 0 to 1, whose species is pruning."""
        return sum(compress(self.species["size"].tolist(), self.species["pruning"].tolist())) / len(self.fitness)


class Search(ABC):
    """The algorithm behind a `Population`, which has already checked all that it passes on."""

    genomes: Genomes
    """Those that are to be scored next."""

    def __init__(self, shape: Shape, settings: Settings, seed: int) -> None:
        self.shape, self.settings, self.seed, self.generation = shape, settings, seed, 0

    def adopt(self, settings: Settings) -> None:
        self.settings = settings

    def _offer(self, genomes: Genomes) -> None:
        """Make these the next to be scored, with room to count their inputs if that is wanted."""
        self.genomes = genomes
        if self.wants_activity:
            genomes.inputs_seen = list(np.zeros((len(genomes), self.shape.inputs), ACTIVITY))

    def _random(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng(derive_seed(self.seed, purpose, self.generation))

    @property
    @abstractmethod
    def wants_activity(self) -> bool:
        """Whether the values of the nodes should be measured while `genomes` are scored."""

    @abstractmethod
    def breed(
        self, fitness: Array, activity: Array | None, polish: Polisher | None, fitness_range: tuple[float, float]
    ) -> Generation:
        """Replace `genomes` by their children, and return the scored generation."""

    @abstractmethod
    def state(self) -> dict[str, Array]: ...

    @abstractmethod
    def restore(self, saved: State, arrays: Mapping[str, Array]) -> None:
        """Go on from the checked part of a state. `arrays` are all of it."""
