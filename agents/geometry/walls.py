"""Questions about the walls, for one point in each SIMD lane. A list and a grid give the same answers.

Only the lanes that are asked for get a true answer.
"""

from collections.abc import Callable
from typing import Any

from ...neat.jit.compile import by_type, hot
from ...neat.jit.simd import Mask, Quad, filled, greater, lesser, pick, root
from . import wall_grid, wall_list
from .capsules import offset_from
from .wall_grid import WallGrids
from .wall_list import WallList

Walls = WallList | WallGrids


def _of_both(name: str) -> Callable[..., Any]:
    return by_type({WallList: getattr(wall_list, name), WallGrids: getattr(wall_grid, name)})


size_of = _of_both("size_of")
"""size_of(walls) is the arena's width and height."""
has_inner = _of_both("has_inner")
"""has_inner(walls) is false if there are only the outer walls."""
gather_near = _of_both("gather_near")
"""gather_near(walls, x, y, reach, lanes) finds at least the inner walls within reach of a point, and counts them."""
gathered = _of_both("gathered")
"""gathered(walls, at) is one of those, as a `Capsule`."""
_inner_distance = _of_both("inner_distance")
_inner_run = _of_both("inner_run")
_runs_free = _of_both("runs_free")


@hot
def wall_distance(walls: Walls, x: Quad, y: Quad, lanes: Mask) -> Quad:
    """The distance from a point to the surface of the nearest wall. It is negative inside a wall."""
    width, height = size_of(walls)
    return _inner_distance(walls, x, y, lesser(lesser(x, width - x), lesser(y, height - y)), lanes)


@hot
def ray_to_walls(walls: Walls, x: Quad, y: Quad, cos: Quad, sin: Quad, most: Quad | float, lanes: Mask) -> Quad:
    """How far a ray with a unit direction runs before it meets any wall, up to `most`."""
    width, height = size_of(walls)
    sideways = pick(cos > 0.0, width - x, x) / greater(abs(cos), 1e-300)
    upwards = pick(sin > 0.0, height - y, y) / greater(abs(sin), 1e-300)
    return _inner_run(walls, x, y, cos, sin, lesser(greater(lesser(sideways, upwards), 0.0), most), lanes)


@hot
def in_sight(walls: Walls, x: Quad, y: Quad, dx: Quad, dy: Quad, lanes: Mask) -> Mask:
    """Those of the lanes in which there is no inner wall between a point and another (dx, dy) from it."""
    distance = root(dx * dx + dy * dy) + 1e-300
    return _runs_free(walls, x, y, dx / distance, dy / distance, distance, lanes)


@hot
def in_view(dx: Quad, dy: Quad, cos: Quad, sin: Quad, edge: float) -> Mask:
    """Whether (dx, dy) points less than half a view away from (cos, sin). `edge` is c × |c|, for c = cos(view / 2)."""
    ahead = dx * cos + dy * sin
    # Both sides of "ahead > distance × c" are squared with their signs kept, to save a root.
    return ahead * abs(ahead) > edge * (dx * dx + dy * dy)


@hot
def faces_wall(walls: Walls, x: Quad, y: Quad, reach: float, cos: Quad, sin: Quad, edge: float, lanes: Mask) -> Mask:
    """Those of the lanes in which the nearest point of some wall is within `reach` of a point, and `in_view`."""
    (width, height), zero, one = size_of(walls), filled(0.0), filled(1.0)
    found = (x <= reach) & in_view(zero - one, zero, cos, sin, edge)
    found = found | (y <= reach) & in_view(zero, zero - one, cos, sin, edge)
    found = found | (width - x <= reach) & in_view(one, zero, cos, sin, edge)
    found = found | (height - y <= reach) & in_view(zero, one, cos, sin, edge)
    for at in range(gather_near(walls, x, y, filled(reach), lanes)):
        wall = gathered(walls, at)
        dx, dy = offset_from(wall, x, y)
        found = found | (root(dx * dx + dy * dy) <= reach + wall.radius) & in_view(zero - dx, zero - dy, cos, sin, edge)
    return found & lanes
