"""The mutations that prune.

In all of them, `activity` has one record for each node if saliency was measured, and is empty otherwise.
"""

import math

from ..genetics.activity import Activity, mean_of, spread_of
from ..genetics.arrays import LinkGene
from ..genetics.buffer import (
    GenomeBuffer,
    add_weight,
    ends_of,
    keep_marked_nodes,
    mark_reached,
    remove_link,
    sort_links,
)
from ..jit.compile import Records, hot, hot_call
from ..jit.random import Stream, uniform


@hot
def importance_of(link: LinkGene, activity: Records[Activity]) -> float:
    """abs(weight), multiplied by the standard deviation of the source's values if activity was measured."""
    return abs(link.weight) * (spread_of(activity[link.source]) if len(activity) else 1.0)


@hot_call
def choose_link(buffer: GenomeBuffer, at_random: bool, activity: Records[Activity], stream: Stream) -> int:
    """The index of the enabled link to delete, or -1 if there is none."""
    chosen, least = -1, math.inf
    for index in range(buffer.size.links):
        if buffer.links[index].enabled:
            importance = _jittered(importance_of(buffer.links[index], activity), at_random, stream)
            if importance < least:
                chosen, least = index, importance
    return chosen


@hot_call
def choose_node(buffer: GenomeBuffer, at_random: bool, activity: Records[Activity], stream: Stream) -> int:
    """The slot of the hidden node to delete, or -1. A node's importance is the sum of its outgoing links'."""
    chosen, least = -1, math.inf
    for slot in range(buffer.shape.inputs + buffer.shape.outputs, buffer.size.nodes):
        importance = 0.0
        for link in buffer.links[: buffer.size.links]:
            if link.enabled and link.source == slot:
                importance += importance_of(link, activity)
        importance = _jittered(importance, at_random, stream)
        if importance < least:
            chosen, least = slot, importance
    return chosen


@hot
def _jittered(importance: float, at_random: bool, stream: Stream) -> float:
    # Without some chance, a genome whose weakest gene is needed would have only children that lose that gene.
    return uniform(stream) * (1.0 if at_random else importance)


@hot_call
def delete_link(buffer: GenomeBuffer, index: int, activity: Records[Activity]) -> None:
    """Remove a link, unless that cuts an output off from every input."""
    link = buffer.links[index]
    connected_before = _connected_outputs(buffer)
    link.enabled = 0
    if _connected_outputs(buffer) < connected_before:
        link.enabled = 1
        return
    _add_mean_to_bias(buffer, link.source, link.target, link.weight, activity)
    remove_link(buffer, index)
    clear_dead_ends(buffer)


@hot_call
def delete_node(buffer: GenomeBuffer, slot: int, activity: Records[Activity], limit: float, bridge: bool) -> None:
    """Remove a hidden node. With `bridge`, each path A → node → B becomes a link A → B.

    The weight of that link is the product of the two weights that it replaces.
    """
    old_links = buffer.links[: buffer.size.links]
    for leaving in old_links:
        if leaving.enabled and leaving.source == slot and leaving.target != slot:
            leaving.enabled = 0
            _add_mean_to_bias(buffer, leaving.source, leaving.target, leaving.weight, activity)
            for entering in old_links:
                if bridge and entering.enabled and entering.target == slot and entering.source != slot:
                    weight = entering.weight * leaving.weight
                    add_weight(buffer, ends_of(entering)[0], ends_of(leaving)[1], weight, limit)
                    _add_mean_to_bias(buffer, entering.source, leaving.target, -weight, activity)
    sort_links(buffer)
    clear_dead_ends(buffer)


@hot_call
def clear_dead_ends(buffer: GenomeBuffer) -> None:
    """Remove the hidden nodes that reach no output."""
    mark_reached(buffer, 0, buffer.shape.inputs + buffer.shape.outputs, False)
    keep_marked_nodes(buffer)


@hot
def _add_mean_to_bias(
    buffer: GenomeBuffer, source: int, target: int, weight: float, activity: Records[Activity]
) -> None:
    """Add the mean of an input that a node loses to its bias, so that its mean weighted sum stays the same."""
    if len(activity):
        buffer.nodes[target].bias += weight * mean_of(activity[source])


@hot
def _connected_outputs(buffer: GenomeBuffer) -> int:
    mark_reached(buffer, 0, buffer.shape.inputs, True)
    count = 0
    for slot in range(buffer.shape.inputs, buffer.shape.inputs + buffer.shape.outputs):
        count += buffer.marks[slot]
    return count
