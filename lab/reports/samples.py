"""An experiment's results as arrays. Curves are summed as they are read, so that they take no more room than one."""

from typing import NamedTuple

import numpy as np

from ...neat.compiling import Array
from ..studies.plan import Experiment, Plan
from ..studies.results import COLUMNS, results_of
from ..studies.store import StudyStore
from .statistics import margin_of


class Band(NamedTuple):
    """A mean for each generation, and half the width of its 95% interval."""

    mean: Array
    margin: Array


class CurveSums:
    def __init__(self) -> None:
        self._count, self._sums = 0, np.zeros((2, 1))

    def add(self, curve: list[float]) -> None:
        """A run that stopped early keeps its last value, or the slow runs alone would make the curve's end."""
        length = max(len(curve), self._sums.shape[1])
        self._sums = _held(self._sums, length) + _held(np.array([curve, np.square(curve)]), length)
        self._count += 1

    def band(self) -> Band:
        mean, mean_square = self._sums / self._count
        if self._count < 2:
            return Band(mean, np.full_like(mean, np.nan))
        variance = np.maximum(mean_square - mean**2, 0) * self._count / (self._count - 1)
        return Band(mean, margin_of(np.sqrt(variance), self._count))


def _held(rows: Array, length: int) -> Array:
    return rows[:, np.minimum(np.arange(length), rows.shape[1] - 1)]


class Samples:
    def __init__(self, plan: Plan, store: StudyStore, experiment: Experiment) -> None:
        self.experiment, self.seeds = experiment, plan.seeds_of(experiment)
        self.names, self.numbers = [arm.name for arm in experiment.arms], store.numbers_of(experiment)
        arms = len(self.names)
        self.columns = {name: np.full((arms, len(self.seeds)), np.nan) for name in COLUMNS}
        """(arms, seeds) for each column of `runs.csv`, with NaN for what is missing."""
        self.failures: list[tuple[str, int, str]] = []
        self.engines: set[str] = set()
        sums: list[dict[str, CurveSums]] = [{} for _ in self.names]
        points, meetings = np.zeros((arms, arms)), np.zeros((arms, arms))

        for at, (seed, runs, shares) in enumerate(results_of(plan, store, experiment)):
            for arm, (run, number) in enumerate(zip(runs, self.numbers, strict=True)):
                if run:
                    for name, column in self.columns.items():
                        column[arm, at] = run.get(name)
                    for name, curve in (store.curves(number, seed) or {}).items():
                        sums[arm].setdefault(name, CurveSums()).add(curve)
                    self.engines.add(run["engine"])
                elif message := store.failure(number, seed):
                    self.failures.append((self.names[arm], seed, message))
            if shares:
                matrix = np.array(shares, float)
                points, meetings = points + np.nan_to_num(matrix), meetings + np.isfinite(matrix)

        self.bands = [{name: each.band() for name, each in curves.items()} for curves in sums]
        self.points = points / np.where(meetings, meetings, np.nan)
        """(arms, arms): the mean share of the points in cross-play."""

    @property
    def counts(self) -> list[int]:
        """Each arm's finished runs."""
        return np.isfinite(self.columns["fitness"]).sum(axis=1).tolist()

    def has(self, column: str) -> bool:
        return bool(np.isfinite(self.columns[column]).any())

    @property
    def merit(self) -> str:
        """The column by which champions are ranked."""
        return "cross_play" if self.has("cross_play") else "fitness"
