"""A study's SQLite file. Each result is committed as it arrives.

Results are filed by their settings, not their arm, so arms with equal settings share their runs.
"""

import json
import zlib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, TypeAdapter

from ...neat.sections import Rate
from ..champions.file import Champion
from ..config.messages import validated_in_store
from ..config.model import Config
from ..errors import UnknownName
from ..io.files import STUDY_FILE
from ..io.sqlite import Database, Format, damage_reported
from ..plugins.changes import Digests, changed_since, digests_of
from ..runs.store import Row
from .plan import RETESTED, Arm, Experiment, Plan

FILE_NAME = STUDY_FILE

_TABLES = """
CREATE TABLE configs (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE runs (
    config INTEGER, seed INTEGER, figures TEXT NOT NULL, curves BLOB NOT NULL, champion BLOB NOT NULL,
    PRIMARY KEY (config, seed)
);
CREATE TABLE failures (config INTEGER, seed INTEGER, message TEXT NOT NULL, PRIMARY KEY (config, seed));
CREATE TABLE cross_play (entrants TEXT, seed INTEGER, points TEXT NOT NULL, PRIMARY KEY (entrants, seed));
"""

Curves = dict[str, list[float]]
"""Columns of a run's history, averaged over its populations."""
Entrants = tuple[int | None, ...]
"""For each arm of an experiment, the number of its config if its run has finished."""
Points = list[list[float | None]]
"""[i][j] is the share of the points that arm i's champion took from arm j's."""

_Figure = Annotated[float, Field(ge=-1e18, le=1e18, strict=True)]
_FIGURES = TypeAdapter(dict[str, _Figure | None])
_OF_EVERY_RUN = ("fitness", "hidden", "links", "added_links", "generations")
_CURVES = TypeAdapter(dict[str, Annotated[list[_Figure], Field(min_length=1)]])
_PLUGINS = TypeAdapter(dict[int, Digests])
_POINTS = TypeAdapter(list[list[Rate | None]])


class RunResult(NamedTuple):
    figures: Row
    curves: Curves
    champion: str
    """The text of its file."""


class StudyStore(Database):
    FORMAT = Format("study", FILE_NAME, int.from_bytes(b"NEAS"), 2, _TABLES)

    def __init__(self, folder: Path | None) -> None:
        self._numbers: dict[str, int] = {}
        super().__init__(folder)

    @classmethod
    def create(cls, folder: Path, plan: Plan) -> Self:
        with cls(None) as store:
            store.set_plan(plan)
            store.save_in(folder)
        return cls(folder)

    def _load(self) -> None:
        # Validating fills in the settings that later releases add, so that equal configs still match.
        with damage_reported(self.path):
            for number, text in self._select("SELECT id, json FROM configs"):
                with suppress(UnknownName):  # an arm that has left the study may need a plug-in that is gone
                    self._numbers[_text_of(validated_in_store(Config, json.loads(text), self.path))] = number

    def plan(self) -> Plan:
        return validated_in_store(Plan, self.fact("plan"), self.path)

    def set_plan(self, plan: Plan) -> None:
        self.set_fact("plan", plan.model_dump(mode="json"))
        arms = (arm for experiment in plan.experiments for arm in experiment.arms)
        for text in (_text_of(config) for arm in arms for config in arm.configs):
            if text not in self._numbers:
                self._numbers[text] = self._put("configs", None, text)
        self.commit()

    def numbers_of(self, experiment: Experiment) -> list[int]:
        """The number of each arm's config."""
        with damage_reported(self.path):
            return [self._numbers[_text_of(arm.config)] for arm in experiment.arms]

    def retest_numbers(self, arm: Arm) -> dict[str, int]:
        """The number of each retest's config."""
        with damage_reported(self.path):
            return {name: self._numbers[_text_of(config)] for name, config in arm.retests.items()}

    def add_run(self, config: int, seed: int, result: RunResult) -> None:
        packed = (zlib.compress(text.encode()) for text in (json.dumps(result.curves), result.champion))
        self._add("runs", config, seed, json.dumps(result.figures), *packed)

    def add_retest(self, config: int, seed: int, retest: int, figures: Row) -> None:
        """They join the run's own figures."""
        added = {retest_key(name, retest): figures[name] for name in RETESTED}
        text = json.dumps((self.figures(config, seed) or {}) | added)
        with self._failure_reported():
            self._db.execute("UPDATE runs SET figures = ? WHERE config = ? AND seed = ?", (text, config, seed))
        self.commit()

    def add_failure(self, config: int, seed: int, message: str) -> None:
        self._add("failures", config, seed, message)

    def add_points(self, entrants: Entrants, seed: int, points: Points) -> None:
        self._add("cross_play", json.dumps(entrants), seed, json.dumps(points))

    def engines(self, configs: Collection[int]) -> set[str]:
        """Those that made the runs of these configs."""
        with damage_reported(self.path):
            rows = (row for each in configs for row in self._select("SELECT figures FROM runs WHERE config = ?", each))
            return {str(json.loads(text)["engine"]) for (text,) in rows}

    def clear_results_of(self, configs: Collection[int]) -> None:
        with damage_reported(self.path):
            meetings = self._select("SELECT DISTINCT entrants FROM cross_play")
            affected = [row for row in meetings if not set(json.loads(row[0])).isdisjoint(configs)]
        with self._failure_reported():
            for table in ("runs", "failures"):
                self._db.executemany(f"DELETE FROM {table} WHERE config = ?", [(number,) for number in configs])
            self._db.executemany("DELETE FROM cross_play WHERE entrants = ?", affected)
        self.commit()

    def changed_plugins(self, plan: Plan) -> dict[int, list[str]]:
        """For each of the plan's configs that has runs, the plug-ins whose code has changed since those were made."""
        saved, with_runs = self._plugins(), {number for (number,) in self._select("SELECT DISTINCT config FROM runs")}
        numbers = {number for experiment in plan.experiments for number in self.numbers_of(experiment)} & with_runs
        return {number: changed for number in sorted(numbers) if (changed := changed_since(saved.get(number, {})))}

    def record_plugins(self, plan: Plan) -> None:
        """Note the code with which the plan's runs are made from now on."""
        saved = self._plugins()
        for experiment in plan.experiments:
            for arm, number in zip(experiment.arms, self.numbers_of(experiment), strict=True):
                if digests := digests_of(arm.used_plugins):
                    saved[number] = digests
        if saved:
            self.set_fact("plugins", saved)
            self.commit()

    def _plugins(self) -> dict[int, Digests]:
        with damage_reported(self.path):
            return _PLUGINS.validate_python(self.fact("plugins") or {})

    def has_run(self, config: int, seed: int) -> bool:
        return self._of_run("1", config, seed) is not None

    def entrants(self, configs: list[int], seed: int) -> Entrants:
        return tuple(config if self.has_run(config, seed) else None for config in configs)

    def figures(self, config: int, seed: int) -> Row | None:
        if (text := self._of_run("figures", config, seed)) is None:
            return None
        with damage_reported(self.path):
            figures = json.loads(text)
            _FIGURES.validate_python(dict(figures, engine=None))
            if not isinstance(figures["engine"], str) or None in (figures[name] for name in _OF_EVERY_RUN):
                raise ValueError("a run lacks some of its figures")
            return figures

    def curves(self, config: int, seed: int) -> Curves | None:
        packed = self._of_run("curves", config, seed)
        with damage_reported(self.path):
            return None if packed is None else _CURVES.validate_json(zlib.decompress(packed))

    def champion(self, config: int, seed: int) -> Champion:
        with damage_reported(self.path):
            return validated_in_store(
                Champion, json.loads(zlib.decompress(self._of_run("champion", config, seed))), self.path
            )

    def failure(self, config: int, seed: int) -> str | None:
        """Why a run that has not finished failed the last time, if it did."""
        return self._one("SELECT message FROM failures WHERE config = ? AND seed = ?", config, seed)

    def points(self, entrants: Entrants, seed: int) -> Points | None:
        text = self._one("SELECT points FROM cross_play WHERE entrants = ? AND seed = ?", json.dumps(entrants), seed)
        if text is None:
            return None
        with damage_reported(self.path):
            points, arms = _POINTS.validate_json(text), list(enumerate(entrants))
            met = [[row != column and None not in (own, other) for column, other in arms] for row, own in arms]
            if [[share is not None for share in shares] for shares in points] != met:
                raise ValueError("a seed's cross-play does not match its arms")
            return points

    def _add(self, table: str, *values: Any) -> None:
        self._put(table, *values)
        self.commit()

    def _of_run(self, column: str, config: int, seed: int) -> Any:
        return self._one(f"SELECT {column} FROM runs WHERE config = ? AND seed = ?", config, seed)


def retest_key(figure: str, retest: int) -> str:
    return f"{figure} with config {retest}"


def _text_of(config: Config) -> str:
    return json.dumps(config.as_data())
