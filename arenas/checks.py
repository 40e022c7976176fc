"""Finding what is wrong with a world before any bout is played in it."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..neat.jit.compile import Array
from .arena import Arena, keyed_lights, keyed_starts
from .floor import drivable_parts, reachable_parts
from .plan import Item, Role, corners_of, plan_of, solid_area

START_GAP = 0.25
"""A random start leaves this share of the radius free around the robot."""
SCATTER_GAP = 2.5
"""The default `gap` of a scattered obstacle or puck, in robot radii."""

_GRID = 24
_DENSEST = 0.55
"""Discs that are dropped at random jam when they cover this share of a floor."""
_TOUCH = 1e-9

Fault = str
"""A key under `arena`, a colon and the cause."""


class Team(NamedTuple):
    """The robots of one side."""

    radius: float
    size: int


def faults_of(arena: Arena, first: Team, second: Team) -> Iterator[Fault]:
    """What keeps these robots from playing in one of `Arena.layouts`. The most basic faults come first.

    The second side may never play, so only the starts that the arena gives it are checked.
    """
    radius = max(first.radius, second.radius)
    if arena.map is not None and not len(drivable_parts(arena, radius)):
        other = "light" if arena.map_solid == "dark" else "dark"
        yield (
            f"map: it leaves no free room for a robot of radius {radius:g}; its {arena.map_solid} pixels are solid, "
            f"so try `map_solid: {other}`, or a larger `size`"
        )
    yield from _fixed_starts(arena, first, second)
    yield from _fixed_lights(arena)
    yield from _room_for_lights_and_starts(arena, radius)
    yield from _room_for_teams(arena, first, second)
    if len(plan_of(arena).items):
        yield from _fixed_pucks(arena)
        yield from _room_for_scattering(arena, radius)
        yield from _out_of_reach(arena, min(first.radius, second.radius))


def clearances(arena: Arena, points: ArrayLike) -> Array:
    """The distance from each point to the nearest thing that is fixed and solid. It is negative inside one."""
    x, y = np.reshape(points, (-1, 2)).astype(np.float64).T
    nearest = np.minimum.reduce([x, arena.size[0] - x, y, arena.size[1] - y])
    solids = plan_of(arena).solids
    for first in range(0, len(solids), 256):
        x1, y1, x2, y2, radius = solids[first : first + 256].T[:, :, None]
        dx, dy = x2 - x1, y2 - y1
        along = np.clip(((x - x1) * dx + (y - y1) * dy) / np.maximum(dx * dx + dy * dy, 1e-300), 0, 1)
        nearest = np.minimum(nearest, (np.hypot(x - x1 - along * dx, y - y1 - along * dy) - radius).min(axis=0))
    if (area := solid_area(arena)) is not None:
        import shapely  # most arenas need none of this, and start sooner without it

        nearest = np.where(shapely.contains_xy(area, x, y), -abs(nearest), nearest)
    return nearest


def _solid(arena: Arena) -> str:
    """What the user would call the thing that is in the way."""
    kinds = {"a wall": True, "an obstacle": arena.obstacles, "a solid part of the map": arena.map}
    return " or ".join(kind for kind in kinds if kinds[kind])


def _keyed_poses(arena: Arena) -> list[tuple[str, tuple[float, float]]]:
    starts = keyed_starts(arena)
    return [(f"{key}.poses.{at}", pose[:2]) for key, each in starts for at, pose in enumerate(each.poses)]


def _fixed_starts(arena: Arena, first: Team, second: Team) -> Iterator[Fault]:
    poses = _keyed_poses(arena)
    own = len(arena.starts.poses) if arena.rival_starts else first.size
    radii = [first.radius if at < own else second.radius for at in range(len(poses))]
    for at, gap in enumerate(clearances(arena, [place for _, place in poses])):
        (key, (x, y)), radius = poses[at], radii[at]
        if gap < radius - _TOUCH:
            yield f"{key}: a robot at ({x:g}, {y:g}) is inside {_solid(arena)}"
        if any(math.dist((x, y), poses[earlier][1]) < radius + radii[earlier] for earlier in range(at)):
            yield f"{key}: the two robots overlap" if len(poses) == 2 else f"{key}: this robot overlaps an earlier one"
        for item in plan_of(arena).items:
            if item.role == Role.PUCK and not item.scattered and _distance(arena, item, x, y) < radius - _TOUCH:
                yield f"{key}: a robot at ({x:g}, {y:g}) overlaps {_key(item)}"
            if _is_deadly(item) and _distance(arena, item, x, y) <= 0:
                yield f"{key}: a robot at ({x:g}, {y:g}) is in the hazard {_key(item)}, so it would be out at once"


def _fixed_lights(arena: Arena) -> Iterator[Fault]:
    for key, group in keyed_lights(arena):
        positions = group.positions or ()
        for at in np.flatnonzero(clearances(arena, positions) < 0):
            x, y = positions[at]
            yield f"{key}.positions.{at}: the light at ({x:g}, {y:g}) is inside {_solid(arena)}"


def _room_for_lights_and_starts(arena: Arena, radius: float) -> Iterator[Fault]:
    lights = [(key, group) for key, group in keyed_lights(arena) if group.positions is None and group.count]
    starts = [(key, each) for key, each in keyed_starts(arena) if not each.poses]
    for what, needed, groups in (
        ("the lights", radius, lights),
        ("a robot to start", radius * (1 + START_GAP), starts),
    ):
        for key, group in groups:
            if _has_room(arena, arena.bounds(group.margin, group.within), needed):
                continue
            if group.within:
                yield f"{key}.within: this rectangle, the margin and the walls leave no room for {what}"
            yield f"{key}.margin: the margin and the walls leave no room for {what}"


def _room_for_teams(arena: Arena, first: Team, second: Team) -> Iterator[Fault]:
    for (key, starts), team in zip(keyed_starts(arena), (first, second), strict=False):
        count, spacing = team.size - len(starts.poses), (2 + START_GAP) * team.radius
        if count > 1 and _is_crowded(count, spacing, arena.bounds(starts.margin, starts.within)):
            yield f"{key}: there is no room for {count} robots to start at random; give them more floor"


def _is_crowded(count: int, spacing: float, bounds: Sequence[float]) -> bool:
    """Whether so many places, drawn at random between the bounds, could hardly be this far apart."""
    left, bottom, right, top = bounds
    return count * math.pi * spacing**2 / 4 > _DENSEST * (right - left + spacing) * (top - bottom + spacing)


def _has_room(arena: Arena, bounds: Sequence[float], needed: float) -> bool:
    """Whether enough places in the bounds are `needed` from all solids that drawing at random will soon find one."""
    left, bottom, right, top = bounds
    if left > right or bottom > top:
        return False
    steps = (np.arange(_GRID) + 0.5) / _GRID
    grid = np.dstack(np.meshgrid(left + (right - left) * steps, bottom + (top - bottom) * steps))
    if np.count_nonzero(clearances(arena, grid) >= needed) > _GRID**2 // 100:
        return True
    if not (arena.map or arena.obstacles):
        return False
    import shapely

    # A narrow track can run between the points of the grid.
    box = shapely.box(left, bottom, right, top)
    return bool(shapely.area(shapely.intersection(drivable_parts(arena, needed), box)).sum() > box.area / 1000)


def _fixed_pucks(arena: Arena) -> Iterator[Fault]:
    import shapely

    plan = plan_of(arena)
    pucks = [item for item in plan.items if item.role == Role.PUCK and not item.scattered]
    if not pucks:
        return
    outlines = np.array([_outline(arena, puck) for puck in pucks])
    cores = shapely.buffer(outlines, [-0.01 * puck.radius for puck in pucks])
    free = shapely.union_all(drivable_parts(arena, 1e-6))
    for at in np.flatnonzero(~shapely.covers(free, cores)):
        yield f"{_key(pucks[at])}: the puck at {_place(pucks[at])} is partly inside {_solid(arena)}"
    for later, earlier in shapely.STRtree(cores).query(cores, "intersects").T:
        if later > earlier:
            yield f"{_key(pucks[later])}: the puck at {_place(pucks[later])} overlaps that at {_place(pucks[earlier])}"


def _room_for_scattering(arena: Arena, radius: float) -> Iterator[Fault]:
    items = plan_of(arena).items
    covered, floor = 0.0, arena.size[0] * arena.size[1] - getattr(solid_area(arena), "area", 0.0)
    for item in {(item.role, item.setting): item for item in items if item.scattered}.values():
        is_solid, bounds = item.role in (Role.OBSTACLE, Role.PUCK), (item.left, item.bottom, item.right, item.top)
        gap = (SCATTER_GAP * radius if is_solid else 0.0) if math.isnan(item.gap) else item.gap
        needed = item.radius + gap if is_solid or gap else radius
        if not _has_room(arena, bounds, max(needed, radius)):
            yield f"{_key(item)}: there is no free place for it, with a gap of {gap:g} to the walls"
        if is_solid:
            count = np.count_nonzero((items["role"] == item.role) & (items["setting"] == item.setting))
            spacing = 2 * item.radius + gap
            covered += count * math.pi * spacing**2 / 4
            if count > 1 and (covered > _DENSEST * floor or _is_crowded(int(count), spacing, bounds)):
                yield (
                    f"{_key(item)}.count: there is no room to scatter {count} of these, {gap:g} apart; "
                    "use fewer or smaller ones, or a smaller `gap`"
                )


def _out_of_reach(arena: Arena, radius: float) -> Iterator[Fault]:
    import shapely

    items = plan_of(arena).items
    fixed = [item for item in items if not item.scattered]
    floor = shapely.union_all(reachable_parts(arena, radius, [place for _, place in _keyed_poses(arena)]))
    safe = _safe_part(arena, floor, [_outline(arena, item) for item in fixed if _is_deadly(item)])
    shapely.prepare([floor, safe])
    puck_radius = max((item.radius for item in items if item.role == Role.PUCK), default=0.0)
    reach = {Role.GOAL: 0.0, Role.CHARGER: 0.0, Role.CHECKPOINT: 0.0, Role.DEPOT: radius + puck_radius}
    if Role.DEPOT in items["role"]:
        reach[Role.PUCK] = radius
    for item in (item for item in fixed if item.role in reach):
        outline, name = _outline(arena, item), f"the {Role(item.role).name.lower()} at {_place(item)}"
        if not shapely.dwithin(floor, outline, reach[Role(item.role)]):
            is_free = shapely.dwithin(drivable_parts(arena, radius), outline, reach[Role(item.role)]).any()
            why = "no way to it is wide enough" if is_free else f"it is inside {_solid(arena)}, or too near one"
            yield f"{_key(item)}: a robot of radius {radius:g} cannot reach {name}, since {why}"
        if not shapely.dwithin(safe, outline, reach[Role(item.role)]):
            yield f"{_key(item)}: a robot cannot reach {name} without crossing a hazard that puts it out"


def sides_can_meet(arena: Arena, first: Team, second: Team) -> bool:
    """Whether some robot of the first side starts in the same part of the floor as one of the second."""
    if not len(plan_of(arena).solids):
        return True
    import shapely

    starts, rival = arena.starts, arena.rival_starts
    rival = rival or starts.model_copy(update={"poses": starts.poses[first.size :]})
    if not (starts.poses or starts.within) or not (rival.poses or rival.within):
        return True  # a side that may start anywhere is put in the other's part
    parts, found = drivable_parts(arena, min(first.radius, second.radius)), []
    for each, team in ((starts, first), (rival, second)):
        places = [pose[:2] for pose in each.poses[: team.size]]
        start = shapely.MultiPoint(places) if places else shapely.box(*arena.bounds(each.margin, each.within))
        found.append(shapely.dwithin(parts, start, 0.01 * team.radius))
    return bool((found[0] & found[1]).any())


def _safe_part(arena: Arena, floor: Any, hazards: list[Any]) -> Any:
    """What is left of the floor for a robot that must not enter these hazards."""
    import shapely

    if not hazards:
        return floor
    parts, places = shapely.get_parts(floor.difference(shapely.union_all(hazards))), _keyed_poses(arena)
    if places and len(parts):
        parts = [parts[shapely.distance(parts, shapely.Point(place)).argmin()] for _, place in places]
    return shapely.union_all(parts)


def _is_deadly(item: Item) -> bool:
    return item.role == Role.HAZARD and not item.scattered and math.isnan(item.energy)


def _outline(arena: Arena, item: Item) -> Any:
    import shapely

    return shapely.Polygon(corners_of(plan_of(arena), item, item.x, item.y, item.angle))


def _distance(arena: Arena, item: Item, x: float, y: float) -> float:
    """From a point to an item's edge. It is 0 or less inside the item."""
    import shapely

    to_circle = math.dist((x, y), (item.x, item.y)) - item.radius
    return _outline(arena, item).distance(shapely.Point(x, y)) if item.corners else to_circle


def _key(item: Item) -> str:
    lists = {Role.OBSTACLE.value: "obstacles", Role.PUCK.value: "pucks"}
    return f"{lists.get(item.role, 'zones')}.{item.setting}"


def _place(item: Item) -> str:
    return f"({item.x:g}, {item.y:g})"
