"""The mutations that prune. `activity` has a record for each node if saliency was measured, or else is empty."""

import math

from ..genetics.activity import mean_of, spread_of
from ..genetics.buffer import Draft, add_weight, keep_marked_nodes, mark_reached, remove_link, sort_links
from ..jit.compile import Record, Records, hot
from ..jit.random import uniform


@hot
def worth_of(link: Record, activity: Records) -> float:
    """A link's magnitude or, if activity was measured, its saliency."""
    return abs(link.weight) * (spread_of(activity[link.source]) if len(activity) else 1.0)


@hot
def choose_link(draft: Draft, at_random: bool, activity: Records, stream: Record) -> int:
    """The position of the enabled link that should go, or -1."""
    chosen, least = -1, math.inf
    for index in range(draft.size.links):
        if draft.links[index].enabled:
            worth = _jittered(worth_of(draft.links[index], activity), at_random, stream)
            if worth < least:
                chosen, least = index, worth
    return chosen


@hot
def choose_node(draft: Draft, at_random: bool, activity: Records, stream: Record) -> int:
    """The slot of the hidden node that should go, or -1. A node is worth what its outgoing links are."""
    chosen, least = -1, math.inf
    for slot in range(draft.shape.inputs + draft.shape.outputs, draft.size.nodes):
        worth = 0.0
        for link in draft.links[: draft.size.links]:
            worth += worth_of(link, activity) if link.enabled and link.source == slot else 0.0
        worth = _jittered(worth, at_random, stream)
        if worth < least:
            chosen, least = slot, worth
    return chosen


@hot
def _jittered(worth: float, at_random: bool, stream: Record) -> float:
    # Without some chance, a lineage whose weakest gene is vital would try only that one for ever.
    return uniform(stream) * (1.0 if at_random else worth)


@hot
def delete_link(draft: Draft, index: int, activity: Records) -> None:
    """Remove a link, unless that cuts an output off from every input."""
    link = draft.links[index]
    fed_before = _fed_outputs(draft)
    link.enabled = 0
    if _fed_outputs(draft) < fed_before:
        link.enabled = 1
        return
    _fold_mean(draft, link.source, link.target, link.weight, activity)
    remove_link(draft, index)
    clear_dead_ends(draft)


@hot
def delete_node(draft: Draft, slot: int, activity: Records, limit: float, bridge: bool) -> None:
    """Remove a hidden node, and as a bridge join each predecessor to each successor by the product of the weights."""
    old_links = draft.links[: draft.size.links]
    for leaving in old_links:
        if leaving.enabled and leaving.source == slot and leaving.target != slot:
            leaving.enabled = 0
            _fold_mean(draft, leaving.source, leaving.target, leaving.weight, activity)
            for entering in old_links:
                if bridge and entering.enabled and entering.target == slot and entering.source != slot:
                    weight = entering.weight * leaving.weight
                    add_weight(draft, entering.source, leaving.target, weight, limit)
                    _fold_mean(draft, entering.source, leaving.target, -weight, activity)
    sort_links(draft)
    clear_dead_ends(draft)


@hot
def clear_dead_ends(draft: Draft) -> None:
    """Remove the hidden nodes that reach no output."""
    mark_reached(draft, 0, draft.shape.inputs + draft.shape.outputs, False)
    keep_marked_nodes(draft)


@hot
def _fold_mean(draft: Draft, source: int, target: int, weight: float, activity: Records) -> None:
    """Make up in a neuron's bias for the mean of what it no longer receives."""
    if len(activity):
        draft.nodes[target].bias += weight * mean_of(activity[source])


@hot
def _fed_outputs(draft: Draft) -> int:
    mark_reached(draft, 0, draft.shape.inputs, True)
    count = 0
    for slot in range(draft.shape.inputs, draft.shape.inputs + draft.shape.outputs):
        count += draft.marks[slot]
    return count
