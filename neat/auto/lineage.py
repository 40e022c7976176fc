"""What a species is in the default search: one structure, and a distribution of weights for it."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ..genetics.arrays import Genes
from ..jit.compile import Array
from .gaussian import Gaussian
from .structures import Design, gain_limits

EXPLORING_SHARE = 0.06
"""The share of an exploring species that it learns from. An average of many would miss a rare, better behaviour."""


@dataclass
class Lineage:
    structure: Genes
    gaussian: Gaussian
    centre: Array
    """The mean, averaged over the last few generations, which cancels more luck than one generation can."""
    exploring: bool = False
    """Whether it began with a bold change, and is still looking for what that makes possible."""
    levels: list[float] = field(default_factory=list)
    """The mean fitness of its better members, in each generation of this round."""

    @classmethod
    def of(cls, design: Design, exploring: bool = False) -> Self:
        return cls(design.structure, Gaussian.of(design.moments), design.moments.mean, exploring)

    @property
    def design(self) -> Design:
        return Design(self.structure, self.gaussian.moments)

    def learn(self, normals: Array, fitness: Array, breeding_share: float, inputs: int) -> None:
        """Move towards the fittest members. Each row of `normals` gave the member with that `fitness`."""
        order, gaussian = np.argsort(-fitness, kind="stable"), self.gaussian

        def best(share: float) -> Array:
            return order[: max(2, round(share * len(order)))]

        gaussian.learn(normals[best(min(breeding_share, EXPLORING_SHARE) if self.exploring else breeding_share)])
        gaussian.scale(gain_limits(self.structure, inputs, gaussian.mean, gaussian.variances))
        self.centre = self.centre + (gaussian.mean - self.centre) * max(0.3, 1 / (len(self.levels) + 1))
        # Every species is measured by the same share, so that their levels can be compared.
        self.levels.append(float(fitness[best(min(2 * breeding_share, 0.3))].mean()))
