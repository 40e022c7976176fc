"""Who sets a robot's motors: a network, a script, or a person."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np

from ..neat import Genome, Genomes
from ..neat.activity import note
from ..neat.compiling import Array, Record, Records, hot, struct
from ..neat.genes import pool_of
from ..neat.network import Networks, activity_of, build_networks, think
from ..neat.quads import filled, least, lesser, pick, with_place
from .robot import Robot, apply_outputs, paper_sensors
from .scripts import braitenberg, forager, hunter
from .sensors import Sensor, read_sensor, sensor_records
from .state import Scene

Script = Literal["braitenberg", "forager", "hunter"]
SCRIPTS: tuple[Script, ...] = get_args(Script)
_KINDS = ("network", *SCRIPTS, "manual")
_NETWORK, _BRAITENBERG, _FORAGER, _HUNTER, _MANUAL = range(len(_KINDS))

DRIVER = struct(("kind", np.uint32), ("network", np.uint32), ("first_sensor", np.uint32), ("sensors", np.uint32))


class Brain(NamedTuple):
    """A genome, or a whole population of them, with the sensors that feed it."""

    genome: Genome | Genomes
    sensors: tuple[Sensor, ...]


Driver = Brain | Script | Literal["manual"]
"""A `manual` robot keeps whatever motor values it was last given."""


class Cast(NamedTuple):
    """Drivers as compiled code sees them. A bout names each by its position in `drivers`."""

    drivers: Records
    sensors: Records
    brains: Networks
    slots: int
    """The most values that any of them needs."""


def driver_count(driver: Driver) -> int:
    return len(driver.genome) if isinstance(driver, Brain) and isinstance(driver.genome, Genomes) else 1


def sensors_of(driver: Driver, robot: Robot) -> tuple[Sensor, ...]:
    if isinstance(driver, Brain):
        return driver.sensors
    return {"braitenberg": paper_sensors(robot.radius), "manual": robot.sensors}.get(driver, ())


def cast_of(drivers: Sequence[Driver], robot: Robot) -> Cast:
    """A `Brain` of many genomes takes one position for each. Raises ValueError if a brain does not fit."""
    rows, sensors, groups = [], [], []
    first_sensors: dict[tuple[Sensor, ...], int] = {}
    networks = 0
    for driver in drivers:
        own = sensors_of(driver, robot)
        first = first_sensors.setdefault(own, len(sensors))
        if first == len(sensors):
            sensors.extend(own)
        if isinstance(driver, Brain):
            groups.append(_fitting_genomes(driver, robot))
            row = np.full(len(groups[-1]), np.array((_NETWORK, 0, first, len(own)), DRIVER))
            row["network"] = networks + np.arange(len(row))
            networks += len(row)
        else:
            row = np.array([(_KINDS.index(driver), 0, first, len(own))], DRIVER)
        rows.append(row)

    pool = pool_of([group.pool for group in groups])
    sizes = [len(group) for group in groups]
    inputs = np.array([group.shape.inputs for group in groups], np.int64).repeat(sizes)
    recurrent = np.array([group.shape.recurrent for group in groups], np.bool_).repeat(sizes)
    slots = int(np.diff(pool.node_starts).max(initial=max(map(len, first_sensors))))
    brains = build_networks(pool, inputs, recurrent)
    return Cast(np.concatenate(rows, dtype=DRIVER), sensor_records(sensors), brains, slots)


def _fitting_genomes(brain: Brain, robot: Robot) -> Genomes:
    inputs, outputs, _ = brain.genome.shape
    if inputs != len(brain.sensors):
        raise ValueError(f"the network has {inputs} inputs for {len(brain.sensors)} sensors")
    if outputs != len(robot.output_names):
        raise ValueError(
            f"the network has {outputs} outputs, but a robot with {robot.drive} takes {len(robot.output_names)}"
        )
    return brain.genome if isinstance(brain.genome, Genomes) else Genomes.of([brain.genome])


@hot
def sense(cast: Cast, scene: Scene, seat: int, values: Array, lane: int) -> None:
    driver = cast.drivers[scene.robots[seat].driver]
    for index in range(driver.sensors):
        values[index, lane] = read_sensor(cast.sensors[driver.first_sensor + index], scene, seat)


@hot
def think_in_lanes(cast: Cast, robots: Records, seat: int, values: Array) -> None:
    """Run each network that drives this seat, once for all the lanes where it does. `robots` is (lanes, seats)."""
    waiting = filled(math.nan)
    for lane in range(len(robots)):
        if robots[lane, seat].awake:
            waiting = with_place(waiting, lane, float(robots[lane, seat].driver))
    while True:
        position = least(lesser(waiting, math.inf))
        if position == math.inf:
            return
        driver, its_lanes = cast.drivers[int(position)], waiting <= position
        if driver.kind == _NETWORK:
            think(cast.brains, driver.network, values, pick(its_lanes, 1.0, 0.0))
        waiting = pick(its_lanes, math.nan, waiting)


@hot
def act(cast: Cast, scene: Scene, seat: int, values: Array, lane: int) -> None:
    """Set a robot's motors, from its network's outputs or by its script."""
    robot = scene.robots[seat]
    driver = cast.drivers[robot.driver]
    if driver.kind == _NETWORK:
        apply_outputs(robot, scene.body, values[driver.sensors :, lane])
    elif driver.kind == _BRAITENBERG:
        braitenberg(robot, scene.body, values[:, lane])
    elif driver.kind == _FORAGER:
        forager(robot, scene)
    elif driver.kind == _HUNTER:
        hunter(robot, scene.robots[len(scene.robots) - 1 - seat], scene)


@hot
def note_activity(cast: Cast, robot: Record, values: Array, lane: int, activity: Records) -> None:
    network = cast.brains.networks[cast.drivers[robot.driver].network]
    for slot in range(network.slots):
        # Coarse values add up exactly, so the totals do not depend on the order of the bouts.
        note(activity_of(network, slot, activity), round(min(max(values[slot, lane], -16.0), 16.0) * 256) / 256)
