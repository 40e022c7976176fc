"""The figures that `evolve` keeps of each generation."""

import sys

import numpy as np

from ..generation import Generation
from ..jit.compile import Array

_COUNTS = ("generation", "evaluations", "size", "species", "best_hidden", "best_links")
_MEASURES = ("best_fitness", "mean_fitness", "mean_hidden", "mean_links", "pruning_share", "noise")
_NAMES = _COUNTS + _MEASURES
ROW = np.dtype([(name, "<i8") for name in _COUNTS] + [(name, "<f8") for name in _MEASURES])

Figures = tuple[float, ...]
"""The values of one `ROW`."""


def figures_of(generation: Generation, evaluations: int) -> Figures:
    genomes, best, size = generation.genomes, generation.leaders.item(0), len(generation.fitness)
    links, starts, fixed = genomes.link_counts, genomes.pool.node_starts, genomes.shape.inputs + genomes.shape.outputs
    return (
        *(generation.number, evaluations, size, len(generation.species)),
        starts.item(best + 1) - starts.item(best) - fixed,
        links.item(best),
        generation.best_fitness,
        _mean(generation.fitness),
        (len(genomes.pool.nodes) - fixed * size) / size,
        int(np.add.reduce(links)) / size,
        generation.pruning_share,
        generation.noise,
    )


def _mean(fitness: Array) -> float:
    """A plain sum of the very largest numbers would overflow, and so could their mean, by rounding."""
    mean = 2 * float(np.add.reduce(fitness / (2.0 * len(fitness))))
    return min(max(mean, -sys.float_info.max), sys.float_info.max)


def named(figures: Figures) -> dict[str, float]:
    return dict(zip(_NAMES, figures, strict=True))
