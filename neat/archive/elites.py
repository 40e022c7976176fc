"""The archive as users see it: the behaviours that have been seen, and the best genome for each kind."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..arguments import checked_array
from ..genetics.arrays import pool_of, subset
from ..genetics.genome import Genomes
from ..jit.compile import Array
from .grid import Axis

MOST_VISITED = 10_000
_DOUBT = 1.5
"""Under noise, an elite is judged by its mean fitness less this many standard errors."""


class Scored(NamedTuple):
    """Genomes with their mean fitness and their mean behaviours over as many scorings as `scorings` says."""

    genomes: Genomes
    fitness: Array
    behaviours: Array
    scorings: Array

    def taken(self, indices: Array) -> Self:
        genomes = Genomes(self.genomes.shape, subset(self.genomes.pool, indices), check=False)
        return type(self)(genomes, *(array[indices] for array in self[1:]))

    def joined(self, other: Self) -> Self:
        genomes = Genomes(self.genomes.shape, pool_of([self.genomes.pool, other.genomes.pool]), check=False)
        return type(self)(genomes, *map(np.concatenate, zip(self[1:], other[1:], strict=True)))

    def merit(self, noise: float) -> Array:
        return self.fitness - _DOUBT * noise / np.sqrt(self.scorings)

    def best_in_each(self, groups: Array, noise: float, last: Array | bool = False) -> Array:
        """The index of each group's best genome, in the order of the groups. Ties go to the smaller, then the older.

        Those for which `last` is true are chosen only in a group that has no others.
        """
        order = np.lexsort((self.genomes.link_counts, -self.merit(noise), 2 * groups + last))
        return order[np.diff(groups[order], prepend=-1) != 0]


@dataclass(frozen=True, eq=False)
class Archive:
    """What novelty search or MAP-Elites has found so far. Only training scores enter it, never those of validation.

    Behaviours are sorted into the cells of a map, and the fittest genome in a cell is its elite.

    ```python
    from neatarena import neat

    def fitness(genome):
        (output,) = genome.network()([1.0, 0.5])
        return -genome.link_count, output  # a fitness, and a behaviour

    settings = neat.Settings(selection={"objective": "map-elites"})
    archive = neat.evolve(fitness, 2, 1, settings, generations=10).archive
    print(len(archive.elites), archive.behaviours.min(), archive.behaviours.max())
    ```
    """

    names: tuple[str, ...]
    """The name of each number of a behaviour, such as `("x", "y")`."""
    axes: tuple[Axis, ...]
    """The axes of the map, one for each of the first 8 `names`. Each has a `name`, `low`, `high` and `cells`."""
    visited: Array
    """The behaviours of the genomes so far, in the shape (behaviours, names). Beyond 10,000, it is a random sample."""
    visited_in: Array
    """The generation in which each of `visited` was seen."""
    scored: Scored
    noise: float
    """The standard deviation of a genome's fitness from one scoring to the next, or 0 if it has always repeated."""

    @property
    def elites(self) -> Genomes:
        """The fittest genome of each cell that has been reached."""
        return self.scored.genomes

    @property
    def fitness(self) -> Array:
        """The fitness of each elite. Under noise, elites are scored again from time to time, and this is the mean."""
        return self.scored.fitness

    @property
    def behaviours(self) -> Array:
        """The behaviour of each elite, in the shape (elites, names)."""
        return self.scored.behaviours

    @cached_property
    def cells(self) -> Array:
        """The cell of each elite, counted from 0 along each axis, in the shape (elites, axes)."""
        return cells_of(self.behaviours, self.axes)

    @property
    def coverage(self) -> float:
        """The share of the map's cells that have an elite, from 0 to 1."""
        return len(self.fitness) / math.prod(axis.cells for axis in self.axes)

    def best_by(self, *names: str) -> Array:
        """Return the index of the best elite in each cell along the named axes, whatever its place on the others.

        `best_by("links")` gives the best brain of each size, from the smallest up, and `best_by()` the best of all.
        """
        chosen = self._positions_of(names)
        return self.scored.best_in_each(numbered(self.cells[:, chosen], [self.axes[at] for at in chosen]), self.noise)

    def nearest(self, behaviour: Mapping[str, float]) -> int:
        """Return the index of the best elite in the cell that is nearest to a behaviour, such as `{"links": 8}`."""
        best, chosen = self.best_by(*behaviour), self._positions_of(behaviour)
        wanted = checked_array("the behaviour", [list(behaviour.values())], 1e100)
        offsets = self.cells[best][:, chosen] - cells_of(wanted, tuple(self.axes[at] for at in chosen))
        return int(best[np.square(offsets).sum(axis=1).argmin()])

    def _positions_of(self, names: Iterable[str]) -> list[int]:
        known = [axis.name for axis in self.axes]
        if unknown := [name for name in names if name not in known]:
            raise ValueError(f"the map has no axis {unknown[0]!r:.40}; its axes are {', '.join(known)}")
        return [known.index(name) for name in names]

    def __repr__(self) -> str:
        return f"<Archive of {', '.join(axis.name for axis in self.axes)}: {len(self.fitness)} elites>"


def cells_of(behaviours: Array, axes: tuple[Axis, ...]) -> Array:
    return np.stack([axis.cell_of(column) for axis, column in zip(axes, behaviours.T, strict=False)], axis=1)


def numbered(cells: Array, axes: Sequence[Axis]) -> Array:
    """One number for each row of cells."""
    numbers = np.zeros(len(cells), np.int64)
    for axis, column in zip(axes, cells.T, strict=True):
        numbers = numbers * axis.cells + column
    return numbers


def sample_after(kept: int, added: int, seen: int, random: np.random.Generator) -> Array:
    """Which rows to keep of a fair sample of `seen` behaviours and of `added` new ones, so that it stays fair."""
    if kept + added <= MOST_VISITED:
        return np.arange(kept + added)
    new = int(np.clip(random.binomial(MOST_VISITED, added / (seen + added)), MOST_VISITED - kept, added))
    old_rows, new_rows = random.choice(kept, MOST_VISITED - new, False), random.choice(added, new, False)
    return np.sort(np.concatenate([old_rows, kept + new_rows]))
