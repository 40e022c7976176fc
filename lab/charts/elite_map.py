"""A map of elites with any number of axes, as the flat maps that a page or a window can show."""

from typing import NamedTuple

import numpy as np

from ...neat import Archive
from ...neat.archive.grid import Axis
from ...neat.jit.compile import Array
from ...neat.settings import SIZES

POSITION = ("x", "y")


class FlatMap(NamedTuple):
    axes: tuple[Axis, ...]
    """One or two."""
    elites: Array
    """The index of the best elite in each cell along those axes, or -1."""
    fitness: Array
    """Its fitness, or NaN."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(axis.name for axis in self.axes)

    @property
    def colour_span(self) -> tuple[float, float]:
        """The fitness at the two ends of a scale of colours. A few far outliers, such as a bonus, lie beyond it."""
        low, nearly_best, best = np.nanpercentile(self.fitness, [0, 98, 100]).tolist()
        return low, nearly_best if low < nearly_best < (low + best) / 2 else best


def flat_map(archive: Archive, names: tuple[str, ...]) -> FlatMap:
    positions = [archive.names.index(name) for name in names]
    axes, best = tuple(archive.axes[at] for at in positions), archive.best_by(*names)
    elites = np.full([axis.cells for axis in axes], -1)
    elites[tuple(archive.cells[best][:, positions].T)] = best
    return FlatMap(axes, elites, np.where(elites >= 0, archive.fitness[elites], np.nan))


def main_names(archive: Archive) -> tuple[str, ...]:
    """The axes to show first: the position if the map has it, and otherwise the first two."""
    names = tuple(axis.name for axis in archive.axes)
    return POSITION if set(POSITION) <= set(names) else names[:2]


def size_names(archive: Archive) -> list[str]:
    return [axis.name for axis in archive.axes if axis.name in SIZES]


def visited_along(archive: Archive, names: tuple[str, ...]) -> Array:
    return archive.visited[:, [archive.names.index(name) for name in names]]
