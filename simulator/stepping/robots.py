"""The robots of many bouts, as a plug-in sees them."""

from collections.abc import KeysView
from typing import Any, NoReturn

import numpy as np

from ...agents.state import BODIES
from ...neat.jit.compile import Array
from ...neat.jit.random import uniform_from
from ...neat.jit.simd import LANES
from ..scenario import Scenario
from ..tick import BoutBatch
from ..world import LaneGroups

_MOTION = ("x", "y", "heading", "cos", "sin", "advance", "turn", "clearance", "checkpoints", "radius")
_SCORE = ("energy", "lights", "ticks", "distance", "stalls", "forced_stalls", "spinning", "idle", "status", "result")


class RobotTable:
    """The robots of all worlds. They are numbered by their group, then their seat, then their lane."""

    def __init__(self, scenario: Scenario, groups: LaneGroups, batch: BoutBatch) -> None:
        self.scenario, self.groups, self.batch = scenario, groups, batch
        self.seats = groups.robots.shape[1]
        self.group, self.seat, self.lane = np.indices((*groups.robots.shape, LANES)).reshape(3, -1)
        self.world = self.group * LANES + self.lane
        self.places = (self.group * groups.bodies.shape[1] + self.seat) * (BODIES.itemsize // 8) + self.lane
        self.first_rival, self.swaps_starts = scenario.robot.count, scenario.equal_sides
        self.sides = 1 + (self.seats > self.first_rival)
        self.columns, self.columns_before = _columns_of(groups.floats), _columns_of(groups.floats_before)

    def bouts(self, numbers: Array) -> Array:
        """The rows in the batch of these robots' bouts."""
        return self.groups.progress["bout"].take(self.world[numbers]).astype(np.int64)


def _columns_of(floats: Array) -> dict[str, Array]:
    """For each field, the floats from the first robot's value onwards. Taking `places` from them gives the field."""
    fields: Any = BODIES.fields
    outcome, outcome_offset = fields["outcome"]
    offsets = {name: fields[name][1] for name in _MOTION}
    offsets |= {name: outcome_offset + outcome.fields[name][1] for name in _SCORE}
    return {name: floats.reshape(-1)[offset // 8 :] for name, offset in offsets.items()}


class Robots:
    """The robots that a sensor, reward or driver is asked about. They come from many bouts, in no fixed order.

    `len(robots)` is their number, and `robots["x"]` is a new array of floats with one value for each. The fields are:

    | field | meaning |
    | --- | --- |
    | `x`, `y` | the place of its centre, in metres |
    | `heading` | the way that it faces, in radians anticlockwise from the x axis, counting whole turns |
    | `cos`, `sin` | the cosine and the sine of `heading` |
    | `advance`, `turn` | its last motor settings, from -1 to 1 of the top rates, or 0 once it is out |
    | `clearance` | the gap from its edge to the nearest solid thing, in metres |
    | `radius` | that of its body, in metres, or NaN once it has finished |
    | `checkpoints` | the number that it has passed |
    | `energy` | the energy that it has now |
    | `lights` | the number of lights that it has eaten |
    | `ticks` | the number of ticks for which it has been active |
    | `distance` | the length of its path so far, in metres |
    | `stalls`, `forced_stalls`, `spinning`, `idle`, `status`, `result` | as in `lab.Results.own`, so far |

    What a plug-in returns for one robot must not depend on the other rows.
    """

    def __init__(self, table: RobotTable, numbers: Array, columns: dict[str, Array], stream: int) -> None:
        self._table, self._numbers, self._columns, self._stream = table, numbers, columns, stream
        self._places, self._draws = table.places[numbers], 0

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, field: str) -> Array:
        try:
            return self._columns[field].take(self._places)
        except (KeyError, TypeError):
            raise KeyError(f"robots have no field {field!r:.30}; choose from {', '.join(self._columns)}") from None

    def __getattr__(self, name: str) -> NoReturn:
        hint = f'; write robots["{name}"]' if name in (*_MOTION, *_SCORE) else ""
        raise AttributeError(f"robots have no attribute {name}{hint}")

    def __contains__(self, field: str) -> bool:
        return field in self._columns

    def __repr__(self) -> str:
        return f"<{len(self)} robots with the fields {', '.join(self._columns)}>"

    def keys(self) -> KeysView[str]:
        """The names of the fields."""
        return self._columns.keys()

    @property
    def shape(self) -> tuple[int]:
        """The shape of each field, which is (robots,)."""
        return (len(self),)

    @property
    def scenario(self) -> Scenario:
        """The task's settings, as in `robots.scenario.arena.size` or `robots.scenario.robot.radius`."""
        return self._table.scenario

    @property
    def side(self) -> Array:
        """0 for each robot of the first side, and 1 for each of the second."""
        return (self._table.seat[self._numbers] >= self._table.first_rival).astype(np.int64)

    @property
    def rival(self) -> "Robots":
        """Each robot's nearest opponent, as in `robots.rival["x"]`. A robot with none counts as its own rival."""
        table = self._table
        if table.seats <= 2 and table.first_rival == 1:
            seats_further = table.seats - 1 - 2 * table.seat[self._numbers]
            return Robots(table, self._numbers + seats_further * LANES, self._columns, self._stream + 2)
        return self._nearest(same_side=False, stream=self._stream + 2)

    @property
    def teammate(self) -> "Robots":
        """Each robot's nearest teammate, in the same way. A robot with none counts as its own teammate."""
        return self._nearest(same_side=True, stream=self._stream + 4)

    def _nearest(self, same_side: bool, stream: int) -> "Robots":
        table, numbers, seats = self._table, self._numbers[:, None], np.arange(self._table.seats)
        others = numbers + (seats - table.seat[numbers]) * LANES
        dx, dy = (self._columns[name].take(table.places[others]) - self[name][:, None] for name in "xy")
        wanted = ((seats >= table.first_rival) == self.side[:, None]) == same_side
        # Its own distance counts as huge, so that it is chosen only if no other is wanted.
        distances = np.where(others == numbers, 1e300, np.where(wanted, dx * dx + dy * dy, np.inf))
        return Robots(table, others[np.arange(len(self)), distances.argmin(axis=1)], self._columns, stream)

    @property
    def before(self) -> "Robots":
        """The same robots before the last tick, so `robots["x"] - robots.before["x"]` is how far each just moved right.

        Before the first tick, they are as they are now. This does not go back for the lights and pucks.
        """
        return Robots(self._table, self._numbers, self._table.columns_before, self._stream + 1)

    @property
    def light_positions(self) -> Array:
        """The x and y of the lights in each robot's bout, in the shape (robots, lights, 2). Eaten ones are NaN."""
        table = self._table
        lights, group, lane = table.groups.lights, table.group[self._numbers], table.lane[self._numbers]
        positions = np.stack([lights["x"][group, :, lane], lights["y"][group, :, lane]], axis=-1)
        positions[np.isnan(positions[..., 0])] = np.nan
        return positions

    @property
    def puck_positions(self) -> Array:
        """The same for the pucks, in the shape (robots, pucks, 2). Those that were taken away are NaN."""
        table = self._table
        pucks, group, lane = (
            table.groups.bodies[:, table.seats :],
            table.group[self._numbers],
            table.lane[self._numbers],
        )
        return np.stack([pucks[name][group, :, lane] + 0 * pucks["radius"][group, :, lane] for name in "xy"], axis=-1)

    def random(self) -> Array:
        """A new random number from 0 to 1 for each robot. Unlike those of `np.random`, they repeat with the trial.

        Call it equally often for all robots, and so not inside an `if` that tests some of them.
        """
        table, self._draws = self._table, self._draws + 1
        trials, starts = table.batch.trials[table.bouts(self._numbers)], table.seat[self._numbers]
        if table.sides == 2 and table.swaps_starts:
            # Trials that share a layout swap the starts, and a robot's numbers go with its start.
            trials, starts = trials // 2, (starts + trials % 2 * table.first_rival) % table.seats
        ticks = table.groups.progress["tick"].take(table.world[self._numbers])
        return uniform_from(trials, starts, ticks, self._stream, self._draws)
