"""Setting up a bout. A trial's seed alone decides its lights, starts and sensor noise."""

import math

import numpy as np

from ..agents.geometry import clearance
from ..agents.state import Status
from ..neat.compiling import Array, Record, Records, hot
from ..neat.streams import between, bits, derive_seed
from .physics import gap_between
from .scenario import START_GAP
from .world import Stage, State

_ATTEMPTS = 20_000


def trial_seeds(count: int, seed: int, purpose: str, *indices: int) -> Array:
    """The first `count` of an endless series of trials. For two robots, they pair up: see `seating`."""
    return derive_seed(seed, purpose, *indices) // 2 * 2 + np.arange(count)


def seating(trials: Array, seats: int) -> tuple[Array, Array]:
    """Each trial's layout, and the player's seat: two robots play each layout twice, once from each side."""
    return np.divmod(trials, seats)


@hot
def set_up(stage: Stage, state: State, layout: int, drivers: Array) -> bool:
    """Lay out a bout with one driver for each seat. False if the arena has no room for it."""
    clock, robots = state.clock, state.robots
    clock.tick, clock.lights, clock.over = 0, len(state.lights), False
    clock.layout.state = layout
    clock.layout.state = bits(clock.layout)
    noise = bits(clock.layout), bits(clock.layout)
    if not (_draw_lights(stage, state) and _draw_starts(stage, state)):
        return False
    # Bodies and noise go by where a robot starts, not by its seat, so that no seat is favoured.
    first, last = robots[0], robots[len(robots) - 1]
    clock.first_seat = last.x < first.x or (last.x == first.x and last.y < first.y)
    for seat in range(len(robots)):
        robots[seat].driver, robots[seat].noise.state = drivers[seat], noise[seat ^ clock.first_seat]
        _refresh(robots[seat], stage.rules.energy.start)
    return True


@hot
def _refresh(robot: Record, energy: float) -> None:
    robot.advance, robot.turn, robot.stalling = 0.0, 0.0, False
    outcome = robot.outcome
    outcome.status, outcome.energy, outcome.distance = Status.ACTIVE.value, energy, 0.0
    outcome.lights = outcome.ticks = outcome.result = 0
    outcome.spinning = outcome.idle = outcome.stalls = outcome.forced_stalls = 0


@hot
def _draw_lights(stage: Stage, state: State) -> bool:
    for number in range(len(state.lights)):
        light = state.lights[number]
        light.number = number
        if len(stage.fixed_lights):
            light.x, light.y = stage.fixed_lights[number, 0], stage.fixed_lights[number, 1]
            continue
        for attempt in range(_ATTEMPTS + 1):
            if attempt == _ATTEMPTS:
                return False
            light.x, light.y = _anywhere(stage, stage.arena.lights.margin, state.clock.layout)
            if stage.arena.lights.mirrored and attempt == 0:
                _mirror(state.lights, number, stage.walls.width)
            if clearance(stage.walls, light.x, light.y) >= stage.body.radius:
                break
    return True


@hot
def _mirror(lights: Records, number: int, width: float) -> None:
    if number % 2:
        lights[number].x, lights[number].y = width - lights[number - 1].x, lights[number - 1].y
    elif number == len(lights) - 1:
        lights[number].x = width / 2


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
