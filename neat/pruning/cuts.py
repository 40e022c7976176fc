"""Cutting chosen genes out of a finished genome."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from ..breeding.initial import renumber
from ..genetics.arrays import Genes
from ..genetics.buffer import Draft, find_link, load, new_draft
from ..genetics.genome import MAX_WEIGHT, Genome
from ..genetics.innovations import innovations_of
from ..jit.compile import Records, entry, hot
from .deletion import clear_dead_ends, delete_link, delete_node


class Cut(NamedTuple):
    """Remove a link, or a node. A bridged node's neighbours are joined, and a dropped one's are not."""

    kind: Literal["link", "bridge", "drop"]
    node: int
    """The id of the node, or of the link's source."""
    target: int = -1


def possible_cuts(genome: Genome) -> list[Cut]:
    hidden = [node.id for node in genome.nodes[genome.shape.outputs :]]
    nodes = [Cut(kind, node) for node in hidden for kind in ("drop", "bridge")]
    return nodes + [Cut("link", link.source, link.target) for link in genome.links if link.enabled]


def without(genome: Genome, cuts: Iterable[Cut], activity: Records) -> Genome:
    """Make each cut that is still possible, and clear away disabled links and dead ends.

    The mean of what a neuron loses, by the genome's `activity`, goes into its bias. Node ids stay as they are.
    """
    nodes, links = genome.genes
    genes, ids = Genes(nodes, links[links["enabled"] == 1]), nodes["id"].copy()
    # Bridges need innovation numbers, so the genome gets a history of its own, in which ids are its slots.
    history, slots = renumber(genes, genome.shape), {node: slot for slot, node in enumerate(ids.tolist())}
    steps = [(cut.kind == "bridge", slots[cut.node], slots.get(cut.target, -1)) for cut in cuts]
    room = len(nodes) + len(links) + 1
    while True:
        room *= 2
        draft = new_draft(genome.shape, room, innovations_of(history, room))
        _begin(draft, genes)
        for step in steps:
            _cut(draft, *step, activity[draft.nodes["id"][: draft.size["nodes"]]])
        if not draft.size["cramped"]:
            break
    nodes, links = draft.nodes[: draft.size["nodes"]].copy(), draft.links[: draft.size["links"]].copy()
    nodes["id"], nodes["bias"] = ids[nodes["id"]], np.clip(nodes["bias"], -MAX_WEIGHT, MAX_WEIGHT)
    return Genome(genome.shape, Genes(nodes, links), check=False)


@entry
def _begin(draft: Draft, genes: Genes) -> None:
    load(draft, genes)
    clear_dead_ends(draft)


@entry
def _cut(draft: Draft, bridge: bool, node: int, target: int, activity: Records) -> None:
    slot = _slot_of(draft, node)
    index = find_link(draft, slot, _slot_of(draft, target))
    if slot >= 0 and target < 0:
        delete_node(draft, slot, activity, MAX_WEIGHT, bridge)
    elif index >= 0:
        delete_link(draft, index, activity)


@hot
def _slot_of(draft: Draft, node: int) -> int:
    for slot in range(draft.size.nodes):
        if draft.nodes[slot].id == node:
            return slot
    return -1
