"""Genes as flat arrays: the form in which compiled code sees one genome, or many."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..jit.compile import Array, Records, entry, hot, struct

MAX_NODES = 10_000

# Run stores hold these bytes, so a change here needs a new store version.
NODE = struct(("id", "<i4"), ("activation", "<i4"), ("bias", "<f8"))
LINK = struct(("innovation", "<i4"), ("source", "<i4"), ("target", "<i4"), ("enabled", "<i4"), ("weight", "<f8"))


class Shape(NamedTuple):
    """What all genomes of a population share."""

    inputs: int
    outputs: int
    recurrent: bool


class Genes(NamedTuple):
    """One genome. Nodes are sorted by id: inputs, outputs, hidden. Links are sorted by innovation.

    A link's source and target are slots, that is, positions in `nodes`, so following one needs no search.
    """

    nodes: Records
    links: Records


class Pool(NamedTuple):
    """Many genomes end to end. Genome i owns `nodes[node_starts[i]:node_starts[i + 1]]`, and so for links."""

    nodes: Records
    links: Records
    node_starts: Array
    link_starts: Array


@hot
def genes_at(pool: Pool, index: int) -> Genes:
    """A view, not a copy."""
    return Genes(
        pool.nodes[pool.node_starts[index] : pool.node_starts[index + 1]],
        pool.links[pool.link_starts[index] : pool.link_starts[index + 1]],
    )


@hot
def pool_size(pool: Pool) -> int:
    return len(pool.node_starts) - 1


def pool_of(parts: Sequence[Genes | Pool]) -> Pool:
    """Genomes and whole pools, end to end."""
    pools = [part if isinstance(part, Pool) else repeated(part, 1) for part in parts]
    if len(pools) == 1:
        return pools[0]
    # As bytes, since numpy takes longer to compare structured types than to copy the genes.
    return Pool(
        np.frombuffer(bytearray().join(pool.nodes.data for pool in pools), NODE),
        np.frombuffer(bytearray().join(pool.links.data for pool in pools), LINK),
        _joined_starts([pool.node_starts for pool in pools]),
        _joined_starts([pool.link_starts for pool in pools]),
    )


def _joined_starts(all_starts: list[Array]) -> Array:
    return np.concatenate([[0], *(starts[1:] - starts[:-1] for starts in all_starts)]).cumsum()


def repeated(genes: Genes, count: int) -> Pool:
    starts = np.arange(count + 1)
    nodes, links = genes
    return Pool(np.tile(nodes, count), np.tile(links, count), starts * len(nodes), starts * len(links))


def empty_pool(size: int, nodes: int, links: int) -> Pool:
    """Room for `size` genomes, to be filled in order by `put` and closed by `trimmed`."""
    return Pool(
        np.empty(nodes, NODE), np.empty(links, LINK), np.zeros(size + 1, np.int64), np.zeros(size + 1, np.int64)
    )


@hot
def put(pool: Pool, index: int, genes: Genes) -> bool:
    """Write genome `index`, if it fits."""
    first_node, first_link = pool.node_starts[index], pool.link_starts[index]
    node_end, link_end = first_node + len(genes.nodes), first_link + len(genes.links)
    if node_end > len(pool.nodes) or link_end > len(pool.links):
        return False
    copy_genes(genes, Genes(pool.nodes[first_node:], pool.links[first_link:]))
    pool.node_starts[index + 1], pool.link_starts[index + 1] = node_end, link_end
    return True


def trimmed(pool: Pool) -> Pool:
    nodes, links = pool.nodes[: pool.node_starts[-1]], pool.links[: pool.link_starts[-1]]
    return Pool(nodes, links, pool.node_starts, pool.link_starts)


@hot
def copy_genes(source: Genes, target: Genes) -> None:
    # Slice assignment would add seconds of compilation for its error messages.
    for slot in range(len(source.nodes)):
        target.nodes[slot] = source.nodes[slot]
    for index in range(len(source.links)):
        target.links[index] = source.links[index]


@entry
def count_links(links: Records, starts: Array, counts: Array) -> None:
    """Add each genome's enabled links to `counts`."""
    for genome in range(len(counts)):
        for index in range(starts[genome], starts[genome + 1]):
            counts[genome] += links[index].enabled
