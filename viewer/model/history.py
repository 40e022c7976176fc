"""A run's history as arrays, which the charts draw."""

from dataclasses import dataclass, field
from statistics import fmean
from typing import Self

import numpy as np

from ...agents import SCRIPTS
from ...lab.charts.species_bands import species_bands
from ...lab.runs.store import Row, Store
from ...neat.jit.compile import Array

BANDS = 120
"""The species chart divides a population into this many equal slices."""
_COLUMNS = (
    "mean_fitness",
    "best_hidden",
    "mean_hidden",
    "best_links",
    "mean_links",
    "species",
    "pruning_share",
)


@dataclass(frozen=True, eq=False)
class History:
    columns: dict[str, Array] = field(default_factory=dict)
    """An array of shape (generations, populations) for each name in `_COLUMNS`, and for `champion`.

    `bands` has the shape (generations, populations, BANDS), and gives the species in each slice of the population.
    """
    against_scripts: bool = False
    """Whether `champion` is a share of the points against the scripted drivers. Otherwise it is a fitness."""
    contenders: tuple[str, ...] = ()
    """In a race, the names of its two runs. Each then takes the place of a population in `columns`."""

    @property
    def generations(self) -> int:
        return len(self.columns.get("species", ()))

    @property
    def populations(self) -> int:
        return 1 if self.contenders else self.columns["species"].shape[1]

    def beside(self, other: Self, names: tuple[str, ...]) -> Self:
        """The history of a race between two runs, as far as both have come."""
        count = min(self.generations, other.generations)
        pairs = {
            name: (values[:count, :1], other.columns[name][:count, :1])
            for name, values in self.columns.items()
            if count
        }
        return type(self)(
            {name: np.concatenate(pair, axis=1) for name, pair in pairs.items()}, self.against_scripts, names
        )

    def extended(self, store: Store) -> Self:
        """A history that also has the generations that were added to the store since this one was read."""
        rows = list(store.history(self.generations))
        if not rows:
            return self
        populations = rows[-1]["population"] + 1
        added: dict[str, Array] = {
            name: np.array([row[name] for row in rows], float).reshape(-1, populations) for name in _COLUMNS
        }
        added["champion"] = np.reshape([_champion_score(row) for row in rows], (-1, populations))
        # A checkpoint may have landed between the two queries.
        species = list(store.species(self.generations))[: len(rows)]
        added["bands"] = np.reshape([species_bands(each, BANDS)[0] for _, _, each in species], (-1, populations, BANDS))
        columns = {name: np.concatenate([self.columns.get(name, new[:0]), new]) for name, new in added.items()}
        return type(self)(columns, bool(_points_against_scripts(rows[0])))


def _champion_score(row: Row) -> float:
    """The score of a generation's champion.

    Where chance is involved, a problem tests the champion again and adds the result to the row. Otherwise the champion
    is the fittest genome.
    """
    if "validation_fitness" in row:
        return row["validation_fitness"]
    shares = _points_against_scripts(row)
    return fmean(shares) if shares else row["best_fitness"]


def _points_against_scripts(row: Row) -> list[float]:
    return [row[f"vs_{script}"] for script in SCRIPTS if f"vs_{script}" in row]
