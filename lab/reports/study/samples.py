"""An experiment's results as arrays. Curves are summed as they are read, so that they take no more room than one."""

from typing import NamedTuple

import numpy as np

from ....neat.jit.compile import Array
from ...studies.plan import Experiment, Plan
from ...studies.results import COLUMNS, results_of
from ...studies.store import StudyStore
from .estimates import Estimate, Limits, mean_of, share_of, t_interval
from .limits import limits_of


class Band(NamedTuple):
    """A mean for each generation, and the ends of its 95% interval, which are NaN for a single run."""

    mean: Array
    low: Array
    high: Array


class CurveSums:
    """Welford's running mean and sum of squared deviations."""

    def __init__(self) -> None:
        self._count, self._mean, self._squares = 0, np.zeros(1), np.zeros(1)

    def add(self, curve: list[float]) -> None:
        """A run that stopped early keeps its last value, or the slow runs alone would make the curve's end."""
        length = max(len(curve), len(self._mean))
        values, mean, squares = (_padded(each, length) for each in (np.array(curve), self._mean, self._squares))
        self._count += 1
        self._mean = mean + (values - mean) / self._count
        self._squares = squares + (values - mean) * (values - self._mean)

    def band(self, limits: Limits) -> Band:
        if self._count < 2:
            unknown = np.full_like(self._mean, np.nan)
            return Band(self._mean, unknown, unknown)
        return Band(*t_interval(self._mean, np.sqrt(self._squares / (self._count - 1)), self._count, limits))


def _padded(values: Array, length: int) -> Array:
    return values[np.minimum(np.arange(length), len(values) - 1)]


class Samples:
    def __init__(self, plan: Plan, store: StudyStore, experiment: Experiment) -> None:
        self.experiment, self.seeds = experiment, plan.seeds_of(experiment)
        self.names, self.numbers = [arm.name for arm in experiment.arms], store.numbers_of(experiment)
        arms = len(self.names)
        self.columns = {
            name: np.full((arms, len(self.seeds)), np.nan) for name in (*COLUMNS, *experiment.retest_columns)
        }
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

        self.bands = [
            {name: each.band(limits_of(arm, name)) for name, each in curves.items()}
            for arm, curves in zip(experiment.arms, sums, strict=True)
        ]
        self.points = points / np.where(meetings, meetings, np.nan)
        """(arms, arms): the mean share of the points in cross-play."""

    @property
    def counts(self) -> list[int]:
        """Each arm's finished runs."""
        return np.isfinite(self.columns["fitness"]).sum(axis=1).tolist()

    def estimate(self, column: str, arm: int) -> Estimate:
        """From those of an arm's runs that have this figure."""
        values = self.columns[column][arm]
        values = values[np.isfinite(values)]
        if column == "solved":
            return share_of(int(values.sum()), len(values))
        return mean_of(values, limits_of(self.experiment.arms[arm], column))

    @property
    def fitness_range(self) -> tuple[float, float]:
        """The task's own range. If it has none: from the control's first generation to the control's champions."""
        task = self.experiment.arms[0].final_config.task
        if task.has_known_range:
            return task.fitness_range
        if not self.bands[0]:
            return 0.0, 0.0
        first, last = float(self.bands[0]["mean_fitness"].mean[0]), self.estimate("fitness", 0).mean
        return min(first, last), max(first, last)

    def has(self, column: str) -> bool:
        return bool(np.isfinite(self.columns[column]).any())

    @property
    def ranking_column(self) -> str:
        """The column by which champions are ranked."""
        return "cross_play" if self.has("cross_play") else "fitness"
