"""Which size of network stays. In each round, the best species so far meets larger or smaller copies of itself."""

import math
from dataclasses import dataclass, field
from statistics import fmean
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from ..genetics.activations import ACTIVATIONS
from ..genetics.arrays import Shape
from ..jit.compile import Array
from ..sections import Count, Rate
from ..settings import Settings
from .gaussian import Gaussian
from .lineage import Lineage
from .structures import Design, Growth, grown, pruned, shaken

ROUND = 10
"""Generations in a round."""

GENOMES_IN_A_SPECIES = 37
MOST_SPECIES = 4
PRICE_IN_NOISE, PRICE_IN_PROGRESS = 0.007, 0.002
"""A link must add this share of the noise in one fitness value, and this share of the last two rounds' progress."""
FAST_PROGRESS = 0.15
"""Links are free, and pruning waits, while one round brings more than this share of all progress so far."""
REFRESH = 0.1
"""Noise shrinks a distribution by chance, so each round adds this share of a first deviation to it again."""
GENTLE = Growth(neurons=1, boldness=0.15, shake=0.0)
BOLD = Growth(neurons=1, boldness=1.5, shake=1.0)
_BOLD_NEURONS = {1: (4,), 2: (1, 4), 3: (1, 3, 8)}
"""By the number of new species, the neurons that each one gains."""


def starts_a_round(generation: int) -> bool:
    """Whether the children of this generation are the first of a new round."""
    return generation % ROUND == 1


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

    def close(self, lineages: list[Lineage], winner: int) -> Direction:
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
        kept.levels, kept.exploring = [], kept.exploring and fast
        pruning = pruning and len(kept.structure.links) > 1
        return Direction(not pruning, pruning)

    def challengers(
        self, kept: Lineage, direction: Direction, shape: Shape, settings: Settings, random: np.random.Generator
    ) -> list[Lineage]:
        """Start a round: the new species that branch off from the one that was kept."""
        self.pruning, design = direction.pruning, kept.design
        if self.noise_variance:
            design = shaken(design, shape.inputs, REFRESH)
            kept.gaussian = Gaussian.of(design.moments)
        children = settings.population - 1
        count = min(max(round(children / GENOMES_IN_A_SPECIES), 2), MOST_SPECIES, max(children // 2, 1)) - 1
        smaller = []
        if direction.pruning:
            # With both directions at once, a coin decides the odd species.
            smaller = self._smaller(
                design, (count + int(random.integers(2))) // 2 if direction.growing else count, shape
            )
        if not direction.growing or len(smaller) == count:
            return smaller
        return smaller + self._larger(design, count - len(smaller), shape, settings, random)

    def _smaller(self, design: Design, count: int, shape: Shape) -> list[Lineage]:
        links = len(design.structure.links)
        deletions = {max(1, round(links * self.depth / 2.5**index)) for index in range(count)}
        return [Lineage.of(each) for each in pruned(design, shape, sorted(deletions))] if links > 1 else []

    def _larger(
        self, design: Design, count: int, shape: Shape, settings: Settings, random: np.random.Generator
    ) -> list[Lineage]:
        """One gentle change refines what there is, and bold ones look for something new."""
        growths = [BOLD._replace(neurons=neurons) for neurons in _BOLD_NEURONS[count]]
        knows_nothing = len(self.levels) == 1 and not self.descended
        if not knows_nothing and (count > 1 or self.failures % 2 == 0):
            # Loops alone can add something new, but without them that takes a neuron.
            growths[0] = GENTLE._replace(neurons=int(random.integers(2))) if shape.recurrent else GENTLE
        names, lineages = settings.network.hidden_activations, []
        for growth in growths:
            activation = ACTIVATIONS.index(names[random.integers(len(names))])
            larger = grown(design, shape, growth, activation, self.next_number, random)
            self.next_number += len(larger.structure.links) - len(design.structure.links)
            lineages.append(Lineage.of(larger, exploring=growth.shake > 0))
        return lineages

    def _levels_of(self, lineages: list[Lineage]) -> Array:
        """How fit each species' better members have been lately."""
        generations = ROUND // 2 if self.noise_variance else 2
        return np.array([fmean(each.levels[-generations:]) for each in lineages])

    def _is_fast(self, level: float) -> bool:
        return bool(self.levels) and bool(level - self.levels[-1] > FAST_PROGRESS * (level - self.levels[0]) > 0)
