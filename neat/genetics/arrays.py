"""Genes as flat arrays: the form in which compiled code sees one genome, or many."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..jit.compile import Array, Integers, Records, entry, hot
from ..jit.records import Int32, Record, copies_of, dtype_of, joined

MAX_NODES = 10_000
MAX_WEIGHT = 1e12


# Run stores hold the bytes of these two records, so a change to either needs a new store version.
class NodeGene(Record):
    id: Int32
    activation: Int32
    """An index into `ACTIVATIONS`."""
    bias: float


class LinkGene(Record):
    innovation: Int32
    source: Int32
    """Like `target`, a slot and not an id. See `Genes`."""
    target: Int32
    enabled: Int32
    """1 or 0."""
    weight: float


NODE, LINK = dtype_of(NodeGene), dtype_of(LinkGene)


class Shape(NamedTuple):
    """What all genomes of a population share: their numbers of inputs and outputs, and whether loops are allowed."""

    inputs: int
    outputs: int
    recurrent: bool


class Genes(NamedTuple):
    """The genes of one genome. Nodes are sorted by id (inputs, outputs, hidden), and links by innovation number.

    A node's index in `nodes` is called its slot. Links name their nodes by slot, so following a link needs no search.
    """

    nodes: Records[NodeGene]
    links: Records[LinkGene]


class Pool(NamedTuple):
    """The genes of many genomes, stored one after another.

    Genome i has the nodes `nodes[node_starts[i]:node_starts[i + 1]]`, and `link_starts` does the same for links.
    """

    nodes: Records[NodeGene]
    links: Records[LinkGene]
    node_starts: Array
    link_starts: Array


@hot
def genes_at(pool: Pool, index: int) -> Genes:
    """The genes of one genome. They are a view of the pool, so changing them changes the pool."""
    return Genes(
        pool.nodes[pool.node_starts[index] : pool.node_starts[index + 1]],
        pool.links[pool.link_starts[index] : pool.link_starts[index + 1]],
    )


@hot
def pool_size(pool: Pool) -> int:
    return len(pool.node_starts) - 1


def pool_of(parts: Sequence[Genes | Pool]) -> Pool:
    """Join single genomes and whole pools into one pool, in order."""
    if len(parts) == 1 and isinstance(parts[0], Pool):
        return parts[0]
    pools = [part if isinstance(part, Pool) else repeated(part, 1) for part in parts]
    return Pool(
        joined([pool.nodes for pool in pools], NODE),
        joined([pool.links for pool in pools], LINK),
        _joined_starts([pool.node_starts for pool in pools]),
        _joined_starts([pool.link_starts for pool in pools]),
    )


def _joined_starts(all_starts: Sequence[Array]) -> Array:
    return np.concatenate([[0], *(starts[1:] - starts[:-1] for starts in all_starts)]).cumsum()


def subset(pool: Pool, indices: Array) -> Pool:
    """A new pool of the genomes with these indices, in this order."""
    (nodes, node_starts), (links, link_starts) = (_spans(starts, indices) for starts in pool[2:])
    return Pool(pool.nodes.take(nodes), pool.links.take(links), node_starts, link_starts)


def _spans(starts: Array, indices: Array) -> tuple[Array, Array]:
    """The positions of those genomes' genes, and where each genome starts among them."""
    counts = starts[indices + 1] - starts[indices]
    new_starts = np.append(0, counts.cumsum())
    return np.arange(new_starts[-1]) + (starts[indices] - new_starts[:-1]).repeat(counts), new_starts


def repeated(genes: Genes, count: int) -> Pool:
    """A pool of `count` copies of one genome."""
    starts = np.arange(count + 1)
    nodes, links = genes
    return Pool(copies_of(nodes, count), copies_of(links, count), starts * len(nodes), starts * len(links))


def empty_pool(size: int, nodes: int, links: int) -> Pool:
    """Allocate a pool for `size` genomes. Fill it in order with `put`, and drop the unused space with `trimmed`."""
    return Pool(
        np.empty(nodes, NODE), np.empty(links, LINK), np.zeros(size + 1, np.int64), np.zeros(size + 1, np.int64)
    )


@hot
def put(pool: Pool, index: int, genes: Genes) -> bool:
    """Write the genes as genome `index` of the pool. Returns False, and writes nothing, if they do not fit."""
    first_node, first_link = pool.node_starts[index], pool.link_starts[index]
    node_end, link_end = first_node + len(genes.nodes), first_link + len(genes.links)
    if node_end > len(pool.nodes) or link_end > len(pool.links):
        return False
    copy_genes(genes, Genes(pool.nodes[first_node:], pool.links[first_link:]))
    pool.node_starts[index + 1], pool.link_starts[index + 1] = node_end, link_end
    return True


def trimmed(pool: Pool) -> Pool:
    nodes, links = pool.nodes[: pool.node_starts.item(-1)], pool.links[: pool.link_starts.item(-1)]
    return Pool(nodes, links, pool.node_starts, pool.link_starts)


@hot
def copy_genes(source: Genes, target: Genes) -> None:
    # Slice assignment would add seconds of compilation for its error messages.
    for slot in range(len(source.nodes)):
        target.nodes[slot] = source.nodes[slot]
    for index in range(len(source.links)):
        target.links[index] = source.links[index]


@entry
def count_links(links: Records[LinkGene], starts: Integers, counts: Array) -> None:
    """Add the number of enabled links of each genome to `counts`."""
    for genome in range(len(counts)):
        for index in range(starts[genome], starts[genome + 1]):
            counts[genome] += links[index].enabled
