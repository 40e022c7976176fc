"""One bout, a tick at a time."""

import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from ..agents import Driver
from ..agents.body import possible_motion
from ..agents.drivers import all_sensors, driver_count, driver_table, sensors_of
from ..agents.state import LaneCopy, Status, one_lane
from ..arenas import Arena
from ..neat.jit.compile import Array
from ..neat.jit.simd import filled
from .compiled import outcome_fields, uses_parts
from .measures import Measures
from .scenario import Scenario
from .stepping.editing import HiddenState, hidden_state, put_moment
from .stepping.stepper import Memories, Stepper
from .stepping.world_view import WorldView
from .tick import REPORT, new_batch
from .world import Worlds

_Edit = tuple[int, Literal["observe", "steer", "take_over"], tuple[Any, ...]]
"""A tick, and a method that was called on it with its arguments."""


class Bout:
    """One bout that you play a tick at a time. It gives exactly the result that `Simulator.play` gives.

    `drivers` lists the player and then any opponent. A driver is an `agents.Brain`, the name of a script or a plug-in,
    or "manual" for robots that you `steer`. Each robot has a seat, which is a number from 0: the player's robots come
    first. `trial` is a whole number that decides the random lights, shapes, starts and noise. `measures` asks for extra
    `Measures`, and by default a task takes those that its fitness needs.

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
        self.scenario, self.drivers, self.trial = scenario, tuple(drivers), int(trial)
        self.sides = scenario.seat_sides(len(drivers))
        """The side of each seat: 0 for the player's robots, and 1 for the opponent's."""
        self.seat_drivers = tuple(self.drivers[side] for side in self.sides)
        """The driver of each seat."""
        self._measures = scenario.extra_measures if measures is None else measures
        robots = [scenario.robot_of(side) for side in range(len(drivers))]
        self._table, self._fields = driver_table(self.drivers, robots), outcome_fields(scenario, self._measures)
        with_parts = uses_parts(scenario, self._measures, all_sensors(self.drivers, robots))
        worlds = Worlds(scenario, len(drivers), self._measures, 1, with_parts)
        self._batch, self._groups = new_batch(np.array([trial]), np.array([self.sides]), self._fields), worlds.groups
        queue = np.zeros((1, 1), np.int64)
        self._stepper = Stepper(
            scenario, worlds, self.drivers, self._table, self._batch, self._fields.rewards, queue, REPORT
        )
        self._values, progress = self._stepper.values[0], worlds.groups.progress[0]
        self._ticks, self._running = progress["tick"], progress["running"]
        self._copy, self._in_lane = LaneCopy(worlds.groups.robots[0], 0), one_lane(worlds.groups.robots[0], 0)
        self._view = WorldView(scenario, self.drivers, worlds.groups, self._stepper.values, 0)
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
        if not isinstance(ticks, (int, Integral)):
            raise ValueError(f"ticks must be a whole number, not {ticks!r:.40}")
        self._stepper.step(int(ticks))
        self._copy.refresh()

    def observe(self, seat: int = 0) -> Array:
        """Return what the sensors of the robot in `seat` read now, in the shape (sensors,).

        The next tick uses these same readings, so a program that calls this, `steer` and `step` in turn sees exactly
        what a network would. A robot that is out, or whose bout is over, keeps its last readings.
        """
        self._check_seat(seat)
        self._edits.append((self.tick, "observe", (seat,)))
        self._stepper.observe()
        self._copy.refresh()
        sensors = sensors_of(self.seat_drivers[seat], self.scenario.robot_of(self.sides[seat]))
        return self._values[seat, : len(sensors), 0].copy()

    def take_over(
        self,
        tick: int,
        robots: Array,
        lights: Array,
        values: Array | None = None,
        memories: Memories | None = None,
        pucks: Array | None = None,
        hidden: HiddenState | None = None,
    ) -> None:
        """Jump to a moment of another bout, which you may have edited, and go on from there.

        The arguments have the form of the properties with those names. There may be no more lights than the scenario
        has. Without `values`, all nodes of the networks start at 0, and without `memories` so do those of plug-ins.
        Without `pucks` or `hidden`, those stay as they are in this bout. The extra measures, such as the sums of
        rewards, start again from this moment.
        """
        (width, height), pucks = self.arena.size, self.pucks if pucks is None else np.array(pucks, np.float64)
        inside = (robots["x"] >= 0) & (robots["x"] <= width) & (robots["y"] >= 0) & (robots["y"] <= height)
        values = np.zeros_like(self.values) if values is None else np.array(values, np.float64)
        numbers = [robots["heading"], robots["outcome"]["energy"], lights["x"], lights["y"], values]
        numbers.append(pucks[~np.isnan(pucks).any(axis=-1)])
        fitting = robots.shape == self.robots.shape and values.shape == self.values.shape
        fitting &= pucks.shape == self.pucks.shape
        if not fitting or len(lights) > self._groups.lights.shape[1]:
            raise ValueError(
                "the robots, values or pucks have another shape than in this bout, or there are too many lights"
            )
        if not (inside & (abs(robots["advance"]) <= 1) & (abs(robots["turn"]) <= 1)).all():
            raise ValueError("a robot is outside the arena, or its advance or turn is not from -1 to 1")
        if not all(np.isfinite(each).all() for each in numbers):
            raise ValueError("a heading, an energy, a light, a puck or a value is not a finite number")
        self._edits = [(0, "take_over", (tick, robots.copy(), lights.copy(), values, memories, pucks, hidden))]
        put_moment(self._groups, max(tick, 0), robots, np.array(self.sides), lights, pucks, hidden)
        self._values[:, : self._table.slots, 0], self._batch.rewards[:] = values, 0
        self._start()
        self._stepper.restore(memories or {})

    def steer(self, seat: int, advance: float, turn: float) -> None:
        """Set the motors of the robot in `seat`, whose driver must be "manual". They stay so until the next call.

        `advance` is a fraction of the top speed and `turn` is a fraction of the top rate of turning, each from -1 to 1.
        A positive turn is to the left. A robot with wheels drives slower if it cannot do both, and one with steering
        cannot reverse.
        """
        self._check_seat(seat)
        if self.seat_drivers[seat] != "manual":
            raise ValueError(f'seat {seat} has a driver of its own; only the driver "manual" can be steered')
        if not all(isinstance(share, Real) and math.isfinite(share) for share in (advance, turn)):
            raise ValueError(f"advance and turn must be finite numbers, not {advance!r:.40} and {turn!r:.40}")
        self._edits.append((self.tick, "steer", (seat, advance, turn)))
        robot = self._in_lane[seat]
        if robot["outcome"]["status"] == Status.ACTIVE:
            motion = possible_motion(
                self.scenario.robot_of(self.sides[seat]), filled(float(advance)), filled(float(turn))
            )
            robot["advance"], robot["turn"] = motion[0][0], motion[1][0]
            self._copy.refresh()

    def _check_seat(self, seat: int) -> None:
        if seat not in range(len(self.sides)):
            raise ValueError(f"this bout has no seat {seat!r:.40}")

    def _start(self) -> None:
        self._stepper.start()
        self._copy.refresh()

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
        the motor settings, as in `steer`. `clearance` is the gap to the nearest solid thing, in metres, and
        `checkpoints` counts those that it has passed. `outcome` holds the score so far, with the fields of
        `Results.own`.
        """
        return _read_only(self._copy.robots)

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
        """The lights that show now, as a structured array with `x` and `y` in metres, and each light's `number`."""
        return _read_only(self._view.lights)

    @property
    def arena(self) -> Arena:
        """The arena that this trial is played in. It differs from `scenario.arena` only if that has variants."""
        return self._view.arena

    @property
    def items(self) -> Array:
        """Where the zones, then the scattered obstacles, and then the `pucks` are, in the shape (items, 3)."""
        return self._view.items

    @property
    def pucks(self) -> Array:
        """The x and y in metres and the angle in radians of each puck, in the shape (pucks, 3).

        Those with fixed starts come first. A puck that was delivered and taken away is NaN.
        """
        return self._view.pucks

    @property
    def hidden(self) -> HiddenState:
        """A copy of the state that no other property shows, such as when each eaten light returns, for `take_over`."""
        return hidden_state(self._groups, sum(group.total for group in self.arena.light_groups))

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
