"""Continuous collision detection: cutting a step short where it would carry a disc into something.

pymunk notices a contact only once two shapes overlap, and by then a whole step may have gone half a radius too far. So
a body stops for the rest of the step just inside whatever it meets. From the next step on, pymunk knows of the contact
and lets the body slide or push.
"""

import math

from ...agents.geometry.capsules import offset_from, ray_to_disc, ray_to_wall
from ...agents.geometry.walls import Walls, gather_near, gathered, size_of
from ...neat.jit.compile import hot
from ...neat.jit.simd import Mask, Quad, any_of, filled, greater, lesser, pick, root

NEW_OVERLAP = 0.004
"""How much deeper one step may sink a body into something, as a share of its radius."""
MAX_OVERLAP = 0.01
"""No step goes deeper than this, even where pymunk's solver fails to hold a body, as in a sharp corner."""


@hot
def _least_distance(distance: Quad, touching: Quad, give: Quad) -> Quad:
    """How near a step may bring two things that are `distance` apart, and that touch when they are `touching` apart.

    `give` is the radius that the overlaps are shares of.
    """
    return greater(lesser(distance, touching) - NEW_OVERLAP * give, touching - MAX_OVERLAP * give)


@hot
def share_clear_of_walls(
    walls: Walls, radius: Quad, give: Quad, x: Quad, y: Quad, dx: Quad, dy: Quad, lanes: Mask
) -> Quad:
    """The share, from 0 to 1, of the move (dx, dy) that a disc at (x, y) can make."""
    width, height = size_of(walls)
    share = lesser(_share_inside(x, dx, width - x, radius, give), _share_inside(y, dy, height - y, radius, give))
    length = root(dx * dx + dy * dy) + 1e-300
    cos, sin = dx / length, dy / length
    for at in range(gather_near(walls, x, y, radius + length, lanes)):
        wall = gathered(walls, at)
        (away_x, away_y), touching = offset_from(wall, x, y), radius + wall.radius
        squared, farthest = away_x * away_x + away_y * away_y, touching + length
        # A straight move that begins by leaving a wall never comes nearer to it.
        approaching = (squared < farthest * farthest) & (away_x * dx + away_y * dy < 0.0)
        if any_of(approaching):
            run = ray_to_wall(wall, _least_distance(root(squared), touching, give), x, y, cos, sin)
            share = lesser(pick(approaching, run / length, 1.0), share)
    return share


@hot
def _share_inside(to_low: Quad, move: Quad, to_high: Quad, radius: Quad, give: Quad) -> Quad:
    """The same for the two outer walls on one axis, which are at these distances."""
    distance = pick(move > 0.0, to_high, to_low)
    room = greater(distance - _least_distance(distance, radius, give), 0.0)
    return pick(abs(move) > room, room / abs(move), filled(1.0))


@hot
def least_between(radius: Quad, other_radius: Quad, x: Quad, y: Quad) -> Quad:
    """How near a step may bring the centres of two discs, of which the second is at (x, y) from the first."""
    return _least_distance(root(x * x + y * y), radius + other_radius, lesser(radius, other_radius))


@hot
def share_clear_of_disc(least: Quad, x: Quad, y: Quad, dx: Quad, dy: Quad) -> Quad:
    """The share of the move (dx, dy) that keeps a point `least` away from another, which is at (x, y) from it."""
    length = root(dx * dx + dy * dy) + 1e-300
    run = ray_to_disc(x, y, least, dx / length, dy / length)
    return lesser(pick(x * dx + y * dy > 0.0, run, math.inf) / length, 1.0)
