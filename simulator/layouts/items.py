"""Placing the zones, the scattered obstacles and the pucks of one bout."""

import math

from ...agents.geometry.grid_filling import fill_grid
from ...agents.geometry.polygons import corner_of, square
from ...agents.geometry.wall_grid import list_walls
from ...agents.state import Parts, PlacedItem
from ...agents.zones import covers, outline_of
from ...arenas.plan import Role
from ...neat.jit.compile import hot, hot_call
from ...neat.jit.random import between
from ..compiled import CompiledScenario
from ..tables.grids import GridTables
from ..tables.layouts import LayoutTables
from ..world import Lanes
from .places import anywhere, is_free

_ROUNDS, _TRIES = 50, 2000
"""Early items can leave no room for later ones, so after so many tries for one, all are drawn again."""


@hot_call
def place_items(
    scenario: CompiledScenario, tables: LayoutTables, grids: GridTables, lanes: Lanes, parts: Parts, lane: int
) -> bool:
    """Put the lane into its arena, and place the items there. Returns False if there is no room for one."""
    row, rooms = lanes.progress.layout[lane], lanes.walls.rooms
    layout = tables.layouts[row]
    rooms.width[lane], rooms.height[lane], parts.rows[lane] = layout.width, layout.height, layout.rows
    rooms.fixed[lane], rooms.scattered[lane].walls = grids.fixed[row], 0
    list_walls(lanes.walls, lane)
    for _ in range(_ROUNDS):
        for index in range(layout.rows.end):
            parts.items[lane, index] = tables.items[row, index]
            item = parts.items[lane, index]
            item.x, item.cos, item.sin = (
                math.nan if item.scattered else item.x,
                math.cos(item.angle),
                math.sin(item.angle),
            )
        placed = True
        for index in range(layout.rows.end):
            if placed and parts.items[lane, index].scattered:
                placed = _scatter(scenario, tables, lanes, parts, lane, index)
        if placed:
            _sort_obstacles(grids, lanes, parts, lane)
            _place_pucks(lanes, parts, lane)
            return True
    return False


@hot_call
def _scatter(
    scenario: CompiledScenario, tables: LayoutTables, lanes: Lanes, parts: Parts, lane: int, index: int
) -> bool:
    item, stream = parts.items[lane, index], lanes.progress.stream[lane]
    for _ in range(_TRIES):
        x, y = anywhere(item, stream)
        if item.random_angle:
            item.angle = between(stream, -math.pi, math.pi)
            item.cos, item.sin = math.cos(item.angle), math.sin(item.angle)
        item.x = math.nan  # so that it is not in its own way
        if is_free(tables, lanes, parts, lane, x, y, item.radius + item.gap):
            item.x, item.y = x, y
            if _leaves_fixed_places(
                tables, parts, lanes.progress.layout[lane], item, scenario.robot_radius
            ) and _leaves_others(parts, lane, index, scenario.robot_radius):
                return True
    return False


@hot
def _leaves_others(parts: Parts, lane: int, index: int, robot_radius: float) -> bool:
    for other in range(parts.rows[lane].end):
        if other != index and _clash(parts, parts.items[lane, index], parts.items[lane, other], robot_radius):
            return False
    return True


@hot
def _is_solid(item: PlacedItem) -> bool:
    return item.role == Role.OBSTACLE.value or item.role == Role.PUCK.value


@hot
def _clash(parts: Parts, new: PlacedItem, other: PlacedItem, robot_radius: float) -> bool:
    """Solids keep their gap. Obstacles keep off the zones' centres, zones off each other's, and pucks off depots."""
    squared = square(new.x - other.x) + square(new.y - other.y)
    if _is_solid(new) and _is_solid(other):
        return squared < square(new.radius + other.radius + new.gap)
    if new.role == Role.OBSTACLE.value:
        return squared < square(new.radius + max(new.gap, robot_radius))
    for first, second in ((new, other), (other, new)):
        matters = first.role == Role.DEPOT.value if _is_solid(second) else not _is_solid(first)
        marks = first.role == Role.MARK.value or second.role == Role.MARK.value
        if matters and not marks and covers(parts.points, first, second.x, second.y, 0.0, 0.0):
            return True
    return False


@hot
def _leaves_fixed_places(tables: LayoutTables, parts: Parts, row: int, item: PlacedItem, robot_radius: float) -> bool:
    """Whether an item keeps off the fixed starts, and an obstacle also off the fixed lights."""
    least = item.radius + max(item.gap, robot_radius)
    for index in range(tables.starts.shape[1]):
        start = tables.starts[row, index]
        for image in range(0 if start.scattered else 2 if start.image >= 0 else 1):
            x = tables.layouts[row].width - start.x if image else start.x
            if _is_solid(item):
                if math.hypot(x - item.x, start.y - item.y) < least + (1.25 * robot_radius if image else 0.0):
                    return False
            elif item.role != Role.MARK.value and covers(parts.points, item, x, start.y, 0.0, 0.0):
                return False
    for index in range(tables.layouts[row].lights if item.role == Role.OBSTACLE.value else 0):
        light = tables.lights[row, index]
        if not light.scattered and math.hypot(light.x - item.x, light.y - item.y) < item.radius + robot_radius:
            return False
    return True


@hot
def _sort_obstacles(grids: GridTables, lanes: Lanes, parts: Parts, lane: int) -> None:
    """Turn the scattered obstacles into walls, in the lane's own grid."""
    row, outlines, count = lanes.progress.layout[lane], grids.outlines, 0
    for index in range(parts.rows[lane].first_obstacle, parts.rows[lane].first_puck):
        item = parts.items[lane, index]
        for corner in range(max(item.corners, 1)):
            x1, y1, x2, y2, radius = item.x, item.y, item.x, item.y, item.radius
            if item.corners:
                x1, y1 = corner_of(parts.points, outline_of(item), corner)
                (x2, y2), radius = corner_of(parts.points, outline_of(item), corner + 1), 0.0
            outlines[count, 0], outlines[count, 1], outlines[count, 2], outlines[count, 3] = x1, y1, x2, y2
            outlines[count, 4], count = radius, count + 1
    grid, sized = lanes.walls.rooms.scattered[lane], grids.scattered[row]
    grid.walls, grid.columns, grid.rows, grid.cell, grid.per_metre = (
        count,
        sized.columns,
        sized.rows,
        sized.cell,
        sized.per_metre,
    )
    if count:
        fill_grid(grid, lanes.walls.starts, lanes.walls.packs, outlines, grids.fixed[row].walls)
        list_walls(lanes.walls, lane)


@hot
def _place_pucks(lanes: Lanes, parts: Parts, lane: int) -> None:
    """The bodies that this arena has no puck for stay without a radius."""
    rows = parts.rows[lane]
    for index in range(rows.end - rows.first_puck):
        item, puck = parts.items[lane, rows.first_puck + index], lanes.bodies[len(lanes.seats) + index]
        puck.x[lane], puck.y[lane], puck.heading[lane], puck.radius[lane] = item.x, item.y, item.angle, item.radius
        puck.first_corner[lane], puck.corners[lane] = item.first, item.corners
