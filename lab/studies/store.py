"""A study's SQLite file. Each result is committed as it arrives.

Results are filed by their settings, not their arm, so arms with equal settings share their runs.
"""

import json
import sqlite3
import zlib
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import TypeAdapter, ValidationError

from ..champion import Champion
from ..config import Config
from ..documents import Document
from ..errors import InputError
from ..store import Row, damage_reported
from ..validation import validated
from .plan import Experiment, Plan

FILE_NAME = "study.sqlite"
VERSION = 1
_APPLICATION_ID = int.from_bytes(b"NEAS")

_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE configs (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE runs (
    config INTEGER, seed INTEGER, figures TEXT NOT NULL, curves BLOB NOT NULL, champion BLOB NOT NULL,
    PRIMARY KEY (config, seed)
);
CREATE TABLE failures (config INTEGER, seed INTEGER, message TEXT NOT NULL, PRIMARY KEY (config, seed));
CREATE TABLE cross_play (entrants TEXT, seed INTEGER, points TEXT NOT NULL, PRIMARY KEY (entrants, seed));
COMMIT;
"""

Curves = dict[str, list[float]]
"""Columns of a run's history, averaged over its populations."""
Entrants = tuple[int | None, ...]
"""For each arm of an experiment, the number of its config if its run has finished."""
Points = list[list[float | None]]
"""[i][j] is the share of the points that arm i's champion took from arm j's."""

_SECTION, _CURVES, _POINTS = TypeAdapter(Row), TypeAdapter(Curves), TypeAdapter(Points)


class RunResult(NamedTuple):
    figures: Row
    curves: Curves
    champion: str
    """The text of its file."""


class StudyStore:
    def __init__(self, folder: Path, create: bool = False) -> None:
        self.path = folder / FILE_NAME
        if not (create or self.path.is_file()):
            raise InputError(f"{folder} is not a study folder: it has no {FILE_NAME}")
        with damage_reported(self.path):
            self._db = sqlite3.connect(self.path, timeout=30)
            self._db.execute("PRAGMA trusted_schema = OFF")
            if create and not self._one("SELECT count(*) FROM sqlite_schema"):
                self._db.executescript(_SCHEMA)
            if self._one("PRAGMA application_id") != _APPLICATION_ID:
                raise InputError(f"{self.path} is not a study's store")
            if (version := self._one("PRAGMA user_version")) > VERSION:
                raise InputError(
                    f"{self.path} has format version {version}, from a newer neatarena; upgrade to open it"
                )
            # Validating fills in the settings that later releases add, so that equal configs still match.
            self._numbers = {
                _text_of(self._checked(Config, text)): number
                for number, text in self._db.execute("SELECT id, json FROM configs").fetchall()
            }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def has_plan(self) -> bool:
        return self._one("SELECT 1 FROM facts WHERE name = 'plan'") is not None

    def plan(self) -> Plan:
        if not self.has_plan():
            raise InputError(f"{self.path.parent} was stopped before it began; start the study again from its file")
        return self._checked(Plan, self._one("SELECT json FROM facts WHERE name = 'plan'"))

    def set_plan(self, plan: Plan) -> None:
        with self._db:
            self._db.execute("INSERT OR REPLACE INTO facts VALUES ('plan', ?)", (plan.model_dump_json(),))
            for text in (_text_of(arm.config) for experiment in plan.experiments for arm in experiment.arms):
                if text not in self._numbers:
                    self._numbers[text] = self._db.execute("INSERT INTO configs (json) VALUES (?)", (text,)).lastrowid

    def numbers_of(self, experiment: Experiment) -> list[int]:
        """The number of each arm's config."""
        with damage_reported(self.path):
            return [self._numbers[_text_of(arm.config)] for arm in experiment.arms]

    def add_run(self, config: int, seed: int, result: RunResult) -> None:
        packed = (zlib.compress(text.encode()) for text in (json.dumps(result.curves), result.champion))
        self._add("runs", config, seed, json.dumps(result.figures), *packed)

    def add_failure(self, config: int, seed: int, message: str) -> None:
        self._add("failures", config, seed, message)

    def add_points(self, entrants: Entrants, seed: int, points: Points) -> None:
        self._add("cross_play", json.dumps(entrants), seed, json.dumps(points))

    def has_run(self, config: int, seed: int) -> bool:
        return self._of_run("1", config, seed) is not None

    def entrants(self, configs: list[int], seed: int) -> Entrants:
        return tuple(config if self.has_run(config, seed) else None for config in configs)

    def figures(self, config: int, seed: int) -> Row | None:
        return self._decoded(_SECTION, self._of_run("figures", config, seed))

    def curves(self, config: int, seed: int) -> Curves | None:
        return self._decoded(_CURVES, self._of_run("curves", config, seed))

    def champion(self, config: int, seed: int) -> Champion:
        return self._checked(Champion, self._of_run("champion", config, seed))

    def failure(self, config: int, seed: int) -> str | None:
        """Why a run that has not finished failed the last time, if it did."""
        return self._one("SELECT message FROM failures WHERE config = ? AND seed = ?", config, seed)

    def points(self, entrants: Entrants, seed: int) -> Points | None:
        query = "SELECT points FROM cross_play WHERE entrants = ? AND seed = ?"
        return self._decoded(_POINTS, self._one(query, json.dumps(entrants), seed))

    def _add(self, table: str, *values: Any) -> None:
        with self._db:
            self._db.execute(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(values))})", values)

    def _of_run(self, column: str, config: int, seed: int) -> Any:
        return self._one(f"SELECT {column} FROM runs WHERE config = ? AND seed = ?", config, seed)

    def _one(self, query: str, *arguments: Any) -> Any:
        with damage_reported(self.path):
            rows = self._db.execute(query, arguments).fetchall()
        return rows[0][0] if rows else None

    def _decoded(self, kind: TypeAdapter[Any], stored: str | bytes | None) -> Any:
        try:
            return stored and kind.validate_json(zlib.decompress(stored) if isinstance(stored, bytes) else stored)
        except (zlib.error, ValidationError):
            raise InputError(f"{self.path} is damaged: one of its records cannot be read") from None

    def _checked(self, model: Any, stored: str | bytes) -> Any:
        return validated(model, Document(self._decoded(_SECTION, stored), {(): str(self.path)}))


def _text_of(config: Config) -> str:
    return json.dumps(config.as_data())
