"""What a species is in the default search: one structure, and a distribution of weights for it."""

from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import Self

import numpy as np

from ..genetics.arrays import Genes
from ..jit.compile import Array
from .gaussian import Draws, Gaussian
from .scaling import InputScale
from .structures import Design, gain_limits

EXPLORING_SHARE = 0.06
"""The share of an exploring species that it learns from. An average of many would miss a rare, better behaviour."""
STEP_VARIETY = 0.5
"""The deviation of the logarithm of an exploring species' step lengths. It takes on those of its best members, and so
finds the right length in a few generations. Noise would mislead it, so the variety falls as noise rises."""
AVERAGING_RATE = 0.2


@dataclass
class Progress:
    """What a species is there for, and how it has done."""

    rival: bool = False
    """Whether it tries a behaviour of its own, and is not just a slightly changed copy of the best species."""
    exploring: bool = False
    """Whether it began with a bold change, and is still looking for what that makes possible."""
    first_level: float | None = None
    levels: list[float] = field(default_factory=list)
    """The mean fitness of its better members, in each generation of this round."""

    @property
    def lately(self) -> float:
        return fmean(self.levels[-3:])

    @property
    def rise(self) -> float:
        """How much its level rose in the last five generations."""
        return self.lately - fmean(self.levels[-8:-5] or self.levels[-3:])


@dataclass
class Lineage:
    structure: Genes
    gaussian: Gaussian
    centre: Array
    """The mean, averaged over the last few generations, which cancels more luck than one generation can."""
    progress: Progress

    @classmethod
    def of(cls, design: Design, rival: bool = False, exploring: bool = False) -> Self:
        return cls(design.structure, Gaussian.of(design.moments), design.moments.mean, Progress(rival, exploring))

    @property
    def design(self) -> Design:
        return Design(self.structure, self.gaussian.moments)

    def draw(self, count: int, noisiness: float, random: np.random.Generator) -> Draws:
        variety = STEP_VARIETY * (1 - noisiness) if self.progress.exploring else 0.0
        return Draws.mirrored(count, len(self.centre), variety, random)

    def learn(self, draws: Draws, fitness: Array, breeding_share: float, inputs: int) -> None:
        """Move towards the fittest members. Each of the `draws` gave the member with that `fitness`."""
        order, gaussian, progress = (-fitness).argsort(kind="stable"), self.gaussian, self.progress

        def best(share: float) -> Array:
            return order[: max(2, round(share * len(order)))]

        share = min(breeding_share, EXPLORING_SHARE) if progress.exploring else breeding_share
        gaussian.learn(draws.chosen(best(share)))
        gaussian.scale(gain_limits(self.structure, inputs, gaussian.mean, gaussian.variances))
        self.centre = self.centre + (gaussian.mean - self.centre) * max(AVERAGING_RATE, 1 / (len(progress.levels) + 1))
        # Every species is measured by the same share, so that their levels can be compared.
        progress.levels.append(float(fitness[best(min(2 * breeding_share, 0.3))].mean()))
        if progress.first_level is None:
            progress.first_level = progress.levels[-1]

    def rescale(self, earlier: InputScale, scale: InputScale) -> None:
        """Describe the same networks in a new scale of the inputs."""
        converted = partial(scale.converted, self.structure, earlier=earlier)
        self.gaussian.transform(converted)
        self.centre = converted(self.centre[None])[0]
