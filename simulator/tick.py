"""The one tick. Evolution and the viewer both run it through `play`.

A thread plays up to four bouts side by side, in lanes, so that one pass through a network serves them all.
"""

from typing import Any, NamedTuple

from ..agents.drivers import Cast, act, note_activity, sense, think_in_lanes
from ..agents.state import Scene
from ..neat.compiling import Array, entry, hot
from .layouts import set_up
from .physics import place_bodies, step_physics
from .referee import charge_for_tick, judge_end, judge_stalls, serve_lights
from .world import Lanes, Stage, State, lane_at

_NO_ROOM = -1


class Programme(NamedTuple):
    """Bouts to play, and where their results go. Each array but the last has a row for each bout."""

    trials: Any
    drivers: Any
    """(bouts, seats) positions in the cast."""
    outcomes: Array
    """(bouts, seats)"""
    paths: Array
    """(bouts, frames, x y heading) of the first seat. Evolution asks for no frames."""
    activity: Array
    """Totals for the nodes of the first seat's networks, or empty."""


@hot
def tick(stage: Stage, cast: Cast, lanes: Lanes, values: Array, programme: Programme) -> None:
    """`values` is (seats, slots, lanes): each robot's readings, then its network's other nodes."""
    for seat in range(len(values)):
        for lane in range(len(lanes.clocks)):
            if lanes.robots[lane, seat].awake:
                sense(
                    cast,
                    Scene(stage.walls, stage.body, lanes.robots[lane], lanes.lights[lane]),
                    seat,
                    values[seat],
                    lane,
                )
        think_in_lanes(cast, lanes.robots, seat, values[seat])

    for lane in range(len(lanes.clocks)):
        state = lane_at(lanes, lane)
        if len(programme.activity) and state.robots[0].awake:
            note_activity(cast, state.robots[0], values[0], lane, programme.activity)
        for seat in range(len(state.robots)):
            if state.robots[seat].awake:
                act(cast, Scene(stage.walls, stage.body, state.robots, state.lights), seat, values[seat], lane)

    for lane in range(len(lanes.clocks)):
        state = lane_at(lanes, lane)
        if not state.clock.over:
            judge_stalls(stage, state)
            step_physics(stage, state)
            charge_for_tick(stage, state)
            serve_lights(stage, state)
            judge_end(stage, state)
            _report(state, programme)


@entry
def play(stage: Stage, cast: Cast, lanes: Lanes, values: Array, programme: Programme, bouts: Array, limit: int) -> int:
    """Play on in every lane, and give each free lane the next of the programme's rows `bouts`.

    It returns when all are over or after `limit` ticks, with a count for `checked_ticks`.
    """
    begun = played = 0
    while True:
        running = 0
        for lane in range(len(lanes.clocks)):
            state = lane_at(lanes, lane)
            if state.clock.over and begun < len(bouts):
                bout = state.clock.bout = bouts[begun]
                begun += 1
                if not set_up(stage, state, programme.trials[bout], programme.drivers[bout]):
                    return _NO_ROOM
                _forget(values, lane)
            if state.clock.moved:
                place_bodies(stage, state)
                _report(state, programme)
            running += not state.clock.over
        if running == 0 or limit == 0:
            return played
        tick(stage, cast, lanes, values, programme)
        played += running
        limit -= 1


def checked_ticks(played: int) -> int:
    if played == _NO_ROOM:
        raise ValueError("the arena has no room for its lights and robots to start")
    return played


@hot
def _forget(values: Array, lane: int) -> None:
    for seat in range(values.shape[0]):
        for slot in range(values.shape[1]):
            values[seat, slot, lane] = 0.0


@hot
def _report(state: State, programme: Programme) -> None:
    bout, frame, player = state.clock.bout, state.clock.tick, state.robots[0]
    if frame < programme.paths.shape[1]:
        pose = programme.paths[bout, frame]
        pose[0], pose[1], pose[2] = player.x, player.y, player.heading
    if state.clock.over:
        for seat in range(len(state.robots)):
            programme.outcomes[bout, seat] = state.robots[seat].outcome
