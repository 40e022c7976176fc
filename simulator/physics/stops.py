"""Shortening the moves that pymunk has just solved, so that each ends at the first thing that pymunk has yet to see."""

from ...agents.neighbours import find_neighbours, neighbour
from ...agents.state import BodyLanes, Parts
from ...neat.jit.compile import hot, hot_call
from ...neat.jit.simd import (
    LANES,
    Mask,
    Quad,
    any_of,
    filled,
    flag,
    is_set,
    lesser,
    pick,
    quad,
    root,
    store,
    update,
    with_lane,
)
from ..chipmunk import body_at
from ..compiled import CompiledScenario
from ..spaces import SLOP
from ..world import Lanes
from . import polygon_stops
from .collisions import NEW_OVERLAP, least_between, share_clear_of_disc, share_clear_of_walls

_SETTLED = 1 - 1e-6
_ROUNDS = 8
"""After so many rounds, a body that still has too little room does not move at all."""


@hot_call
def stop_at_contacts(scenario: CompiledScenario, lanes: Lanes, parts: Parts | None, near: Mask) -> None:
    """`near` has the lanes in which any body may touch something."""
    for index in range(len(lanes.bodies)):
        body = lanes.bodies[index]
        _load_move(scenario, lanes, parts, index, near)
        if any_of(is_set(body.near)):
            _stop_at_walls(scenario, lanes, parts, index)
    if len(lanes.bodies) > 1:
        _stop_at_bodies(scenario, lanes, parts, near)
    for body in lanes.bodies:
        for lane in range(LANES):
            if body.near[lane]:
                # The bias velocity has joined the velocity, so a place is always a position plus one step of that.
                solved = body_at(body.body[lane], lanes.body_layout)
                solved.vx, solved.vy, solved.bias_x, solved.bias_y = body.vx[lane], body.vy[lane], 0.0, 0.0
                if parts is not None and body.corners[lane]:
                    solved.spin, solved.bias_spin = body.turning[lane], 0.0


@hot
def _load_move(scenario: CompiledScenario, lanes: Lanes, parts: Parts | None, index: int, near: Mask) -> None:
    body = lanes.bodies[index]
    vx = vy = turning = filled(0.0)
    for lane in range(LANES):
        solved = body_at(body.body[lane], lanes.body_layout)
        vx, vy = with_lane(vx, lane, solved.vx + solved.bias_x), with_lane(vy, lane, solved.vy + solved.bias_y)
        if parts is not None and body.corners[lane]:
            turning = with_lane(turning, lane, solved.spin + solved.bias_spin)
    store(body.vx, vx)
    store(body.vy, vy)
    store(body.turning, turning)
    if index < len(lanes.seats):
        flag(body.near, near & (quad(body.clearance) < scenario.closing) & (quad(body.radius) > 0.0))
    else:
        flag(body.near, near & (abs(vx) + abs(vy) + abs(turning) > 0.0))


@hot
def _slow_down(body: BodyLanes, share: Quad) -> None:
    for speed in (body.vx, body.vy, body.turning):
        update(speed, is_set(body.near), share * quad(speed))


@hot
def _stop_at_walls(scenario: CompiledScenario, lanes: Lanes, parts: Parts | None, index: int) -> None:
    body, near = lanes.bodies[index], is_set(lanes.bodies[index].near)
    dx, dy, radius = quad(body.vx) * scenario.step, quad(body.vy) * scenario.step, quad(body.radius)
    drops = index < len(lanes.seats) and not scenario.rules.slide
    give, discs = filled(0.0) if drops else radius, near & (quad(body.corners) == 0.0)
    # A robot that slides along one piece of a wall must not be stopped by the next, which it has yet to touch.
    hard_radius = radius - (SLOP - NEW_OVERLAP / 2) * give if scenario.pools_walls else radius
    share = share_clear_of_walls(lanes.walls, hard_radius, give, quad(body.x), quad(body.y), dx, dy, discs)
    if drops:
        update(body.dropped, near & (share < 1.0), pick(quad(body.push) < 0.0, -1.0, 1.0))
        share = pick(share < 1.0, 0.0, share)
    furthest = root(dx * dx + dy * dy) + abs(quad(body.turning)) * radius * scenario.step
    _slow_down(body, lesser(scenario.longest_move / furthest, pick(discs, share, 1.0)))


@hot
def _stop_at_bodies(scenario: CompiledScenario, lanes: Lanes, parts: Parts | None, unsettled: Mask) -> None:
    """A body that stops is in the way of the next, so this is repeated until all have room.

    In a round, each share is worked out from the same moves. The order of the bodies therefore does not matter.
    """
    rounds = 0
    while any_of(unsettled):
        for index in range(len(lanes.bodies)):
            body, share = lanes.bodies[index], filled(1.0)
            moving = unsettled & is_set(body.near)
            if any_of(moving):
                for at in range(find_neighbours(lanes.bodies, parts, index, filled(2 * scenario.longest_move), moving)):
                    other = lanes.bodies[neighbour(lanes.bodies, parts, index, at)]
                    share = lesser(_share_beside(scenario, lanes, parts, body, other, moving), share)
                if parts is not None:
                    # A part of a polygon's move can end inside a wall that the whole of it would have cleared.
                    for lane in range(LANES):
                        if moving[lane] and body.corners[lane]:
                            free = polygon_stops.share_clear_of_walls(scenario, lanes.walls, parts.points, body, lane)
                            share = with_lane(share, lane, min(free, share[lane]))
            at_rest = abs(quad(body.vx)) + abs(quad(body.vy)) + abs(quad(body.turning)) == 0.0
            store(body.share, pick(moving & ~at_rest, share, 1.0))
        unsettled, rounds = filled(0.0) > 0.0, rounds + 1
        for body in lanes.bodies:
            cut = quad(body.share) < _SETTLED
            _slow_down(body, pick(cut, 0.0, quad(body.share)) if rounds > _ROUNDS else quad(body.share))
            unsettled = unsettled | cut
        if _is_pair(lanes):
            return


@hot
def _is_pair(lanes: Lanes) -> bool:
    """Two robots on their own simply stop together, which one round settles."""
    return len(lanes.bodies) == len(lanes.seats) == 2


@hot
def _share_beside(
    scenario: CompiledScenario, lanes: Lanes, parts: Parts | None, body: BodyLanes, other: BodyLanes, moving: Mask
) -> Quad:
    x, y, step = quad(other.x) - quad(body.x), quad(other.y) - quad(body.y), scenario.step
    reach = quad(body.radius) + quad(other.radius) + 2 * scenario.longest_move
    close = moving & (x * x + y * y < reach * reach)
    if not any_of(close):
        return filled(1.0)
    dx, dy, other_dx, other_dy = (
        quad(body.vx) * step,
        quad(body.vy) * step,
        quad(other.vx) * step,
        quad(other.vy) * step,
    )
    least = least_between(quad(body.radius), quad(other.radius), x, y)
    share = share_clear_of_disc(least, x, y, dx - other_dx, dy - other_dy)
    if parts is not None and not _is_pair(lanes):
        # A body that is pushed keeps its move, or it would never reach the wall that stops it. The pusher follows it.
        follows = (share < 1.0) & (x * other_dx + y * other_dy >= 0.0)
        share = pick(follows, share_clear_of_disc(least, x + other_dx, y + other_dy, dx, dy), share)
        share = pick(x * dx + y * dy > 0.0, share, 1.0)
        polygons = close & (quad(body.corners) + quad(other.corners) > 0.0)
        if any_of(polygons):
            for lane in range(LANES):
                if polygons[lane]:
                    share = with_lane(
                        share, lane, polygon_stops.share_clear_of_body(scenario, parts.points, body, other, lane)
                    )
    return pick(close, share, 1.0)
