"""Means and shares with 95% confidence intervals, none of which reaches past what is possible."""

import math
from typing import Any, NamedTuple

import numpy as np
import scipy.stats

from ....neat.jit.compile import Array

ALPHA = 0.05
stats: Any = scipy.stats


class Limits(NamedTuple):
    """The least and the greatest value that a measure can take."""

    low: float
    high: float

    def minus(self, other: "Limits") -> "Limits":
        """The limits of a difference."""
        return Limits(self.low - other.high, self.high - other.low)


SHARE = Limits(0.0, 1.0)
COUNT = Limits(0.0, math.inf)


class Estimate(NamedTuple):
    """A mean and the ends of its interval, which are NaN where there are too few values."""

    mean: float
    low: float
    high: float
    size: int


def mean_of(values: Array, limits: Limits) -> Estimate:
    if len(values) < 2:
        return Estimate(float(values[0]) if len(values) else math.nan, math.nan, math.nan, len(values))
    mean, low, high = t_interval(values.mean(), values.std(ddof=1), len(values), limits).tolist()
    return Estimate(mean, low, high, len(values))


def t_interval(mean: Array, deviation: Array, count: int, limits: Limits) -> Array:
    """The mean, and the ends of Student's interval.

    The true mean is within the limits, so an interval that is cut off there holds it just as often.
    """
    margin = stats.t.ppf(1 - ALPHA / 2, count - 1) * deviation / math.sqrt(count)
    return np.array([mean, np.clip(limits.low, mean - margin, mean), np.clip(limits.high, mean, mean + margin)])


def share_of(successes: int, count: int) -> Estimate:
    """With Clopper and Pearson's exact interval. Student's would claim certainty after three successes in three."""
    if not count:
        return Estimate(math.nan, math.nan, math.nan, 0)
    low, high = stats.binomtest(successes, count).proportion_ci(1 - ALPHA)
    return Estimate(successes / count, float(low), float(high), count)


def difference_of_shares(higher: int, lower: int, count: int) -> Estimate:
    """Of `count` pairs, only the first succeeded in `higher`, and only the second in `lower`.

    The interval is Bonett and Price's: the normal one, after adding a pair of each of those two kinds.
    """
    up, down = (higher + 1) / (count + 2), (lower + 1) / (count + 2)
    margin = float(stats.norm.ppf(1 - ALPHA / 2)) * math.sqrt((up + down - (up - down) ** 2) / (count + 2))
    return Estimate((higher - lower) / count, max(up - down - margin, -1.0), min(up - down + margin, 1.0), count)


def superiority(higher: int, lower: int) -> Estimate:
    """The chance that the first arm is the higher at a seed with no tie."""
    return share_of(higher, higher + lower) if higher + lower else Estimate(0.5, 0.0, 1.0, 0)
