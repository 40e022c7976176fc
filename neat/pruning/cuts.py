"""Deleting chosen nodes and links from a finished genome."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from ..genetics.activity import Activity
from ..genetics.arrays import MAX_WEIGHT, Genes
from ..genetics.buffer import GenomeBuffer, find_link, load, new_buffer
from ..genetics.genome import Genome
from ..genetics.innovations import innovations_of, renumber
from ..jit.compile import Records, entry, hot
from .deletion import clear_dead_ends, delete_link, delete_node


class Cut(NamedTuple):
    """One deletion. `link` removes a link, and `drop` removes a node with its links.

    `bridge` also removes a node, but links each node that fed it to each node that it fed.
    """

    kind: Literal["link", "bridge", "drop"]
    node: int
    """The id of the node, or of the link's source."""
    target: int = -1


def possible_cuts(genome: Genome) -> list[Cut]:
    hidden = [node.id for node in genome.nodes[genome.shape.outputs :]]
    nodes = [Cut(kind, node) for node in hidden for kind in ("drop", "bridge")]
    return nodes + [Cut("link", link.source, link.target) for link in genome.links if link.enabled]


def without(genome: Genome, cuts: Iterable[Cut], activity: Records[Activity]) -> Genome:
    """Return the genome after each cut that is still possible, with no disabled links and no dead ends.

    When a node loses an input, the mean of that input, from `activity`, is added to its bias. Node ids do not change.
    """
    nodes, links = genome.genes
    genes, ids = Genes(nodes, links[links["enabled"] == 1]), nodes["id"].copy()
    # Bridges need innovation numbers, so the genome gets a history of its own, in which ids are its slots.
    history, slots = renumber(genes, genome.shape), {node: slot for slot, node in enumerate(ids.tolist())}
    steps = [(cut.kind == "bridge", slots[cut.node], slots.get(cut.target, -1)) for cut in cuts]
    capacity = len(nodes) + len(links) + 1
    while True:
        capacity *= 2
        buffer = new_buffer(genome.shape, capacity, innovations_of(history, capacity))
        _begin(buffer, genes)
        for step in steps:
            _cut(buffer, *step, activity[buffer.nodes["id"][: buffer.size["nodes"]]])
        if not buffer.size["overflowed"]:
            break
    nodes, links = buffer.nodes[: buffer.size["nodes"]].copy(), buffer.links[: buffer.size["links"]].copy()
    nodes["id"], nodes["bias"] = ids[nodes["id"]], np.clip(nodes["bias"], -MAX_WEIGHT, MAX_WEIGHT)
    return Genome(genome.shape, Genes(nodes, links), check=False)


@entry
def _begin(buffer: GenomeBuffer, genes: Genes) -> None:
    load(buffer, genes)
    clear_dead_ends(buffer)


@entry
def _cut(buffer: GenomeBuffer, bridge: bool, node: int, target: int, activity: Records[Activity]) -> None:
    slot = _slot_of(buffer, node)
    index = find_link(buffer, slot, _slot_of(buffer, target))
    if slot >= 0 and target < 0:
        delete_node(buffer, slot, activity, MAX_WEIGHT, bridge)
    elif index >= 0:
        delete_link(buffer, index, activity)


@hot
def _slot_of(buffer: GenomeBuffer, node: int) -> int:
    for slot in range(buffer.size.nodes):
        if buffer.nodes[slot].id == node:
            return slot
    return -1
