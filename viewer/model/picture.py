"""All that one frame shows, as plain data that the window and the exporters draw alike."""

from dataclasses import dataclass, replace
from typing import Self

from ...lab import Tournament
from ...simulator.recordings.recording import Moment
from .history import History
from .show import Show
from .surgery import Effect


@dataclass(frozen=True)
class Picture:
    title: str
    shows: tuple[Show, ...]
    time: float = 0.0
    history: History | None = None
    effect: Effect | None = None
    draft: Moment | None = None
    tournament: Tournament | None = None

    @property
    def generation(self) -> int | None:
        return bill.generation if (bill := self.shows[0].bill) else None

    @property
    def pairing(self) -> list[int]:
        """The generations that the player and the opponent come from."""
        match = bill.match if (bill := self.shows[0].bill) else None
        contenders = (match.player, match.opponent) if match else ()
        return [each.champion.origin.generation for each in contenders if each and each.champion]

    @property
    def other_bodies(self) -> list[str]:
        """A sentence for each champion on show that was evolved in another body."""
        return list(dict.fromkeys(line for show in self.shows if show.bill for line in show.bill.match.other_bodies))

    @property
    def caption(self) -> str:
        show, bill = self.shows[0], self.shows[0].bill
        parts = [f"generation {self.generation:,}"] if self.generation else []
        if not bill:
            parts.append("recording")
        elif show.recording:
            parts.append(f"trial {bill.trial:,}")
        if self.other_bodies:
            parts.append("a brain is in another body than its own")
        if show.recording and (show.edited or len(show.recording.acts) > 1):
            parts.append(f"edited on tick {show.start:,}")
        return " · ".join(parts)

    @property
    def length(self) -> int:
        return max(show.length for show in self.shows)

    def frozen(self) -> Self:
        """With every bout played out, ready to be saved."""
        return replace(self, shows=tuple(show.frozen() for show in self.shows), draft=None)
