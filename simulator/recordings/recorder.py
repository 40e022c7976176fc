"""Playing a bout into a `Recording`, from its start or from an edited moment of another."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from ...agents import Driver, Status
from ...neat.jit.compile import Array
from ..bout import Bout
from ..compiled import uses_parts
from ..measures import Measures
from ..scenario import Scenario
from ..stepping.world_view import WorldView
from .edits import edited_scenario
from .recording import FRAME, MOTION, NEVER, RECORDED_LIGHT, SCORE, Moment, Recording, Segment, WorldFrames

MAX_VALUES = 25_000_000
"""Readings and node values in one recording."""


class Frames:
    """The frames of a bout that someone else plays. Call `record` after each tick.

    `names` has one for each side. `past` is a recording to keep up to the bout's present tick, and `items` then says
    where the items are.
    """

    def __init__(
        self,
        bout: Bout | WorldView,
        scenario: Scenario,
        trial: int,
        names: Sequence[str],
        past: Recording | None = None,
        items: Array | None = None,
    ) -> None:
        self._source, self._scenario, self._trial = bout, scenario, trial
        length, (seats, slots) = scenario.rules.max_ticks + 1, bout.values.shape
        slots = max(slots, past.values.shape[2] if past else 0)
        arena, shown = bout.arena, bout.lights
        changing = any(group.speed or group.respawn or group.shown for group in arena.light_groups)
        lights = int(shown["number"].max(initial=-1)) + 1
        moving = (
            max(
                sum(group.total for group in arena.light_groups),
                past.world.lights.shape[1] if past and past.world else 0,
            )
            * changing
        )
        if length * (seats * max(slots, FRAME.itemsize // 8) + bout.pucks.size + 2 * moving) > MAX_VALUES:
            raise ValueError(f"a recording holds at most {MAX_VALUES:,} node values and places; lower rules.max_ticks")
        self._frames, self._values = np.zeros((length, seats), FRAME), np.zeros((length, seats, slots))
        self._lights, self._world = np.zeros(lights, RECORDED_LIGHT), None
        self._lights[shown["number"]] = [(x, y, NEVER) for x, y in shown[["x", "y"]].tolist()]
        if uses_parts(scenario, Measures()):
            pucks, places = np.zeros((length, *bout.pucks.shape)), np.full((length, moving, 2), np.nan)
            self._world = WorldFrames(pucks, places, np.zeros((length, seats), np.int32))
        names = tuple(names[side] for side in scenario.seat_sides(len(bout.drivers)))
        items = bout.items if items is None else items
        self._segments = (Segment(bout.tick, arena.walls, self._lights, bout.seat_drivers, names, items),)
        if past:
            self._segments = tuple(segment for segment in past.segments if segment.tick < bout.tick) + self._segments
            self._frames[: bout.tick] = past.frames[: bout.tick]
            self._values[: bout.tick, :, : past.values.shape[2]] = past.values[: bout.tick]
            for own, earlier in zip(self._world or (), past.world or (), strict=False):
                own[: bout.tick, : earlier.shape[1]] = earlier[: bout.tick]
        self._eaten = sum(bout.robots["outcome"]["lights"].tolist())
        self.record()

    @property
    def recording(self) -> Recording:
        """The bout so far. It shares its arrays with the recorder, so it costs nothing."""
        bout, end = self._source, self._source.tick + 1
        frames, values = self._frames[:end], self._values[:end]
        world = self._world and WorldFrames(*(array[:end] for array in self._world))
        return Recording(self._scenario, self._trial, self._segments, frames, values, bout.over, world)

    def record(self) -> None:
        tick, robots, values = self._source.tick, self._source.robots, self._source.values
        frame, outcomes = self._frames[tick], robots["outcome"]
        for name in MOTION:
            frame[name] = robots[name]
        for name in SCORE:
            frame[name] = outcomes[name]
        self._values[tick, :, : values.shape[1]] = values
        if self._world:
            self._world.pucks[tick], self._world.checkpoints[tick] = self._source.pucks, robots["checkpoints"]
        if self._world and self._world.lights.shape[1]:
            shown = self._source.lights
            self._world.lights[tick, shown["number"]] = np.column_stack([shown["x"], shown["y"]])
        elif (eaten := sum(outcomes["lights"].tolist())) > self._eaten or self._world:  # poison is not counted
            gone = self._lights["eaten"] == NEVER
            gone[self._source.lights["number"]] = False
            self._lights["eaten"][gone], self._eaten = tick, eaten


class Recorder(Frames):
    """Use `start` or `fork`, then `step`. A robot whose driver is "manual" is steered through `bout`.

    A recording has no room for extra measures, so none are taken.
    """

    def __init__(
        self,
        bout: Bout,
        scenario: Scenario,
        trial: int,
        names: Sequence[str],
        past: Recording | None,
        items: Array | None = None,
    ) -> None:
        super().__init__(bout, scenario, trial, names, past, items)
        self.bout = bout

    @classmethod
    def start(cls, scenario: Scenario, drivers: Sequence[Driver], names: Sequence[str], trial: int) -> Self:
        """`drivers` and `names` are the player's, then any opponent's."""
        return cls(Bout(scenario, drivers, trial, Measures()), scenario, trial, names, None)

    @classmethod
    def fork(cls, past: Recording, moment: Moment) -> Self:
        """Keep `past` up to a moment of it, and play on from that moment as it was edited."""
        tick = min(moment.tick, past.scenario.rules.max_ticks - 1)
        firsts = [past.sides.index(side) for side in sorted(set(past.sides))]
        scenario, numbers = edited_scenario(past, moment)

        # Playing up to the tick advances the sensors' noise and the plug-ins' memories, so that the edit alone makes
        # the difference.
        earlier = Bout(past.scenario, [past.segments[0].drivers[seat] for seat in firsts], past.trial, Measures())
        earlier.step(tick)
        robots, frame = earlier.robots.copy(), past.frames[tick]
        for name in MOTION:
            robots[name] = frame[name]
        for name in SCORE:
            robots["outcome"][name] = frame[name]
        robots["outcome"]["result"], robots["checkpoints"] = 0, past.checkpoints_at(tick)
        for robot, pose, was in zip(robots, moment.poses, past.moment(tick).poses, strict=True):
            robot["x"], robot["y"], robot["heading"] = pose
            if pose != was and robot["outcome"]["status"] in (Status.STALLED, Status.IN_HAZARD):
                robot["outcome"]["status"] = Status.ACTIVE

        bout = Bout(scenario, [moment.drivers[seat] for seat in firsts], past.trial, Measures())
        values = np.zeros_like(bout.values)
        shared = min(values.shape[1], past.values.shape[2])
        values[:, :shared] = past.values[tick, :, :shared]
        lights = np.array(
            [(*light, number) for light, number in zip(moment.lights, numbers, strict=True)], bout.lights.dtype
        )
        items = np.reshape(moment.items, (-1, 3))
        bout.take_over(
            tick, robots, lights, values, earlier.memories, items[len(items) - len(bout.pucks) :], earlier.hidden
        )
        return cls(bout, past.scenario, past.trial, [moment.names[seat] for seat in firsts], past, items)

    def step(self, ticks: int = 1) -> None:
        for _ in range(ticks):
            if self.bout.over:
                return
            self.bout.step()
            self.record()

    def finished(self) -> Recording:
        self.step(self._scenario.rules.max_ticks)
        return self.recording
