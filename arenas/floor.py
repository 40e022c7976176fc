"""The parts of the floor where a robot can drive, as shapely's polygons. An arena here is one of `Arena.layouts`."""

from functools import lru_cache
from typing import Any

import numpy as np

from ..neat.jit.compile import Array
from .arena import Arena, Starts, keyed_starts
from .plan import fixed_circles, solid_area

_ARC_PIECES = 16
"""In a quarter circle round a wall's end. The outline is then within 0.2% of the true one."""


def reachable_parts(arena: Arena, radius: float, places: list[tuple[float, float]], mirrored: bool = False) -> Array:
    """The parts that hold these starting places, or if there are none, the largest with room for a random start."""
    import shapely

    parts, width = drivable_parts(arena, radius), arena.size[0]
    if len(parts) < 2:
        return parts
    if places:
        places = [*places, (width - places[0][0], places[0][1])] if mirrored else places
        chosen = {int(shapely.distance(parts, shapely.Point(place)).argmin()) for place in places}
    else:
        largest = _largest_for(arena, arena.starts, parts)
        chosen = {largest}
        if mirrored:
            image = shapely.transform(parts[largest], lambda points: points * (-1, 1) + (width, 0))
            overlaps = shapely.area(shapely.intersection(parts, image))
            if overlaps[largest] == 0 and overlaps.any():
                chosen.add(int(overlaps.argmax()))
    # A side that must start at random in a rectangle needs a part that reaches into it.
    for _, starts in keyed_starts(arena):
        if starts.within and not starts.poses and not _has_room(arena, starts, np.take(parts, list(chosen))).any():
            chosen.add(_largest_for(arena, starts, parts))
    return np.take(parts, sorted(chosen))


def _largest_for(arena: Arena, starts: Starts, parts: Array) -> int:
    import shapely

    return int(np.where(_has_room(arena, starts, parts), shapely.area(parts), 0.0).argmax())


def _has_room(arena: Arena, starts: Starts, parts: Array) -> Array:
    import shapely

    return shapely.intersects(parts, shapely.box(*arena.bounds(starts.margin, starts.within)))


@lru_cache(maxsize=512)
def drivable_parts(arena: Arena, radius: float) -> Array:
    """The connected polygons of the floor that is at least `radius` from all that is fixed and solid."""
    import shapely

    if 2 * radius >= min(arena.size):
        return np.array([], object)
    circles = np.reshape(fixed_circles(arena), (-1, 3))
    shapes: Any = shapely.linestrings(np.reshape(arena.walls, (-1, 2, 2))), shapely.points(circles[:, :2])
    depths = [arena.wall_thickness / 2] * len(arena.walls) + circles[:, 2].tolist()
    areas = shapely.get_parts(solid_area(arena))
    # A hair wider, so that a gap of exactly the robot's width counts as closed, whatever the rounding.
    widths = (radius + np.array(depths + [0.0] * len(areas))) * (1 + 1e-9)
    blocked = shapely.buffer(np.concatenate([*shapes, areas]), widths, quad_segs=_ARC_PIECES)
    floor = shapely.box(radius, radius, arena.size[0] - radius, arena.size[1] - radius)
    parts = shapely.get_parts(floor.difference(shapely.union_all(blocked)))
    return parts[~shapely.is_empty(parts)]
