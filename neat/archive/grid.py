"""The cells of the map of elites, and the units in which behaviours are compared."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..genetics.arrays import Shape
from ..jit.compile import Array
from ..settings import SIZES

Ranges = Mapping[str, tuple[float, float]]

MOST_AXES, MOST_CELLS = 8, 100_000
_USUAL_CELLS, _MOST_USUAL_ACROSS = 1000, 32


class MapTooLarge(ValueError):
    """The behaviour and the settings would give a map over `MOST_AXES` or `MOST_CELLS`."""


class Axis(NamedTuple):
    """One number of a behaviour, cut into cells of equal width. A value beyond its ends counts for the nearest cell."""

    name: str
    """Such as `x` or `links`."""
    low: float
    """Where its first cell begins."""
    width: float
    """The width of one cell."""
    cells: int
    """How many cells it has."""

    @property
    def high(self) -> float:
        """Where its last cell ends."""
        return self.low + self.cells * self.width

    def cell_of(self, values: Array) -> Array:
        """Return the cell of each value, counted from 0."""
        return np.clip((values - self.low) // self.width, 0, self.cells - 1).astype(np.int64)


def range_of(name: str, ranges: Ranges) -> tuple[float, float] | None:
    """A range also holds for each of the numbers "name 0", "name 1" and so on."""
    return ranges.get(name) or ranges.get(name.rpartition(" ")[0])


def axes_of(
    names: Sequence[str], extent: Array, values: Array, ranges: Ranges, cells: int | None, shape: Shape
) -> tuple[Axis, ...]:
    """`extent` holds the lowest and the highest of each number so far, and `values` are the behaviours to be placed."""
    names, axes = names[:MOST_AXES], []
    count: int = cells or min(round(_USUAL_CELLS ** (1 / len(names))), _MOST_USUAL_ACROSS)
    for name, (low, high), column in zip(names, extent.T.tolist(), values.T, strict=False):
        given = range_of(name, ranges)
        if name in SIZES:
            low, high = map(round, given or (0, max(2 * shape.inputs * shape.outputs, 24)))
            axes.append(Axis(name, low - 0.5, 1.0, high - low + 1))
        elif given:
            axes.append(Axis(name, given[0], (given[1] - given[0]) / count, count))
        else:
            axes.append(_axis_around(name, low, high, count, is_whole=bool((column % 1 == 0).all())))
    if (total := math.prod(axis.cells for axis in axes)) > MOST_CELLS:
        raise MapTooLarge(
            f"the map would have {total:,} cells, over the limit of {MOST_CELLS:,}; "
            "lower diversity.cells, or any range of links or hidden"
        )
    return tuple(axes)


def _axis_around(name: str, low: float, high: float, cells: int, is_whole: bool) -> Axis:
    """Widths are powers of two, so when the extent grows, whole cells merge and each keeps its true best."""
    least = max((high - low) / (cells - 1), 1.0 if is_whole else 1e-12 * max(abs(low), 1e-80))
    width = math.ldexp(1.0, math.ceil(math.log2(least)))
    first, last = math.floor(low / width), math.floor(high / width)
    return Axis(name, first * width - (0.5 if is_whole else 0.0), width, last - first + 1)


def units_of(names: Sequence[str], extent: Array, ranges: Ranges) -> Array:
    """What each number is divided by before distances are taken: its range. `x` and `y` share the larger of theirs."""
    limits = np.array([range_of(name, ranges) or seen for name, seen in zip(names, extent.T, strict=True)])
    spans, is_position = limits[:, 1] - limits[:, 0], np.isin(names, ("x", "y"))
    spans[is_position] = spans[is_position].max(initial=0)
    # What differs only by rounding must not count as much as the rest.
    return np.where(spans > 1e-12 * np.abs(limits).max(axis=1), spans, np.inf)
