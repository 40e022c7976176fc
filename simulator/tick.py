"""One tick of a bout, in its two halves. Evolution, the viewer and the environments all run them through `play`.

Bouts are played in groups of four, one in each SIMD lane, so each instruction outside pymunk serves all four.
"""

from typing import NamedTuple

import numpy as np

from ..agents.drivers import DriverTable, decide, record_activity, sense
from ..agents.state import OUTCOME, Extras, Outcome, Scene, complete_outcome, copy_outcome
from ..neat.genetics.activity import ACTIVITY, Activity
from ..neat.jit.compile import Array, Records, entry, hot, hot_view
from ..neat.jit.simd import LANES, Mask, any_of, filled, is_set, quad, store, total, update
from .eating import eat_lights
from .layouts import LAID_OUT, NO_ROOM, set_up
from .measures import OutcomeFields, copy_extras, track
from .physics import place_bodies, read_poses, step_physics
from .rules import detect_stalls, end_finished_bouts, resolve_fights, spend_energy
from .world import CompiledScenario, LaneGroups, Lanes, PackedScenario, lanes_of, unpacked

_WORK_IN_A_CALL = 100_000_000

# The options of `play`, which are combined with `|`.
START = 1
"""Start new bouts in idle lanes."""
OBSERVE_NEXT = 2
"""Before returning, read the sensors for the next tick."""
OBSERVE_STOPPED = 4
"""Also read the sensors of robots that are out, or whose bout has just ended."""
REPORT = 8
"""Before returning, store the outcomes so far of the bouts that are still running."""
KEEP_BEFORE = 16
"""Keep a copy of the robots as they were before the last tick."""


class BoutBatch(NamedTuple):
    """The bouts to play, and the arrays that their results go into."""

    trials: Array
    """The trial of each bout."""
    drivers: Array
    """Indices into the `DriverTable`, of shape (bouts, seats)."""
    outcomes: Records[Outcome[float, float]]
    """Of shape (bouts, seats)."""
    extras: Records[Extras[float]]
    """Of shape (bouts, seats), or empty if none was asked for."""
    rewards: Array
    """The sum of each reward plug-in, of shape (rewards, bouts, seats)."""
    paths: Array
    """The x, y and heading in the first few seats, of shape (bouts, seats, frames, 3). Evolution asks for 0 frames."""
    readings: Array
    """The readings of those robots, of shape (bouts, seats, frames, sensors)."""
    motors: Array
    """Their advance and turn, of shape (bouts, seats, frames, 2)."""
    activity: Records[Activity]
    """One record for each node of the first seat's networks. It is empty if activity is not measured."""


def new_batch(
    trials: Array,
    drivers: Array,
    fields: OutcomeFields,
    frames: tuple[int, int, int] = (0, 0, 0),
    sensors: int = 0,
    activity: Array | None = None,
    traced_seats: int = 1,
) -> BoutBatch:
    """`frames` is how many to keep of the paths, of the readings of that many `sensors`, and of the motors."""
    bouts, seats = drivers.shape
    paths, readings, motors = (
        np.full((bouts, traced_seats, count, width), np.nan, np.float32)
        for count, width in zip(frames, (3, sensors, 2), strict=True)
    )
    return BoutBatch(
        np.array(trials, np.int64),
        np.array(drivers, np.int64, order="C"),
        np.zeros((bouts, seats), OUTCOME),
        fields.new_extras(bouts, seats),
        np.zeros((len(fields.rewards), bouts, seats)),
        paths,
        readings,
        motors,
        np.zeros(0, ACTIVITY) if activity is None else activity,
    )


@hot
def observe(scenario: CompiledScenario, table: DriverTable, lanes: Lanes, values: Array, stopped_too: bool) -> None:
    """The first half of a tick. It reads the sensors, unless they have been read since the robots last moved.

    `values` has the shape (seats, slots, lanes). It holds each robot's readings, then its network's other nodes.
    """
    unobserved = is_set(lanes.progress.unobserved)
    for seat in range(len(lanes.robots)):
        wanted = unobserved if stopped_too else unobserved & is_set(lanes.robots[seat].active)
        sense(table, _scene_of(scenario, lanes), seat, values[seat], wanted)
    store(lanes.progress.unobserved, filled(0.0))


@hot
def act(scenario: CompiledScenario, table: DriverTable, lanes: Lanes, values: Array, batch: BoutBatch) -> None:
    """The second half of a tick. The drivers set their motors, the robots move, and the rules are applied."""
    update(lanes.progress.unobserved, is_set(lanes.progress.running), 1.0)
    for seat in range(len(lanes.robots)):
        decide(table, _scene_of(scenario, lanes), seat, values[seat])
    _record_decisions(table, lanes, values, batch)
    for step in range(scenario.substeps):
        detect_stalls(scenario, lanes)
        if step == 0:
            spend_energy(scenario, lanes)
        step_physics(scenario, lanes)
        _track_measures(scenario, lanes)
        eat_lights(scenario, lanes)
        resolve_fights(scenario, lanes)
    end_finished_bouts(scenario, lanes)


@entry
def play(
    packed: PackedScenario,
    table: DriverTable,
    groups: LaneGroups,
    values: Array,
    batch: BoutBatch,
    queue: Array,
    limit: int,
    options: int,
) -> int:
    """Play up to `limit` ticks in each group of lanes. Calling it again goes on from there.

    `values` has the shape (groups, seats, slots, lanes). `queue` has rows of bouts to start, as indices into the batch.
    The result is the number of ticks played in all lanes, or a negative error code; pass it to `checked_ticks`.
    """
    scenario, played, active = unpacked(packed), 0, 0.0
    for group in range(len(groups.progress)):
        lanes, ticks = lanes_of(groups, group), 0
        progress = lanes.progress
        while True:
            if options & START and any_of(~is_set(progress.running) | is_set(progress.due)):
                _take_from_queue(lanes, queue, groups, len(batch.activity) > 0)
                status = _start_due_bouts(scenario, lanes, values[group], batch)
                if status != LAID_OUT:
                    return status
            moved = is_set(progress.moved)
            if any_of(moved):
                _sync_bodies(scenario, lanes, moved, batch)
                _keep_before(groups, group, moved, options)
            running = is_set(progress.running)
            finished = ticks == limit or not any_of(running)
            if not finished or options & OBSERVE_NEXT:
                observe(scenario, table, lanes, values[group], options & OBSERVE_STOPPED != 0)
            if finished:
                break
            played += int(total(quad(progress.running)))
            ticks += 1
            _keep_before(groups, group, running, options)
            act(scenario, table, lanes, values[group], batch)
            _record_path(lanes, running, batch)
            _store_outcomes(scenario, lanes, running & ~is_set(progress.running), batch)
        if options & REPORT:
            _store_outcomes(scenario, lanes, is_set(progress.running), batch)
        for robot in lanes.robots:
            active += total(quad(robot.active))
    groups.active_robots[0] = active
    return played


def ticks_in_a_call(packed: PackedScenario, table: DriverTable, lights: int) -> int:
    """A `limit` after which `play` returns within a fraction of a second, since Ctrl-C cannot stop compiled code.

    It counts the most tests of a wall, a light or a link that one tick can need.
    """
    scenario = unpacked(packed)
    walls = 1 + len(scenario.walls.inner) + len(scenario.region.edges)
    sensing = (len(table.sensors) + scenario.substeps) * (1 + lights) * walls
    computing = 8 * min(table.slots**2, len(table.networks.synapses) + len(table.networks.neurons))
    return max(1, _WORK_IN_A_CALL // (1000 * scenario.substeps + sensing + computing))


def checked_ticks(played: int) -> int:
    if played in NO_ROOM:
        raise ValueError(NO_ROOM[played])
    return played


@hot_view
def _scene_of(scenario: CompiledScenario, lanes: Lanes) -> Scene:
    return Scene(scenario.walls, scenario.body, lanes.robots, lanes.lights, scenario.rules.tick)


@hot
def _take_from_queue(lanes: Lanes, queue: Array, groups: LaneGroups, one_row_at_a_time: bool) -> None:
    """Give each idle lane the next bout of the group's row of the queue, and take a new row when that is used up."""
    progress = lanes.progress
    for lane in range(LANES):
        if progress.running[lane]:
            continue
        if progress.left_in_row == 0:
            # A player's activity is summed in the same order in any group only if it starts with all lanes idle.
            must_wait = one_row_at_a_time and any_of(is_set(progress.running) | is_set(progress.due))
            if must_wait or groups.rows_taken[0] == len(queue):
                return
            progress.row, progress.left_in_row = groups.rows_taken[0], queue.shape[1]
            groups.rows_taken[0] += 1
        progress.bout[lane], progress.due[lane] = queue[progress.row, queue.shape[1] - progress.left_in_row], True
        progress.left_in_row -= 1


@hot
def _start_due_bouts(scenario: CompiledScenario, lanes: Lanes, values: Array, batch: BoutBatch) -> int:
    """Returns `LAID_OUT`, or the error code from `set_up`."""
    for lane in range(LANES):
        if lanes.progress.due[lane]:
            lanes.progress.due[lane], bout = False, lanes.progress.bout[lane]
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
def _sync_bodies(scenario: CompiledScenario, lanes: Lanes, moved: Mask, batch: BoutBatch) -> None:
    """Move pymunk's bodies to the robots that were placed anew, at the start of a bout or by an edit."""
    for lane in range(LANES):
        if moved[lane]:
            place_bodies(lanes, lane)
            lanes.progress.moved[lane] = False
    read_poses(scenario, lanes)
    _track_measures(scenario, lanes)
    _record_path(lanes, moved, batch)


@hot
def _keep_before(groups: LaneGroups, group: int, wanted: Mask, options: int) -> None:
    if options & KEEP_BEFORE:
        for field in range(groups.floats.shape[1]):
            update(groups.floats_before[group, field], wanted, quad(groups.floats[group, field]))


@hot
def _record_path(lanes: Lanes, moved: Mask, batch: BoutBatch) -> None:
    frames = batch.paths.shape[2]
    if frames == 0:
        return
    for seat in range(batch.paths.shape[1]):
        robot = lanes.robots[seat]
        for lane in range(LANES):
            if moved[lane] and lanes.progress.tick[lane] < frames:
                pose = batch.paths[lanes.progress.bout[lane], seat, int(lanes.progress.tick[lane])]
                pose[0], pose[1], pose[2] = robot.x[lane], robot.y[lane], robot.heading[lane]


@hot
def _record_decisions(table: DriverTable, lanes: Lanes, values: Array, batch: BoutBatch) -> None:
    """Keep what the robots have read and decided in this tick, as far as the batch asks for it."""
    if len(batch.activity):
        record_activity(table, lanes.robots[0], values[0], batch.activity)
    readings, motors = batch.readings, batch.motors
    if readings.shape[2] == 0 and motors.shape[2] == 0:
        return
    for seat in range(motors.shape[1]):
        robot = lanes.robots[seat]
        for lane in range(LANES):
            bout, frame = lanes.progress.bout[lane], int(lanes.progress.tick[lane])
            if robot.active[lane] and frame < readings.shape[2]:
                for sensor in range(readings.shape[3]):
                    readings[bout, seat, frame, sensor] = values[seat, sensor, lane]
            if robot.active[lane] and frame < motors.shape[2]:
                motors[bout, seat, frame, 0], motors[bout, seat, frame, 1] = robot.advance[lane], robot.turn[lane]


@hot
def _track_measures(scenario: CompiledScenario, lanes: Lanes) -> None:
    if scenario.tracking.goal_radius or scenario.tracking.columns:
        seconds = quad(lanes.progress.tick) * scenario.rules.tick
        for seat in range(len(lanes.robots)):
            track(scenario.tracking, lanes.robots[seat], lanes.visited[seat], seconds)


@hot
def _store_outcomes(scenario: CompiledScenario, lanes: Lanes, wanted: Mask, batch: BoutBatch) -> None:
    if not any_of(wanted):
        return
    for seat in range(len(lanes.robots)):
        robot = lanes.robots[seat]
        complete_outcome(robot, scenario.rules.tick)
        for lane in range(LANES):
            if wanted[lane]:
                copy_outcome(robot.outcome, lane, batch.outcomes[lanes.progress.bout[lane], seat])
                if len(batch.extras):
                    copy_extras(scenario.tracking, robot, lane, batch.extras[lanes.progress.bout[lane], seat])
