"""The description of a bout: who plays which task, in which trial, and with which changes by the user."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from ...agents import Brain, Driver
from ...lab import Matchup
from ...neat import Genome, Genomes
from ...simulator import trial_seeds
from .surgery import Part, with_cuts

Driving = Literal["alone", "against"]


@dataclass(frozen=True)
class BoutSpec:
    match: Matchup
    trial: int = 0
    """Which of the trials behind the player's score is played, counted from 0."""
    generation: int | None = None
    """The generation that the player comes from, if it is from a run that is open."""
    previous_champions: tuple[Genome | None, Genome | None] = (None, None)
    """The champions of the generation before, for the player and the opponent. The brain panel marks what changed."""
    ghost_genomes: Genomes | None = None
    """A sample of the player's population, to be shown as ghosts."""
    cuts: frozenset[Part] = frozenset()
    """The nodes and links that the user has cut out of the player's brain."""
    driving: Driving | None = None
    """Whether the user drives a robot, either alone or against the player."""

    @property
    def trial_seed(self) -> int:
        return int(trial_seeds(1, self.match.seed, "test")[0]) + self.trial

    @cached_property
    def player(self) -> Driver:
        """The player's driver, with any cuts applied."""
        champion = self.match.player.champion
        if champion and self.cuts:
            return Brain(with_cuts(champion.genome, self.cuts), champion.brain.sensors)
        return self.match.player.driver

    @property
    def intact(self) -> "BoutSpec | None":
        """The same bout without the cuts.

        It is None if there are none, or if the user, who cannot drive twice, drives.
        """
        return replace(self, cuts=frozenset(), ghost_genomes=None) if self.cuts and not self.driving else None

    @property
    def drivers_and_names(self) -> tuple[list[Driver], list[str]]:
        """The driver of each seat, and the name to show for it."""
        match = self.match
        name = match.player.name + (" with cuts" if self.cuts else "")
        if self.driving == "alone":
            return ["manual"], ["You"]
        if self.driving == "against":
            return [self.player, "manual"], [name, "You"]
        if match.opponent:
            return [self.player, match.opponent.driver], [name, match.opponent.name]
        return [self.player], [name]
