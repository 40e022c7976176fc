"""A run's SQLite file. All that is added between two checkpoints is committed with the second, or not at all."""

import io
import json
import sqlite3
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from ..neat import Genome
from ..neat.compiling import Array
from ..neat.genes import LINK, NODE, Genes
from .config import Config
from .documents import Document
from .errors import InputError
from .files import STORE_FILE
from .validation import validated

VERSION = 1
_APPLICATION_ID = int.from_bytes(b"NEAT")

_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE checkpoint (population INTEGER PRIMARY KEY, arrays BLOB NOT NULL);
CREATE TABLE generations (
    generation INTEGER, population INTEGER, merit REAL NOT NULL,
    history TEXT NOT NULL, species TEXT NOT NULL, nodes BLOB NOT NULL, links BLOB NOT NULL,
    PRIMARY KEY (generation, population)
);
"""

Row = dict[str, Any]


class Entry(NamedTuple):
    """A population's best genome in one generation."""

    generation: int
    population: int
    genome: Genome


class Store:
    def __init__(self, connection: sqlite3.Connection, path: Path, config: Config) -> None:
        self._db, self.path, self.config = connection, path, config

    @classmethod
    def create(cls, folder: Path | None, config: Config) -> Self:
        """With no folder, the store is in memory."""
        path = folder / STORE_FILE if folder else Path(":memory:")
        store = cls(_connect(str(path)), path, config)
        store._db.executescript(_SCHEMA)
        store.set_config(config)
        return store

    @classmethod
    def open(cls, folder: Path) -> Self:
        path = folder / STORE_FILE
        if not path.is_file():
            raise InputError(f"{folder} is not a run folder: it has no {STORE_FILE}")
        with damage_reported(path):
            connection = _connect(str(path))
            (application,), (version,) = (
                connection.execute(f"PRAGMA {name}").fetchone() for name in ("application_id", "user_version")
            )
            if application != _APPLICATION_ID:
                raise InputError(f"{path} is not a run's store")
            if version > VERSION:
                raise InputError(f"{path} has format version {version}, from a newer neatarena; upgrade to open it")
            (config,) = connection.execute("SELECT json FROM facts WHERE name = 'config'").fetchone()
            return cls(connection, path, validated(Config, Document(json.loads(config), {(): str(path)})))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    def commit(self) -> None:
        self._db.commit()

    def rollback(self) -> None:
        self._db.rollback()

    def fact(self, name: str) -> Any:
        rows = list(self._select("SELECT json FROM facts WHERE name = ?", name))
        with damage_reported(self.path):
            return json.loads(rows[0][0]) if rows else None

    def set_fact(self, name: str, value: Any) -> None:
        self._db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, json.dumps(value)))

    def set_config(self, config: Config) -> None:
        self.config = config
        self.set_fact("config", config.as_data())

    def set_checkpoint(self, states: Sequence[Mapping[str, Any]]) -> None:
        for population, state in enumerate(states):
            buffer = io.BytesIO()
            np.savez(buffer, **state)
            self._db.execute("INSERT OR REPLACE INTO checkpoint VALUES (?, ?)", (population, buffer.getbuffer()))

    def checkpoint(self) -> list[dict[str, Array]]:
        rows = self._select("SELECT arrays FROM checkpoint ORDER BY population")
        with damage_reported(self.path):
            return [dict(np.load(io.BytesIO(arrays), allow_pickle=False)) for (arrays,) in rows]

    def add(self, row: Row, species: Array, best: Genome, merit: float) -> None:
        """Add one population's generation. `merit` ranks its best genome against those of other generations."""
        nodes, links = best.genes
        sizes = list(zip(species["id"].tolist(), species["size"].tolist(), species["pruning"].tolist(), strict=True))
        values = (
            row["generation"],
            row["population"],
            merit,
            json.dumps(row),
            json.dumps(sizes),
            nodes.data,
            links.data,
        )
        self._db.execute("INSERT INTO generations VALUES (?, ?, ?, ?, ?, ?, ?)", values)

    def last_generation(self) -> int:
        return next(self._select("SELECT coalesce(max(generation), 0) FROM generations"))[0]

    def history(self, after: int = 0) -> Iterator[Row]:
        """The rows of `history.csv`."""
        rows = self._select(
            "SELECT history FROM generations WHERE generation > ? ORDER BY generation, population", after
        )
        with damage_reported(self.path):
            yield from (json.loads(row) for (row,) in rows)

    def species(self, after: int = 0) -> Iterator[tuple[int, int, list[tuple[int, int, bool]]]]:
        """Each generation and population, with the id, size and pruning flag of each species."""
        query = "SELECT generation, population, species FROM generations WHERE generation > ? ORDER BY 1, 2"
        with damage_reported(self.path):
            for generation, population, species in self._select(query, after):
                yield generation, population, [tuple(each) for each in json.loads(species)]

    def best_of(self, generation: int, population: int = 0) -> Entry:
        entries = self._entries("WHERE generation = ? AND population = ?", generation, population)
        if not entries:
            raise InputError(f"{self.path.parent} has no generation {generation}; it has 1 to {self.last_generation()}")
        return entries[0]

    def most_promising(self, count: int, since: int) -> list[Entry]:
        """Distinct genomes by merit, then by size, each in the first generation that it led."""
        query = "WHERE generation >= ? GROUP BY nodes, links ORDER BY merit DESC, length(links), 1 LIMIT ?"
        return self._entries(query, since, count, generation="min(generation)")

    def _entries(self, condition: str, *arguments: int, generation: str = "generation") -> list[Entry]:
        shape = self.config.shape
        rows = self._select(f"SELECT {generation}, population, nodes, links FROM generations {condition}", *arguments)
        with damage_reported(self.path):
            return [
                Entry(
                    number,
                    population,
                    Genome(shape, Genes(_genes(nodes, NODE), _genes(links, LINK))).checked(),
                )
                for number, population, nodes, links in rows
            ]

    def _select(self, query: str, *arguments: Any) -> Iterator[Any]:
        with damage_reported(self.path):
            # Not `yield from`, which would try to close the cursor after its connection.
            for row in self._db.execute(query, arguments):  # noqa: UP028
                yield row


def _genes(blob: bytes, dtype: np.dtype[Any]) -> Array:
    return np.frombuffer(bytearray(blob), dtype)


def _connect(address: str) -> sqlite3.Connection:
    connection = sqlite3.connect(address, timeout=30, check_same_thread=False)
    connection.execute("PRAGMA trusted_schema = OFF")
    return connection


@contextmanager
def damage_reported(path: Path) -> Iterator[None]:
    """Turn whatever nonsense in a store raises into one message."""
    try:
        yield
    except InputError:
        raise
    except (sqlite3.DatabaseError, zipfile.BadZipFile, EOFError, ValueError, TypeError, LookupError) as error:
        raise InputError(f"{path} is damaged or cannot be read: {error}") from None
