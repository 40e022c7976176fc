"""The mean and the standard deviation of each node's values during scoring. Pruning by saliency needs them."""

import numpy as np

from ..jit.compile import Record, hot, struct

ACTIVITY = struct(("steps", np.float64), ("mean_value", np.float64), ("deviations", np.float64))
"""One node's count of values, their mean, and the sum of their squared deviations from that mean."""


@hot
def mean_of(activity: Record) -> float:
    return activity.mean_value


@hot
def spread_of(activity: Record) -> float:
    """The standard deviation of a node's values."""
    return (activity.deviations / max(activity.steps, 1.0)) ** 0.5


@hot
def add_value(activity: Record, value: float) -> None:
    """Count one more value, by Welford's method. A sum of squares would lose a small spread around a large mean."""
    step = value - activity.mean_value
    activity.steps += 1
    activity.mean_value += step / activity.steps
    activity.deviations += step * (value - activity.mean_value)
