"""Where a bout is being watched, and how that place moves."""

from dataclasses import dataclass

from ...simulator import Scenario

SPEEDS = (0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0)
TICKS_A_SECOND = 10
"""At 1×, which is real time for the usual tick of 0.1 s."""
HOLD_SECONDS = 1.2
"""The end of a bout stays on show this long."""


@dataclass
class Playhead:
    time: float = 0.0
    """In ticks, with their fractions."""
    speed: float = 2.0
    playing: bool = True
    reverse: bool = False
    loop: bool = True
    _held: float = 0.0

    def ahead(self, seconds: float) -> float:
        """Where it will be after this long."""
        return self.time + self.playing * (-1 if self.reverse else 1) * self.speed * TICKS_A_SECOND * seconds

    def advance(self, seconds: float, length: int, complete: bool) -> bool:
        """True once it has rested at the end of the bout for long enough."""
        # A bout that is still being simulated will catch up with a place beyond its end.
        self.time = min(max(self.ahead(seconds), 0), length if complete else max(length, self.time))
        ended = self.playing and (self.time == 0 if self.reverse else complete and self.time == length)
        self._held = self._held + seconds if ended else 0.0
        return self._held >= HOLD_SECONDS

    def seek(self, time: float) -> None:
        self.time, self._held = max(time, 0), 0.0

    def rewind(self, length: int) -> None:
        self.seek(length if self.reverse else 0)

    def step(self, ticks: int) -> None:
        self.playing = False
        self.seek(int(self.time) + ticks)

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + notches, 0), len(SPEEDS) - 1)]


def easy_speed(scenario: Scenario, crossing_seconds: float = 3.5) -> float:
    """The speed at which a robot takes about this long to cross its arena."""
    ticks = max(scenario.arena.size) / (scenario.robot.speed * scenario.rules.tick)
    return nearest_speed(ticks / crossing_seconds / TICKS_A_SECOND)


def nearest_speed(wanted: float) -> float:
    return min(SPEEDS, key=lambda speed: max(speed / wanted, wanted / speed))
