"""Questions about a genome's wiring, and edits that keep its genes sorted."""

import numpy as np

from .compiling import Array, Records, hot, inner
from .genes import Genes, copy_into, resized
from .innovations import Innovations, number_of


@inner
def reached(genes: Genes, first: int, end: int, forwards: bool) -> Array:
    """Mark the slots from `first` up to `end`, and all that enabled links lead to from them."""
    marked = np.zeros(len(genes.nodes), np.bool_)
    for slot in range(first, end):
        marked[slot] = True
    spreading = True
    while spreading:
        spreading = False
        for link in genes.links:
            here, there = (link.source, link.target) if forwards else (link.target, link.source)
            if link.enabled and marked[here] and not marked[there]:
                marked[there] = spreading = True
    return marked


@hot
def find_link(links: Records, source: int, target: int) -> int:
    """The position of a link, enabled or not, or -1."""
    for index in range(len(links)):
        if links[index].source == source and links[index].target == target:
            return index
    return -1


@hot
def nth_enabled(links: Records, wanted: int) -> int:
    for index in range(len(links)):
        wanted -= links[index].enabled
        if wanted < 0:
            return index
    return -1


@hot
def enabled_count(links: Records) -> int:
    count = 0
    for link in links:
        count += link.enabled
    return count


@inner
def connect(genes: Genes, source: int, target: int, weight: float, known: Innovations) -> Genes:
    """Give two slots an enabled link of this weight, reusing their gene if they have one."""
    links = genes.links
    index = find_link(links, source, target)
    if index < 0:
        innovation = number_of(known, genes.nodes[source].id, genes.nodes[target].id, 0)
        index = len(links)
        while index > 0 and links[index - 1].innovation > innovation:
            index -= 1
        links = with_gap(links, index)
        links[index].innovation, links[index].source, links[index].target = innovation, source, target
    links[index].weight, links[index].enabled = weight, 1
    return Genes(genes.nodes, links)


@inner
def with_gap(genes: Records, index: int) -> Array:
    result = resized(genes, len(genes) + 1)
    copy_into(result, index + 1, genes[index:])
    return result


@inner
def keep_nodes(genes: Genes, kept: Array) -> Genes:
    """Drop, in place, the nodes that `kept` does not mark, with their links."""
    new_slots = np.zeros(len(kept), np.int64)
    nodes = links = 0
    for slot in range(len(kept)):
        new_slots[slot] = nodes
        genes.nodes[nodes] = genes.nodes[slot]
        nodes += kept[slot]
    for link in genes.links:
        if kept[link.source] and kept[link.target]:
            link.source, link.target = new_slots[link.source], new_slots[link.target]
            genes.links[links] = link
            links += 1
    return Genes(genes.nodes[:nodes], genes.links[:links])
