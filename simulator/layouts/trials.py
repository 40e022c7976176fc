"""The trials, and setting up a bout from one."""

import math
from typing import Any

import numpy as np

from ...agents.state import BODIES, Parts
from ...agents.zones import way_to
from ...arenas.plan import Role
from ...neat.jit.compile import Array, hot, hot_call
from ...neat.jit.random import below, between, bits, derive_seed
from ...neat.jit.simd import LANES
from ..compiled import CompiledScenario
from ..tables.layouts import LayoutTables
from ..world import Lanes
from .items import place_items
from .lights import place_lights
from .starts import place_robots

_FIELDS_TO_CLEAR = BODIES.itemsize // (8 * LANES) - 1

LAID_OUT, NO_ROOM_FOR_LIGHTS, NO_ROOM_FOR_ROBOTS, NO_ROOM_FOR_ITEMS = 0, -1, -2, -3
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
    NO_ROOM_FOR_ITEMS: (
        "arena: there is no room to scatter all the obstacles, pucks and zones. Use fewer or smaller ones, a smaller "
        "gap, or a larger `within`"
    ),
}


def trial_seeds(count: int, seed: int, purpose: str, *indices: int) -> Array:
    """Return `count` trials, as an array of consecutive whole numbers that starts at an even one.

    A trial is a number that decides a bout's random lights, starts and sensor noise. The same `seed`, `purpose` (any
    word, such as "test") and `indices` always give the same trials, and others give unrelated ones. For two equal
    sides, each even trial and the next have the same layout, with the sides' starts swapped.
    """
    return derive_seed(seed, purpose, *indices) // 2 * 2 + np.arange(count)


@hot_call
def set_up(
    scenario: CompiledScenario,
    tables: LayoutTables,
    grids: Any,
    lanes: Lanes,
    parts: Parts | None,
    lane: int,
    trial: int,
) -> int:
    """Lay out a bout in a lane whose bodies have been cleared. It returns `LAID_OUT`, or a key of `NO_ROOM`."""
    progress, stream, seats = lanes.progress, lanes.progress.stream[lane], len(lanes.seats)
    progress.layout[lane] = trial // scenario.sides % len(tables.layouts)
    progress.tick[lane], progress.lights[lane] = 0, tables.layouts[progress.layout[lane]].food
    progress.running[lane] = progress.moved[lane] = progress.unobserved[lane] = progress.new[lane] = True
    progress.timed_out[lane], progress.met[lane] = False, math.inf
    stream.state = np.uint64(trial // scenario.sides if scenario.swaps_starts else trial)
    stream.state = bits(stream)
    noise = bits(stream), bits(stream)
    for index in range(len(lanes.bodies)):
        lanes.bodies[index].radius[lane] = lanes.seats[index].body.radius if index < seats else math.nan
    if parts is not None and not place_items(scenario, tables, grids, lanes, parts, lane):
        return NO_ROOM_FOR_ITEMS
    if not place_lights(scenario, tables, lanes, parts, lane):
        return NO_ROOM_FOR_LIGHTS
    rotation = trial % scenario.sides * scenario.first_rival if scenario.swaps_starts else 0
    if not place_robots(tables, lanes, parts, lane, rotation):
        return NO_ROOM_FOR_ROBOTS
    energy = scenario.rules.energy.start
    if parts is not None:
        if scenario.rules.energy.least_start:
            energy = between(stream, scenario.rules.energy.least_start, energy)
        progress.hold[lane] = scenario.least_hold + below(stream, scenario.most_hold - scenario.least_hold + 1)
        _measure_first_distances(lanes, parts, lane)
    for seat in range(seats):
        # Bodies and noise go by where a robot starts, not by its seat, so that no seat is favoured.
        robot, order = lanes.bodies[seat], _order_of(lanes, lane, seat)
        lanes.handles[lane, order].owner, robot.noise[lane].state = seat, noise[order % 2] + np.uint64(order // 2)
        if order >= 2:
            robot.noise[lane].state = bits(robot.noise[lane])
        robot.active[lane], robot.outcome.energy[lane] = True, energy
    return LAID_OUT


@hot
def clear_lane(floats: Array, values: Array, visited: Array, lane: int) -> None:
    """Set a lane's bodies, node values and visited cells to 0."""
    for index in range(floats.shape[0]):
        for field in range(_FIELDS_TO_CLEAR):
            floats[index, field, lane] = 0.0
    for seat in range(values.shape[0]):
        for slot in range(values.shape[1]):
            values[seat, slot, lane] = 0.0
        for cell in range(visited.shape[2]):
            visited[seat, lane, cell] = False


@hot
def _order_of(lanes: Lanes, lane: int, seat: int) -> int:
    """How many robots start to the left of this one, or straight below it."""
    x, y, order = lanes.bodies[seat].x[lane], lanes.bodies[seat].y[lane], 0
    for index in range(len(lanes.seats)):
        other_x, other_y = lanes.bodies[index].x[lane], lanes.bodies[index].y[lane]
        order += other_x < x or (other_x == x and (other_y < y or (other_y == y and index < seat)))
    return order


@hot
def _measure_first_distances(lanes: Lanes, parts: Parts, lane: int) -> None:
    for index in range(len(lanes.bodies)):
        body, role = lanes.bodies[index], Role.CHECKPOINT.value if index < len(lanes.seats) else Role.DEPOT.value
        body.first_distance[lane] = way_to(parts, lane, role, 0.0, body.x[lane], body.y[lane])[2]
