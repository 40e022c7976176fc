"""The robots of many bouts, as a plug-in sees them."""

from collections.abc import KeysView
from typing import Any

import numpy as np

from ...agents.state import ROBOTS
from ...neat.jit.compile import Array
from ...neat.jit.random import uniform_from
from ...neat.jit.simd import LANES
from ..scenario import Scenario
from ..tick import BoutBatch
from ..world import LaneGroups

_MOTION = ("x", "y", "heading", "cos", "sin", "advance", "turn", "clearance")
_SCORE = ("energy", "lights", "ticks", "distance", "stalls", "forced_stalls", "spinning", "idle", "status", "result")


class RobotTable:
    """The robots of all worlds. They are numbered by their group, then their seat, then their lane."""

    def __init__(self, scenario: Scenario, groups: LaneGroups, batch: BoutBatch) -> None:
        self.scenario, self.groups, self.batch = scenario, groups, batch
        self.seats = groups.robots.shape[1]
        self.group, self.seat, self.lane = np.indices((*groups.robots.shape, LANES)).reshape(3, -1)
        self.world = self.group * LANES + self.lane
        self.places = (self.group * self.seats + self.seat) * (ROBOTS.itemsize // 8) + self.lane
        self.columns, self.columns_before = _columns_of(groups.floats), _columns_of(groups.floats_before)

    def bouts(self, numbers: Array) -> Array:
        """The rows in the batch of these robots' bouts."""
        return self.groups.progress["bout"].take(self.world[numbers]).astype(np.int64)


def _columns_of(floats: Array) -> dict[str, Array]:
    """For each field, the floats from the first robot's value onwards. Taking `places` from them gives the field."""
    fields: Any = ROBOTS.fields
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
    | `clearance` | the gap from its edge to the nearest wall or robot, in metres |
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
    def rival(self) -> "Robots":
        """Each robot's opponent, as in `robots.rival["x"]`. A robot that is alone counts as its own rival."""
        table, numbers = self._table, self._numbers
        seats_further = table.seats - 1 - 2 * table.seat[numbers]
        return Robots(table, numbers + seats_further * LANES, self._columns, self._stream + 2)

    @property
    def before(self) -> "Robots":
        """The same robots before the last tick, so `robots["x"] - robots.before["x"]` is how far each just moved right.

        Before the first tick, they are as they are now. This does not go back for `light_positions`.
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

    def random(self) -> Array:
        """A new random number from 0 to 1 for each robot. Unlike those of `np.random`, they repeat with the trial.

        Call it equally often for all robots, and so not inside an `if` that tests some of them.
        """
        table, self._draws = self._table, self._draws + 1
        trials, seats = table.batch.trials[table.bouts(self._numbers)], table.seats
        # Trials that share a layout rotate the starts, and a robot's numbers go with its start.
        starts = (table.seat[self._numbers] + trials % seats) % seats
        ticks = table.groups.progress["tick"].take(table.world[self._numbers])
        return uniform_from(trials // seats, starts, ticks, self._stream, self._draws)
