"""The mean and the standard deviation of each node's values during scoring. Pruning by saliency needs them."""

import numpy as np

from ..jit.compile import Array, Records, entry, hot
from ..jit.records import Record, dtype_of


class Activity(Record):
    """Running statistics of one node's values."""

    steps: float
    """How many values there have been."""
    mean_value: float
    deviations: float
    """The sum of their squared differences from the mean."""


ACTIVITY = dtype_of(Activity)
NO_ACTIVITY = np.zeros(0, ACTIVITY)


@hot
def mean_of(activity: Activity) -> float:
    return activity.mean_value


@hot
def spread_of(activity: Activity) -> float:
    """The standard deviation of a node's values."""
    return (activity.deviations / max(activity.steps, 1.0)) ** 0.5


@hot
def add_value(activity: Activity, value: float) -> None:
    """Count one more value, by Welford's method. A sum of squares would lose a small spread around a large mean."""
    step = value - activity.mean_value
    activity.steps += 1
    activity.mean_value += step / activity.steps
    activity.deviations += step * (value - activity.mean_value)


@entry
def add_rows(activity: Records[Activity], rows: Array) -> None:
    """Count each column of `rows` in its own record."""
    for row in range(len(rows)):
        for column in range(len(activity)):
            add_value(activity[column], rows[row, column])
