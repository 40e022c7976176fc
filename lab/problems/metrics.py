"""What robots did in their bouts, as a few figures."""

import numpy as np

from ...neat.jit.compile import Array
from ...simulator import Scenario


def behaviour(outcomes: Array) -> dict[str, float]:
    """Means for a bout, except that `spinning` and `idle` are shares of the ticks in which a robot was active."""
    totals = {
        name: int(outcomes[name].sum()) for name in ("lights", "ticks", "spinning", "idle", "stalls", "forced_stalls")
    }
    per = {"spinning": max(totals["ticks"], 1), "idle": max(totals["ticks"], 1)}
    return {name: total / per.get(name, outcomes.size) for name, total in totals.items()}


def success(scenario: Scenario, outcomes: Array) -> dict[str, float]:
    """The mean `success`, if the task has an aim or a `fitness.goal`."""
    name = "success" if scenario.aim else "goal_reached" if scenario.extra_measures.goal else None
    return {"success": float(outcomes[name].mean())} if name else {}


def points(results: Array) -> Array:
    """Each player's share of the points, where a win is 1 point and a draw is half a point."""
    return (np.mean(results, axis=-1) + 1) / 2
