"""Grouping genomes into species by their distance."""

import numpy as np

from .compiling import Array, Record, Records, entry, hot, inner, struct
from .genes import Pool, pool_size

SPECIES = struct(
    ("id", "<i8"),
    ("size", "<i8"),
    ("first", "<i8"),  # where its members start in the ranking
    ("best", "<f8"),
    ("mean", "<f8"),
    ("record", "<f8"),  # the fitness that it has to beat to make progress
    ("stagnant", "<i8"),
    ("offspring", "<i8"),
    ("rate_scale", "<f8"),
    ("growing", "?"),
    ("pruning", "?"),
)


@hot
def distance(first: Array, second: Array, settings: Record) -> float:
    """The compatibility distance of two genomes, from their link genes."""
    here = there = common = 0
    difference = 0.0
    while here < len(first) and there < len(second):
        own, other = first[here].innovation, second[there].innovation
        if own == other:
            common += 1
            difference += abs(first[here].weight - second[there].weight)
        here += own <= other
        there += other <= own
    excess = len(first) - here + len(second) - there
    disjoint = here + there - 2 * common
    structure = settings.excess * excess + settings.disjoint * disjoint
    if settings.normalise:
        structure /= max(len(first), len(second), 1)
    return structure + settings.weight * difference / max(common, 1)


@entry
def group_by_representative(
    pool: Pool, parents: Pool, representatives: Array, threshold: float, settings: Record
) -> Array:
    """Label each genome with the first group whose representative is near enough, or with a new one.

    `representatives` are positions in `parents`, and stand for the labels 0, 1, and so on.
    """
    labels = np.zeros(pool_size(pool), np.int64)
    founders = np.zeros(len(labels), np.int64)
    # A threshold far too low would otherwise compare every genome with every other.
    most = 4 * settings.target if settings.target else np.inf
    old = count = len(representatives)
    for genome in range(len(labels)):
        least = np.inf
        for label in range(count):
            if label < old:
                gap = _distance_between(pool, genome, parents, representatives[label], settings)
            else:
                gap = _distance_between(pool, genome, pool, founders[label - old], settings)
            if gap < least:
                labels[genome], least = label, gap
            if gap < threshold:
                break
        if least >= threshold and count < most:
            labels[genome], founders[count - old] = count, genome
            count += 1
    return labels


@entry
def group_by_links(pool: Pool, parents: Pool, representatives: Array, threshold: float, settings: Record) -> Array:
    """Label the connected groups of genomes, two being linked when they are near enough.

    A group takes over the label of the oldest representative whose nearest genome it holds.
    """
    labels = np.full(pool_size(pool), -1)
    for label in range(len(representatives)):
        nearest, least = 0, np.inf
        for genome in range(len(labels)):
            gap = _distance_between(pool, genome, parents, representatives[label], settings)
            if gap < least:
                nearest, least = genome, gap
        if labels[nearest] < 0:
            _flood(pool, labels, nearest, label, threshold, settings)
    label = len(representatives)
    for genome in range(len(labels)):
        if labels[genome] < 0:
            _flood(pool, labels, genome, label, threshold, settings)
            label += 1
    return labels


@inner
def _flood(pool: Pool, labels: Array, start: int, label: int, threshold: float, settings: Record) -> None:
    labels[start] = label
    waiting = [start]
    while waiting:
        member = waiting.pop()
        for genome in range(len(labels)):
            if labels[genome] < 0 and _distance_between(pool, genome, pool, member, settings) < threshold:
                labels[genome] = label
                waiting.append(genome)


@hot
def _distance_between(pool: Pool, index: int, others: Pool, other: int, settings: Record) -> float:
    first = pool.links[pool.link_starts[index] : pool.link_starts[index + 1]]
    return distance(first, others.links[others.link_starts[other] : others.link_starts[other + 1]], settings)


@entry
def species_of(labels: Array, old: Records, next_id: int) -> Array:
    """The species that have members. `labels` become positions in the result."""
    sizes = np.zeros(len(old) + len(labels), np.int64)
    for label in labels:
        sizes[label] += 1
    positions = np.zeros(len(sizes), np.int64)
    count = 0
    for label in range(len(sizes)):
        positions[label] = count
        count += sizes[label] > 0
    living: Records = np.zeros(count, SPECIES)
    first = 0
    for label in range(len(sizes)):
        if sizes[label]:
            species = living[positions[label]]
            if label < len(old):
                living[positions[label]] = old[label]
            else:
                species.id, species.record, species.growing = next_id, -np.inf, True
                next_id += 1
            species.size, species.first = sizes[label], first
            first += sizes[label]
    for genome in range(len(labels)):
        labels[genome] = positions[labels[genome]]
    return living


def steered(threshold: float, count: int, target: int) -> float:
    """The next threshold. Steps are ratios, so a start far too high or low is soon corrected."""
    step = min(max((count / target) ** 0.2, 0.8), 1.25)
    return min(max(threshold * step, 1e-6), 1e6)
