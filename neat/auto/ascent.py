"""One network that climbs the slope of a very noisy fitness, and gains and loses links on the way.

The slope is estimated from mirrored pairs, as by Salimans and others (2017). Products use `einsum`, since BLAS rounds
differently on different processors.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..genetics.arrays import Genes, Shape
from ..jit.compile import Array
from .growth import Numbers, fully_grown
from .scaling import InputScale
from .structures import first_deviations, neurons_of_parameters, without_links

NEURONS = 8
"""Growth brings the network up to this many hidden neurons."""
SPREAD = 0.48
"""How far the first genomes lie from the mean, in first deviations. It is never learnt, since noise would shrink it."""
STEP = 0.3
"""How far a parameter typically moves in a generation, as a share of its spread."""
DECAY = 0.001
"""In each of the first generations, the parameters shrink by this share. Otherwise chance would keep enlarging them."""
SLOWING, SLOWEST = 300, 0.3
"""The `pace` has fallen by √2 after this many generations, and never falls below this share."""
AVERAGING_RATE = 0.05
WEAK = 0.3
"""A link is deleted when its weight is within this many first deviations of 0."""
NEW_NEURON = 0.5
"""The typical size of a new neuron's parameters, in first deviations."""
INPUT_GAINS = 0.7, 8.0
"""The least and the most by which the spread of an input's weights is multiplied."""


def pace(generation: int) -> float:
    """The spread, the steps and the decay all fall by this factor, so later steps are finer and average more bouts."""
    return max(1 / math.sqrt(1 + generation / SLOWING), SLOWEST)


@dataclass
class Ascent:
    structure: Genes
    mean: Array
    """The parameters around which the genomes are drawn."""
    centre: Array
    """The mean, averaged over the last generations, which cancels much of their luck."""

    def deviations(self, inputs: int, generation: int) -> Array:
        """The spread of each parameter.

        An input with rare, high peaks has a large standard deviation, so its usual readings seem fainter than they
        are. Selection then makes its weights large, and their spread follows. It follows only by the square root,
        or the first input to prove useful would drown out the others.
        """
        first, sources = first_deviations(self.structure, inputs), self.structure.links["source"]
        nodes = len(self.structure.nodes)
        squares = np.bincount(sources, np.square(self.centre / first)[: len(sources)], nodes)[:inputs]
        sizes, gains = np.sqrt(squares / (nodes - inputs)) + 0.1, np.ones(nodes)
        gains[:inputs] = np.sqrt(sizes / np.median(sizes)).clip(*INPUT_GAINS)
        return pace(generation) * SPREAD * first * np.append(gains[sources], np.ones(nodes - inputs))

    def learn(self, normals: Array, fitness: Array, inputs: int, generation: int) -> None:
        """Take a step uphill. The genome with each `fitness` lay that row of `normals` from the mean."""
        slope = np.einsum("s,si->i", fitness - np.median(fitness), normals)
        self.mean = self.mean * (1 - pace(generation) * DECAY)
        if steepest := float(np.abs(slope).max()):
            slope /= steepest
            self.mean += STEP / math.sqrt(float(np.square(slope).mean())) * slope * self.deviations(inputs, generation)
        self.centre = self.centre + (self.mean - self.centre) * max(AVERAGING_RATE, 2 / generation)

    def rescale(self, earlier: InputScale, scale: InputScale) -> None:
        self.mean, self.centre = scale.converted(self.structure, np.array([self.mean, self.centre]), earlier)

    def grown(self, shape: Shape, activations: list[int], numbers: Numbers, random: np.random.Generator) -> Self:
        """With its missing neurons and links. Weights into old neurons start at 0, so it behaves as it did."""
        nodes = len(self.structure.nodes)
        neurons = random.choice(activations, max(shape.inputs + shape.outputs + NEURONS - nodes, 0)).tolist()
        structure, old = fully_grown(self.structure, shape, neurons, numbers, random)
        first = first_deviations(structure, shape.inputs)
        is_new = neurons_of_parameters(structure, shape.inputs) >= nodes
        mean = np.where(is_new, NEW_NEURON * first * random.standard_normal(len(first)), 0.0)
        centre = mean.copy()
        mean[old], centre[old] = self.mean, self.centre
        return type(self)(structure, mean, centre)

    def pruned(self, shape: Shape) -> Self:
        """Without the links that have stayed near 0. The strongest one always stays."""
        (nodes, links), first = self.structure, first_deviations(self.structure, shape.inputs)
        sizes = (np.maximum(np.abs(self.mean), np.abs(self.centre)) / first)[: len(links)]
        # A link into a hidden neuron counts only as much as that neuron is listened to.
        heard = np.minimum(np.sqrt(np.bincount(links["source"], np.square(sizes), len(nodes))), 1.0)
        heard[: shape.inputs + shape.outputs] = 1.0
        sizes *= heard[links["target"]]
        structure, kept = without_links(self.structure, shape, sizes < min(WEAK, sizes.max(initial=0.0)))
        return type(self)(structure, self.mean[kept], self.centre[kept])
