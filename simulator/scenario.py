"""An arena, a robot and rules that are known to work together."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from ..agents import Robot
from ..agents.geometry import Walls, clearance, walls_of
from ..arenas import Arena, Rules
from ..neat.jit.compile import Array
from ..neat.sections import Section
from .measures import Measures

MAX_SUBSTEPS = 100
START_GAP = 0.25
"""A random start leaves this share of the radius free around the robot."""

_GRID = 24


class Scenario(Section):
    """An arena, a robot and rules: all that a bout needs apart from its drivers and its trial.

    Making one raises a `ValueError` if the parts do not fit together, for example if a robot would start inside a wall.

    ```python
    from neatarena.simulator import Scenario

    scenario = Scenario(arena={"size": [5, 5], "lights": {"count": 4}}, rules={"max_ticks": 200})
    ```
    """

    arena: Arena = Field(default_factory=Arena)
    """The room that the robots drive in. In a config, give the name of a built-in arena, the path of a YAML file, or
    the arena's settings themselves.
    """
    robot: Robot = Field(default_factory=Robot)
    rules: Rules = Field(default_factory=Rules)

    @property
    def substeps(self) -> int:
        """The number of physics steps in a tick. There are enough that a robot moves at most half its radius in
        each.
        """
        return max(1, math.ceil(2 * self.robot.speed * self.rules.tick / self.robot.radius - 1e-9))

    @property
    def walls(self) -> Walls:
        """The arena's walls, in the form that the functions of `agents.geometry` take."""
        return walls_of(self.arena.size, self.arena.walls, self.arena.wall_thickness)

    @property
    def extra_measures(self) -> Measures:
        """The `Measures` that its bouts take unless others are asked for. A task gives those that its fitness needs."""
        return Measures()

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.substeps > MAX_SUBSTEPS:
            raise ValueError(
                f"robot.speed: the robot would move {self.substeps // 2} times its radius in one tick, "
                f"but the limit is {MAX_SUBSTEPS // 2} times; lower the speed or rules.tick"
            )
        walls, radius = self.walls, self.robot.radius
        lights, starts = self.arena.lights, self.arena.starts
        for index, (x, y, _) in enumerate(starts.poses):
            if clearance(walls, x, y) < radius - 1e-9:
                raise ValueError(f"arena.starts.poses.{index}: a robot at ({x:g}, {y:g}) is inside a wall")
        if len(starts.poses) == 2 and math.dist(starts.poses[0][:2], starts.poses[1][:2]) < 2 * radius:
            raise ValueError("arena.starts.poses.1: the two robots overlap")
        positions = lights.positions or ()
        in_a_wall = _clearances(walls, positions) < 0
        if in_a_wall.any():
            index = int(in_a_wall.argmax())
            x, y = positions[index]
            raise ValueError(f"arena.lights.positions.{index}: the light at ({x:g}, {y:g}) is inside a wall")
        if lights.positions is None and lights.count and not _has_room(walls, lights.margin, radius):
            raise ValueError("arena.lights.margin: the margin and the walls leave no room for the lights")
        if not starts.poses and not _has_room(walls, starts.margin, radius * (1 + START_GAP)):
            raise ValueError("arena.starts.margin: the margin and the walls leave no room for a robot to start")
        return self


def _has_room(walls: Walls, margin: float, needed: float) -> bool:
    """Whether 1% of a grid is free, so that drawing places at random will soon find one."""
    if 2 * margin > min(walls.width, walls.height):
        return False
    steps = (np.arange(_GRID) + 0.5) / _GRID
    grid = np.meshgrid(*(margin + (length - 2 * margin) * steps for length in (walls.width, walls.height)))
    return bool(np.count_nonzero(_clearances(walls, np.dstack(grid)) >= needed) > _GRID**2 // 100)


def _clearances(walls: Walls, points: ArrayLike) -> Array:
    return clearance(walls, *np.reshape(points, (-1, 2)).T)
