"""One bout, a tick at a time."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np

from ..agents import Driver
from ..agents.drivers import cast_of, driver_count
from ..agents.lights import packed, uneaten
from ..agents.robot import possible_motion
from ..agents.state import OUTCOME, ROBOT, Status, first_lane
from ..neat.activity import ACTIVITY
from ..neat.compiling import Array, Records
from ..neat.quads import LANES
from .scenario import Scenario
from .tick import Programme, checked_ticks, play
from .world import World, stage_of


class Bout:
    """The very bout that `Simulator.play` scores for this trial. `drivers` are the player, then any opponent.

    `robots` and `values` are live arrays, ordered by seat.
    """

    def __init__(self, scenario: Scenario, drivers: Sequence[Driver], trial: int) -> None:
        if len(drivers) not in (1, 2) or any(driver_count(driver) != 1 for driver in drivers):
            raise ValueError("a bout takes one or two drivers")
        if not (isinstance(trial, Integral) and 0 <= trial < 2**63):
            raise ValueError(f"a trial is a whole number from 0 to 2**63 - 1, not {trial!r:.40}")
        self.scenario, self.drivers, seats = scenario, tuple(drivers), len(drivers)
        self._stage, self._world = stage_of(scenario), World(scenario, seats, lanes=1)
        self._lanes, self._robots = self._world.lanes, np.zeros(seats, ROBOT)
        self._in_lane = first_lane(self._lanes.robots)
        self._cast = cast_of(self.drivers, scenario.robot)
        self._values = np.zeros((seats, 2 * self._cast.slots, LANES))
        self._programme = Programme(
            np.array([trial], np.int64),
            np.arange(seats)[None],
            np.zeros((1, seats), OUTCOME),
            np.zeros((1, 0, 3), np.float32),
            np.zeros(0, ACTIVITY),
        )
        self._play(new_bouts=1, ticks=0)

    def step(self, ticks: int = 1) -> None:
        """Play on, unless the bout is over."""
        if not isinstance(ticks, Integral):
            raise ValueError(f"ticks must be a whole number, not {ticks!r:.40}")
        self._play(0, min(max(int(ticks), 0), self.scenario.rules.max_ticks))

    def take_over(self, tick: int, robots: Records, lights: Records, values: Array | None = None) -> None:
        """Go on from a moment of another bout, perhaps edited, instead of from the start.

        `robots`, `lights` and `values` are as the properties give them. The lights may not outnumber the
        scenario's. Without `values`, networks start at rest.
        """
        clock, (width, height) = self._lanes.clock, self.scenario.arena.size
        inside = (robots["x"] >= 0) & (robots["x"] <= width) & (robots["y"] >= 0) & (robots["y"] <= height)
        numbers = [robots["heading"], robots["advance"], robots["turn"], lights["x"], lights["y"]]
        if robots.shape != self._robots.shape or len(lights) > len(self._lanes.lights):
            raise ValueError("the robots or the lights do not fit this bout")
        if not (inside.all() and all(np.isfinite(each).all() for each in numbers)):
            raise ValueError("a robot or a light is outside the arena")
        self._in_lane[:], self._lanes.lights[:] = robots, packed(lights, len(self._lanes.lights))
        self._in_lane["driver"] = np.arange(len(robots))
        self._in_lane["awake"] = robots["outcome"]["status"] == Status.ACTIVE
        clock["tick"][0], clock["lights"][0], clock["running"][0], clock["moved"][0] = max(tick, 0), len(lights), 1, 1
        self.values[:] = 0 if values is None else values
        self._play(0, 0)

    def steer(self, seat: int, advance: float, turn: float) -> None:
        """Drive a manual robot. Both are shares of its top rates, and a positive turn is to the left."""
        if seat not in range(len(self.drivers)):
            raise ValueError(f"this bout has no seat {seat!r:.40}")
        robot = self._in_lane[seat]
        if robot["outcome"]["status"] == Status.ACTIVE:
            robot["advance"], robot["turn"] = possible_motion(self._stage.body, *np.nan_to_num([advance, turn]))
            self._robots[:] = self._in_lane

    def _play(self, new_bouts: int, ticks: int) -> None:
        rows = np.arange(new_bouts)
        checked_ticks(play(self._stage, self._cast, self._lanes, self._values, self._programme, rows, ticks))
        self._robots[:] = self._in_lane

    @property
    def tick(self) -> int:
        return int(self._lanes.clock["tick"][0])

    @property
    def over(self) -> bool:
        return not self._lanes.clock["running"][0]

    @property
    def robots(self) -> Array:
        """A `ROBOT` record for each seat."""
        return self._robots

    @property
    def lights(self) -> Array:
        """The `x`, `y` and `number` of each light that is left."""
        return uneaten(self._lanes.lights)

    @property
    def values(self) -> Array:
        """(seats, slots): the last tick's sensor readings, then the network's outputs and hidden nodes."""
        return self._values[:, : self._cast.slots, 0]
