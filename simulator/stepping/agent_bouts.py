"""Bouts whose robots are driven from outside, one tick at a time, as an environment's agents drive them."""

from collections.abc import Sequence

import numpy as np

from ...agents import Driver, Status
from ...agents.drivers import AGENT, driver_table
from ...agents.lights import uneaten
from ...agents.state import ROBOT, one_lane
from ...neat.jit.compile import Array
from ...neat.jit.simd import LANES
from ..measures import OutcomeFields
from ..scenario import Scenario
from ..tick import OBSERVE_NEXT, OBSERVE_STOPPED, REPORT, new_batch
from ..world import Worlds
from .calls import has_plugins, value_places
from .stepper import Stepper


class AgentBouts:
    """`count` worlds with a bout in each. The first `agents` seats are driven from outside, and `opponents` follow.

    Call `begin`, and then `observe` and `act` in turn. With `traced`, the batch keeps the agents' paths, readings and
    motors.
    """

    def __init__(self, scenario: Scenario, count: int, agents: int, opponents: Sequence[Driver], traced: bool) -> None:
        self.scenario, self.count, self.drivers = scenario, count, (*[AGENT] * agents, *opponents)
        seats, measures = len(self.drivers), scenario.extra_measures
        inputs, outputs = len(scenario.robot.sensors), len(scenario.robot.output_names)
        self._fields, worlds = OutcomeFields(measures), Worlds(scenario, seats, measures, count)
        frames = scenario.rules.max_ticks + 1 if traced else 0
        drivers, table = np.tile(np.arange(seats), (count, 1)), driver_table(self.drivers, scenario.robot)
        self.batch = new_batch(
            np.zeros(count), drivers, self._fields, (frames, frames, frames), inputs, traced_seats=agents
        )
        # Without plug-ins, one call of compiled code can both play a tick and read the sensors for the next.
        self._observes_apart = has_plugins(self.drivers, scenario.robot, ())
        options = OBSERVE_STOPPED | REPORT | (0 if self._observes_apart else OBSERVE_NEXT)
        no_queue = np.zeros((0, 1), np.int64)
        self.stepper = Stepper(
            scenario, worlds, self.drivers, table, self.batch, self._fields.rewards, no_queue, options
        )
        self.groups = worlds.groups
        self.groups.progress["bout"].flat[:count] = np.arange(count)
        self._running, self._values = self.groups.progress["running"], self.stepper.values.reshape(-1)

        robots = self.stepper.robots
        by_world = np.lexsort((robots.seat, robots.world)).reshape(-1, seats)[:count, :agents]
        self._inputs = value_places(robots, self.stepper.values, np.arange(inputs))[by_world]
        self._outputs = value_places(robots, self.stepper.values, inputs + np.arange(outputs))[by_world]

    def begin(self, worlds: Array, trials: Array) -> None:
        """Start new bouts in these worlds."""
        batch = self.batch
        batch.trials[worlds], batch.rewards[:, worlds] = trials, 0
        if batch.paths.size:
            batch.paths[worlds] = batch.readings[worlds] = batch.motors[worlds] = np.nan
        self.groups.progress["due"].flat[worlds] = 1
        self.stepper.start()

    def observe(self) -> Array:
        """The agents' readings, in the shape (worlds, agents, sensors). Robots that have stopped are read too."""
        if self._observes_apart:
            self.stepper.observe()
        return self._values.take(self._inputs)

    def act(self, outputs: Array) -> None:
        """Play a tick of each bout that is running. `outputs` has the shape (worlds, agents, outputs)."""
        self._values[self._outputs] = outputs
        self.stepper.step()

    @property
    def outcomes(self) -> Array:
        """The outcomes so far, in the shape (worlds, seats). The array may change with the next tick."""
        return self._fields.joined(self.batch.outcomes, self.batch.extras, self.batch.rewards)

    @property
    def over(self) -> Array:
        """Whether each world's bout has ended."""
        return (self._running == 0).reshape(-1)[: self.count]

    def timed_out(self, over: Array) -> Array:
        """Which of the bouts that are `over` would have gone on but for `rules.max_ticks`."""
        rules, progress, outcomes = self.scenario.rules, self.groups.progress, self.batch.outcomes
        timed_out = over & (progress["tick"].ravel()[: self.count] >= rules.max_ticks)
        if not timed_out.any():
            return timed_out
        if rules.on_contact == "fight" and len(self.drivers) > 1:
            timed_out &= ~outcomes["result"].any(axis=1)
        elif self.scenario.arena.lights.total:
            timed_out &= progress["lights"].ravel()[: self.count] > 0
        return timed_out & (outcomes["status"] == Status.ACTIVE).any(axis=1)


class WorldView:
    """One of the worlds, with the properties of a `Bout` that a `Recorder` reads."""

    def __init__(self, bouts: AgentBouts, world: int) -> None:
        self.scenario, self.drivers = bouts.scenario, bouts.drivers
        self._groups, (self._group, self._lane) = bouts.groups, divmod(world, LANES)
        values = bouts.stepper.values[self._group]
        self.values = values[:, : values.shape[1] // 2, self._lane]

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
