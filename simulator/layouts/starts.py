"""Placing the robots of one bout."""

import math

from ...agents.state import Parts
from ...agents.zones import lies_in
from ...arenas.checks import START_GAP
from ...arenas.plan import Role
from ...neat.jit.compile import hot, hot_call
from ...neat.jit.random import Stream, between
from ..tables.layouts import LayoutTables, StartRow
from ..world import Lanes
from .places import ATTEMPTS, anywhere, is_free

_TRIES_IN_A_CROWD = 2000


@hot_call
def place_robots(tables: LayoutTables, lanes: Lanes, parts: Parts | None, lane: int, rotation: int) -> bool:
    """Start i goes to seat i + `rotation`. Returns False if there is no room.

    Two robots are drawn again together, so that the first has no better choice. A crowd would never fit that way.
    """
    row, seats = lanes.progress.layout[lane], len(lanes.seats)
    tries = 1 if seats <= 2 else _TRIES_IN_A_CROWD
    for _ in range(ATTEMPTS // tries):
        for start in range(seats):
            spec, robot = tables.starts[row, start], lanes.bodies[(start + rotation) % seats]
            robot.x[lane], robot.y[lane] = math.nan if spec.scattered or spec.shift else spec.x, spec.y
        free = True
        for start in range(seats):
            placed = tables.starts[row, start].is_image
            for _ in range(tries):
                if placed or not (free or tries == 1):
                    break
                placed = _try_start(tables, lanes, parts, lane, start, rotation)
            free &= placed
        if free:
            return True
    return False


@hot
def _try_start(tables: LayoutTables, lanes: Lanes, parts: Parts | None, lane: int, start: int, rotation: int) -> bool:
    """Draw one start and any mirror image of it, and say whether they are free."""
    row, free = lanes.progress.layout[lane], True
    x, y, heading = _drawn(tables.starts[row, start], lanes.progress.stream[lane])
    if tables.starts[row, start].image >= 0:
        lanes.bodies[(tables.starts[row, start].image + rotation) % len(lanes.seats)].x[lane] = math.nan
    while start >= 0:
        spec, seat = tables.starts[row, start], (start + rotation) % len(lanes.seats)
        robot = lanes.bodies[seat]
        robot.x[lane], robot.y[lane], robot.heading[lane] = x, y, heading
        if free and (spec.scattered or spec.shift):
            free = _fits(tables, lanes, parts, lane, seat, spec.scattered)
        start, x, heading = spec.image, tables.layouts[row].width - x, math.pi - heading
    return free


@hot
def _drawn(spec: StartRow, stream: Stream) -> tuple[float, float, float]:
    if spec.scattered:
        x, y = anywhere(spec, stream)
        return x, y, between(stream, -math.pi, math.pi)
    x, y, heading = spec.x, spec.y, spec.heading
    if spec.shift:
        x, y = x + between(stream, -spec.shift, spec.shift), y + between(stream, -spec.shift, spec.shift)
    return x, y, math.radians(heading + between(stream, -spec.swivel, spec.swivel) if spec.swivel else heading)


@hot
def _fits(tables: LayoutTables, lanes: Lanes, parts: Parts | None, lane: int, seat: int, scattered: bool) -> bool:
    x, y, radius = lanes.bodies[seat].x[lane], lanes.bodies[seat].y[lane], lanes.bodies[seat].radius[lane]
    needed = radius * (1 + START_GAP) if scattered else radius
    for index in range(len(lanes.bodies)):
        other = lanes.bodies[index]
        dx, dy = x - other.x[lane], y - other.y[lane]
        if index != seat and math.sqrt(dx * dx + dy * dy) - (radius + other.radius[lane]) < (
            needed if scattered else 0.0
        ):
            return False
    if parts is not None and scattered:
        for role in (Role.GOAL.value, Role.HAZARD.value):
            if lies_in(parts, lane, role, 0.0, x, y):
                return False
    return is_free(tables, lanes, parts, lane, x, y, needed)
