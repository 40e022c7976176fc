"""What robots did in their bouts, as a few figures."""

import numpy as np

from ...neat.jit.compile import Array


def behaviour(outcomes: Array) -> dict[str, float]:
    """Means for a bout, except that `spinning` and `idle` are shares of the ticks in which a robot was active."""
    totals = {
        name: int(outcomes[name].sum()) for name in ("lights", "ticks", "spinning", "idle", "stalls", "forced_stalls")
    }
    per = {"spinning": max(totals["ticks"], 1), "idle": max(totals["ticks"], 1)}
    return {name: total / per.get(name, outcomes.size) for name, total in totals.items()}


def points(results: Array) -> Array:
    """Each player's share of the points, where a win is 1 point and a draw is half a point."""
    return (np.mean(results, axis=-1) + 1) / 2
