"""A genome that is being edited in place, and the edits that keep its genes sorted."""

from typing import Any, NamedTuple

import numpy as np

from ..jit.compile import Record, Records, hot, struct
from .arrays import LINK, NODE, Genes, Shape, copy_genes
from .innovations import NO_ROOM, Innovations, number_of

_SIZE = struct(("nodes", np.int64), ("links", np.int64), ("cramped", np.bool_))


class Draft(NamedTuple):
    """Compiled code cannot enlarge these arrays. An edit that does not fit sets `size.cramped` instead."""

    shape: Shape
    size: Record
    nodes: Records
    links: Records
    marks: Any
    """A number to work with for each node."""
    known: Innovations


def new_draft(shape: Shape, room: int, known: Innovations) -> Draft:
    return Draft(
        shape, np.zeros(1, _SIZE)[0], np.empty(room, NODE), np.empty(room, LINK), np.empty(room, np.int64), known
    )


@hot
def load(draft: Draft, genes: Genes) -> None:
    if max(len(genes.nodes), len(genes.links)) >= len(draft.links):
        draft.size.cramped = True
        return
    draft.size.nodes, draft.size.links = len(genes.nodes), len(genes.links)
    copy_genes(genes, Genes(draft.nodes, draft.links))


@hot
def genes_of(draft: Draft) -> Genes:
    return Genes(draft.nodes[: draft.size.nodes], draft.links[: draft.size.links])


@hot
def mark_reached(draft: Draft, first: int, end: int, forwards: bool) -> None:
    """Mark the slots from `first` up to `end`, and all that enabled links lead to from them."""
    for slot in range(draft.size.nodes):
        draft.marks[slot] = first <= slot < end
    spreading = True
    while spreading:
        spreading = False
        for link in draft.links[: draft.size.links]:
            here, there = (link.source, link.target) if forwards else (link.target, link.source)
            if link.enabled and draft.marks[here] and not draft.marks[there]:
                draft.marks[there] = spreading = True


@hot
def closes_loop(draft: Draft, source: int, target: int) -> bool:
    """Whether an enabled link between these slots would make a loop in a feed-forward network."""
    if draft.shape.recurrent:
        return False
    mark_reached(draft, target, target + 1, True)
    return draft.marks[source] != 0


@hot
def find_link(draft: Draft, source: int, target: int) -> int:
    """The position of a link, enabled or not, or -1."""
    for index in range(draft.size.links):
        if draft.links[index].source == source and draft.links[index].target == target:
            return index
    return -1


@hot
def add_weight(draft: Draft, source: int, target: int, weight: float, limit: float) -> None:
    """Add to the weight between two slots, which is 0 unless an enabled link joins them.

    A new gene goes last, so that a loop over the links is not disturbed. `sort_links` must follow.
    """
    if draft.size.cramped:
        return  # a spoilt draft must not add innovations that the next attempt would not
    index = find_link(draft, source, target)
    if index < 0:
        index, innovation = draft.size.links, number_of(draft.known, draft.nodes[source].id, draft.nodes[target].id, 0)
        if innovation == NO_ROOM or index + 1 >= len(draft.links):
            draft.size.cramped = True
            return
        link = draft.links[index]
        link.innovation, link.source, link.target, link.enabled = innovation, source, target, 0
        draft.size.links += 1
    link = draft.links[index]
    link.weight, link.enabled = min(max(weight + (link.weight if link.enabled else 0.0), -limit), limit), 1


@hot
def sort_links(draft: Draft) -> None:
    """By insertion, since all but the last few are in order."""
    links, spare = draft.links, draft.size.links
    for end in range(1, draft.size.links):
        links[spare] = links[end]
        index = end
        while index > 0 and links[index - 1].innovation > links[spare].innovation:
            links[index] = links[index - 1]
            index -= 1
        links[index] = links[spare]


@hot
def insert_node(draft: Draft, slot: int) -> None:
    """Free a slot, which the caller fills."""
    for moved in range(draft.size.nodes, slot, -1):
        draft.nodes[moved] = draft.nodes[moved - 1]
    draft.size.nodes += 1
    for link in draft.links[: draft.size.links]:
        link.source += link.source >= slot
        link.target += link.target >= slot


@hot
def remove_link(draft: Draft, index: int) -> None:
    draft.size.links -= 1
    for moved in range(index, draft.size.links):
        draft.links[moved] = draft.links[moved + 1]


@hot
def keep_marked_nodes(draft: Draft) -> None:
    """Drop the other nodes, with their links."""
    nodes = links = 0
    for slot in range(draft.size.nodes):
        draft.nodes[nodes] = draft.nodes[slot]
        kept = draft.marks[slot]
        draft.marks[slot] = nodes if kept else -1
        nodes += kept
    for link in draft.links[: draft.size.links]:
        link.source, link.target = draft.marks[link.source], draft.marks[link.target]
        if link.source >= 0 and link.target >= 0:
            draft.links[links] = link
            links += 1
    draft.size.nodes, draft.size.links = nodes, links
