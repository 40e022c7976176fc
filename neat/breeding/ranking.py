"""Ranking a scored generation: by fitness, then by the smaller size, then by the lower index."""

from typing import Any

import numpy as np

from ..jit.compile import Array, Records, entry

_BITS = 20
"""Enough for a position in the largest population."""


def rank(fitness: Array, sizes: Array, membership: Array, species: Records) -> tuple[Array, Array]:
    """Return two arrays of genome indices, the ranking and the leaders.

    The ranking goes species by species, and within a species from the fittest down. The leaders are the first genome of
    each species, with the fittest of them first.
    """
    # numpy's unstable sorts use vector instructions, so two of them take far less than one `lexsort`.
    keys, ranking, best = fitness.argsort(), np.empty(len(fitness), np.int64), np.empty(len(species), np.int64)
    _replace_by_keys(keys, fitness, sizes)
    keys.sort()
    _distribute(keys, membership, species, ranking, best, np.zeros(len(species), np.int64))
    return ranking, ranking[species["first"][best.argsort(kind="stable")]]


def rank_newer_first(fitness: Array, sizes: Array, membership: Array, species: Records) -> tuple[Array, Array]:
    """Like `rank`, but of two genomes that tie, the later one comes first."""
    ranking, leaders = rank(fitness[::-1].copy(), sizes[::-1].copy(), membership[::-1].copy(), species)
    last = len(fitness) - 1
    return last - ranking, last - leaders


@entry
def _replace_by_keys(order: Any, fitness: Array, sizes: Array) -> None:
    """Replace genome indices, given in rising order of fitness, by sort keys that are lowest for the best.

    From its high bits to its low ones, a key holds the genome's rank by fitness, its size and its index.
    """
    place, previous = len(order), -np.inf
    for index in range(len(order)):
        genome = order[index]
        if fitness[genome] > previous:
            place -= 1
        previous = fitness[genome]
        order[index] = (((place << _BITS) + min(sizes[genome], 2**_BITS - 1)) << _BITS) + genome


@entry
def _distribute(keys: Any, membership: Any, species: Records, ranking: Any, best: Any, counts: Any) -> None:
    """Put the genomes into `ranking` in the order of their keys, each in its own species' range.

    `best` gets the key of each species' best genome, without the bits of its index.
    """
    for key in keys:
        genome = key & (2**_BITS - 1)
        own = membership[genome]
        ranking[species[own].first + counts[own]] = genome
        if counts[own] == 0:
            best[own] = key >> _BITS
        counts[own] += 1
