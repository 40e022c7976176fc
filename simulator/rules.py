"""The rules of a bout, applied in all SIMD lanes at once: stalls, energy, and who wins."""

from ..agents.geometry import drives_into_wall, in_sight
from ..agents.state import Status
from ..neat.jit.compile import hot
from ..neat.jit.simd import Mask, Quad, add, any_of, filled, flag, greater, is_set, pick, quad, store, update
from .physics import deactivate, gap_between
from .world import CompiledScenario, Lanes

_TOUCH = 1e-9
_IDLE = 0.1
"""A robot whose motors both ask for less than this share is idle."""
_SAME_STALL = 1 / 8
"""A robot that slides round a wall's end leaves it by up to this share of its radius before it touches again."""


@hot
def detect_stalls(scenario: CompiledScenario, lanes: Lanes) -> None:
    """A robot stalls when it touches something and its motors drive it towards that thing."""
    for seat in range(len(lanes.robots)):
        robot, rival = lanes.robots[seat], lanes.robots[len(lanes.robots) - 1 - seat]
        touching = quad(robot.clearance) <= _TOUCH
        stalling = is_set(robot.active) & touching
        if any_of(stalling):
            x, y, advance = quad(robot.x), quad(robot.y), quad(robot.advance)
            vx, vy = advance * quad(robot.cos), advance * quad(robot.sin)
            towards_rival = (quad(rival.x) - x) * vx + (quad(rival.y) - y) * vy > 0.0
            blocked = towards_rival & _robots_touch(scenario, lanes)
            stalling = stalling & (
                blocked | drives_into_wall(scenario.walls, x, y, scenario.body.radius + _TOUCH, vx, vy)
            )
            anew = stalling & ~is_set(robot.stalling)
            add(robot.outcome.stalls, anew, 1.0)
            add(rival.outcome.forced_stalls, anew & blocked, 1.0)
            if scenario.rules.on_stall == "out":
                deactivate(lanes, seat, stalling, Status.STALLED)
        sliding_past = is_set(robot.stalling) & ~touching & (quad(robot.clearance) < _SAME_STALL * scenario.body.radius)
        flag(robot.stalling, stalling | sliding_past)


@hot
def _robots_touch(scenario: CompiledScenario, lanes: Lanes) -> Mask:
    """Whether the two robots touch. They never do through a wall, even if it is so thin that their bodies overlap."""
    first, last = lanes.robots[0], lanes.robots[len(lanes.robots) - 1]
    x, y = quad(first.x), quad(first.y)
    return in_sight(scenario.walls, x, y, quad(last.x) - x, quad(last.y) - y, gap_between(scenario, lanes) <= _TOUCH)


@hot
def spend_energy(scenario: CompiledScenario, lanes: Lanes) -> None:
    """Count one tick, take its energy from each robot, and count whether the robot was idle or spinning."""
    add(lanes.progress.tick, is_set(lanes.progress.running), 1.0)
    body, energy, seconds = scenario.body, scenario.rules.energy, scenario.rules.tick
    for robot in lanes.robots:
        outcome, active = robot.outcome, is_set(robot.active)
        advance, turn = abs(quad(robot.advance)), abs(quad(robot.turn))
        cost = energy.per_tick + energy.per_move * (advance * body.speed * seconds + turn * body.turn * seconds)
        add(outcome.energy, active, 0.0 - cost)
        store(robot.has_eaten, filled(0.0))
        add(outcome.ticks, active, 1.0)
        add(outcome.idle, active & (greater(advance, turn) < _IDLE), 1.0)
        add(outcome.spinning, active & (turn > greater(advance, _IDLE)), 1.0)


@hot
def resolve_fights(scenario: CompiledScenario, lanes: Lanes) -> None:
    """Robots that fight end the bout when they touch, and the one with more energy wins."""
    if scenario.rules.on_contact == "fight" and len(lanes.robots) == 2:
        lead = quad(lanes.robots[0].outcome.energy) - quad(lanes.robots[1].outcome.energy)
        _end_bouts(lanes, _robots_touch(scenario, lanes), lead)


@hot
def end_finished_bouts(scenario: CompiledScenario, lanes: Lanes) -> None:
    """Stop the robots that have no energy left, and end each bout that is over."""
    for seat in range(len(lanes.robots)):
        # The margin keeps rounding from granting a tick when energy runs out exactly.
        spent = is_set(lanes.robots[seat].active) & (quad(lanes.robots[seat].outcome.energy) <= 1e-9)
        deactivate(lanes, seat, spent, Status.SPENT)
    progress, first, last = lanes.progress, lanes.robots[0], lanes.robots[len(lanes.robots) - 1]
    over = ~(is_set(first.active) | is_set(last.active)) | (quad(progress.tick) >= float(scenario.rules.max_ticks))
    if scenario.rules.on_contact == "fight" and len(lanes.robots) == 2:
        _end_bouts(lanes, over, filled(0.0))
    else:
        all_eaten = (quad(progress.lights) == 0.0) & (filled(float(len(lanes.lights))) > 0.0)
        _end_bouts(lanes, over | all_eaten, quad(first.outcome.lights) - quad(last.outcome.lights))


@hot
def _end_bouts(lanes: Lanes, over: Mask, lead: Quad) -> None:
    """End the bouts that are over. The first seat wins those in which it has a lead."""
    ending = over & is_set(lanes.progress.running)
    if any_of(ending):
        result = pick(lead > 0.0, 1.0, pick(lead < 0.0, -1.0, 0.0))
        for robot in lanes.robots:
            update(robot.outcome.result, ending, result)
            update(robot.active, ending, 0.0)
            result = 0.0 - result
        update(lanes.progress.running, ending, 0.0)
