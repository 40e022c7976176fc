"""Making the next generation from the ranked members of each species."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..genetics.arrays import Genes, Pool, Shape, empty_pool, genes_at, put, trimmed
from ..genetics.buffer import Draft, genes_of, load, new_draft
from ..genetics.innovations import Innovations, innovations_of
from ..jit.compile import Array, Record, Records, entry, hot
from ..jit.random import below, chance, stream_of
from .growth import enable_links
from .structure import grow, prune
from .weights import add_difference, cross, cross_whole, mutate_weights


class Parents(NamedTuple):
    pool: Pool
    fitness: Array
    ranking: Any
    """Genomes by species, and within a species from the best down."""
    species: Records
    leader: int
    """The species that holds the best genome."""
    activity: Records
    """One record for each node of the pool if deletion goes by saliency, or else empty."""


class Nursery:
    """Owns the room that breeding works in, and the innovations."""

    def __init__(self, shape: Shape, known: Innovations) -> None:
        self._shape = shape
        self._make_room(64, known)

    @property
    def known(self) -> Innovations:
        return self._child.known

    def _make_room(self, room: int, known: Innovations) -> None:
        self._child, self._mate = new_draft(self._shape, room, known), new_draft(self._shape, room, known)

    def breed(self, parents: Parents, activations: Array, records: Records, seed: int) -> Pool:
        pool, size = parents.pool, records["population"].item()
        family = np.empty(records["selection"]["parents"].item(), np.int64)
        spare = 1.25 * size / len(parents.fitness)
        while True:
            # Room for a link in each child too, or doubling would never make any where the parents have none.
            links = max(len(pool.links), len(parents.fitness))
            children = empty_pool(size, int(spare * len(pool.nodes)) + 64, int(spare * links) + 64)
            if _breed(parents, children, self._child, self._mate, family, activations, records, stream_of(seed)):
                return trimmed(children)
            # With the same stream and more room, the same children are born, and this time all of them.
            if not self._child.size["cramped"]:
                spare *= 2
            elif len(self.known.history) == len(self.known.changes):
                self._make_room(len(self._child.links), innovations_of(self.known.history))
            else:
                self._make_room(2 * len(self._child.links), self.known)


@entry
def _breed(
    parents: Parents,
    children: Pool,
    child: Draft,
    mate: Draft,
    family: Array,
    activations: Array,
    records: Records,
    stream: Record,
) -> bool:
    """A child takes its structure from its fittest parent, and its weights from all. False if room ran out."""
    settings = records[0]
    selection, mutation, born = settings.selection, settings.mutation, 0
    for index in range(len(parents.species)):
        species = parents.species[index]
        has_elite = species.size >= selection.elite_size or (selection.keep_best and index == parents.leader)
        for place in range(species.offspring):
            is_elite = has_elite and place == 0
            size = 1 if is_elite else _choose_family(family, parents, species, selection, stream)
            first = parents.ranking[species.first] if is_elite else family[0]
            load(child, genes_at(parents.pool, first))
            if child.size.cramped:
                return False
            if not mutation.before_crossover:
                for count in range(1, size):
                    _inherit(child, genes_at(parents.pool, family[count]), 1 / (count + 1), selection, stream)
            if not is_elite:
                _mutate(child, first, parents, species, activations, settings, stream)
            if mutation.before_crossover:
                for count in range(1, size):
                    # Only a mate's weights reach the child, so only they need to mutate.
                    load(mate, genes_at(parents.pool, family[count]))
                    child.size.cramped |= mate.size.cramped
                    if chance(stream, mutation.weights):
                        mutate_weights(genes_of(mate), mate.shape, mutation, stream)
                    _inherit(child, genes_of(mate), 1 / (count + 1), selection, stream)
            if child.size.cramped or not put(children, born, genes_of(child)):
                return False
            born += 1
    return True


@hot
def _inherit(child: Draft, other: Genes, share: float, selection: Record, stream: Record) -> None:
    if selection.inherit.whole:
        cross_whole(child, other, share, stream)
    else:
        cross(genes_of(child), other, share, selection.inherit.average, stream)


@hot
def _choose_family(family: Any, parents: Parents, species: Record, selection: Record, stream: Record) -> int:
    """Fill `family` with a child's parents, the fittest first, and count them."""
    size = len(family) if chance(stream, selection.crossover) else 1
    for member in range(size):
        foreign = member > 0 and selection.interspecies > 0 and chance(stream, selection.interspecies)
        home = parents.species[below(stream, len(parents.species))] if foreign else species
        family[member] = _survivor(parents, home, selection, stream)
        if parents.fitness[family[member]] > parents.fitness[family[0]]:
            family[0], family[member] = family[member], family[0]
    return size


@hot
def _survivor(parents: Parents, species: Record, selection: Record, stream: Record) -> int:
    """The winner of a tournament among the breeding members of a species. Each round brings a random rival."""
    share = species.size * selection.survival
    survivors = max(1, math.ceil(share - 1e-9) if selection.survival_rounding.up else int(share + 0.5))
    members, place = parents.ranking[species.first :], below(stream, survivors)
    for _ in range(1, min(selection.tournament, survivors)):
        rival = (place + 1 + below(stream, survivors - 1)) % survivors
        if parents.fitness[members[rival]] > parents.fitness[members[place]]:
            place = rival
    return members[place]


@hot
def _mutate(
    child: Draft, parent: int, parents: Parents, species: Record, activations: Array, settings: Record, stream: Record
) -> None:
    mutation, pool = settings.mutation, parents.pool
    activity = parents.activity[pool.node_starts[parent] : pool.node_starts[parent + 1]]
    pruned = species.pruning and prune(child, species.rate_scale, activity, settings, stream)
    grown = species.growing and grow(child, species.rate_scale, activations, mutation, stream)
    if ((pruned or grown) and mutation.exclusive) or not chance(stream, mutation.weights):
        return
    if mutation.difference:
        first = genes_at(pool, _survivor(parents, species, settings.selection, stream))
        second = genes_at(pool, _survivor(parents, species, settings.selection, stream))
        add_difference(genes_of(child), first, second, mutation)
    mutate_weights(genes_of(child), child.shape, mutation, stream)
    if mutation.enable_link:
        enable_links(child, mutation.enable_link, stream)
