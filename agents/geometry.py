"""Distances and rays among walls and discs.

pymunk's own queries take vectors by value, which compiled code cannot pass on every platform.
"""

import math
from typing import NamedTuple

import numpy as np

from ..neat.compiling import Record, Records, hot, struct

WALL = struct(*((name, np.float64) for name in ("x", "y", "along_x", "along_y", "length", "radius")))
"""A segment from (x, y) along a unit vector, thickened by `radius` all round."""


class Walls(NamedTuple):
    width: float
    height: float
    inner: Records


def walls_of(size: tuple[float, float], segments: tuple[tuple[float, ...], ...], thickness: float) -> Walls:
    rows = []
    for x1, y1, x2, y2 in segments:
        length = math.hypot(x2 - x1, y2 - y1)
        rows.append((x1, y1, (x2 - x1) / length, (y2 - y1) / length, length, thickness / 2))
    return Walls(float(size[0]), float(size[1]), np.array(rows, WALL))


@hot
def offset_from(wall: Record, x: float, y: float) -> tuple[float, float]:
    """The vector to a point from the nearest point on a wall's centre line."""
    dx, dy = x - wall.x, y - wall.y
    along = min(max(dx * wall.along_x + dy * wall.along_y, 0.0), wall.length)
    return dx - along * wall.along_x, dy - along * wall.along_y


@hot
def clearance(walls: Walls, x: float, y: float) -> float:
    """How far a point is from the nearest wall's surface; negative inside one."""
    least = min(min(x, walls.width - x), min(y, walls.height - y))
    for index in range(len(walls.inner)):
        dx, dy = offset_from(walls.inner[index], x, y)
        least = min(least, math.sqrt(dx * dx + dy * dy) - walls.inner[index].radius)
    return least


@hot
def ray_to_disc(dx: float, dy: float, radius: float, cos: float, sin: float) -> float:
    """How far a ray runs to a disc whose centre is (dx, dy) from its start: 0 from inside, inf if it misses."""
    ahead, aside = dx * cos + dy * sin, dx * sin - dy * cos
    if abs(aside) > radius:
        return math.inf
    half_chord = math.sqrt(radius * radius - aside * aside)
    return max(ahead - half_chord, 0.0) if ahead + half_chord >= 0 else math.inf


@hot
def ray_to_wall(wall: Record, x: float, y: float, cos: float, sin: float) -> float:
    # In the wall's own frame it runs along the x axis from 0 to its length.
    dx, dy = x - wall.x, y - wall.y
    x, y = dx * wall.along_x + dy * wall.along_y, dy * wall.along_x - dx * wall.along_y
    cos, sin = cos * wall.along_x + sin * wall.along_y, sin * wall.along_x - cos * wall.along_y
    gap = abs(y) - wall.radius
    if gap > 0 and y * sin >= 0:
        return math.inf
    run = gap / abs(sin) if gap > 0 else 0.0
    entry = x + run * cos
    if 0 <= entry <= wall.length:
        return run
    return ray_to_disc((0.0 if entry < 0 else wall.length) - x, -y, wall.radius, cos, sin)


@hot
def ray_to_walls(walls: Walls, x: float, y: float, cos: float, sin: float) -> float:
    """How far a ray with a unit direction runs before it meets any wall."""
    sideways = (walls.width - x if cos > 0 else x) / max(abs(cos), 1e-300)
    upwards = (walls.height - y if sin > 0 else y) / max(abs(sin), 1e-300)
    nearest = max(min(sideways, upwards), 0.0)
    for index in range(len(walls.inner)):
        nearest = min(nearest, ray_to_wall(walls.inner[index], x, y, cos, sin))
    return nearest


@hot
def shaded(walls: Walls, x: float, y: float, dx: float, dy: float) -> bool:
    """Whether an inner wall stands between a point and another that is (dx, dy) from it."""
    if len(walls.inner) == 0:
        return False
    distance = math.sqrt(dx * dx + dy * dy) + 1e-300
    cos, sin = dx / distance, dy / distance
    for index in range(len(walls.inner)):
        if ray_to_wall(walls.inner[index], x, y, cos, sin) < distance:
            return True
    return False
