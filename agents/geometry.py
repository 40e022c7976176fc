"""Distances and rays among walls and discs, for one point in each SIMD lane.

pymunk's own queries take vectors by value, which compiled code cannot pass on every platform.
"""

import math
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from ..neat.jit.compile import Array, Records, hot
from ..neat.jit.records import Record, dtype_of
from ..neat.jit.simd import Mask, Quad, any_of, clipped, filled, greater, lesser, pick, root


class Wall(Record):
    """The centre line of an inner wall. It starts at (x, y), and runs along the unit vector (along_x, along_y)."""

    x: float
    y: float
    along_x: float
    along_y: float
    length: float


WALL = np.dtype((np.record, dtype_of(Wall)))
"""With `np.record`, plain Python can read the fields as attributes too."""


class Walls(NamedTuple):
    width: float
    height: float
    radius: float
    """Half the thickness of the inner walls."""
    inner: Records[Wall]


def walls_of(size: tuple[float, float], segments: tuple[tuple[float, ...], ...], thickness: float) -> Walls:
    rows = []
    for x1, y1, x2, y2 in segments:
        length = math.hypot(x2 - x1, y2 - y1)
        rows.append((x1, y1, (x2 - x1) / length, (y2 - y1) / length, length))
    return Walls(float(size[0]), float(size[1]), thickness / 2, np.array(rows, WALL))


@hot
def offset_from(wall: Wall, x: Quad, y: Quad) -> tuple[Quad, Quad]:
    """The vector to a point from the nearest point on a centre line."""
    dx, dy = x - wall.x, y - wall.y
    along = clipped(dx * wall.along_x + dy * wall.along_y, 0.0, wall.length)
    return dx - along * wall.along_x, dy - along * wall.along_y


def clearance(walls: Walls, x: ArrayLike, y: ArrayLike) -> Array:
    """`wall_distance` for plain Python, which may pass one point or arrays of any length."""
    return np.asarray(wall_distance(walls, cast(Quad, x), cast(Quad, y)))


@hot
def wall_distance(walls: Walls, x: Quad, y: Quad) -> Quad:
    """The distance from a point to the surface of the nearest wall. It is negative inside a wall."""
    to_outer = lesser(lesser(x, walls.width - x), lesser(y, walls.height - y))
    if len(walls.inner) == 0:
        return to_outer
    squared = 0.0 * x + math.inf  # as wide as x, since Python passes any number of points
    for wall in walls.inner:
        dx, dy = offset_from(wall, x, y)
        squared = lesser(dx * dx + dy * dy, squared)
    return lesser(root(squared) - walls.radius, to_outer)


@hot
def drives_into_wall(walls: Walls, x: Quad, y: Quad, reach: float, vx: Quad, vy: Quad) -> Mask:
    """Whether a velocity points into a wall whose surface is within `reach` of a point."""
    sideways = pick(vx < 0.0, x, pick(vx > 0.0, walls.width - x, math.inf))
    upwards = pick(vy < 0.0, y, pick(vy > 0.0, walls.height - y, math.inf))
    squared = filled(math.inf)
    for wall in walls.inner:
        dx, dy = offset_from(wall, x, y)
        squared = lesser(pick(dx * vx + dy * vy < 0.0, dx * dx + dy * dy, math.inf), squared)
    return (lesser(sideways, upwards) <= reach) | (root(squared) <= reach + walls.radius)


@hot
def ray_to_disc(dx: Quad, dy: Quad, radius: Quad | float, cos: Quad, sin: Quad) -> Quad:
    """How far a ray runs to a disc centred (dx, dy) from its start: 0 from inside, inf if it misses."""
    ahead, aside = dx * cos + dy * sin, dx * sin - dy * cos
    half_chord = root(radius * radius - aside * aside)  # NaN for a miss
    return pick(ahead + half_chord >= 0.0, greater(ahead - half_chord, 0.0), math.inf)


@hot
def _on_line(wall: Wall, radius: float, x: Quad, y: Quad, cos: Quad, sin: Quad) -> Mask:
    """Whether a ray's endless line comes near a wall: a quick test that rules most walls out."""
    half = wall.length / 2
    aside = (x - (wall.x + half * wall.along_x)) * sin - (y - (wall.y + half * wall.along_y)) * cos
    return abs(aside) < 1.001 * (half + radius)


@hot
def ray_to_wall(wall: Wall, radius: Quad | float, x: Quad, y: Quad, cos: Quad, sin: Quad) -> Quad:
    """How far a ray runs before it is within `radius` of a wall's centre line: 0 from inside, inf if it misses."""
    # In its own frame a wall runs along the x axis, from 0 to its length.
    dx, dy, along_x, along_y = x - wall.x, y - wall.y, wall.along_x, wall.along_y
    along, across = dx * along_x + dy * along_y, dy * along_x - dx * along_y
    with_wall, off_wall = cos * along_x + sin * along_y, sin * along_x - cos * along_y
    # The ray first enters the endless strip of the wall's thickness, on the wall's side or beyond one end.
    gap = abs(across) - radius
    run = pick(gap <= 0.0, 0.0, pick(across * off_wall < 0.0, gap / abs(off_wall), math.nan))
    entry = along + run * with_wall
    end = clipped(entry, 0.0, wall.length)
    return pick(entry == end, run, ray_to_disc(end - along, 0.0 - across, radius, with_wall, off_wall))


@hot
def ray_to_walls(walls: Walls, x: Quad, y: Quad, cos: Quad, sin: Quad) -> Quad:
    """How far a ray with a unit direction runs before it meets any wall."""
    sideways = pick(cos > 0.0, walls.width - x, x) / greater(abs(cos), 1e-300)
    upwards = pick(sin > 0.0, walls.height - y, y) / greater(abs(sin), 1e-300)
    run = greater(lesser(sideways, upwards), 0.0)
    for wall in walls.inner:
        if any_of(_on_line(wall, walls.radius, x, y, cos, sin)):
            run = lesser(ray_to_wall(wall, walls.radius, x, y, cos, sin), run)
    return run


@hot
def in_sight(walls: Walls, x: Quad, y: Quad, dx: Quad, dy: Quad, asked: Mask) -> Mask:
    """Of the lanes that are `asked`, those with no inner wall between a point and another (dx, dy) from it."""
    distance = root(dx * dx + dy * dy) + 1e-300
    cos, sin = dx / distance, dy / distance
    for wall in walls.inner:
        if not any_of(asked):
            break
        if any_of(asked & _on_line(wall, walls.radius, x, y, cos, sin)):
            asked = asked & ~(ray_to_wall(wall, walls.radius, x, y, cos, sin) < distance)
    return asked
