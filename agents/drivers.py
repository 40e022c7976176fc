"""What sets a robot's motors: a network, a script, a plug-in, or a person."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeGuard

import numpy as np

from ..neat import Genome, Genomes, plugins
from ..neat.genetics.activity import Activity, add_value
from ..neat.genetics.arrays import pool_of
from ..neat.genetics.network import Networks, activity_of, build_networks, forward_pass
from ..neat.jit.compile import Array, Records, hot
from ..neat.jit.records import Record, UInt32, dtype_of
from ..neat.jit.simd import LANES, Mask, Quad, any_of, greater, is_set, least, pick, quad, update
from .body import motion_from, possible_motion
from .readings import read_sensor
from .robot import Robot, paper_sensors
from .script_names import SCRIPTS
from .scripts import braitenberg, scripted
from .sensors import Sensor, sensor_records
from .state import BodyLanes, Parts, Scene

_KINDS = ("network", *SCRIPTS, "manual", "outside")
_NETWORK, _BRAITENBERG, _FORAGER, _MANUAL, _OUTSIDE = map(
    _KINDS.index, ("network", "braitenberg", "forager", "manual", "outside")
)
_BUILT_IN = (*SCRIPTS, "manual")
for _name in _BUILT_IN:
    plugins.register("driver", _name, None, built_in=True)

AGENT = "an environment's agent"
"""The driver of a robot whose outputs are the actions that an environment is given."""


class DriverRow(Record):
    kind: UInt32
    """An index into `_KINDS`."""
    network: UInt32
    first_sensor: UInt32
    sensors: UInt32
    """How many sensors it has."""
    last_alike: UInt32
    """The drivers from this one up to that index all have the same sensors."""


DRIVER = dtype_of(DriverRow)


class Brain(NamedTuple):
    """A genome, or a whole population of them, with the sensors that feed it."""

    genome: Genome | Genomes
    sensors: tuple[Sensor, ...]


Driver = Brain | str
"""A brain, the name of a script or of a plug-in, or "manual" for a robot that keeps its last motor values."""


class DriverTable(NamedTuple):
    """Drivers in the form that compiled code reads. A bout names each by its index in `drivers`."""

    drivers: Records[DriverRow]
    sensors: Records[Sensor]
    networks: Networks
    slots: int
    """The largest number of node values that any of the drivers needs."""


def driver_count(driver: Driver) -> int:
    return len(driver.genome) if isinstance(driver, Brain) and isinstance(driver.genome, Genomes) else 1


def is_plugin(driver: Driver) -> TypeGuard[str]:
    return isinstance(driver, str) and driver not in (*_BUILT_IN, AGENT)


def sensors_of(driver: Driver, robot: Robot) -> tuple[Sensor, ...]:
    if isinstance(driver, Brain):
        return driver.sensors
    if driver == "braitenberg":
        return paper_sensors(robot.radius)
    return () if driver in SCRIPTS else robot.sensors


def all_sensors(drivers: Sequence[Driver], robots: Sequence[Robot]) -> list[Sensor]:
    """`robots` has the robot of each driver."""
    return [sensor for driver, robot in zip(drivers, robots, strict=True) for sensor in sensors_of(driver, robot)]


def driver_table(drivers: Sequence[Driver], robots: Sequence[Robot]) -> DriverTable:
    """`robots` has the robot of each driver. Raises ValueError if a brain does not fit its robot.

    A `Brain` of many genomes gets one row for each.
    """
    rows, sensors, groups = [], [], []
    first_sensors: dict[tuple[Sensor, ...], int] = {}
    networks = slots = 0
    for driver, robot in zip(drivers, robots, strict=True):
        own = sensors_of(driver, robot)
        first = first_sensors.setdefault(own, len(sensors))
        if first == len(sensors):
            sensors.extend(own)
        if isinstance(driver, Brain):
            groups.append(_fitting_genomes(driver, robot))
            row = np.full(len(groups[-1]), np.array((_NETWORK, 0, first, len(own), 0), DRIVER))
            row["network"] = networks + np.arange(len(row))
            networks += len(row)
        elif driver in _BUILT_IN:
            row = np.array([(_KINDS.index(driver), 0, first, len(own), 0)], DRIVER)
        else:
            row = np.array([(_OUTSIDE, 0, first, len(own), 0)], DRIVER)
            slots = max(slots, len(own) + len(robot.output_names))
        rows.append(row)

    pool = pool_of([group.pool for group in groups])
    sizes = [len(group) for group in groups]
    inputs = np.array([group.shape.inputs for group in groups], np.int64).repeat(sizes)
    recurrent = np.array([group.shape.recurrent for group in groups], np.bool_).repeat(sizes)
    slots = int(np.diff(pool.node_starts).max(initial=max(slots, *map(len, first_sensors))))
    records = np.concatenate(rows, dtype=DRIVER)
    ends = np.flatnonzero(np.diff(records["first_sensor"], append=-1) | np.diff(records["sensors"], append=-1))
    records["last_alike"] = ends[ends.searchsorted(np.arange(len(records)))]
    return DriverTable(records, sensor_records(tuple(sensors)), build_networks(pool, inputs, recurrent), slots)


def _fitting_genomes(brain: Brain, robot: Robot) -> Genomes:
    inputs, outputs, _ = brain.genome.shape
    if inputs != len(brain.sensors):
        raise ValueError(
            f"the network has {inputs} inputs for {len(brain.sensors)} sensors, but needs one input for each"
        )
    if outputs != len(robot.output_names):
        raise ValueError(
            f"the network has {outputs} outputs, but a robot with {robot.drive} takes {len(robot.output_names)}"
        )
    return brain.genome if isinstance(brain.genome, Genomes) else Genomes.of([brain.genome])


@hot
def sense(table: DriverTable, scene: Scene, parts: Parts | None, seat: int, values: Array, wanted: Mask) -> None:
    """Read one seat's sensors into `values`, in the `wanted` lanes. Lanes with the same sensors are read together."""
    robot = scene.bodies[seat]
    waiting = pick(wanted, quad(robot.driver), math.inf)
    if parts is not None:
        update(robot.strongest, wanted, 0.0)
    while any_of(waiting < math.inf):
        driver = table.drivers[int(least(waiting))]
        lanes = waiting <= float(driver.last_alike)
        for index in range(driver.sensors):
            sensor = table.sensors[driver.first_sensor + index]
            reading = read_sensor(sensor, scene, parts, seat, lanes, quad(values[index]))
            update(values[index], lanes, reading)
            if parts is not None and sensor.kind == "range":
                update(robot.strongest, lanes, greater(reading, quad(robot.strongest)))
        waiting = pick(lanes, math.inf, waiting)


@hot
def decide(table: DriverTable, scene: Scene, seat: int, values: Array, held: Mask) -> None:
    """Let the drivers of one seat set their motors. SIMD lanes that have the same driver are computed together."""
    robot = scene.bodies[seat]
    waiting = pick(is_set(robot.active), quad(robot.driver), math.inf)
    while any_of(waiting < math.inf):
        position = least(waiting)
        driver, lanes = table.drivers[int(position)], waiting == position
        if driver.kind != _MANUAL:
            advance, turn = _motion(table, driver, scene, seat, values, lanes)
            update(robot.advance, lanes & ~held, advance)
            update(robot.turn, lanes & ~held, turn)
        waiting = pick(lanes, math.inf, waiting)


@hot
def _motion(
    table: DriverTable, driver: DriverRow, scene: Scene, seat: int, values: Array, lanes: Mask
) -> tuple[Quad, Quad]:
    if driver.kind == _NETWORK:
        forward_pass(table.networks, driver.network, values, lanes)
    # Python has put the outputs of a plug-in or an agent where a network would.
    if driver.kind == _NETWORK or driver.kind == _OUTSIDE:
        advance, turn = quad(scene.bodies[seat].advance), quad(scene.bodies[seat].turn)
        return motion_from(scene.body, values[driver.sensors :], advance, turn, scene.rules.tick)
    if driver.kind == _BRAITENBERG:
        advance, turn = braitenberg(values, scene)
    else:
        advance, turn = scripted(scene, seat, driver.kind != _FORAGER, lanes)
    return possible_motion(scene.body, advance, turn)


@hot
def record_activity(table: DriverTable, robot: BodyLanes, values: Array, activity: Records[Activity]) -> None:
    for lane in range(LANES):
        if robot.active[lane]:
            network = table.networks.headers[table.drivers[int(robot.driver[lane])].network]
            for slot in range(network.slots):
                add_value(activity_of(network, slot, activity), values[slot, lane])
