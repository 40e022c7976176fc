"""One bout, a tick at a time."""

import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from ..agents import Driver
from ..agents.body import possible_motion
from ..agents.drivers import driver_count, driver_table, sensors_of
from ..agents.lights import packed, uneaten
from ..agents.state import ROBOT, Status, one_lane
from ..neat.jit.compile import Array
from ..neat.jit.simd import filled
from .measures import Measures, OutcomeFields, reset_measures
from .scenario import Scenario
from .stepping.stepper import Memories, Stepper
from .tick import REPORT, new_batch
from .world import Worlds, lanes_of

_Edit = tuple[int, Literal["observe", "steer", "take_over"], tuple[Any, ...]]
"""A tick, and a method that was called on it with its arguments."""


class Bout:
    """One bout that you play a tick at a time. It gives exactly the result that `Simulator.play` gives.

    `drivers` lists the player and then any opponent, and a robot's place in that list is its seat. A driver is an
    `agents.Brain`, the name of a script or a plug-in, or "manual" for a robot that you `steer`. `trial` is a whole
    number that decides the random lights, starts and sensor noise. `measures` asks for extra `Measures`, and by
    default a task takes those that its fitness needs.

    A copy of a bout, or a pickled one, is independent, and goes on exactly as the original would.

    ```python
    from neatarena.simulator import Bout, Scenario

    bout = Bout(Scenario(), ["forager"], trial=0)
    while not bout.over:
        bout.step()
    print(bout.tick, bout.robots["outcome"]["lights"])
    ```
    """

    def __init__(
        self, scenario: Scenario, drivers: Sequence[Driver], trial: int, measures: Measures | None = None
    ) -> None:
        if len(drivers) not in (1, 2) or any(driver_count(driver) != 1 for driver in drivers):
            raise ValueError("a bout takes one or two drivers")
        if not (isinstance(trial, Integral) and 0 <= trial < 2**63):
            raise ValueError(f"a trial is a whole number from 0 to 2**63 - 1, not {trial!r:.40}")
        self.scenario, self.drivers, self.trial, seats = scenario, tuple(drivers), int(trial), len(drivers)
        self._measures = scenario.extra_measures if measures is None else measures
        self._fields, worlds = OutcomeFields(self._measures), Worlds(scenario, seats, self._measures, 1)
        self._table = driver_table(self.drivers, scenario.robot)
        self._batch = new_batch(np.array([trial]), np.arange(seats)[None], self._fields)
        queue = np.zeros((1, 1), np.int64)
        self._stepper = Stepper(
            scenario, worlds, self.drivers, self._table, self._batch, self._fields.rewards, queue, REPORT
        )
        self._lanes, self._values = lanes_of(worlds.groups, 0), self._stepper.values[0]
        self._ticks, self._running = self._lanes.progress["tick"], self._lanes.progress["running"]
        self._robots, self._in_lane = np.zeros(seats, ROBOT), one_lane(self._lanes.robots, 0)
        self._edits: list[_Edit] = []
        self._start()

    def __reduce__(self) -> tuple[type, tuple[Any, ...], tuple[list[_Edit], int]]:
        """pymunk's memory of its contacts cannot be copied, so a copy plays the bout again up to this tick."""
        return Bout, (self.scenario, self.drivers, self.trial, self._measures), (list(self._edits), self.tick)

    def __setstate__(self, state: tuple[list[_Edit], int]) -> None:
        edits, last_tick = state
        for tick, method, arguments in edits:
            self.step(tick - self.tick)
            getattr(self, method)(*arguments)
        self.step(last_tick - self.tick)

    def step(self, ticks: int = 1) -> None:
        """Play this many ticks, or fewer if the bout ends first. Once it is over, this does nothing."""
        if not isinstance(ticks, int | Integral):
            raise ValueError(f"ticks must be a whole number, not {ticks!r:.40}")
        self._stepper.step(int(ticks))
        self._robots[:] = self._in_lane

    def observe(self, seat: int = 0) -> Array:
        """Return what the sensors of the robot in `seat` read now, in the shape (sensors,).

        The next tick uses these same readings, so a program that calls this, `steer` and `step` in turn sees exactly
        what a network would. A robot that is out, or whose bout is over, keeps its last readings.
        """
        self._check_seat(seat)
        self._edits.append((self.tick, "observe", (seat,)))
        self._stepper.observe()
        self._robots[:] = self._in_lane
        return self._values[seat, : len(sensors_of(self.drivers[seat], self.scenario.robot)), 0].copy()

    def take_over(
        self, tick: int, robots: Array, lights: Array, values: Array | None = None, memories: Memories | None = None
    ) -> None:
        """Jump to a moment of another bout, which you may have edited, and go on from there.

        The arguments have the form of the properties with those names. There may be no more lights than the scenario
        has. Without `values`, all nodes of the networks start at 0, and without `memories` so do those of plug-ins.
        The extra measures, such as the sums of rewards, start again from this moment.
        """
        progress, (width, height) = self._lanes.progress, self.scenario.arena.size
        inside = (robots["x"] >= 0) & (robots["x"] <= width) & (robots["y"] >= 0) & (robots["y"] <= height)
        values = np.zeros_like(self.values) if values is None else np.array(values, np.float64)
        numbers = [robots["heading"], robots["outcome"]["energy"], lights["x"], lights["y"], values]
        fitting = robots.shape == self._robots.shape and values.shape == self.values.shape
        if not fitting or len(lights) > len(self._lanes.lights):
            raise ValueError(
                "the robots or the values have another shape than in this bout, or there are too many lights"
            )
        if not (inside & (abs(robots["advance"]) <= 1) & (abs(robots["turn"]) <= 1)).all():
            raise ValueError("a robot is outside the arena, or its advance or turn is not from -1 to 1")
        if not all(np.isfinite(each).all() for each in numbers):
            raise ValueError("a heading, an energy, a light or a value is not a finite number")
        self._edits = [(0, "take_over", (tick, robots.copy(), lights.copy(), values, memories))]
        self._in_lane[:], self._lanes.lights[:] = robots, packed(lights, len(self._lanes.lights))
        self._in_lane["driver"] = np.arange(len(robots))
        self._in_lane["active"] = robots["outcome"]["status"] == Status.ACTIVE
        progress["tick"][0], progress["lights"][0] = max(tick, 0), len(lights)
        for name in ("running", "moved", "unobserved", "new"):
            progress[name][0] = 1
        self._values[:, : self._table.slots, 0], self._batch.rewards[:] = values, 0
        rules = self.scenario.rules
        for robot, visited in zip(np.asarray(self._lanes.robots).view(np.recarray), self._lanes.visited, strict=True):
            reset_measures(robot, visited, 0, rules.max_ticks * rules.tick)
        self._start()
        self._stepper.restore(memories or {})

    def steer(self, seat: int, advance: float, turn: float) -> None:
        """Set the motors of the robot in `seat`, whose driver must be "manual". They stay so until the next call.

        `advance` is a fraction of the top speed and `turn` is a fraction of the top rate of turning, each from -1 to 1.
        A positive turn is to the left. A robot with wheels drives slower if it cannot do both, and one with steering
        cannot reverse.
        """
        self._check_seat(seat)
        if self.drivers[seat] != "manual":
            raise ValueError(f'seat {seat} has a driver of its own; only the driver "manual" can be steered')
        if not all(isinstance(share, Real) and math.isfinite(share) for share in (advance, turn)):
            raise ValueError(f"advance and turn must be finite numbers, not {advance!r:.40} and {turn!r:.40}")
        self._edits.append((self.tick, "steer", (seat, advance, turn)))
        robot = self._in_lane[seat]
        if robot["outcome"]["status"] == Status.ACTIVE:
            motion = possible_motion(self.scenario.robot.drive == "wheels", filled(float(advance)), filled(float(turn)))
            robot["advance"], robot["turn"] = motion[0][0], motion[1][0]
            self._robots[:] = self._in_lane

    def _check_seat(self, seat: int) -> None:
        if seat not in range(len(self.drivers)):
            raise ValueError(f"this bout has no seat {seat!r:.40}")

    def _start(self) -> None:
        self._stepper.start()
        self._robots[:] = self._in_lane

    @property
    def tick(self) -> int:
        """The number of ticks that have been played."""
        return int(self._ticks[0])

    @property
    def over(self) -> bool:
        """True once the bout has ended."""
        return not self._running[0]

    @property
    def robots(self) -> Array:
        """The robots, as a read-only structured array of shape (seats,). It changes as the bout goes on.

        `x` and `y` are in metres, and `heading` is in radians anticlockwise from the x axis. `advance` and `turn` are
        the motor settings, as in `steer`. `clearance` is the gap to the nearest wall or robot, in metres. `outcome`
        holds the score so far, with the fields of `Results.own`.
        """
        return _read_only(self._robots)

    @property
    def outcomes(self) -> Array:
        """The score so far with the extra measures, as a new structured array of shape (seats,).

        It has the fields of `Results.own`, so `task.bout_fitness(bout.outcomes)` is each robot's fitness.
        """
        return self._fields.joined(self._batch.outcomes, self._batch.extras, self._batch.rewards)[0].copy()

    @property
    def memories(self) -> Memories:
        """A copy of what the plug-ins remember about the robots, for `take_over`."""
        return self._stepper.memories()

    @property
    def lights(self) -> Array:
        """The lights that are left, as a structured array with `x` and `y` in metres, and each light's `number`."""
        return _read_only(uneaten(self._lanes.lights, 0))

    @property
    def values(self) -> Array:
        """The node values of the last tick, as a read-only array of shape (seats, nodes) that changes with each tick.

        Each row has the sensor readings, then the network's outputs, then its hidden nodes.
        """
        return _read_only(self._values[:, : self._table.slots, 0])

    def _repr_html_(self) -> str:
        from ..viewer.notebook import bout_html

        return bout_html(self, self._edits)


def _read_only(array: Array) -> Array:
    """A write would never reach the bout, so it is refused."""
    view = array.view()
    view.flags.writeable = False
    return view
