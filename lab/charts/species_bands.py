"""A generation's species as a column of a chart."""

import numpy as np

from ...neat.jit.compile import Array


def species_bands(species: list[tuple[int, int, bool]], slices: int) -> tuple[Array, Array]:
    """For each equal slice of the population, the oldest species first: its species' id, and whether that prunes."""
    ids, sizes, pruning = np.array(sorted(species), np.int32).T
    ends = sizes.cumsum()
    owners = ends.searchsorted((np.arange(slices) + 0.5) * (ends[-1] / slices))
    return ids[owners], pruning[owners]
