"""Which size of network stays. In each round, the best species so far meets larger or smaller copies of itself."""

import math
from dataclasses import dataclass, field
from statistics import fmean
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from ..genetics.arrays import Shape
from ..jit.compile import Array
from ..sections import Count, Rate
from ..settings import Settings
from .challengers import Challengers
from .gaussian import Gaussian
from .growth import Numbers
from .lineage import Lineage
from .structures import shaken

ROUND = 10
"""Generations in a round."""
FIRST_GROWTH = 3
"""The first round starts after this generation. Until then the smallest networks, which often do, are alone."""

GENOMES_IN_A_SPECIES = 37
MOST_SPECIES = 4
PRICE_IN_NOISE, PRICE_IN_PROGRESS = 0.007, 0.002
"""A link must add this share of the noise in one fitness value, and this share of the last two rounds' progress."""
FAST_PROGRESS = 0.15
"""Links are free, and pruning waits, while one round brings more than this share of all progress so far."""
REFRESH = 0.15
"""Noise shrinks a distribution by chance, so each round adds this share of a first deviation to it again."""
FORESIGHT = 3
"""A species that lost stays if it would take the lead by repeating its recent rise this many times."""
UNFINISHED = 0.2
"""It stays too if that rise is over this share of all that it has gained."""


def starts_a_round(generation: int) -> bool:
    """Whether the children of this generation are the first of a new round."""
    return generation % ROUND == FIRST_GROWTH


def measures_inputs(generation: int) -> bool:
    """Better networks meet other inputs, so they are measured again before rounds 1, 2, 4, 8 and so on."""
    return generation == 1 or (starts_a_round(generation) and (generation // ROUND + 1).bit_count() == 1)


def species_count(population: int) -> int:
    children = population - 1
    return min(max(round(children / GENOMES_IN_A_SPECIES), 2), MOST_SPECIES, max(children // 2, 1))


class Direction(NamedTuple):
    growing: bool
    pruning: bool


@dataclass
class Rounds:
    """All that the search remembers, apart from its species."""

    descended: bool
    """Whether the first generation was made from an ancestor."""
    next_number: Count = 0
    """The id of the next new node, and the innovation number of the next new link."""
    pruning: bool = False
    """Whether this round tries smaller networks."""
    levels: list[float] = field(default_factory=list)
    """The best species' level at the very start, and at the end of each of the last two rounds."""
    failures: Count = 0
    """How many rounds of growth in a row found nothing better."""
    depth: Rate = 0.5
    """The largest share of the links that a round of pruning tries to delete."""
    noise_variance: Annotated[float, Field(ge=0)] = 0.0

    def leader(self, lineages: list[Lineage]) -> int:
        """The index of the fittest species, once each has paid for its links. In a tie, the smallest."""
        levels, links = self._levels_of(lineages), np.array([len(each.structure.links) for each in lineages])
        price = 0.0
        if self.levels and (self.pruning or not self._is_fast(levels.max())):
            progress = levels.max() - self.levels[-2:][0]
            price = max(PRICE_IN_NOISE * math.sqrt(self.noise_variance), PRICE_IN_PROGRESS * progress)
        return int(np.lexsort((links, price * links - levels))[0])

    def survivor(self, lineages: list[Lineage], winner: int) -> int | None:
        """The index of the loser that gets another round, if any is promising. New structure needs time to pay."""
        rises = [max(each.progress.rise, 0.0) for each in lineages]
        outlooks = [each.progress.lately + FORESIGHT * rise for each, rise in zip(lineages, rises, strict=True)]

        def is_promising(index: int) -> bool:
            progress = lineages[index].progress
            differs = progress.rival or (index == 0 and lineages[winner].progress.rival)
            unfinished = rises[index] > UNFINISHED * (progress.lately - (progress.first_level or 0.0))
            rising = rises[index] > 0.3 * math.sqrt(self.noise_variance)
            return index != winner and differs and rising and (unfinished or outlooks[index] > outlooks[winner])

        return max(filter(is_promising, range(len(lineages))), key=outlooks.__getitem__, default=None)

    def close(self, lineages: list[Lineage], winner: int, survivor: int | None) -> Direction:
        """End a round, and give the direction in which the strategy `adaptive` goes next.

        It prunes after growth has won, and for as long as pruning wins. Growth that loses is tried once more.
        """
        level, changed = float(self._levels_of(lineages).max()), winner > 0
        fast, pruning = self._is_fast(level), False
        if self.pruning:
            pruning, self.depth = changed, max(0.7 * self.depth, 0.2)
        elif self.levels:
            self.failures, self.depth = (0, 0.5) if changed else (self.failures + 1, 0.25)
            pruning = self.failures % 2 == 0 and not fast
        self.levels = [*self.levels[:1], *self.levels[1:][-1:], level]
        kept = lineages[winner]
        kept.progress.rival, kept.progress.exploring = False, kept.progress.exploring and fast
        if survivor is not None:
            lineages[survivor].progress.rival = True
        for each in lineages:
            each.progress.levels = []
        pruning = pruning and len(kept.structure.links) > 1
        return Direction(not pruning, pruning)

    def challengers(
        self,
        kept: Lineage,
        count: int,
        direction: Direction,
        shape: Shape,
        settings: Settings,
        random: np.random.Generator,
    ) -> list[Lineage]:
        """Start a round: up to `count` new species that branch off from the one that was kept."""
        self.pruning, design, numbers = direction.pruning, kept.design, Numbers(self.next_number)
        if self.noise_variance:
            design = shaken(design, shape.inputs, REFRESH)
            kept.gaussian = Gaussian.of(design.moments)
        challengers, lineages = Challengers(shape, settings.network, numbers, random), []
        if direction.pruning:
            # With both directions at once, a coin decides the odd species.
            smaller = (count + int(random.integers(2))) // 2 if direction.growing else count
            lineages = challengers.smaller(design, smaller, self.depth)
        if direction.growing and (larger := count - len(lineages)):
            if len(self.levels) == 1 and not self.descended:
                lineages += challengers.first(design, larger)
            else:
                lineages += challengers.larger(design, larger, gentle=larger > 1 or self.failures % 2 == 0)
        self.next_number = numbers.next
        return lineages

    def _levels_of(self, lineages: list[Lineage]) -> Array:
        """How fit each species' better members have been lately."""
        generations = ROUND // 2 if self.noise_variance else 2
        return np.array([fmean(each.progress.levels[-generations:]) for each in lineages])

    def _is_fast(self, level: float) -> bool:
        return bool(self.levels) and bool(level - self.levels[-1] > FAST_PROGRESS * (level - self.levels[0]) > 0)
