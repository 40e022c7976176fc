"""A buffer in which one genome is edited in place, and the edits that keep its genes sorted."""

from typing import NamedTuple

import numpy as np

from ..jit.compile import Integers, Records, hot, hot_call, new_integers
from ..jit.records import Record, dtype_of
from .arrays import LINK, NODE, Genes, LinkGene, NodeGene, Shape, copy_genes
from .innovations import NO_ROOM, Innovations, number_of


class _Size(Record):
    nodes: int
    links: int
    overflowed: bool


class GenomeBuffer(NamedTuple):
    """Arrays of a fixed capacity, of which the first `size.nodes` and `size.links` elements hold a genome.

    Compiled code cannot enlarge an array. An edit that does not fit sets `size.overflowed`, and Python then starts
    again with a larger buffer.
    """

    shape: Shape
    size: _Size
    nodes: Records[NodeGene]
    links: Records[LinkGene]
    marks: Integers
    """Scratch space, with one number for each node."""
    innovations: Innovations


def new_buffer(shape: Shape, capacity: int, innovations: Innovations) -> GenomeBuffer:
    return GenomeBuffer(
        shape,
        np.zeros(1, dtype_of(_Size))[0],
        np.empty(capacity, NODE),
        np.empty(capacity, LINK),
        new_integers(capacity),
        innovations,
    )


@hot
def load(buffer: GenomeBuffer, genes: Genes) -> None:
    """Copy a genome into the buffer."""
    if max(len(genes.nodes), len(genes.links)) >= len(buffer.links):
        buffer.size.overflowed = True
        return
    buffer.size.nodes, buffer.size.links = len(genes.nodes), len(genes.links)
    copy_genes(genes, Genes(buffer.nodes, buffer.links))


@hot
def genes_of(buffer: GenomeBuffer) -> Genes:
    return Genes(buffer.nodes[: buffer.size.nodes], buffer.links[: buffer.size.links])


@hot_call
def mark_reached(buffer: GenomeBuffer, first: int, end: int, forwards: bool) -> None:
    """Mark the slots from `first` to `end` - 1, and every slot that enabled links lead to from them.

    With `forwards` false, links are followed from target to source instead.
    """
    for slot in range(buffer.size.nodes):
        buffer.marks[slot] = first <= slot < end
    spreading = True
    while spreading:
        spreading = False
        for link in buffer.links[: buffer.size.links]:
            here, there = (link.source, link.target) if forwards else (link.target, link.source)
            if link.enabled and buffer.marks[here] and not buffer.marks[there]:
                buffer.marks[there] = spreading = True


@hot
def closes_loop(buffer: GenomeBuffer, source: int, target: int) -> bool:
    """Whether an enabled link between these slots would make a loop in a feed-forward network."""
    if buffer.shape.recurrent:
        return False
    mark_reached(buffer, target, target + 1, True)
    return buffer.marks[source] != 0


@hot
def ends_of(link: LinkGene) -> tuple[int, int]:
    """A link's source and target in 64 bits, since numba compiles a function anew for each mix of integer sizes."""
    return np.int64(link.source), np.int64(link.target)  # pyright: ignore[reportReturnType]


@hot
def find_link(buffer: GenomeBuffer, source: int, target: int) -> int:
    """The index of the link between two slots, whether it is enabled or not, or -1 if there is none."""
    for index in range(buffer.size.links):
        if buffer.links[index].source == source and buffer.links[index].target == target:
            return index
    return -1


@hot_call
def add_weight(buffer: GenomeBuffer, source: int, target: int, weight: float, limit: float) -> None:
    """Add `weight` to the enabled link between two slots. If there is none, make or enable one with that weight.

    A new link is put last, so that a loop over the links is not disturbed. Call `sort_links` afterwards.
    """
    if buffer.size.overflowed:
        return  # a buffer that overflowed must not add innovations that the next attempt would not
    index = find_link(buffer, source, target)
    if index < 0:
        index, innovation = (
            buffer.size.links,
            number_of(buffer.innovations, buffer.nodes[source].id, buffer.nodes[target].id, 0),
        )
        if innovation == NO_ROOM or index + 1 >= len(buffer.links):
            buffer.size.overflowed = True
            return
        link = buffer.links[index]
        link.innovation, link.source, link.target, link.enabled = innovation, source, target, 0
        buffer.size.links += 1
    link = buffer.links[index]
    link.weight, link.enabled = min(max(weight + (link.weight if link.enabled else 0.0), -limit), limit), 1


@hot_call
def sort_links(buffer: GenomeBuffer) -> None:
    """Sort by innovation number. Insertion sort is fastest, since all but the last few links are in order."""
    links, spare = buffer.links, buffer.size.links
    for end in range(1, buffer.size.links):
        links[spare] = links[end]
        index = end
        while index > 0 and links[index - 1].innovation > links[spare].innovation:
            links[index] = links[index - 1]
            index -= 1
        links[index] = links[spare]


@hot
def insert_node(buffer: GenomeBuffer, slot: int) -> None:
    """Move the nodes from `slot` onwards up by one. The caller then fills that slot."""
    for moved in range(buffer.size.nodes, slot, -1):
        buffer.nodes[moved] = buffer.nodes[moved - 1]
    buffer.size.nodes += 1
    for link in buffer.links[: buffer.size.links]:
        if link.source >= slot:
            link.source += 1
        if link.target >= slot:
            link.target += 1


@hot
def remove_link(buffer: GenomeBuffer, index: int) -> None:
    buffer.size.links -= 1
    for moved in range(index, buffer.size.links):
        buffer.links[moved] = buffer.links[moved + 1]


@hot
def keep_marked_nodes(buffer: GenomeBuffer) -> None:
    """Remove every node that is not marked, together with its links."""
    nodes = links = 0
    for slot in range(buffer.size.nodes):
        if buffer.marks[slot]:
            buffer.nodes[nodes] = buffer.nodes[slot]
            buffer.marks[slot] = nodes  # its new slot
            nodes += 1
        else:
            buffer.marks[slot] = -1
    for link in buffer.links[: buffer.size.links]:
        link.source, link.target = buffer.marks[link.source], buffer.marks[link.target]
        if link.source >= 0 and link.target >= 0:
            buffer.links[links] = link
            links += 1
    buffer.size.nodes, buffer.size.links = nodes, links
