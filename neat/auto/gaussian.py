"""The normal distribution from which a species draws its weights, and how it learns from the fittest of them.

The update is that of the matrix adaptation evolution strategy (Beyer and Sendhoff, 2017), a simpler form of CMA-ES.
Products use `einsum` and `math`, since BLAS and numpy's `exp` round differently on different processors.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from ..jit.compile import Array

MAX_CORRELATED = 300
"""With more parameters than this, each varies on its own, since a full matrix would cost their number squared."""

_SHAPE_RATE = 2.0
"""Times the usual rate of learning the shape, which is made for runs far longer than a round."""


@dataclass
class Moments:
    """A mean and a covariance, the form in which parameters are added and removed.

    For a distribution with no correlations, `covariance` is just the vector of variances.
    """

    mean: Array
    covariance: Array

    @classmethod
    def independent(cls, mean: Array, deviations: Array) -> Self:
        variances = deviations * deviations
        return cls(mean, variances if len(mean) > MAX_CORRELATED else np.diag(variances))

    @classmethod
    def around(cls, mean: Array, samples: Array) -> Self:
        """With the spread that these rows have about this mean."""
        steps = samples - mean
        variances = np.square(steps).mean(axis=0)
        if len(mean) > MAX_CORRELATED:
            return cls(mean, variances)
        # Fewer samples than parameters would leave some directions with no spread at all.
        return cls(mean, np.einsum("ki,kj->ij", steps, steps) / len(steps) + np.diag(1e-4 * variances))

    @property
    def variances(self) -> Array:
        return self.covariance if self.covariance.ndim == 1 else self.covariance.diagonal()

    def widened(self, positions: Array, mean: Array, deviations: Array) -> "Moments":
        """This distribution, placed at `positions` of a longer vector, plus an independent one of that length."""
        mean, variances = mean.copy(), deviations * deviations
        mean[positions] += self.mean
        if len(mean) > MAX_CORRELATED or self.covariance.ndim == 1:
            variances[positions] += self.variances
            return Moments.independent(mean, np.sqrt(variances))
        covariance = np.diag(variances)
        covariance[np.ix_(positions, positions)] += self.covariance
        return Moments(mean, covariance)

    def with_zero_at(self, index: int, most_deviations: float) -> "Moments":
        """One parameter is fixed at 0, and those that vary with it move to make up for that.

        They move by at most `most_deviations`, since the correlations were only learnt near the mean.
        """
        mean, variance = self.mean.copy(), float(self.variances[index])
        covariance = self.covariance
        if covariance.ndim == 2 and variance > 0:
            column, reach = covariance[index], most_deviations * math.sqrt(variance)
            mean -= column * (min(max(mean[index], -reach), reach) / variance)
            covariance = covariance - np.outer(column, column / variance)
        mean[index] = 0.0
        return Moments(mean, covariance)

    def kept(self, keep: Array) -> "Moments":
        covariance = self.covariance[keep] if self.covariance.ndim == 1 else self.covariance[np.ix_(keep, keep)]
        return Moments(self.mean[keep], covariance)


class Draws(NamedTuple):
    """The random numbers behind some samples, a row for each."""

    normals: Array
    stretches: Array
    """The logarithm of the factor by which each sample's step was made longer."""

    @classmethod
    def mirrored(cls, count: int, size: int, variety: float, random: np.random.Generator) -> Self:
        """In pairs with opposite steps, whose difference shows the slope of fitness with less noise."""
        half = random.standard_normal(((count + 1) // 2, size + 1))
        both = np.concatenate([half, half])[:count]
        both[len(half) :, :size] *= -1
        return cls(both[:, :size], variety * both[:, size])

    def chosen(self, rows: Array) -> "Draws":
        return Draws(self.normals.take(rows, axis=0), self.stretches[rows])

    @property
    def factors(self) -> Array:
        return np.fromiter(map(math.exp, self.stretches.tolist()), np.float64, len(self.stretches))


@dataclass
class Gaussian:
    mean: Array
    factor: Array
    """A sample is mean + factor · z, for standard normal z. Without correlations it is a vector of deviations."""
    path: Array
    """A fading sum of the mean's last moves, in units of z. A long one means that the steps are too short."""

    @classmethod
    def of(cls, moments: Moments) -> Self:
        covariance = moments.covariance
        factor = np.sqrt(covariance) if covariance.ndim == 1 else _cholesky(covariance)
        return cls(moments.mean, factor, np.zeros(len(moments.mean)))

    @property
    def moments(self) -> Moments:
        factor = self.factor
        return Moments(self.mean, factor * factor if factor.ndim == 1 else np.einsum("ik,jk->ij", factor, factor))

    @property
    def variances(self) -> Array:
        return self.factor * self.factor if self.factor.ndim == 1 else np.einsum("ik,ik->i", self.factor, self.factor)

    def steps(self, normals: Array) -> Array:
        """The offset from the mean for each row of standard normal numbers."""
        return normals * self.factor if self.factor.ndim == 1 else np.einsum("sk,ik->si", normals, self.factor)

    def samples(self, draws: Draws) -> Array:
        return self.mean + self.steps(draws.normals) * draws.factors[:, None]

    def learn(self, draws: Draws) -> None:
        """Move towards the samples that these draws gave, the fittest first, and take on their spread."""
        normals = draws.normals
        count, size = normals.shape
        (weights, parents), steps = _weights_by_rank(count), self.steps(normals)
        path_rate, line_rate = (parents + 2) / (size + parents + 5), 2 / ((size + 1.3) ** 2 + parents)
        shape_rate = _SHAPE_RATE * 2 * (parents - 2 + 1 / parents) / ((size + 2) ** 2 + parents)

        self.mean = self.mean + np.einsum("s,si->i", weights * draws.factors, steps)
        move = math.sqrt(parents * path_rate * (2 - path_rate)) * np.einsum("s,si->i", weights, normals)
        self.path = (1 - path_rate) * self.path + move
        if self.factor.ndim == 1:
            # With so few numbers to learn, it can learn them faster.
            rate = min(shape_rate * (size + 2) / 3, 1.0)
            self.factor = self.factor * (1 + rate / 2 * (np.einsum("s,si,si->i", weights, normals, normals) - 1))
        else:
            rate = min(shape_rate, 1 - line_rate)
            along_path = self.steps(self.path[None]).T * self.path
            among_parents = np.einsum("si,sk->ik", steps * weights[:, None], normals)
            self.factor = (1 - (line_rate + rate) / 2) * self.factor + (
                line_rate * along_path + rate * among_parents
            ) / 2

        damping = 1 + path_rate + 2 * max(0.0, math.sqrt((parents - 1) / (size + 1)) - 1)
        length = math.sqrt(float(np.add.reduce(self.path * self.path)) / (size - 0.5))
        stretch = float(np.add.reduce(weights * draws.stretches))
        self.factor *= math.exp(min(path_rate / damping * (length - 1), 1.0) + stretch)

    def scale(self, factors: Array) -> None:
        """Multiply each parameter by its factor."""
        self.mean = self.mean * factors
        self.factor = self.factor * (factors if self.factor.ndim == 1 else factors[:, None])

    def transform(self, linear: Callable[[Array], Array]) -> None:
        """Put every sample through a linear function of rows. Without correlations, this is only roughly so."""
        self.mean = linear(self.mean[None])[0]
        if self.factor.ndim == 2:
            self.factor = np.ascontiguousarray(linear(self.factor.T).T)
        else:
            self.factor = np.abs(linear(self.factor[None])[0])


@lru_cache(64)
def _weights_by_rank(count: int) -> tuple[Array, float]:
    """The weight of each parent, the fittest first, and how many equal parents they are worth."""
    weights = np.array([math.log((count + 0.5) / rank) for rank in range(1, count + 1)])
    weights /= weights.sum()
    return weights, 1 / float((weights * weights).sum())


def _cholesky(covariance: Array) -> Array:
    """A lower triangle L with L · Lᵀ = covariance. A direction with no variance left gets none."""
    factor = np.zeros_like(covariance)
    for index in range(len(covariance)):
        column = covariance[index:, index] - np.einsum("ik,k->i", factor[index:, :index], factor[index, :index])
        if column[0] > 1e-12 * covariance[index, index] > 0:
            factor[index:, index] = column / math.sqrt(column[0])
    return factor
