"""Setting up a bout. A trial's seed alone decides its lights, starts and sensor noise."""

import math

import numpy as np

from ..agents.geometry import clearance
from ..agents.lights import put_light
from ..agents.state import Status
from ..neat.jit.compile import Array, Record, hot
from ..neat.jit.random import between, bits, derive_seed
from ..neat.jit.simd import filled
from .physics import gap_between
from .regions import holds
from .scenario import START_GAP
from .world import Lanes, Stage

_ATTEMPTS = 200_000

LAID_OUT, NO_ROOM_FOR_LIGHTS, NO_ROOM_FOR_ROBOTS = 0, -1, -2
NO_ROOM = {
    NO_ROOM_FOR_LIGHTS: (
        "arena.lights: there is no room for a random light. A light needs a place inside the margin and clear of the "
        "walls, which a robot can get to. If lights are mirrored, its mirror image needs one too, and with an odd "
        "count there must be such a place on the centre line"
    ),
    NO_ROOM_FOR_ROBOTS: "arena.starts: there is no room for the robots to start, clear of the walls and each other",
}


def trial_seeds(count: int, seed: int, purpose: str, *indices: int) -> Array:
    """Return `count` trials, as an array of consecutive whole numbers that starts at an even one.

    A trial is a number that decides a bout's random lights, starts and sensor noise. The same `seed`, `purpose` (any
    word, such as "test") and `indices` always give the same trials, and others give unrelated ones. For two robots,
    each even trial and the next have the same layout, with the robots' starts swapped.
    """
    return derive_seed(seed, purpose, *indices) // 2 * 2 + np.arange(count)


@hot
def set_up(stage: Stage, lanes: Lanes, lane: int, trial: int, drivers: Array) -> int:
    """Lay out a bout in a lane, with one driver for each seat. It returns `LAID_OUT`, or a key of `NO_ROOM`."""
    clock, robots = lanes.clock, lanes.robots
    clock.tick[lane], clock.lights[lane], clock.running[lane], clock.moved[lane] = 0, len(lanes.lights), True, True
    clock.layout.state, swapped = trial // len(robots), trial % len(robots)
    clock.layout.state = bits(clock.layout)
    noise = bits(clock.layout), bits(clock.layout)
    if not _draw_lights(stage, lanes, lane):
        return NO_ROOM_FOR_LIGHTS
    if not _draw_starts(stage, lanes, lane, swapped):
        return NO_ROOM_FOR_ROBOTS
    # Bodies and noise go by where a robot starts, not by its seat, so that no seat is favoured.
    first, last = robots[0], robots[len(robots) - 1]
    first_seat = last.x[lane] < first.x[lane] or (last.x[lane] == first.x[lane] and last.y[lane] < first.y[lane])
    clock.first_seat[lane] = first_seat
    for seat in range(len(robots)):
        robots[seat].driver[lane], robots[seat].noise[lane].state = drivers[seat], noise[seat ^ first_seat]
        _refresh(robots[seat], lane, stage.rules.energy.start)
    return LAID_OUT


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
    mirrored, width, needed = stage.arena.lights.mirrored, stage.walls.width, stage.body.radius
    for _ in range(_ATTEMPTS):
        x, y = _anywhere(stage, stage.arena.lights.margin, lanes.clock.layout)
        if mirrored and index % 2:
            x, y = width - lanes.lights[index - 1].x[lane], lanes.lights[index - 1].y[lane]
        elif mirrored and index == len(lanes.lights) - 1:
            x = width / 2
        if _is_free(stage, x, y, needed) and (not mirrored or _is_free(stage, width - x, y, needed)):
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
                free &= _is_free(stage, x, y, needed) and (start == 0 or gap_between(stage, lanes)[lane] >= needed)
        if free:
            return True
    return False


@hot
def _is_free(stage: Stage, x: float, y: float, needed: float) -> bool:
    """Whether a place is `needed` from every wall, and a robot can get there."""
    return clearance(stage.walls, filled(x), filled(y))[0] >= needed and holds(stage.region, x, y)


@hot
def _anywhere(stage: Stage, margin: float, stream: Record) -> tuple[float, float]:
    """A place within the margin. It is drawn from the region's bounding box, so that a small region is soon hit."""
    x = _along(stream, stage.region.left, stage.region.right, margin, stage.walls.width - margin)
    return x, _along(stream, stage.region.bottom, stage.region.top, margin, stage.walls.height - margin)


@hot
def _along(stream: Record, low: float, high: float, least: float, most: float) -> float:
    return between(stream, min(max(low, least), most), min(max(high, least), most))
