"""The description of a bout: who plays which task, in which trial, and with which changes by the user."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from ...agents import Brain, Driver
from ...lab import Champion, Matchup
from ...neat import Genome, Genomes
from ...simulator import trial_seeds
from .editing.surgery import Part, champion_with, cut_name, with_cuts

Driving = Literal["alone", "against"]
Rewiring = Literal["wired by hand", "minimized"]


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
    marks_losses: bool = True
    """Whether the brain panel marks what `previous_champions` had and these do not."""
    rewired: Genome | None = None
    """A genome that takes the place of the player's own. Any cuts apply to it."""
    rewirings: tuple[Rewiring, ...] = ()
    """How `rewired` came about."""
    contender: int = 0
    """Which of the two runs of a race it comes from."""
    typical_trial: int | None = None
    """A trial in which the player is known to have about its median fitness."""
    elite: tuple[float, ...] | None = None
    """The player's behaviour, if it was picked from a map of elites."""

    @property
    def trial_seed(self) -> int:
        return int(trial_seeds(1, self.match.seed, "test")[0]) + self.trial

    @cached_property
    def player(self) -> Driver:
        """The player's driver, with any cuts applied."""
        champion = self.match.player.champion
        if champion and self.changes:
            return Brain(self.genome, champion.brain.sensors)
        return self.match.player.driver

    @property
    def uncut_genome(self) -> Genome:
        """Only a player that is a champion has one."""
        assert self.match.player.champion
        return self.rewired or self.match.player.champion.genome

    @cached_property
    def genome(self) -> Genome:
        return with_cuts(self.uncut_genome, self.cuts) if self.cuts else self.uncut_genome

    @property
    def changes(self) -> str:
        """What the user has done to the brain, such as "minimized, 2 cuts". It is empty if they have done nothing."""
        cuts = ["1 cut" if len(self.cuts) == 1 else f"{len(self.cuts)} cuts"] if self.cuts else []
        return ", ".join([*self.rewirings, *cuts])

    def with_genome(self, genome: Genome, how: Rewiring) -> "BoutSpec":
        """The same bout with another brain for the player. What minimizing takes away is marked."""
        return replace(
            self,
            rewired=genome,
            rewirings=tuple(dict.fromkeys((*self.rewirings, how))),
            cuts=frozenset(),
            previous_champions=(self.genome if how == "minimized" else None, None),
            marks_losses=True,
            ghost_genomes=None,
            typical_trial=None,
        )

    def in_typical_trial(self, among: int = 31) -> "BoutSpec":
        """The player's median bout among its first few, since any one bout may be lucky or unlucky."""
        if not self.match.task.scenario or self.match.trials == 1:
            return self
        trial = self.match.typical_trial(among)
        return replace(self, trial=trial, typical_trial=trial)

    def as_champion(self) -> Champion:
        """The player with the user's changes, scored again on its own task."""
        intact = self.match.player.champion
        assert intact
        cuts = sorted(cut_name(cut, intact.task) for cut in self.cuts)
        return champion_with(self.genome, (*self.rewirings, *cuts), self.match)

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
        name = ", ".join([match.player.name, *self.rewirings]) + (" with cuts" if self.cuts else "")
        if self.driving == "alone":
            return ["manual"], ["You"]
        if self.driving == "against":
            return [self.player, "manual"], [name, "You"]
        if match.opponent:
            return [self.player, match.opponent.driver], [name, match.opponent.name]
        return [self.player], [name]


def side_by_side(spec: BoutSpec, other: BoutSpec | None) -> tuple[BoutSpec, ...]:
    """`spec`, and if `other` is given, a bout of its player in the same trial with the same opponent."""
    if not other:
        return (spec,)
    match = replace(spec.match, player=other.match.player)
    return spec, BoutSpec(
        match, spec.trial, other.generation, cuts=other.cuts, rewired=other.rewired, rewirings=other.rewirings
    )
