"""What each node did during evaluation, by which saliency is measured."""

import numpy as np

from .compiling import Record, hot, struct

ACTIVITY = struct(("steps", np.float64), ("total", np.float64), ("squares", np.float64))
"""Running totals of the values that one node took during evaluation."""


@hot
def mean_of(activity: Record) -> float:
    return activity.total / max(activity.steps, 1.0)


@hot
def spread_of(activity: Record) -> float:
    return max(activity.squares / max(activity.steps, 1.0) - mean_of(activity) ** 2, 0.0) ** 0.5


@hot
def note(activity: Record, value: float) -> None:
    activity.steps += 1
    activity.total += value
    activity.squares += value * value
