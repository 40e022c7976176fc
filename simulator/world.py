"""A real pymunk space for a scenario, with the state of the bout that is being played in it."""

from functools import cache
from typing import NamedTuple, NoReturn

import numpy as np
import pymunk

from ..agents.body import Body
from ..agents.geometry import Walls
from ..agents.lights import LIGHT, LightLanes, packed
from ..agents.state import ROBOTS, RobotLanes
from ..arenas import Arena, Rules
from ..neat.jit.compile import Array, Records
from ..neat.jit.random import Stream
from ..neat.jit.records import Record, UInt32, as_records, dtype_of
from ..neat.jit.simd import LANES, PerLane
from .chipmunk import BODY, HANDLES, Handles, addresses
from .collisions import SLOP
from .regions import Region, free_region
from .scenario import Scenario

MASS = 1.0


class Progress(Record):
    """How far the bout in each SIMD lane has come."""

    tick: PerLane[float]
    lights: PerLane[float]
    """How many lights are left."""
    running: PerLane[float]
    moved: PerLane[float]
    """Whether the robots were placed anew, and their pymunk bodies have yet to be moved there."""
    bout: PerLane[UInt32]
    """Its row in the `BoutBatch`."""
    begun: int
    """How many of this thread's bouts have been started."""
    first_seat: PerLane[int]
    """The seat that pymunk's first body belongs to."""
    layout: Stream
    """The random stream of the bout that is being set up."""


class CompiledScenario(NamedTuple):
    """A `Scenario` in the form that compiled code reads."""

    walls: Walls
    arena: Arena
    body: Body
    rules: Rules
    fixed_lights: Array
    fixed_starts: Array
    region: Region
    substeps: int
    step: float
    """Seconds in one step of pymunk."""
    top_force: float
    """The force that brings a body to its top speed in one step."""


class Lanes(NamedTuple):
    """All that changes in the four bouts that one thread plays side by side."""

    progress: Progress
    robots: Records[RobotLanes]
    """One record for each seat."""
    lights: Records[LightLanes]
    handles: Records[Handles]
    """Of shape (lanes, seats)."""
    body_layout: Array


def compile_scenario(scenario: Scenario, seats: int) -> CompiledScenario:
    arena = scenario.arena
    return CompiledScenario(
        scenario.walls,
        as_records(arena)[0],
        as_records(scenario.robot)[0],
        as_records(scenario.rules)[0],
        np.array(arena.lights.positions or (), np.float64).reshape(-1, 2),
        np.array(arena.starts.poses, np.float64).reshape(-1, 3),
        free_region(arena, scenario.robot.radius, seats),
        scenario.substeps,
        scenario.rules.tick / scenario.substeps,
        MASS * scenario.robot.speed / (scenario.rules.tick / scenario.substeps),
    )


class World:
    """Owns the pymunk spaces whose addresses `lanes` holds, so it must outlive every use of them."""

    def __init__(self, scenario: Scenario, seats: int, lanes: int = LANES) -> None:
        # The tick reads and pushes bodies in every lane, so unused lanes share a space that is never stepped.
        self._spaces = [build_space(scenario, seats) for _ in range(lanes)]
        self._spaces += [_spare_space(seats)] * (LANES - lanes)
        handles = np.array([[addresses(space, disc) for disc in discs] for space, discs in self._spaces], HANDLES)
        lights = packed(np.zeros(0, LIGHT), scenario.arena.lights.total)
        self.lanes = Lanes(
            np.zeros(1, dtype_of(Progress))[0], np.zeros(seats, ROBOTS), lights, handles, np.zeros(0, BODY)
        )
        self.lanes.robots["body"] = handles["body"].T

    def __reduce__(self) -> NoReturn:
        raise TypeError("a World cannot be copied, since the copy would hold the addresses of the original's bodies")


@cache
def _spare_space(seats: int) -> tuple[pymunk.Space, list[pymunk.Circle]]:
    return build_space(Scenario(), seats)


def build_space(scenario: Scenario, seats: int) -> tuple[pymunk.Space, list[pymunk.Circle]]:
    """Frictionless walls, and a disc for each robot."""
    radius = scenario.robot.radius
    space = pymunk.Space()
    space.collision_slop = SLOP * radius
    # An overlap is undone in one step, whatever the length of a tick.
    space.collision_bias = 0
    # Wheels do not coast: a body moves only as fast as the force of the present step drives it.
    space.damping = 0
    # A disc has few contacts, and they settle in fewer rounds than a stack of boxes would.
    space.iterations = 4
    space.add(*_wall_shapes(space.static_body, scenario.arena, 2 * radius))
    bodies = [pymunk.Body(MASS, moment=1) for _ in range(seats)]
    discs = [pymunk.Circle(body, radius) for body in bodies]
    space.add(*bodies, *discs)
    return space, discs


def _wall_shapes(ground: pymunk.Body, arena: Arena, depth: float) -> list[pymunk.Segment]:
    """The outer walls are thick, and stand outside so that their faces are the arena's edges."""
    right, top = arena.size[0] + depth, arena.size[1] + depth
    corners = [(-depth, -depth), (right, -depth), (right, top), (-depth, top)]
    outer = [pymunk.Segment(ground, corners[side - 1], corners[side], depth) for side in range(4)]
    return outer + [pymunk.Segment(ground, wall[:2], wall[2:], arena.wall_thickness / 2) for wall in arena.walls]
