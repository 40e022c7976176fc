"""One tick of a bout. Evolution and the viewer both run it through `play`.

A thread plays up to four bouts side by side, one in each SIMD lane, so each instruction outside pymunk serves all four.
"""

from typing import NamedTuple

from ..agents.drivers import DriverTable, decide, record_activity, sense
from ..agents.state import Outcome, Scene, copy_outcome
from ..neat.genetics.activity import Activity
from ..neat.jit.compile import Array, Integers, Records, entry, hot
from ..neat.jit.simd import LANES, Mask, any_of, is_set, quad, total
from .eating import eat_lights
from .layouts import LAID_OUT, NO_ROOM, set_up
from .physics import place_bodies, read_poses, step_physics
from .rules import detect_stalls, end_finished_bouts, resolve_fights, spend_energy
from .world import CompiledScenario, Lanes

_WORK_IN_A_CALL = 100_000_000


class BoutBatch(NamedTuple):
    """The bouts to play, and the arrays that their results go into."""

    trials: Integers
    """The trial of each bout."""
    drivers: Array
    """Indices into the `DriverTable`, of shape (bouts, seats)."""
    outcomes: Records[Outcome[float, float]]
    """Of shape (bouts, seats)."""
    paths: Array
    """The x, y and heading of the first seat's robot, of shape (bouts, frames, 3). Evolution asks for 0 frames."""
    activity: Records[Activity]
    """One record for each node of the first seat's networks. It is empty if activity is not measured."""


@hot
def tick(
    scenario: CompiledScenario, table: DriverTable, lanes: Lanes, values: Array, activity: Records[Activity]
) -> None:
    """`values` has the shape (seats, slots, lanes). It holds each robot's readings, then its network's other nodes."""
    scene = Scene(scenario.walls, scenario.body, lanes.robots, lanes.lights, scenario.rules.tick)
    for seat in range(len(lanes.robots)):
        sense(table, scene, seat, values[seat])
        decide(table, scene, seat, values[seat])
    if len(activity):
        record_activity(table, lanes.robots[0], values[0], activity)
    for step in range(scenario.substeps):
        detect_stalls(scenario, lanes)
        if step == 0:
            spend_energy(scenario, lanes)
        step_physics(scenario, lanes)
        eat_lights(scenario, lanes)
        resolve_fights(scenario, lanes)
    end_finished_bouts(scenario, lanes)


@entry
def play(
    scenario: CompiledScenario,
    table: DriverTable,
    lanes: Lanes,
    values: Array,
    batch: BoutBatch,
    bouts: Integers,
    limit: int,
) -> int:
    """Play the rows `bouts` of the batch. Whenever a SIMD lane is idle, the next of them starts in it.

    It returns when all are over, or after `limit` ticks, and calling it again goes on from there. The result is the
    number of ticks played in all lanes, or a negative error code; pass it to `checked_ticks`.
    """
    progress, played = lanes.progress, 0
    while True:
        if any_of(~is_set(progress.running)):
            status = _fill_lanes(scenario, lanes, values, batch, bouts)
            if status != LAID_OUT:
                return status
        if any_of(is_set(progress.moved)):
            _sync_bodies(scenario, lanes, batch)
        running = is_set(progress.running)
        if not any_of(running) or limit == 0:
            return played
        played += int(total(quad(progress.running)))
        limit -= 1
        tick(scenario, table, lanes, values, batch.activity)
        _record_path(lanes, running, batch)
        _store_outcomes(lanes, running & ~is_set(progress.running), batch)


def ticks_in_a_call(scenario: CompiledScenario, table: DriverTable, lights: int) -> int:
    """A `limit` after which `play` returns within a fraction of a second, since Ctrl-C cannot stop compiled code.

    It counts the most tests of a wall, a light or a link that one tick can need.
    """
    walls = 1 + len(scenario.walls.inner) + len(scenario.region.edges)
    sensing = (len(table.sensors) + scenario.substeps) * (1 + lights) * walls
    computing = 8 * min(table.slots**2, len(table.networks.synapses) + len(table.networks.neurons))
    return max(1, _WORK_IN_A_CALL // (1000 * scenario.substeps + sensing + computing))


def checked_ticks(played: int) -> int:
    if played in NO_ROOM:
        raise ValueError(NO_ROOM[played])
    return played


@hot
def _fill_lanes(scenario: CompiledScenario, lanes: Lanes, values: Array, batch: BoutBatch, bouts: Integers) -> int:
    """Start the next queued bout in each idle lane. Returns `LAID_OUT`, or the error code from `set_up`."""
    progress = lanes.progress
    for lane in range(LANES):
        if progress.running[lane] or progress.begun == len(bouts):
            continue
        bout = bouts[progress.begun]
        # A player's activity is summed in the same order on any thread only if it starts with all lanes idle.
        must_wait = len(batch.activity) > 0 and any_of(is_set(progress.running))
        if must_wait and batch.drivers[bout, 0] != batch.drivers[bouts[progress.begun - 1], 0]:
            break
        progress.bout[lane] = bout
        progress.begun += 1
        status = set_up(scenario, lanes, lane, batch.trials[bout], batch.drivers[bout])
        if status != LAID_OUT:
            return status
        _reset_values(values, lane)
    return LAID_OUT


@hot
def _reset_values(values: Array, lane: int) -> None:
    for seat in range(values.shape[0]):
        for slot in range(values.shape[1]):
            values[seat, slot, lane] = 0.0


@hot
def _sync_bodies(scenario: CompiledScenario, lanes: Lanes, batch: BoutBatch) -> None:
    """Move pymunk's bodies to the robots that were placed anew, at the start of a bout or by an edit."""
    moved = is_set(lanes.progress.moved)
    for lane in range(LANES):
        if moved[lane]:
            place_bodies(lanes, lane)
            lanes.progress.moved[lane] = False
    read_poses(scenario, lanes)
    _record_path(lanes, moved, batch)


@hot
def _record_path(lanes: Lanes, moved: Mask, batch: BoutBatch) -> None:
    player, frames = lanes.robots[0], batch.paths.shape[1]
    if frames == 0:
        return
    for lane in range(LANES):
        if moved[lane] and lanes.progress.tick[lane] < frames:
            pose = batch.paths[lanes.progress.bout[lane], int(lanes.progress.tick[lane])]
            pose[0], pose[1], pose[2] = player.x[lane], player.y[lane], player.heading[lane]


@hot
def _store_outcomes(lanes: Lanes, ended: Mask, batch: BoutBatch) -> None:
    if not any_of(ended):
        return
    for lane in range(LANES):
        if ended[lane]:
            for seat in range(len(lanes.robots)):
                copy_outcome(lanes.robots[seat].outcome, lane, batch.outcomes[lanes.progress.bout[lane], seat])
