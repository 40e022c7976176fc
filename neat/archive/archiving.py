"""What every search for diversity does with a scored generation: it adds it to the archive, and finds its novelty."""

import json
import math
from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace
from typing import Annotated, Any

import numpy as np
from pydantic import ConfigDict, Field, NonNegativeFloat, NonNegativeInt, TypeAdapter

from ..genetics.arrays import Pool, Shape, pool_of, subset
from ..genetics.genome import Genomes
from ..jit.compile import Array
from ..sections import Count
from ..settings import Settings
from ..state import genomes_in, parsed, saved_array
from .behaviours import Behaviours, table_of
from .elites import Archive, Scored, cells_of, numbered, sample_after
from .grid import MOST_AXES, Axis, MapTooLarge, Ranges, axes_of, units_of
from .novelty import blended, novelty_of

ARCHIVE_KEY = "archive"
_RETESTED_SHARE = 0.3
"""Under noise, this share of each generation is scored for the second time or more."""
_NOISE_MEMORY = 500
"""The estimate of the noise is a mean over about this many scorings."""
_LARGEST_FITNESS = 1e150
"""Squares of anything larger would overflow."""


@dataclass(frozen=True)
class _Tally:
    seen: int = 0
    """How many behaviours `visited` is a sample of."""
    repeats: int = 0
    """How many second or later scorings the estimate of the noise rests on."""
    noise: float = 0.0
    challengers: int = 0
    """How many of the genomes that are being scored are challengers."""


_SavedAxis = tuple[str, float, Annotated[float, Field(gt=0)], Annotated[int, Field(ge=1, le=10**6)]]
_NUMBERS = TypeAdapter(
    tuple[
        tuple[str, ...],
        Annotated[list[_SavedAxis], Field(min_length=1)],
        tuple[NonNegativeInt, Count, NonNegativeFloat, Count],
    ],
    config=ConfigDict(strict=True, allow_inf_nan=False, defer_build=True),
)


class Archiver:
    """Builds each generation's `Archive` from the last one's.

    The best of many noisy scores is mostly luck. So under noise, a new genome that beats an elite is only a challenger,
    and must beat it again with a second score. Elites are scored again too, and keep their means.
    """

    def __init__(self) -> None:
        self.archive: Archive | None = None
        self._tally, self._extent, self._retested = _Tally(), np.zeros((2, 0)), np.zeros(0, np.int64)
        self._known_before = self._units = np.zeros(0)
        self._challengers: Scored

    def add(
        self,
        genomes: Genomes,
        fitness: Array,
        behaviours: Behaviours | None,
        generation: int,
        settings: Settings,
        ranges: Ranges,
        random: np.random.Generator,
    ) -> Scored:
        """`genomes` end with those from `to_score_again`, if that was called. Returns the others, which are new.

        Raises ValueError, and changes nothing, if the behaviours are not like those before.
        """
        (names, values), before = table_of(behaviours, genomes, settings.diversity), self.archive
        self._check_names(names, settings)
        fitness, first_elite = np.clip(fitness, -_LARGEST_FITNESS, _LARGEST_FITNESS), len(fitness) - len(self._retested)
        candidates = Scored(genomes, fitness, values, np.ones(len(fitness), np.int64)).taken(np.arange(first_elite))
        new = candidates.taken(np.arange(first_elite - self._tally.challengers))
        tally, visited, visited_in, limits = self._tally, values[:0], np.zeros(0, np.int64), values
        is_new = np.arange(first_elite) < len(new.fitness)
        if before:
            elites, tally = _averaged(before.scored, self._retested, fitness[first_elite:], values[first_elite:], tally)
            candidates, is_new = elites.joined(candidates), np.append(np.zeros(len(elites.fitness), np.bool_), is_new)
            visited, visited_in, limits = before.visited, before.visited_in, np.concatenate([self._extent, values])
        extent, ranges = np.array([limits.min(axis=0), limits.max(axis=0)]), {**ranges, **settings.diversity.ranges}
        axes = axes_of(names, extent, candidates.behaviours, ranges, settings.diversity.cells, genomes.shape)
        elites, self._challengers = _elites_and_challengers(candidates, is_new, axes, tally.noise)

        self._known_before, self._units, self._extent = visited, units_of(names, extent, ranges), extent
        rows = sample_after(len(visited), len(new.fitness), tally.seen, random)
        visited = np.concatenate([visited, new.behaviours])[rows]
        visited_in = np.concatenate([visited_in, np.full(len(new.fitness), generation)])[rows]
        self.archive = Archive(names, axes, visited, visited_in, elites, tally.noise)
        self._tally = replace(tally, seen=tally.seen + len(new.fitness), challengers=0)
        self._retested = self._retested[:0]
        return new

    def to_score_again(self, population: int) -> Pool:
        """The fittest challengers, and the elites with the fewest scorings. One is enough to notice noise."""
        assert self.archive
        elites, challengers = self.archive.scored, self._challengers
        room = max(1, int(_RETESTED_SHARE * population)) if self.archive.noise else 1
        chosen = np.argsort(-challengers.fitness, kind="stable")[: 2 * room // 3]
        self._retested = np.lexsort((-elites.fitness, elites.scorings))[: room - len(chosen)]
        self._tally = replace(self._tally, challengers=len(chosen))
        return pool_of([subset(challengers.genomes.pool, chosen), subset(elites.genomes.pool, self._retested)])

    def _check_names(self, names: tuple[str, ...], settings: Settings) -> None:
        if self.archive and names != self.archive.names:
            now, earlier = (f"{', '.join(each):.60} ({len(each)})" for each in (names, self.archive.names))
            raise ValueError(f"every behaviour needs the same numbers, but these are {now} and the last were {earlier}")
        if settings.selection.objective == "map-elites" and len(names) > MOST_AXES:
            raise MapTooLarge(
                f"a map of elites can have at most {MOST_AXES} axes, but the behaviour has {len(names)} numbers; "
                "use fewer, or selection.objective: novelty"
            )

    def scores_of(self, population: Scored, settings: Settings) -> Array:
        """Their novelty among each other and the archive as it was before the last `add`, blended with fitness."""
        units, diversity = self._units, settings.diversity
        novelty = novelty_of(population.behaviours / units, self._known_before / units, diversity.neighbours)
        return blended(novelty, population.merit(self._tally.noise), diversity.fitness_weight)

    def state(self) -> dict[str, Array]:
        if not (archive := self.archive):
            return {}
        numbers = np.array(json.dumps([archive.names, archive.axes, astuple(self._tally)]))
        arrays = {ARCHIVE_KEY: numbers, "extent": self._extent, "visited": archive.visited}
        return (
            arrays
            | {"visited_in": archive.visited_in, "retested": self._retested}
            | arrays_of_scored("elite", archive.scored)
        )

    def restore(self, arrays: Mapping[str, Array], shape: Shape) -> None:
        """Raises ValueError if the arrays are damaged."""
        if ARCHIVE_KEY not in arrays:
            return
        names, axes, numbers = parsed(arrays, ARCHIVE_KEY, _NUMBERS)
        tally, retested = _Tally(*numbers), checked(arrays, "retested", np.int64, None)
        elites = scored_in(arrays, "elite", shape, len(names))
        visited_in = checked(arrays, "visited_in", np.int64, None)
        visited = checked(arrays, "visited", np.float64, len(visited_in), len(names))
        if not (
            tuple(axis[0] for axis in axes) == names[:MOST_AXES]
            and 0 < len(visited) <= tally.seen
            and np.isin(retested, range(len(elites.fitness))).all()
            and len(retested) + tally.challengers < len(saved_array(arrays, "membership"))
        ):
            raise ValueError("the parts of the state's archive do not fit together")
        self._tally, self._extent, self._retested = (
            tally,
            checked(arrays, "extent", np.float64, 2, len(names)),
            retested,
        )
        self.archive = Archive(names, tuple(map(Axis._make, axes)), visited, visited_in, elites, tally.noise)


def _elites_and_challengers(
    candidates: Scored, is_new: Array, axes: tuple[Axis, ...], noise: float
) -> tuple[Scored, Scored]:
    cells = numbered(cells_of(candidates.behaviours, axes), axes)
    best = candidates.best_in_each(cells, noise)
    elites = candidates.best_in_each(cells, noise, last=is_new) if noise else best
    return candidates.taken(elites), candidates.taken(best[best != elites])


def _averaged(elites: Scored, retested: Array, fitness: Array, values: Array, tally: _Tally) -> tuple[Scored, _Tally]:
    """With one more scoring of the `retested` elites in their means, and in the estimate of the noise."""
    if not len(retested):
        return elites, tally
    means, behaviours, scorings = (array.copy() for array in elites[1:])
    scorings[retested] += 1
    change, counts = fitness - means[retested], scorings[retested]
    change[np.abs(change) <= 1e-12 * np.abs(fitness)] = 0
    means[retested] += change / counts
    behaviours[retested] += (values - behaviours[retested]) / counts[:, None]
    earlier = min(tally.repeats, _NOISE_MEMORY)
    variance = (earlier * tally.noise**2 + float((change**2 * (counts - 1) / counts).sum())) / (earlier + len(change))
    tally = replace(tally, repeats=earlier + len(change), noise=math.sqrt(variance))
    return Scored(elites.genomes, means, behaviours, scorings), tally


def arrays_of_scored(prefix: str, scored: Scored) -> dict[str, Array]:
    parts = scored.genomes.pool._asdict() | dict(zip(Scored._fields[1:], scored[1:], strict=True))
    return {f"{prefix}_{name}": array for name, array in parts.items()}


def scored_in(arrays: Mapping[str, Array], prefix: str, shape: Shape, width: int) -> Scored:
    own = {name.removeprefix(f"{prefix}_"): arrays[name] for name in arrays if name.startswith(f"{prefix}_")}
    genomes = genomes_in(own, shape)
    fitness = checked(arrays, f"{prefix}_fitness", np.float64, len(genomes))
    behaviours = checked(arrays, f"{prefix}_behaviours", np.float64, len(genomes), width)
    scorings = checked(arrays, f"{prefix}_scorings", np.int64, len(genomes))
    if (scorings < 1).any():
        raise ValueError(f"the state's {prefix}_scorings are damaged")
    return Scored(genomes, fitness, behaviours, scorings)


def checked(arrays: Mapping[str, Array], name: str, dtype: Any, rows: int | None, *columns: int) -> Array:
    """With `rows` None, it may have any number of them."""
    array = saved_array(arrays, name)
    fits = array.ndim == 1 + len(columns) and array.shape[1:] == columns and rows in (None, len(array))
    if not (fits and array.dtype == dtype and np.isfinite(array).all()):
        raise ValueError(f"the state's {name} is not the kind of array that state() gives")
    return array.copy()
