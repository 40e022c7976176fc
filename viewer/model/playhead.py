"""The time within a bout that is being watched, and how that time advances."""

from dataclasses import dataclass

from ...simulator import Scenario

SPEEDS = (0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0)
TICKS_A_SECOND = 10
"""How many ticks a speed of 1 plays in a second. That is real time for the usual tick of 0.1 s."""
HOLD_SECONDS = 1.2
"""The end of a bout is shown for this long before the next bout starts."""


@dataclass
class Playhead:
    time: float = 0.0
    """In ticks from the start of the bout, with a fraction between two ticks."""
    speed: float = 2.0
    """A multiple of `TICKS_A_SECOND`."""
    playing: bool = True
    reverse: bool = False
    loop: bool = True
    _held: float = 0.0

    def ahead(self, seconds: float) -> float:
        """What `time` will be after this many seconds."""
        if not self.playing:
            return self.time
        ticks = self.speed * TICKS_A_SECOND * seconds
        return self.time - ticks if self.reverse else self.time + ticks

    def advance(self, seconds: float, length: int, complete: bool) -> bool:
        """Move on by `seconds`, and return whether the end of the bout has now been shown for `HOLD_SECONDS`.

        `length` is the number of ticks that are simulated so far, and `complete` says whether that is all of them.
        """
        # A bout that is still being simulated will catch up with a place beyond its end.
        self.time = min(max(self.ahead(seconds), 0), length if complete else max(length, self.time))
        ended = self.playing and (self.time == 0 if self.reverse else complete and self.time == length)
        self._held = self._held + seconds if ended else 0.0
        return self._held >= HOLD_SECONDS

    def seek(self, time: float) -> None:
        self.time, self._held = max(time, 0), 0.0

    def step(self, ticks: int) -> None:
        self.playing = False
        self.seek(int(self.time) + ticks)

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + notches, 0), len(SPEEDS) - 1)]


def comfortable_speed(scenario: Scenario, crossing_seconds: float = 3.5) -> float:
    """The playback speed at which a robot at full speed crosses its arena in about `crossing_seconds`."""
    ticks = max(scenario.largest_size) / (scenario.robot.speed * scenario.rules.tick)
    return nearest_speed(ticks / crossing_seconds / TICKS_A_SECOND)


def nearest_speed(wanted: float) -> float:
    return min(SPEEDS, key=lambda speed: max(speed / wanted, wanted / speed))
