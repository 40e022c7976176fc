"""Setting up a bout. A trial's seed alone decides its lights, starts and sensor noise."""

import math

import numpy as np

from ..agents.geometry import wall_distance
from ..agents.lights import put_light
from ..agents.state import RobotLanes, Status
from ..arenas.checks import START_GAP
from ..neat.jit.compile import Array, hot
from ..neat.jit.random import Stream, between, bits, derive_seed
from ..neat.jit.simd import filled
from .measures import reset_measures
from .physics import gap_between
from .regions import contains
from .world import CompiledScenario, Lanes

_ATTEMPTS = 200_000

LAID_OUT, NO_ROOM_FOR_LIGHTS, NO_ROOM_FOR_ROBOTS = 0, -1, -2
NO_ROOM = {
    NO_ROOM_FOR_LIGHTS: (
        "arena.lights: there is no room for a random light inside the margin, in the part of the floor that a robot "
        "can drive to. Check that the walls do not shut the start in. With lights.mirrored, a light's mirror image "
        "must be in that part too, and with an odd count so must some of the centre line"
    ),
    NO_ROOM_FOR_ROBOTS: (
        "arena.starts: there is no room for the robots to start, clear of the walls and each other. A start that is "
        "not fixed must be in the same part of the floor as the other, so check that the walls do not shut one in"
    ),
}


def trial_seeds(count: int, seed: int, purpose: str, *indices: int) -> Array:
    """Return `count` trials, as an array of consecutive whole numbers that starts at an even one.

    A trial is a number that decides a bout's random lights, starts and sensor noise. The same `seed`, `purpose` (any
    word, such as "test") and `indices` always give the same trials, and others give unrelated ones. For two robots,
    each even trial and the next have the same layout, with the robots' starts swapped.
    """
    return derive_seed(seed, purpose, *indices) // 2 * 2 + np.arange(count)


@hot
def set_up(scenario: CompiledScenario, lanes: Lanes, lane: int, trial: int, drivers: Array) -> int:
    """Lay out a bout in a lane, with one driver for each seat. It returns `LAID_OUT`, or a key of `NO_ROOM`."""
    progress, robots = lanes.progress, lanes.robots
    progress.tick[lane], progress.lights[lane] = 0, len(lanes.lights)
    progress.running[lane] = progress.moved[lane] = progress.unobserved[lane] = progress.new[lane] = True
    progress.layout.state, swapped = np.uint64(trial // len(robots)), trial % len(robots)
    progress.layout.state = bits(progress.layout)
    noise = bits(progress.layout), bits(progress.layout)
    if not _draw_lights(scenario, lanes, lane):
        return NO_ROOM_FOR_LIGHTS
    if not _draw_starts(scenario, lanes, lane, swapped):
        return NO_ROOM_FOR_ROBOTS
    # Bodies and noise go by where a robot starts, not by its seat, so that no seat is favoured.
    first, last = robots[0], robots[len(robots) - 1]
    first_seat = last.x[lane] < first.x[lane] or (last.x[lane] == first.x[lane] and last.y[lane] < first.y[lane])
    progress.first_seat[lane] = first_seat
    for seat in range(len(robots)):
        robots[seat].driver[lane], robots[seat].noise[lane].state = drivers[seat], noise[seat ^ first_seat]
        _reset_robot(robots[seat], lane, scenario.rules.energy.start)
        reset_measures(robots[seat], lanes.visited[seat], lane, scenario.rules.max_ticks * scenario.rules.tick)
    return LAID_OUT


@hot
def _reset_robot(robot: RobotLanes, lane: int, energy: float) -> None:
    outcome = robot.outcome
    robot.active[lane], outcome.status[lane], outcome.energy[lane] = True, Status.ACTIVE.value, energy
    robot.advance[lane] = robot.turn[lane] = robot.stalling[lane] = 0
    outcome.lights[lane] = outcome.ticks[lane] = outcome.result[lane] = outcome.distance[lane] = 0
    outcome.spinning[lane] = outcome.idle[lane] = outcome.stalls[lane] = outcome.forced_stalls[lane] = 0


@hot
def _draw_lights(scenario: CompiledScenario, lanes: Lanes, lane: int) -> bool:
    for index in range(len(lanes.lights)):
        if len(scenario.fixed_lights):
            put_light(lanes.lights, lane, index, scenario.fixed_lights[index, 0], scenario.fixed_lights[index, 1])
        elif not _draw_light(scenario, lanes, lane, index):
            return False
    return True


@hot
def _draw_light(scenario: CompiledScenario, lanes: Lanes, lane: int, index: int) -> bool:
    mirrored, width, needed = scenario.arena.lights.mirrored, scenario.walls.width, scenario.body.radius
    for _ in range(_ATTEMPTS):
        x, y = _anywhere(scenario, scenario.arena.lights.margin, lanes.progress.layout)
        if mirrored and index % 2:
            x, y = width - lanes.lights[index - 1].x[lane], lanes.lights[index - 1].y[lane]
        elif mirrored and index == len(lanes.lights) - 1:
            x = width / 2
        if _is_free(scenario, x, y, needed) and (not mirrored or _is_free(scenario, width - x, y, needed)):
            put_light(lanes.lights, lane, index, x, y)
            return True
    return False


@hot
def _draw_starts(scenario: CompiledScenario, lanes: Lanes, lane: int, swapped: int) -> bool:
    fixed, stream, needed = scenario.fixed_starts, lanes.progress.layout, scenario.body.radius * (1 + START_GAP)
    for _ in range(_ATTEMPTS):
        free, x, y, heading = True, 0.0, 0.0, 0.0
        for start in range(len(lanes.robots)):
            if start < len(fixed):
                x, y, heading = fixed[start, 0], fixed[start, 1], math.radians(fixed[start, 2])
            elif start == 1 and scenario.arena.starts.mirrored:
                x, heading = scenario.walls.width - x, math.pi - heading
            else:
                x, y = _anywhere(scenario, scenario.arena.starts.margin, stream)
                heading = between(stream, -math.pi, math.pi)
            robot = lanes.robots[start ^ swapped]
            robot.x[lane], robot.y[lane], robot.heading[lane] = x, y, heading
            if start >= len(fixed):
                free &= _is_free(scenario, x, y, needed) and (
                    start == 0 or gap_between(scenario, lanes)[lane] >= needed
                )
        if free:
            return True
    return False


@hot
def _is_free(scenario: CompiledScenario, x: float, y: float, needed: float) -> bool:
    """Whether a place is `needed` from every wall, and a robot can get there."""
    return wall_distance(scenario.walls, filled(x), filled(y))[0] >= needed and contains(scenario.region, x, y)


@hot
def _anywhere(scenario: CompiledScenario, margin: float, stream: Stream) -> tuple[float, float]:
    """A place within the margin. It is drawn from the region's bounding box, so that a small region is soon hit."""
    x = _along(stream, scenario.region.left, scenario.region.right, margin, scenario.walls.width - margin)
    return x, _along(stream, scenario.region.bottom, scenario.region.top, margin, scenario.walls.height - margin)


@hot
def _along(stream: Stream, low: float, high: float, least: float, most: float) -> float:
    return between(stream, min(max(low, least), most), min(max(high, least), most))
