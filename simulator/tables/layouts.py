"""A scenario's arenas as tables, from which compiled code lays out a bout. Each table has a row for each arena."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pymunk

from ...agents.state import ItemRows, PlacedItem
from ...arenas import Arena, Starts
from ...arenas.checks import SCATTER_GAP
from ...arenas.plan import LightSpec, Placing, Role, plan_of
from ...neat.jit.compile import Array, Records
from ...neat.jit.records import Record, dtype_of, new_records
from ..regions import Region, free_region
from ..scenario import Scenario

ALONE, LEFT_OF_PAIR, IMAGE, ON_CENTRE_LINE = range(4)
_EDGES_IN_A_BAND = 16


class Layout(Record):
    width: float
    height: float
    lights: int
    food: float
    """The number of lights that must be eaten for the bout to end, or inf if that does not end it."""
    rows: ItemRows
    first_band: int
    """The outline of its `Region` is cut into level bands, so that a point is tested against few edges."""
    bands: int
    bands_per_metre: float


class StartRow(Placing):
    heading: float
    """In degrees, as is `swivel`."""
    shift: float
    swivel: float
    image: int
    """The start that mirrors this one, or -1."""
    is_image: bool


class LightRow(LightSpec):
    mirroring: int
    """`ALONE`, `LEFT_OF_PAIR`, `IMAGE` or `ON_CENTRE_LINE`."""


class LayoutTables(NamedTuple):
    layouts: Records[Layout]
    starts: Records[StartRow]
    """Of shape (layouts, seats). The first side's starts come first."""
    lights: Records[LightRow]
    items: Records[PlacedItem]
    edges: Array
    band_starts: Array
    """The edges of band i are the rows from `band_starts[i]` up to `band_starts[i + 1]`."""


def layout_tables(scenario: Scenario, sides: int) -> tuple[LayoutTables, Array]:
    """The tables, and the corners of all arenas' items."""
    radius = max(scenario.robot_of(side).radius for side in range(sides))
    teams = [scenario.robot_of(side).count for side in range(sides)]
    layouts, starts, lights, items, points, bands = [], [], [], [], [], []
    for arena in scenario.arena.layouts:
        region, (width, height) = free_region(arena, radius, teams), arena.size
        starts.append(_starts(arena, teams, region))
        lights.append(_lights(arena, region, scenario.rules.energy.per_light))
        items.append(_items(arena, region, radius, sum(map(len, points))))
        points.append(plan_of(arena).points)
        own_bands, food = _bands(region.edges, height), lights[-1][lights[-1]["edible"] & (lights[-1]["energy"] >= 0)]
        ends = len(food) and scenario.aim is None and not np.isfinite(food["respawn"]).any()
        layouts.append(
            {
                "width": width,
                "height": height,
                "lights": len(lights[-1]),
                "food": len(food) if ends else math.inf,
                "rows": (*_stages(items[-1]).searchsorted([1, 2, 3]), len(items[-1])),
                "first_band": len(bands),
                "bands": len(own_bands),
                "bands_per_metre": len(own_bands) / height,
            }
        )
        bands += own_bands
    edges, band_starts = np.concatenate([np.zeros((0, 4)), *bands]), np.cumsum([0, *map(len, bands)])
    rows = new_records(Layout, layouts)
    tables = LayoutTables(rows, _stacked(starts), _stacked(lights), _stacked(items), edges, band_starts)
    return tables, np.concatenate(points)


def _stacked(rows: Sequence[Array]) -> Any:
    table = np.zeros((len(rows), max(map(len, rows))), rows[0].dtype)
    for row, records in zip(table, rows, strict=True):
        row[: len(records)] = records
    return table


def _widened(records: Any, kind: type, region: Region) -> Array:
    """The records with more fields. Their bounds shrink to the region's, so that a small region is soon hit."""
    wide = np.zeros(len(records), dtype_of(kind))
    wide[list(records.dtype.names)] = records
    for low, high in (("left", "right"), ("bottom", "top")):
        for name in (low, high):
            wide[name] = np.clip(getattr(region, name), records[low], records[high])
    return wide


def _starts(arena: Arena, counts: list[int], region: Region) -> Array:
    groups: list[tuple[Starts, int]] = [(arena.starts, sum(counts))]
    if arena.rival_starts:
        groups = list(zip((arena.starts, arena.rival_starts), counts, strict=False))
    rows = []
    for group, count in groups:
        bounds = zip(("left", "bottom", "right", "top"), arena.bounds(group.margin, group.within), strict=True)
        shared = dict(bounds) | {"shift": group.shift, "swivel": group.swivel, "image": -1, "is_image": False}
        for x, y, heading in group.poses[:count]:
            rows.append(shared | {"scattered": False, "x": x, "y": y, "heading": heading})
        rows += [shared | {"scattered": True, "x": 0, "y": 0, "heading": 0} for _ in range(len(group.poses), count)]
    if arena.starts.mirrored and not arena.rival_starts:
        for first, second in zip(range(counts[0]), range(counts[0], len(rows)), strict=False):
            if rows[second]["scattered"]:
                rows[first]["image"], rows[second]["is_image"] = second, True
    return _widened(new_records(StartRow, rows), StartRow, region)


def _lights(arena: Arena, region: Region, usual_energy: float) -> Array:
    lights = _widened(plan_of(arena).lights, LightRow, region)
    is_last = np.diff(lights["group"], append=-1) != 0
    pairing = np.where(lights["index"] % 2, IMAGE, np.where(is_last, ON_CENTRE_LINE, LEFT_OF_PAIR))
    lights["mirroring"] = np.where(lights["mirrored"], pairing, ALONE)
    lights["energy"][np.isnan(lights["energy"])] = usual_energy
    lights["respawn"][lights["respawn"] == 0] = math.inf
    return lights


def _stages(items: Array) -> Array:
    return np.select([items["role"] == role for role in (Role.CHECKPOINT, Role.OBSTACLE, Role.PUCK)], [1, 2, 3])


def _items(arena: Arena, region: Region, robot_radius: float, first_point: int) -> Array:
    plan = plan_of(arena)
    items = _widened(plan.items, PlacedItem, region)
    if len(items) == 0:
        return items
    items["number"], items["moment"] = np.arange(len(items)), 1.0
    for item in items:
        if item["role"] == Role.PUCK and item["corners"]:
            item["moment"] = pymunk.moment_for_poly(
                item["mass"], plan.points[item["first"] :][: item["corners"]].tolist()
            )
    items["first"] += first_point
    # A zone needs only its centre to be a place for a robot.
    usual_gap = np.where(_stages(items) >= 2, SCATTER_GAP * robot_radius, robot_radius - items["radius"])
    items["gap"] = np.where(np.isnan(items["gap"]), usual_gap, items["gap"])
    return items[_stages(items).argsort(kind="stable")]


def _bands(edges: Array, height: float) -> list[Array]:
    if len(edges) == 0:
        return []
    count = min(math.ceil(len(edges) / _EDGES_IN_A_BAND), 1024)
    lowest, highest = np.clip(np.sort(edges[:, 1::2]) * (count / height), 0, count - 1).astype(np.int64).T
    return [edges[(lowest <= band) & (band <= highest)] for band in range(count)]
