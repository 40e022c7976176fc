"""One bout among those in `Worlds`, as Python reads it."""

import numpy as np

from ...agents import Driver
from ...agents.lights import uneaten
from ...agents.state import ROBOT, one_lane
from ...arenas import Arena
from ...neat.jit.compile import Array
from ...neat.jit.simd import LANES
from ..scenario import Scenario
from ..world import LaneGroups


class WorldView:
    """It has the properties of a `Bout` that a `Recorder` reads. `drivers` has one for each side."""

    def __init__(
        self, scenario: Scenario, drivers: tuple[Driver, ...], groups: LaneGroups, values: Array, world: int
    ) -> None:
        self.scenario, self.drivers = scenario, drivers
        self.seat_drivers = tuple(drivers[side] for side in scenario.seat_sides(len(drivers)))
        self._groups, (self._group, self._lane) = groups, divmod(world, LANES)
        self.values = values[self._group, :, : values.shape[2] // 2, self._lane]

    @property
    def tick(self) -> int:
        return int(self._groups.progress["tick"][self._group, self._lane])

    @property
    def over(self) -> bool:
        return not self._groups.progress["running"][self._group, self._lane]

    @property
    def robots(self) -> Array:
        return one_lane(self._groups.robots[self._group], self._lane).astype(ROBOT)

    @property
    def lights(self) -> Array:
        return uneaten(self._groups.lights[self._group], self._lane)

    @property
    def arena(self) -> Arena:
        return self.scenario.arena.layouts[self._groups.progress["layout"][self._group, self._lane]]

    @property
    def pucks(self) -> Array:
        if self._groups.parts is None:
            return np.zeros((0, 3))
        rows = np.asarray(self._groups.parts.rows)[self._group, self._lane]
        pucks = self._groups.bodies[self._group, len(self._groups.seats) :][: rows["end"] - rows["first_puck"]]
        poses = np.column_stack([pucks[name][:, self._lane] for name in ("x", "y", "heading")])
        return poses + 0 * pucks["radius"][:, self._lane, None]

    @property
    def items(self) -> Array:
        if (parts := self._groups.parts) is None:
            return np.zeros((0, 3))
        rows = np.asarray(parts.rows)[self._group, self._lane]
        items = np.asarray(parts.items)[self._group, self._lane, : rows["first_puck"]]
        return np.vstack(
            [np.column_stack([items["x"], items["y"], items["angle"]])[items["number"].argsort()], self.pucks]
        )
