"""The one tick. Evolution and the viewer both run it through `play`.

A thread plays up to four bouts side by side, in lanes, so that each instruction outside pymunk serves them all.
"""

from typing import Any, NamedTuple

from ..agents.drivers import Cast, decide, note_activity, sense
from ..agents.state import Scene, copy_outcome
from ..neat.jit.compile import Array, entry, hot
from ..neat.jit.simd import LANES, Mask, any_of, is_set, quad, total
from .eating import eat_lights
from .layouts import LAID_OUT, NO_ROOM, set_up
from .physics import place_bodies, read_poses, step_physics
from .referee import charge_for_tick, judge_end, judge_fights, judge_stalls
from .world import Lanes, Stage

_WORK_IN_A_CALL = 100_000_000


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
    scene = Scene(stage.walls, stage.body, lanes.robots, lanes.lights, stage.rules.tick)
    for seat in range(len(lanes.robots)):
        sense(cast, scene, seat, values[seat])
        decide(cast, scene, seat, values[seat])
    if len(activity):
        note_activity(cast, lanes.robots[0], values[0], activity)
    for step in range(stage.substeps):
        judge_stalls(stage, lanes)
        if step == 0:
            charge_for_tick(stage, lanes)
        step_physics(stage, lanes)
        eat_lights(stage, lanes)
        judge_fights(stage, lanes)
    judge_end(stage, lanes)


@entry
def play(stage: Stage, cast: Cast, lanes: Lanes, values: Array, programme: Programme, bouts: Array, limit: int) -> int:
    """Play on in every lane, and start the next of the programme's rows `bouts` in each lane that is idle.

    It returns when all are over or after `limit` ticks, with a count for `checked_ticks`. Calling it again goes on.
    """
    clock, played = lanes.clock, 0
    while True:
        if any_of(~is_set(clock.running)):
            status = _fill_lanes(stage, lanes, values, programme, bouts)
            if status != LAID_OUT:
                return status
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


def ticks_in_a_call(stage: Stage, cast: Cast, lights: int) -> int:
    """A `limit` after which `play` returns within a fraction of a second, since Ctrl-C cannot stop compiled code.

    It counts the most tests of a wall, a light or a link that one tick can need.
    """
    walls = 1 + len(stage.walls.inner) + len(stage.region.edges)
    looking = (len(cast.sensors) + stage.substeps) * (1 + lights) * walls
    thinking = 8 * min(cast.slots**2, len(cast.brains.synapses) + len(cast.brains.neurons))
    return max(1, _WORK_IN_A_CALL // (1000 * stage.substeps + looking + thinking))


def checked_ticks(played: int) -> int:
    if played in NO_ROOM:
        raise ValueError(NO_ROOM[played])
    return played


@hot
def _fill_lanes(stage: Stage, lanes: Lanes, values: Array, programme: Programme, bouts: Array) -> int:
    """It returns what `set_up` does."""
    clock = lanes.clock
    for lane in range(LANES):
        if clock.running[lane] or clock.begun == len(bouts):
            continue
        bout = bouts[clock.begun]
        # A player's activity is summed in the same order on any thread only if it starts with all lanes idle.
        must_wait = len(programme.activity) > 0 and any_of(is_set(clock.running))
        if must_wait and programme.drivers[bout, 0] != programme.drivers[bouts[clock.begun - 1], 0]:
            break
        clock.bout[lane] = bout
        clock.begun += 1
        status = set_up(stage, lanes, lane, programme.trials[bout], programme.drivers[bout])
        if status != LAID_OUT:
            return status
        _forget(values, lane)
    return LAID_OUT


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
