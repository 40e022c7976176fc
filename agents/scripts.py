"""Scripted drivers, to compare evolved ones with. Each returns the advance and the turn that it wants."""

import math

from ..neat.jit.compile import Array, hot
from ..neat.jit.simd import LANES, Mask, Quad, clipped, filled, lesser, pick, quad, root, with_lane
from .lights import nearest_lights, places_of
from .neighbours import nearest_rival
from .state import BodyLanes, Scene

_GAIN = 6.0
"""How strongly the Braitenberg driver turns towards the brighter side."""


@hot
def braitenberg(readings: Array, scene: Scene) -> tuple[Quad, Quad]:
    """Each light sensor drives the opposite wheel and brakes its own. A wall warning turns it on the spot."""
    lead, wall = _GAIN * (quad(readings[0]) - quad(readings[1])), quad(readings[2]) > 0.0
    left, right = clipped(1.0 - lead, -1.0, 1.0), clipped(1.0 + lead, -1.0, 1.0)
    advance, turn = pick(wall, 0.0, (left + right) / 2.0), pick(wall, 1.0, (right - left) / 2.0)
    # It goes at most one radius between two looks at its warning.
    return advance * min(1.0, scene.body.radius / _top_travel(scene)), turn * _turn_scale(scene)


@hot
def _top_travel(scene: Scene) -> float:
    return scene.body.speed * scene.rules.tick


@hot
def _turn_scale(scene: Scene) -> float:
    """A factor that slows a robot which could turn over half a radian in a tick, and would swing past its goal."""
    return min(1.0, 0.5 / (scene.body.turn * scene.rules.tick))


@hot
def scripted(scene: Scene, seat: int, hunts: bool, lanes: Mask) -> tuple[Quad, Quad]:
    """The forager heads for the nearest light that is food, knowing where it is.

    The hunter heads for the nearest rival instead while that has less energy. In a game of catch, it always does so on
    the side that catches, and always flees on the other.
    """
    robot = scene.bodies[seat]
    x, y = places_of(scene.lights, nearest_lights(scene.lights, quad(robot.x), quad(robot.y), True)[0])
    if hunts:
        rival_x, rival_y, rival_energy = nearest_rival(scene, seat)
        if scene.rules.on_contact == "block" or scene.rules.on_contact == "fight":
            ahead = quad(robot.outcome.energy) > rival_energy
            x, y = pick(ahead, rival_x, x), pick(ahead, rival_y, y)
        elif (seat < scene.first_rival) == (scene.rules.on_contact == "catch"):
            x, y = rival_x, rival_y
        else:
            x, y = 2.0 * quad(robot.x) - rival_x, 2.0 * quad(robot.y) - rival_y
    return _head_for(robot, scene, x, y, lanes)


@hot
def _head_for(robot: BodyLanes, scene: Scene, x: Quad, y: Quad, lanes: Mask) -> tuple[Quad, Quad]:
    """Drive towards (x, y) without passing it within a tick. Where x is NaN, the robot stands still."""
    dx, dy, cos, sin = x - quad(robot.x), y - quad(robot.y), quad(robot.cos), quad(robot.sin)
    left, ahead = dy * cos - dx * sin, dx * cos + dy * sin
    advance = turn = filled(0.0)
    for lane in range(LANES):
        if lanes[lane] and not math.isnan(ahead[lane]):
            bearing = math.atan2(left[lane], ahead[lane])
            advance, turn = with_lane(advance, lane, math.cos(bearing)), with_lane(turn, lane, 2.0 * bearing)
    return advance * lesser(root(dx * dx + dy * dy) / _top_travel(scene), 1.0), turn * _turn_scale(scene)
