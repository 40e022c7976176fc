"""An arena, a robot and rules that are known to work together."""

import math
from typing import Self

from pydantic import Field, model_validator

from ..agents import Robot
from ..agents.geometry import Walls, walls_of
from ..arenas import Arena, Rules
from ..arenas.checks import faults_of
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
            "catch": self.rules.on_contact == "catch",
            "pucks": "depot" in kinds and any(puck.copies for puck in layout.pucks),
            "laps": "checkpoint" in kinds,
            "goal": "goal" in kinds,
        }
        return [aim for aim in possible if possible[aim]]

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.substeps > MAX_SUBSTEPS:
            raise ValueError(
                f"robot.speed: the robot would move {self.substeps // 2} times its radius in one tick, "
                f"but the limit is {MAX_SUBSTEPS // 2} times; lower the speed or rules.tick"
            )
        for prefix, layout in self.arena.keyed_layouts():
            for fault in faults_of(layout, self.robot.radius):
                raise ValueError(f"arena.{prefix}{fault}")
            if self.aim in _NEEDS and self.aim not in self._possible_aims(layout):
                key = "rules.success" if self.rules.success and not prefix else f"arena.{prefix}zones"
                raise ValueError(f"{key}: success is `{self.aim}`, which needs {_NEEDS[self.aim]}")
        return self
