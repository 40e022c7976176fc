"""Setting up a bout. A trial's seed alone decides its lights, starts and sensor noise."""

import math

import numpy as np

from ..agents.geometry import clearance
from ..agents.lights import put_light
from ..agents.state import Status
from ..neat.compiling import Array, Record, hot
from ..neat.quads import filled
from ..neat.streams import between, bits, derive_seed
from .physics import gap_between
from .scenario import START_GAP
from .world import Lanes, Stage

_ATTEMPTS = 20_000


def trial_seeds(count: int, seed: int, purpose: str, *indices: int) -> Array:
    """The first `count` of an endless series of trials. Two robots play each layout twice, changing sides."""
    return derive_seed(seed, purpose, *indices) // 2 * 2 + np.arange(count)


@hot
def set_up(stage: Stage, lanes: Lanes, lane: int, trial: int, drivers: Array) -> bool:
    """Lay out a bout in a lane, with one driver for each seat. False if the arena has no room for it."""
    clock, robots = lanes.clock, lanes.robots
    clock.tick[lane], clock.lights[lane], clock.running[lane], clock.moved[lane] = 0, len(lanes.lights), True, True
    clock.layout.state, swapped = trial // len(robots), trial % len(robots)
    clock.layout.state = bits(clock.layout)
    noise = bits(clock.layout), bits(clock.layout)
    if not (_draw_lights(stage, lanes, lane) and _draw_starts(stage, lanes, lane, swapped)):
        return False
    # Bodies and noise go by where a robot starts, not by its seat, so that no seat is favoured.
    first, last = robots[0], robots[len(robots) - 1]
    first_seat = last.x[lane] < first.x[lane] or (last.x[lane] == first.x[lane] and last.y[lane] < first.y[lane])
    clock.first_seat[lane] = first_seat
    for seat in range(len(robots)):
        robots[seat].driver[lane], robots[seat].noise[lane].state = drivers[seat], noise[seat ^ first_seat]
        _refresh(robots[seat], lane, stage.rules.energy.start)
    return True


@hot
def _refresh(robot: Record, lane: int, energy: float) -> None:
    outcome = robot.outcome
    robot.awake[lane], outcome.status[lane], outcome.energy[lane] = True, Status.ACTIVE.value, energy
    robot.advance[lane] = robot.turn[lane] = robot.stalling[lane] = 0
    outcome.lights[lane] = outcome.ticks[lane] = outcome.result[lane] = outcome.distance[lane] = 0
    outcome.spinning[lane] = outcome.idle[lane] = outcome.stalls[lane] = outcome.forced_stalls[lane] = 0


@hot
def _draw_lights(stage: Stage, lanes: Lanes, lane: int) -> bool:
    for index in range(len(lanes.lights)):
        if len(stage.fixed_lights):
            put_light(lanes.lights, lane, index, stage.fixed_lights[index, 0], stage.fixed_lights[index, 1])
        elif not _draw_light(stage, lanes, lane, index):
            return False
    return True


@hot
def _draw_light(stage: Stage, lanes: Lanes, lane: int, index: int) -> bool:
    for attempt in range(_ATTEMPTS):
        x, y = _anywhere(stage, stage.arena.lights.margin, lanes.clock.layout)
        if stage.arena.lights.mirrored and attempt == 0:
            if index % 2:
                x, y = stage.walls.width - lanes.lights[index - 1].x[lane], lanes.lights[index - 1].y[lane]
            elif index == len(lanes.lights) - 1:
                x = stage.walls.width / 2
        if _room_at(stage, x, y) >= stage.body.radius:
            put_light(lanes.lights, lane, index, x, y)
            return True
    return False


@hot
def _draw_starts(stage: Stage, lanes: Lanes, lane: int, swapped: int) -> bool:
    fixed, stream, needed = stage.fixed_starts, lanes.clock.layout, stage.body.radius * (1 + START_GAP)
    for _ in range(_ATTEMPTS):
        free, x, y, heading = True, 0.0, 0.0, 0.0
        for start in range(len(lanes.robots)):
            if start < len(fixed):
                x, y, heading = fixed[start, 0], fixed[start, 1], math.radians(fixed[start, 2])
            elif start == 1 and stage.arena.starts.mirrored:
                x, heading = stage.walls.width - x, math.pi - heading
            else:
                x, y = _anywhere(stage, stage.arena.starts.margin, stream)
                heading = between(stream, -math.pi, math.pi)
            robot = lanes.robots[start ^ swapped]
            robot.x[lane], robot.y[lane], robot.heading[lane] = x, y, heading
            if start >= len(fixed):
                free &= _room_at(stage, x, y) >= needed and (start == 0 or gap_between(stage, lanes)[lane] >= needed)
        if free:
            return True
    return False


@hot
def _room_at(stage: Stage, x: float, y: float) -> float:
    return clearance(stage.walls, filled(x), filled(y))[0]


@hot
def _anywhere(stage: Stage, margin: float, stream: Record) -> tuple[float, float]:
    x = between(stream, margin, stage.walls.width - margin)
    return x, between(stream, margin, stage.walls.height - margin)
