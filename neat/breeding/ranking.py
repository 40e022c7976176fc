"""Ranking a scored generation: by fitness, then by the smaller size, then by the lower index."""

from typing import cast

import numpy as np

from ..jit.compile import Array, Integers, Records, entry, new_integers
from .species import Species

_BITS = 20
"""Enough for a position in the largest population."""


def rank(fitness: Array, sizes: Array, membership: Array, species: Records[Species]) -> tuple[Array, Array]:
    """Return two arrays of genome indices, the ranking and the leaders.

    The ranking goes species by species, and within a species from the fittest down. The leaders are the first genome of
    each species, with the fittest of them first.
    """
    # numpy's unstable sorts use vector instructions, so two of them take far less than one `lexsort`.
    keys = cast(Array, fitness.argsort())
    ranking, best = new_integers(len(fitness)), new_integers(len(species))
    _replace_by_keys(keys, fitness, sizes)
    keys.sort()
    _distribute(keys, membership, species, ranking, best, new_integers(len(species)))
    return ranking, ranking[species["first"][best.argsort(kind="stable")]]


def rank_newer_first(fitness: Array, sizes: Array, membership: Array, species: Records[Species]) -> tuple[Array, Array]:
    """Like `rank`, but of two genomes that tie, the later one comes first."""
    ranking, leaders = rank(fitness[::-1].copy(), sizes[::-1].copy(), membership[::-1].copy(), species)
    last = len(fitness) - 1
    return last - ranking, last - leaders


@entry
def _replace_by_keys(order: Integers, fitness: Array, sizes: Array) -> None:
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
def _distribute(
    keys: Integers, membership: Integers, species: Records[Species], ranking: Integers, best: Integers, counts: Integers
) -> None:
    """Put the genomes into `ranking` in the order of their keys, each in its own species' range.

    `best` gets the key of each species' best genome, without the bits of its index.
    """
    for index in range(len(counts)):
        counts[index] = 0
    for key in keys:
        genome = key & (2**_BITS - 1)
        own = membership[genome]
        ranking[species[own].first + counts[own]] = genome
        if counts[own] == 0:
            best[own] = key >> _BITS
        counts[own] += 1
