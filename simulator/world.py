"""A real pymunk space for a scenario, with the state of the bout that is being played in it."""

from typing import NamedTuple

import numpy as np
import pymunk

from ..agents.geometry import Walls
from ..agents.state import LIGHT, ROBOT
from ..arenas import Arena
from ..neat.compiling import Array, Record, Records, as_record, struct
from ..neat.streams import STREAM
from .chipmunk import BODY, HANDLES, addresses
from .scenario import Scenario

MASS = 1.0
MOMENT = 1.0
SLOP = 0.005
"""The overlap that pymunk leaves alone, as a share of the robot's radius. Its default suits pixels."""

CLOCK = struct(
    ("tick", np.int64),
    ("lights", np.int64),  # how many are left
    ("over", np.bool_),
    ("first_seat", np.int64),  # the seat that pymunk's first body belongs to
    ("layout", STREAM),
)


class Stage(NamedTuple):
    """A scenario as compiled code sees it."""

    walls: Walls
    arena: Record
    body: Record
    rules: Record
    fixed_lights: Array
    fixed_starts: Array
    substeps: int


class State(NamedTuple):
    """All that changes during a bout. One thread owns it."""

    clock: Record
    robots: Records
    lights: Records
    """Those that are left come first."""
    handles: Records
    body_layout: Array


def stage_of(scenario: Scenario) -> Stage:
    arena = scenario.arena
    return Stage(
        scenario.walls,
        as_record(arena),
        as_record(scenario.robot),
        as_record(scenario.rules),
        np.array(arena.lights.positions or (), np.float64).reshape(-1, 2),
        np.array(arena.starts.poses, np.float64).reshape(-1, 3),
        scenario.substeps,
    )


class World:
    """Owns the pymunk objects whose addresses `state` holds, so it must outlive every use of them."""

    def __init__(self, scenario: Scenario, seats: int) -> None:
        self.space, self.discs = build_space(scenario, seats)
        self.state = State(
            np.zeros(1, CLOCK)[0],
            np.zeros(seats, ROBOT),
            np.zeros(scenario.arena.lights.total, LIGHT),
            np.array([addresses(self.space, disc) for disc in self.discs], HANDLES),
            np.zeros(0, BODY),
        )


def build_space(scenario: Scenario, seats: int) -> tuple[pymunk.Space, list[pymunk.Circle]]:
    """Frictionless walls, and a disc for each robot."""
    radius = scenario.robot.radius
    space = pymunk.Space()
    space.collision_slop = SLOP * radius
    # An overlap is undone in one step, whatever the length of a tick.
    space.collision_bias = 0
    space.add(*_wall_shapes(space.static_body, scenario.arena, 2 * radius))
    bodies = [pymunk.Body(MASS, MOMENT) for _ in range(seats)]
    discs = [pymunk.Circle(body, radius) for body in bodies]
    space.add(*bodies, *discs)
    return space, discs


def _wall_shapes(ground: pymunk.Body, arena: Arena, depth: float) -> list[pymunk.Segment]:
    """The outer walls are thick, and stand outside so that their faces are the arena's edges."""
    right, top = arena.size[0] + depth, arena.size[1] + depth
    corners = [(-depth, -depth), (right, -depth), (right, top), (-depth, top)]
    outer = [pymunk.Segment(ground, corners[side - 1], corners[side], depth) for side in range(4)]
    return outer + [pymunk.Segment(ground, wall[:2], wall[2:], arena.wall_thickness / 2) for wall in arena.walls]
