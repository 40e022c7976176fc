"""L-BFGS within bounds: a gradient descent that learns the curvature from its last few steps.

It uses only arithmetic, square roots and `dot`, so it takes the same steps on every machine, whatever its BLAS.
"""

import math
from collections import deque
from collections.abc import Callable, Generator, Iterator
from typing import NamedTuple

import numpy as np

from ..jit.compile import Array
from ..jit.sums import dot

_REMEMBERED_STEPS = 10
_FLAT_GRADIENT = 1e-5
_LEAST_RELATIVE_GAIN = 2e-9
_LINE_TRIALS = 20
_SUFFICIENT_DECREASE = 1e-3
_SUFFICIENT_FLATTENING = 0.9
"""With the one above, the two constants of the Wolfe conditions."""


class Point(NamedTuple):
    position: Array
    value: float
    gradient: Array


class _Step(NamedTuple):
    move: Array
    gradient_change: Array
    curvature: float
    """The dot product of the two."""


class _Trial(NamedTuple):
    """A place on a search line."""

    length: float
    value: float
    slope: float


Objective = Callable[[Array], tuple[float, Array]]
"""From a position to the value to minimise, and its gradient."""


def visited_points(objective: Objective, start: Array, limit: float) -> Iterator[Point]:
    """Yield each point as it is evaluated, until the descent stalls. Every coordinate stays within ±limit."""
    here, steps = _evaluate(objective, start, limit), deque[_Step](maxlen=_REMEMBERED_STEPS)
    yield here
    while np.isfinite(here.gradient).all():
        # A coordinate that the gradient pushes against its bound takes no part in this step.
        free = (np.abs(here.position) < limit) | (np.sign(here.position) == np.sign(here.gradient))
        if np.abs(here.gradient * free).max() <= _FLAT_GRADIENT:
            return
        there = yield from _line_search(objective, here, _direction(here.gradient, free, steps), limit)
        if here.value - there.value > _LEAST_RELATIVE_GAIN * max(abs(here.value), 1.0):
            move, change = there.position - here.position, there.gradient - here.gradient
            steps.append(_Step(move, change, dot(move, change)))
        elif steps and there is here:
            steps.clear()  # the remembered curvature misled, so try straight downhill
        else:
            return
        here = there


def _evaluate(objective: Objective, position: Array, limit: float) -> Point:
    position = position.clip(-limit, limit)
    return Point(position, *objective(position))


@np.errstate(all="ignore")  # the line search refuses a direction that has overflowed
def _direction(gradient: Array, free: Array, steps: deque[_Step]) -> Array:
    """Newton's step in the free coordinates, as the two-loop recursion estimates it. The first has length 1."""
    if not free.all():
        parts = [(step.move * free, step.gradient_change * free) for step in steps]
        steps = deque(_Step(move, change, dot(move, change)) for move, change in parts)
    convex = [step for step in steps if step.curvature > 0]
    direction, shares = -gradient * free, []
    if not convex:
        return direction / np.sqrt(dot(direction, direction))
    for step in reversed(convex):
        shares.append(dot(step.move, direction) / step.curvature)
        direction -= shares[-1] * step.gradient_change
    direction *= np.divide(convex[-1].curvature, dot(convex[-1].gradient_change, convex[-1].gradient_change))
    for step, share in zip(convex, reversed(shares), strict=True):
        direction += (share - dot(step.gradient_change, direction) / step.curvature) * step.move
    return direction


def _line_search(objective: Objective, start: Point, direction: Array, limit: float) -> Generator[Point, None, Point]:
    """Yield points along a line until one is lower and flatter than the start, and return the lowest."""

    def slope_at(point: Point) -> float:
        at_bound = (np.abs(point.position) >= limit) & (np.sign(point.position) == np.sign(direction))
        return dot(point.gradient, np.where(at_bound, 0.0, direction))

    first_slope = slope_at(start)
    if not -math.inf < first_slope < 0:
        return start
    # Once `far` is known, a minimum lies between it and `near`, the lowest trial so far.
    best, near, far, length = start, _Trial(0.0, start.value, first_slope), None, 1.0
    for _ in range(_LINE_TRIALS):
        point = _evaluate(objective, start.position + length * direction, limit)
        yield point
        trial = _Trial(length, point.value, slope_at(point))
        promised = dot(start.gradient, point.position - start.position)
        if trial.value >= near.value or trial.value > start.value + _SUFFICIENT_DECREASE * promised:
            far = trial
        elif abs(trial.slope) <= -_SUFFICIENT_FLATTENING * first_slope:
            return point
        else:
            if trial.slope * (trial.length - near.length) > 0:
                far = near
            best, near = point, trial
        length = 4 * length if far is None else _cubic_minimum(near, far)
    return best


def _cubic_minimum(near: _Trial, far: _Trial) -> float:
    """Where the cubic with both trials' values and slopes is lowest, kept clear of both. Failing that, midway."""
    span = far.length - near.length
    # The cubic is near.value + linear × t + square × t² + cube × t³, with t from 0 at `near` to 1 at `far`.
    rise, linear = far.value - near.value, near.slope * span
    cube = far.slope * span + linear - 2 * rise
    square = rise - linear - cube
    discriminant = square * square - 3 * cube * linear
    share = 0.5
    if 0 <= discriminant < math.inf and (divisor := square + math.sqrt(discriminant)) > 0:
        share = min(max(-linear / divisor, 0.1), 0.9)
    return near.length + share * span
