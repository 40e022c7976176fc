"""The rules at work, in all lanes at once: stalls, energy, and who wins."""

from ..agents.geometry import drives_into_wall, in_sight
from ..agents.state import Status
from ..neat.jit.compile import hot
from ..neat.jit.simd import Mask, Quad, add, any_of, filled, flag, greater, is_set, pick, quad, store, update
from .physics import gap_between, put_out
from .world import Lanes, Stage

_TOUCH = 1e-9
_IDLE = 0.1
"""A robot whose motors both ask for less than this share is idle."""
_SAME_STALL = 1 / 8
"""A robot that slides round a wall's end leaves it by up to this share of its radius before it touches again."""


@hot
def judge_stalls(stage: Stage, lanes: Lanes) -> None:
    """A stall is a touch with the wanted velocity pointing into what is touched."""
    for seat in range(len(lanes.robots)):
        robot, rival = lanes.robots[seat], lanes.robots[len(lanes.robots) - 1 - seat]
        touching = quad(robot.clearance) <= _TOUCH
        stalling = is_set(robot.awake) & touching
        if any_of(stalling):
            x, y, advance = quad(robot.x), quad(robot.y), quad(robot.advance)
            vx, vy = advance * quad(robot.cos), advance * quad(robot.sin)
            towards_rival = (quad(rival.x) - x) * vx + (quad(rival.y) - y) * vy > 0.0
            blocked = towards_rival & _robots_touch(stage, lanes)
            stalling = stalling & (blocked | drives_into_wall(stage.walls, x, y, stage.body.radius + _TOUCH, vx, vy))
            anew = stalling & ~is_set(robot.stalling)
            add(robot.outcome.stalls, anew, 1.0)
            add(rival.outcome.forced_stalls, anew & blocked, 1.0)
            if stage.rules.on_stall.out:
                put_out(lanes, seat, stalling, Status.STALLED)
        sliding_past = is_set(robot.stalling) & ~touching & (quad(robot.clearance) < _SAME_STALL * stage.body.radius)
        flag(robot.stalling, stalling | sliding_past)


@hot
def _robots_touch(stage: Stage, lanes: Lanes) -> Mask:
    """Never through a wall, though two rims that press into a very thin one may overlap."""
    first, last = lanes.robots[0], lanes.robots[len(lanes.robots) - 1]
    x, y = quad(first.x), quad(first.y)
    return in_sight(stage.walls, x, y, quad(last.x) - x, quad(last.y) - y, gap_between(stage, lanes) <= _TOUCH)


@hot
def charge_for_tick(stage: Stage, lanes: Lanes) -> None:
    """Take a tick's energy from each robot, and note how it behaved."""
    add(lanes.clock.tick, is_set(lanes.clock.running), 1.0)
    body, energy, seconds = stage.body, stage.rules.energy, stage.rules.tick
    for robot in lanes.robots:
        outcome, awake = robot.outcome, is_set(robot.awake)
        advance, turn = abs(quad(robot.advance)), abs(quad(robot.turn))
        cost = energy.per_tick + energy.per_move * (advance * body.speed * seconds + turn * body.turn * seconds)
        add(outcome.energy, awake, 0.0 - cost)
        store(robot.fed, filled(0.0))
        add(outcome.ticks, awake, 1.0)
        add(outcome.idle, awake & (greater(advance, turn) < _IDLE), 1.0)
        add(outcome.spinning, awake & (turn > greater(advance, _IDLE)), 1.0)


@hot
def judge_fights(stage: Stage, lanes: Lanes) -> None:
    """Robots that fight end the bout when they touch, and the one with more energy wins."""
    if stage.rules.on_contact.fight and len(lanes.robots) == 2:
        lead = quad(lanes.robots[0].outcome.energy) - quad(lanes.robots[1].outcome.energy)
        _close(lanes, _robots_touch(stage, lanes), lead)


@hot
def judge_end(stage: Stage, lanes: Lanes) -> None:
    for seat in range(len(lanes.robots)):
        # The margin keeps rounding from granting a tick when energy runs out exactly.
        spent = is_set(lanes.robots[seat].awake) & (quad(lanes.robots[seat].outcome.energy) <= 1e-9)
        put_out(lanes, seat, spent, Status.SPENT)
    clock, first, last = lanes.clock, lanes.robots[0], lanes.robots[len(lanes.robots) - 1]
    over = ~(is_set(first.awake) | is_set(last.awake)) | (quad(clock.tick) >= float(stage.rules.max_ticks))
    if stage.rules.on_contact.fight and len(lanes.robots) == 2:
        _close(lanes, over, filled(0.0))
    else:
        all_eaten = (quad(clock.lights) == 0.0) & (filled(float(len(lanes.lights))) > 0.0)
        _close(lanes, over | all_eaten, quad(first.outcome.lights) - quad(last.outcome.lights))


@hot
def _close(lanes: Lanes, over: Mask, lead: Quad) -> None:
    """End the bouts that are over. The first seat wins those in which it has a lead."""
    ending = over & is_set(lanes.clock.running)
    if any_of(ending):
        result = pick(lead > 0.0, 1.0, pick(lead < 0.0, -1.0, 0.0))
        for robot in lanes.robots:
            update(robot.outcome.result, ending, result)
            update(robot.awake, ending, 0.0)
            result = 0.0 - result
        update(lanes.clock.running, ending, 0.0)
