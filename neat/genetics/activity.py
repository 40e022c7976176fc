"""The mean and the spread of each node's values during evaluation, by which saliency is measured."""

import numpy as np

from ..jit.compile import Record, hot, struct

ACTIVITY = struct(("steps", np.float64), ("mean_value", np.float64), ("deviations", np.float64))
"""One node's count of values, their mean, and the sum of their squared deviations from that mean."""


@hot
def mean_of(activity: Record) -> float:
    return activity.mean_value


@hot
def spread_of(activity: Record) -> float:
    """The standard deviation."""
    return (activity.deviations / max(activity.steps, 1.0)) ** 0.5


@hot
def note(activity: Record, value: float) -> None:
    """Welford's update. A sum of squares would lose a small spread around a large mean."""
    step = value - activity.mean_value
    activity.steps += 1
    activity.mean_value += step / activity.steps
    activity.deviations += step * (value - activity.mean_value)
