"""One bout, a tick at a time."""

from collections.abc import Sequence

import numpy as np

from ..agents import Driver
from ..agents.drivers import cast_of, driver_count
from ..agents.robot import steer
from ..agents.state import OUTCOME, Status
from ..neat.compiling import Array, Records
from ..neat.deletion import ACTIVITY
from .layouts import seating
from .scenario import Scenario
from .tick import EDITED, GO_ON, Programme, checked_ticks, play
from .world import World, stage_of


class Bout:
    """The very bout that `Simulator.play` scores for this trial. `drivers` are the player, then any opponent.

    The arrays that the properties give are live, and are ordered by seat.
    """

    def __init__(self, scenario: Scenario, drivers: Sequence[Driver], trial: int) -> None:
        if len(drivers) not in (1, 2) or any(driver_count(driver) != 1 for driver in drivers):
            raise ValueError("a bout takes one or two drivers")
        layouts, seat = seating(np.array([trial], np.int64), len(drivers))
        self.scenario = scenario
        self.player_seat = int(seat[0])
        self.drivers = tuple(reversed(drivers) if self.player_seat else drivers)
        self._stage, self._world = stage_of(scenario), World(scenario, len(drivers))
        self._cast = cast_of(self.drivers, scenario.robot)
        self._values = np.zeros((len(drivers), 2 * self._cast.slots))
        seats = np.arange(len(drivers))[None]
        no_paths = np.zeros((1, 0, len(drivers), 3), np.float32)
        self._programme = Programme(layouts, seats, np.zeros(seats.shape, OUTCOME), no_paths)
        self._play(0, 0)

    def step(self, ticks: int = 1) -> None:
        """Play on, unless the bout is over."""
        self._play(GO_ON, ticks)

    def take_over(self, tick: int, robots: Records, lights: Records, values: Array | None = None) -> None:
        """Go on from a moment of another bout, perhaps edited, instead of from the start.

        `robots`, `lights` and `values` are as the properties give them. The lights may not outnumber the
        scenario's. Without `values`, networks start at rest.
        """
        state, (width, height) = self._world.state, self.scenario.arena.size
        inside = (robots["x"] >= 0) & (robots["x"] <= width) & (robots["y"] >= 0) & (robots["y"] <= height)
        numbers = [robots["heading"], robots["advance"], robots["turn"], lights["x"], lights["y"]]
        if robots.shape != state.robots.shape or len(lights) > len(state.lights):
            raise ValueError("the robots or the lights do not fit this bout")
        if not (inside.all() and all(np.isfinite(each).all() for each in numbers)):
            raise ValueError("a robot or a light is outside the arena")
        state.robots[:], state.lights[: len(lights)] = robots, lights
        state.robots["driver"] = np.arange(len(robots))
        state.clock["tick"], state.clock["lights"], state.clock["over"] = max(tick, 0), len(lights), False
        self.values[:] = 0 if values is None else values
        self._play(EDITED, 0)

    def steer(self, seat: int, advance: float, turn: float) -> None:
        """Drive a manual robot. Both are shares of its top rates, and a positive turn is to the left."""
        robot = self.robots.view(np.recarray)[seat]
        if robot.outcome.status == Status.ACTIVE:
            body = self._stage.body.view((np.record, self._stage.body.dtype))
            steer(robot, body, *np.nan_to_num([advance, turn]))

    def _play(self, row: int, ticks: int) -> None:
        rows = np.array([row])
        state, no_activity = self._world.state, np.zeros(0, ACTIVITY)
        checked_ticks(play(self._stage, self._cast, state, self._values, no_activity, self._programme, rows, ticks))

    @property
    def tick(self) -> int:
        return int(self._world.state.clock["tick"])

    @property
    def over(self) -> bool:
        return bool(self._world.state.clock["over"])

    @property
    def robots(self) -> Array:
        """A `ROBOT` record for each seat."""
        return self._world.state.robots

    @property
    def lights(self) -> Array:
        """The `x`, `y` and `number` of each light that is left."""
        return self._world.state.lights[: self._world.state.clock["lights"]]

    @property
    def values(self) -> Array:
        """(seats, slots): the last tick's sensor readings, then the network's outputs and hidden nodes."""
        return self._values[:, : self._cast.slots]
