"""A robot's state during a bout, and the world as a robot perceives it."""

from collections import defaultdict
from enum import IntEnum
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from ..arenas import Rules
from ..arenas.plan import Item
from ..neat.jit.compile import Array, Records, hot
from ..neat.jit.random import Stream
from ..neat.jit.records import Address, Int32, Real, Record, Whole, dtype_of
from ..neat.jit.simd import PerLane, Quad, clipped, greater, quad, store
from .body import Body
from .geometry.walls import Walls
from .lights import LightLanes


class Status(IntEnum):
    """Whether a robot can still move. If not, it has stalled against something, spent all its energy, finished at a
    goal or on its last lap, or driven into a hazard.
    """

    ACTIVE = 0
    STALLED = 1
    SPENT = 2
    FINISHED = 3
    IN_HAZARD = 4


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
    success: Real
    avoidance: Real
    roaming: Real
    checkpoints: Real
    lap_progress: Real
    delivered: Real
    puck_progress: Real
    evasion: Real
    pursuit: Real
    poison: Real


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
    """The gap from its edge to the nearest solid thing."""
    checkpoints: Whole
    """How many it has passed."""
    outcome: Outcome[Whole, Real]
    noise: Noise
    """The random stream for its sensors' noise."""
    driver: Whole
    """An index into the `DriverTable`."""
    stalling: Flag
    active: Flag
    """Its status is ACTIVE, and its bout is not over."""


class BodyLanes(RobotState[PerLane[float], PerLane[float], PerLane[float], PerLane[Stream]]):
    """One seat's robot, or one puck, in each SIMD lane. Counts and flags are floats too, so that they load as quads."""

    radius: PerLane[float]
    """The distance from its centre to its furthest point. It is NaN while it is not solid, which fails every test."""
    moved_x: PerLane[float]
    """How far it moved in the last step of pymunk."""
    moved_y: PerLane[float]
    push: PerLane[float]
    """What the motors give, after any noise or hold, of the `advance` that they ask for. `spin` is that of `turn`."""
    spin: PerLane[float]
    has_eaten: PerLane[float]
    """Whether it has eaten a light in this tick."""
    meal: PerLane[float]
    """The light that it would eat in this step, or NaN. `meal_squared` is that light's squared distance."""
    meal_squared: PerLane[float]
    near: PerLane[float]
    """Whether this step could carry it into something. If so, the next four fields are in use."""
    vx: PerLane[float]
    vy: PerLane[float]
    turning: PerLane[float]
    """A polygon's radians per second."""
    share: PerLane[float]
    """The share of that velocity which the other bodies leave room for."""
    at_wall: PerLane[float]
    """Whether pymunk may need to know of a wall for it in the next step."""
    dropped: PerLane[float]
    """1 or -1 if its last move, forwards or backwards, was dropped at a wall."""
    strongest: PerLane[float]
    """The highest reading of its range finders."""
    finish: PerLane[float]
    """0 until it reaches a goal or ends its laps, and then 1 more than the ticks that were left."""
    avoided: PerLane[float]
    """The sums behind the measures `avoidance` and `roaming`."""
    roamed: PerLane[float]
    first_distance: PerLane[float]
    """From its start to the first checkpoint, or for a puck to a depot."""
    delivered: PerLane[float]
    first_corner: PerLane[float]
    corners: PerLane[float]
    """0 for a disc."""
    extras: Extras[PerLane[float]]
    body: PerLane[Address]
    """The address of its pymunk body. This field comes last, since all others are set to 0 for a new bout."""


OUTCOME = dtype_of(Outcome[Int32, float])
EXTRAS = dtype_of(Extras[float])
ROBOT = dtype_of(RobotState[Int32, float, bool, Stream])
BODIES = dtype_of(BodyLanes)


def one_lane(robots: Records[BodyLanes], lane: int) -> Array:
    """A view of one lane, which can be assigned to and from an array of `ROBOT`."""
    return np.asarray(robots).view(_places_in_lane(BODIES, ROBOT, lane))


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


class LaneCopy:
    """`robots` is a copy of one lane as an array of `ROBOT`. Assigning `one_lane` to it would take far longer."""

    def __init__(self, bodies: Records[BodyLanes], lane: int) -> None:
        self.robots = np.zeros(len(bodies), ROBOT)
        wide, places = np.asarray(bodies), defaultdict[Any, list[tuple[int, int]]](list)
        pairs = zip(_numbers_in(_places_in_lane(BODIES, ROBOT, lane)), _numbers_in(ROBOT), strict=True)
        for (old, source), (new, target) in pairs:
            places[old, new] += [
                ((source + at * BODIES.itemsize) // old.itemsize, (target + at * ROBOT.itemsize) // new.itemsize)
                for at in range(len(bodies))
            ]
        self._copies = [
            (wide.view(old), self.robots.view(new), *np.transpose(each).copy()) for (old, new), each in places.items()
        ]

    def refresh(self) -> None:
        for old, new, sources, targets in self._copies:
            new[targets] = old[sources]


def _numbers_in(dtype: np.dtype[Any], start: int = 0) -> list[tuple[np.dtype[Any], int]]:
    """The type and the offset of each number in a record."""
    if dtype.fields is None:
        return [(dtype, start)]
    return [number for field, offset, *_ in dtype.fields.values() for number in _numbers_in(field, start + offset)]


@hot
def offset_from_move(robot: BodyLanes, dx: Quad, dy: Quad) -> tuple[Quad, Quad, Quad]:
    """The vector to a point, which is (dx, dy) from the robot, from the nearest place on the robot's last move.

    The third result says where that place is, from -1 at the start of the move to 0 at its end.
    """
    moved_x, moved_y = quad(robot.moved_x), quad(robot.moved_y)
    back = clipped((dx * moved_x + dy * moved_y) / (moved_x * moved_x + moved_y * moved_y + 1e-300), -1.0, 0.0)
    return dx - back * moved_x, dy - back * moved_y, back


@hot
def complete_outcome(robot: BodyLanes, tick: float) -> None:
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


class PlacedItem(Item):
    """A zone, a scattered obstacle or a puck, at its place at the start of a bout."""

    cos: float
    sin: float
    moment: float
    """A puck's moment of inertia."""
    number: int
    """Its index in `Plan.items`."""


class ItemRows(Record):
    """The rows of a bout's items hold the zones, then the checkpoints in order, then the obstacles, then the pucks."""

    first_checkpoint: int
    first_obstacle: int
    first_puck: int
    end: int


class Parts(NamedTuple):
    """What a world has beyond a few walls, plain lights and two robots.

    A task that needs none of it passes None instead. numba then drops each branch `if parts is not None` before it
    compiles, provided that `parts` is an argument of the function.
    """

    rows: Records[ItemRows]
    """One record for each lane."""
    items: Records[PlacedItem]
    """Of shape (lanes, items)."""
    points: Array
    """The corners of all polygons."""
    strips: Array
    """The grid of the bodies, which `agents.neighbours` explains."""
    found: Array
    """The indices of the bodies that the last search of that grid found."""
    strips_per_metre: float
    largest: float
    """The radius of the largest body."""


class Scene(NamedTuple):
    """What one seat's sensors and scripts can see of four bouts, one in each SIMD lane."""

    walls: Walls
    body: Body
    """The settings of this seat's body."""
    rules: Rules
    bodies: Records[BodyLanes]
    """The robots of the first side, then those of the second, then the pucks."""
    first_rival: int
    """The first seat of the second side."""
    seats: int
    lights: Records[LightLanes]
