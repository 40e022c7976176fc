"""Where the zones of one bout are."""

import math

from ..arenas.plan import Role
from ..neat.jit.compile import Array, hot, hot_call
from .geometry.polygons import Polygon, meets_line, square, squared_distance
from .state import Parts, PlacedItem


@hot
def outline_of(item: PlacedItem) -> Polygon:
    return Polygon(item.first, item.corners, item.x, item.y, item.cos, item.sin)


@hot
def covers(points: Array, item: PlacedItem, x: float, y: float, dx: float, dy: float) -> bool:
    """Whether any of the line from (x, y) to (x + dx, y + dy) is in an item. The line may be a point."""
    to_x, to_y = item.x - x, item.y - y
    if max(abs(to_x) - abs(dx), abs(to_y) - abs(dy)) > 1.001 * item.radius:
        return False
    if not squared_distance(to_x, to_y, dx, dy) <= square(item.radius):
        return False
    return item.corners == 0 or meets_line(points, outline_of(item), x, y, dx, dy)


@hot
def rows_of(parts: Parts, lane: int, role: int, passed: float) -> tuple[int, int]:
    """The first row and the end of the rows to search for a role. Of the checkpoints, only the next one counts."""
    rows = parts.rows[lane]
    if role == Role.OBSTACLE.value:
        return rows.first_obstacle, rows.first_puck
    if role != Role.CHECKPOINT.value:
        return 0, rows.first_checkpoint
    count = rows.first_obstacle - rows.first_checkpoint
    row = rows.first_checkpoint + int(passed) % max(count, 1)
    return row, row + min(count, 1)


@hot_call
def lies_in(parts: Parts, lane: int, role: int, passed: float, x: float, y: float) -> bool:
    """Whether a point is in an item of this role, or with a role of -1 in any zone but a checkpoint."""
    first, end = rows_of(parts, lane, role, passed)
    for row in range(first, end):
        item = parts.items[lane, row]
        if (role < 0 or item.role == role) and covers(parts.points, item, x, y, 0.0, 0.0):
            return True
    return False


@hot_call
def way_to(parts: Parts, lane: int, role: int, passed: float, x: float, y: float) -> tuple[float, float, float]:
    """The vector from a point to the centre of the nearest zone of this role, and its length. With none, all are 0."""
    dx, dy = vector_to(parts, lane, role, passed, x, y)
    return dx, dy, math.sqrt(dx * dx + dy * dy)


@hot
def vector_to(parts: Parts, lane: int, role: int, passed: float, x: float, y: float) -> tuple[float, float]:
    first, end = rows_of(parts, lane, role, passed)
    dx, dy, least = 0.0, 0.0, math.inf
    for row in range(first, end):
        item = parts.items[lane, row]
        squared = square(item.x - x) + square(item.y - y)
        if item.role == role and squared < least:
            dx, dy, least = item.x - x, item.y - y, squared
    return dx, dy
