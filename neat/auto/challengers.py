"""The new species of a round, which challenge the best one so far."""

import numpy as np

from ..genetics.arrays import Shape
from ..settings import NetworkSettings
from .gaussian import MAX_CORRELATED
from .growth import Growth, Numbers, blank, grown, new_activations, parameters_for_rates, sensing_rates
from .lineage import Lineage
from .structures import Design, pruned

GENTLE = Growth(neurons=1, boldness=0.15, shake=0.0)
BOLD = Growth(neurons=1, boldness=1.5, shake=1.2)
RATES_CHANCE, RESTART_CHANCE = 0.4, 0.8
"""How often the boldest species gives way to one that senses rates, or else to one that starts from nothing."""
_BOLD_NEURONS = {1: (4,), 2: (2, 4), 3: (2, 4, 8)}
"""By the number of new species, the neurons that each one gains."""


class Challengers:
    def __init__(self, shape: Shape, settings: NetworkSettings, numbers: Numbers, random: np.random.Generator) -> None:
        self._shape, self._settings, self._numbers, self._random = shape, settings, numbers, random

    def smaller(self, design: Design, count: int, depth: float) -> list[Lineage]:
        """The smallest lacks the share `depth` of the links, or half as many if it is the only one."""
        links, depth = len(design.structure.links), depth / 2 if count == 1 else depth
        deletions = {max(1, round(links * depth / 2.5**index)) for index in range(count)}
        return [Lineage.of(each) for each in pruned(design, self._shape, sorted(deletions))] if links > 1 else []

    def first(self, design: Design, count: int) -> list[Lineage]:
        """There is nothing to refine yet, and nothing to start again from."""
        lineages = [self._bold(design, neurons) for neurons in _BOLD_NEURONS[count]]
        return [self._with_rates(), *lineages[1:]] if self._can_sense_rates and count > 1 else lineages

    def larger(self, design: Design, count: int, gentle: bool) -> list[Lineage]:
        """A gentle change refines what there is, and the others look for something new."""
        lineages = [self._gentle(design)] if gentle else []
        if neurons := _BOLD_NEURONS[count][len(lineages) :]:
            lineages += [self._bold(design, each) for each in neurons[:-1]]
            lineages.append(self._boldest(design, neurons[-1]))
        return lineages

    def _boldest(self, design: Design, neurons: int) -> Lineage:
        if self._can_sense_rates and self._random.random() < RATES_CHANCE:
            return self._with_rates()
        if self._random.random() < RESTART_CHANCE:
            start = blank(self._shape, self._settings, 0.0, self._numbers)
            return self._bold(start, int(self._random.choice([1, 2, 4])))
        return self._bold(design, neurons)

    def _gentle(self, design: Design) -> Lineage:
        # Loops alone can add something new, but without them that takes a neuron.
        neurons = int(self._random.integers(2)) if self._shape.recurrent else 1
        return Lineage.of(self._grown(design, GENTLE._replace(neurons=neurons)))

    def _bold(self, design: Design, neurons: int) -> Lineage:
        return Lineage.of(self._grown(design, BOLD._replace(neurons=neurons)), rival=True, exploring=True)

    def _with_rates(self) -> Lineage:
        return Lineage.of(sensing_rates(self._shape, self._settings, self._numbers), rival=True)

    @property
    def _can_sense_rates(self) -> bool:
        allowed = self._shape.recurrent and "identity" in self._settings.hidden_activations
        return allowed and parameters_for_rates(self._shape) <= MAX_CORRELATED

    def _grown(self, design: Design, growth: Growth) -> Design:
        activations = new_activations(self._settings)
        activation = activations[self._random.integers(len(activations))]
        return grown(design, self._shape, growth, activation, self._numbers, self._random)
