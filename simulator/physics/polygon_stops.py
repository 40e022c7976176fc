"""Cutting a step short where a puck with corners is concerned, in one bout.

Such a puck also turns, so no formula gives its first contact. The share of the step is found by halving instead. That
needs only the gap at the end of a move, since the steps are too short to carry anything right through a polygon.
"""

import math

from ...agents.geometry.polygons import Polygon, corner_of, gap_to_line
from ...agents.geometry.wall_grid import WallGrids
from ...agents.geometry.walls import gather_near
from ...agents.state import BodyLanes
from ...neat.jit.compile import Array, hot, hot_call
from ...neat.jit.simd import only_lane, quad
from ..compiled import CompiledScenario
from .collisions import MAX_OVERLAP, NEW_OVERLAP

_GIVE = 2.5
"""A corner moves on an arc, which pymunk's solver takes for straight. So it may sink this much deeper than a disc."""
_HALVINGS = 12


@hot
def _moved(body: BodyLanes, lane: int, seconds: float) -> Polygon:
    """Where a body would be after a time. A disc is a polygon with no corners."""
    x, y = body.x[lane] + body.vx[lane] * seconds, body.y[lane] + body.vy[lane] * seconds
    cos, sin = body.cos[lane], body.sin[lane]
    if body.turning[lane] and seconds:
        angle = body.heading[lane] + body.turning[lane] * seconds
        cos, sin = math.cos(angle), math.sin(angle)
    return Polygon(int(body.first_corner[lane]), int(body.corners[lane]), x, y, cos, sin)


@hot
def _least_gap(scenario: CompiledScenario, gap: float) -> float:
    give = _GIVE * scenario.smallest_radius
    return min(gap, max(min(gap, 0.0) - NEW_OVERLAP * give, -MAX_OVERLAP * give))


@hot_call
def share_clear_of_walls(
    scenario: CompiledScenario, walls: WallGrids, points: Array, puck: BodyLanes, lane: int
) -> float:
    """The share of its step that a polygon can make."""
    reach, share = puck.radius[lane] + scenario.longest_move, 1.0
    x, y, width, height = puck.x[lane], puck.y[lane], walls.rooms.width[lane], walls.rooms.height[lane]
    for at in range(
        -4, gather_near(walls, quad(puck.x), quad(puck.y), quad(puck.radius) + scenario.longest_move, only_lane(lane))
    ):
        if at >= 0:
            wall = walls.near[at]
            dx, dy = wall.along_x[lane] * wall.length[lane], wall.along_y[lane] * wall.length[lane]
            line, radius = (wall.x[lane], wall.y[lane], dx, dy), wall.radius[lane]
        elif (x, width - x, y, height - y)[at + 4] < reach:
            outer = (
                (0.0, 0.0, 0.0, height),
                (width, 0.0, 0.0, height),
                (0.0, 0.0, width, 0.0),
                (0.0, height, width, 0.0),
            )
            line, radius = outer[at + 4], 0.0
        else:
            continue
        least, free, blocked, tried = -math.inf, 0.0, share, 0.0
        for halving in range(-1, _HALVINGS):
            gap = gap_to_line(points, _moved(puck, lane, tried * scenario.step), *line) - radius
            if halving < 0:
                least, tried = _least_gap(scenario, gap), share
                continue
            free, blocked = (tried, blocked) if gap >= least else (free, tried)
            if free == blocked or least <= gap < 0.0:
                break
            tried = (free + blocked) / 2
        share = free
    return share


@hot_call
def share_clear_of_body(
    scenario: CompiledScenario, points: Array, body: BodyLanes, other: BodyLanes, lane: int
) -> float:
    """The share of its step that a body can make beside another, if at least one of them is a polygon."""
    step = scenario.step
    end_gap = _gap(points, body, other, lane, step, step)
    if end_gap >= 0.0:
        return 1.0
    least = _least_gap(scenario, _gap(points, body, other, lane, 0.0, 0.0))
    if end_gap >= least:
        return 1.0
    own_is_free = _gap(points, body, other, lane, step, 0.0) >= least
    others_is_free = _gap(points, body, other, lane, 0.0, step) >= least
    if own_is_free and not others_is_free:
        return 1.0
    # If only this body's move is to blame, the other keeps all of its own. Otherwise both stop together.
    free, blocked, alone = 0.0, 1.0, others_is_free and not own_is_free
    for _ in range(_HALVINGS):
        tried = (free + blocked) / 2
        gap = _gap(points, body, other, lane, tried * step, step if alone else tried * step)
        free, blocked = (tried, blocked) if gap >= least else (free, tried)
        if least <= gap < 0.0:
            break
    return free


@hot_call
def _gap(points: Array, body: BodyLanes, other: BodyLanes, lane: int, seconds: float, other_seconds: float) -> float:
    first, second = _moved(body, lane, seconds), _moved(other, lane, other_seconds)
    radius = other.radius[lane]
    if first.corners == 0:
        first, second, radius = second, first, body.radius[lane]
    gap = math.inf
    for corner in range(max(second.corners, 1)):
        x, y, to_x, to_y = second.x, second.y, second.x, second.y
        if second.corners:
            (x, y), (to_x, to_y), radius = corner_of(points, second, corner), corner_of(points, second, corner + 1), 0.0
        gap = min(gap, gap_to_line(points, first, x, y, to_x - x, to_y - y) - radius)
    return gap
