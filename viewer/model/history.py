"""A run's history in the form that charts need."""

from dataclasses import dataclass, field
from statistics import fmean
from typing import Self

import numpy as np

from ...agents import SCRIPTS
from ...lab.charts.species_bands import species_bands
from ...lab.runs.store import Row, Store
from ...neat.jit.compile import Array

BANDS = 120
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
    """Each is (generations, populations). `bands` adds an axis: the species of each equal slice of the genomes."""

    @property
    def generations(self) -> int:
        return len(self.columns.get("species", ()))

    @property
    def populations(self) -> int:
        return self.columns["species"].shape[1]

    def extended(self, store: Store) -> Self:
        """With the generations that the store has gained."""
        rows = list(store.history(self.generations))
        if not rows:
            return self
        populations = rows[-1]["population"] + 1
        added: dict[str, Array] = {
            name: np.array([row[name] for row in rows], float).reshape(-1, populations) for name in _COLUMNS
        }
        added["champion"] = np.reshape([_champions_figure(row) for row in rows], (-1, populations))
        # A checkpoint may have landed between the two queries.
        species = list(store.species(self.generations))[: len(rows)]
        added["bands"] = np.reshape([species_bands(each, BANDS)[0] for _, _, each in species], (-1, populations, BANDS))
        return type(self)({name: np.concatenate([self.columns.get(name, new[:0]), new]) for name, new in added.items()})


def _champions_figure(row: Row) -> float:
    """How well the generation's champion did. That is the genome on show, which may not be the best in training."""
    if "validation_fitness" in row:
        return row["validation_fitness"]
    shares = [row[f"vs_{script}"] for script in SCRIPTS if f"vs_{script}" in row]
    return fmean(shares) if shares else row["best_fitness"]
