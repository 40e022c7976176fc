"""The mutations that prune. Each may edit the genes that it is given, and returns the result."""

import numpy as np

from .activity import mean_of, spread_of
from .compiling import Array, Record, hot, inner
from .genes import Genes, Shape, copy_into
from .graph import connect, find_link, keep_nodes, reached
from .innovations import Innovations
from .streams import uniform


@hot
def _worth(link: Record, activity: Array) -> float:
    """A link's magnitude or, if its source's activity was measured, its saliency."""
    return abs(link.weight) * (spread_of(activity[link.source]) if len(activity) else 1.0)


@hot
def choose_link(genes: Genes, at_random: bool, activity: Array, stream: Record) -> int:
    """The position of the enabled link that should go, or -1."""
    chosen, least = -1, np.inf
    for index in range(len(genes.links)):
        if genes.links[index].enabled:
            worth = _jittered(_worth(genes.links[index], activity), at_random, stream)
            if worth < least:
                chosen, least = index, worth
    return chosen


@inner
def choose_node(genes: Genes, shape: Shape, at_random: bool, activity: Array, stream: Record) -> int:
    """The slot of the hidden node that should go, or -1. A node is worth what its outgoing links are."""
    worths = np.zeros(len(genes.nodes), np.float64)
    for link in genes.links:
        worths[link.source] += link.enabled * _worth(link, activity)
    chosen, least = -1, np.inf
    for slot in range(shape.inputs + shape.outputs, len(worths)):
        worth = _jittered(worths[slot], at_random, stream)
        if worth < least:
            chosen, least = slot, worth
    return chosen


@hot
def _jittered(worth: float, at_random: bool, stream: Record) -> float:
    # Without some chance, a lineage whose weakest gene is vital would try only that one for ever.
    return uniform(stream) * (1.0 if at_random else worth)


@inner
def delete_link(genes: Genes, shape: Shape, index: int, activity: Array) -> Genes:
    """Remove a link, unless that cuts an output off from every input."""
    link = genes.links[index]
    fed_before = _fed_outputs(genes, shape)
    link.enabled = 0
    if _fed_outputs(genes, shape) < fed_before:
        link.enabled = 1
        return genes
    _fold_mean(genes, link, activity)
    copy_into(genes.links, index, genes.links[index + 1 :])
    return clear_dead_ends(Genes(genes.nodes, genes.links[:-1]), shape)


@inner
def delete_node(genes: Genes, shape: Shape, slot: int, activity: Array, limit: float, known: Innovations) -> Genes:
    """Remove a hidden node, and join each predecessor to each successor by the product of the weights.

    With measured activity, a successor's bias also changes so that its mean input stays as it was.
    """
    old_links = genes.links
    for leaving in old_links:
        if not (leaving.enabled and leaving.source == slot and leaving.target != slot):
            continue
        _fold_mean(genes, leaving, activity)
        for entering in old_links:
            if entering.enabled and entering.target == slot and entering.source != slot:
                source, target = entering.source, leaving.target
                weight = entering.weight * leaving.weight
                if len(activity):
                    genes.nodes[target].bias -= weight * mean_of(activity[source])
                index = find_link(genes.links, source, target)
                if index >= 0 and genes.links[index].enabled:
                    weight += genes.links[index].weight
                genes = connect(genes, source, target, min(max(weight, -limit), limit), known)
    for link in genes.links:
        link.enabled &= link.source != slot
    return clear_dead_ends(genes, shape)


@inner
def clear_dead_ends(genes: Genes, shape: Shape) -> Genes:
    """Remove the hidden nodes that reach no output."""
    return keep_nodes(genes, reached(genes, 0, shape.inputs + shape.outputs, False))


@hot
def _fold_mean(genes: Genes, link: Record, activity: Array) -> None:
    if len(activity):
        genes.nodes[link.target].bias += link.weight * mean_of(activity[link.source])


@inner
def _fed_outputs(genes: Genes, shape: Shape) -> int:
    fed = reached(genes, 0, shape.inputs, True)
    count = 0
    for slot in range(shape.inputs, shape.inputs + shape.outputs):
        count += fed[slot]
    return count
