"""Where random lights and starts may fall, when walls cut the floor into parts that a robot cannot pass between."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arenas import Arena
from ..neat.jit.compile import Array, hot

_ARC_PIECES = 16
"""In a quarter circle round a wall's end. The outline is then within 0.2% of the true one."""


class Region(NamedTuple):
    """The places that a robot's centre can get to."""

    left: float
    bottom: float
    right: float
    top: float
    edges: Array
    """Its outline, as rows of x1, y1, x2, y2. It is empty if all free floor is connected."""


def free_region(arena: Arena, radius: float, seats: int) -> Region:
    """The part of the floor that holds the fixed starts, or else the largest part with room for a random start.

    If a mirrored second start can only fall in another part, as with a wall down the middle, that part is added.
    """
    (width, height), poses = arena.size, arena.starts.poses[:seats]
    parts = _connected_parts(arena.size, arena.walls, arena.wall_thickness, radius) if arena.walls else ()
    if len(parts) < 2:
        return Region(0.0, 0.0, float(width), float(height), np.zeros((0, 4)))
    import shapely

    mirrored = seats == 2 and arena.starts.mirrored and len(poses) < 2
    if poses:
        places = [pose[:2] for pose in poses]
        if mirrored:
            places.append((width - poses[0][0], poses[0][1]))
        chosen = {int(shapely.distance(parts, shapely.Point(place)).argmin()) for place in places}
    else:
        margin = arena.starts.margin
        has_room = shapely.intersects(parts, shapely.box(margin, margin, width - margin, height - margin))
        largest = int(np.where(has_room, shapely.area(parts), 0.0).argmax())
        chosen = {largest}
        if mirrored:
            image = shapely.transform(parts[largest], lambda points: points * (-1, 1) + (width, 0))
            overlaps = shapely.area(shapely.intersection(parts, image))
            if overlaps[largest] == 0 and overlaps.any():
                chosen.add(int(overlaps.argmax()))
    parts = np.take(parts, sorted(chosen))
    rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(parts)]
    edges = np.concatenate([np.hstack([ring[:-1], ring[1:]]) for ring in rings])
    # Rounded on an offset grid, so that the last bits of shapely's arithmetic cannot move the places that are drawn.
    left, bottom, right, top = ((np.round(shapely.total_bounds(parts) / radius + np.pi) - np.pi) * radius).tolist()
    return Region(left - radius, bottom - radius, right + radius, top + radius, edges)


@lru_cache(maxsize=16)
def _connected_parts(
    size: tuple[float, float], walls: tuple[tuple[float, ...], ...], thickness: float, radius: float
) -> Array:
    """Polygons of the floor that is at least a robot's radius from every wall."""
    import shapely  # most arenas have no inner wall, and start sooner without it

    lines = shapely.linestrings(np.reshape(walls, (-1, 2, 2)))
    # A hair wider, so that a gap of exactly the robot's width counts as closed, whatever the rounding.
    blocked = shapely.buffer(lines, (radius + thickness / 2) * (1 + 1e-9), quad_segs=_ARC_PIECES)
    floor = shapely.box(radius, radius, size[0] - radius, size[1] - radius)
    return shapely.get_parts(floor.difference(shapely.union_all(blocked)))


@hot
def contains(region: Region, x: float, y: float) -> bool:
    """Whether a free place is in the region. A ray from inside an outline crosses it an odd number of times."""
    edges = region.edges
    inside = len(edges) == 0
    for index in range(len(edges)):
        x1, y1, x2, y2 = edges[index, 0], edges[index, 1], edges[index, 2], edges[index, 3]
        if (y1 > y) != (y2 > y) and x < x1 + (y - y1) / (y2 - y1) * (x2 - x1):
            inside = not inside
    return inside
