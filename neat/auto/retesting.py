"""Scoring genomes again, so that a noisy fitness yields a winner and a figure that hold up on new trials."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean, stdev

import numpy as np

from ..genetics.genome import Genome
from ..jit.compile import Array

Scoring = Callable[[Sequence[Genome]], Array]
"""Gives one new fitness for each genome."""

_CHOOSING_SCORES = 12
_FIGURE_SCORES = 30
_FEWEST_SCORES = 3
_LARGEST_SCORE = 1e300
"""A sum of larger scores could overflow."""


def winner_of(finalists: Sequence[Genome], score: Scoring) -> tuple[Genome, float]:
    """The best finalist, and its mean fitness over further scores that played no part in choosing it."""
    means = np.mean([_bounded(score(finalists)) for _ in range(_CHOOSING_SCORES)], axis=0)
    winner = finalists[int(means.argmax())]
    return winner, fmean(_bounded(score([winner]))[0] for _ in range(_FIGURE_SCORES))


def mean_if_it_reaches(target: float, genome: Genome, score: Scoring) -> float | None:
    """The genome's mean fitness if that is at least a standard error above the target. It gives up early if it can."""
    scores: list[float] = []
    while len(scores) < _FIGURE_SCORES:
        scores.append(float(_bounded(score([genome]))[0]))
        if len(scores) >= _FEWEST_SCORES and fmean(scores) + _standard_error(scores) < target:
            return None
    return fmean(scores) if fmean(scores) - _standard_error(scores) >= target else None


def _bounded(scores: Array) -> Array:
    return np.clip(scores, -_LARGEST_SCORE, _LARGEST_SCORE)


def _standard_error(scores: list[float]) -> float:
    return stdev(scores) / math.sqrt(len(scores))
