"""Bouts whose robots are driven from outside, one tick at a time, as an environment's agents drive them."""

from collections.abc import Sequence

import numpy as np

from ...agents import Driver
from ...agents.drivers import AGENT, all_sensors, driver_table
from ...neat.jit.compile import Array
from ...neat.jit.simd import LANES
from ..compiled import outcome_fields, uses_parts
from ..scenario import Scenario
from ..tick import OBSERVE_NEXT, OBSERVE_STOPPED, REPORT, new_batch
from ..world import Worlds
from .calls import has_plugins, value_places
from .stepper import Stepper
from .world_view import WorldView


class AgentBouts:
    """`count` worlds with a bout in each. The first `agents` sides are driven from outside, and `opponents` follow.

    Call `begin`, and then `observe` and `act` in turn. With `traced`, the batch keeps the agents' paths, readings and
    motors. Each robot of those sides is an agent. If the sides differ in their number of sensors or outputs, the arrays
    have room for the larger number, and the rest of a row means nothing.
    """

    def __init__(self, scenario: Scenario, count: int, agents: int, opponents: Sequence[Driver], traced: bool) -> None:
        self.scenario, self.count, self.drivers = scenario, count, (*[AGENT] * agents, *opponents)
        sides, measures = np.array(scenario.seat_sides(len(self.drivers))), scenario.extra_measures
        robots = [scenario.robot_of(side) for side in range(len(self.drivers))]
        self.agent_seats = range(np.count_nonzero(sides < agents))
        inputs = np.array([len(robots[sides[seat]].sensors) for seat in self.agent_seats])
        outputs = np.array([len(robots[sides[seat]].output_names) for seat in self.agent_seats])
        with_parts = uses_parts(scenario, measures, all_sensors(self.drivers, robots))
        self._fields = outcome_fields(scenario, measures)
        worlds = Worlds(scenario, len(self.drivers), measures, count, with_parts)
        frames = scenario.rules.max_ticks + 1 if traced else 0
        drivers, table = np.tile(sides, (count, 1)), driver_table(self.drivers, robots)
        self.batch = new_batch(
            np.zeros(count), drivers, self._fields, (frames, frames, frames), inputs.max(), traced_seats=len(inputs)
        )
        # Without plug-ins, one call of compiled code can both play a tick and read the sensors for the next.
        self._observes_apart = has_plugins(self.drivers, robots, ())
        options = OBSERVE_STOPPED | REPORT | (0 if self._observes_apart else OBSERVE_NEXT)
        no_queue = np.zeros((0, 1), np.int64)
        self.stepper = Stepper(
            scenario, worlds, self.drivers, table, self.batch, self._fields.rewards, no_queue, options
        )
        self.groups = worlds.groups
        self.groups.progress["bout"].flat[:count] = np.arange(count)
        self._running, self._values = self.groups.progress["running"], self.stepper.values.reshape(-1)

        everyone = self.stepper.robots
        by_world = np.lexsort((everyone.seat, everyone.world)).reshape(-1, len(sides))[:count, : len(inputs)]
        self._inputs = value_places(everyone, self.stepper.values, np.arange(inputs.max()))[by_world].ravel()
        first_slots = value_places(everyone, self.stepper.values, np.arange(outputs.max()))[by_world]
        self._outputs = (first_slots + LANES * inputs[:, None]).ravel()

    def view(self, world: int) -> WorldView:
        return WorldView(self.scenario, self.drivers, self.groups, self.stepper.values, world)

    def begin(self, worlds: Array, trials: Array) -> None:
        """Start new bouts in these worlds."""
        batch = self.batch
        batch.trials[worlds], batch.rewards[:, worlds] = trials, 0
        if batch.paths.size:
            batch.paths[worlds] = batch.readings[worlds] = batch.motors[worlds] = np.nan
        self.groups.progress["due"].flat[worlds] = 1
        self.stepper.start()

    def observe(self) -> Array:
        """The agents' readings, in the flat order (worlds, agents, sensors). Robots that have stopped are read too."""
        if self._observes_apart:
            self.stepper.observe()
        return self._values[self._inputs]

    def act(self, outputs: Array) -> None:
        """Play a tick of each bout that is running. `outputs` is in the order (worlds, agents, outputs)."""
        self._values[self._outputs] = outputs.ravel()
        self.stepper.step()

    @property
    def outcomes(self) -> Array:
        """The outcomes so far, in the shape (worlds, seats). The array may change with the next tick."""
        return self._fields.joined(self.batch.outcomes, self.batch.extras, self.batch.rewards)

    @property
    def over(self) -> Array:
        """Whether each world's bout has ended."""
        return (self._running == 0).reshape(-1)[: self.count]

    def first_is_running(self) -> bool:
        return self._running.item(0) > 0

    def timed_out(self, over: Array) -> Array:
        """Which of the bouts that are `over` would have gone on but for `rules.max_ticks`."""
        return over & (self.groups.progress["timed_out"].ravel()[: self.count] > 0)
