"""A few walls that all bouts share. Each is tested against the four SIMD lanes at once, which beats any search."""

import math
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from ...neat.jit.compile import Array, Records, hot
from ...neat.jit.records import Record, dtype_of
from ...neat.jit.simd import Mask, Quad, any_of, lesser, root
from .capsules import LEAST_RADIUS, Capsule, offset_from, on_line, ray_to_wall


class Wall(Record):
    """The centre line of an inner wall. It starts at (x, y), and runs along the unit vector (along_x, along_y)."""

    x: float
    y: float
    along_x: float
    along_y: float
    length: float


WALL = np.dtype((np.record, dtype_of(Wall)))
"""With `np.record`, plain Python can read the fields as attributes too."""


class WallList(NamedTuple):
    width: float
    height: float
    radius: float
    """Half the thickness of the inner walls."""
    inner: Records[Wall]


def walls_of(size: tuple[float, float], segments: tuple[tuple[float, ...], ...], thickness: float) -> WallList:
    rows = []
    for x1, y1, x2, y2 in segments:
        length = math.hypot(x2 - x1, y2 - y1)
        rows.append((x1, y1, (x2 - x1) / length, (y2 - y1) / length, length))
    return WallList(float(size[0]), float(size[1]), max(thickness / 2, LEAST_RADIUS), np.array(rows, WALL))


def clearance(walls: WallList, x: ArrayLike, y: ArrayLike) -> Array:
    """The distance to the nearest wall, for plain Python, which may pass one point or arrays of any length."""
    x, y = np.asarray(x), np.asarray(y)
    to_outer = np.minimum(np.minimum(x, walls.width - x), np.minimum(y, walls.height - y))
    return np.asarray(inner_distance(walls, cast(Quad, x), cast(Quad, y), cast(Quad, to_outer), cast(Any, None)))


def size_of(walls: WallList) -> tuple[float, float]:
    return walls.width, walls.height


def has_inner(walls: WallList) -> bool:
    return len(walls.inner) > 0


def gather_near(walls: WallList, x: Quad, y: Quad, reach: Quad, lanes: Mask) -> int:
    return len(walls.inner)


@hot
def gathered(walls: WallList, at: int) -> Capsule:
    wall = walls.inner[at]
    return Capsule(wall.x, wall.y, wall.along_x, wall.along_y, wall.length, walls.radius)


def inner_distance(walls: WallList, x: Quad, y: Quad, most: Quad, lanes: Mask) -> Quad:
    if len(walls.inner) == 0:
        return most
    squared = 0.0 * x + math.inf  # as wide as x, since Python passes any number of points
    for at in range(len(walls.inner)):
        dx, dy = offset_from(gathered(walls, at), x, y)
        squared = lesser(dx * dx + dy * dy, squared)
    return lesser(root(squared) - walls.radius, most)


def inner_run(walls: WallList, x: Quad, y: Quad, cos: Quad, sin: Quad, most: Quad, lanes: Mask) -> Quad:
    for at in range(len(walls.inner)):
        wall = gathered(walls, at)
        if any_of(on_line(wall, x, y, cos, sin)):
            most = lesser(ray_to_wall(wall, walls.radius, x, y, cos, sin), most)
    return most


def runs_free(walls: WallList, x: Quad, y: Quad, cos: Quad, sin: Quad, distance: Quad, lanes: Mask) -> Mask:
    for at in range(len(walls.inner)):
        if not any_of(lanes):
            break
        wall = gathered(walls, at)
        if any_of(lanes & on_line(wall, x, y, cos, sin)):
            lanes = lanes & ~(ray_to_wall(wall, walls.radius, x, y, cos, sin) < distance)
    return lanes
