"""The one tick. Evolution and the viewer both run it through `play`.

A thread plays up to four bouts side by side, in lanes, so that each instruction outside pymunk serves them all.
"""

from typing import Any, NamedTuple

from ..agents.drivers import Cast, decide, note_activity, sense
from ..agents.state import Scene, copy_outcome
from ..neat.compiling import Array, entry, hot
from ..neat.quads import LANES, Mask, any_of, is_set, quad, total
from .layouts import set_up
from .physics import place_bodies, read_poses, step_physics
from .referee import charge_for_tick, judge_end, judge_stalls, serve_lights
from .world import Lanes, Stage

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
def tick(stage: Stage, cast: Cast, lanes: Lanes, values: Array, activity: Array) -> None:
    """`values` is (seats, slots, lanes): each robot's readings, then its network's other nodes."""
    scene = Scene(stage.walls, stage.body, lanes.robots, lanes.lights)
    for seat in range(len(lanes.robots)):
        sense(cast, scene, seat, values[seat])
        decide(cast, scene, seat, values[seat])
    if len(activity):
        note_activity(cast, lanes.robots[0], values[0], activity)
    judge_stalls(stage, lanes)
    step_physics(stage, lanes)
    charge_for_tick(stage, lanes)
    serve_lights(stage, lanes)
    judge_end(stage, lanes)


@entry
def play(stage: Stage, cast: Cast, lanes: Lanes, values: Array, programme: Programme, bouts: Array, limit: int) -> int:
    """Play on in every lane, and give each free lane the next of the programme's rows `bouts`.

    It returns when all are over or after `limit` ticks, with a count for `checked_ticks`.
    """
    clock, begun, played = lanes.clock, 0, 0
    while True:
        for lane in range(LANES if any_of(~is_set(clock.running)) else 0):
            if not clock.running[lane] and begun < len(bouts):
                bout = clock.bout[lane] = bouts[begun]
                begun += 1
                if not set_up(stage, lanes, lane, programme.trials[bout], programme.drivers[bout]):
                    return _NO_ROOM
                _forget(values, lane)
        if any_of(is_set(clock.moved)):
            _follow_moves(stage, lanes, programme)
        running = is_set(clock.running)
        if not any_of(running) or limit == 0:
            return played
        played += int(total(quad(clock.running)))
        limit -= 1
        tick(stage, cast, lanes, values, programme.activity)
        _trace(lanes, running, programme)
        _report(lanes, running & ~is_set(clock.running), programme)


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
def _follow_moves(stage: Stage, lanes: Lanes, programme: Programme) -> None:
    moved = is_set(lanes.clock.moved)
    for lane in range(LANES):
        if moved[lane]:
            place_bodies(lanes, lane)
            lanes.clock.moved[lane] = False
    read_poses(stage, lanes)
    _trace(lanes, moved, programme)


@hot
def _trace(lanes: Lanes, moved: Mask, programme: Programme) -> None:
    player, frames = lanes.robots[0], programme.paths.shape[1]
    for lane in range(LANES if frames else 0):
        if moved[lane] and lanes.clock.tick[lane] < frames:
            pose = programme.paths[lanes.clock.bout[lane], int(lanes.clock.tick[lane])]
            pose[0], pose[1], pose[2] = player.x[lane], player.y[lane], player.heading[lane]


@hot
def _report(lanes: Lanes, ended: Mask, programme: Programme) -> None:
    for lane in range(LANES if any_of(ended) else 0):
        for seat in range(len(lanes.robots) if ended[lane] else 0):
            copy_outcome(lanes.robots[seat].outcome, lane, programme.outcomes[lanes.clock.bout[lane], seat])
