"""An arena's geometry as plain arrays, which the simulator and the drawings share."""

import math
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..neat.jit.compile import Array, Records
from ..neat.jit.records import Record, dtype_of
from .arena import COLOURS, Arena, Lights
from .maps import dark_parts
from .shapes import Puck, Shape, Zone

if TYPE_CHECKING:
    from shapely import Geometry

_CIRCLE_CORNERS = 64


class Role(IntEnum):
    OBSTACLE = 0
    PUCK = 1
    GOAL = 2
    CHARGER = 3
    HAZARD = 4
    CHECKPOINT = 5
    DEPOT = 6
    MARK = 7


class Placing(Record):
    """Where something lies: at (x, y), or if it is scattered, at a random place between the four bounds."""

    scattered: bool
    x: float
    y: float
    left: float
    bottom: float
    right: float
    top: float


class Item(Placing):
    """One copy of a shape. Its place is that of its centroid."""

    role: int
    angle: float
    """In radians."""
    random_angle: bool
    radius: float
    """The distance from its centre to its furthest point."""
    first: int
    """The row of its first corner in `Plan.points`."""
    corners: int
    """0 for a circle."""
    gap: float
    """NaN for the default, as is `energy`."""
    mass: float
    energy: float
    order: int
    """The number of a checkpoint, from 0. It is -1 for all else."""
    setting: int
    """The number of its entry in `arena.obstacles`, `arena.pucks` or `arena.zones`."""


class LightSpec(Placing):
    """One light, as its group describes it."""

    group: int
    index: int
    """Its number within its group."""
    mirrored: bool
    colour: int
    """An index into `COLOURS`."""
    edible: bool
    energy: float
    """NaN for `rules.energy.per_light`."""
    speed: float
    respawn: float
    """0 if it never comes back."""
    shown_from: float
    shown_until: float


ITEM = np.dtype((np.record, dtype_of(Item)))
LIGHT_SPEC = np.dtype((np.record, dtype_of(LightSpec)))


class Plan(NamedTuple):
    """The arrays of one arena. They are shared between callers, so do not write to them."""

    solids: Array
    """All that is fixed and solid but the outer walls, as rows of x1, y1, x2, y2 and a radius round that line.

    `arena.walls` come first. A circle is a line of length 0. Polygons and the map are their edges, with radius 0.
    """
    items: Records[Item]
    """The zones, the scattered obstacles, the fixed pucks and the scattered pucks, in that order."""
    points: Array
    """The corners of the items, each anticlockwise about its own centre, and not yet turned by its angle."""
    lights: Records[LightSpec]


@lru_cache(maxsize=512)
def plan_of(arena: Arena) -> Plan:
    """`arena` is one of `Arena.layouts`."""
    pucks = sorted(enumerate(arena.pucks), key=lambda entry: entry[1].scattered)
    scattered = [entry for entry in enumerate(arena.obstacles) if entry[1].scattered]
    items, points = _items(arena, [*enumerate(arena.zones), *scattered, *pucks])
    lights = [light for number, group in enumerate(arena.light_groups) for light in _lights(arena, number, group)]
    return Plan(_solids(arena), items, points, _records(lights, LIGHT_SPEC))


def corners_of(plan: Plan, item: Item, x: float, y: float, angle: float) -> Array:
    """The outline of an item that lies at (x, y), in the shape (corners, 2). A circle gets 64 corners."""
    own = plan.points[item.first : item.first + item.corners] if item.corners else _circle(item.radius)
    return _turned(own, angle) + np.array([x, y])


def filled_outlines(arena: Arena) -> list[list[Array]]:
    """The map and the fixed obstacles, for drawing. Each is its outer ring and then its holes, as arrays of corners."""
    outlines = [_rings(part) for part in _polygons(solid_area(arena))]
    return outlines + [[_circle(radius) + np.array([x, y])] for x, y, radius in fixed_circles(arena)]


def fixed_circles(arena: Arena) -> list[tuple[float, float, float]]:
    """The x, y and radius of each round obstacle that has a fixed place."""
    return [(x, y, shape.circle) for shape in arena.obstacles if shape.circle for x, y in shape.at or ()]


@lru_cache(maxsize=512)
def solid_area(arena: Arena) -> "Geometry | None":
    """The union of the map's solid parts and the fixed boxes and polygons, or None if the arena has none of them."""
    shapes = [shape for shape in arena.obstacles if not (shape.circle or shape.scattered)]
    if not shapes and arena.map is None:
        return None
    import shapely  # most arenas need none of this, and start sooner without it

    parts: list[Any] = [shapely.Polygon(outline) for shape in shapes for outline in fixed_outlines(shape)]
    if arena.map is not None:
        dark = dark_parts(arena.map)
        solid = dark if arena.map_solid == "dark" else shapely.box(0, 0, 1, 1).difference(dark)
        parts.append(shapely.transform(solid, lambda points: points * arena.size))
    return shapely.normalize(shapely.union_all(parts))


def fixed_outlines(shape: Shape) -> list[Array]:
    """The corners on the floor of each copy of a shape that is not scattered."""
    own, centroid = _own_corners(shape)
    turned = _turned(_circle(shape.circle) if shape.circle else own, math.radians(shape.angle or 0))
    return [turned + centre for centre in _centres(shape, centroid)]


def _solids(arena: Arena) -> Array:
    rows = [(*wall, arena.wall_thickness / 2) for wall in arena.walls]
    rows += [(x, y, x, y, radius) for x, y, radius in fixed_circles(arena)]
    for ring in (ring for part in _polygons(solid_area(arena)) for ring in _rings(part)):
        start, end = ring, np.roll(ring, -1, axis=0)
        outside = ((start <= 0) & (end <= 0)) | ((start >= arena.size) & (end >= arena.size))
        rows += [(*edge, 0.0) for edge in np.hstack([start, end])[~outside.any(axis=1)].tolist()]
    return np.array(rows, np.float64).reshape(-1, 5)


def _items(arena: Arena, shapes: list[tuple[int, Any]]) -> tuple[Any, Array]:
    rows, points, checkpoints = [], [], 0
    for setting, shape in shapes:
        own, centroid = _own_corners(shape)
        is_zone, is_puck = isinstance(shape, Zone), isinstance(shape, Puck)
        role = Role[shape.kind.upper()] if is_zone else Role.PUCK if is_puck else Role.OBSTACLE
        shared = _bounds(arena, 0.0, shape.within) | {
            "role": role,
            "scattered": shape.scattered,
            "angle": math.radians(shape.angle or 0),
            "random_angle": shape.scattered and shape.angle is None and not shape.circle,
            "radius": shape.circle or np.hypot(*own.T).max(),
            "first": len(points),
            "corners": len(own),
            "gap": _or_nan(shape.gap),
            "mass": shape.mass if is_puck else 0.0,
            "energy": _or_nan(shape.energy if is_zone else None),
            "setting": setting,
        }
        points += own.tolist()
        for x, y in _centres(shape, centroid):
            rows.append(shared | {"x": x, "y": y, "order": checkpoints if role == Role.CHECKPOINT else -1})
            checkpoints += role == Role.CHECKPOINT
    return _records(rows, ITEM), np.array(points, np.float64).reshape(-1, 2)


def _lights(arena: Arena, number: int, group: Lights) -> Iterator[dict[str, Any]]:
    shown_from, shown_until = group.shown or (0, math.inf)
    shared = _bounds(arena, group.margin, group.within) | {
        "scattered": group.positions is None,
        "group": number,
        "mirrored": group.mirrored,
        "colour": COLOURS.index(group.colour),
        "edible": group.edible,
        "energy": _or_nan(group.energy),
        "speed": group.speed,
        "respawn": group.respawn or 0,
        "shown_from": shown_from,
        "shown_until": shown_until,
    }
    for index, (x, y) in enumerate([(0, 0)] * group.count if group.positions is None else group.positions):
        yield shared | {"index": index, "x": x, "y": y}


def _bounds(arena: Arena, margin: float, within: tuple[float, ...] | None) -> dict[str, Any]:
    return dict(zip(("left", "bottom", "right", "top"), arena.bounds(margin, within), strict=True))


def _own_corners(shape: Shape) -> tuple[Array, Array]:
    """Its corners anticlockwise about its centroid, and the centroid in the coordinates that it was written in."""
    if shape.polygon:
        import shapely

        outline = shapely.remove_repeated_points(shapely.Polygon(shape.polygon))
        corners, centroid = _rings(outline)[0], shapely.get_coordinates(outline.centroid)[0]
        return (corners if outline.exterior.is_ccw else corners[::-1]) - centroid, centroid
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * shape.box / 2 if shape.box else np.zeros((0, 2))
    return corners, np.zeros(2)


def _centres(shape: Shape, centroid: Array) -> Array:
    if shape.at:
        return np.array(shape.at) + _turned(centroid, math.radians(shape.angle or 0))
    return np.zeros((shape.copies, 2)) if shape.scattered else centroid[None]


def _turned(points: Array, angle: float) -> Array:
    x, y, cos, sin = points[..., 0], points[..., 1], math.cos(angle), math.sin(angle)
    return np.stack([x * cos - y * sin, x * sin + y * cos], axis=-1)


def _circle(radius: float) -> Array:
    angles = np.linspace(0, 2 * np.pi, _CIRCLE_CORNERS, endpoint=False)
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def _polygons(area: Any) -> list[Any]:
    return [] if area is None else [part for part in getattr(area, "geoms", [area]) if part.area]


def _rings(polygon: Any) -> list[Array]:
    return [np.array(ring.coords)[:-1] for ring in (polygon.exterior, *polygon.interiors)]


def _or_nan(value: float | None) -> float:
    return math.nan if value is None else value


def _records(rows: list[dict[str, Any]], dtype: np.dtype[Any]) -> Any:
    return np.array([tuple(row[name] for name in dtype.names or ()) for row in rows], dtype)
