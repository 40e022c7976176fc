"""A bout as plain data: a frame for every tick, so that it plays anywhere and in any order without simulating."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...agents import Driver, Status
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


class Segment(NamedTuple):
    """A part of a bout. It runs from the start, or from an edit by the user, up to the next edit."""

    tick: int
    walls: tuple[Wall, ...]
    lights: Array
    drivers: tuple[Driver, ...]
    names: tuple[str, ...]
    """The name of each seat's driver."""


class Moment(NamedTuple):
    """All that a user can edit at one tick. Change it with `_replace`, and give it to `Recorder.fork`."""

    tick: int
    walls: tuple[Wall, ...]
    lights: tuple[Point, ...]
    poses: tuple[Pose, ...]
    drivers: tuple[Driver, ...]
    names: tuple[str, ...]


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

    @property
    def ticks(self) -> int:
        return len(self.frames) - 1

    @property
    def seats(self) -> range:
        """The player's, then any opponent's."""
        return range(self.frames.shape[1])

    def segment_at(self, tick: float) -> Segment:
        return next(segment for segment in reversed(self.segments) if segment.tick <= max(tick, 0))

    def moment(self, time: float) -> Moment:
        """The state at any time. Between two ticks, the robots are on their way."""
        tick = min(int(time), self.ticks)
        segment = self.segment_at(tick)
        now = self.frames[tick][["x", "y", "heading"]].tolist()
        if tick < min(time, self.ticks) and self.segment_at(tick + 1) is segment:
            later = self.frames[tick + 1][["x", "y", "heading"]].tolist()
            now = (np.array(now) + (time - tick) * np.subtract(later, now)).tolist()
        lights = segment.lights[segment.lights["eaten"] > tick][["x", "y"]].tolist()
        return Moment(tick, segment.walls, tuple(lights), tuple(map(tuple, now)), segment.drivers, segment.names)

    def values_at(self, time: float) -> Array:
        """The readings and node values that the robots have at this time, of shape (seats, slots)."""
        return self.values[min(int(time) + 1, self.ticks)]

    @property
    def ending(self) -> str:
        """Why the bout ended, and who won."""
        last, segment, rules = self.frames[-1], self.segments[-1], self.scenario.rules
        if not self.over:
            return "The recording stops here"
        if (last["status"] != Status.ACTIVE).all():
            causes = {Status.STALLED: "crashed", Status.SPENT: "ran out of energy"}
            cause = " or ".join(sorted({causes[status] for status in last["status"].tolist()}))
            reason = f"{'The robot' if len(last) == 1 else 'Both robots'} {cause}"
        elif len(last) == 2 and rules.on_contact == "fight":
            reason = "The robots met" if self.ticks < rules.max_ticks or last["result"].any() else "Time ran out"
        else:
            reason = "Time ran out" if self.ticks >= rules.max_ticks else "Every light was eaten"
        if len(last) == 1:
            return reason
        return f"{reason}. " + (
            f"Winner: {segment.names[last['result'].argmax()]}" if last["result"].any() else "A draw"
        )
