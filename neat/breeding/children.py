"""Making the next generation from the ranked members of each species."""

import math
from typing import NamedTuple

from ..genetics.activity import Activity
from ..genetics.arrays import Genes, Pool, Shape, empty_pool, genes_at, put, trimmed
from ..genetics.buffer import GenomeBuffer, genes_of, load, new_buffer
from ..genetics.innovations import Innovations, innovations_of
from ..jit.compile import Array, Integers, Records, hot, new_integers, pinned_entry
from ..jit.random import Stream, below, chance, stream_of
from ..settings import SelectionSettings, Settings
from .growth import enable_links
from .species import Species
from .structure import grow, prune
from .weights import add_difference, cross, cross_whole, mutate_weights


class Parents(NamedTuple):
    """A generation that has been scored and ranked, as breeding needs it. Every array must be contiguous."""

    pool: Pool
    fitness: Array
    ranking: Integers
    """The indices of the genomes, species by species, and within a species from the fittest down."""
    species: Records[Species]
    leader: int
    """The index of the species that holds the fittest genome."""
    activity: Records[Activity]
    """One record for each node of the pool if pruning chooses by saliency. Otherwise it is empty."""


class Breeder:
    """Breeds each generation. It owns the buffers that children are made in, and the innovation numbers."""

    def __init__(self, shape: Shape, innovations: Innovations) -> None:
        self._shape = shape
        self._allocate(64, innovations)

    @property
    def innovations(self) -> Innovations:
        return self._child.innovations

    def _allocate(self, capacity: int, innovations: Innovations) -> None:
        self._child, self._mate = (
            new_buffer(self._shape, capacity, innovations),
            new_buffer(self._shape, capacity, innovations),
        )

    def breed(self, parents: Parents, activations: Array, records: Records[Settings], seed: int) -> Pool:
        pool, size = parents.pool, records["population"].item()
        chosen = new_integers(records["selection"]["parents"].item())
        spare = 1.25 * size / len(parents.fitness)
        while True:
            # At least one link for each child, since doubling a capacity of 0 would never end.
            links = max(len(pool.links), len(parents.fitness))
            children = empty_pool(size, int(spare * len(pool.nodes)) + 64, int(spare * links) + 64)
            if _breed(parents, children, self._child, self._mate, chosen, activations, records, stream_of(seed)):
                return trimmed(children)
            # Something was too small. The same stream breeds the same children again, with more space.
            if not self._child.size["overflowed"]:
                spare *= 2
            elif len(self.innovations.history) == len(self.innovations.changes):
                self._allocate(len(self._child.links), innovations_of(self.innovations.history))
            else:
                self._allocate(2 * len(self._child.links), self.innovations)


@pinned_entry
def _breed(
    parents: Parents,
    children: Pool,
    child: GenomeBuffer,
    mate: GenomeBuffer,
    chosen: Integers,
    activations: Array,
    records: Records[Settings],
    stream: Stream,
) -> bool:
    """Fill `children`, and return False if an array was too small.

    A child takes its nodes and links from its fittest parent, and its weights from all its parents.
    """
    settings = records[0]
    selection, mutation, bred = settings.selection, settings.mutation, 0
    for index in range(len(parents.species)):
        species = parents.species[index]
        has_elite = species.size >= selection.elite_size or (selection.keep_best and index == parents.leader)
        for place in range(species.offspring):
            is_elite = has_elite and place == 0
            size = 1 if is_elite else _select_parents(chosen, parents, species, selection, stream)
            first = parents.ranking[species.first] if is_elite else chosen[0]
            load(child, genes_at(parents.pool, first))
            if child.size.overflowed:
                return False
            if not mutation.before_crossover:
                for count in range(1, size):
                    _inherit(child, genes_at(parents.pool, chosen[count]), 1 / (count + 1), selection, stream)
            if not is_elite:
                _mutate(child, first, parents, species, activations, settings, stream)
            if mutation.before_crossover:
                for count in range(1, size):
                    # Only a mate's weights reach the child, so only they need to mutate.
                    load(mate, genes_at(parents.pool, chosen[count]))
                    child.size.overflowed |= mate.size.overflowed
                    if chance(stream, mutation.weights):
                        mutate_weights(genes_of(mate), mate.shape, mutation, stream)
                    _inherit(child, genes_of(mate), 1 / (count + 1), selection, stream)
            if child.size.overflowed or not put(children, bred, genes_of(child)):
                return False
            bred += 1
    return True


@hot
def _inherit(child: GenomeBuffer, other: Genes, share: float, selection: SelectionSettings, stream: Stream) -> None:
    if selection.inherit == "whole":
        cross_whole(child, other, share, stream)
    else:
        cross(genes_of(child), other, share, selection.inherit == "average", stream)


@hot
def _select_parents(
    chosen: Integers, parents: Parents, species: Species, selection: SelectionSettings, stream: Stream
) -> int:
    """Fill `chosen` with the indices of one child's parents, the fittest first, and return how many there are."""
    size = len(chosen) if chance(stream, selection.crossover) else 1
    for member in range(size):
        interspecies = member > 0 and selection.interspecies > 0 and chance(stream, selection.interspecies)
        source = parents.species[below(stream, len(parents.species))] if interspecies else species
        chosen[member] = _select_parent(parents, source, selection, stream)
        if parents.fitness[chosen[member]] > parents.fitness[chosen[0]]:
            chosen[0], chosen[member] = chosen[member], chosen[0]
    return size


@hot
def _select_parent(parents: Parents, species: Species, selection: SelectionSettings, stream: Stream) -> int:
    """Hold a tournament among the members of a species that may breed, and return the winner's index."""
    share = species.size * selection.survival
    survivors = max(1, math.ceil(share - 1e-9) if selection.survival_rounding == "up" else int(share + 0.5))
    members, place = parents.ranking[species.first :], below(stream, survivors)
    for _ in range(1, min(selection.tournament, survivors)):
        rival = (place + 1 + below(stream, survivors - 1)) % survivors
        if parents.fitness[members[rival]] > parents.fitness[members[place]]:
            place = rival
    return members[place]


@hot
def _mutate(
    child: GenomeBuffer,
    parent: int,
    parents: Parents,
    species: Species,
    activations: Array,
    settings: Settings,
    stream: Stream,
) -> None:
    mutation, pool = settings.mutation, parents.pool
    activity = parents.activity[pool.node_starts[parent] : pool.node_starts[parent + 1]]
    pruned = species.pruning and prune(child, species.rate_scale, activity, settings, stream)
    grown = species.growing and grow(child, species.rate_scale, activations, mutation, stream)
    if ((pruned or grown) and mutation.exclusive) or not chance(stream, mutation.weights):
        return
    if mutation.difference:
        first = genes_at(pool, _select_parent(parents, species, settings.selection, stream))
        second = genes_at(pool, _select_parent(parents, species, settings.selection, stream))
        add_difference(genes_of(child), first, second, mutation)
    mutate_weights(genes_of(child), child.shape, mutation, stream)
    if mutation.enable_link:
        enable_links(child, mutation.enable_link, stream)
