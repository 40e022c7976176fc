"""Distances and rays among walls and discs.

pymunk's own queries take vectors by value, which compiled code cannot pass on every platform.
"""

import math
from typing import NamedTuple

from ..neat.compiling import Record, Records, hot, struct
from ..neat.quads import FOUR_FLOATS, Quad, blocks, filled, greater, least, lesser, pick, quad, root

WALLS = struct(*((name, *FOUR_FLOATS) for name in ("x", "y", "along_x", "along_y", "length")))
"""Four centre lines, each from (x, y) along a unit vector."""


class Walls(NamedTuple):
    width: float
    height: float
    radius: float
    """Half the thickness of the inner walls."""
    inner: Records


def walls_of(size: tuple[float, float], segments: tuple[tuple[float, ...], ...], thickness: float) -> Walls:
    rows = []
    for x1, y1, x2, y2 in segments:
        length = math.hypot(x2 - x1, y2 - y1)
        rows.append((x1, y1, (x2 - x1) / length, (y2 - y1) / length, length))
    return Walls(float(size[0]), float(size[1]), thickness / 2, blocks(rows, WALLS))


@hot
def offsets_from(four: Record, x: float, y: float) -> tuple[Quad, Quad]:
    """The vectors to a point from the nearest points on four centre lines."""
    dx, dy, along_x, along_y = x - quad(four.x), y - quad(four.y), quad(four.along_x), quad(four.along_y)
    along = lesser(greater(dx * along_x + dy * along_y, 0.0), quad(four.length))
    return dx - along * along_x, dy - along * along_y


@hot
def clearance(walls: Walls, x: float, y: float) -> float:
    """How far a point is from the nearest wall's surface; negative inside one."""
    to_outer = min(min(x, walls.width - x), min(y, walls.height - y))
    if len(walls.inner) == 0:
        return to_outer
    squared = filled(math.inf)
    for index in range(len(walls.inner)):
        dx, dy = offsets_from(walls.inner[index], x, y)
        squared = lesser(dx * dx + dy * dy, squared)
    return min(to_outer, math.sqrt(least(squared)) - walls.radius)


@hot
def rays_to_discs(dx: Quad, dy: Quad, radius: float, cos: Quad, sin: Quad) -> Quad:
    """How far a ray runs to discs centred (dx, dy) from its start: 0 from inside, inf if it misses."""
    ahead, aside = dx * cos + dy * sin, dx * sin - dy * cos
    half_chord = root(radius * radius - aside * aside)  # NaN for a miss
    return pick(ahead + half_chord >= 0.0, greater(ahead - half_chord, 0.0), math.inf)


@hot
def _rays_to_walls(four: Record, radius: float, x: float, y: float, cos: float, sin: float) -> Quad:
    # In its own frame a wall runs along the x axis, from 0 to its length.
    dx, dy, along_x, along_y = x - quad(four.x), y - quad(four.y), quad(four.along_x), quad(four.along_y)
    along, across = dx * along_x + dy * along_y, dy * along_x - dx * along_y
    with_wall, off_wall = cos * along_x + sin * along_y, sin * along_x - cos * along_y
    # The ray first enters the endless strip of the wall's thickness, on the wall's side or beyond one end.
    gap = abs(across) - radius
    run = pick(gap <= 0.0, 0.0, pick(across * off_wall < 0.0, gap / abs(off_wall), math.nan))
    entry = along + run * with_wall
    end = lesser(greater(entry, 0.0), quad(four.length))
    to_end = rays_to_discs(end - along, 0.0 - across, radius, with_wall, off_wall)
    return pick(abs(entry - end) <= 0.0, run, to_end)


@hot
def _ray_to_inner_walls(walls: Walls, x: float, y: float, cos: float, sin: float) -> float:
    runs = filled(math.inf)
    for index in range(len(walls.inner)):
        runs = lesser(_rays_to_walls(walls.inner[index], walls.radius, x, y, cos, sin), runs)
    return least(runs)


@hot
def ray_to_walls(walls: Walls, x: float, y: float, cos: float, sin: float) -> float:
    """How far a ray with a unit direction runs before it meets any wall."""
    sideways = (walls.width - x if cos > 0 else x) / max(abs(cos), 1e-300)
    upwards = (walls.height - y if sin > 0 else y) / max(abs(sin), 1e-300)
    return min(max(min(sideways, upwards), 0.0), _ray_to_inner_walls(walls, x, y, cos, sin))


@hot
def shaded(walls: Walls, x: float, y: float, dx: float, dy: float) -> bool:
    """Whether an inner wall stands between a point and another that is (dx, dy) from it."""
    distance = math.sqrt(dx * dx + dy * dy) + 1e-300
    return _ray_to_inner_walls(walls, x, y, dx / distance, dy / distance) < distance


@hot
def drives_into_wall(walls: Walls, x: float, y: float, reach: float, vx: float, vy: float) -> bool:
    """Whether a velocity points into a wall whose surface is within `reach` of a point."""
    if vx != 0 and (x if vx < 0 else walls.width - x) <= reach:
        return True
    if vy != 0 and (y if vy < 0 else walls.height - y) <= reach:
        return True
    squared = filled(math.inf)
    for index in range(len(walls.inner)):
        dx, dy = offsets_from(walls.inner[index], x, y)
        squared = lesser(pick(dx * vx + dy * vy < 0.0, dx * dx + dy * dy, math.inf), squared)
    return math.sqrt(least(squared)) <= reach + walls.radius
