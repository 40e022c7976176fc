"""Everything that one frame shows, as plain data. The window and the saved files are both drawn from it."""

from dataclasses import dataclass, replace
from typing import Self

from ...lab import Tournament
from ...neat import Archive
from ...simulator.recordings.recording import Moment
from .editing.surgery import SurgeryEffect
from .history import History
from .playback import Playback


@dataclass(frozen=True)
class Snapshot:
    title: str
    playbacks: tuple[Playback, ...]
    time: float = 0.0
    """In ticks from the start, with a fraction between two ticks."""
    history: History | None = None
    effect: SurgeryEffect | None = None
    draft: Moment | None = None
    """An edit that the user is still dragging, which is drawn in place of the recorded moment."""
    tournament: Tournament | None = None
    scores: tuple[float, ...] = ()
    """The mean fitness of each of two players that are side by side, once it has been measured."""
    archive: Archive | None = None
    """What the run's novelty search or MAP-Elites has found."""

    @property
    def generation(self) -> int | None:
        return spec.generation if (spec := self.playbacks[0].spec) else None

    @property
    def pairing(self) -> list[int]:
        """The generations that the player and the opponent come from."""
        match = spec.match if (spec := self.playbacks[0].spec) else None
        players = (match.player, match.opponent) if match else ()
        return [each.champion.origin.generation for each in players if each and each.champion]

    @property
    def other_bodies(self) -> list[str]:
        """A sentence for each champion that plays in another body than the one that it evolved in."""
        return list(
            dict.fromkeys(
                line for playback in self.playbacks if playback.spec for line in playback.spec.match.other_bodies
            )
        )

    @property
    def caption(self) -> str:
        playback, spec = self.playbacks[0], self.playbacks[0].spec
        parts = [f"generation {self.generation:,}"] if self.generation else []
        if self.history and self.history.contenders and len(self.playbacks) == 2:
            other = self.playbacks[1].spec
            parts = parts if other and other.generation == self.generation else ["the two champions"]
        if spec and playback.episode:
            parts.insert(0, spec.match.task.title)
        if not spec:
            parts.append("recording")
        elif playback.has_trials:
            typical = spec.trial == spec.typical_trial and not (playback.edited or spec.changes or spec.driving)
            parts.append(f"trial {spec.trial:,}" + (", a typical bout" if typical else ""))
        if self.other_bodies:
            parts.insert(0, "a brain is in a body that it did not evolve in")  # a narrow window cuts off the end
        if playback.recording and (playback.edited or len(playback.recording.segments) > 1):
            parts.append(f"edited on tick {playback.start:,}" if playback.start else "edited")
        return " · ".join(parts)

    @property
    def length(self) -> int:
        return max(playback.length for playback in self.playbacks)

    def frozen(self) -> Self:
        """A copy whose bouts are simulated to their ends, so that it can be saved or sent to another process."""
        return replace(self, playbacks=tuple(playback.frozen() for playback in self.playbacks), draft=None)
