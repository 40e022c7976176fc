"""An arena, a robot and rules that are known to work together."""

import math
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from ..agents import GoalSensor, Robot
from ..agents.geometry import WallList, walls_of
from ..arenas import Arena, Rules
from ..arenas.arena import MAX_ROBOTS
from ..arenas.checks import Team, faults_of, sides_can_meet
from ..arenas.plan import Role, plan_of
from ..neat.sections import Section
from .measures import Measures

MAX_SUBSTEPS = 100

_NEEDS = {"catch": "`on_contact: catch`", "pucks": "pucks and a depot", "laps": "checkpoints", "goal": "a goal"}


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
    rival_robot: Robot | None = None
    """The robot of the second side of a contest, with the same keys as `robot`. Those left out are copied from
    `robot`. With null, both sides have the same robot.
    """
    rules: Rules = Field(default_factory=Rules)

    def robot_of(self, side: int) -> Robot:
        """Returns the robot of the first side, which is 0, or of the second, which is 1."""
        return self.rival_robot if side and self.rival_robot else self.robot

    def seat_sides(self, sides: int) -> tuple[int, ...]:
        """Returns the side of each robot in a bout with one or two sides. The first side's robots come first."""
        seats = tuple(side for side in range(sides) for _ in range(self.robot_of(side).count))
        if len(seats) > MAX_ROBOTS:
            raise ValueError(f"robot.count: the two sides have {len(seats)} robots, but the limit is {MAX_ROBOTS}")
        return seats

    @property
    def equal_sides(self) -> bool:
        """Whether both sides have the same robot and the same task. Only then do they swap starts in odd trials."""
        return self.robot_of(1) == self.robot and self.rules.on_contact in ("block", "fight")

    def layout_of(self, trial: int, sides: int) -> Arena:
        """Returns the arena that a trial is played in, which is one of `arena.layouts`."""
        layouts = self.arena.layouts
        return layouts[trial // sides % len(layouts)]

    @property
    def largest_size(self) -> tuple[float, float]:
        """The greatest width and the greatest height of its arenas."""
        widths, heights = zip(*(layout.size for layout in self.arena.layouts), strict=True)
        return max(widths), max(heights)

    @property
    def smallest_radius(self) -> float:
        """That of its smallest robot or puck. For a polygon, it is the distance from its centre to the nearest side."""
        return min(self.robot.radius, self.robot_of(1).radius, *self._puck_radii()[0])

    @property
    def substeps(self) -> int:
        """The number of physics steps in a tick. There are enough that a robot moves at most half of the smallest
        robot's radius in each. If any puck has corners, it is half of `smallest_radius`.
        """
        robots = self.robot, self.robot_of(1)
        radius = self.smallest_radius if self._puck_radii()[1] else min(robot.radius for robot in robots)
        return max(1, math.ceil(2 * max(robot.speed for robot in robots) * self.rules.tick / radius - 1e-9))

    def _puck_radii(self) -> tuple[list[float], bool]:
        """The radius of each puck, and whether any has corners."""
        radii, has_corners = [], False
        for plan in (plan_of(layout) for layout in self.arena.layouts if layout.pucks):
            for puck in plan.items[plan.items["role"] == Role.PUCK]:
                corners = plan.points[puck.first : puck.first + puck.corners]
                (x, y), (dx, dy) = corners.T, (np.roll(corners, -1, axis=0) - corners).T
                radii.append(float(((x * dy - y * dx) / np.hypot(dx, dy)).min(initial=puck.radius)))
                has_corners |= bool(puck.corners)
        return radii, has_corners

    @property
    def walls(self) -> WallList:
        """The `walls` of its first arena, in the form that the functions of `agents.geometry` take."""
        arena = self.arena.layouts[0]
        return walls_of(arena.size, arena.walls, arena.wall_thickness)

    @property
    def extra_measures(self) -> Measures:
        """The `Measures` that its bouts take unless others are asked for. A task gives those that its fitness needs."""
        return Measures()

    @property
    def aim(self) -> str | None:
        """What counts as success in a bout, as in `rules.success`. It is None if the task has no such thing."""
        return self.rules.success or next(iter(self._possible_aims(self.arena.layouts[0])), None)

    def for_testing(self) -> Self:
        """Returns it with the arena's `test_variants` in place of its `variants`, if it has any."""
        return self.model_copy(update={"arena": self.arena.for_testing()}) if self.arena.test_variants else self

    def _possible_aims(self, layout: Arena) -> list[str]:
        kinds = {zone.kind for zone in layout.zones if zone.copies}
        possible = {
            "catch": self.rules.on_contact in ("catch", "escape"),
            "pucks": "depot" in kinds and any(puck.copies for puck in layout.pucks),
            "laps": "checkpoint" in kinds,
            "goal": "goal" in kinds,
        }
        return [aim for aim in possible if possible[aim]]

    @model_validator(mode="before")
    @classmethod
    def _completes_the_rival(cls, data: Any) -> Any:
        if (
            isinstance(data, dict)
            and isinstance(data.get("rival_robot"), dict)
            and isinstance(data.get("robot"), dict | Robot)
        ):
            return data | {"rival_robot": dict(data["robot"]) | data["rival_robot"]}
        return data

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.substeps > MAX_SUBSTEPS:
            raise ValueError(
                f"robot.speed: the robot would move {self.substeps // 2} times its radius, or a puck's, in one tick, "
                f"but the limit is {MAX_SUBSTEPS // 2} times; lower the speed or rules.tick"
            )
        teams = [Team(robot.radius, robot.count) for robot in (self.robot, self.robot_of(1))]
        zones = {zone.kind for _, layout in self.arena.keyed_layouts() for zone in layout.zones}
        has_pucks = any(layout.pucks for _, layout in self.arena.keyed_layouts())
        for key, robot in (("robot", self.robot), ("rival_robot", self.robot_of(1))):
            for kind in {sensor.zone for sensor in robot.sensors if isinstance(sensor, GoalSensor)} - zones:
                raise ValueError(f"{key}.sensors: a goal sensor looks for a {kind}, but arena.zones has none")
            if not has_pucks and any(sensor.kind == "puck" for sensor in robot.sensors):
                raise ValueError(f"{key}.sensors: a puck sensor looks for pucks, but arena.pucks has none")
        for prefix, layout in self.arena.keyed_layouts():
            for fault in faults_of(layout, *teams):
                raise ValueError(f"arena.{prefix}{fault}")
            if self.aim == "catch" and not sides_can_meet(layout, *teams):
                raise ValueError(f"arena.{prefix}starts: walls part the two sides, so one could never catch the other")
            if self.aim in _NEEDS and self.aim not in self._possible_aims(layout):
                key = "rules.success" if self.rules.success and not prefix else f"arena.{prefix}zones"
                raise ValueError(f"{key}: success is `{self.aim}`, which needs {_NEEDS[self.aim]}")
        return self
