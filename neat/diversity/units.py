"""Breeding as if every input had a mean of 0 and a deviation of 1, for genomes of any mix of structures."""

import numpy as np

from ..auto.scaling import InputScale
from ..genetics.arrays import MAX_WEIGHT, Pool


def for_standard_inputs(pool: Pool, scale: InputScale) -> Pool:
    """The genomes that do with standardised inputs what these do with raw ones."""
    return for_raw_inputs(pool, InputScale(-scale.means / scale.deviations, 1 / scale.deviations))


def for_raw_inputs(pool: Pool, scale: InputScale) -> Pool:
    """The reverse."""
    nodes, links = pool.nodes.copy(), pool.links.copy()
    # Any source past the inputs is a neuron, which needs no scaling.
    sources = np.minimum(links["source"], len(scale.means))
    means, deviations = np.append(scale.means, 0)[sources], np.append(scale.deviations, 1)[sources]
    links["weight"] = np.clip(links["weight"] / deviations, -MAX_WEIGHT, MAX_WEIGHT)
    targets = links["target"] + pool.node_starts[:-1].repeat(np.diff(pool.link_starts))
    shifts = np.bincount(targets, links["weight"] * means * links["enabled"], len(nodes))
    nodes["bias"] = np.clip(nodes["bias"] - shifts, -MAX_WEIGHT, MAX_WEIGHT)
    return pool._replace(nodes=nodes, links=links)
