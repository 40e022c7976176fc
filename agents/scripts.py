"""Scripted drivers: yardsticks that never affect selection."""

import math

from ..neat.compiling import Array, Record, hot
from .lights import light_at, nearest_light
from .robot import steer
from .state import Scene

_GAIN = 6.0
"""With a base speed of 1, the best of a grid of 80 settings on light seeking."""


@hot
def braitenberg(robot: Record, body: Record, readings: Array) -> None:
    """Each light sensor drives the opposite wheel and brakes its own. A wall warning turns it on the spot."""
    left_light, right_light, wall = readings[0], readings[1], readings[2]
    if wall:
        steer(robot, body, 0.0, 1.0)
    else:
        lead = _GAIN * (left_light - right_light)
        left, right = min(max(1.0 - lead, -1.0), 1.0), min(max(1.0 + lead, -1.0), 1.0)
        steer(robot, body, (left + right) / 2, (right - left) / 2)


@hot
def forager(robot: Record, scene: Scene) -> None:
    """Head for the nearest light, knowing where it is."""
    index, _ = nearest_light(scene.lights, robot.x, robot.y, math.inf)
    if index >= 0:
        x, y = light_at(scene.lights, index)
        _head_for(robot, scene.body, x, y)
    else:
        steer(robot, scene.body, 0.0, 0.0)


@hot
def hunter(robot: Record, rival: Record, scene: Scene) -> None:
    """Forage until ahead in energy, then chase."""
    if robot.outcome.energy > rival.outcome.energy:
        _head_for(robot, scene.body, rival.x, rival.y)
    else:
        forager(robot, scene)


@hot
def _head_for(robot: Record, body: Record, x: float, y: float) -> None:
    dx, dy = x - robot.x, y - robot.y
    bearing = math.atan2(dy * robot.cos - dx * robot.sin, dx * robot.cos + dy * robot.sin)
    steer(robot, body, math.cos(bearing), 2.0 * bearing)
