"""Who plays what: all that is needed to put a bout on show."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from ...agents import Brain, Driver
from ...lab import Matchup
from ...neat import Genome, Genomes
from ...simulator import trial_seeds
from .surgery import Part, operated

Driving = Literal["alone", "against"]


@dataclass(frozen=True)
class Bill:
    match: Matchup
    trial: int = 0
    """Which of the bouts behind the score, counted from 0."""
    generation: int | None = None
    forebears: tuple[Genome | None, Genome | None] = (None, None)
    """The champions of the generation before, for the player and the opponent."""
    crowd: Genomes | None = None
    """A sample of the player's population."""
    cuts: frozenset[Part] = frozenset()
    driving: Driving | None = None
    """A person drives, alone or against the player."""

    @property
    def trial_seed(self) -> int:
        return int(trial_seeds(1, self.match.seed, "test")[0]) + self.trial

    @cached_property
    def player(self) -> Driver:
        """After any surgery."""
        champion = self.match.player.champion
        if champion and self.cuts:
            return Brain(operated(champion.genome, self.cuts), champion.brain.sensors)
        return self.match.player.driver

    @property
    def intact(self) -> "Bill | None":
        """The same without the surgery, if there is any. A person cannot drive in two bouts at once."""
        return replace(self, cuts=frozenset(), crowd=None) if self.cuts and not self.driving else None

    @property
    def entrants(self) -> tuple[list[Driver], list[str]]:
        """The drivers and their names, the player's first."""
        match = self.match
        name = match.player.name + (", operated" if self.cuts else "")
        if self.driving == "alone":
            return ["manual"], ["You"]
        if self.driving == "against":
            return [self.player, "manual"], [name, "You"]
        return [self.player, *match.drivers[1:]], [name] + ([match.opponent.name] if match.opponent else [])
