"""Real pymunk spaces for a scenario, with the state of the bouts that are being played in them."""

from functools import cache
from typing import Any, NamedTuple, NoReturn

import numpy as np
import pymunk

from ..agents.body import Body
from ..agents.geometry import Walls
from ..agents.lights import LIGHT, LightLanes, packed
from ..agents.state import ROBOTS, RobotLanes
from ..arenas import Arena, Rules
from ..neat.jit.compile import Array, Records, hot_view
from ..neat.jit.random import Stream
from ..neat.jit.records import Record, UInt32, as_records, dtype_of
from ..neat.jit.simd import LANES, PerLane
from .chipmunk import BODY, HANDLES, Handles, addresses
from .collisions import SLOP
from .measures import Measures, Tracking, tracking_of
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
    unobserved: PerLane[float]
    """Whether the sensors have yet to be read at the robots' present places."""
    due: PerLane[float]
    """Whether `bout` has been given to this lane, and has yet to be set up."""
    new: PerLane[float]
    """Whether the bout has started since the plug-ins' memories were last cleared."""
    bout: PerLane[UInt32]
    """Its row in the `BoutBatch`."""
    row: int
    """The row of the queue that these lanes take their bouts from."""
    left_in_row: int
    """How many of that row's bouts have not been started."""
    first_seat: PerLane[int]
    """The seat that pymunk's first body belongs to."""
    layout: Stream
    """The random stream of the bout that is being set up."""


class CompiledScenario(NamedTuple):
    """A `Scenario` in the form that compiled code reads."""

    arena: Arena
    body: Body
    rules: Rules
    walls: Walls
    tracking: Tracking
    fixed_lights: Array
    fixed_starts: Array
    region: Region
    substeps: int
    step: float
    """Seconds in one step of pymunk."""
    top_force: float
    """The force that brings a body to its top speed in one step."""


class PackedScenario(NamedTuple):
    """A `CompiledScenario` as Python passes it. A record in an array arrives a microsecond sooner than a bare one."""

    arena: Records[Arena]
    body: Records[Body]
    rules: Records[Rules]
    other_fields: tuple[Any, ...]


@hot_view
def unpacked(scenario: PackedScenario) -> CompiledScenario:
    return CompiledScenario(scenario.arena[0], scenario.body[0], scenario.rules[0], *scenario.other_fields)


class Lanes(NamedTuple):
    """All that changes in a group of four bouts, which are played side by side."""

    progress: Progress
    robots: Records[RobotLanes]
    """One record for each seat."""
    lights: Records[LightLanes]
    handles: Records[Handles]
    """Of shape (lanes, seats)."""
    visited: Array
    """Whether each robot has been in each cell of the floor, in the shape (seats, lanes, cells)."""
    body_layout: Array


class LaneGroups(NamedTuple):
    """Any number of `Lanes`. Their arrays have one more axis in front, for the group."""

    progress: Records[Progress]
    robots: Array
    lights: Array
    handles: Array
    visited: Array
    body_layout: Array
    floats: Array
    """The memory of `robots`, as floats in the shape (groups, fields of all seats, lanes)."""
    floats_before: Array
    """The same before the last tick. It is kept only for plug-ins."""
    rows_taken: Array
    """Its one element is the number of rows of the queue that the groups have taken."""
    active_robots: Array
    """Its one element is the number of robots that were active after the last call of `play`."""


@hot_view
def lanes_of(groups: LaneGroups, at: int) -> Lanes:
    robots, lights, handles = groups.robots[at], groups.lights[at], groups.handles[at]
    return Lanes(groups.progress[at], robots, lights, handles, groups.visited[at], groups.body_layout)


def compile_scenario(scenario: Scenario, seats: int, measures: Measures) -> PackedScenario:
    arena, step = scenario.arena, scenario.rules.tick / scenario.substeps
    other_fields = (
        scenario.walls,
        tracking_of(measures, arena.size, scenario.robot.radius),
        np.array(arena.lights.positions or (), np.float64).reshape(-1, 2),
        np.array(arena.starts.poses, np.float64).reshape(-1, 3),
        free_region(arena, scenario.robot.radius, seats),
        scenario.substeps,
        step,
        MASS * scenario.robot.speed / step,
    )
    return PackedScenario(as_records(arena), as_records(scenario.robot), as_records(scenario.rules), other_fields)


class Worlds:
    """Room for `count` bouts at once.

    It owns the pymunk spaces whose addresses `groups` holds, so it must outlive every use of them.
    """

    def __init__(self, scenario: Scenario, seats: int, measures: Measures, count: int) -> None:
        self.count, self.compiled = count, compile_scenario(scenario, seats, measures)
        # The tick reads and pushes bodies in every lane, so unused lanes share a space that is never stepped.
        self._spaces = [build_space(scenario, seats) for _ in range(count)]
        self._spaces += [_spare_space(seats)] * (-count % LANES)
        handles = np.array([[addresses(space, disc) for disc in discs] for space, discs in self._spaces], HANDLES)
        handles, tracking = handles.reshape(-1, LANES, seats), unpacked(self.compiled).tracking
        robots = np.zeros((len(handles), seats), ROBOTS)
        floats = robots.view(np.float64).reshape(len(handles), -1, LANES)
        self.groups = LaneGroups(
            np.zeros(len(handles), dtype_of(Progress)),
            robots,
            np.tile(packed(np.zeros(0, LIGHT), scenario.arena.lights.total), (len(handles), 1)),
            handles,
            np.zeros((len(handles), seats, LANES, tracking.columns * tracking.rows), np.bool_),
            np.zeros(0, BODY),
            floats,
            floats.copy(),
            np.zeros(1, np.int64),
            np.zeros(1, np.int64),
        )
        self.groups.robots["body"] = handles["body"].swapaxes(1, 2)

    def clear(self) -> None:
        """Drop the bouts of an earlier batch, which an error or an interruption may have left in the lanes."""
        progress = self.groups.progress
        for name in ("running", "moved", "unobserved", "due", "left_in_row"):
            progress[name] = 0
        self.groups.robots["active"] = self.groups.rows_taken[0] = 0

    def __reduce__(self) -> NoReturn:
        raise TypeError("Worlds cannot be copied, since the copy would hold the addresses of the original's bodies")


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
