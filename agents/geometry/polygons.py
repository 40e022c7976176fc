"""Distances and rays to one polygon, in one bout. `points` holds the corners of all polygons, each anticlockwise."""

import math
from typing import NamedTuple

from ...neat.jit.compile import Array, hot, hot_call


class Polygon(NamedTuple):
    first: int
    """The row of its first corner in `points`."""
    corners: int
    x: float
    y: float
    cos: float
    sin: float


@hot
def corner_of(points: Array, polygon: Polygon, index: int) -> tuple[float, float]:
    """Where a corner is on the floor. After the last one comes the first again."""
    row = polygon.first + (index if index < polygon.corners else 0)
    x, y = points[row, 0], points[row, 1]
    return polygon.x + x * polygon.cos - y * polygon.sin, polygon.y + x * polygon.sin + y * polygon.cos


@hot
def square(number: float) -> float:
    """For `number ** 2`, numba would call a function."""
    return number * number


@hot
def squared_distance(x: float, y: float, dx: float, dy: float) -> float:
    """From the point (x, y) to the line from (0, 0) to (dx, dy)."""
    share = min(max((x * dx + y * dy) / (dx * dx + dy * dy + 1e-300), 0.0), 1.0)
    return square(x - share * dx) + square(y - share * dy)


@hot_call
def gap_to_line(points: Array, polygon: Polygon, x: float, y: float, dx: float, dy: float) -> float:
    """The distance from a convex polygon to the line from (x, y) to (x + dx, y + dy), which may be a point.

    If they overlap, it is minus the shortest move that would part them. That move is across a side or across the line.
    """
    apart, squared, lowest, highest = -math.inf, math.inf, math.inf, -math.inf
    from_x, from_y = corner_of(points, polygon, 0)
    for index in range(1, polygon.corners + 1):
        to_x, to_y = corner_of(points, polygon, index)
        side_x, side_y, start_x, start_y = to_x - from_x, to_y - from_y, x - from_x, y - from_y
        outside = start_x * side_y - start_y * side_x + min(dx * side_y - dy * side_x, 0.0)
        apart = max(apart, outside / math.sqrt(side_x * side_x + side_y * side_y))
        beside = start_y * dx - start_x * dy
        lowest, highest = min(lowest, beside), max(highest, beside)
        squared = min(squared, squared_distance(start_x, start_y, side_x, side_y))
        squared = min(squared, squared_distance(start_x + dx, start_y + dy, side_x, side_y))
        squared = min(squared, squared_distance(-start_x, -start_y, dx, dy))
        from_x, from_y = to_x, to_y
    if dx or dy:
        apart = max(apart, max(lowest, -highest) / math.sqrt(dx * dx + dy * dy))
    return math.sqrt(squared) if apart > 0.0 else apart


@hot_call
def ray_to_polygon(points: Array, polygon: Polygon, x: float, y: float, cos: float, sin: float) -> float:
    """How far a ray runs to a convex polygon: 0 from inside, inf if it misses."""
    enters, leaves = 0.0, math.inf
    from_x, from_y = corner_of(points, polygon, 0)
    for index in range(1, polygon.corners + 1):
        to_x, to_y = corner_of(points, polygon, index)
        side_x, side_y = to_x - from_x, to_y - from_y
        outside, inwards = (x - from_x) * side_y - (y - from_y) * side_x, sin * side_x - cos * side_y
        if inwards > 0.0:
            enters = max(enters, outside / inwards)
        elif inwards < 0.0:
            leaves = min(leaves, outside / inwards)
        elif outside > 0.0:
            return math.inf
        from_x, from_y = to_x, to_y
    return enters if enters <= leaves else math.inf


@hot_call
def meets_line(points: Array, polygon: Polygon, x: float, y: float, dx: float, dy: float) -> bool:
    """Whether any of the line from (x, y) to (x + dx, y + dy) is in a polygon, which need not be convex."""
    inside = False
    from_x, from_y = corner_of(points, polygon, 0)
    for index in range(1, polygon.corners + 1):
        to_x, to_y = corner_of(points, polygon, index)
        side_x, side_y = to_x - from_x, to_y - from_y
        start = (x - from_x) * side_y - (y - from_y) * side_x
        # A ray from inside, here to the right, crosses the sides an odd number of times.
        inside ^= (from_y > y) != (to_y > y) and (start < 0.0) == (side_y > 0.0)
        ends_apart = start * (start + dx * side_y - dy * side_x) < 0.0
        if ends_apart and ((from_x - x) * dy - (from_y - y) * dx) * ((to_x - x) * dy - (to_y - y) * dx) <= 0.0:
            return True
        from_x, from_y = to_x, to_y
    return inside
