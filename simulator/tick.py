"""The one tick. Evolution and the viewer both run it through `play`."""

from typing import Any, NamedTuple

from ..agents.drivers import NETWORK, Cast, decide, sense
from ..agents.state import Scene, Status
from ..neat.compiling import Array, hot, hot_entry
from ..neat.network import note_activity
from .layouts import set_up
from .physics import place_bodies, step_physics
from .referee import charge_for_tick, judge_end, judge_stalls, serve_lights
from .world import Stage, State

_NO_ROOM = -1
GO_ON, EDITED = -1, -2


class Programme(NamedTuple):
    """Bouts to play, and where their results go. Each array has a row for each bout."""

    layouts: Any
    drivers: Array
    """(bouts, seats) positions in the cast."""
    outcomes: Array
    """(bouts, seats)"""
    paths: Array
    """(bouts, frames, seats, x y heading). Evolution asks for no frames."""


@hot
def tick(stage: Stage, cast: Cast, state: State, values: Array) -> None:
    """`values` has a row for each seat: its readings, then its network's other nodes."""
    scene = Scene(stage.walls, stage.body, state.robots, state.lights[: state.clock.lights])
    for seat in range(len(state.robots)):
        if state.robots[seat].outcome.status == Status.ACTIVE:
            sense(cast, scene, seat, values[seat])
            decide(cast, scene, seat, values[seat])
    judge_stalls(stage, state)
    step_physics(stage, state)
    for robot in state.robots:
        if robot.outcome.status == Status.ACTIVE:
            charge_for_tick(stage, robot)
    serve_lights(stage, state)
    state.clock.tick += 1
    judge_end(stage, state)


@hot_entry
def play(
    stage: Stage,
    cast: Cast,
    state: State,
    values: Array,
    activity: Array,
    programme: Programme,
    bouts: Array,
    ticks: int,
) -> int:
    """Play the given rows of a programme for at most `ticks` each, and count the ticks for `checked_ticks`.

    Instead of a row, GO_ON or EDITED goes on with the bout that is under way, the second after its poses were
    changed. `activity`, unless empty, has totals for the nodes
    of the cast's first networks.
    """
    played = 0
    for bout in bouts:
        if bout >= 0:
            if not set_up(stage, state, programme.layouts[bout], programme.drivers[bout]):
                return _NO_ROOM
            _forget(values)
        if bout != GO_ON:
            place_bodies(stage, state)
            _trace(state, programme.paths[max(bout, 0)])
        for _ in range(ticks):
            if state.clock.over:
                break
            tick(stage, cast, state, values)
            played += 1
            _trace(state, programme.paths[max(bout, 0)])
            if len(activity):
                _measure(cast, state, values, activity)
        for seat in range(len(state.robots)):
            programme.outcomes[max(bout, 0), seat] = state.robots[seat].outcome
    return played


def checked_ticks(played: int) -> int:
    if played == _NO_ROOM:
        raise ValueError("the arena has no room for its lights and robots to start")
    return played


@hot
def _forget(values: Array) -> None:
    for seat in range(values.shape[0]):
        for slot in range(values.shape[1]):
            values[seat, slot] = 0.0


@hot
def _trace(state: State, path: Array) -> None:
    frame = state.clock.tick
    if frame < len(path):
        for seat in range(len(state.robots)):
            robot = state.robots[seat]
            path[frame, seat, 0], path[frame, seat, 1], path[frame, seat, 2] = robot.x, robot.y, robot.heading


@hot
def _measure(cast: Cast, state: State, values: Array, activity: Array) -> None:
    for seat in range(len(state.robots)):
        driver = cast.drivers[state.robots[seat].driver]
        if driver.kind == NETWORK and state.robots[seat].outcome.status == Status.ACTIVE:
            network = cast.brains.networks[driver.network]
            if network.end <= len(activity):
                note_activity(activity, network.first - network.inputs, network.end, values[seat])
