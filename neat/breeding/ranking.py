"""Putting a scored generation in order: by fitness, then by the smaller size, then by position."""

from typing import Any

import numpy as np

from ..jit.compile import Array, Records, entry

_BITS = 20
"""Enough for a position in the largest population."""


def rank(fitness: Array, sizes: Array, membership: Array, species: Records) -> tuple[Array, Array]:
    """Genomes by species and from the best down, and the best of each species, the fittest first."""
    # numpy's unstable sorts use vector instructions, so two of them take far less than one `lexsort`.
    keys, ranking, best = fitness.argsort(), np.empty(len(fitness), np.int64), np.empty(len(species), np.int64)
    _replace_by_keys(keys, fitness, sizes)
    keys.sort()
    _deal(keys, membership, species, ranking, best, np.zeros(len(species), np.int64))
    return ranking, ranking[species["first"][best.argsort(kind="stable")]]


def rank_newer_first(fitness: Array, sizes: Array, membership: Array, species: Records) -> tuple[Array, Array]:
    """Like `rank`, but of two genomes that tie, the later one comes first."""
    ranking, leaders = rank(fitness[::-1].copy(), sizes[::-1].copy(), membership[::-1].copy(), species)
    last = len(fitness) - 1
    return last - ranking, last - leaders


@entry
def _replace_by_keys(order: Any, fitness: Array, sizes: Array) -> None:
    """Turn positions in rising order of fitness into distinct numbers, the lowest for the best."""
    place, previous = len(order), -np.inf
    for index in range(len(order)):
        genome = order[index]
        place, previous = place - (fitness[genome] > previous), fitness[genome]
        order[index] = (((place << _BITS) + min(sizes[genome], 2**_BITS - 1)) << _BITS) + genome


@entry
def _deal(keys: Any, membership: Any, species: Records, ranking: Any, best: Any, dealt: Any) -> None:
    """Hand the genomes to their species in order. `best` gets each species' lowest key, less its position."""
    for key in keys:
        genome = key & (2**_BITS - 1)
        home = membership[genome]
        ranking[species[home].first + dealt[home]] = genome
        if dealt[home] == 0:
            best[home] = key >> _BITS
        dealt[home] += 1
