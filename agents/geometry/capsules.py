"""Distances and rays to one wall or disc, in each SIMD lane."""

import math
from typing import Any, NamedTuple

from ...neat.jit.compile import hot
from ...neat.jit.simd import Mask, Quad, clipped, greater, pick, root

LEAST_RADIUS = 1e-9
"""Even a wall of no thickness has this radius, or rounding could let a ray slip through the corner between two."""


class Capsule(NamedTuple):
    """A wall: all points within `radius` of a line that starts at (x, y) and runs along a unit vector.

    Its fields are floats for one wall in all lanes, or quads for a wall in each. An x of NaN means that there is none.
    """

    x: Any
    y: Any
    along_x: Any
    along_y: Any
    length: Any
    radius: Any


@hot
def offset_from(wall: Capsule, x: Quad, y: Quad) -> tuple[Quad, Quad]:
    """The vector to a point from the nearest point on a wall's centre line."""
    dx, dy = x - wall.x, y - wall.y
    along = clipped(dx * wall.along_x + dy * wall.along_y, 0.0, wall.length)
    return dx - along * wall.along_x, dy - along * wall.along_y


@hot
def ray_to_disc(dx: Quad, dy: Quad, radius: Quad | float, cos: Quad, sin: Quad) -> Quad:
    """How far a ray runs to a disc centred (dx, dy) from its start: 0 from inside, inf if it misses."""
    ahead, aside = dx * cos + dy * sin, dx * sin - dy * cos
    half_chord = root(radius * radius - aside * aside)  # NaN for a miss
    return pick(ahead + half_chord >= 0.0, greater(ahead - half_chord, 0.0), math.inf)


@hot
def on_line(wall: Capsule, x: Quad, y: Quad, cos: Quad, sin: Quad) -> Mask:
    """Whether a ray's endless line comes near a wall: a quick test that rules most walls out."""
    to_middle = wall.length / 2.0 * (wall.along_x * sin - wall.along_y * cos)
    aside = (x - wall.x) * sin - (y - wall.y) * cos - to_middle
    return abs(aside) < abs(to_middle) + (1.001 * wall.radius + 0.0005 * wall.length)


@hot
def ray_to_wall(wall: Capsule, radius: Quad | float, x: Quad, y: Quad, cos: Quad, sin: Quad) -> Quad:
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
