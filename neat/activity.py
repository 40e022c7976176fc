"""What each node did during evaluation, by which saliency is measured."""

import numpy as np

from .compiling import Record, hot, struct

ACTIVITY = struct(("count", np.float64), ("sum", np.float64), ("squares", np.float64))
"""Running totals of the values that one node took during evaluation."""


@hot
def mean_of(activity: Record) -> float:
    return activity.sum / max(activity.count, 1.0)


@hot
def spread_of(activity: Record) -> float:
    return max(activity.squares / max(activity.count, 1.0) - mean_of(activity) ** 2, 0.0) ** 0.5


@hot
def note(activity: Record, value: float) -> None:
    activity.count += 1
    activity.sum += value
    activity.squares += value * value
