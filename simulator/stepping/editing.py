"""Putting the bout in the first world into another state, as `Bout.take_over` does."""

from typing import NamedTuple

import numpy as np

from ...agents.lights import LIGHTS
from ...agents.state import EXTRAS, Status, one_lane
from ...neat.jit.compile import Array
from ..world import LaneGroups


class HiddenState(NamedTuple):
    """The state of a bout that cannot be seen from its robots, pucks and lights."""

    lights: Array
    """Empty for a bout without `Parts`, whose lights hide nothing."""
    hold: float
    stream: int
    finish: Array


def hidden_state(groups: LaneGroups, lights: int) -> HiddenState:
    """`lights` is their number in the bout's arena."""
    lights = 0 if groups.parts is None else lights
    progress, finish = groups.progress, groups.robots["finish"][0, :, 0].copy()
    return HiddenState(
        groups.lights[0, :lights].copy(), progress["hold"][0, 0], progress["stream"]["state"][0, 0], finish
    )


def put_moment(
    groups: LaneGroups,
    tick: int,
    robots: Array,
    drivers: Array,
    lights: Array,
    pucks: Array,
    hidden: HiddenState | None,
) -> None:
    """`drivers` has each seat's row in the `DriverTable`. The next call of `play` moves pymunk's bodies."""
    progress, own = np.asarray(groups.progress)[0], groups.robots[0]
    if hidden and groups.parts is not None:
        groups.lights[0, : len(hidden.lights)], own["finish"][:, 0] = hidden.lights, hidden.finish
        progress["hold"][0], progress["stream"]["state"][0] = hidden.hold, hidden.stream
    _put_robots(groups, robots, drivers)
    _put_pucks(groups, pucks)
    food = (
        _put_plain_lights(groups.lights[0], lights)
        if groups.parts is None
        else _put_lights(groups.lights[0], lights, tick)
    )
    progress["tick"][0], progress["timed_out"][0], progress["met"][0] = tick, 0, np.inf
    if np.isfinite(progress["lights"][0]):
        progress["lights"][0] = food
    for name in ("running", "moved", "unobserved", "new"):
        progress[name][0] = 1


def _put_robots(groups: LaneGroups, robots: Array, drivers: Array) -> None:
    own, status = groups.robots[0], robots["outcome"]["status"]
    one_lane(own, 0)[:] = robots
    own["driver"][:, 0], own["active"][:, 0] = drivers, status == Status.ACTIVE
    own["radius"][:, 0] = np.where(status == Status.FINISHED, np.nan, groups.seats["body"]["radius"])
    for field in (own["avoided"], own["roamed"], own["dropped"], *(own["extras"][name] for name in EXTRAS.names or ())):
        field[:, 0] = 0
    groups.visited[0, :, 0] = False


def _put_pucks(groups: LaneGroups, poses: Array) -> None:
    if groups.parts is None:
        return
    pucks, removed = groups.bodies[0, len(groups.seats) :][: len(poses)], np.isnan(poses).any(axis=1)
    items = np.asarray(groups.parts.items)[0, 0, groups.parts.rows["first_puck"][0, 0] :][: len(poses)]
    pucks["radius"][:, 0], pucks["delivered"][:, 0] = np.where(removed, np.nan, items["radius"]), removed
    for name, values in zip(("x", "y", "heading"), np.nan_to_num(poses).T, strict=True):
        pucks[name][:, 0] = values


def _put_plain_lights(all_lights: Array, lights: Array) -> int:
    """Returns how many must be eaten for the bout to end, as the next function does."""
    all_lights[:] = np.full(1, np.nan, LIGHTS)
    for name in ("x", "y", "number"):
        all_lights[name][: len(lights), 0] = lights[name]
    return len(lights)


def _put_lights(all_lights: Array, lights: Array, tick: int) -> int:
    """Here a light's number says which it is. One that is not given, although it should show, has just been eaten."""
    numbers, field = lights["number"], {name: all_lights[name][:, 0] for name in LIGHTS.names or ()}
    if len(set(numbers.tolist()) & set(range(len(all_lights)))) < len(numbers):
        raise ValueError("each light needs a number of its own, below the scenario's number of lights")
    gone = field["shown_from"] <= tick
    field["eaten"][gone], field["shown_from"][gone] = 1, tick + field["respawn"][gone]
    field["eaten"][numbers] = field["shown_from"][numbers] = 0
    field["place_x"][numbers], field["place_y"][numbers] = lights["x"], lights["y"]
    return int(np.count_nonzero((field["eaten"] == 0) & (field["edible"] > 0) & (field["energy"] >= 0)))
