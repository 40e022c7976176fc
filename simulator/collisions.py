"""Continuous collision detection: cutting a step short where it would carry a robot into something.

pymunk notices a contact only once two shapes overlap, and by then a whole step may have gone half a radius too far. So
a robot stops for the rest of the step just inside whatever it meets. From the next step on, pymunk knows of the contact
and lets the robot slide or push.
"""

import math

from ..agents.geometry import Walls, offset_from, ray_to_disc, ray_to_wall
from ..neat.jit.compile import hot
from ..neat.jit.simd import Quad, any_of, filled, greater, lesser, pick, root

NEW_OVERLAP = 0.004
"""How much deeper one step may sink a robot into something, as a share of its radius."""
SLOP = 0.005
"""pymunk pushes a robot back out to this overlap. Its default suits pixels."""
MAX_OVERLAP = 0.01
"""No step goes deeper than this, even where pymunk's solver fails to hold a robot, as in a sharp corner."""


@hot
def _least_distance(distance: Quad, touching: float, radius: float) -> Quad:
    """How near a step may bring two things that are `distance` apart, and that touch when they are `touching` apart."""
    return greater(lesser(distance, touching) - NEW_OVERLAP * radius, touching - MAX_OVERLAP * radius)


@hot
def share_clear_of_walls(walls: Walls, radius: float, x: Quad, y: Quad, dx: Quad, dy: Quad) -> Quad:
    """The share, from 0 to 1, of the move (dx, dy) that a robot at (x, y) can make."""
    share = lesser(_share_inside(x, dx, walls.width, radius), _share_inside(y, dy, walls.height, radius))
    length = root(dx * dx + dy * dy) + 1e-300
    cos, sin, touching = dx / length, dy / length, radius + walls.radius
    farthest = touching + length
    for wall in walls.inner:
        away_x, away_y = offset_from(wall, x, y)
        squared = away_x * away_x + away_y * away_y
        # A straight move that begins by leaving a wall never comes nearer to it.
        approaching = (squared < farthest * farthest) & (away_x * dx + away_y * dy < 0.0)
        if any_of(approaching):
            run = ray_to_wall(wall, _least_distance(root(squared), touching, radius), x, y, cos, sin)
            share = lesser(pick(approaching, run / length, 1.0), share)
    return share


@hot
def _share_inside(place: Quad, move: Quad, size: float, radius: float) -> Quad:
    """The same for the two outer walls at 0 and `size` on one axis."""
    distance = pick(move > 0.0, size - place, place)
    room = greater(distance - _least_distance(distance, radius, radius), 0.0)
    return pick(abs(move) > room, room / abs(move), filled(1.0))


@hot
def share_clear_of_robot(radius: float, x: Quad, y: Quad, dx: Quad, dy: Quad) -> Quad:
    """The same for two robots: the second is at (x, y) from the first, and the first gains (dx, dy) on it."""
    length = root(dx * dx + dy * dy) + 1e-300
    run = ray_to_disc(x, y, _least_distance(root(x * x + y * y), 2 * radius, radius), dx / length, dy / length)
    return lesser(pick(x * dx + y * dy > 0.0, run, math.inf) / length, 1.0)
