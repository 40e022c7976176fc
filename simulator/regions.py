"""Where random lights and starts may fall, when walls cut the floor into parts that a robot cannot pass between."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arenas import Arena
from ..arenas.arena import keyed_starts
from ..arenas.floor import drivable_parts, reachable_parts
from ..arenas.plan import plan_of, solid_area
from ..neat.jit.compile import Array, hot


class Region(NamedTuple):
    """The places that a robot's centre can get to."""

    left: float
    bottom: float
    right: float
    top: float
    edges: Array
    """Its outline, as rows of x1, y1, x2, y2. It is empty if all free floor is connected."""


def free_region(arena: Arena, radius: float, teams: Sequence[int]) -> Region:
    """The part of the floor that holds the fixed starts, or else the largest part with room for a random start.

    If a mirrored second start can only fall in another part, as with a wall down the middle, that part is added.
    `arena` is one of `Arena.layouts`, and `teams` has the number of robots on each side.
    """
    (width, height), has_insides = arena.size, solid_area(arena) is not None
    if not has_insides and (not len(plan_of(arena).solids) or len(drivable_parts(arena, radius)) < 2):
        return Region(0.0, 0.0, float(width), float(height), np.zeros((0, 4)))
    import shapely  # most arenas have no inner wall, and start sooner without it

    poses = [pose for _, starts in keyed_starts(arena) for pose in starts.poses[: sum(teams)]]
    mirrored = len(teams) == 2 and arena.starts.mirrored and len(poses) < sum(teams)
    parts = reachable_parts(arena, radius, [pose[:2] for pose in poses], mirrored)
    rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(parts)]
    edges = np.concatenate([np.hstack([ring[:-1], ring[1:]]) for ring in rings])
    # Rounded on an offset grid, so that the last bits of shapely's arithmetic cannot move the places that are drawn.
    left, bottom, right, top = ((np.round(shapely.total_bounds(parts) / radius + np.pi) - np.pi) * radius).tolist()
    return Region(left - radius, bottom - radius, right + radius, top + radius, edges)


@hot
def contains(edges: Array, x: float, y: float) -> bool:
    """Whether a place is inside a region's outline, of which only the edges at its height are needed.

    A ray from inside an outline crosses it an odd number of times.
    """
    inside = False
    for index in range(len(edges)):
        x1, y1, x2, y2 = edges[index, 0], edges[index, 1], edges[index, 2], edges[index, 3]
        inside ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) / (y2 - y1) * (x2 - x1))
    return inside
