"""Playing a bout into a `Recording`, from its start or from an edited moment of another."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from ...agents import Driver, Status
from ..bout import Bout
from ..measures import Measures
from ..scenario import Scenario
from ..stepping.agent_bouts import WorldView
from .recording import FRAME, MOTION, NEVER, RECORDED_LIGHT, SCORE, Moment, Recording, Segment

MAX_VALUES = 25_000_000
"""Readings and node values in one recording."""


class Frames:
    """The frames of a bout that someone else plays. Call `record` after each tick.

    `past` is a recording to keep up to the bout's present tick.
    """

    def __init__(
        self,
        bout: Bout | WorldView,
        scenario: Scenario,
        trial: int,
        names: Sequence[str],
        past: Recording | None = None,
    ) -> None:
        self._source, self._scenario, self._trial = bout, scenario, trial
        length, (seats, slots) = scenario.rules.max_ticks + 1, bout.values.shape
        slots = max(slots, past.values.shape[2] if past else 0)
        if length * seats * slots > MAX_VALUES:
            raise ValueError(f"a recording holds at most {MAX_VALUES:,} node values; lower rules.max_ticks")
        self._frames, self._values = np.zeros((length, seats), FRAME), np.zeros((length, seats, slots))
        self._lights = np.array([(x, y, NEVER) for x, y in bout.lights[["x", "y"]].tolist()], RECORDED_LIGHT)
        self._segments = (
            Segment(bout.tick, bout.scenario.arena.walls, self._lights, tuple(bout.drivers), tuple(names)),
        )
        if past:
            self._segments = tuple(segment for segment in past.segments if segment.tick < bout.tick) + self._segments
            self._frames[: bout.tick] = past.frames[: bout.tick]
            self._values[: bout.tick, :, : past.values.shape[2]] = past.values[: bout.tick]
        self._eaten = sum(bout.robots["outcome"]["lights"].tolist())
        self.record()

    @property
    def recording(self) -> Recording:
        """The bout so far. It shares its arrays with the recorder, so it costs nothing."""
        bout, end = self._source, self._source.tick + 1
        frames, values = self._frames[:end], self._values[:end]
        return Recording(self._scenario, self._trial, self._segments, frames, values, bout.over)

    def record(self) -> None:
        tick, robots, values = self._source.tick, self._source.robots, self._source.values
        frame, outcomes = self._frames[tick], robots["outcome"]
        for name in MOTION:
            frame[name] = robots[name]
        for name in SCORE:
            frame[name] = outcomes[name]
        self._values[tick, :, : values.shape[1]] = values
        if (eaten := sum(outcomes["lights"].tolist())) > self._eaten:
            gone = self._lights["eaten"] == NEVER
            gone[self._source.lights["number"]] = False
            self._lights["eaten"][gone], self._eaten = tick, eaten


class Recorder(Frames):
    """Use `start` or `fork`, then `step`. A robot whose driver is "manual" is steered through `bout`.

    A recording has no room for extra measures, so none are taken.
    """

    def __init__(
        self, bout: Bout, scenario: Scenario, trial: int, names: Sequence[str], past: Recording | None
    ) -> None:
        super().__init__(bout, scenario, trial, names, past)
        self.bout = bout

    @classmethod
    def start(cls, scenario: Scenario, drivers: Sequence[Driver], names: Sequence[str], trial: int) -> Self:
        """`drivers` and `names` are the player's, then any opponent's."""
        return cls(Bout(scenario, drivers, trial, Measures()), scenario, trial, names, None)

    @classmethod
    def fork(cls, past: Recording, moment: Moment) -> Self:
        """Keep `past` up to a moment of it, and play on from that moment as it was edited."""
        tick = min(moment.tick, past.scenario.rules.max_ticks - 1)
        scenario = _edited_scenario(past, moment)

        # Playing up to the tick advances the sensors' noise and the plug-ins' memories, so that the edit alone makes
        # the difference.
        earlier = Bout(past.scenario, past.segments[0].drivers, past.trial, Measures())
        earlier.step(tick)
        robots, frame = earlier.robots.copy(), past.frames[tick]
        for name in MOTION:
            robots[name] = frame[name]
        for name in SCORE:
            robots["outcome"][name] = frame[name]
        robots["outcome"]["result"] = 0
        for robot, pose, was in zip(robots, moment.poses, past.moment(tick).poses, strict=True):
            robot["x"], robot["y"], robot["heading"] = pose
            if pose != was and robot["outcome"]["status"] == Status.STALLED:
                robot["outcome"]["status"] = Status.ACTIVE

        bout = Bout(scenario, moment.drivers, past.trial, Measures())
        values = np.zeros_like(bout.values)
        shared = min(values.shape[1], past.values.shape[2])
        values[:, :shared] = past.values[tick, :, :shared]
        numbered = np.array([(*light, number) for number, light in enumerate(moment.lights)], bout.lights.dtype)
        bout.take_over(tick, robots, numbered, values, earlier.memories)
        return cls(bout, past.scenario, past.trial, moment.names, past)

    def step(self, ticks: int = 1) -> None:
        for _ in range(ticks):
            if self.bout.over:
                return
            self.bout.step()
            self.record()

    def finished(self) -> Recording:
        self.step(self._scenario.rules.max_ticks)
        return self.recording


def _edited_scenario(past: Recording, moment: Moment) -> Scenario:
    """It has the moment's walls, and nothing to draw at random, for which those walls might leave no room."""
    arena = past.scenario.arena
    # `take_over` then puts everything in its place, so only the number of lights and the robots' order matter.
    lights = ((0.0, 0.0),) * max(len(moment.lights), arena.lights.total)
    poses = past.moment(0).poses
    if past.trial % 2:
        poses = poses[::-1]  # an odd trial swaps the starts, and will swap these back
    changes = {
        "walls": moment.walls,
        "lights": arena.lights.model_copy(update={"positions": lights}),
        "starts": arena.starts.model_copy(update={"poses": poses}),
    }
    return past.scenario.model_copy(update={"arena": arena.model_copy(update=changes)})
