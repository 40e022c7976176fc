"""Setting up a bout. A trial's seed alone decides its lights, starts and sensor noise."""

import math

import numpy as np

from ..agents.geometry import clearance
from ..agents.lights import light_at, put_light
from ..agents.state import Status
from ..neat.compiling import Array, Record, hot
from ..neat.streams import between, bits, derive_seed
from .physics import gap_between
from .scenario import START_GAP
from .world import Stage, State

_ATTEMPTS = 20_000


def trial_seeds(count: int, seed: int, purpose: str, *indices: int) -> Array:
    """The first `count` of an endless series of trials. Two robots play each layout twice, changing sides."""
    return derive_seed(seed, purpose, *indices) // 2 * 2 + np.arange(count)


@hot
def set_up(stage: Stage, state: State, trial: int, drivers: Array) -> bool:
    """Lay out a bout with one driver for each seat. False if the arena has no room for it."""
    clock, robots = state.clock, state.robots
    clock.tick, clock.lights, clock.over, clock.moved = 0, stage.lights, False, True
    clock.layout.state, swapped = trial // len(robots), trial % len(robots)
    clock.layout.state = bits(clock.layout)
    noise = bits(clock.layout), bits(clock.layout)
    if not (_draw_lights(stage, state) and _draw_starts(stage, state)):
        return False
    first, last = robots[0], robots[len(robots) - 1]
    if swapped:
        first.x, first.y, last.x, last.y = last.x, last.y, first.x, first.y
        first.heading, last.heading = last.heading, first.heading
    # Bodies and noise go by where a robot starts, not by its seat, so that no seat is favoured.
    clock.first_seat = last.x < first.x or (last.x == first.x and last.y < first.y)
    for seat in range(len(robots)):
        robots[seat].driver, robots[seat].noise.state = drivers[seat], noise[seat ^ clock.first_seat]
        _refresh(robots[seat], stage.rules.energy.start)
    return True


@hot
def _refresh(robot: Record, energy: float) -> None:
    robot.advance, robot.turn, robot.stalling, robot.awake = 0.0, 0.0, False, True
    outcome = robot.outcome
    outcome.status, outcome.energy, outcome.distance = Status.ACTIVE.value, energy, 0.0
    outcome.lights = outcome.ticks = outcome.result = 0
    outcome.spinning = outcome.idle = outcome.stalls = outcome.forced_stalls = 0


@hot
def _draw_lights(stage: Stage, state: State) -> bool:
    for index in range(stage.lights):
        if len(stage.fixed_lights):
            put_light(state.lights, index, stage.fixed_lights[index, 0], stage.fixed_lights[index, 1])
        elif not _draw_light(stage, state, index):
            return False
    return True


@hot
def _draw_light(stage: Stage, state: State, index: int) -> bool:
    for attempt in range(_ATTEMPTS):
        x, y = _anywhere(stage, stage.arena.lights.margin, state.clock.layout)
        if stage.arena.lights.mirrored and attempt == 0:
            if index % 2:
                x, y = light_at(state.lights, index - 1)
                x = stage.walls.width - x
            elif index == stage.lights - 1:
                x = stage.walls.width / 2
        if clearance(stage.walls, x, y) >= stage.body.radius:
            put_light(state.lights, index, x, y)
            return True
    return False


@hot
def _draw_starts(stage: Stage, state: State) -> bool:
    robots, fixed, stream = state.robots, stage.fixed_starts, state.clock.layout
    needed = stage.body.radius * (1 + START_GAP)
    for _ in range(_ATTEMPTS):
        free = True
        for seat in range(len(robots)):
            robot = robots[seat]
            if seat < len(fixed):
                robot.x, robot.y, robot.heading = fixed[seat, 0], fixed[seat, 1], math.radians(fixed[seat, 2])
                continue
            if seat == 1 and stage.arena.starts.mirrored:
                robot.x, robot.y = stage.walls.width - robots[0].x, robots[0].y
                robot.heading = math.pi - robots[0].heading
            else:
                robot.x, robot.y = _anywhere(stage, stage.arena.starts.margin, stream)
                robot.heading = between(stream, -math.pi, math.pi)
            free &= clearance(stage.walls, robot.x, robot.y) >= needed
            free &= seat == 0 or gap_between(stage, state) >= needed
        if free:
            return True
    return False


@hot
def _anywhere(stage: Stage, margin: float, stream: Record) -> tuple[float, float]:
    x = between(stream, margin, stage.walls.width - margin)
    return x, between(stream, margin, stage.walls.height - margin)
