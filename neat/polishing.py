"""Improving a genome's weights while its structure stays frozen."""

import contextlib
from collections.abc import Callable, Iterator
from functools import cache
from numbers import Integral
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from .compiling import Array
from .genome import Genome, Genomes
from .gradient import Loss, loss_gradient

_WEIGHT_LIMIT = 30.0
_LARGEST_BATCH = 1_000_000
_FULL_COVARIANCE = 100
"""Beyond this many parameters, CMA-ES adapts only a step size for each."""


class Polished(NamedTuple):
    genome: Genome
    fitness: float
    evaluations: int
    """A pass forwards and a pass backwards count as one each."""


def descend(genome: Genome, rows: Array, loss: Loss, steps: int = 200, enough: float = -np.inf) -> Polished:
    """Follow the exact gradient by L-BFGS, until the loss is `enough`. The fitness is the lowest loss, negated."""
    from scipy.optimize import minimize  # a third of a second that most runs never need

    best, best_loss, evaluations, start = genome, np.inf, 0, genome.parameters
    # Unbounded weights would buy the last digits of the loss with a knife-edge network.
    limit = max(_WEIGHT_LIMIT, float(np.abs(start).max()))

    def objective(parameters: Array) -> tuple[float, Array]:
        nonlocal best, best_loss, evaluations
        candidate = genome.with_parameters(parameters)
        value, gradient = loss_gradient(candidate, rows, loss)
        evaluations += 2
        if value < best_loss:
            best, best_loss = candidate, value
        if value <= enough or evaluations >= 2 * steps or not np.isfinite(gradient).all():
            raise StopIteration
        return value, gradient

    # L-BFGS solves only tiny systems, between which the threads of BLAS would spin on every other core.
    with contextlib.suppress(StopIteration), _thread_pools().limit(limits=1, user_api="blas"):
        minimize(objective, start, jac=True, method="L-BFGS-B", bounds=[(-limit, limit)] * len(start))
    return Polished(best, -best_loss, evaluations)


@cache
def _thread_pools() -> ThreadpoolController:
    """Finding them takes milliseconds. scipy must be imported first, since it brings a BLAS of its own."""
    return ThreadpoolController()


def search(genome: Genome, fitness: Callable[[Genomes], Array], size: int, seed: int) -> Iterator[Genome]:
    """CMA-ES, for a fitness with no gradient. It yields its best guess after each batch of `size` genomes.

    The guess is the centre of the search, which no lucky trial has put there. It is not scored.
    """
    from cmaes import CMA, SepCMA

    if not (isinstance(size, Integral) and 2 <= size <= _LARGEST_BATCH):
        raise ValueError(f"size must be a whole number from 2 to {_LARGEST_BATCH:,}, not {size!r:.40}")
    start = genome.parameters
    # Weights of very different sizes each move in proportion.
    scale = np.abs(start) + 0.25 * max(float(np.abs(start).mean()), 0.1)
    strategy = CMA if len(start) <= _FULL_COVARIANCE else SepCMA
    optimiser = strategy(np.zeros(len(start)), 0.15, seed=seed % 2**32, population_size=size)
    while True:
        steps = [optimiser.ask() for _ in range(size)]
        scores = np.array(fitness(Genomes.of([genome.with_parameters(start + scale * step) for step in steps])), float)
        if scores.shape != (size,) or np.isnan(scores).any():
            raise ValueError(f"the fitness function must return one number for each of its {size} genomes")
        optimiser.tell(list(zip(steps, -scores, strict=True)))
        yield genome.with_parameters(start + scale * optimiser.mean)
        if optimiser.should_stop():
            return
