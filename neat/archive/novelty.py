"""How novel a behaviour is, and how that is blended with fitness."""

import numpy as np

from ..jit.compile import Array


def novelty_of(behaviours: Array, known: Array, neighbours: int) -> Array:
    """Each behaviour's mean distance to its nearest `neighbours` among the others and those that are `known`."""
    # Importing this takes a good part of a second, which other searches need not wait for.
    from scipy.spatial import KDTree

    points = np.concatenate([behaviours, known])
    # The nearest is the behaviour itself.
    distances, _ = KDTree(points, balanced_tree=False).query(behaviours, max(2, min(neighbours + 1, len(points))))
    return np.where(np.isfinite(distances), distances, 0)[:, 1:].mean(axis=1)


def blended(novelty: Array, fitness: Array, fitness_weight: float) -> Array:
    """The two are blended as ranks, so that neither one's units or outliers matter."""
    if not fitness_weight:
        return novelty
    return (1 - fitness_weight) * _share_below(novelty) + fitness_weight * _share_below(fitness)


def _share_below(values: Array) -> Array:
    return np.sort(values).searchsorted(values) / len(values)
