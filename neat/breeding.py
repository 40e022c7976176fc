"""Making the next generation from the ranked members of each species."""

import math
from typing import Any, NamedTuple

from .compiling import Array, Record, Records, entry, hot, inner
from .deletion import choose_link, choose_node, delete_link, delete_node
from .genes import Genes, Pool, Shape, copied, empty_pool, genes_at, put, trimmed
from .growth import add_link, add_node
from .innovations import Innovations, with_room
from .streams import below, chance
from .weights import cross, mutate_weights, new_weight


class Parents(NamedTuple):
    pool: Pool
    fitness: Array
    ranking: Any
    """Genomes by species, and within a species from the best down."""
    species: Records
    leader: int
    """The species that holds the best genome."""
    activity: Array
    """One record for each node of the pool if deletion goes by saliency, or else empty."""


class Nursery(NamedTuple):
    """What every mutation needs."""

    shape: Shape
    settings: Record
    hidden_activations: Array
    stream: Record


@entry
def breed(parents: Parents, nursery: Nursery, known: Innovations) -> tuple[Pool, Innovations]:
    selection = nursery.settings.selection
    size = nursery.settings.population
    children = empty_pool(size, len(parents.pool.nodes) + size, len(parents.pool.links) + size)
    born = 0
    for index in range(len(parents.species)):
        species = parents.species[index]
        has_elite = species.size >= selection.elite_size or (selection.keep_best and index == parents.leader)
        for child in range(species.offspring):
            if child == 0 and has_elite:
                genes = genes_at(parents.pool, parents.ranking[species.first])
            else:
                genes, known = _child(parents, species, nursery, known)
            children = put(children, born, genes)
            born += 1
    return trimmed(children), known


@inner
def _child(parents: Parents, species: Record, nursery: Nursery, known: Innovations) -> tuple[Genes, Innovations]:
    settings, stream = nursery.settings, nursery.stream
    fitter, other = _couple(parents, species, settings.selection, stream)
    child = copied(genes_at(parents.pool, fitter))
    mate = genes_at(parents.pool, other)
    early = settings.mutation.before_crossover
    if other != fitter and not early:
        cross(child, mate, settings.selection, stream)
    child, known = _mutated(child, _activity_of(parents, fitter), species, nursery, known)
    if other != fitter and early:
        mate, known = _mutated(copied(mate), _activity_of(parents, other), species, nursery, known)
        cross(child, mate, settings.selection, stream)
    return child, known


@hot
def _couple(parents: Parents, species: Record, selection: Record, stream: Record) -> tuple[int, int]:
    """Two parents, the fitter first. They are the same genome for a child of mutation alone."""
    first = second = _survivor(parents, species, selection, stream)
    if chance(stream, selection.crossover):
        if chance(stream, selection.interspecies):
            species = parents.species[below(stream, len(parents.species))]
        second = _survivor(parents, species, selection, stream)
    return (second, first) if parents.fitness[second] > parents.fitness[first] else (first, second)


@hot
def _survivor(parents: Parents, species: Record, selection: Record, stream: Record) -> int:
    survivors = max(1, math.ceil(species.size * selection.survival - 1e-9))
    return parents.ranking[species.first + below(stream, survivors)]


@inner
def _activity_of(parents: Parents, genome: int) -> Array:
    return parents.activity[parents.pool.node_starts[genome] : parents.pool.node_starts[genome + 1]]


@inner
def _mutated(
    genes: Genes, activity: Array, species: Record, nursery: Nursery, known: Innovations
) -> tuple[Genes, Innovations]:
    mutation, stream = nursery.settings.mutation, nursery.stream
    restructured = False
    if species.pruning:
        node, link = _draw_changes(species, mutation, stream)
        node &= not nursery.settings.pruning.delete.links
        link &= not nursery.settings.pruning.delete.nodes
        if node or link:
            known = with_room(known, (len(genes.links) // 2 + 1) ** 2 if node else 0)
            genes = _pruned(genes, node, link, activity, nursery, known)
            restructured = True
    if species.growing:
        node, link = _draw_changes(species, mutation, stream)
        if node or link:
            known = with_room(known, 4)
            genes = _grown(genes, node, link, nursery, known)
            restructured = True
    if not (restructured and mutation.exclusive) and chance(stream, mutation.weights):
        mutate_weights(genes, nursery.shape, mutation, stream)
    return genes, known


@hot
def _draw_changes(species: Record, mutation: Record, stream: Record) -> tuple[bool, bool]:
    """Whether a node changes, and whether a link does."""
    node = chance(stream, mutation.add_node * species.rate_scale)
    link = chance(stream, mutation.add_link * species.rate_scale)
    return node, link and not (node and mutation.exclusive)


@inner
def _grown(genes: Genes, node: bool, link: bool, nursery: Nursery, known: Innovations) -> Genes:
    stream = nursery.stream
    if node:
        activation = nursery.hidden_activations[below(stream, len(nursery.hidden_activations))]
        genes = add_node(genes, nursery.shape, activation, known, stream)
    if link:
        genes = add_link(genes, nursery.shape, new_weight(nursery.settings.mutation, stream), known, stream)
    return genes


@inner
def _pruned(genes: Genes, node: bool, link: bool, activity: Array, nursery: Nursery, known: Innovations) -> Genes:
    shape, stream = nursery.shape, nursery.stream
    at_random = nursery.settings.pruning.choose.random
    slot = choose_node(genes, shape, at_random, activity, stream) if node else -1
    if slot >= 0:
        genes = delete_node(genes, shape, slot, activity, nursery.settings.mutation.limit, known)
        # The slots have moved, so what was measured no longer lines up.
        activity = activity[:0]
    index = choose_link(genes, at_random, activity, stream) if link else -1
    return delete_link(genes, shape, index, activity) if index >= 0 else genes
