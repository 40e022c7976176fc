"""A run's SQLite file. All that is added between two checkpoints is committed with the second, or not at all."""

import io
import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, NonNegativeInt, TypeAdapter

from ...neat import Genome
from ...neat.files import read_arrays
from ...neat.genetics.arrays import LINK, NODE, Genes
from ...neat.jit.compile import Array
from ...neat.sections import Count, PositiveCount
from ..config.messages import validated_in_store
from ..config.model import Config
from ..errors import InputError
from ..io.files import STORE_FILE
from ..io.sqlite import Database, Format, damage_reported, damaged
from ..plugins.changes import Digests, warn_of_changes
from ..problems.evaluator import StoredChampion

# The column `merit` holds the validation score of a generation's champion.
_TABLES = """
CREATE TABLE checkpoint (population INTEGER PRIMARY KEY, arrays BLOB NOT NULL);
CREATE TABLE generations (
    generation INTEGER, population INTEGER, merit REAL NOT NULL,
    history TEXT NOT NULL, species TEXT NOT NULL, nodes BLOB NOT NULL, links BLOB NOT NULL,
    PRIMARY KEY (generation, population)
);
"""

Row = dict[str, Any]

_HISTORY = TypeAdapter(dict[str, Count | float])
_SPECIES = TypeAdapter(Annotated[list[tuple[Count, PositiveCount, bool]], Field(min_length=1)])
_IN_EVERY_ROW = {
    *("size", "species", "best_fitness", "mean_fitness", "pruning_share"),
    *("mean_hidden", "mean_links", "best_hidden", "best_links"),
}


class Totals(BaseModel, strict=True):
    """What a run has done so far. It is saved with each checkpoint."""

    generations: Count
    evaluations: NonNegativeInt
    """Genomes scored, and gradients taken."""
    ticks: NonNegativeInt
    """Simulated ticks, summed over all bouts."""
    seconds: Annotated[float, Field(ge=0, le=1e12)]
    validation_score: float | None = Field(alias="merit")
    """That of the last generation's champion. In a contest, it is the higher of the two populations' scores."""
    lowest: FiniteFloat | None = None
    """The lowest fitness that a user's function has given to a training bout."""
    highest: FiniteFloat | None = None
    """The highest such fitness."""
    function_since: PositiveCount = 1
    """The first generation that the user's present fitness function and plug-ins scored."""
    plugins: Digests = Field(default_factory=dict)
    """The code of each plug-in as it was when it last took part in a generation."""


class Store(Database):
    FORMAT = Format("run", STORE_FILE, int.from_bytes(b"NEAT"), 2, _TABLES)
    config: Config

    @classmethod
    def create(cls, folder: Path | None, config: Config) -> Self:
        """With no folder, the store is in memory."""
        store = cls(None)
        store.set_config(config)
        if folder is None:
            return store
        with store:
            store.save_in(folder)
        return cls(folder)

    def _load(self) -> None:
        self.config = validated_in_store(Config, self.fact("config"), self.path)
        warn_of_changes(self.totals().plugins, self.path)
        query = """SELECT count(*) = coalesce(max(generation), 0) * ? AND count(*) = total(
            typeof(generation) = 'integer' AND generation >= 1 AND population IN (0, ?)) FROM generations"""
        populations = self.config.task.populations
        if not self._one(query, populations, populations - 1):
            raise damaged(self.path, "its history has gaps")

    def set_config(self, config: Config) -> None:
        self.config = config
        self.set_fact("config", config.as_data())

    def totals(self) -> Totals:
        if (saved := self.fact("totals")) is None:
            return Totals(generations=0, evaluations=0, ticks=0, seconds=0.0, merit=None)
        return validated_in_store(Totals, saved, self.path)

    def set_totals(self, totals: Totals) -> None:
        self.set_fact("totals", totals.model_dump(by_alias=True))

    def set_checkpoint(self, states: Sequence[Mapping[str, Any]]) -> None:
        for population, state in enumerate(states):
            buffer = io.BytesIO()
            np.savez(buffer, **state)
            self._put("checkpoint", population, buffer.getbuffer())

    def checkpoint(self) -> list[dict[str, Array]]:
        """Each population's saved arrays. `Population.restore` checks what they hold."""
        rows = self._select("SELECT arrays FROM checkpoint ORDER BY population")
        with damage_reported(self.path):
            return [_arrays(blob) for (blob,) in rows]

    def add(self, row: Row, species: Array, champion: Genome, score: float) -> None:
        """Add one population's generation. The validation `score` ranks its champion against other generations'."""
        sizes = list(zip(species["id"].tolist(), species["size"].tolist(), species["pruning"].tolist(), strict=True))
        key, (nodes, links) = (row["generation"], row["population"]), champion.genes
        self._put("generations", *key, score, json.dumps(row), json.dumps(sizes), nodes.data, links.data)

    def discard_after(self, generation: int) -> None:
        with self._failure_reported():
            self._db.execute("DELETE FROM generations WHERE generation > ?", (generation,))

    def last_generation(self) -> int:
        return self._one("SELECT coalesce(max(generation), 0) FROM generations")

    def history(self, after: int = 0) -> Iterator[Row]:
        """The rows of `history.csv`."""
        columns = None
        with damage_reported(self.path):
            for generation, population, text in self._column("history", after):
                row = _HISTORY.validate_json(text, strict=True)
                columns = columns or row.keys() | _IN_EVERY_ROW
                if row.keys() != columns or (row["generation"], row["population"]) != (generation, population):
                    raise ValueError(f"the history of generation {generation} is not as it was written")
                yield row | {"generation": generation, "population": population}

    def species(self, after: int = 0) -> Iterator[tuple[int, int, list[tuple[int, int, bool]]]]:
        """Each generation and population, with the id, size and pruning flag of each species."""
        with damage_reported(self.path):
            for generation, population, text in self._column("species", after):
                yield generation, population, _SPECIES.validate_json(text)

    def best_of(self, generation: int, population: int = 0) -> StoredChampion:
        if entries := self._entries("WHERE generation = ? AND population = ?", generation, population):
            return entries[0]
        last = self.last_generation()
        lack = f"population {population}" if 1 <= generation <= last else f"generation {generation}; it has 1 to {last}"
        raise InputError(f"{self.path.parent} has no {lack}")

    def validation_score_of(self, generation: int) -> float:
        with damage_reported(self.path):
            return float(self._one("SELECT max(merit) FROM generations WHERE generation = ?", generation))

    @property
    def champion_outdated(self) -> bool:
        """Whether the run was saved again after `champion.json` was last written."""
        return bool(self.fact("champion due"))

    def set_champion_outdated(self, outdated: bool) -> None:
        self.set_fact("champion due", outdated)

    def best_by_validation(self, count: int, since: int) -> list[StoredChampion]:
        """Distinct genomes by validation score, then by size, each in the first generation that it led."""
        query = "WHERE generation >= ? GROUP BY nodes, links ORDER BY merit DESC, length(links), 1 LIMIT ?"
        return self._entries(query, since, count, generation="min(generation)")

    def best_of_each_size(self, since: int) -> list[StoredChampion]:
        """For each number of links, the genome with the highest validation score. The highest of all comes first."""
        best = "first_value(rowid) OVER (PARTITION BY length(links) ORDER BY merit DESC, generation)"
        query = f"WHERE rowid IN (SELECT {best} FROM generations WHERE generation >= ?)"
        return self._entries(f"{query} ORDER BY merit DESC, length(links)", since)

    def _column(self, name: str, after: int) -> Iterator[Any]:
        query = f"SELECT generation, population, {name} FROM generations WHERE generation > ? ORDER BY 1, 2"
        return self._select(query, after)

    def _entries(self, condition: str, *arguments: int, generation: str = "generation") -> list[StoredChampion]:
        shape_of = cache(self.config.shape_of)
        rows = self._select(f"SELECT {generation}, population, nodes, links FROM generations {condition}", *arguments)
        with damage_reported(self.path):
            return [
                StoredChampion(
                    number, population, Genome(shape_of(population), Genes(_genes(nodes, NODE), _genes(links, LINK)))
                )
                for number, population, nodes, links in rows
            ]


def _genes(blob: bytes, dtype: np.dtype[Any]) -> Array:
    return np.frombuffer(bytearray(memoryview(blob)), dtype)


def _arrays(blob: bytes) -> dict[str, Array]:
    return read_arrays(io.BytesIO(blob))
