"""A robot's state during a bout, and the world as a robot perceives it."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..neat.compiling import Record, Records, struct
from ..neat.streams import STREAM
from .geometry import Walls


class Status(IntEnum):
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
    ("distance", np.float64),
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
    ("awake", np.bool_),  # active, in a bout that is not over
)


class Scene(NamedTuple):
    walls: Walls
    body: Record
    """`Robot` settings, which the robots of a bout share."""
    robots: Records
    lights: Records
