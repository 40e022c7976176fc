"""A robot's state during a bout, and the world as a robot perceives it."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ..neat.jit.compile import Record, Records, hot, struct
from ..neat.jit.random import STREAM
from ..neat.jit.simd import FOUR_FLOATS, LANES
from .geometry import Walls


class Status(IntEnum):
    """Whether a robot can still move. If not, it has either stalled against something or spent all its energy."""

    ACTIVE = 0
    STALLED = 1
    SPENT = 2


OUTCOME = struct(
    ("lights", np.int32),
    ("ticks", np.int32),  # while it was active
    ("status", np.int32),
    ("result", np.int32),  # 1 for a win, 0 for a draw or alone, -1 for a loss
    ("spinning", np.int32),  # ticks in which it turned more than it advanced
    ("idle", np.int32),  # ticks in which it hardly moved
    ("stalls", np.int32),
    ("forced_stalls", np.int32),  # times that the other robot stalled against it
    ("energy", np.float64),
    ("distance", np.float64),  # the ground that it covered
)
"""What a robot has done so far."""

ROBOT = struct(
    ("x", np.float64),
    ("y", np.float64),
    ("heading", np.float64),  # radians, anticlockwise from the x axis
    ("cos", np.float64),
    ("sin", np.float64),
    ("advance", np.float64),  # what the motors ask for, as shares of the top speed and turn
    ("turn", np.float64),
    ("clearance", np.float64),  # from its rim to the nearest solid thing
    ("outcome", OUTCOME),
    ("noise", STREAM),
    ("driver", np.uint32),
    ("stalling", np.bool_),
    ("active", np.bool_),  # active, in a bout that is not over
)


def _in_lanes(dtype: np.dtype[Any]) -> list[tuple[Any, ...]]:
    """The same fields, with four floats for each number or flag."""
    wide = {"outcome": (struct(*_in_lanes(OUTCOME)),), "noise": (STREAM, (LANES,))} if dtype == ROBOT else {}
    return [(name, *wide.get(name, FOUR_FLOATS)) for name in dtype.names or ()]


ROBOTS = struct(
    *_in_lanes(ROBOT),
    ("moved_x", *FOUR_FLOATS),  # in the last step of pymunk
    ("moved_y", *FOUR_FLOATS),
    ("has_eaten", *FOUR_FLOATS),  # it has eaten in this tick
    ("body", np.intp, (LANES,)),  # the address of its pymunk body
)
"""One seat's robots in four lanes, as the tick holds them."""


def first_lane(robots: Records) -> Records:
    """A view of `ROBOTS` that can be assigned to and from an array of `ROBOT`."""
    return robots.view(_first_places(ROBOTS, ROBOT))


def _first_places(wide: np.dtype[Any], narrow: np.dtype[Any]) -> np.dtype[Any]:
    if narrow.names is None:
        return wide.base
    fields: Any = wide.fields
    places = {name: (_first_places(wide[name].base, narrow[name]), fields[name][1]) for name in narrow.names}
    formats, offsets = zip(*places.values(), strict=True)
    return np.dtype({"names": list(places), "formats": formats, "offsets": offsets, "itemsize": wide.itemsize})


@hot
def copy_outcome(four: Record, lane: int, one: Record) -> None:
    one.lights, one.ticks = four.lights[lane], four.ticks[lane]
    one.status, one.result = four.status[lane], four.result[lane]
    one.spinning, one.idle = four.spinning[lane], four.idle[lane]
    one.stalls, one.forced_stalls = four.stalls[lane], four.forced_stalls[lane]
    one.energy, one.distance = four.energy[lane], four.distance[lane]


class Scene(NamedTuple):
    """What sensors and scripts can see of four bouts, one in each SIMD lane."""

    walls: Walls
    body: Record
    """The settings of the body, which all robots share."""
    robots: Records
    """One record for each seat."""
    lights: Records
    tick: float
    """The length of a tick, in seconds."""
