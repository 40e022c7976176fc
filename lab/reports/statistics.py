"""Estimates and tests. Arms share their seeds, so two arms are compared by their difference at each seed."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy.stats

from ...neat.compiling import Array

ALPHA = 0.05
stats: Any = scipy.stats


class Estimate(NamedTuple):
    """A mean with half the width of its 95% confidence interval, which is NaN for a single value."""

    mean: float
    margin: float
    size: int

    @classmethod
    def of(cls, values: Array) -> "Estimate":
        values = values[~np.isnan(values)]
        if len(values) < 2:
            return cls(float(values[0]) if len(values) else math.nan, math.nan, len(values))
        return cls(float(values.mean()), float(margin_of(values.std(ddof=1), len(values))), len(values))


def margin_of(deviation: Array | float, count: int) -> Array:
    """By Student's t, from a sample's standard deviation."""
    return stats.t.ppf(1 - ALPHA / 2, count - 1) * deviation / math.sqrt(count)


class RankTest(NamedTuple):
    p: float
    direction: int
    """The sign of the sum of the signed ranks."""


def signed_rank_test(differences: Array) -> RankTest:
    """Wilcoxon's, two-sided, without the seeds at which the arms tie."""
    differences = differences[differences != 0]
    if not len(differences):
        return RankTest(1.0, 0)
    ranks = stats.rankdata(abs(differences)) * np.sign(differences)
    return RankTest(float(stats.wilcoxon(differences).pvalue), int(np.sign(ranks.sum())))


def above(differences: Array, bound: float) -> float:
    """The p of a one-sided t test that the mean is above a bound. Two of these test for equivalence."""
    if len(differences) < 2:
        return 1.0
    if np.ptp(differences) == 0:
        return float(differences[0] <= bound)
    return float(stats.ttest_1samp(differences, bound, alternative="greater").pvalue)


def superiority(higher: int, lower: int) -> tuple[float, float, float]:
    """The chance that the first arm is the higher at a seed with no tie, and its exact 95% interval."""
    if not higher + lower:
        return 0.5, 0.0, 1.0
    low, high = stats.binomtest(higher, higher + lower).proportion_ci(1 - ALPHA)
    return higher / (higher + lower), float(low), float(high)


def seeds_needed(tests: int) -> int:
    """With fewer, not even a lead at every seed is significant, once corrected for so many tests."""
    return math.floor(math.log2(2 * tests / ALPHA)) + 1


def holm(ps: Sequence[float]) -> list[float]:
    """p values corrected so that the chance of any false finding among them is at most ALPHA."""
    order, corrected = np.argsort(ps), np.empty(len(ps))
    corrected[order] = np.maximum.accumulate(np.array(ps)[order] * np.arange(len(ps), 0, -1))
    return np.minimum(corrected, 1).tolist()
