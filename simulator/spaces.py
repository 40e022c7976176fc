"""Building the pymunk space of one bout."""

from typing import NamedTuple

import pymunk

from ..arenas import Arena
from ..arenas.plan import Role, plan_of
from .scenario import Scenario

MASS = 1.0
"""A robot's."""
SLOP = 0.005
"""pymunk pushes a body back out to this overlap, as a share of the smallest radius. Its default suits pixels."""
FEW_WALLS = 24
OUTER_WALLS = 4


class BoutSpace(NamedTuple):
    space: pymunk.Space
    discs: list[pymunk.Circle]
    """A shape for each robot and then each puck. Only those of the robots are in the space as yet."""
    polygons: list[pymunk.Poly]
    """Another shape for each puck, in case it has corners in a bout's arena."""
    pool: list[pymunk.Segment]
    """The shapes that `physics.wall_pool` moves about. They are not in the space as yet."""


def has_few_walls(arena: Arena) -> bool:
    """Whether every bout has the same few walls, and no other obstacle."""
    first, *others = arena.layouts
    return not others and len(first.walls) <= FEW_WALLS and not first.obstacles and first.map is None


def most_pucks(arena: Arena) -> int:
    return max(int((plan_of(layout).items["role"] == Role.PUCK).sum()) for layout in arena.layouts)


def pool_size(arena: Arena, bodies: int) -> int:
    """Enough for the outer walls, and for all walls that the bodies touch at once."""
    return 0 if has_few_walls(arena) else OUTER_WALLS + 12 + 4 * bodies


def build_space(scenario: Scenario, seats: int, pucks: int = 0, pool: int = 0) -> BoutSpace:
    """Frictionless walls, and a body for each robot and puck. With a `pool`, the arena's own walls are left out."""
    radius = scenario.robot.radius
    space = pymunk.Space()
    space.collision_slop = SLOP * scenario.smallest_radius
    # An overlap is undone in one step, whatever the length of a tick.
    space.collision_bias = 0
    # Wheels do not coast: a body moves only as fast as the force of the present step drives it.
    space.damping = 0
    # Two discs have few contacts, and they settle in fewer rounds than a chain of bodies does.
    space.iterations = 4 if seats <= 2 and not pucks else 10
    if not pool:
        space.add(*_wall_shapes(space.static_body, scenario.arena.layouts[0], 2 * radius))
    bodies = [pymunk.Body(MASS, moment=1) for _ in range(seats + pucks)]
    discs = [pymunk.Circle(body, radius) for body in bodies]
    space.add(*bodies, *discs[:seats])
    polygons = [pymunk.Poly.create_box(body) for body in bodies[seats:]]
    return BoutSpace(
        space, discs, polygons, [pymunk.Segment(space.static_body, (0, 0), (1, 0), 0) for _ in range(pool)]
    )


def _wall_shapes(ground: pymunk.Body, arena: Arena, depth: float) -> list[pymunk.Segment]:
    """The outer walls are thick, and stand outside so that their faces are the arena's edges."""
    right, top = arena.size[0] + depth, arena.size[1] + depth
    corners = [(-depth, -depth), (right, -depth), (right, top), (-depth, top)]
    outer = [pymunk.Segment(ground, corners[side - 1], corners[side], depth) for side in range(OUTER_WALLS)]
    return outer + [pymunk.Segment(ground, wall[:2], wall[2:], arena.wall_thickness / 2) for wall in arena.walls]
