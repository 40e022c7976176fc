"""Tuning the weights of the best genomes by gradient descent during a run."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..genetics.arrays import genes_at
from ..genetics.genome import Genome, Genomes
from ..jit.compile import Array
from ..settings import FreezeSettings, Settings
from .optimizers import Polished

_GAIN = 0.01


class Polisher(Protocol):
    def __call__(self, genome: Genome, steps: int, /, *, limit: float) -> Polished:
        """Improve a genome's weights within ±`limit` in at most `steps`, and give its fitness as `tell` takes it."""
        ...


@dataclass
class Plateau:
    """Counts the generations (`length`) since the best fitness last rose by over 1%, to `record`."""

    record: float | None = None
    length: int = 0

    def reached(self, best: float, settings: FreezeSettings) -> bool:
        """Count one generation, and return whether the plateau is long enough. If so, the count starts again."""
        if self.record is None or best - self.record > _GAIN * abs(self.record):
            self.record, self.length = best, 0
        else:
            self.length += 1
        if settings.plateau is None or self.length < settings.plateau:
            return False
        self.length = 0
        return True


def polish_leaders(
    genomes: Genomes, fitness: Array, leaders: Array, polish: Polisher, settings: Settings
) -> tuple[Genomes, int]:
    """Return a copy of the genomes in which the leaders are tuned, and the evaluations used. Updates `fitness`."""
    pool = genomes.pool._replace(nodes=genomes.pool.nodes.copy(), links=genomes.pool.links.copy())
    evaluations, limit = 0, settings.mutation.limit
    for leader in leaders[: settings.freeze.genomes]:
        genome = genomes[leader]
        polished = polish(genome, settings.freeze.steps, limit=limit)
        _check_polished(polished, genome, limit)
        evaluations += polished.evaluations
        if polished.fitness > fitness[leader]:
            fitness[leader] = polished.fitness
            (nodes, links), genes = genes_at(pool, leader), polished.genome.genes
            nodes["bias"], links["weight"] = genes.nodes["bias"], genes.links["weight"]
    return Genomes(genomes.shape, pool, check=False), evaluations


def _check_polished(polished: Polished, original: Genome, limit: float) -> None:
    parameters = polished.genome.parameters
    if len(parameters) != len(original.parameters) or original.with_parameters(parameters) != polished.genome:
        raise ValueError("polish may change only a genome's weights and biases")
    if (largest := np.abs(parameters).max()) > limit:
        raise ValueError(f"polish returned a weight of size {largest:g}, but mutation.limit is {limit:g}")
    if not math.isfinite(polished.fitness):
        raise ValueError(f"polish returned the fitness {polished.fitness}, but must return a finite number")
