"""One tick of a bout, in its two halves. Evolution, the viewer and the environments all run them through `play`.

Bouts are played in groups of four, one in each SIMD lane, so each instruction outside pymunk serves all four.
"""

from typing import Any, NamedTuple

import numpy as np

from ..agents.drivers import DriverTable, decide, record_activity, sense
from ..agents.state import BODIES, OUTCOME, Outcome, Parts, complete_outcome, copy_outcome
from ..neat.genetics.activity import NO_ACTIVITY, Activity
from ..neat.jit.compile import Array, Records, entry, hot, hot_call
from ..neat.jit.simd import LANES, Mask, any_of, filled, is_set, quad, store, total, update
from .compiled import CompiledScenario
from .layouts.trials import LAID_OUT, NO_ROOM, clear_lane, set_up
from .measures import OutcomeFields, track
from .physics.bodies import place_bodies, read_poses, step_physics
from .rules.contacts import detect_stalls, resolve_meetings
from .rules.eating import eat_lights
from .rules.endings import end_finished_bouts
from .rules.lights import show_light, update_lights
from .rules.motors import engage_motors, spend_energy
from .rules.scores import complete_extras
from .rules.zones import deliver_pucks, exchange_energy, visit_zones
from .tables.layouts import LayoutTables
from .world import CompiledWorlds, Lanes, Worlds

_FIELDS: Any = BODIES.fields
_SEEN_FIELDS, _FIRST_EXTRA = (_FIELDS[name][1] // (8 * LANES) for name in ("moved_x", "extras"))
"""Among a body's fields, the number of those that plug-ins can see, and the index of the first of its `Extras`."""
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
    extras: Array
    """The fields of `Extras` in the shape (bouts, seats, fields), or empty if none was asked for."""
    rewards: Array
    """The sum of each reward plug-in, of shape (rewards, bouts, seats)."""
    paths: Array
    """The x, y and heading in the first few seats, of shape (bouts, seats, frames, 3). Evolution asks for 0 frames."""
    readings: Array
    """The readings of those robots, of shape (bouts, seats, frames, sensors)."""
    motors: Array
    """Their advance and turn, of shape (bouts, seats, frames, 2)."""
    activity: Records[Activity]
    """One record for each node of the first side's networks. It is empty if activity is not measured."""


class Work(NamedTuple):
    """What `play` is to do in some `Worlds`."""

    table: DriverTable
    values: Array
    """The node values, in the shape (groups, seats, slots, lanes)."""
    batch: BoutBatch
    queue: Array
    """Rows of bouts to start, as indices into the batch."""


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
        NO_ACTIVITY if activity is None else activity,
    )


@hot
def observe(table: DriverTable, lanes: Lanes, parts: Parts | None, values: Array, stopped_too: bool) -> None:
    """The first half of a tick. It reads the sensors, unless they have been read since the robots last moved.

    `values` has the shape (seats, slots, lanes). It holds each robot's readings, then its network's other nodes.
    """
    unobserved = is_set(lanes.progress.unobserved)
    for seat in range(len(lanes.seats)):
        wanted = unobserved if stopped_too else unobserved & is_set(lanes.bodies[seat].active)
        sense(table, lanes.scenes[seat], parts, seat, values[seat], wanted)
    store(lanes.progress.unobserved, filled(0.0))


@hot
def act(
    scenario: CompiledScenario,
    tables: LayoutTables,
    table: DriverTable,
    lanes: Lanes,
    parts: Parts | None,
    pool: Any,
    visited: Array,
    values: Array,
    batch: BoutBatch,
) -> None:
    """The second half of a tick. The drivers set their motors, the bodies move, and the rules are applied."""
    running = is_set(lanes.progress.running)
    held = quad(lanes.progress.tick) < quad(lanes.progress.hold) if parts is not None else filled(0.0) > 0.0
    update(lanes.progress.unobserved, running, 1.0)
    for seat in range(len(lanes.seats)):
        decide(table, lanes.scenes[seat], seat, values[seat], held)
        engage_motors(lanes, parts, seat, held)
    _record_decisions(scenario, table, lanes, values, batch)
    for step in range(scenario.substeps):
        detect_stalls(scenario, lanes, parts)
        if step == 0:
            spend_energy(scenario, lanes, parts)
        step_physics(scenario, lanes, parts, pool)
        _track_measures(scenario, lanes, visited)
        eat_lights(scenario, lanes, parts)
        if parts is not None:
            visit_zones(scenario, lanes, parts)
        if scenario.sides == 2:
            resolve_meetings(scenario, lanes, parts)
    if parts is not None:
        if scenario.exchanges_energy:
            exchange_energy(scenario, lanes, parts)
        if scenario.changing_lights:
            update_lights(scenario, tables, lanes, parts, running)
    end_finished_bouts(scenario, lanes)


@entry
def play(worlds: CompiledWorlds, work: Work, limit: int, options: int) -> int:
    """Play up to `limit` ticks in each group of lanes. Calling it again goes on from there.

    Both tuples are `packed`.
    The result is the number of ticks played in all lanes, or a negative error code; pass it to `checked_ticks`.
    """
    scenario, tables, table, batch, played, active = worlds.scenario, worlds.tables, work.table, work.batch, 0, 0.0
    for at in range(len(worlds.groups)):
        group, values = worlds.groups[at], work.values[at]
        lanes, parts, pool, floats, visited = group.lanes, group.parts, group.pool, group.floats, group.visited
        progress, ticks = lanes.progress, 0
        while True:
            if options & START and any_of(~is_set(progress.running) | is_set(progress.due)):
                _take_from_queue(lanes, work.queue, worlds.rows_taken, len(batch.activity) > 0)
                for lane in range(LANES):
                    if progress.due[lane]:
                        trial = _claim_lane(lanes, floats, values, visited, batch, lane)
                        status = set_up(scenario, tables, worlds.grids, lanes, parts, lane, trial)
                        if status != LAID_OUT:
                            return status
            moved = is_set(progress.moved)
            if any_of(moved):
                _sync_bodies(scenario, lanes, parts, pool, moved)
                _track_measures(scenario, lanes, visited)
                _record_path(lanes, moved, batch)
                _keep_before(floats, group.floats_before, moved, options)
            running = is_set(progress.running)
            finished = ticks == limit or not any_of(running)
            if not finished or options & OBSERVE_NEXT:
                observe(table, lanes, parts, values, options & OBSERVE_STOPPED != 0)
            reported = running
            if not finished:
                played += int(total(quad(progress.running)))
                ticks += 1
                _keep_before(floats, group.floats_before, running, options)
                act(scenario, tables, table, lanes, parts, pool, visited, values, batch)
                _record_path(lanes, running, batch)
                reported = running & ~is_set(progress.running)
            if any_of(reported) and (not finished or options & REPORT):
                _store_outcomes(scenario, lanes, parts, floats, reported, batch)
            if finished:
                break
        for seat in range(len(lanes.seats)):
            active += total(quad(lanes.bodies[seat].active))
    worlds.active_robots[0] = active
    return played


def ticks_in_a_call(worlds: Worlds, table: DriverTable) -> int:
    """A `limit` after which `play` returns within a fraction of a second, since Ctrl-C cannot stop compiled code.

    It counts the most tests of a wall, a light, a body or a link that one tick can need.
    """
    groups, tables, substeps = worlds.groups, worlds.tables, int(worlds.compiled["substeps"][0])
    walls = 1 + len(groups.walls[-1]) + len(tables.edges) // len(tables.band_starts)
    things = groups.lights.shape[1] + groups.bodies.shape[1]
    sensing = (len(table.sensors) + substeps) * (things * walls + tables.items.shape[1])
    computing = 8 * min(table.slots**2, len(table.networks.synapses) + len(table.networks.neurons))
    moving = 1000 * substeps * groups.bodies.shape[1]
    return max(1, _WORK_IN_A_CALL // (moving + len(groups.seats) * (sensing + computing)))


def checked_ticks(played: int) -> int:
    if played in NO_ROOM:
        raise ValueError(NO_ROOM[played])
    return played


@hot
def _take_from_queue(lanes: Lanes, queue: Array, rows_taken: Array, one_row_at_a_time: bool) -> None:
    """Give each idle lane the next bout of the group's row of the queue, and take a new row when that is used up."""
    progress = lanes.progress
    for lane in range(LANES):
        if progress.running[lane]:
            continue
        if progress.left_in_row == 0:
            # A player's activity is summed in the same order in any group only if it starts with all lanes idle.
            must_wait = one_row_at_a_time and any_of(is_set(progress.running) | is_set(progress.due))
            if must_wait or rows_taken[0] == len(queue):
                return
            progress.row, progress.left_in_row = rows_taken[0], queue.shape[1]
            rows_taken[0] += 1
        progress.bout[lane], progress.due[lane] = queue[progress.row, queue.shape[1] - progress.left_in_row], True
        progress.left_in_row -= 1


@hot
def _claim_lane(lanes: Lanes, floats: Array, values: Array, visited: Array, batch: BoutBatch, lane: int) -> int:
    """Clear a lane for the bout that is due in it, seat that bout's drivers, and return its trial."""
    lanes.progress.due[lane], bout = False, lanes.progress.bout[lane]
    clear_lane(floats, values, visited, lane)
    for seat in range(len(lanes.seats)):
        lanes.bodies[seat].driver[lane] = batch.drivers[bout, seat]
    return batch.trials[bout]


@hot_call
def _sync_bodies(scenario: CompiledScenario, lanes: Lanes, parts: Parts | None, pool: Any, moved: Mask) -> None:
    """Move pymunk's bodies to the robots and pucks that were placed anew, at the start of a bout or by an edit."""
    for lane in range(LANES):
        if moved[lane]:
            place_bodies(scenario, lanes, parts, pool, lane)
            lanes.progress.moved[lane] = False
            if parts is not None:
                deliver_pucks(scenario, lanes, parts, lane, True)
    read_poses(scenario, lanes, parts, pool, moved)
    if parts is not None:
        for light in lanes.lights:
            show_light(light, quad(lanes.progress.tick), moved)


@hot
def _keep_before(floats: Array, before: Array, wanted: Mask, options: int) -> None:
    if options & KEEP_BEFORE:
        for index in range(len(floats)):
            for field in range(_SEEN_FIELDS):
                update(before[index, field], wanted, quad(floats[index, field]))


@hot
def _record_path(lanes: Lanes, moved: Mask, batch: BoutBatch) -> None:
    frames = batch.paths.shape[2]
    if frames == 0:
        return
    for seat in range(batch.paths.shape[1]):
        robot = lanes.bodies[seat]
        for lane in range(LANES):
            if moved[lane] and lanes.progress.tick[lane] < frames:
                pose = batch.paths[lanes.progress.bout[lane], seat, int(lanes.progress.tick[lane])]
                pose[0], pose[1], pose[2] = robot.x[lane], robot.y[lane], robot.heading[lane]


@hot
def _record_decisions(
    scenario: CompiledScenario, table: DriverTable, lanes: Lanes, values: Array, batch: BoutBatch
) -> None:
    """Keep what the robots have read and decided in this tick, as far as the batch asks for it."""
    if len(batch.activity):
        for seat in range(scenario.first_rival):
            record_activity(table, lanes.bodies[seat], values[seat], batch.activity)
    readings, motors = batch.readings, batch.motors
    if readings.shape[2] == 0 and motors.shape[2] == 0:
        return
    for seat in range(motors.shape[1]):
        robot = lanes.bodies[seat]
        for lane in range(LANES):
            bout, frame = lanes.progress.bout[lane], int(lanes.progress.tick[lane])
            if robot.active[lane] and frame < readings.shape[2]:
                for sensor in range(readings.shape[3]):
                    readings[bout, seat, frame, sensor] = values[seat, sensor, lane]
            if robot.active[lane] and frame < motors.shape[2]:
                motors[bout, seat, frame, 0], motors[bout, seat, frame, 1] = robot.advance[lane], robot.turn[lane]


@hot
def _track_measures(scenario: CompiledScenario, lanes: Lanes, visited: Array) -> None:
    if scenario.tracking.goal_radius or scenario.tracking.columns:
        seconds = quad(lanes.progress.tick) * scenario.rules.tick
        for seat in range(len(lanes.seats)):
            track(scenario.tracking, lanes.bodies[seat], visited[seat], seconds)


@hot
def _store_outcomes(
    scenario: CompiledScenario, lanes: Lanes, parts: Parts | None, floats: Array, wanted: Mask, batch: BoutBatch
) -> None:
    for seat in range(len(lanes.seats)):
        complete_outcome(lanes.bodies[seat], scenario.rules.tick)
    for lane in range(LANES):
        if not wanted[lane]:
            continue
        bout = lanes.progress.bout[lane]
        for seat in range(len(lanes.seats)):
            copy_outcome(lanes.bodies[seat].outcome, lane, batch.outcomes[bout, seat])
        if len(batch.extras):
            complete_extras(scenario, lanes, parts, lane)
            for seat in range(len(lanes.seats)):
                for field in range(batch.extras.shape[2]):
                    batch.extras[bout, seat, field] = floats[seat, _FIRST_EXTRA + field, lane]
