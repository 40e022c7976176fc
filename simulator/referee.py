"""The rules at work, in all lanes at once: stalls, energy, eating, and who wins."""

import math

from ..agents.geometry import drives_into_wall
from ..agents.lights import nearest_lights, remove_lights
from ..agents.state import Status
from ..neat.compiling import Record, hot
from ..neat.quads import Mask, Quad, add, any_of, filled, flag, greater, is_set, pick, quad, update
from .physics import gap_between, put_out
from .world import Lanes, Stage

_TOUCH = 1e-9
_IDLE = 0.1
"""A robot whose motors both ask for less than this share is idle."""


@hot
def judge_stalls(stage: Stage, lanes: Lanes) -> None:
    """A stall is a touch with the wanted velocity pointing into what is touched."""
    for seat in range(len(lanes.robots)):
        robot, rival = lanes.robots[seat], lanes.robots[len(lanes.robots) - 1 - seat]
        stalling = is_set(robot.awake) & (quad(robot.clearance) <= _TOUCH)
        if any_of(stalling):
            x, y, advance = quad(robot.x), quad(robot.y), quad(robot.advance)
            vx, vy = advance * quad(robot.cos), advance * quad(robot.sin)
            towards_rival = (quad(rival.x) - x) * vx + (quad(rival.y) - y) * vy > 0.0
            blocked = towards_rival & (gap_between(stage, lanes) <= _TOUCH)
            stalling = stalling & (blocked | drives_into_wall(stage.walls, x, y, stage.body.radius + _TOUCH, vx, vy))
            anew = stalling & ~is_set(robot.stalling)
            add(robot.outcome.stalls, anew, 1.0)
            add(rival.outcome.forced_stalls, anew & blocked, 1.0)
            if stage.rules.on_stall.out:
                put_out(lanes, seat, stalling, Status.STALLED)
        flag(robot.stalling, stalling)


@hot
def charge_for_tick(stage: Stage, lanes: Lanes) -> None:
    """Take a tick's energy from each robot, and note how it behaved."""
    add(lanes.clock.tick, is_set(lanes.clock.running), 1.0)
    body, energy, seconds = stage.body, stage.rules.energy, stage.rules.tick
    for robot in lanes.robots:
        outcome, awake = robot.outcome, is_set(robot.awake)
        advance, turn = abs(quad(robot.advance)), abs(quad(robot.turn))
        distance = advance * body.speed * seconds
        cost = energy.per_tick + energy.per_move * (distance + turn * body.turn * seconds)
        add(outcome.energy, awake, 0.0 - cost)
        add(outcome.distance, awake, distance)
        add(outcome.ticks, awake, 1.0)
        add(outcome.idle, awake & (greater(advance, turn) < _IDLE), 1.0)
        add(outcome.spinning, awake & (turn > greater(advance, _IDLE)), 1.0)


@hot
def serve_lights(stage: Stage, lanes: Lanes) -> None:
    """Each active robot eats its nearest light in reach. The nearer robot gets a shared one; a tie, neither."""
    first, last = lanes.robots[0], lanes.robots[len(lanes.robots) - 1]
    light, gap = _nearest_in_reach(stage, lanes, first)
    if len(lanes.robots) == 2:
        rival_light, rival_gap = _nearest_in_reach(stage, lanes, last)
        shared = light == rival_light
        _eat(stage, lanes, last, pick(shared & (gap <= rival_gap), math.nan, rival_light))
        light = pick(shared & (rival_gap <= gap), math.nan, light)
    _eat(stage, lanes, first, light)


@hot
def _nearest_in_reach(stage: Stage, lanes: Lanes, robot: Record) -> tuple[Quad, Quad]:
    """A light's index, or NaN, and its squared distance."""
    light, squared = nearest_lights(lanes.lights, quad(robot.x), quad(robot.y))
    return pick(is_set(robot.awake) & (squared <= stage.rules.reach * stage.rules.reach), light, math.nan), squared


@hot
def _eat(stage: Stage, lanes: Lanes, robot: Record, light: Quad) -> None:
    eating = light >= 0.0
    if any_of(eating):
        add(robot.outcome.lights, eating, 1.0)
        add(robot.outcome.energy, eating, stage.rules.energy.per_light)
        add(lanes.clock.lights, eating, -1.0)
        remove_lights(lanes.lights, light)


@hot
def judge_end(stage: Stage, lanes: Lanes) -> None:
    for seat in range(len(lanes.robots)):
        # The margin keeps rounding from granting a tick when energy runs out exactly.
        spent = is_set(lanes.robots[seat].awake) & (quad(lanes.robots[seat].outcome.energy) <= 1e-9)
        put_out(lanes, seat, spent, Status.SPENT)
    clock, first, last = lanes.clock, lanes.robots[0], lanes.robots[len(lanes.robots) - 1]
    over = ~(is_set(first.awake) | is_set(last.awake)) | (quad(clock.tick) >= float(stage.rules.max_ticks))
    if stage.rules.on_contact.fight and len(lanes.robots) == 2:
        caught = gap_between(stage, lanes) <= _TOUCH
        _close(lanes, over | caught, pick(caught, quad(first.outcome.energy) - quad(last.outcome.energy), 0.0))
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
