"""Playing many bouts in step, with the plug-ins called between the halves of each tick."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from ...agents import Driver
from ...agents.drivers import DriverTable
from ...neat.jit.compile import Array, pinned
from ...neat.jit.packed import packed
from ...neat.jit.simd import LANES
from ..scenario import Scenario
from ..tick import (
    KEEP_BEFORE,
    OBSERVE_NEXT,
    OBSERVE_STOPPED,
    START,
    BoutBatch,
    Work,
    checked_ticks,
    play,
    ticks_in_a_call,
)
from ..world import Worlds
from .calls import PluginCall, RewardCall, driver_calls, has_plugins, sensor_calls
from .memory import Key
from .robots import RobotTable

Memories = dict[str, dict[Key, Array]]
"""The contents of each plug-in's memory."""


class Stepper:
    """Plays the bouts of `queue` in `worlds`. `options` are those of `play`, and hold for every tick.

    `table` is the `DriverTable` of `drivers`, whose first is the player's. `rewards` names the plug-ins whose sums go
    into the batch.
    """

    def __init__(
        self,
        scenario: Scenario,
        worlds: Worlds,
        drivers: Sequence[Driver],
        table: DriverTable,
        batch: BoutBatch,
        rewards: Sequence[str],
        queue: Array,
        options: int = 0,
    ) -> None:
        self._scenario, self._worlds, self._batch, self._options = scenario, worlds, batch, options
        self.values = np.zeros((*worlds.groups.robots.shape, 2 * table.slots, LANES))
        """The node values, in the shape (groups, seats, slots, lanes)."""
        arguments = worlds.packed, packed(Work(table, self.values, batch, queue))
        self._play = partial(pinned(play, *arguments, 0, 0), *arguments)
        self._longest_call = ticks_in_a_call(worlds, table)
        robots = [scenario.robot_of(min(at, 1)) for at in range(len(drivers))]
        self._has_plugins = has_plugins(drivers, robots, rewards)
        self._sensors: list[PluginCall] = []
        self._drivers: list[PluginCall] = []
        self._rewards: list[PluginCall] = []
        if self._has_plugins:
            self._options |= KEEP_BEFORE
            self._sensors = sensor_calls(drivers, robots, self.robots, self.values)
            self._drivers = driver_calls(drivers, robots, self.robots, self.values)
            self._rewards = [RewardCall(name, self.robots, batch.rewards[at]) for at, name in enumerate(rewards)]
        self._remembering = [call for call in (*self._sensors, *self._drivers, *self._rewards) if call.memory]
        self._active_count = worlds.groups.active_robots
        self._sensed = False

    @cached_property
    def robots(self) -> RobotTable:
        return RobotTable(self._scenario, self._worlds.groups, self._batch)

    def memories(self) -> Memories:
        return {call.name: call.memory.contents() for call in self._remembering if call.memory}

    def restore(self, memories: Memories) -> None:
        """Put back the `memories` of a stepper with as many worlds and seats."""
        for call in self._remembering:
            if call.memory and call.name in memories:
                call.memory.restore(memories[call.name])

    def start(self) -> None:
        """Set up the bouts that are due, and the next of the queue in any idle worlds. Follow any edit with this."""
        checked_ticks(self._play(0, self._options | START))
        self._sensed = False
        if self._has_plugins:
            self._select_robots()

    def observe(self) -> None:
        """Read the sensors for the next tick, if that has not been done."""
        self._call_sensors()
        self._play(0, self._options | OBSERVE_NEXT)

    def step(self, ticks: int = 1) -> int:
        """Play this many ticks, or fewer if all bouts end. Returns their sum over the worlds."""
        if ticks == 1 and not self._has_plugins and self._active_count.item():
            return self._play(1, self._options)
        played = 0
        while ticks > 0 and self._active_count.item():
            at_once = 1 if self._has_plugins else min(ticks, self._longest_call)
            played += self._tick() if self._has_plugins else self._play(at_once, self._options)
            ticks -= at_once
        return played

    def finish(self) -> int:
        """Play the whole queue, and return the number of ticks."""
        played = 0
        self.start()
        while self._active_count.item():
            played += self._tick(refill=True)
        return played

    def _call_sensors(self) -> None:
        if not self._sensed:
            for call in self._sensors:
                call()
            self._sensed = True

    def _tick(self, refill: bool = False) -> int:
        self._call_sensors()
        if self._drivers:
            self.observe()
            for call in self._drivers:
                call()
        active = self._active_count.item()
        played, self._sensed = self._play(1, self._options), False
        for call in self._rewards:
            call()
        some_stopped = self._active_count.item() < active
        if some_stopped and refill:
            self.start()
        elif some_stopped or self._options & OBSERVE_STOPPED:
            self._select_robots()
        return played

    def _select_robots(self) -> None:
        """Tell the plug-ins which robots they concern."""
        groups = self._worlds.groups
        active = groups.robots["active"].ravel().nonzero()[0]
        sensing, new_robots = active, active[:0]
        if self._options & OBSERVE_STOPPED:
            sensing = groups.progress["unobserved"].take(self.robots.world).nonzero()[0]
        if self._remembering:
            new_robots = groups.progress["new"].take(self.robots.world).nonzero()[0]
            groups.progress["new"] = 0
        for call in self._sensors:
            call.select(sensing, new_robots)
        for call in (*self._drivers, *self._rewards):
            call.select(active, new_robots)
