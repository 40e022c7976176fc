"""The rules at work: stalls, energy, eating, and who wins."""

import math

from ..agents.geometry import drives_into_wall
from ..agents.lights import nearest_light, remove_light
from ..agents.state import Status
from ..neat.compiling import Record, hot
from .physics import gap_between, put_out
from .world import Stage, State

_TOUCH = 1e-9
_IDLE = 0.1
"""A robot whose motors both ask for less than this share is idle."""


@hot
def judge_stalls(stage: Stage, state: State) -> None:
    """A stall is a touch with the wanted velocity pointing into what is touched."""
    robots = state.robots
    for seat in range(len(robots)):
        robot, rival = robots[seat], robots[len(robots) - 1 - seat]
        was_stalling, robot.stalling = robot.stalling, False
        if robot.clearance > _TOUCH:
            continue
        vx, vy = robot.advance * robot.cos, robot.advance * robot.sin
        blocked = (rival.x - robot.x) * vx + (rival.y - robot.y) * vy > 0 and gap_between(stage, state) <= _TOUCH
        robot.stalling = blocked or drives_into_wall(stage.walls, robot.x, robot.y, stage.body.radius + _TOUCH, vx, vy)
        if robot.stalling and not was_stalling:
            robot.outcome.stalls += 1
            rival.outcome.forced_stalls += blocked
        if robot.stalling and stage.rules.on_stall.out:
            put_out(state, seat, Status.STALLED)


@hot
def charge_for_tick(stage: Stage, state: State) -> None:
    state.clock.tick += 1
    for seat in range(len(state.robots)):
        if state.robots[seat].awake:
            _charge(stage, state.robots[seat])


@hot
def _charge(stage: Stage, robot: Record) -> None:
    """Take a tick's energy from a robot, and note how it behaved."""
    outcome, energy = robot.outcome, stage.rules.energy
    advance, turn = abs(robot.advance), abs(robot.turn)
    distance = advance * stage.body.speed * stage.rules.tick
    outcome.energy -= energy.per_tick + energy.per_move * (distance + turn * stage.body.turn * stage.rules.tick)
    outcome.distance += distance
    outcome.ticks += 1
    outcome.idle += max(advance, turn) < _IDLE
    outcome.spinning += turn > max(advance, _IDLE)


@hot
def serve_lights(stage: Stage, state: State) -> None:
    """Each active robot eats its nearest light in reach. The nearer robot gets a shared one; a tie, neither."""
    first, first_gap = _nearest_in_reach(stage, state, 0)
    second, second_gap = _nearest_in_reach(stage, state, 1)
    if first == second and first >= 0:
        first, second = (first if first_gap < second_gap else -1), (second if second_gap < first_gap else -1)
    _eat(stage, state, 0, first)
    _eat(stage, state, 1, second)


@hot
def _nearest_in_reach(stage: Stage, state: State, seat: int) -> tuple[int, float]:
    if seat >= len(state.robots) or not state.robots[seat].awake:
        return -1, math.inf
    return nearest_light(state.lights, state.robots[seat].x, state.robots[seat].y, stage.rules.reach)


@hot
def _eat(stage: Stage, state: State, seat: int, index: int) -> None:
    if index >= 0:
        outcome = state.robots[seat].outcome
        outcome.lights += 1
        outcome.energy += stage.rules.energy.per_light
        state.clock.lights -= 1
        remove_light(state.lights, index)


@hot
def judge_end(stage: Stage, state: State) -> None:
    clock, robots = state.clock, state.robots
    active = 0
    for seat in range(len(robots)):
        # The margin keeps rounding from granting a tick when energy runs out exactly.
        if robots[seat].awake and robots[seat].outcome.energy <= 1e-9:
            put_out(state, seat, Status.SPENT)
        active += robots[seat].awake
    fight = stage.rules.on_contact.fight and len(robots) == 2
    caught = fight and gap_between(stage, state) <= _TOUCH
    all_eaten = not fight and clock.lights == 0 and len(state.lights) > 0
    clock.over = caught or all_eaten or active == 0 or clock.tick >= stage.rules.max_ticks
    if clock.over:
        robots[0].awake = robots[len(robots) - 1].awake = False
    if clock.over and (caught or not fight):
        first, last = robots[0].outcome, robots[len(robots) - 1].outcome
        lead = first.energy - last.energy if fight else first.lights - last.lights
        first.result = int(lead > 0) - int(lead < 0)
        last.result = -first.result
