"""What follows when a robot touches something: stalls, fights and catches."""

from ...agents.geometry.walls import faces_wall, in_sight
from ...agents.neighbours import find_neighbours, gap_between, neighbour
from ...agents.state import BodyLanes, Parts, Status
from ...neat.jit.compile import hot
from ...neat.jit.simd import Mask, add, any_of, filled, flag, is_set, lesser, pick, quad, update
from ..compiled import CompiledScenario
from ..physics.bodies import deactivate
from ..world import Lanes
from .endings import end_bouts, sign_of

_TOUCH = 1e-9
_SAME_STALL = 1 / 8
"""A robot that slides round a wall's end leaves it by up to this share of its radius before it touches again."""


@hot
def detect_stalls(scenario: CompiledScenario, lanes: Lanes, parts: Parts | None) -> None:
    """A robot stalls when it touches a wall or a robot and its motors drive it that way, or when a move is dropped."""
    for seat in range(len(lanes.seats)):
        robot, radius = lanes.bodies[seat], lanes.seats[seat].body.radius
        touching = quad(robot.clearance) <= _TOUCH
        dropped = (abs(quad(robot.dropped)) if parts is not None else filled(0.0)) > 0.0
        stalling = is_set(robot.active) & (touching | dropped)
        if any_of(stalling):
            x, y, was_free = quad(robot.x), quad(robot.y), ~is_set(robot.stalling)
            vx, vy = quad(robot.push) * quad(robot.cos), quad(robot.push) * quad(robot.sin)
            blocked = dropped | faces_wall(lanes.walls, x, y, radius + _TOUCH, vx, vy, 0.0, stalling)
            for at in range(find_neighbours(lanes.bodies, parts, seat, filled(_TOUCH), stalling)):
                index = neighbour(lanes.bodies, parts, seat, at)
                if index < len(lanes.seats):
                    other = lanes.bodies[index]
                    towards = stalling & ((quad(other.x) - x) * vx + (quad(other.y) - y) * vy > 0.0)
                    towards = _robots_touch(lanes, robot, other, towards)
                    add(other.outcome.forced_stalls, towards & was_free, 1.0)
                    blocked = blocked | towards
            stalling = stalling & blocked
            add(robot.outcome.stalls, stalling & was_free, 1.0)
            if scenario.rules.on_stall == "out":
                deactivate(robot, stalling, Status.STALLED)
        sliding_past = is_set(robot.stalling) & ~touching & (quad(robot.clearance) < _SAME_STALL * radius)
        flag(robot.stalling, stalling | sliding_past)


@hot
def _robots_touch(lanes: Lanes, robot: BodyLanes, other: BodyLanes, asked: Mask) -> Mask:
    """Two robots never touch through a wall, even if it is so thin that their bodies overlap."""
    x, y = quad(robot.x), quad(robot.y)
    asked = asked & (gap_between(None, robot, other, filled(0.0)) <= _TOUCH)
    return in_sight(lanes.walls, x, y, quad(other.x) - x, quad(other.y) - y, asked) if any_of(asked) else asked


@hot
def resolve_meetings(scenario: CompiledScenario, lanes: Lanes, parts: Parts | None) -> None:
    """Note when the two sides first touch. That ends a catch, and a fight, which the robot with more energy wins."""
    running, lead = is_set(lanes.progress.running), filled(0.0)
    met = running & ~running
    for seat in range(scenario.first_rival):
        robot = lanes.bodies[seat]
        close = running & (quad(robot.clearance) <= _TOUCH)
        if not any_of(close):
            continue
        for at in range(find_neighbours(lanes.bodies, parts, seat, filled(_TOUCH), close)):
            index = neighbour(lanes.bodies, parts, seat, at)
            if scenario.first_rival <= index < len(lanes.seats):
                touch = _robots_touch(lanes, robot, lanes.bodies[index], close)
                ahead = sign_of(quad(robot.outcome.energy) - quad(lanes.bodies[index].outcome.energy))
                met, lead = met | touch, lead + pick(touch, ahead, 0.0)
    if any_of(met):
        update(lanes.progress.met, met, lesser(quad(lanes.progress.met), quad(lanes.progress.tick)))
        if scenario.rules.on_contact == "catch" or scenario.rules.on_contact == "escape":
            lead = filled(1.0 if scenario.rules.on_contact == "catch" else -1.0)
        if scenario.rules.on_contact != "block":
            end_bouts(scenario, lanes, met, lead)
