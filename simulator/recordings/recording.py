"""A bout as plain data: a frame for every tick, so that it plays anywhere and in any order without simulating."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...agents import Driver, Status
from ...arenas import Arena
from ...arenas.plan import plan_of
from ...neat.jit.compile import Array
from ..scenario import Scenario

MOTION = ("x", "y", "heading", "advance", "turn")
SCORE = ("energy", "lights", "ticks", "status", "result")
FRAME = np.dtype([(name, "<f8") for name in (*MOTION, "energy")] + [(name, "<i4") for name in SCORE[1:]])
"""One robot after a tick. Files hold these bytes, so this does not follow the engine's own records."""

NEVER = 2**31 - 1
RECORDED_LIGHT = np.dtype([("x", "<f8"), ("y", "<f8"), ("eaten", "<i4")])
"""A light, and the first tick on which it is gone, or NEVER."""

Point = tuple[float, float]
Pose = tuple[float, float, float]
Wall = tuple[float, float, float, float]
NO_ITEMS = np.zeros((0, 3))


class Segment(NamedTuple):
    """A part of a bout. It runs from the start, or from an edit by the user, up to the next edit."""

    tick: int
    walls: tuple[Wall, ...]
    lights: Array
    drivers: tuple[Driver, ...]
    names: tuple[str, ...]
    """The name of each seat's driver. `drivers` has one for each seat too."""
    items: Array = NO_ITEMS
    """Where the items are at its first tick, as in `Bout.items`."""


class WorldFrames(NamedTuple):
    """What else changes in a world with pucks, checkpoints or changing lights. Each array has a row for each frame."""

    pucks: Array
    """As in `Bout.pucks`."""
    lights: Array
    """The x and y of each light, or NaN while it does not show. It has no columns if lights can only be eaten."""
    checkpoints: Array
    """How many each robot has passed."""


class Moment(NamedTuple):
    """All that a user can edit at one tick. Change it with `_replace`, and give it to `Recorder.fork`."""

    tick: int
    walls: tuple[Wall, ...]
    lights: tuple[Point, ...]
    poses: tuple[Pose, ...]
    drivers: tuple[Driver, ...]
    names: tuple[str, ...]
    items: tuple[Pose, ...] = ()
    """The rows of `Bout.items`."""
    light_numbers: tuple[int, ...] = ()
    """The index of each light in `Plan.lights`, or -1 for one that an edit has added."""


@dataclass(frozen=True, eq=False)
class Recording:
    scenario: Scenario
    trial: int
    segments: tuple[Segment, ...]
    frames: Array
    """`FRAME` records, of shape (ticks + 1, seats). The first row is the start."""
    values: Array
    """The readings and node values that led to each frame, of shape (ticks + 1, seats, slots)."""
    over: bool
    """False if the bout would have gone on."""
    world: WorldFrames | None = None

    @property
    def ticks(self) -> int:
        return len(self.frames) - 1

    @property
    def seats(self) -> range:
        """The player's robots, then any opponent's."""
        return range(self.frames.shape[1])

    @cached_property
    def sides(self) -> tuple[int, ...]:
        """The side of each seat."""
        return self.scenario.seat_sides(1 if len(self.seats) <= self.scenario.robot.count else 2)

    @cached_property
    def arena(self) -> Arena:
        """The one of the scenario's arenas that this trial was played in, before any edit."""
        return self.scenario.layout_of(self.trial, self.sides[-1] + 1)

    @cached_property
    def _planned_lights(self) -> int:
        return len(plan_of(self.arena).lights)

    def segment_at(self, tick: float) -> Segment:
        return next(segment for segment in reversed(self.segments) if segment.tick <= max(tick, 0))

    def moment(self, time: float) -> Moment:
        """The state at any time. Between two ticks, the robots are on their way."""
        tick = min(int(time), self.ticks)
        segment = self.segment_at(tick)
        share = time - tick if tick < min(time, self.ticks) and self.segment_at(tick + 1) is segment else 0.0
        frames, items = self.frames[tick : tick + 2], segment.items.copy()
        poses = _between(np.stack([frames["x"], frames["y"], frames["heading"]], axis=-1), share)
        places = np.column_stack([segment.lights["x"], segment.lights["y"]])
        numbers = np.flatnonzero(segment.lights["eaten"] > tick)
        if self.world:
            items[len(items) - self.world.pucks.shape[1] :] = _between(self.world.pucks[tick : tick + 2], share)
        if self.world and self.world.lights.shape[1]:
            places = _between(self.world.lights[tick : tick + 2], share)
            numbers = np.flatnonzero(~np.isnan(places[:, 0]))
        lights, poses, items = (tuple(map(tuple, rows.tolist())) for rows in (places[numbers], poses, items))
        planned = tuple(np.where(numbers < self._planned_lights, numbers, -1).tolist())
        return Moment(tick, segment.walls, lights, poses, segment.drivers, segment.names, items, planned)

    def checkpoints_at(self, time: float) -> Array:
        """How many checkpoints each robot has passed at this time."""
        return self.world.checkpoints[min(int(time), self.ticks)] if self.world else np.zeros(len(self.seats), np.int32)

    def values_at(self, time: float) -> Array:
        """The readings and node values that the robots have at this time, of shape (seats, slots)."""
        return self.values[min(int(time) + 1, self.ticks)]

    @property
    def ending(self) -> str:
        """Why the bout ended, and who won."""
        last, segment, rules = self.frames[-1], self.segments[-1], self.scenario.rules
        if not self.over:
            return "The recording stops here"
        contest, decided = self.sides[-1] == 1, last["result"].any()
        robots = "The robot" if len(last) == 1 else "Both robots" if len(last) == 2 else "All robots"
        if (last["status"] != Status.ACTIVE).all():
            reason = f"{robots} {' or '.join(sorted({_CAUSES[status] for status in last['status'].tolist()}))}"
        elif contest and rules.on_contact == "fight":
            reason = "The robots met" if self.ticks < rules.max_ticks or decided else "Time ran out"
        elif contest and rules.on_contact != "block":
            caught = last["result"][0] == (1 if rules.on_contact == "catch" else -1)
            reason = "Caught" if caught else "Time ran out"
        elif self.scenario.aim == "pucks" and self.world and np.isnan(self.world.pucks[-1]).all():
            reason = "Every puck was delivered"
        else:
            reason = "Time ran out" if self.ticks >= rules.max_ticks else "Every light was eaten"
        if not contest:
            return reason
        return f"{reason}. " + (f"Winner: {segment.names[last['result'].argmax()]}" if decided else "A draw")


_CAUSES = {
    Status.STALLED: "crashed",
    Status.SPENT: "ran out of energy",
    Status.FINISHED: "finished",
    Status.IN_HAZARD: "drove into a hazard",
}


def _between(two: Array, share: float) -> Array:
    """From the first row towards the second. Whatever is gone in the second stays where it was."""
    return two[0] + np.nan_to_num(share * (two[1] - two[0])) if share else two[0]
