"""The rules at work: stalls, energy, eating, and who wins."""

import math

from ..agents.geometry import offset_from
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
        robot.stalling = blocked or _drives_into_wall(stage, robot, vx, vy)
        if robot.stalling and not was_stalling:
            robot.outcome.stalls += 1
            rival.outcome.forced_stalls += blocked
        if robot.stalling and stage.rules.on_stall.out:
            put_out(state, seat, Status.STALLED)


@hot
def _drives_into_wall(stage: Stage, robot: Record, vx: float, vy: float) -> bool:
    walls, reach = stage.walls, stage.body.radius + _TOUCH
    if vx != 0 and (robot.x if vx < 0 else walls.width - robot.x) <= reach:
        return True
    if vy != 0 and (robot.y if vy < 0 else walls.height - robot.y) <= reach:
        return True
    for wall in walls.inner:
        dx, dy = offset_from(wall, robot.x, robot.y)
        if dx * vx + dy * vy < 0 and math.sqrt(dx * dx + dy * dy) <= reach + wall.radius:
            return True
    return False


@hot
def charge_for_tick(stage: Stage, robot: Record) -> None:
    """Take a tick's energy from an active robot, and note how it behaved."""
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
    second, second_gap = _nearest_in_reach(stage, state, 1) if len(state.robots) == 2 else (-1, math.inf)
    if first == second:
        first, second = (first if first_gap < second_gap else -1), (second if second_gap < first_gap else -1)
    # From the back, since removing a light moves those behind it.
    if first > second:
        _eat(stage, state, 0, first)
    if second >= 0:
        _eat(stage, state, 1, second)
    if 0 <= first < second:
        _eat(stage, state, 0, first)


@hot
def _nearest_in_reach(stage: Stage, state: State, seat: int) -> tuple[int, float]:
    robot = state.robots[seat]
    nearest, least = -1, stage.rules.reach**2
    if robot.outcome.status == Status.ACTIVE:
        for index in range(state.clock.lights):
            squared = (state.lights[index].x - robot.x) ** 2 + (state.lights[index].y - robot.y) ** 2
            if squared <= least:
                nearest, least = index, squared
    return nearest, least


@hot
def _eat(stage: Stage, state: State, seat: int, index: int) -> None:
    outcome = state.robots[seat].outcome
    outcome.lights += 1
    outcome.energy += stage.rules.energy.per_light
    state.clock.lights -= 1
    for behind in range(index, state.clock.lights):
        state.lights[behind] = state.lights[behind + 1]


@hot
def judge_end(stage: Stage, state: State) -> None:
    clock, robots = state.clock, state.robots
    active = 0
    for seat in range(len(robots)):
        # The margin keeps rounding from granting a tick when energy runs out exactly.
        if robots[seat].outcome.status == Status.ACTIVE and robots[seat].outcome.energy <= 1e-9:
            put_out(state, seat, Status.SPENT)
        active += robots[seat].outcome.status == Status.ACTIVE
    fight = stage.rules.on_contact.fight and len(robots) == 2
    caught = fight and gap_between(stage, state) <= _TOUCH
    all_eaten = not fight and clock.lights == 0 and len(state.lights) > 0
    clock.over = caught or all_eaten or active == 0 or clock.tick >= stage.rules.max_ticks
    if clock.over and (caught or not fight):
        first, last = robots[0].outcome, robots[len(robots) - 1].outcome
        lead = first.energy - last.energy if fight else first.lights - last.lights
        first.result = int(lead > 0) - int(lead < 0)
        last.result = -first.result
