"""Genes as flat arrays: the form in which compiled code sees one genome, or many."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .compiling import Array, Records, entry, hot, inner, struct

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


@inner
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


@inner
def empty_pool(size: int, nodes: int, links: int) -> Pool:
    """Room for `size` genomes, to be filled in order by `put` and closed by `trimmed`."""
    starts = np.zeros(size + 1, np.int64)
    return Pool(np.empty(nodes, NODE), np.empty(links, LINK), starts, starts.copy())


@inner
def put(pool: Pool, index: int, genes: Genes) -> Pool:
    """Write genome `index`. The result is a larger pool if this one was full."""
    first_node, first_link = pool.node_starts[index], pool.link_starts[index]
    node_end, link_end = first_node + len(genes.nodes), first_link + len(genes.links)
    if node_end > len(pool.nodes) or link_end > len(pool.links):
        nodes, links = resized(pool.nodes, 2 * node_end), resized(pool.links, 2 * link_end)
        pool = Pool(nodes, links, pool.node_starts, pool.link_starts)
    copy_into(pool.nodes, first_node, genes.nodes)
    copy_into(pool.links, first_link, genes.links)
    pool.node_starts[index + 1], pool.link_starts[index + 1] = node_end, link_end
    return pool


@inner
def trimmed(pool: Pool) -> Pool:
    nodes, links = pool.nodes[: pool.node_starts[-1]], pool.links[: pool.link_starts[-1]]
    return Pool(nodes, links, pool.node_starts, pool.link_starts)


@inner
def copied(genes: Genes) -> Genes:
    return Genes(resized(genes.nodes, len(genes.nodes)), resized(genes.links, len(genes.links)))


@inner
def resized(genes: Records, length: int) -> Array:
    result = np.empty(length, genes.dtype)
    copy_into(result, 0, genes[:length])
    return result


@hot
def copy_into(target: Array, start: int, source: Array) -> None:
    # Slice assignment would add seconds of compilation for its error messages.
    for index in range(len(source)):
        target[start + index] = source[index]


@entry
def count_links(pool: Pool) -> Array:
    """The enabled links of each genome."""
    counts = np.zeros(pool_size(pool), np.int64)
    for genome in range(len(counts)):
        for index in range(pool.link_starts[genome], pool.link_starts[genome + 1]):
            counts[genome] += pool.links[index].enabled
    return counts
