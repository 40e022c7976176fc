"""Tests. Arms share their seeds, so two arms are compared by their difference at each seed."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....neat.jit.compile import Array
from .estimates import ALPHA, stats

POWER = 0.8
"""The chance of a verdict that an estimate of seeds aims at."""
_MOST_ADDITIONS = 510_000_000
"""For an exact p. It is enough for any 1,000 differences that are not 0, or for 30,000 of one size."""


class RankTest(NamedTuple):
    p: float
    direction: int
    """The sign of the sum of the signed ranks."""


def signed_rank_test(differences: Array) -> RankTest:
    """Wilcoxon's, two-sided. Zeros are left out, and differences of equal size share their mean rank.

    p is the share of all choices of signs for these ranks that are at least as lopsided as the real one.
    scipy's own test is not exact with ties, and its choice of method depends on its version.
    """
    differences = differences[differences != 0]
    if not len(differences):
        return RankTest(1.0, 0)
    # Mean ranks may end in a half. Scaling them to the smallest whole numbers changes no p.
    ranks = (2 * stats.rankdata(abs(differences))).astype(np.int64)
    ranks //= np.gcd.reduce(ranks)
    up, down = int(ranks[differences > 0].sum()), int(ranks[differences < 0].sum())
    smaller = min(up, down)
    tail = _exact_tail if len(ranks) * smaller <= _MOST_ADDITIONS else _normal_tail
    return RankTest(min(2 * tail(ranks, smaller), 1.0), int(np.sign(up - down)))


def _exact_tail(ranks: Array, limit: int) -> float:
    """The chance of a sum of at most `limit`, if each rank is added or not by the toss of a coin."""
    chances, total = np.zeros(limit + 1), 0
    chances[0] = 1.0
    for rank in np.sort(ranks).tolist():
        total += rank
        reachable = chances[: total + 1]
        reachable[rank:] += reachable[:-rank]
        reachable *= 0.5
    return float(chances.sum())


def _normal_tail(ranks: Array, limit: int) -> float:
    """The same by the normal curve of this sum's mean and variance, with a correction for continuity."""
    return float(stats.norm.cdf(limit + 0.5, ranks.sum() / 2, math.sqrt(np.square(ranks, dtype=float).sum()) / 2))


def above(differences: Array, bound: float, least: float) -> float:
    """The p of a one-sided t test that the mean is above a bound. Two of these test for equivalence.

    Equal differences have no t, and do not rule out a rare one as low as `least`. Their p is the greatest chance
    of seeing that value at every seed, if the true mean is at the bound.
    """
    if len(differences) < 2:
        return 1.0
    if np.ptp(differences) > 0:
        return float(stats.ttest_1samp(differences, bound, alternative="greater").pvalue)
    value = float(differences[0])
    return 1.0 if value <= bound else max(1 - (value - bound) / (value - least), 0.0) ** len(differences)


def seeds_needed(tests: int) -> int:
    """With fewer, not even a lead at every seed is significant, once corrected for so many tests."""
    return math.floor(math.log2(2 * tests / ALPHA)) + 1


def seeds_for_rank_test(differences: Array, tests: int) -> float:
    """About how many seeds show a difference in 4 studies of 5, if these differences are typical.

    The sum of the signed ranks counts the signs of all sums of two differences. So with many seeds it is normal, and
    each seed's part in it is the mean sign of its sums with the others.
    """
    ordered = np.sort(differences[differences != 0])
    if not (count := len(ordered)):
        return math.inf
    below, up_to = (np.searchsorted(ordered, -ordered, side) for side in ("left", "right"))
    parts = (count - up_to - below) / count
    if not (effect := abs(parts.mean()) / 2):
        return math.inf
    spread_if_alike = math.sqrt(np.square((stats.rankdata(abs(ordered)) - 0.5) / count).mean())
    reach = stats.norm.isf(ALPHA / 2 / tests) * spread_if_alike + stats.norm.ppf(POWER) * parts.std()
    return max(float(reach / effect) ** 2, seeds_needed(tests)) * len(differences) / count


def seeds_for_above(differences: Array, bound: float, least: float, tests: int) -> float:
    """The same for the test `above`."""
    if (margin := float(differences.mean()) - bound) <= 0:
        return math.inf
    if not np.ptp(differences):
        share = margin / (differences[0] - least)
        return math.log(ALPHA / tests) / math.log1p(-share) if 0 < share < 1 else math.inf
    z = float(stats.norm.isf(ALPHA / tests))
    # The last term is Guenther's allowance for a t test's having to estimate the deviation.
    return float((z + stats.norm.ppf(POWER)) * differences.std(ddof=1) / margin) ** 2 + z * z / 2


def holm(ps: Sequence[float]) -> list[float]:
    """p values corrected so that the chance of any false finding among them is at most ALPHA."""
    order, corrected = np.argsort(ps), np.empty(len(ps))
    corrected[order] = np.maximum.accumulate(np.array(ps)[order] * np.arange(len(ps), 0, -1))
    return np.minimum(corrected, 1).tolist()
