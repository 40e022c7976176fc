"""Calling a sensor, a reward or a driver on the robots that it concerns."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...agents import Driver, PluginSensor, Robot
from ...agents.drivers import all_sensors, driver_count, is_plugin, sensors_of
from ...agents.plugin_sensor import signature_of
from ...neat import plugins
from ...neat.jit.compile import Array
from ...neat.jit.simd import LANES
from .memory import Memory, MemoryStore
from .robots import Robots, RobotTable


def has_plugins(drivers: Sequence[Driver], robots: Sequence[Robot], rewards: Sequence[str]) -> bool:
    sensors = all_sensors(drivers, robots)
    return bool(rewards) or any(map(is_plugin, drivers)) or any(isinstance(each, PluginSensor) for each in sensors)


class PluginCall:
    """One use of a plug-in. `select` says which robots it concerns, and calling it passes its results on.

    `drivers` is true for each row of the `DriverTable` whose robots it concerns. `use` tells apart
    several uses of one plug-in.
    """

    def __init__(self, plugin: plugins.Plugin, table: RobotTable, drivers: Array, use: str = "") -> None:
        self._plugin, self._table, self._drivers = plugin, table, None if drivers.all() else drivers
        self.name = f"{plugin} {use}"
        self._parameters, self._stream = signature_of(plugin), zlib.crc32(self.name.encode())
        self._keywords: dict[str, Any] = {}
        self.memory = MemoryStore(len(table.places)) if "memory" in self._parameters else None
        if self.memory:
            self._keywords["memory"] = Memory(self.memory)
        self._count = 0

    def select(self, numbers: Array, new_robots: Array) -> None:
        """From now on, it concerns those of these robots that have its drivers. `new_robots` have just started."""
        table = self._table
        if self._drivers is not None:
            numbers = numbers[self._drivers[table.batch.drivers[table.bouts(numbers), table.seat[numbers]]]]
        if self.memory:
            self.memory.select(numbers, new_robots)
        self._robots, self._count = Robots(table, numbers, table.columns, self._stream), len(numbers)
        self._prepare(numbers)

    def __call__(self) -> None:
        if self._count:
            self._robots._draws = 0
            self._run()

    def _prepare(self, numbers: Array) -> None:
        raise NotImplementedError

    def _run(self) -> None:
        raise NotImplementedError

    def _one_for_each_robot(self) -> Array:
        return self._plugin.call(self._robots, shapes=((self._count,), (self._count, 1)), **self._keywords).ravel()


def value_places(table: RobotTable, values: Array, slots: int | Array) -> Array:
    """Where each robot has these slots in `values.ravel()`. The result has a row for each robot."""
    first = (table.group * table.seats + table.seat) * values.shape[2] * LANES + table.lane
    return np.add.outer(first, slots * LANES)


class SensorCall(PluginCall):
    """Writes its readings among the node values. The tick then applies the sensor's gain and noise."""

    def __init__(self, sensor: PluginSensor, slot: int, table: RobotTable, drivers: Array, values: Array) -> None:
        super().__init__(plugins.find("sensor", sensor.kind), table, drivers, f"{slot} {sensor.keywords}")
        self._keywords |= sensor.keywords
        self._values, self._all_places = values.reshape(-1), value_places(table, values, slot)

    def _prepare(self, numbers: Array) -> None:
        self._places = self._all_places[numbers]

    def _run(self) -> None:
        self._values[self._places] = self._one_for_each_robot()


class DriverCall(PluginCall):
    """Writes its outputs where a network would put them."""

    def __init__(self, name: str, robot: Robot, use: str, table: RobotTable, drivers: Array, values: Array) -> None:
        super().__init__(plugins.find("driver", name), table, drivers, use)
        inputs, outputs = len(robot.sensors), len(robot.output_names)
        self._values = values.reshape(-1)
        self._all_inputs = value_places(table, values, np.arange(inputs))
        self._all_outputs = value_places(table, values, inputs + np.arange(outputs))

    def _prepare(self, numbers: Array) -> None:
        self._inputs, self._outputs = self._all_inputs[numbers], self._all_outputs[numbers]
        if "robots" in self._parameters:
            self._keywords["robots"] = self._robots

    def _run(self) -> None:
        readings = self._values.take(self._inputs)
        self._values[self._outputs] = self._plugin.call(readings, shapes=(self._outputs.shape,), **self._keywords)


class RewardCall(PluginCall):
    """Adds what it returns to `sums`, which has the shape (bouts, seats)."""

    def __init__(self, name: str, table: RobotTable, sums: Array) -> None:
        super().__init__(plugins.find("reward", name), table, np.ones(1, np.bool_))
        self._sums = sums.reshape(-1)

    def _prepare(self, numbers: Array) -> None:
        table = self._table
        self._places = table.bouts(numbers) * table.seats + table.seat[numbers]

    def _run(self) -> None:
        np.add.at(self._sums, self._places, self._one_for_each_robot())


def sensor_calls(
    drivers: Sequence[Driver], robots: Sequence[Robot], table: RobotTable, values: Array
) -> list[PluginCall]:
    lists = list(map(sensors_of, drivers, robots))
    return [
        SensorCall(sensor, slot, table, _rows_of(drivers, [each == sensors for each in lists]), values)
        for sensors in dict.fromkeys(lists)
        for slot, sensor in enumerate(sensors)
        if isinstance(sensor, PluginSensor)
    ]


def driver_calls(
    drivers: Sequence[Driver], robots: Sequence[Robot], table: RobotTable, values: Array
) -> list[PluginCall]:
    uses = [(driver if is_plugin(driver) else "", robot) for driver, robot in zip(drivers, robots, strict=True)]
    return [
        DriverCall(
            name,
            robot,
            "" if robot == robots[0] else "rival",
            table,
            _rows_of(drivers, [each == (name, robot) for each in uses]),
            values,
        )
        for name, robot in dict.fromkeys(uses)
        if name
    ]


def _rows_of(drivers: Sequence[Driver], chosen: Sequence[bool]) -> Array:
    return np.repeat(chosen, [driver_count(driver) for driver in drivers])
