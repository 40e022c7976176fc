"""A robot's state during a bout, and the world as a robot perceives it."""

from enum import IntEnum
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from ..neat.jit.compile import Array, Records, hot
from ..neat.jit.random import Stream
from ..neat.jit.records import Address, Int32, Real, Record, Whole, dtype_of
from ..neat.jit.simd import PerLane, Quad, clipped, greater, quad, store
from .body import Body
from .geometry import Walls
from .lights import LightLanes


class Status(IntEnum):
    """Whether a robot can still move. If not, it has either stalled against something or spent all its energy."""

    ACTIVE = 0
    STALLED = 1
    SPENT = 2


Flag = TypeVar("Flag")
Noise = TypeVar("Noise")


class Outcome(Record, Generic[Whole, Real]):
    """What a robot has done so far in a bout. `simulator.Results.own` explains the fields."""

    lights: Whole
    ticks: Whole
    status: Whole
    result: Whole
    spinning: Whole
    idle: Whole
    stalls: Whole
    forced_stalls: Whole
    energy: Real
    distance: Real
    x: Real
    y: Real
    heading: Real
    speed: Real
    collisions: Whole


class Extras(Record, Generic[Real]):
    """The measures that are taken only on request. `simulator.Measures` explains them."""

    goal_distance: Real
    goal_time: Real
    goal_reached: Real
    area: Real


class RobotState(Record, Generic[Whole, Real, Flag, Noise]):
    x: Real
    y: Real
    heading: Real
    """In radians, anticlockwise from the x axis. `cos` and `sin` are those of this angle."""
    cos: Real
    sin: Real
    advance: Real
    """What the motors ask for, as a fraction of the top speed. `turn` is the same for the top rate of turning."""
    turn: Real
    clearance: Real
    """The gap from its edge to the nearest wall or robot."""
    outcome: Outcome[Whole, Real]
    noise: Noise
    """The random stream for its sensors' noise."""
    driver: Whole
    """An index into the `DriverTable`."""
    stalling: Flag
    active: Flag
    """Its status is ACTIVE, and its bout is not over."""


class RobotLanes(RobotState[PerLane[float], PerLane[float], PerLane[float], PerLane[Stream]]):
    """One seat's robot in each SIMD lane. Counts and flags are floats too, so that they load as quads."""

    moved_x: PerLane[float]
    """How far it moved in the last step of pymunk."""
    moved_y: PerLane[float]
    has_eaten: PerLane[float]
    """Whether it has eaten a light in this tick."""
    body: PerLane[Address]
    """The address of its pymunk body."""
    extras: Extras[PerLane[float]]


OUTCOME = dtype_of(Outcome[Int32, float])
EXTRAS = dtype_of(Extras[float])
ROBOT = dtype_of(RobotState[Int32, float, bool, Stream])
ROBOTS = dtype_of(RobotLanes)


def one_lane(robots: Records[RobotLanes], lane: int) -> Array:
    """A view of one lane, which can be assigned to and from an array of `ROBOT`."""
    return np.asarray(robots).view(_places_in_lane(ROBOTS, ROBOT, lane))


@cache
def _places_in_lane(wide: np.dtype[Any], narrow: np.dtype[Any], lane: int) -> np.dtype[Any]:
    fields: Any = wide.fields
    places = {}
    for name in narrow.names or ():
        field, offset = fields[name]
        if field.shape:
            places[name] = field.base, offset + lane * field.base.itemsize
        else:
            places[name] = _places_in_lane(field, narrow[name], lane), offset
    formats, offsets = zip(*places.values(), strict=True)
    return np.dtype({"names": list(places), "formats": formats, "offsets": offsets, "itemsize": wide.itemsize})


@hot
def offset_from_move(robot: RobotLanes, dx: Quad, dy: Quad) -> tuple[Quad, Quad, Quad]:
    """The vector to a point, which is (dx, dy) from the robot, from the nearest place on the robot's last move.

    The third result says where that place is, from -1 at the start of the move to 0 at its end.
    """
    moved_x, moved_y = quad(robot.moved_x), quad(robot.moved_y)
    back = clipped((dx * moved_x + dy * moved_y) / (moved_x * moved_x + moved_y * moved_y + 1e-300), -1.0, 0.0)
    return dx - back * moved_x, dy - back * moved_y, back


@hot
def complete_outcome(robot: RobotLanes, tick: float) -> None:
    """Fill in the fields of the outcome that follow from others, and so need no work in every tick."""
    outcome = robot.outcome
    store(outcome.x, quad(robot.x))
    store(outcome.y, quad(robot.y))
    store(outcome.heading, quad(robot.heading))
    store(outcome.speed, quad(outcome.distance) / (greater(quad(outcome.ticks), 1.0) * tick))
    store(outcome.collisions, quad(outcome.stalls) + quad(outcome.forced_stalls))


@hot
def copy_outcome(four: Outcome[PerLane[float], PerLane[float]], lane: int, one: Outcome[float, float]) -> None:
    """Copy one lane into a record of `OUTCOME`, which stores the counts as integers."""
    one.lights, one.ticks = four.lights[lane], four.ticks[lane]
    one.status, one.result = four.status[lane], four.result[lane]
    one.spinning, one.idle = four.spinning[lane], four.idle[lane]
    one.stalls, one.forced_stalls = four.stalls[lane], four.forced_stalls[lane]
    one.energy, one.distance = four.energy[lane], four.distance[lane]
    one.x, one.y, one.heading = four.x[lane], four.y[lane], four.heading[lane]
    one.speed, one.collisions = four.speed[lane], four.collisions[lane]


class Scene(NamedTuple):
    """What sensors and scripts can see of four bouts, one in each SIMD lane."""

    walls: Walls
    body: Body
    """The settings of the body, which all robots share."""
    robots: Records[RobotLanes]
    """One record for each seat."""
    lights: Records[LightLanes]
    tick: float
    """The length of a tick, in seconds."""
