"""Grouping genomes into species by their distance."""

from typing import NamedTuple

import numpy as np

from ..genetics.arrays import LinkGene, Pool, genes_at
from ..jit.compile import Array, Integers, Records, entry, hot, pinned_entry
from ..jit.random import Stream, below
from ..jit.records import Record, dtype_of
from ..jit.simd import count_bits
from ..settings import Settings, SpeciesSettings
from .members import Members, add_member, random_member

MOST_PER_TARGET = 4
"""There are at most this many times `species.target` species."""
_BLOCK = 32
"""This many representatives can be ruled out at once by their signatures."""
_DRAWN_BY_REJECTION = 1000
"""Rejection is slow in a large population. The first genomes use it, so that a smaller one's seeds keep their runs."""


# Run stores hold the bytes of this record.
class Species(Record):
    """One species in one generation. `Generation.species` explains the fields that have no note here."""

    id: int
    size: int
    first: int
    """The index in the ranking at which its members start."""
    best: float
    mean: float
    record: float
    """The fitness that it has to beat to make progress."""
    stagnant: int
    offspring: int
    share: float
    """Its number of children is in proportion to this."""
    rate_scale: float
    """The factor, from 0 to 1, on its children's chances of gaining and losing genes."""
    growing: bool
    pruning: bool
    age: int


SPECIES = dtype_of(Species)


@hot
def distance(first: Records[LinkGene], second: Records[LinkGene], settings: SpeciesSettings) -> float:
    """The compatibility distance of two genomes, from their link genes."""
    common, difference = 0, 0.0
    # Relatives share their oldest genes, and this first loop need not wait for each comparison.
    while common < min(len(first), len(second)) and first[common].innovation == second[common].innovation:
        difference += abs(first[common].weight - second[common].weight)
        common += 1
    here = there = common
    while here < len(first) and there < len(second):
        own, other = first[here].innovation, second[there].innovation
        if own == other:
            common += 1
            difference += abs(first[here].weight - second[there].weight)
        # Adding the comparisons avoids a branch that the processor could not predict.
        here += own <= other
        there += other <= own
    excess = len(first) - here + len(second) - there
    disjoint = here + there - 2 * common
    structure = settings.excess * excess + settings.disjoint * disjoint
    if settings.normalise:
        structure /= max(len(first), len(second), 1)
    return structure + settings.weight * difference / max(common, 1)


@hot
def _signature(links: Records[LinkGene]) -> int:
    """A 64-bit summary in which each link flips one bit.

    Two genomes differ in at least as many links as their signatures differ in bits, which gives a quick lower bound on
    their distance.
    """
    signature = 0
    for link in links:
        signature ^= 1 << (link.innovation & 63)
    return signature


@hot
def _least_distance(differing_bits: int, longer: int, settings: SpeciesSettings) -> float:
    least = differing_bits * min(settings.excess, settings.disjoint)
    return least / max(longer, 1) if settings.normalise else least


@hot
def _fewest_differing_bits(signature: int, others: Integers) -> int:
    """This loop compiles to SIMD instructions."""
    fewest = 64
    for index in range(len(others)):
        fewest = min(fewest, count_bits(signature ^ others[index]))
    return fewest


class Speciation(NamedTuple):
    """The inputs and outputs of sorting genomes into species.

    Each group has a number, called its label. The first labels stand for the species of the previous generation.
    """

    pool: Pool
    parents: Pool
    representatives: Integers
    """For each previous species, the index in `parents` of its representative."""
    threshold: float
    labels: Integers
    """The output: the label of each genome."""
    scratch: Records[Integers]
    """Two rows of scratch space, each with a number for every representative and every genome."""
    stream: Stream
    """Draws random representatives. That works only if `parents` is `pool`."""
    members: Members
    """For random representatives, it must start empty, with room for every label and every genome."""


@hot
def _most_species(settings: SpeciesSettings) -> float:
    # A threshold far too low would otherwise make each genome a species.
    return MOST_PER_TARGET * settings.target if settings.target else np.inf


@pinned_entry
def group_by_representative(speciation: Speciation, records: Records[Settings]) -> int:
    """Label each genome with the first group whose representative is near enough, and count the labels."""
    labels, representatives, signatures, settings = (
        speciation.labels,
        speciation.scratch[0],
        speciation.scratch[1],
        records[0].species,
    )
    most = _most_species(settings)
    old = count = len(speciation.representatives)
    longest = 0
    for label in range(old):
        representatives[label] = speciation.representatives[label]
        other = genes_at(speciation.parents, representatives[label]).links
        signatures[label], longest = _signature(other), max(longest, len(other))
    for genome in range(len(labels)):
        own, least = genes_at(speciation.pool, genome).links, np.inf
        signature, longest, label = _signature(own), max(longest, len(own)), 0
        # The nearest group matters only when no new one may be founded.
        bound = speciation.threshold if count < most else np.inf
        while label < count and least >= speciation.threshold:
            if label % _BLOCK == 0 and label + _BLOCK <= count:
                bits = _fewest_differing_bits(signature, signatures[label : label + _BLOCK])
                if _least_distance(bits, longest, settings) >= bound:
                    label += _BLOCK
                    continue
            bits = count_bits(signature ^ signatures[label])
            if _least_distance(bits, longest, settings) < bound:
                other = genes_at(speciation.parents if label < old else speciation.pool, representatives[label]).links
                gap = distance(own, other, settings)
                if gap < least:
                    labels[genome], least, bound = label, gap, min(bound, gap)
            label += 1
        is_founder = least >= speciation.threshold and count < most
        if is_founder:
            labels[genome], representatives[count], signatures[count] = count, genome, signature
            count += 1
        if settings.representative == "random":
            label = labels[genome]
            add_member(speciation.members, label, genome)
            if not is_founder:
                representatives[label] = _draw_representative(speciation, genome)
                signatures[label] = _signature(genes_at(speciation.pool, representatives[label]).links)
    return count


@hot
def _draw_representative(speciation: Speciation, newest: int) -> int:
    """Any member of the newest genome's species, each being equally likely."""
    labels = speciation.labels
    if newest >= _DRAWN_BY_REJECTION:
        return random_member(speciation.members, labels[newest], speciation.stream)
    while True:
        genome = below(speciation.stream, newest + 1)
        if labels[genome] == labels[newest]:
            return genome


@entry
def group_by_links(speciation: Speciation, records: Records[Settings]) -> int:
    """Label the connected groups of genomes, two being linked when they are near enough, and count the labels.

    A group takes over the label of the oldest representative whose nearest genome it holds. Once no more
    species are allowed, a group joins the one that is nearest to its first genome.
    """
    labels, count, settings = speciation.labels, len(speciation.representatives), records[0].species
    for genome in range(len(labels)):
        labels[genome] = -1
    living = 0
    for label in range(count):
        nearest = _nearest(
            speciation, genes_at(speciation.parents, speciation.representatives[label]).links, False, settings
        )
        if labels[nearest] < 0:
            _flood_fill(speciation, nearest, label, settings)
            living += 1
    for genome in range(len(labels)):
        if labels[genome] >= 0:
            continue
        if living < _most_species(settings):
            label = count
            count, living = count + 1, living + 1
        else:
            label = labels[_nearest(speciation, genes_at(speciation.pool, genome).links, True, settings)]
        _flood_fill(speciation, genome, label, settings)
    return count


@hot
def _nearest(speciation: Speciation, links: Records[LinkGene], labelled_only: bool, settings: SpeciesSettings) -> int:
    nearest, least = 0, np.inf
    for genome in range(len(speciation.labels)):
        if speciation.labels[genome] >= 0 or not labelled_only:
            gap = distance(genes_at(speciation.pool, genome).links, links, settings)
            if gap < least:
                nearest, least = genome, gap
    return nearest


@hot
def _flood_fill(speciation: Speciation, start: int, label: int, settings: SpeciesSettings) -> None:
    """Give `label` to the genome `start`, and to every unlabelled one that a chain of near pairs connects to it."""
    pool, labels, waiting, threshold = speciation.pool, speciation.labels, speciation.scratch[0], speciation.threshold
    labels[start], waiting[0], count = label, start, 1
    while count:
        count -= 1
        member = genes_at(pool, waiting[count]).links
        for genome in range(len(labels)):
            if labels[genome] < 0 and distance(genes_at(pool, genome).links, member, settings) < threshold:
                labels[genome], waiting[count] = label, genome
                count += 1


@entry
def update_species(labels: Integers, old: Records[Species], living: Records[Species], next_id: int) -> int:
    """Write the species that have members to the start of `living`, and return how many there are.

    `living` must start as zeros, with one record for each label. Each of `labels` is changed to its species' index in
    `living`.
    """
    for label in labels:
        living[label].size += 1
    count = 0
    for species in living:
        species.first = count  # its position, for now
        if species.size > 0:
            count += 1
    for genome in range(len(labels)):
        labels[genome] = living[labels[genome]].first
    first = 0
    for label in range(len(living)):
        size, position = living[label].size, living[label].first
        if size:
            living[position] = old[label] if label < len(old) else living[label]
            species = living[position]
            if label >= len(old):
                species.id, species.record, species.growing = next_id, -np.inf, True
                next_id += 1
            else:
                species.age += 1
            species.size, species.first = size, first
            first += size
    return count


def continuing(species: Records[Species], target: int | None) -> Array:
    """The indices of the species that have children. If `target` allows fewer, those with the most children."""
    chosen = species["offspring"].nonzero()[0]
    if target and len(chosen) > MOST_PER_TARGET * target:
        chosen = np.sort((-species["offspring"]).argsort(kind="stable")[: MOST_PER_TARGET * target])
    return chosen


def adjusted_threshold(threshold: float, count: int, target: int) -> float:
    """The next threshold: this one × (count / target)^0.2, with the factor kept between 0.8 and 1.25.

    Because each step is a factor, a start that is far too high or too low is soon corrected.
    """
    step = min(max((count / target) ** 0.2, 0.8), 1.25)
    return min(max(threshold * step, 1e-6), 1e6)
