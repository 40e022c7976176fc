"""The measures of a bout that cost time, and are therefore taken only on request."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..agents.state import EXTRAS, OUTCOME, BodyLanes, offset_from_move
from ..neat import plugins
from ..neat.jit.compile import Array, hot
from ..neat.jit.records import Record
from ..neat.jit.simd import LANES, Mask, Quad, any_of, is_set, quad, update

GOAL_MEASURES = ("goal_distance", "goal_time", "goal_reached")
_EXTRAS: tuple[str, ...] = EXTRAS.names or ()
WORLD_MEASURES = tuple(name for name in _EXTRAS if name not in (*GOAL_MEASURES, "area"))
BUILT_IN_MEASURES: tuple[str, ...] = (*(OUTCOME.names or ()), *_EXTRAS)
_TEAM_TOTALS = ("lights", "stalls", "forced_stalls", "collisions", "poison")

_MOST_CELLS_ACROSS = 256


class Measures(NamedTuple):
    """The extra measures to take in each bout. Each adds fields to `Results.own` and `Results.rival`.

    ```python
    from neatarena.simulator import Measures, Scenario, Simulator, trial_seeds

    simulator = Simulator(Scenario(), measures=Measures(goal=(6, 6), area=True))
    own = simulator.play("forager", trial_seeds(20, 1, "example")).own
    print(own["goal_distance"].mean(), own["area"].mean())
    ```
    """

    goal: tuple[float, float] | None = None
    """A point, as x and y in metres. Reaching it does not end the bout. It adds three fields:

    - `goal_distance` is the straight distance from the robot's centre to the point at the end, in metres.
    - `goal_reached` is 1 if the centre ever came within `goal_radius` of the point, and 0 if not.
    - `goal_time` is the number of seconds until it first did. If it never did, this is `rules.max_ticks` ×
      `rules.tick`.
    """
    goal_radius: float = 0.3
    """How near a robot's centre must come to the goal to reach it, in metres."""
    area: bool = False
    """If true, the field `area` is the floor that the robot covered, in square metres. The floor is divided into cells
    about as wide as the robot, but at most 256 along a side. A cell counts once the robot's centre has been in it."""
    rewards: tuple[str, ...] = ()
    """The names of reward plug-ins. Each adds a field with its name, which is its sum over the bout."""
    world: bool = False
    """If true, it adds the fields below. A scenario that has zones, pucks, teams or the like gets them anyway. If it
    has goal zones and there is no `goal`, it also gets the three fields of a goal, which are then about them.

    | field | meaning |
    | --- | --- |
    | `success` | 1 if it met the scenario's `aim` and 0 if not, or the share of the pucks that were delivered |
    | `avoidance` | the mean over `max_ticks` of forward speed × (1 - √turn) × (1 - the strongest `range` reading) |
    | `roaming` | the metres that it drove forwards outside chargers, as a share of the most possible in `max_ticks` |
    | `checkpoints` | the number that it passed |
    | `lap_progress` | that number plus its share of the way to the next, as a share of the checkpoints of all laps |
    | `delivered` | the share of the pucks that were delivered |
    | `puck_progress` | the pucks' mean of 1 - (distance to a depot at the end / at the start), or 1 if delivered |
    | `evasion` | the ticks until the two sides first touched, as a share of `max_ticks`; 1 if they never did |
    | `pursuit` | 1 - `evasion` |
    | `poison` | the number of lights with energy below 0 that it ate |
    """


class Tracking(Record):
    """`Measures` in the form that compiled code reads."""

    goal_x: float
    goal_y: float
    goal_radius: float
    """It is 0 if there is no goal."""
    columns: int
    """The number of cells across the floor, which is 0 if the area is not measured."""
    rows: int
    cell_width: float
    cell_height: float


def tracking_of(measures: Measures, size: tuple[float, float], radius: float) -> tuple[float, ...]:
    """The fields of `Tracking`. `size` is the arena's, and `radius` is the robot's."""
    x, y = measures.goal or (0.0, 0.0)
    if not (math.isfinite(x) and math.isfinite(y) and measures.goal_radius > 0):
        raise ValueError("a goal needs a finite x and y, and a radius above 0")
    columns, rows = (min(max(round(length / (2 * radius)), 1), _MOST_CELLS_ACROSS) for length in size)
    reach = float(measures.goal_radius) if measures.goal else 0.0
    return x, y, reach, columns if measures.area else 0, rows, size[0] / columns, size[1] / rows


class OutcomeFields:
    """Joins the arrays that are filled during a batch into one, which has just the fields that were asked for."""

    def __init__(self, measures: Measures, world: bool, goal_zones: bool) -> None:
        self.rewards = tuple(dict.fromkeys(measures.rewards))
        for name in self.rewards:
            if name in BUILT_IN_MEASURES:
                raise ValueError(f"{name} is a built-in measure, so it cannot be the name of a reward")
        self.extras = (
            GOAL_MEASURES * bool(measures.goal or goal_zones) + ("area",) * measures.area + WORLD_MEASURES * world
        )
        always = [(name, OUTCOME[name]) for name in OUTCOME.names or ()]
        self._dtype = np.dtype(always + [(name, np.float64) for name in self.extras + self.rewards], align=True)
        self._as_outcomes = np.dtype(self._dtype[[name for name, _ in always]])

    def joined(self, outcomes: Any, extras: Any, rewards: Array) -> Array:
        """The arguments are those of a `BoutBatch`, and the result has the shape (bouts, seats)."""
        if not self.extras and not self.rewards:
            return outcomes
        joined = np.zeros(outcomes.shape, self._dtype)
        joined.view(self._as_outcomes)[:] = outcomes
        for name in self.extras:
            joined[name] = extras[..., _EXTRAS.index(name)]
        for name, sums in zip(self.rewards, rewards, strict=True):
            joined[name] = sums
        return joined

    def new_extras(self, bouts: int, seats: int) -> Array:
        return np.zeros((bouts if self.extras else 0, seats, len(_EXTRAS)))


def of_team(members: Array) -> Array:
    """One outcome for a team, from those of its robots along the last axis."""
    if members.shape[-1] == 1:
        return members[..., 0]
    team: Any = np.empty(members.shape[:-1], members.dtype)
    for name in members.dtype.names or ():
        values = members[name]
        joined = values.sum(-1) if name in _TEAM_TOTALS else values.min(-1) if name == "status" else values.mean(-1)
        team[name] = joined if values.dtype.kind == "f" else joined.round()
    return team


@hot
def track(tracking: Tracking, robot: BodyLanes, visited: Array, seconds: Quad) -> None:
    """Update the measures after a robot has moved. `visited` has the shape (lanes, cells)."""
    if tracking.goal_radius:
        arriving = is_set(robot.active) & ~is_set(robot.extras.goal_reached) & _passed_goal(tracking, robot)
        if any_of(arriving):
            update(robot.extras.goal_reached, arriving, 1.0)
            update(robot.extras.goal_time, arriving, seconds)
    if tracking.columns:
        for lane in range(LANES):
            if robot.active[lane]:
                column = min(max(int(robot.x[lane] / tracking.cell_width), 0), tracking.columns - 1)
                row = min(max(int(robot.y[lane] / tracking.cell_height), 0), tracking.rows - 1)
                if not visited[lane, row * tracking.columns + column]:
                    visited[lane, row * tracking.columns + column] = True
                    robot.extras.area[lane] += tracking.cell_width * tracking.cell_height


@hot
def _passed_goal(tracking: Tracking, robot: BodyLanes) -> Mask:
    """The whole line of the last move counts, or a robot could step over a small goal."""
    dx, dy = tracking.goal_x - quad(robot.x), tracking.goal_y - quad(robot.y)
    off_x, off_y, _ = offset_from_move(robot, dx, dy)
    return off_x * off_x + off_y * off_y <= tracking.goal_radius * tracking.goal_radius


for _name in BUILT_IN_MEASURES:
    plugins.register("reward", _name, None, built_in=True)
